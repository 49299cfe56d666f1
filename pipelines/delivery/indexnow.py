"""Send IndexNow what is due, and decide what each reply means for it."""

from collections import deque
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from indexwhen.pipelines.delivery.codes import Notice, Setback
from indexwhen.pipelines.delivery.courier import STUCK_AFTER, Courier, Round
from indexwhen.pipelines.delivery.protocol import BATCH_LIMIT, Receiver
from indexwhen.pipelines.store.outbox import Due, Submission
from indexwhen.pipelines.values.outcomes import Event, Outcome
from indexwhen.pipelines.values.site import origin_of

if TYPE_CHECKING:  # It imports requests, which a run with nothing to send does without.
    from indexwhen.pipelines.delivery.indexnow_client import EngineAnswer, KeyFault

_UNVERIFIED = "SiteVerificationNotCompleted"
_MOST_REFUSALS = 60  # Enough to find two bad URLs in a full batch; the next run goes on from there.


class IndexNowCourier(Courier):
    receiver = "the endpoint"
    cure = "Run `indexwhen doctor`, try a new key or another --endpoint, or drop a URL with `indexwhen discard URL`."

    def __init__(self, this_round: Round) -> None:
        super().__init__(this_round, Receiver.INDEXNOW)
        self.key_files: dict[str, KeyFault | None] = {}
        self.refusals = 0  # Replies that blamed the URLs.
        self.refused: dict[str, EngineAnswer] = {}  # The URLs to blame.
        self.halted = False

    def run(self) -> None:
        job, account = self.job, self.account
        if account.key:
            self.prepare("account", account.endpoint, account.key, account.key_location)
        if job.summary.dry_run:
            job.summary.would_send = [url for batch in self._batches() for url in batch]
        elif account.key is None:
            self._report_no_key()
        else:
            if not self.is_paused:
                for batch in self._batches():
                    self._send(self._vouched(batch))
            self._report_refusals()
            self.report_backlog()

    def _report_no_key(self) -> None:
        """A site may never have a key, for its dates or its other receivers. One that has lost its key must say so."""
        backlog = self.queue.backlog()
        if backlog.oldest is None:
            return
        if self.job.store.facts.get("account"):
            is_stuck = self.job.clock() - backlog.oldest > STUCK_AFTER
            self.say(Notice.KEY_LOST(waiting=backlog.waiting), needs_a_person=is_stuck)
        elif not self.account.receivers:
            self.say(Notice.NO_KEY(waiting=backlog.waiting))

    def _batches(self) -> Iterator[dict[str, Due]]:
        """The changes of one origin, by URL."""
        last = ""
        while rows := self.queue.due(self.job.clock(), BATCH_LIMIT, after=last, resend_after=self.account.resend_after):
            _, batch = next(groupby(rows, lambda row: origin_of(row.url)))
            urls = {each.url: each for each in batch}
            last = max(urls)
            if self.halted or self.round.is_stopped():
                return
            yield urls

    def _vouched(self, batch: dict[str, Due]) -> dict[str, Due]:
        """The URLs that a good key file covers. The rest stay in the outbox, and are tried again at the next run."""
        from indexwhen.pipelines.delivery.indexnow_client import check_key_file

        first = next(iter(batch))
        key_url = self.account.key_url(first)
        if outside := [url for url in batch if not self.account.covers(url)]:
            self.defer(outside, Setback.OUTSIDE_KEY_FOLDER())
            self.say(Notice.KEY_FOLDER_TOO_NARROW(key_url=key_url, url=outside[0]), needs_a_person=True)
        inside = {url: change for url, change in batch.items() if self.account.covers(url)}
        if inside and key_url not in self.key_files:
            with self.round.away():
                self.key_files[key_url] = check_key_file(self.account, first)
        if inside and (fault := self.key_files[key_url]):
            if origin_of(first) != self.job.site.origin and self.job.store.former_addresses.has_origin(
                origin_of(first)
            ):
                inside = self._without_former(inside, is_final=not fault.passing)
                if not inside:
                    return {}
            self.defer(inside, fault.reason)
            self.say(fault.reason, needs_a_person=not fault.passing)
            return {}
        return inside

    def _without_former(self, batch: dict[str, Due], *, is_final: bool) -> dict[str, Due]:
        """No engine accepts the addresses that a site has left once their host has no key file. A dead host gets a day."""
        removals = [each for each in batch.values() if each.outcome == Outcome.REMOVED]
        now = self.job.clock()
        if dropped := [each for each in removals if is_final or now - each.changed > STUCK_AFTER]:
            self.queue.drop(dropped, now)
            self.job.warn(Notice.FORMER_HOST_LACKS_KEY(origin=origin_of(dropped[0].url), count=len(dropped)))
        return {url: batch[url] for url in sorted(batch.keys() - {each.url for each in dropped})}

    def _send(self, batch: dict[str, Due]) -> None:
        # URLs that have failed most go last, so that one which is always refused soon travels alone.
        pending = deque([sorted(batch, key=lambda url: batch[url].attempts)] if batch else [])
        while pending and not (self.halted or self.round.is_stopped()):
            urls = pending.popleft()
            reply = self._submit([batch[url] for url in urls])
            if reply.is_success:
                self.job.summary.sent += urls
                continue
            until = self.next_try(min(batch[url].attempts for url in urls), reply)
            if reply.status not in (400, 413, 422):
                self._halt(urls, reply, until)
                continue
            self.refusals += 1
            self.halted = self.refusals >= _MOST_REFUSALS
            if len(urls) > 1 and not self.halted:
                pending.extendleft([urls[len(urls) // 2 :], urls[: len(urls) // 2]])
            else:
                self.defer(urls, self.setback(reply, needs_a_person=False), until)
                self.refused |= dict.fromkeys(urls, reply)

    def _submit(self, changes: list[Due]) -> "EngineAnswer":
        from indexwhen.pipelines.delivery.indexnow_client import submit

        urls = [each.url for each in changes]
        self.queue.offer(changes)
        with self.round.away():
            reply = submit(self.account, urls)
        status, text = reply.status, "pending validation of the key" if reply.status == 202 else reply.text
        if reply.is_web_page:  # A stored 200 means that the URLs were accepted.
            status, text = None, f"from an engine, but {reply}"
        job, endpoint, text = self.job, self.shown(self.account.endpoint), self.shown(text)[:300]
        submission = Submission(job.run or None, job.clock(), endpoint, status, text)
        if reply.is_success:
            self.queue.accept(changes, submission.at, self.account, submission)
        else:
            self.queue.note_refusal(changes, submission)
        job.log.write(
            Event.SUBMISSION, endpoint=endpoint, status=status, reply=text, accepted=reply.is_success, urls=urls
        )
        return reply

    def _halt(self, urls: list[str], reply: "EngineAnswer", until: float) -> None:
        """A reply about the endpoint or the key, and not about these URLs."""
        self.halted = True
        is_unverified = reply.status == 403 and reply.error_code == _UNVERIFIED
        self.defer(urls, self.setback(reply, needs_a_person=not (is_unverified or reply.is_passing)), until)
        if reply.status != 403:
            self.queue.pause(until)
        if is_unverified:
            self.say(Notice.KEY_UNVERIFIED(reply=reply))
        elif reply.is_passing:
            self.say_deferred(reply, until)
        elif reply.status == 403:
            self.say(Notice.KEY_REFUSED(reply=reply), needs_a_person=True)
        else:
            self.say(Notice.NOT_AN_ENDPOINT(endpoint=self.account.endpoint, reply=reply), needs_a_person=True)

    def _report_refusals(self) -> None:
        if self.refused:
            url, reply = next(iter(self.refused.items()))
            more = f" and {len(self.refused) - 1:,} more" if len(self.refused) > 1 else ""
            self.say(Notice.URLS_REFUSED(url=url, reply=reply, more=more))
        if self.refusals > 1 and not self.job.summary.sent:
            self.say(Notice.EVERY_URL_REFUSED(), needs_a_person=True)
        self.has_spoken |= bool(self.key_files)  # A run that sent something need not repeat an older setback.
