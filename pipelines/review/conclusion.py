"""The end of a run, in order: judge, decide, record."""

from collections import Counter
from hashlib import sha256
from typing import Any

from indexwhen.pipelines.deciding import incidents
from indexwhen.pipelines.deciding.closures import watch_noindex
from indexwhen.pipelines.deciding.decision import decide
from indexwhen.pipelines.deciding.incidents import GRACE, Tally
from indexwhen.pipelines.deciding.values import Incident, Standing
from indexwhen.pipelines.moves.pages import pair_moved_pages, settle_moved_pages, trace_departures
from indexwhen.pipelines.review.false_pages import expose_impostors
from indexwhen.pipelines.review.sampling import learn_profile
from indexwhen.pipelines.review.second_look import SecondLook
from indexwhen.pipelines.review.weighing import Judge
from indexwhen.pipelines.review.witnesses import LiveSite, gather_evidence
from indexwhen.pipelines.running.audit_log import masked
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, UNREAD_SIGNALS, Event, Fate, Outcome
from indexwhen.pipelines.values.reasons import Code
from indexwhen.pipelines.verdict.wording import Cause, id_of_edit

_IDENTICAL_PAGES = 5
_MOST_REASONS = 10_000  # In the summary, which is held in memory. The log has them all.
_MOST_CAUSES = 100


class Doubt(Code):
    ALL_ALIKE = "most pages read exactly alike, as a wall or an empty shell does"
    SIGNAL_CHANGED = 'its {name} went from "{old}" to "{new}"'


class Conclusion:
    def __init__(self, job: Job) -> None:
        self.job, self.store = job, job.store
        self._standing = Standing(job.started, 0)

    async def judge(self, site: LiveSite | None) -> None:
        """What each candidate is. Without `site`, as for a build folder, nothing is fetched again."""
        job, candidates = self.job, self.store.candidates
        self.store.pages.withdraw_identical_baseline(_IDENTICAL_PAGES, Doubt.ALL_ALIKE())
        if candidates.count(*SENT_OUTCOMES, Outcome.DELISTED):
            await expose_impostors(job, site.look if site else None, self.store.pages.count_checked())
            judge = Judge(job)
            judge.note_moves()
            await trace_departures(job, site.status_of if site else None)
            await pair_moved_pages(job, by_content=site is None)
            if candidates.count(Outcome.CHANGED):
                await learn_profile(job)
                await judge.hear()
                if site:
                    await gather_evidence(judge, site)
                judge.judge_all()
            settle_moved_pages(job)
            if site:
                await SecondLook(job, site.look, judge, job.seen.ignored_canonicals).take()
            job.summary.site_wide = judge.site_wide()
        for page, name, old, new in self.store.signals.staged([*{*UNREAD_SIGNALS} & {*job.policy.send_on}]):
            words = name.replace("_", " ")
            cause = Cause(sha256(name.encode()).hexdigest()[:8], f"the {words} changed", name, old, new, is_broad=True)
            candidates.count_as_changed(page, Doubt.SIGNAL_CHANGED(name=words, old=old[:80], new=new[:80]), cause)

    def incidents(self) -> dict[str, Incident]:
        """By kind: those that are open, and those that start with what the run has seen so far."""
        job, store = self.job, self.store
        if not job.policy.watches:
            return {}
        store.pages.flush()
        store.incidents.gather(job.started - GRACE)
        pages, with_key_page = Counter[str](), set[str]()
        for kind, url in store.incidents.troubled(new=True):
            pages[kind] += 1
            with_key_page |= {kind} if job.is_key_page(url) else set()
        tallies = {
            kind: Tally(count, store.incidents.count_sent(kind, job.started - GRACE), kind in with_key_page)
            for kind, count in pages.items()
        }
        known = store.pages.count_live() if tallies else 0
        return incidents.with_new(store.incidents.open(), tallies, known, job.started, f"{job.site.url} {job.run}")

    def decide(self, *, is_whole: bool) -> None:
        """`is_whole` if the run has seen every page."""
        job, store = self.job, self.store
        open_incidents, held, answers = self.incidents(), set[str](), dict[str, str]()
        if job.policy.watches:
            store.incidents.make_candidates()
        for cause, answer in store.answers.standing():
            # An answer covers the edit that was shown, under whatever id an earlier release gave it.
            for name in (cause.id, *[id_of_edit(cause.place, cause.old, cause.new)] * (not cause.is_broad)):
                held |= {name} if cause.state == Fate.HELD else set()
                answers |= {name: answer} if answer else {}
        known = store.pages.count_live() if store.candidates.count(*SENT_OUTCOMES) else 0
        self._standing = Standing(job.started, known, is_whole, open_incidents, frozenset(held), answers)
        store.findings.apply(decide(store.findings, self._standing, job.policy))

    def commit(self) -> None:
        job, store, summary = self.job, self.store, self.job.summary
        for number, each in enumerate(store.findings.changes()):
            reason = masked(f"{each.outcome}: {each.reason}", job.secrets) if number < _MOST_REASONS else each.outcome
            summary.changed[each.url] = reason
            if each.held:
                summary.withheld.add(each.url)
            if number < _MOST_REASONS:
                summary.revisions[each.url], summary.change_codes[each.url] = each.revision, each.code
        # The log comes first: after a kill between the two, a verdict is logged twice, and never sent unlogged.
        job.log.write_many(Event.VERDICT, store.findings.logged())
        with store.committing(has_fates=job.policy.watches):
            news = [each for each in map(self._record_incident, self._standing.incidents.values()) if each]
        summary.incidents += news
        store.runs.note_setbacks()
        summary.causes = [each._asdict() for each in store.answers.causes_of_run(_MOST_CAUSES)]
        job.log.write_many(Event.SITE_WIDE, summary.site_wide)
        job.log.write_many(Event.INCIDENT, (each for each in news if each["state"] != "lasting"))
        if summary.withheld:
            held = [each["id"] for each in summary.causes if each["state"] == Fate.HELD]
            job.log.write(Event.HELD, urls=len(summary.withheld), known=store.pages.count_live(), causes=held)
        if job.policy.watches:
            watch_noindex(job)

    def _record_incident(self, before: Incident) -> dict[str, Any] | None:
        job, store, is_whole = self.job, self.store.incidents, self._standing.is_whole
        has_expired = is_whole and job.started - before.started >= GRACE
        now = before._replace(started=min(before.started, job.started))
        now = store.as_it_stands(now, with_sent=has_expired or not job.policy.hold)
        now = now._replace(is_exact=is_whole or (before.is_exact and 0 < now.pages <= before.pages))
        if not (now.pages or before.pages):  # The settings excuse its pages.
            return None
        news = incidents.news_of(before, now, has_expired=has_expired)
        if now.pages:
            store.save(now)
        if news["ending"]:
            store.end(now, news["ending"], job.started)
        return news
