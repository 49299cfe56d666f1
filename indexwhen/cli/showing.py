"""Diffs and causes in the terminal."""

from typing import TYPE_CHECKING

import click

from indexwhen.cli.output import counted, say
from indexwhen.explain.words import one_line
from indexwhen.pipelines.running.audit_log import printable

if TYPE_CHECKING:
    from indexwhen.explain.cause_facts import ShownCause
    from indexwhen.explain.edit_marks import MarkedEdit, Piece
    from indexwhen.explain.noise import NoisyPage

_MARKS = {"same": ("{}", None), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}


def show_diff(diff: list["Piece"]) -> None:
    pieces = (click.style(_MARKS[each.kind][0].format(printable(each.text)), fg=_MARKS[each.kind][1]) for each in diff)
    click.echo("    " + "".join(pieces).replace("\n", "\n    "))


def show_edit(heading: str, edit: "MarkedEdit") -> None:
    say(f"  {one_line(heading)}:")
    show_diff(edit.diff)


def show_noise(pages: list["NoisyPage"]) -> None:
    if pages:
        say("\nSent most often in the last 30 days")
    for page in pages:
        say(f"  {counted(page.sends, 'time')}  {page.url}")
        for each in page.moving:
            say(f"    In {each.times} of its last {counted(page.changes, 'change')}, this moved:")
            show_diff(each.diff)
            if each.is_ignored:
                say(f"    It is now ignored: `indexwhen answers --forget {each.id}` withdraws that.")
            elif each.id:
                say(f"    If it is noise: `indexwhen answers --ignore-place {each.id}`")


def show_causes(causes: list["ShownCause"]) -> None:
    for cause in causes:
        excuse = f" ({cause.excuse})" if cause.excuse and cause.state == "ignored" else ""
        line = f"  {cause.id}  {cause.state} on {counted(cause.pages, 'page')}: {cause.headline}{excuse}"
        say(one_line(line), colour="yellow" if cause.state == "held" else None)
        say(one_line(f"    Such as {cause.example}{f', in {cause.place}' if cause.place else ''}"))
        if cause.diff:
            show_diff(cause.diff)
    if any(cause.state != "discarded" for cause in causes):
        say("  Answer one with `indexwhen approve --cause ID` or `indexwhen discard --cause ID`.")
