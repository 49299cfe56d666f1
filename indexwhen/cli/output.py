"""Print for a person or for cron. Whatever came from a site goes through `say`, and stays text."""

import json
from collections.abc import Iterable
from itertools import islice
from textwrap import shorten
from typing import Any

import click

from indexwhen.pipelines.running.audit_log import printable
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.values.outcomes import Outcome

BASELINE = "This is the baseline, so nothing was sent. Later runs send what changes from here."

_LISTED, _CAUSES = 20, 8
_UNREAD = (Outcome.SKIPPED, Outcome.UNKNOWN, Outcome.POSTPONED)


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
    going = (f"{url}  {reason}" for url, reason in summary.changed.items() if url not in summary.withheld)
    show_list(going, len(summary.changed) - len(summary.withheld))
    for cause in _causes(summary, "ignored"):
        say(f"  Ignored on {counted(cause['pages'], 'page')}: {cause['headline']} [{cause['id']}]")
    say(_delivery(summary))


def _causes(summary: Summary, state: str) -> list[dict[str, Any]]:
    return [each for each in summary.causes if each["state"] == state][:_CAUSES]


def is_baseline(summary: Summary) -> bool:
    """Nothing that the run read was known before."""
    read = {outcome for outcome, count in summary.counts.items() if count} - {*_UNREAD}
    return read == {Outcome.BASELINE} and not summary.dry_run


def _delivery(summary: Summary) -> str:
    if summary.dry_run:
        return f"Dry run: {counted(len(summary.would_send), 'URL')} would be sent. Nothing was changed."
    if is_baseline(summary) and not (summary.sent or summary.waiting):
        return BASELINE
    when = f", for a run after {summary.next_try}" if summary.next_try else ""
    waiting = f" The outbox keeps {counted(summary.waiting, 'URL')}{when}." if summary.waiting else ""
    posted = f" Posted {counted(summary.posted, 'change')}." if summary.posted else ""
    google = " Resubmitted the sitemap to Google." if summary.resubmitted else ""
    return f"Sent {counted(len(summary.sent), 'URL')}.{posted}{google}{waiting}"


def _why_held(incidents: set[str], *, is_wave: bool) -> str:
    if "moved" in incidents:
        return ". If the site has moved, run `indexwhen approve`. If it has not, mend the redirect."
    if incidents and is_wave:
        return ", some for a wave and some for an incident. Answer each with --cause ID: a plain `indexwhen approve` sends both."
    cure = "Send them with `indexwhen approve`, or drop them with `indexwhen discard`; --cause ID chooses among them."
    if is_wave:
        return f", because so many pages changed at once. {cure}"
    return f", because this may be an accident. If it is, mend the site, and the next run lets them go unsent. {cure}"


def show_messages(summary: Summary, *, warnings: bool = True, prefix: str = "") -> None:
    """What needs attention, on standard error."""
    complain(summary.warnings if warnings else (), summary.problems, prefix)
    for each in summary.incidents:
        colour = "green" if each["state"] == "ended" else "red"
        say(f"{prefix}Incident {each['id']}: {each['message']}", colour=colour, err=True)
    if not summary.held:
        return
    held = (
        f"{counted(summary.held, 'URL')} {'would be' if summary.dry_run else 'is' if summary.held == 1 else 'are'} held"
    )
    causes = _causes(summary, "held")
    kinds = {each["kind"] for each in summary.incidents if each["state"] != "ended"}
    say(f"{prefix}{held}{_why_held(kinds, is_wave=bool(causes))}", colour="yellow", err=True)
    for cause in causes:
        say(f"  {cause['id']}  {counted(cause['pages'], 'page')}: {cause['headline']}", err=True)
        for sign, text in (("-", cause["old"]), ("+", cause["new"])):
            if text:
                say(f"      {sign} {shorten(text, 100, placeholder='…')}", err=True)
