"""`indexwhen run`."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import RUNNING, flags
from indexwhen.cli.output import say_json, show_messages, show_summary
from indexwhen.config.loading import load_sites
from indexwhen.pipelines.summary import Summary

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

    config = sites[0]
    summaries = run_with_progress([Task(site) for site in sites], show=not (config.quiet or config.json))
    exit_code = min((summary.exit_code for summary in summaries if summary.exit_code), default=0)
    if config.json:
        several = {"exit_code": exit_code, "sites": [summary.whole() for summary in summaries]}
        say_json(summaries[0].whole() if len(sites) == 1 else several)
    for summary in summaries:
        if not (config.quiet or config.json):
            show_summary(summary)
        warnings = not config.quiet or bool(summary.exit_code)
        show_messages(summary, warnings=warnings, prefix=f"{summary.site}: " if len(sites) > 1 or config.quiet else "")
    sys.exit(exit_code)


def run_with_progress(tasks: Sequence["Task"], *, show: bool = True) -> list[Summary]:
    from indexwhen.crawler.runner import run_tasks

    if not (show and sys.stderr.isatty()):
        return run_tasks(tasks)
    from indexwhen.cli.progress import show_progress

    return run_tasks(tasks, show_progress)
