"""Send what is due in the outbox, and decide what each reply means for it."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import groupby

from indexwhen.pipelines.audit import masked, printable, timestamp
from indexwhen.pipelines.dating.moments import DAY
from indexwhen.pipelines.indexnow.protocol import BATCH_LIMIT, Account, retry_after
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.outcomes import Event
from indexwhen.pipelines.site import origin_of
from indexwhen.pipelines.store.outbox import Submission

STUCK_AFTER = DAY
_FIRST_WAIT, _LONGEST_WAIT = 60, 6 * 3600
_UNVERIFIED = "SiteVerificationNotCompleted"
_NEEDS_A_PERSON = re.compile(rf"endpoint answered (?!400|408|413|422|429|5|403 {_UNVERIFIED})")
_MOST_REFUSALS = 60  # Enough to find two bad URLs in a full batch; the next run goes on from there.


def deliver(job: Job, is_stopped: Callable[[], bool] = bool) -> None:
    if job.account is not None:
        Delivery(job, job.account, is_stopped).run()


class Delivery:
    def __init__(self, job: Job, account: Account, is_stopped: Callable[[], bool] = bool) -> None:
        self.is_stopped = is_stopped
        self.job, self.account, self.outbox = job, account, job.store.outbox
        self.key_files: dict[str, str | None] = {}  # What is wrong with each, if anything.
        self.refusals = 0  # Replies that blamed the URLs.
        self.refused: dict[str, str] = {}  # The URLs to blame, each with its reply.
        self.halted = False

    def run(self) -> None:
        job = self.job
        self._notice_new_account()
        if job.summary.dry_run:
            job.summary.would_send = [url for batch in self._batches() for url in batch]
        elif self.account.key is None:
            self._report_no_key()
        else:
            if not self._is_paused():
                for batch in self._batches():
                    self._send(self._vouched(batch))
            self._report_backlog()

    def _report_no_key(self) -> None:
        """A site may never have a key, for its dates alone. One that has lost its key must not stay quiet for good."""
        job, backlog = self.job, self.outbox.backlog()
        if backlog.oldest is None:
            return
        waiting = f"There is no key, so changes wait in the outbox ({backlog.waiting:,})"
        if job.store.memory.get("account") is None:
            job.warn(f"{waiting}: `indexwhen init` makes one.")
        else:
            report = job.fail if job.clock() - backlog.oldest > STUCK_AFTER else job.warn
            report(f"{waiting}. Earlier runs had one: set INDEXWHEN_KEY, or name the settings file with --config.")

    def _notice_new_account(self) -> None:
        """A new key or endpoint is the cure for a refusal, so it does not wait out the old one's back-off."""
        account, memory = self.account, self.job.store.memory
        digest = sha256(repr((account.endpoint, account.key, account.key_location)).encode()).hexdigest()[:8]
        if account.key and memory.get("account") != digest:
            self.outbox.forget_waits()
            memory.set("account", digest)

    def _batches(self) -> Iterator[dict[str, int]]:
        """URLs of one origin, each with its failed attempts."""
        last = ""
        while rows := self.outbox.due(self.job.clock(), self.account.resend_after, last, BATCH_LIMIT):
            _, batch = next(groupby(rows, lambda row: origin_of(row[0])))
            urls = dict(batch)
            last = max(urls)
            if self.halted or self.is_stopped():
                return
            yield urls

    def _vouched(self, batch: dict[str, int]) -> dict[str, int]:
        """The URLs that a good key file covers. The rest stay in the outbox, and are tried again at the next run."""
        from indexwhen.pipelines.indexnow.client import check_key_file

        now, first = self.job.clock(), next(iter(batch))
        key_url = self.account.key_url(first)
        if outside := [url for url in batch if not self.account.covers(url)]:
            self.outbox.defer(outside, "outside the key file's folder", now, now, posted=False)
            self.job.fail(
                f"The key file {key_url} covers only its own folder, and not {outside[0]}: "
                "move it to the root of the site, and remove the key_location setting."
            )
        inside = {url: attempts for url, attempts in batch.items() if self.account.covers(url)}
        if inside and key_url not in self.key_files:
            fault = check_key_file(self.account, first)
            self.key_files[key_url] = masked(fault.message, self.job.secrets) if fault else None
            if fault:
                (self.job.warn if fault.passing else self.job.fail)(fault.message)
        if inside and (message := self.key_files[key_url]):
            self.outbox.defer(inside, message, now, now, posted=False)
            return {}
        return inside

    def _send(self, batch: dict[str, int]) -> None:
        from indexwhen.pipelines.indexnow.client import submit

        # URLs that have failed most go last, so that one which is always refused soon travels alone.
        pending = deque([sorted(batch, key=batch.__getitem__)] if batch else [])
        while pending and not (self.halted or self.is_stopped()):
            urls = pending.popleft()
            reply = submit(self.account, urls)
            now, accepted = self.job.clock(), reply.status in (200, 202) and not reply.is_web_page
            status, text = reply.status, "pending validation of the key" if reply.status == 202 else reply.text
            if reply.is_web_page:  # A stored 200 means that the URLs were accepted.
                status, text = None, f"from an engine, but {reply}"
            text = printable(masked(text, self.job.secrets))[:300]
            endpoint = masked(self.account.endpoint, self.job.secrets)
            self.outbox.record(Submission(self.job.run or None, now, endpoint, status, text), urls, accepted=accepted)
            self.job.log.write(
                Event.SUBMISSION, endpoint=endpoint, status=status, reply=text, accepted=accepted, urls=urls
            )
            if accepted:
                self.job.summary.sent += urls
                continue
            wait = retry_after(reply.retry_after, now)
            until = now + (self._back_off(min(batch[url] for url in urls)) if wait is None else wait)
            refused = reply.status in (400, 413, 422)
            self.refusals += refused
            if refused and len(urls) > 1 and self.refusals < _MOST_REFUSALS:
                pending.extendleft([urls[len(urls) // 2 :], urls[: len(urls) // 2]])
                continue
            error = f"the endpoint {'answered' if reply.status else 'gave'} {reply}"
            self.outbox.defer(urls, printable(masked(error, self.job.secrets)), now, until)
            if refused:
                self.halted = self.refusals >= _MOST_REFUSALS
                self.refused |= dict.fromkeys(urls, str(reply))
            else:
                self.halted = True
                self._setback(reply.status, str(reply), until)

    def _back_off(self, attempts: int) -> float:
        return float(min(min(self.account.resend_after, _FIRST_WAIT) * 2 ** min(attempts, 20), _LONGEST_WAIT))

    def _setback(self, status: int | None, reply: str, until: float) -> None:
        """A reply about the endpoint or the key, and not about these URLs."""
        job = self.job
        if status != 403:
            job.store.memory.set("endpoint_not_before", until)
        if status == 403 and _UNVERIFIED in reply:
            job.warn(f"The endpoint has not yet verified the key ({reply}), which can take an hour or two.")
        elif status == 403:
            job.fail(
                f"The endpoint refused the key ({reply}), although the key file is right. The URLs stay in the outbox. "
                "If this lasts, publish a new key, or try another engine with --endpoint."
            )
        elif status is None or status in (408, 429) or status >= 500:
            job.warn(f"Delivery is deferred until {timestamp(until)}: the endpoint gave {reply}.")
        else:
            job.fail(f"{self.account.endpoint} answered {reply}, as no IndexNow endpoint would: check the address.")

    def _report_backlog(self) -> None:
        job, backlog = self.job, self.outbox.backlog()
        if self.refused:
            url, reply = next(iter(self.refused.items()))
            more = f" and {len(self.refused) - 1:,} more" if len(self.refused) > 1 else ""
            job.warn(f"The endpoint refused {url} ({reply}){more}. What is refused stays in the outbox.")
        if self.refusals > 1 and not job.summary.sent:
            job.fail("The endpoint refused every URL: check the key, key_location and the site's address.")
        error = (backlog.error or "the endpoint asked for a pause").rstrip(".")
        if backlog.failing_since and job.clock() - backlog.failing_since > STUCK_AFTER:
            job.fail(
                f"The outbox has been stuck since {timestamp(backlog.failing_since)}: {error}. Run `indexwhen doctor`, "
                "try a new key or another --endpoint, or drop a URL with `indexwhen discard URL`."
            )
        elif backlog.waiting and (backlog.error or self._is_paused()) and not (self.key_files or job.summary.problems):
            # Nothing was tried in this run, so a fault that needs a person still does.
            (job.fail if _NEEDS_A_PERSON.search(error) else job.warn)(f"Delivery waits for a later try: {error}.")

    def _is_paused(self) -> bool:
        return self.job.clock() < self.job.store.memory.time("endpoint_not_before")
