"""`indexwhen log`."""

from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import say, say_json
from indexwhen.config.loading import load
from indexwhen.explain.words import clock, one_line, period, plain
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome

if TYPE_CHECKING:
    from indexwhen.explain.log_entries import Log

_CUT = "Earlier entries are left out: raise --limit to see them."
_COLOURS = {"warning": "yellow", "problem": "red", "not sent": "red"} | dict.fromkeys(SENT_OUTCOMES, "green")


@click.command()
@click.argument("page", required=False)
@click.option("--url", metavar="PAGE", help="The same as PAGE.")
@click.option("--site", metavar="URL", help="Only this site.")
@click.option("--since", metavar="WHEN", help="From a date, or from this long ago, such as 2h or 7d.")
@click.option("--until", metavar="WHEN", help="Up to a date, or up to this long ago.")
@click.option(
    "--outcome",
    "outcomes",
    multiple=True,
    type=click.Choice([outcome.value for outcome in Outcome], case_sensitive=False),
    metavar="OUTCOME",
    help=f"Only verdicts with this outcome: {', '.join(Outcome)}. Can be repeated.",
)
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=50,
    metavar="N",
    help="The latest N runs, verdicts and submissions. [default: 50]",
)
@click.option("--csv", is_flag=True, help="Print the same rows as CSV.")
@flags(*COMMON, "key")  # The key is only masked.
def log(
    page: str | None, url: str | None, site: str | None, outcomes: tuple[str, ...], limit: int, csv: bool, **given: Any
) -> None:
    """List past runs, verdicts and submissions, the latest last.

    PAGE is a URL, a path, or a pattern with * for any text. With it or --outcome, only verdicts are listed.

    Example: indexwhen log '/blog/*' --outcome changed --since 7d
    """
    from indexwhen.explain.log_entries import logs_of
    from indexwhen.explain.sites import open_sites
    from indexwhen.explain.spreadsheet import as_csv

    span = period(given.pop("since"), given.pop("until"))
    config, configured = load(given)
    if csv and given["json"]:
        raise UsageError("Choose one of --csv and --json.")
    with open_sites(config, configured, site) as sites:
        logs = logs_of(sites, span, outcomes, page or url, limit)
    if csv:
        if any(each.more for each in logs):
            say(_CUT, err=True)
        return click.echo(as_csv(logs).encode(), nl=False)
    if config.json:
        return say_json({"sites": plain(logs)})
    shown = [each for each in logs if each.runs or each.verdicts or each.submissions]
    for number, each in enumerate(shown):
        say(f"\n{each.site}" if number else each.site)
        _show(each)
    return None if shown else say("Nothing stored matches.")


def _show(log: "Log") -> None:
    from indexwhen.explain.log_entries import lines_of

    if log.more:
        say(_CUT)
    for line in lines_of(log):
        text = "  ".join(filter(None, (line.url, line.reason, line.fate and f"({line.fate})")))
        text = text if line.kind == "run" else f"  {line.outcome:<9} {text}"
        say(f"{clock(line.at)}  {one_line(text)}", colour=_COLOURS.get(line.outcome))
