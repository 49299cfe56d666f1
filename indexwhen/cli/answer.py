"""`indexwhen approve`, `indexwhen discard` and `indexwhen answers`."""

import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, DELIVERY, RECEIVERS, Command, flags
from indexwhen.cli.output import complain, counted, say, say_json, show_list, show_messages
from indexwhen.config.loading import load, load_sites
from indexwhen.config.locations import address_on
from indexwhen.config.options import Config
from indexwhen.pipelines.running.audit_log import timestamp
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import Decider, Event
from indexwhen.pipelines.values.site import Site, check_pattern, matches

if TYPE_CHECKING:
    from indexwhen.explain.sites import Stored
    from indexwhen.pipelines.store.answers import Question
    from indexwhen.state import SiteFiles


def _answering(command: Command) -> Command:
    options: list[Callable[[Command], Command]] = [
        click.option("--always", is_flag=True, help="Give the cause this answer whenever it comes again."),
        click.option("--cause", "causes", metavar="ID", multiple=True, help="Only this cause or incident."),
        click.argument("patterns", nargs=-1, metavar="[PATTERN]..."),
    ]
    for option in options:
        command = option(command)
    return command


@click.command()
@_answering
@flags(*COMMON, *DELIVERY, *RECEIVERS, "header", "dry_run")
def approve(patterns: tuple[str, ...], causes: tuple[str, ...], always: bool, **given: Any) -> None:
    """Release held changes, and send them.

    A PATTERN is a path or URL, with * for any text. Without one, or a cause, all are released; --dry-run lists them.
    Approving a cause that was ignored sends its pages. If the key is not known here, the next run sends them.

    Example: indexwhen approve --cause 1f3a9c07 --always
    """
    _release(Event.APPROVED, patterns, causes, always, given)


@click.command()
@_answering
@flags(*COMMON, "dry_run")
def discard(patterns: tuple[str, ...], causes: tuple[str, ...], always: bool, **given: Any) -> None:
    """Drop held changes, so that they are never sent and move no date.

    A PATTERN is a path or URL, with * for any text. It also drops URLs that keep failing to be delivered.
    Without one, or a cause, all held changes are dropped.

    Example: indexwhen discard '/tags/*'
    """
    _release(Event.DISCARDED, patterns, causes, always, given)


@click.command()
@click.option("--forget", metavar="ID", help="Withdraw the answer to this cause or place.")
@click.option("--ignore-place", metavar="ID", help="Ignore a place that `status` shows to keep moving.")
@flags(*COMMON)
def answers(forget: str | None, ignore_place: str | None, **given: Any) -> None:
    """List the answers that were given with --always, and the places that are ignored.

    Example: indexwhen answers --forget 1f3a9c07
    """
    from indexwhen.pipelines.deciding.answers import withdraw
    from indexwhen.state import stored_site, stored_sites

    if forget and ignore_place:
        raise UsageError("Choose one of --forget and --ignore-place.")
    config, sites = load(given)
    ignored_on = _ignore_place(stored_sites(config, sites), config, ignore_place) if ignore_place else 0
    rows: list[dict[str, Any]] = []
    withdrawn = False
    for files in stored_sites(config, sites):
        with files.open() as store:
            withdrawn |= bool(forget and withdraw(store, files.audit_log(config), forget.strip().lower()))
            site = stored_site(store).url
            rows += [each._asdict() | {"site": site, "at": timestamp(each.at)} for each in store.answers.remembered()]
    lines = [
        f"{each['id']}  {each['answer']} on {each['at'][:10]}  {each['site']}  {each['headline']}" for each in rows
    ]
    if forget and not withdrawn:
        raise UsageError("\n".join([f"No answer to {forget!r} is remembered.", *lines]))
    if config.json:
        return say_json({"exit_code": 0, "answers": rows})
    if ignore_place:
        return say(f"Ignored from now on, on {counted(ignored_on, 'page')}. --forget {ignore_place} withdraws that.")
    return say("\n".join(lines) if lines and not forget else "Withdrawn." if forget else "No answer is remembered.")


def _ignore_place(sites: list["SiteFiles"], config: Config, typed: str) -> int:
    from indexwhen.explain.noise import ignore

    pages = 0
    for files in sites:
        with files.open() as store:
            pages += len(ignore(store, files.audit_log(config), Decider.COMMAND, typed.strip().lower()))
    if not pages:
        raise UsageError(f"No place that keeps moving has the id {typed!r}. `indexwhen status SITE` shows them.")
    return pages


def _release(
    event: Event, patterns: tuple[str, ...], causes: tuple[str, ...], always: bool, given: dict[str, Any]
) -> None:
    from indexwhen.explain.sites import Stored
    from indexwhen.pipelines.deciding.answers import answer
    from indexwhen.pipelines.store.past_runs import PastRuns
    from indexwhen.state import stored_site, stored_sites

    if always and (patterns or not causes):
        raise UsageError("--always answers for a whole cause: give --cause ID, and no pattern.")
    config, sites = load(given)
    released: list[str] = []
    deliveries: list[Summary] = []
    left = 0
    unmatched = dict.fromkeys(patterns)
    for files, own_causes in _causes_by_site(stored_sites(config, sites), causes).items():
        urls: list[str] = []
        with files.open(dry_run=config.dry_run) as store:
            site, log = stored_site(store), files.audit_log(config)
            stored = Stored(files, site, None, store, PastRuns(store.db))
            meant = {typed: pattern for typed in patterns if (pattern := _pattern_on(stored, typed))}
            for cause in own_causes if meant or not patterns else ():
                urls += answer(
                    store, log, event, Decider.COMMAND, question=cause, patterns=list(meant.values()), always=always
                )
            left += store.outbox.backlog().held
        for typed, pattern in meant.items():
            if any(matches(url, [pattern]) for url in urls):
                unmatched.pop(typed, None)
        released += dict.fromkeys(urls)
        if urls and event == Event.APPROVED and not config.dry_run:
            deliveries += _send(files, site, sites, given)
    complain(f"Nothing that is held matches {typed!r}. A folder is written as '/blog/*'." for typed in unmatched)
    _report(event, config, released, left, deliveries)


def _causes_by_site(sites: list["SiteFiles"], typed: tuple[str, ...]) -> dict["SiteFiles", list["Question | None"]]:
    """None stands for all that is held. Every id is checked before any is answered."""
    from indexwhen.pipelines.deciding.answers import no_such_cause, questions

    if not typed:
        return {files: [None] for files in sites}
    current = {}
    for files in sites:
        with files.open() as store:
            current[files] = questions(store)
    names, known = [each.strip().lower() for each in typed], [each for own in current.values() for each in own]
    if unknown := next((name for name in names if all(each.id != name for each in known)), None):
        raise no_such_cause(unknown, known)
    first = {files: {each.id: each for each in reversed(own)} for files, own in current.items()}
    return {files: [own[name] for name in dict.fromkeys(names) if name in own] for files, own in first.items()}


def _send(files: "SiteFiles", site: Site, sites: list[Config], given: dict[str, Any]) -> list[Summary]:
    """Nothing, if the site's key is not known."""
    from indexwhen.crawler.jobs import Task, account_of, send_outbox

    configured = (each for each in sites if files.of(each) == files)
    config = next(configured, None) or load_sites(given | {"url": site.url})[0]
    return [send_outbox(Task(config, files=files))] if account_of(config).receivers else []


def _report(event: Event, config: Config, released: list[str], left: int, deliveries: list[Summary]) -> None:
    sent = [url for summary in deliveries for url in summary.sent]
    for summary in deliveries:
        summary.held = 0  # What a person has left held is no fault of this command.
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
    from indexwhen.explain.page_lookup import stored_spelling

    if typed.startswith(("/", "*")) and "*" in typed:
        return check_pattern(typed)
    if typed.startswith("/"):  # Not under the site's folder as well, where it would drop another page's change.
        typed = stored.site.origin + typed
    url = address_on(stored.site, re.sub(r"(://[^/*]+)\*$", r"\1/*", typed))
    if not stored.site.has_host(url):
        return None
    return url if "*" in typed else stored_spelling(stored, url) or url
