"""The steps of the verdict, in order, and the record of it."""

from indexwhen.pipelines.audit_log import masked
from indexwhen.pipelines.holds.incidents import IncidentWatch
from indexwhen.pipelines.holds.waves import apply_answers, apply_send_on, hold_waves
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import SENT_OUTCOMES, Event, Outcome
from indexwhen.pipelines.reasons import Code
from indexwhen.pipelines.review.impostors import expose_impostors
from indexwhen.pipelines.review.second_look import SecondLook
from indexwhen.pipelines.review.weighing import Judge
from indexwhen.pipelines.review.witnesses import LiveSite, gather_evidence

_IDENTICAL_PAGES = 5
_MOST_REASONS = 10_000  # In the summary, which is held in memory. The log has them all.
_MOST_CAUSES = 100


class Doubt(Code):
    ALL_ALIKE = "most pages read exactly alike, as a wall or an empty shell does"


class Conclusion:
    def __init__(self, job: Job) -> None:
        self.job, self.store = job, job.store
        self.watch = IncidentWatch(job)

    async def weigh(self, site: LiveSite | None) -> None:
        """What each candidate is. Without `site`, as for a build folder, nothing is fetched again."""
        job = self.job
        self.store.pages.withdraw_identical_baseline(_IDENTICAL_PAGES, Doubt.ALL_ALIKE())
        if self.store.candidates.count(*SENT_OUTCOMES, Outcome.DELISTED):
            await self._review(site)
        apply_send_on(job)

    async def _review(self, site: LiveSite | None) -> None:
        job, judge = self.job, Judge(self.job)
        await expose_impostors(job, site.look if site else None, self.store.pages.count_checked())
        judge.note_moves()
        if self.store.candidates.count(Outcome.CHANGED):
            await judge.learn()
            await judge.hear()
            if site:
                await gather_evidence(judge, site)
            judge.judge_all()
        if site:
            await SecondLook(job, site.look, judge, job.seen.ignored_canonicals).take()
        job.summary.site_wide = judge.site_wide()

    def decide(self) -> None:
        """Which of the changes go out now."""
        if self.job.policy.watches:
            self.watch.judge()
        self.store.choice.dismiss_witnesses()
        apply_answers(self.job)
        hold_waves(self.job)

    def commit(self) -> None:
        job, store, summary = self.job, self.store, self.job.summary
        for number, each in enumerate(store.verdicts.changes()):
            reason = masked(f"{each.outcome}: {each.reason}", job.secrets) if number < _MOST_REASONS else each.outcome
            summary.changed[each.url] = reason
            if each.held:
                summary.withheld.add(each.url)
            if number < _MOST_REASONS:
                summary.revisions[each.url], summary.change_codes[each.url] = each.revision, each.code
        # The log comes first: after a kill between the two, a verdict is logged twice, and never sent unlogged.
        job.log.write_many(Event.VERDICT, store.verdicts.logged())
        with store.committing():
            summary.incidents = self.watch.record() if job.policy.watches else []
        store.history.note_setbacks()
        summary.causes = [each._asdict() for each in store.answers.causes_of_run(_MOST_CAUSES)]
        job.log.write_many(Event.SITE_WIDE, summary.site_wide)
        job.log.write_many(Event.INCIDENT, (each for each in summary.incidents if each["state"] != "lasting"))
        if summary.withheld:
            held = [each["id"] for each in summary.causes if each["state"] == "held"]
            job.log.write(Event.HELD, urls=len(summary.withheld), known=store.pages.count_live(), causes=held)
