"""`indexwhen init`."""

import shlex
from pathlib import Path
from typing import Any

import click

from indexwhen.cli.flags import COMMON, flags
from indexwhen.cli.output import say, say_json


@click.command()
@click.argument("url", required=False)
@click.option(
    "--dir", "folder", metavar="DIR", default=".", help="Where to write the key file, such as public or static."
)
@flags(*COMMON, "key", "key_location", "endpoint", "dry_run")
def init(folder: str, **given: Any) -> None:
    """Make a key, its key file and indexwhen.toml.

    URL is the site, a folder of it, or a sitemap. Nothing is overwritten: a further site is added to the file,
    a site that is there without a key gets one, and --key keeps a key that you already have.

    Example: indexwhen init example.com --dir public
    """
    from indexwhen.setup.source import find_source
    from indexwhen.setup.start import set_up

    done = set_up(given, Path(folder).expanduser())
    source, found_by = (None, "") if done.config.dry_run else find_source(done.config)
    if done.config.json:
        files = {"config": str(done.file), "key_file": str(done.key_file), "key_url": done.key_url}
        written = list(map(str, done.written))
        return say_json(
            {
                "site": done.config.site.url,
                **files,
                "source": source,
                "written": written,
                "dry_run": done.config.dry_run,
            }
        )
    for path, what in ((done.file, f"the settings of {done.config.site.url}"), (done.key_file, "the key file")):
        shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        verb = "Kept" if path not in done.written else "Would write" if done.config.dry_run else "Wrote"
        say(f"{verb} {shown}: {what}.")
    if done.config.dry_run:
        return None
    say(found_by)
    named = f" --config {shlex.quote(given['config'])}" if given["config"] else ""
    say("\nNext:")
    say(f"  1. Publish the key file at {done.key_url}")
    say(f"  2. Check the set-up: indexwhen doctor{named}")
    say(f"  3. Run it; a site's first run is its baseline, and sends nothing: indexwhen run{named}")
    say("  4. After each deploy, or on a schedule, send the pages that changed:")
    return say(f"     indexwhen run --config {shlex.quote(str(done.file))}")
