"""Tell people of a failed run, an incident or a hold, and a monitor of a good one."""

import asyncio
import json
import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Self

from filelock import FileLock

from indexwhen.config.options import Config
from indexwhen.explain.news import SUBJECTS, Item, Told, news_for, speaks_for_site
from indexwhen.pipelines.running.audit_log import masked, printable
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.values.errors import IndexwhenError, UsageError
from indexwhen.pipelines.values.outcomes import Event
from indexwhen.state import SiteFiles

if TYPE_CHECKING:
    from apprise import Apprise
    from scrapy.crawler import Crawler

    from indexwhen.crawler.spider import SiteSpider

_LOCK_WAIT = 60
_MOST_ITEMS = 10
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
        if task and task.sends and not task.config.dry_run:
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
    if config.heartbeat and speaks_for_site(config, summary) and not summary.exit_code:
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


def _notify(config: Config, summary: Summary) -> None:
    targets = notifiers(config)
    with _record(config) as told:
        for number, (url, notifier) in enumerate(targets.items(), 1):
            news, after = news_for(config, summary, told.get(_digest(url), {}))
            if not news or _send(notifier, config, news):
                told[_digest(url)] = after
            else:
                note(config, summary, Event.WARNING, f"URL {number} of `notify` failed; the next run tries it again.")


@contextmanager
def _record(config: Config) -> Iterator[dict[str, Told]]:
    """What each URL has been told. Where it cannot be kept, news is told again, which is better than silence."""
    files = SiteFiles.of(config)
    # Not in the store, whose loss or damage is itself news. Child sitemaps of one site each have their own.
    path = files.folder / f"{files.name}.{_digest(config.site.url)}.alerts"
    with ExitStack() as stack:
        with suppress(IndexwhenError, OSError):
            files.prepare()
            stack.enter_context(FileLock(f"{path}.lock", timeout=_LOCK_WAIT))  # Runs may end side by side.
        before = _read(path)
        yield (told := dict(before))
        if told != before:
            with suppress(OSError):
                path.write_text(json.dumps(told))


def _send(notifier: "Apprise", config: Config, news: list[Item]) -> bool:
    from apprise import NotifyFormat, NotifyType

    title, kind = SUBJECTS[news[0].subject]
    texts = [item.text for item in news[:_MOST_ITEMS]]
    texts += [f"And {len(news) - _MOST_ITEMS:,} more: see `indexwhen status`."] if news[_MOST_ITEMS:] else []
    body = printable(masked("\n\n".join(texts), config.secrets))
    return bool(
        notifier.notify(
            title=f"indexwhen: {title} on {config.site.url}",
            body=_MENTION.sub("\\g<0>\u2060", body),  # A site's text must not page a whole chat room.
            notify_type=NotifyType(kind),
            body_format=NotifyFormat.TEXT,
        )
    )


def _ping(config: Config, url: str, summary: Summary) -> None:
    from indexwhen.pipelines.delivery.web import WebClient

    with WebClient(follows=lambda _: True) as client:
        answer = client.ask("GET", url, most_bytes=0)
    if not answer.is_success:
        fault = f"it answered {answer.status}" if answer.status else answer.text
        note(config, summary, Event.WARNING, f"The heartbeat could not be pinged ({fault}).")


def _read(record: Path) -> dict[str, Told]:
    try:
        return {url: dict(told) for url, told in json.loads(record.read_text()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def _digest(url: str) -> str:
    return sha256(ascii(url).encode()).hexdigest()[:12]
