"""`indexwhen run`."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import RUNNING, flags
from indexwhen.cli.output import BASELINE, complain, is_baseline, say, say_json, show_messages, show_summary
from indexwhen.config.ci import preview_sign
from indexwhen.config.loading import load_sites
from indexwhen.config.locations import is_url
from indexwhen.config.options import Config
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import page_url

if TYPE_CHECKING:
    from indexwhen.crawler.jobs import Task


@click.command()
@click.argument("url", required=False)
@flags(*RUNNING, "only", "deploy", "dry_run", "quiet")
def run(**given: Any) -> None:
    """Crawl, compare, and submit the pages that changed.

    URL is the site, a folder of it, a sitemap or robots.txt. Without it, every configured site is run.
    The first run is a baseline, and sends nothing.

    Example: indexwhen run example.com --key 0123abcd4567ef89
    """
    sites = load_sites(given)
    from indexwhen.crawler.jobs import Task

    if (sign := preview_sign(os.environ, sites[0].branch)) and not sites[0].dry_run:
        complain([f"This is a preview or a pull request ({sign}), so it is a dry run."])
        sites = [replace(site, dry_run=True) for site in sites]
    sites = _with_own_pages(sites)
    config = sites[0]
    summaries = run_with_progress([Task(site) for site in sites], show=not (config.quiet or config.json))
    exit_code = min((summary.exit_code for summary in summaries if summary.exit_code), default=0)
    if config.json:
        several = {"exit_code": exit_code, "sites": [summary.whole() for summary in summaries]}
        say_json(summaries[0].whole() if len(sites) == 1 else several)
    for summary in summaries:
        if not (config.quiet or config.json):
            show_summary(summary)
        elif config.quiet and is_baseline(summary):  # A lost state looks just like this.
            say(f"{summary.site}: {BASELINE}", err=True)
        warnings = not config.quiet or bool(summary.exit_code)
        show_messages(summary, warnings=warnings, prefix=f"{summary.site}: " if len(sites) > 1 or config.quiet else "")
    sys.exit(exit_code)


def _with_own_pages(sites: list[Config]) -> list[Config]:
    """Among several sites, a URL in `only` chooses its own."""
    named = sites[0].only
    if len(sites) == 1 or not named:
        return sites
    if path := next((each for each in named if not is_url(each)), None):
        raise UsageError(f"Several sites are configured, so give {path} as a whole URL, or name its site.")
    own = [replace(each, only=tuple(url for url in named if each.site.has_page(page_url(url)))) for each in sites]
    if stray := next((url for url in named if not any(url in each.only for each in own)), None):
        raise UsageError(f"{stray} is not on any site that is configured.")
    return [each for each in own if each.only]


def run_with_progress(tasks: Sequence["Task"], *, show: bool = True) -> list[Summary]:
    from indexwhen.crawler.runner import run_tasks

    if not (show and sys.stderr.isatty()):
        return run_tasks(tasks)
    from indexwhen.cli.progress import show_progress

    return run_tasks(tasks, show_progress)
