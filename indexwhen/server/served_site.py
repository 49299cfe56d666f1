"""Look after one site: store its triggers, start each run when it is due, and report how it went."""

import asyncio
from collections import Counter
from dataclasses import replace
from hashlib import sha256
from time import time

from indexwhen.alerts import alert, note
from indexwhen.config.options import Config
from indexwhen.pipelines.errors import StoreError
from indexwhen.pipelines.outcomes import Event
from indexwhen.pipelines.store.standing import read_standing
from indexwhen.pipelines.store.triggers import Triggers
from indexwhen.pipelines.summary import Summary
from indexwhen.server.child import Crashed, run_in_child
from indexwhen.server.output import Output
from indexwhen.server.schedule import Reason, Schedule, has_read_site
from indexwhen.state import SiteFiles

_TICK = 0.25
_AFTER_STORE_ERROR = 60


class ServedSite:
    def __init__(self, config: Config, output: Output) -> None:
        self.config, self.output = config, output
        self.files = SiteFiles.of(config)
        self.files.prepare()
        self.name = self.files.name
        # Not *.sqlite3, which is how a site's store is known.
        self.triggers = Triggers(self.files.folder / f"{self.name}.triggers")
        self.schedule = Schedule(config)
        self.standing = read_standing(self.files.store, config.resend_after)
        self.running: Reason | None = None
        self.hooks = Counter[tuple[str, str]]()  # By sender and result.
        self.runs = Counter[tuple[str, int]]()  # By reason and exit code.
        self._last_crawl: tuple[float, int | None] = (0.0, None)
        self._log_size = -1

    @property
    def last_exit_code(self) -> int | None:
        """A crash leaves no record in the store, and a run from the command line leaves none here."""
        finished, exit_code = self._last_crawl
        return exit_code if finished >= self.standing.last_started else self.standing.last_exit_code

    def trigger(self, sender: str, delivery: str) -> bool:
        """Store a deploy. False if it is a repeat."""
        key = sha256(ascii((sender, delivery)).encode()).digest() if delivery else None
        return self.triggers.add(sender, key, time())

    async def keep(self, turns: asyncio.Semaphore) -> None:
        while True:
            try:
                await self._notice_commands()
                if self._due():
                    async with turns:
                        if reason := self._due():  # Hooks may have come during the wait for a turn.
                            await self._run(reason)
            except StoreError as error:
                await self._report(Summary(self.config.site.url, problems=[str(error)]))
                await asyncio.sleep(_AFTER_STORE_ERROR)
            await asyncio.sleep(_TICK)

    def _due(self) -> Reason | None:
        planned = self.schedule.next(self.standing, self.triggers.pending(0), self.triggers.pending(1))
        return planned[1] if planned and planned[0] <= time() else None

    async def _notice_commands(self) -> None:
        """`approve`, `submit` and runs by hand all write to the audit log, which is cheaper to watch than the store."""
        try:
            size = self.files.log.stat().st_size
        except OSError:
            size = 0
        if size != self._log_size:
            self._log_size = size
            await self._refresh()

    async def _refresh(self) -> None:
        self.standing = await asyncio.to_thread(read_standing, self.files.store, self.config.resend_after)

    async def _run(self, reason: Reason) -> None:
        config, started = self.config, time()
        is_deploy = reason in (Reason.DEPLOY, Reason.RECHECK)
        pending = self.triggers.pending(0 if reason == Reason.DEPLOY else 1) if is_deploy else None
        hooks = pending.hooks if pending else {}
        self.running = reason
        self.output.say("started", self.name, f"Started the {reason} run.", reason=reason, hooks=hooks)
        try:
            # A build that pins its files' dates gives an edited page its old validators.
            summary = await run_in_child(replace(config, full=config.full or is_deploy), crawl=reason != Reason.OUTBOX)
        except Crashed as crash:
            note(config, summary := Summary(config.site.url), Event.PROBLEM, str(crash))
        await self._refresh()
        now = time()
        self.schedule.note_outbox(self.standing, now)
        self.runs[reason, summary.exit_code] += 1
        self.running = None
        if reason != Reason.OUTBOX:
            self.schedule.note_crawl(summary, started, now)
            self._last_crawl = (now, summary.exit_code)
            self.files.log_afterwards(config, summary.run, Event.TRIGGERED, reason=reason, hooks=hooks)
        if pending and has_read_site(summary):
            self.triggers.looked(pending.newest, 1 if reason == Reason.DEPLOY and config.recheck_after else 2, now)
        await self._report(summary)
        message = (
            f"Finished the {reason} run with exit code {summary.exit_code}: {summary.pages:,} pages, "
            f"{len(summary.changed):,} changed, {len(summary.sent):,} sent, {summary.waiting:,} waiting, "
            f"{summary.held:,} held."
        )
        self.output.say("finished", self.name, message, reason=reason, summary=summary.brief())

    async def _report(self, summary: Summary) -> None:
        await asyncio.to_thread(alert, self.config, summary)
        for event, messages in (("warning", summary.warnings), ("error", summary.problems)):
            for message in messages:
                self.output.say(event, self.name, f"{event.capitalize()}: {message}")
