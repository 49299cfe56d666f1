"""`indexwhen submit`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from indexwhen.cli.flags import COMMON, DELIVERY, FETCHING, RECEIVERS, flags
from indexwhen.cli.output import counted, say, say_json, show_list, show_messages
from indexwhen.config import values
from indexwhen.config.ci import preview_sign
from indexwhen.config.loading import load, load_sites
from indexwhen.config.options import Config
from indexwhen.pipelines.running.summary import EXIT_ATTENTION, EXIT_HELD, Summary
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import Site

if TYPE_CHECKING:
    from indexwhen.lastmod.plan_file import Plan

Sent = tuple[list[str], Summary]  # The URLs that were queued, and how their delivery went.


@click.command()
@click.argument("pages", nargs=-1, metavar="[PAGE]...")
@click.option("--all", "everything", is_flag=True, help="Every live page of the site, as after a migration.")
@click.option("--plan", metavar="FILE", help="The changes that `stamp --plan` wrote, each once it is live.")
@click.option("--wait", metavar="DURATION", help="How long to wait for a plan's deploy. [default: look once]")
@click.option("--url", metavar="URL", help="The site, if there are several or it is a new one.")
@flags(*COMMON, *DELIVERY, *RECEIVERS, *FETCHING, "hold", "branch", "dry_run", "quiet")
def submit(pages: tuple[str, ...], everything: bool, plan: str | None, wait: str | None, **given: Any) -> None:
    """Send a deploy's plan, or pages by hand.

    A PAGE is a URL or a path, and is sent whether it changed or not; - reads a list or a table from standard input.
    It goes through the outbox and the audit log, like any change.

    Example: indexwhen submit --plan plan.json --wait 10m
    """
    if bool(pages) + everything + bool(plan) != 1:
        raise UsageError("Name the pages to send, or give --all, but not both; or give --plan alone.")
    if plan:
        return _submit_plan(Path(plan).expanduser(), wait or "0", given)
    if wait:
        raise UsageError("--wait needs --plan, which says what to wait for.")
    from indexwhen.setup.submission import batches_of, named_pages, send

    pages = named_pages(pages)
    shared = load(given)[0]
    preview = preview_sign(os.environ, shared.branch)
    batches = batches_of(pages, given | {"dry_run": True} if preview else given) if pages or everything else []
    return _report(batches[0].config if batches else shared, [send(batch) for batch in batches], preview)


def _submit_plan(file: Path, wait: str, given: dict[str, Any]) -> None:
    from indexwhen.lastmod.dispatch import send_plan
    from indexwhen.lastmod.plan_file import read_plan

    try:
        seconds = values.duration(wait)
    except ValueError as error:
        raise UsageError(f"--wait {error}.") from None
    plan = read_plan(file)
    config = _config_for(plan, file, given)
    if preview := plan.preview or preview_sign(os.environ, config.branch):
        return _report(replace(config, dry_run=True), [], preview)
    if plan.changes and not (config.key or config.dry_run):
        raise UsageError("There is no key to send the plan with: set INDEXWHEN_KEY. `indexwhen init` makes one.")
    result = send_plan(config, plan, seconds)
    return _report(config, [(result.queued, result.summary)], None, not_live=result.not_live, held=result.held)


def _config_for(plan: "Plan", file: Path, given: dict[str, Any]) -> Config:
    sites, site = [each.site for each in load(given)[1]], Site(plan.site)
    if sites and not any(each.name == site.name or each.has_page(site.url) for each in sites):
        names = ", ".join(each.url for each in sites)
        raise UsageError(f"The plan {file} is for another site, {plan.site}, and not for {names}. Nothing was sent.")
    return load_sites(given | {"url": plan.site})[0]


def _report(config: Config, results: list[Sent], preview: str | None, **left: list[str]) -> None:
    """`left` are the URLs of a plan that are `not_live` or `held`."""
    summaries = [summary for _, summary in results]
    exit_code = EXIT_ATTENTION if any(each.problems for each in summaries) else EXIT_HELD if left.get("held") else 0
    if config.json:
        names = "sent", "would_send", "warnings", "problems"
        lists = {name: [item for summary in summaries for item in getattr(summary, name)] for name in names}
        queued = [url for urls, _ in results for url in urls]
        state = {"exit_code": exit_code, "dry_run": config.dry_run, "preview": preview}
        say_json(state | {"queued": queued, "waiting": sum(each.waiting for each in summaries), **lists, **left})
    for urls, summary in results:
        if not (config.json or config.quiet):
            gone = summary.would_send if config.dry_run else summary.sent
            verb = "would be sent" if config.dry_run else "sent"
            waiting = f", {summary.waiting:,} left in the outbox" if summary.waiting and not config.dry_run else ""
            say(f"{summary.site}: {counted(len(urls), 'URL')} queued, {len(gone):,} {verb}{waiting}.")
            show_list(gone, len(gone))
        show_messages(summary)
    if not (results or preview or config.json or config.quiet):
        say("Standard input named no page, so nothing was sent.")
    for url in left.get("not_live", ()):
        say(f"  not live: {url}", err=True)
    if held := left.get("held"):
        say(
            f"The plan holds {counted(len(held), 'URL')}: send them with `indexwhen approve` or --no-hold, or drop them with `indexwhen discard`.",
            colour="yellow",
            err=True,
        )
    if preview:
        say(f"This is a preview build ({preview}), so nothing is sent.", err=True)
    sys.exit(exit_code)
