"""`indexwhen status`."""

from textwrap import shorten
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import counted, say, say_json
from indexwhen.cli.showing import show_causes, show_noise
from indexwhen.config.loading import load
from indexwhen.explain.words import ago, one_line, plain, tally, when

if TYPE_CHECKING:
    from indexwhen.explain.site_status import Status

_NOTE = 70  # Characters.
_COLOURS = {"incident": "red", "failing": "red", "held": "yellow", "attention": "yellow"}


@click.command()
@click.argument("site", required=False)
@flags(*COMMON)
def status(site: str | None, **given: Any) -> None:
    """Show how each site stands, what needs attention first.

    Each site has one row. With SITE, or if there is only one, its incidents, causes and backlog follow.

    Example: indexwhen status
    """
    from indexwhen.explain.site_status import never_run, status_of, urgency
    from indexwhen.explain.sites import open_sites

    config, configured = load(given)
    with open_sites(config, configured, site, required=not configured or site is not None) as sites:
        statuses = list(map(status_of, sites))
    if site is None:
        statuses += [never_run(each.site.url) for each in configured if not any(one.config is each for one in sites)]
    statuses.sort(key=urgency)
    if config.json:
        return say_json({"sites": plain(statuses)})
    _show_rows(statuses)
    if len(statuses) == 1:
        say()
        _show(statuses[0])
    elif any(each.attention for each in statuses):
        say("\n`indexwhen status SITE` tells more.")
    return None


def _show_rows(statuses: list["Status"]) -> None:
    rows: list[tuple[str, ...]] = [("Site", "State", "Last run", "Pages", "Waiting", "Held", "")]
    for each in statuses:
        counts = (f"{count:,}" for count in (each.pages, each.waiting, each.held))
        first = one_line(each.headline) if len(statuses) > 1 else ""
        last_run = ago(each.last_run.started) if each.last_run else "never"
        rows.append((each.site, each.condition, last_run, *counts, shorten(first, _NOTE, placeholder=" …")))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(row, "<<<>>><", widths, strict=True))
        say("  ".join(cells).rstrip(), colour=_COLOURS.get(row[1]))


def _show(status: "Status") -> None:
    from indexwhen.explain.cause_facts import headline

    def line(label: str, text: str, colour: str | None = None) -> None:
        say(f"  {label:<13} {one_line(text)}", colour=colour)

    run, sent = status.last_run, status.last_sent
    line("Last run", f"{when(run.started)}: {run.result}{tally(run.counts, ', with ')}" if run else "never")
    line("Last success", when(status.last_success) if status.last_success else "never")
    line("Last sent", f"{when(sent.at)}: {counted(sent.urls, 'URL')}, answered {sent.status}" if sent else "never")
    line("Pages", f"{status.pages:,} tracked")
    if sweep := status.sweep:
        line("Sweep", f"promise {'kept' if sweep.kept else 'not kept'}: {sweep}", None if sweep.kept else "yellow")
    since = f", since {when(status.waiting_since)}" if status.waiting_since else ""
    line("Waiting", f"{status.waiting:,}{since}", "yellow" if status.waiting else None)
    line("Held", f"{status.held:,}", "yellow" if status.held else None)
    line("Unreadable", f"{status.unreadable:,}", "yellow" if status.unreadable else None)
    for each in status.unreadable_reasons:
        line("", f"{counted(each.pages, 'page')}, such as {each.example}: {each.reason}")
    for message in status.warnings:
        line("Warning", message, "yellow")
    for message in status.attention:
        line("Attention", message, "red")
    if status.incidents:
        say("\nIncidents")
    for incident in status.incidents:
        say(f"  {incident.id}  since {when(incident.started)}: {headline(incident)}", colour="red")
    if status.causes:
        say("\nCauses")
    show_causes(status.causes)
    show_noise(status.noisy)
