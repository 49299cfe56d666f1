"""`indexwhen moves`."""

from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import say, say_json
from indexwhen.config.loading import load
from indexwhen.pipelines.values.errors import UsageError

if TYPE_CHECKING:
    from indexwhen.explain.moves import Move

_COLUMNS = ("address", "target", "is_likely", "answer", "status", "leads_to")
_LISTED = 20  # Of each answer.


@click.command()
@click.argument("site", required=False)
@click.option("--csv", is_flag=True, help="Print every address as CSV.")
@flags(*COMMON, "header", "auth", "timeout", "concurrency")
def moves(site: str | None, csv: bool, **given: Any) -> None:
    """Ask each former address what it answers now, and find where broken ones should lead.

    Example: indexwhen moves --csv > redirects.csv
    """
    from indexwhen.explain.moves import moves_of
    from indexwhen.explain.sites import open_sites
    from indexwhen.explain.spreadsheet import table_as_csv

    if csv and given["json"]:
        raise UsageError("Choose one of --csv and --json.")
    shared, configured = load(given)
    with open_sites(shared, configured, site) as sites:
        if len(sites) > 1 and (shared.auth or shared.header) and not all(each.config for each in sites):
            raise UsageError("Name the site that --auth and --header are for.")
        found = {each.site.url: moves_of(each, each.config or shared) for each in sites}
    if csv:
        rows = ([_cell(getattr(each, name)) for name in _COLUMNS] for own in found.values() for each in own)
        click.echo(table_as_csv(_COLUMNS, rows).encode(), nl=False)
    elif shared.json:
        say_json({"sites": [{"site": url, "moves": [each._asdict() for each in own]} for url, own in found.items()]})
    else:
        for url, own in found.items():
            _show(url, own)


def _cell(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _show(site: str, found: list["Move"]) -> None:
    from indexwhen.pipelines.moves.redirects import BROKEN, Answer

    say(f"{site}: {len(found):,} former {'address' if len(found) == 1 else 'addresses'}.")
    for answer in sorted(Answer, key=lambda each: each not in BROKEN):
        if own := [each for each in found if each.answer == answer.id]:
            say(f"\nAnswering with {answer.value}: {len(own):,}", colour="red" if answer in BROKEN else None)
        for each in own[:_LISTED]:
            status = f" ({each.status})" if answer in (Answer.NOTHING, Answer.UNKNOWN) and each.status else ""
            target = f" -> {'likely ' * each.is_likely}{each.target}" if each.target else ", and no new page is like it"
            say(f"  {each.address}{status}{target if answer != Answer.PAGE else ''}")
        if len(own) > _LISTED:
            say(f"  and {len(own) - _LISTED:,} more; --csv lists them all")
