"""`indexwhen report`."""

from pathlib import Path
from typing import Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import say, say_json
from indexwhen.config.loading import load
from indexwhen.explain.words import period, plain
from indexwhen.pipelines.values.errors import UsageError

_DEFAULT = "indexwhen-report.html"


@click.command()
@click.argument("site", required=False)
@click.option("--out", metavar="FILE", help=f"The file to write; - for standard output. [default: {_DEFAULT}]")
@click.option("--since", metavar="WHEN", help="From a date, or from this long ago, such as 30d.")
@click.option("--until", metavar="WHEN", help="Up to a date, or up to this long ago.")
@flags(*COMMON, "key")  # The key is only masked.
def report(site: str | None, out: str | None, since: str | None, until: str | None, **given: Any) -> None:
    """Write one HTML page on what changed and what was sent.

    It covers SITE, or every stored site. With --json, the same facts are printed, and a file is written
    only if --out names one.

    Example: indexwhen report --out report.html --since 2026-03 --until 2026-03
    """
    from indexwhen.explain.rendering import report_page
    from indexwhen.explain.report_facts import reports_of
    from indexwhen.explain.sites import open_sites

    config, configured = load(given)
    if out == "-" and config.json:
        raise UsageError("--json and `--out -` both print to standard output: choose one.")
    with open_sites(config, configured, site) as sites:
        reports = reports_of(sites, period(since, until))
    if out == "-":
        return click.echo(report_page(reports).encode())
    path = Path(out or _DEFAULT).expanduser() if out or not config.json else None
    if path:
        try:
            path.write_bytes(report_page(reports).encode())
        except OSError as error:
            raise UsageError(f"{path} cannot be written ({error.strerror}): name another file with --out.") from None
    return say_json({"file": path and str(path), "sites": plain(reports)}) if config.json else say(f"Wrote {path}.")
