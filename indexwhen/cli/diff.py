"""`indexwhen diff`."""

import sys
from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import FETCHING, READING, flags
from indexwhen.cli.output import complain, counted, say, say_json
from indexwhen.explain.words import one_line, plain, tally
from indexwhen.pipelines.running.summary import EXIT_FOUND

if TYPE_CHECKING:
    from indexwhen.lastmod.comparing import SiteComparison

_WITH_EDITS = 50  # Pages whose edits are printed. --json has them all.

built_at = click.option("--url", "address", metavar="URL", help="The address of a folder that does not tell its own.")


@click.command()
@click.argument("old")
@click.argument("new")
@built_at
@flags(*READING, *FETCHING, "json", "quiet")
def diff(old: str, new: str, address: str | None, **given: Any) -> None:
    """Compare two builds or sites, and exit 4 if a page changed.

    OLD and NEW are folders or URLs. Pages are paired by path, so staging compares with production.
    Nothing is stored or sent.

    Example: indexwhen diff https://example.com public
    """
    from indexwhen.lastmod.comparing import ComparedSite, compare
    from indexwhen.lastmod.folders import folder_or_site

    sides = [ComparedSite(typed, *folder_or_site(typed, address, given)) for typed in (old, new)]
    config, result = sides[0].config, compare(*sides)
    exit_code = EXIT_FOUND if result.differences else 0
    if config.json:
        differences = [{**each._asdict(), "edits": plain(each.edits)} for each in result.differences]
        changed = [each.path for each in result.differences]
        say_json(result._asdict() | {"exit_code": exit_code, "changed": changed, "differences": differences})
    elif exit_code or not config.quiet:
        _show(result)
    complain(result.warnings if exit_code or not config.quiet else ())
    sys.exit(exit_code)


def _show(result: "SiteComparison") -> None:
    from indexwhen.cli.showing import show_edit

    for number, each in enumerate(result.differences):
        say(one_line(f"{each.path}  {each.outcome}: {each.reason}"), colour="green")
        for edit in each.edits if number < _WITH_EDITS else ():
            if not edit.ignored:
                show_edit(f"In {edit.place}", edit)
    for event in result.site_wide:
        say(one_line(f"Ignored on {counted(event['pages'], 'page')}: {event['reason']} ({event['places'][0]})"))
    outcomes = Counter[str](each.outcome for each in result.differences)
    say(f"{counted(result.pages, 'page')} compared: {tally(outcomes) or 'no change'}.")
