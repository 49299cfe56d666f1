"""`indexwhen why`."""

from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import say, say_json
from indexwhen.cli.showing import show_causes, show_diff, show_edit
from indexwhen.config.loading import load
from indexwhen.explain.words import clock, lasting, one_line, plain, when

if TYPE_CHECKING:
    from indexwhen.explain.changes import PastChange
    from indexwhen.explain.edit_marks import MarkedEdit
    from indexwhen.explain.story import Story


@click.command()
@click.argument("page")
@flags(*COMMON, "key")  # The key is only masked.
def why(page: str, **given: Any) -> None:
    """Explain why a page was or was not sent.

    PAGE is a URL as you would paste it, or a path. It shows the words that changed, what was ignored,
    the endpoint's reply and the page's history.

    Example: indexwhen why example.com/pricing
    """
    from indexwhen.explain.sites import open_ledgers, open_sites
    from indexwhen.explain.story import find_story

    config, configured = load(given)
    with open_ledgers(config, configured) as ledgers, open_sites(config, configured, required=not ledgers) as sites:
        story = find_story(sites, ledgers, page)
    if config.json:
        say_json(plain(story))
    else:
        _show(story)


def _show(story: "Story") -> None:
    say(story.url)
    say(one_line(story.answer))
    if story.outcome and story.checked:
        say(f"\nLast checked {when(story.checked)}: {story.outcome}")
    if story.similar:
        say("\nKnown pages with a like name")
        for url in story.similar:
            say(f"  {url}")
    _show_holds(story)
    _show_edits(story)
    _show_delivery(story)
    _show_signals(story)
    if story.history:
        say("\nHistory")
    for entry in story.history:
        say(one_line(f"  {clock(entry.at)}  {entry.outcome:<9} {entry.reason}{_deploy(entry.deploy)}"))
    if story.first_seen:
        say(f"\nFirst listed {when(story.first_seen)}")


def _show_holds(story: "Story") -> None:
    from indexwhen.explain.cause_facts import with_examples

    if incident := story.incident:
        say(f"\nIncident {incident.id}, since {when(incident.started)}")
        say(f"  {one_line(with_examples(incident))}", colour="red")
    if story.causes:
        say("\nCauses")
    show_causes(story.causes)


def _show_edits(story: "Story") -> None:
    if story.ignored_at:
        say(f"\nLast edit that did not count {when(story.ignored_at)}")
        _show_ignored(story.ignored)
    if story.volatile:
        say("\nLeft out as volatile, since it differs between two fetches")
        for each in story.volatile:
            say(f"  {each.extent} in {one_line(each.place)}")
    if story.last_change:
        _show_change("Last change", story.last_change)
    if stamped := story.stamped:
        say(f"\nDate in the ledger of `stamp`: {clock(stamped.date) if stamped.date else 'none'}")
        if stamped.last_change:
            _show_change("Last change in a build", stamped.last_change)


def _show_change(heading: str, change: "PastChange") -> None:
    say(f"\n{heading} {when(change.at)}: {change.fate}{one_line(_deploy(change.deploy))}")
    if not change.edits:
        say(f"  {change.outcome}: {one_line(change.reason)}")
    for edit in change.edits:
        show_edit(f"In {edit.place}", edit)
    _show_ignored(change.ignored)


def _show_ignored(edits: list["MarkedEdit"]) -> None:
    for edit in edits:
        show_edit(f"Ignored in {edit.place} ({edit.ignored})", edit)


def _show_delivery(story: "Story") -> None:
    if story.last_sent:
        say(f"\nLast sent {when(story.last_sent)}{one_line(_deploy(None if story.last_change else story.deploy))}")
    if reply := story.reply:
        say(one_line(f"  {reply.endpoint} answered {reply.status} {reply.reply}".rstrip()))
    for visit in story.visits:
        say(f"  {visit.engine} fetched it {lasting(visit.delay)} later, at {clock(visit.at)}")


def _show_signals(story: "Story") -> None:
    if story.signal_changes:
        say("\nWhat engines read")
    for each in story.signal_changes:
        say(one_line(f"  {clock(each.at)}  {each.label}: {_quoted(each.old)} became {_quoted(each.new)}"))
    for change in story.robots_changes:
        say(f"\nrobots.txt changed {when(change.at)}")
        show_diff(change.diff)


def _quoted(value: str) -> str:
    return f'"{value}"' if value else "none"


def _deploy(name: str | None) -> str:
    return f" (deploy {name})" if name else ""
