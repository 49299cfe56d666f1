"""`indexwhen approve` and `indexwhen discard`."""

import re
import sys
from time import time
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, DELIVERY, flags
from indexwhen.cli.output import complain, counted, say, say_json, show_list, show_messages
from indexwhen.config.loading import load, load_sites
from indexwhen.config.options import Config
from indexwhen.pipelines.outcomes import Event
from indexwhen.pipelines.site import Site, check_pattern, matches
from indexwhen.pipelines.summary import Summary

if TYPE_CHECKING:
    from indexwhen.explain.sites import Stored
    from indexwhen.state import SiteFiles


@click.command()
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@flags(*COMMON, *DELIVERY, "header", "dry_run")
def approve(patterns: tuple[str, ...], **given: Any) -> None:
    """Release held changes, and send them.

    A PATTERN is a path or URL, with * for any text. Without one, all are released; --dry-run lists them.
    If the key is not known here, the next run sends them.

    Example: indexwhen approve '/products/*'
    """
    _release(Event.APPROVED, patterns, given)


@click.command()
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@flags(*COMMON, "dry_run")
def discard(patterns: tuple[str, ...], **given: Any) -> None:
    """Drop held changes, so that they are never sent.

    A PATTERN is a path or URL, with * for any text. It also drops URLs that keep failing to be delivered.
    Without one, all held changes are dropped.

    Example: indexwhen discard '/tags/*'
    """
    _release(Event.DISCARDED, patterns, given)


def _release(event: Event, patterns: tuple[str, ...], given: dict[str, Any]) -> None:
    from indexwhen.explain.sites import Stored
    from indexwhen.pipelines.store.journal import Journal
    from indexwhen.state import stored_site, stored_sites

    config, sites = load(given)
    released: list[str] = []
    deliveries: list[Summary] = []
    left = 0
    unmatched = dict.fromkeys(patterns)
    for files in stored_sites(config, sites):
        urls: list[str] = []
        with files.open(dry_run=config.dry_run) as store:
            site = stored_site(store)
            stored = Stored(files, site, None, store, Journal(store.db))
            meant = {typed: pattern for typed in patterns if (pattern := _pattern_on(stored, typed))}
            own = list(meant.values())
            if own or not patterns:
                urls = store.outbox.approve(own, time()) if event == Event.APPROVED else store.outbox.discard(own)
            left += store.outbox.backlog().held
        for typed, pattern in meant.items():
            if any(matches(url, [pattern]) for url in urls):
                unmatched.pop(typed, None)
        if urls:
            released += urls
            files.audit_log(config).write(event, urls=urls)
            if event == Event.APPROVED and not config.dry_run:
                deliveries += _send(files, site, sites, given)
    complain(f"Nothing that is held matches {typed!r}. A folder is written as '/blog/*'." for typed in unmatched)
    _report(event, config, released, left, deliveries)


def _send(files: "SiteFiles", site: Site, sites: list[Config], given: dict[str, Any]) -> list[Summary]:
    """Nothing, if the site's key is not known."""
    from indexwhen.crawler.jobs import Task, send_outbox

    configured = (each for each in sites if files.of(each) == files)
    config = next(configured, None) or load_sites(given | {"url": site.url})[0]
    return [send_outbox(Task(config, files=files))] if config.key else []


def _report(event: Event, config: Config, released: list[str], left: int, deliveries: list[Summary]) -> None:
    sent = [url for summary in deliveries for url in summary.sent]
    exit_code = max((summary.exit_code for summary in deliveries), default=0)
    if config.json:
        say_json({"exit_code": exit_code, event: released, "sent": sent, "held": left, "dry_run": config.dry_run})
    else:
        verb = f"would be {event}" if config.dry_run else event
        then = f" Sent {counted(len(sent), 'URL')}." if deliveries else ""
        if event == Event.APPROVED and not config.dry_run and set(released).difference(sent):
            then += f" A later run sends {'the rest' if sent else 'them'}."
        say(
            f"{counted(len(released), 'URL')} {verb}; {left:,} {'would stay' if config.dry_run else 'still'} held.{then}"
        )
        show_list(released, len(released))
    for summary in deliveries:
        show_messages(summary)
    sys.exit(exit_code)


def _pattern_on(stored: "Stored", typed: str) -> str | None:
    """A path is for every site, and a URL only for its own. A single page is found as `why` finds it."""
    from indexwhen.explain.finding import address_on, stored_spelling

    if typed.startswith(("/", "*")) and "*" in typed:
        return check_pattern(typed)
    if typed.startswith("/"):  # Not under the site's folder as well, where it would drop another page's change.
        typed = stored.site.origin + typed
    url = address_on(stored.site, re.sub(r"(://[^/*]+)\*$", r"\1/*", typed))
    if not stored.site.has_host(url):
        return None
    return url if "*" in typed else stored_spelling(stored, url) or url
