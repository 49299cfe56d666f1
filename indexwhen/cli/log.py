"""`indexwhen log`."""

from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import counted, say, say_json
from indexwhen.config.loading import load
from indexwhen.explain.words import clock, moment, one_line, plain, tally
from indexwhen.pipelines.outcomes import SENT_OUTCOMES, Outcome

if TYPE_CHECKING:
    from indexwhen.explain.log import Log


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
@flags(*COMMON, "key")  # The key is only masked.
def log(
    page: str | None, url: str | None, site: str | None, outcomes: tuple[str, ...], limit: int, **given: Any
) -> None:
    """List past runs, verdicts and submissions, the latest last.

    PAGE is a URL, a path, or a pattern with * for any text. With it or --outcome, only verdicts are listed.

    Example: indexwhen log '/blog/*' --outcome changed --since 7d
    """
    from indexwhen.explain.log import logs_of
    from indexwhen.explain.sites import open_sites
    from indexwhen.pipelines.store.journal import Span

    span = Span(moment(given.pop("since"), "--since"), moment(given.pop("until"), "--until", end=True))
    config, configured = load(given)
    with open_sites(config, configured, site) as sites:
        logs = logs_of(sites, span, outcomes, page or url, limit)
    if config.json:
        return say_json({"sites": plain(logs)})
    shown = [each for each in logs if each.runs or each.verdicts or each.submissions]
    for number, each in enumerate(shown):
        say(f"\n{each.site}" if number else each.site)
        _show(each)
    return None if shown else say("Nothing stored matches.")


def _show(log: "Log") -> None:
    if log.more:
        say("Earlier entries are left out: raise --limit to see them.")
    lines: list[tuple[Any, str, str | None]] = []
    for run in reversed(log.runs):
        text = f"run {run.id}: {run.result}{tally(run.counts, ', with ')}; {run.sent:,} sent"
        lines.append((run.started, text + (f", {run.held:,} held" if run.held else ""), None))
        lines += [(run.started, f"  {'warning':<9} {message}", "yellow") for message in run.warnings]
        lines += [(run.started, f"  {'problem':<9} {message}", "red") for message in run.problems]
    for each in reversed(log.verdicts):
        colour = "green" if each.outcome in SENT_OUTCOMES else None
        lines.append((each.at, f"  {each.outcome:<9} {each.url}  {each.reason}", colour))
    for post in reversed(log.submissions):
        what = f"{counted(post.urls, 'URL')} to {post.endpoint}{'' if post.run else ', outside a run'}"
        text = f"  {'sent' if post.accepted else 'not sent':<9} {what}: {post.status or 'no answer'} {post.reply}"
        lines.append((post.at, text.rstrip(), None if post.accepted else "red"))
    for at, text, colour in sorted(lines, key=lambda line: line[0]):
        say(f"{clock(at)}  {one_line(text)}", colour=colour)
