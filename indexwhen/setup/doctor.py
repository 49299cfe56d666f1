"""Check one site's set-up: first this machine's part, then the site's, in a store that is thrown away."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from indexwhen.cli.output import counted
from indexwhen.config.options import Config
from indexwhen.crawler.fetching.fetcher import Fetcher
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task, open_job
from indexwhen.crawler.scope import why_skipped
from indexwhen.crawler.sitemaps.walk import BY_SITEMAPS, Walk
from indexwhen.explain.cause_facts import incident_advice, with_examples
from indexwhen.explain.words import sentence
from indexwhen.pipelines.delivery.codes import Notice
from indexwhen.pipelines.delivery.google import check_access
from indexwhen.pipelines.running.audit_log import masked
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store import read_store
from indexwhen.pipelines.store.past_causes import PastCauses
from indexwhen.pipelines.store.past_runs import PastRuns
from indexwhen.pipelines.values.errors import IndexwhenError
from indexwhen.setup.checks import FAILED, OK, WARNING, Check
from indexwhen.setup.key_file import check_key
from indexwhen.setup.link_checks import check_links
from indexwhen.setup.sample import check_pages
from indexwhen.setup.sitemap_checks import check_sitemaps, failed_listing
from indexwhen.state import SiteFiles

_NAMED = 5


def check_site(config: Config) -> list[Check]:
    checks = [*_check_settings(config), *_check_state(config)]
    with TemporaryDirectory(prefix="indexwhen-") as scratch:
        trial = replace(config, expect_state=False, dry_run=False, max_time=None)
        task = Task(trial, files=SiteFiles(Path(scratch), config.site.name))
        checks += with_fetcher(task, lambda fetcher: _check_live(task, fetcher, _known_source(config)))
    checks += _check_google(config)
    return [replace(check, message=masked(check.message, config.secrets)) for check in checks]


def _known_source(config: Config) -> str | None:
    """How past runs have found the site's pages, which decides what a missing sitemap means."""
    files = SiteFiles.of(config)
    with suppress(IndexwhenError, OSError):  # The check of the state reports these.
        if files.store.exists():
            with read_store(files.store) as store:
                return store.facts.get("source") or (BY_SITEMAPS if store.listing.has_had_sitemap() else None)
    return None


def _check_settings(config: Config) -> Iterator[Check]:
    source = f"Read from {config.file}" if config.file else "There is no file, so flags and variables alone count"
    yield Check("settings", OK, f"{source}. Changes go to {config.endpoint}")
    if config.dry_run:
        yield Check("settings", WARNING, "`dry_run` is set, so nothing is ever sent.", "Remove that setting.")
    if config.notify and not find_spec("apprise"):
        yield Check("settings", FAILED, "`notify` is set, but nothing can be told.", "Install the `notify` extra.")


def _check_google(config: Config) -> Iterator[Check]:
    if config.google_key:
        reason = check_access(config.google_key, config.site, config.google_endpoint)
        if reason.code is Notice.GOOGLE_READY:
            yield Check("google", OK, str(reason))
        else:
            yield Check(
                "google", FAILED, sentence(str(reason)), "Mend that, or remove `google_key`: IndexNow works without it."
            )


def _check_state(config: Config) -> Iterator[Check]:
    files = SiteFiles.of(config)
    elsewhere = "Give this user write access to it, or choose another folder with `state`."
    try:
        files.check_reachable()
    except IndexwhenError as error:
        yield Check("state", FAILED, str(error), elsewhere)
        return
    nearest = next(path for path in (files.folder.absolute(), *files.folder.absolute().parents) if path.exists())
    locked = [path for path in (nearest, files.store, files.log) if path.exists() and not os.access(path, os.W_OK)]
    if locked or not nearest.is_dir():
        yield Check("state", FAILED, f"{(locked or [nearest])[0]} is {'read-only' if locked else 'a file'}.", elsewhere)
    elif files.store.exists():
        yield from _check_store(files, config)
    elif config.expect_state or files.log.exists():
        cure = "Restore the state folder. A run without `expect_state` starts a new baseline, and misses earlier edits."
        yield Check("state", FAILED if config.expect_state else WARNING, f"The store {files.store} is missing.", cure)
    else:
        yield Check("state", OK, f"The first run takes the baseline, and keeps it in {files.folder}")


def _check_store(files: SiteFiles, config: Config) -> Iterator[Check]:
    restore = "Restore a backup, or move the store away to start a new baseline."
    try:
        with read_store(files.store, config.secrets) as store:
            damage, pages, backlog = PastRuns(store.db).damage(), store.pages.count_live(), store.outbox.backlog()
            unlisted = [] if damage or config.follow_links else store.unlisted.named()
            incidents = [] if damage else PastCauses(store.db).open_incidents()
    except IndexwhenError as error:
        yield Check("state", FAILED, str(error), restore)
        return
    if damage:
        yield Check("state", FAILED, f"The store {files.store} is damaged: {damage}", restore)
    else:
        yield Check("state", OK, f"{counted(pages, 'page')} tracked in {files.store}")
    if unlisted:
        some = ", ".join(f"{each.url} (linked from {each.linked_from})" for each in unlisted[:_NAMED])
        message = f"The sitemap lacks {counted(len(unlisted), 'newly linked page')}: {some}"
        message += " and others" * (len(unlisted) > _NAMED)
        yield Check("sitemaps", WARNING, message, "Bring the sitemap up to date, or set `follow_links`.")
    if backlog.error:
        message = sentence(f"The last delivery of {counted(backlog.waiting, 'URL')} failed: {backlog.error}")
        cure = "Mend any failure below, and run again. If it lasts, try a new key or another `endpoint`."
        yield Check("outbox", WARNING, message, cure)
    for incident in incidents:
        yield Check("incident", WARNING, f"{with_examples(incident)}.", incident_advice(incident))
    if held := backlog.held - sum(incident.held for incident in incidents):
        cure = "Send them with `indexwhen approve`, or drop them with `indexwhen discard`."
        yield Check("outbox", WARNING, f"Held changes: {held:,}.", cure)


async def _check_live(task: Task, fetcher: Fetcher, source: str | None) -> list[Check]:
    async with open_job(task, Summary(task.config.site.url)) as job:
        job.begin()
        job.store.facts.set("source", source or "")
        walk = Walk(job, fetcher)
        try:
            await walk.run()
        except IndexwhenError as error:
            return [failed_listing(error.reason)]
        checks = list(check_sitemaps(job.summary, walk))
        listed = list(PastRuns(job.store.db).listed())
        if walk.is_by_links:
            check, listed = await check_links(job, fetcher, walk)
            checks.append(check)
        pages = [url for url in listed if not why_skipped(url, job.site, task.config, walk.robots)]
        if walk.own_pages and not pages:
            cure = "Loosen `include` and `exclude`, or the Disallow lines of robots.txt."
            checks.append(Check("sitemaps", FAILED, "Every listed page is skipped.", cure))
        checks += await check_key(job, fetcher, pages)
        return checks + (await check_pages(job, fetcher, pages) if pages else [])
