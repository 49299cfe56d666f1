"""`indexwhen approve` and `indexwhen discard`."""

import sys
from time import time
from typing import TYPE_CHECKING, Any

import click

from crawler.cli.flags import COMMON, DELIVERY, flags
from crawler.cli.output import counted, say, say_json, show_messages
from crawler.config.loading import load, load_sites
from crawler.config.options import Config
from pipelines.outcomes import Event
from pipelines.site import Site, check_pattern
from pipelines.summary import Summary

if TYPE_CHECKING:
    from crawler.state import SiteFiles


@click.command()
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@flags(*COMMON, *DELIVERY, "header", "dry_run")
def approve(patterns: tuple[str, ...], **given: Any) -> None:
    """Release held changes, and send them.

    A PATTERN is a path or URL, with * for any text. Without one, all are released.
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
    from crawler.state import stored_site, stored_sites

    config, sites = load(given)
    released: list[str] = []
    deliveries: list[Summary] = []
    left = 0
    for pattern in patterns:
        check_pattern(pattern)
    for files in stored_sites(config, sites):
        urls: list[str] = []
        with files.open(dry_run=config.dry_run) as store:
            site = stored_site(store)
            own = [each for each in patterns if _applies(each, site)]
            if own or not patterns:
                urls = store.outbox.approve(own, time()) if event == Event.APPROVED else store.outbox.discard(own)
            left += store.outbox.backlog().held
        if urls:
            released += urls
            files.audit_log(config).write(event, urls=urls)
            if event == Event.APPROVED and not config.dry_run:
                deliveries += _send(files, site, sites, given)
    _report(event, config, released, left, deliveries)


def _send(files: "SiteFiles", site: Site, sites: list[Config], given: dict[str, Any]) -> list[Summary]:
    """Nothing, if the site's key is not known."""
    from crawler.jobs import Task, send_outbox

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
        say(f"{counted(len(released), 'URL')} {verb}; {left:,} still held.{then}")
    for summary in deliveries:
        show_messages(summary)
    sys.exit(exit_code)


def _applies(pattern: str, site: Site) -> bool:
    """A path is for every site; a URL only for its own."""
    if not pattern.startswith(("http://", "https://")):
        return True
    return pattern.split("/")[2].lower().rstrip("*").removeprefix("www.") == site.host
