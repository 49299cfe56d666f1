"""`indexwhen approve` and `indexwhen discard`."""

from time import time
from typing import Any

import click

from crawler.cli.flags import COMMON, flags
from crawler.cli.output import counted, say, say_json
from crawler.config.loading import load
from pipelines.outcomes import Event
from pipelines.site import Site, check_pattern


@click.command()
@click.argument("patterns", nargs=-1, metavar="[PATTERN]...")
@flags(*COMMON, "dry_run")
def approve(patterns: tuple[str, ...], **given: Any) -> None:
    """Release held changes, for the next run to send.

    A PATTERN is a path or URL, with * for any text. Without one, all are released.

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
    left = 0
    for pattern in patterns:
        check_pattern(pattern)
    for files in stored_sites(config, sites):
        with files.open(dry_run=config.dry_run) as store:
            own = [each for each in patterns if _applies(each, stored_site(store))]
            if own or not patterns:
                urls = store.outbox.approve(own, time()) if event == Event.APPROVED else store.outbox.discard(own)
                released += urls
                if urls:
                    files.audit_log(config).write(event, urls=urls)
            left += store.outbox.backlog().held
    if config.json:
        return say_json({event: released, "held": left, "dry_run": config.dry_run})
    verb = f"would be {event}" if config.dry_run else event
    then = " The next run sends them." if released and event == Event.APPROVED and not config.dry_run else ""
    return say(f"{counted(len(released), 'URL')} {verb}; {left:,} still held.{then}")


def _applies(pattern: str, site: Site) -> bool:
    """A path is for every site; a URL only for its own."""
    return "://" not in pattern or pattern.split("/")[2].lower().rstrip("*").removeprefix("www.") == site.host
