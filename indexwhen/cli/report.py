"""`indexwhen report`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import say, say_json
from indexwhen.config.loading import load
from indexwhen.explain.words import plain
from indexwhen.pipelines.values.errors import UsageError

if TYPE_CHECKING:
    from indexwhen.explain.report_facts import Report

_DEFAULT = "indexwhen-report.html"


@click.command()
@click.argument("site", required=False)
@click.option("--out", metavar="PATH", help=f"A file, a FOLDER/, or - for standard output. [default: {_DEFAULT}]")
@click.option("--since", metavar="WHEN", help="From a date, or from this long ago, such as 30d.")
@click.option("--until", metavar="WHEN", help="Up to a date, or up to this long ago.")
@flags(*COMMON, "timezone", "key")  # The key is only masked.
def report(site: str | None, out: str | None, since: str | None, until: str | None, **given: Any) -> None:
    """Write one HTML page on what changed and what was sent.

    It covers SITE, or every stored site. With --out FOLDER/, each site gets a file of its own, which names no other.
    With --json, the same facts are printed, and a file is written only if --out names one.

    Example: indexwhen report --out report.html --since 2026-03 --until 2026-03
    """
    from indexwhen.explain.rendering import report_page
    from indexwhen.explain.report_facts import reports_of
    from indexwhen.explain.sites import open_sites

    config, configured = load(given)
    if out == "-" and config.json:
        raise UsageError("--json and `--out -` both print to standard output: choose one.")
    path = Path(out or _DEFAULT).expanduser() if out != "-" and (out or not config.json) else None
    with open_sites(config, configured, site) as sites:
        if path and out and (out.endswith(("/", os.sep)) or os.path.isdir(path)):  # noqa: PTH112 (It never raises.)
            files = {path / f"{each.files.name}.html": reports_of([each], since, until) for each in sites}
            reports = [each for own in files.values() for each in own]
        else:
            reports = reports_of(sites, since, until)
            files = {path: reports} if path else {}
    if out == "-":
        return click.echo(report_page(reports).encode())
    for file, own in files.items():
        _write(file, own, makes_folder=file != path)
    if config.json:
        written = {"file": str(path) if path in files else None, "files": [*map(str, files)]}
        return say_json(written | {"sites": plain(reports)})
    return say("\n".join(f"Wrote {file}." for file in files))


def _write(file: Path, reports: list["Report"], *, makes_folder: bool) -> None:
    from indexwhen.explain.rendering import report_page

    try:
        if makes_folder:
            file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(report_page(reports).encode())
    except OSError as error:
        raise UsageError(f"{file} cannot be written ({error.strerror}): name another with --out.") from None
