"""`indexwhen status`."""

from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import counted, say, say_json
from indexwhen.config.loading import load
from indexwhen.explain.words import one_line, plain, tally, when

if TYPE_CHECKING:
    from indexwhen.explain.status import Status


@click.command()
@click.argument("site", required=False)
@flags(*COMMON)
def status(site: str | None, **given: Any) -> None:
    """Show each site's last run and backlog.

    The backlog is what is waiting, held or unreadable.

    Example: indexwhen status
    """
    from indexwhen.explain.sites import open_sites
    from indexwhen.explain.status import never_run, status_of

    config, configured = load(given)
    with open_sites(config, configured, site, required=not configured or site is not None) as sites:
        statuses = list(map(status_of, sites))
    if site is None:
        statuses += [never_run(each.site.url) for each in configured if not any(one.config is each for one in sites)]
    if config.json:
        return say_json({"sites": plain(statuses)})
    for number, each in enumerate(statuses):
        say(f"\n{each.site}" if number else each.site)
        _show(each)
    return None


def _show(status: "Status") -> None:
    def line(label: str, text: str, colour: str | None = None) -> None:
        say(f"  {label:<13} {one_line(text)}", colour=colour)

    run, sent = status.last_run, status.last_sent
    line("Last run", f"{when(run.started)}: {run.result}{tally(run.counts, ', with ')}" if run else "never")
    line("Last success", when(status.last_success) if status.last_success else "never")
    line("Last sent", f"{when(sent.at)}: {counted(sent.urls, 'URL')}, answered {sent.status}" if sent else "never")
    line("Pages", f"{status.pages:,} tracked")
    since = f", since {when(status.waiting_since)}" if status.waiting_since else ""
    line("Waiting", f"{status.waiting:,}{since}", "yellow" if status.waiting else None)
    line("Held", f"{status.held:,}", "yellow" if status.held else None)
    line("Unreadable", f"{status.unreadable:,}", "yellow" if status.unreadable else None)
    for each in status.unreadable_reasons:
        line("", f"{counted(each.pages, 'page')}, such as {each.example}: {each.reason}")
    for message in run.warnings if run else ():
        line("Warning", message, "yellow")
    for message in status.attention:
        line("Attention", message, "red")
