"""Print for a person or for cron. Whatever came from a site goes through `say`, and stays text."""

import json
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import click

from indexwhen.pipelines.audit import printable
from indexwhen.pipelines.outcomes import Outcome
from indexwhen.pipelines.summary import Summary

_LISTED = 20


def say(text: str = "", *, colour: str | None = None, err: bool = False) -> None:
    click.secho(printable(text), fg=colour, err=err)


def say_json(data: object) -> None:
    click.echo(json.dumps(data))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def show_list(lines: Iterable[str], count: int) -> None:
    for line in islice(lines, _LISTED):
        say(f"  {line}", colour="green")
    if count > _LISTED:
        say(f"  and {count - _LISTED:,} more; --json lists them all")


def site_wide_line(event: Mapping[str, Any]) -> str:
    return f"Ignored on {counted(event['pages'], 'page')}: {event['reason']} ({event['places'][0]})"


def complain(warnings: Iterable[str], problems: Iterable[str] = (), prefix: str = "") -> None:
    for message in warnings:
        say(f"{prefix}Warning: {message}", colour="yellow", err=True)
    for message in problems:
        say(f"{prefix}Error: {message}", colour="red", err=True)


def show_summary(summary: Summary) -> None:
    if not summary.counts:
        return
    counts = ", ".join(f"{summary.counts[outcome]:,} {outcome}" for outcome in Outcome if summary.counts.get(outcome))
    say(f"{summary.site}: {counted(summary.pages, 'page')} in {summary.seconds:.1f} s: {counts}")
    show_list((f"{url}  {reason}" for url, reason in summary.changed.items()), len(summary.changed))
    for event in summary.site_wide:
        say(f"  {site_wide_line(event)}")
    say(_delivery(summary))


def _delivery(summary: Summary) -> str:
    if summary.dry_run:
        return f"Dry run: {counted(len(summary.would_send), 'URL')} would be sent. Nothing was changed."
    if summary.counts.get(Outcome.BASELINE) and not (summary.changed or summary.sent or summary.waiting):
        return "This is the baseline, so nothing was sent. Later runs send what changes from here."
    when = f", for a run after {summary.next_try}" if summary.next_try else ""
    waiting = f" The outbox keeps {counted(summary.waiting, 'URL')}{when}." if summary.waiting else ""
    return f"Sent {counted(len(summary.sent), 'URL')}.{waiting}"


def show_messages(summary: Summary, *, warnings: bool = True, prefix: str = "") -> None:
    """What needs attention, on standard error."""
    complain(summary.warnings if warnings else (), summary.problems, prefix)
    if summary.held:
        held = f"{counted(summary.held, 'URL')} {'would be' if summary.dry_run else 'is' if summary.held == 1 else 'are'} held"
        cure = "send them with `indexwhen approve`, or drop them with `indexwhen discard`"
        say(f"{prefix}{held}, because so many pages changed at once: {cure}.", colour="yellow", err=True)
