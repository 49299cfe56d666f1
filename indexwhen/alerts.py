"""Tell people of a failed run or a hold, and a monitor of a good one."""

import asyncio
import json
import logging
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Self

from indexwhen.config.options import Config
from indexwhen.pipelines.audit import masked, printable
from indexwhen.pipelines.errors import IndexwhenError, UsageError
from indexwhen.pipelines.outcomes import Event
from indexwhen.pipelines.store.standing import read_standing
from indexwhen.pipelines.summary import Summary
from indexwhen.state import SiteFiles

if TYPE_CHECKING:
    from apprise import Apprise
    from scrapy.crawler import Crawler

    from indexwhen.crawler.spider import SiteSpider

# Counts, times, examples and quoted replies differ from run to run while the cause stays the same.
_PARTICULARS = re.compile(r"such as .*|\(.*\)|\S*\d\S*|\S+://\S+")
_MENTION = re.compile(r"@(?=\w)|<(?=[!@#])")


class AlertsExtension:
    """Raises the alerts of each run that announces, however Scrapy was started."""

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> Self:
        from indexwhen.crawler.spider import run_finished

        extension = cls()
        crawler.signals.connect(extension.run_finished, run_finished)
        return extension

    async def run_finished(self, spider: "SiteSpider") -> None:
        task = spider.task
        if task and task.announce and not task.config.dry_run:
            await asyncio.to_thread(alert, task.config, spider.summary)


def alert(config: Config, summary: Summary) -> None:
    """Called once at the end of every run that announces, in a thread, after the store is closed.

    What goes wrong here is added to the summary.
    """
    try:
        if config.notify:
            _notify(config, summary)
    except UsageError as error:  # Better found on a good day than when the alert is needed.
        summary.misused = summary.misused or not summary.problems
        note(config, summary, Event.PROBLEM, str(error))
    if config.heartbeat and _speaks_for_site(config, summary) and not summary.exit_code:
        _ping(config, config.heartbeat, summary)


def notifiers(config: Config) -> dict[str, "Apprise"]:
    """One for each URL, so that a URL which fails does not make the others repeat themselves."""
    if not config.notify:
        return {}
    try:
        from apprise import Apprise
    except ImportError:
        raise UsageError("The `notify` setting needs Apprise: install indexwhen with its `notify` extra.") from None
    logging.getLogger("apprise").disabled = True  # It quotes the URLs, which hold tokens.
    found = {url: Apprise() for url in config.notify}
    for number, (url, notifier) in enumerate(found.items(), 1):
        if not notifier.add(url):
            raise UsageError(f"URL {number} of the `notify` setting is not one that Apprise knows how to use.")
    return found


def note(config: Config, summary: Summary, event: Event, message: str) -> None:
    """Add a warning or a problem to a run that has ended."""
    (summary.problems if event == Event.PROBLEM else summary.warnings).append(message)
    SiteFiles.of(config).log_afterwards(config, summary.run, event, message=message)


def _speaks_for_site(config: Config, summary: Summary) -> bool:
    """A delivery with no crawl, or a check of named pages, shows nothing about the rest."""
    return bool(summary.run) and not config.only


def _notify(config: Config, summary: Summary) -> None:
    files, causes = SiteFiles.of(config), _causes(config, summary)
    # Not in the store, whose loss or damage is itself a cause. Child sitemaps of one site each have their own.
    record = files.folder / f"{files.name}.{_digest(config.site.url)}.alerts"
    before = _read(record)
    # Only a good run shows that a fault has passed: one failure may hide another.
    told = set() if _speaks_for_site(config, summary) and not summary.problems else set(before)
    for number, (url, notifier) in enumerate(notifiers(config).items(), 1):
        keys = {_digest(url, cause) for cause in causes}
        if keys <= before or _send(notifier, config, summary, causes):
            told |= keys
        else:
            note(config, summary, Event.WARNING, f"URL {number} of `notify` failed; the next run tries it again.")
    if told != before:
        with suppress(IndexwhenError, OSError):  # Then it is told again, which is better than silence.
            files.prepare()
            record.write_text(json.dumps(sorted(told)))


def _causes(config: Config, summary: Summary) -> dict[str, str]:
    """Each cause, with what to say of it."""
    causes = {_PARTICULARS.sub("", problem): problem for problem in summary.problems}
    if summary.held:
        # A wave that follows an approval is a new cause, even with no quiet run between them.
        since = read_standing(SiteFiles.of(config).store, config.resend_after).held_since
        causes[f"held since {since}"] = (
            f"So many pages changed at once that their URLs are held, {summary.held:,} in all: "
            "send them with `indexwhen approve`, or drop them with `indexwhen discard`."
        )
    return causes


def _send(notifier: "Apprise", config: Config, summary: Summary, causes: dict[str, str]) -> bool:
    from apprise import NotifyFormat, NotifyType

    body = printable(masked("\n".join(causes.values()), config.secrets))
    return bool(
        notifier.notify(
            title=f"indexwhen: {'a run failed' if summary.problems else 'changes are held'} on {config.site.url}",
            body=_MENTION.sub("\\g<0>\u2060", body),  # A site's text must not page a whole chat room.
            notify_type=NotifyType.FAILURE if summary.problems else NotifyType.WARNING,
            body_format=NotifyFormat.TEXT,
        )
    )


def _ping(config: Config, url: str, summary: Summary) -> None:
    from indexwhen.pipelines.receivers.web import WebClient

    with WebClient(follows=lambda _: True) as client:
        answer = client.ask("GET", url, most_bytes=0)
    if not answer.is_success:
        fault = f"it answered {answer.status}" if answer.status else answer.text
        note(config, summary, Event.WARNING, f"The heartbeat could not be pinged ({fault}).")


def _read(record: Path) -> set[str]:
    try:
        return set(json.loads(record.read_text()))
    except (OSError, ValueError, TypeError):
        return set()


def _digest(*parts: str) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:12]
