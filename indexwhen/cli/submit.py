"""`indexwhen submit`."""

import sys
from typing import Any

import click

from indexwhen.cli.flags import COMMON, DELIVERY, flags
from indexwhen.cli.output import counted, say, say_json, show_list, show_messages
from indexwhen.pipelines.errors import UsageError


@click.command()
@click.argument("pages", nargs=-1, metavar="[PAGE]...")
@click.option("--all", "everything", is_flag=True, help="Every live page of the site, as after a migration.")
@click.option("--url", metavar="URL", help="The site, if there are several or it is a new one.")
@flags(*COMMON, *DELIVERY, "header", "dry_run")
def submit(pages: tuple[str, ...], everything: bool, **given: Any) -> None:
    """Send pages by hand, whether they changed or not.

    A PAGE is a URL or a path. It goes through the outbox and the audit log, like any change.

    Example: indexwhen submit https://example.com/pricing /about
    """
    if bool(pages) == everything:
        raise UsageError("Name the pages to send, or give --all, but not both.")
    from indexwhen.setup.submission import plan, send

    batches = plan(pages, given)
    config = batches[0].config
    results = [send(batch) for batch in batches]
    summaries = [summary for _, summary in results]
    exit_code = 1 if any(summary.problems for summary in summaries) else 0
    if config.json:
        lists = {
            name: [item for summary in summaries for item in getattr(summary, name)]
            for name in ("sent", "would_send", "warnings", "problems")
        }
        queued = [url for urls, _ in results for url in urls]
        waiting = sum(summary.waiting for summary in summaries)
        say_json({"exit_code": exit_code, "dry_run": config.dry_run, "queued": queued, "waiting": waiting, **lists})
    for urls, summary in results:
        if not config.json:
            gone = summary.would_send if config.dry_run else summary.sent
            verb = "would be sent" if config.dry_run else "sent"
            left = f", {summary.waiting:,} left in the outbox" if summary.waiting else ""
            say(f"{summary.site}: {counted(len(urls), 'URL')} queued, {len(gone):,} {verb}{left}.")
            show_list(gone, len(gone))
        show_messages(summary)
    sys.exit(exit_code)
