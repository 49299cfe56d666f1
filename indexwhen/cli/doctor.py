"""`indexwhen doctor`."""

import sys
from dataclasses import asdict
from typing import Any

import click

from indexwhen.cli.flags import COMMON, FETCHING, READING, RECEIVERS, flags
from indexwhen.cli.output import counted, say, say_json
from indexwhen.config.loading import load_sites
from indexwhen.explain.words import one_line

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.command()
@click.argument("url", required=False)
@flags(
    *COMMON,
    "key",
    "key_location",
    "endpoint",
    "resend_after",
    *RECEIVERS,
    *READING,
    *FETCHING,
    "expect_state",
    "follow_links",
)
def doctor(**given: Any) -> None:
    """Check the whole set-up against the live site.

    It checks the settings, the state folder, the sitemaps or links, the key file and a sample of pages, and gives the cure
    for each failure. It submits nothing and stores nothing. Without URL, every configured site is checked.

    Example: indexwhen doctor
    """
    sites = load_sites(given)
    from indexwhen.setup.doctor import check_site

    found, failed = [], 0
    for config in sites:
        checks = check_site(config)
        failed += sum(check.result == "failed" for check in checks)
        found.append({"site": config.site.url, "checks": list(map(asdict, checks))})
        if not config.json:
            say(config.site.url)
            for check in checks:
                say(
                    f"  {check.result:<8} {check.name:<13} {one_line(check.message)}", colour=_COLOURS.get(check.result)
                )
                if check.cure:
                    say(f"  {'':<22} Cure: {check.cure}")
    if sites[0].json:
        say_json({"exit_code": int(bool(failed)), "sites": found})
    else:
        say(f"{counted(failed, 'check')} failed." if failed else "No check failed: ready for `indexwhen run`.")
    sys.exit(int(bool(failed)))
