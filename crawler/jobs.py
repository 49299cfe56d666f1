"""Open a site's job: take its lock, open its store and audit log, and close them whatever happens."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from time import monotonic

from filelock import FileLock, Timeout

from indexwhen.config.options import Config
from indexwhen.pipelines.deciding.values import Policy
from indexwhen.pipelines.delivery.deliver import deliver, enlist_receivers
from indexwhen.pipelines.delivery.protocol import Account
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.facts import FORMER_HOST, MOVING_TO
from indexwhen.pipelines.values.errors import IndexwhenError, StoreError
from indexwhen.pipelines.values.site import Site, host_of, path_of, registrable_domain
from indexwhen.state import SiteFiles

LOCK_WAIT = 600  # Seconds. A run that waits its turn sees the deploy that the earlier run may have missed.


class Purpose(Enum):
    RUN = "send what changed, for a command or a schedule"
    HOOK = "the same, for pages that a hook named: they may be patterns, and need not be on the site"
    DATES = "only record what changed, for a ledger or a comparison"
    PLAN = "the same, and look for waves and incidents, for the plan of a deploy"


@dataclass(frozen=True)
class Task:
    """What a spider is asked to do."""

    config: Config
    build: Path | None = None  # Read the site's pages from this folder, with no network.
    files: SiteFiles | None = None  # In place of the site's own store and log.
    purpose: Purpose = Purpose.RUN
    relist: bool = False  # For a hook: also read the sitemaps, and check what came or went, and its listings.
    pausable: bool = False  # Being stopped is no fault, since the caller will resume it.
    resume: int | None = None  # The stopped run to go on from.

    @property
    def sends(self) -> bool:
        return self.purpose in (Purpose.RUN, Purpose.HOOK)

    @property
    def is_hook(self) -> bool:
        return self.purpose == Purpose.HOOK

    @property
    def site_files(self) -> SiteFiles:
        return self.files or SiteFiles.of(self.config)


def account_of(config: Config) -> Account:
    # Engines fetch the key file without a login, so it is checked without one.
    headers = {name: value for name, value in config.header if name.lower() not in ("authorization", "cookie")}
    return Account(
        config.endpoint,
        config.key,
        config.key_location,
        config.resend_after,
        headers,
        host_of(config.site.url),
        follow_up=config.follow_up,
        on_change=config.on_change,
        on_change_secret=config.on_change_secret,
        google_key=config.google_key,
        google_endpoint=config.google_endpoint,
    )


@asynccontextmanager
async def open_job(task: Task, summary: Summary) -> AsyncIterator[Job]:
    config, files = task.config, task.site_files
    files.check_reachable()
    if config.expect_state and not files.store.exists():
        raise _no_baseline(files)
    async with locked(files, dry_run=config.dry_run):
        is_new = not files.store.exists()
        is_lost = is_new and files.log.exists()
        with files.open(dry_run=config.dry_run) as store:
            if config.expect_state and not store.pages.count_known():
                raise _no_baseline(files)
            account = account_of(config) if task.sends else None
            rules = Rules(_domain(store, config), config.all_selectors)
            job = Job(
                _site_now(config.site, store),
                store,
                files.audit_log(config),
                summary,
                rules,
                account,
                _policy(task),
                config.secrets,
            )
            enlist_receivers(job)
            if is_lost:
                job.fail(f"The store {files.store} is missing, so this is a new baseline: earlier edits are not sent.")
            with closing(job.workers):
                yield job
        if is_new and summary.misused and not (is_lost or config.dry_run):  # A mistyped address is no site to keep.
            files.store.unlink()
            files.log.unlink(missing_ok=True)


def send_outbox(
    task: Task, is_stopped: Callable[[], bool] = bool, queue: Callable[[Job], object] | None = None
) -> Summary:
    """Deliver what is due, with no crawl. It waits for any run on the site, and then lets `queue` add to the outbox."""
    summary = Summary(task.config.site.url, dry_run=task.config.dry_run)

    async def send() -> None:
        async with open_job(task, summary) as job:
            if queue:
                queue(job)
            deliver(job, is_stopped)
            job.count_backlog()

    asyncio.run(send())
    return summary


def _site_now(given: Site, store: Store) -> Site:
    """After a move, and while one is in question, either address means the site where the store has it."""
    if not (store.facts.get(FORMER_HOST) or store.facts.get(MOVING_TO)):
        return given
    stored = store.facts.site()
    return Site(stored.origin + path_of(given.url), stored.former_host)


def _policy(task: Task) -> Policy:
    config, watches = task.config, task.purpose != Purpose.DATES
    wave = config.hold_share, config.hold_min, config.hold_max
    return Policy(config.hold and watches, *wave, watches, config.key_pages, config.send_on)


def _no_baseline(files: SiteFiles) -> StoreError:
    return StoreError(
        f"There is no baseline in {files.store}, and --expect-state forbids a new one: restore the state folder."
    )


def _domain(store: Store, config: Config) -> str:
    """Kept in the store, which spares each run the loading of the public suffix list."""
    domain = store.facts.get("domain")
    if domain is None:
        store.facts.set("domain", domain := registrable_domain(host_of(config.site.url)))
        store.facts.set("url", config.site.url)
    return domain


@asynccontextmanager
async def locked(files: SiteFiles, *, dry_run: bool = False) -> AsyncIterator[None]:
    """Wait for any other run on the site. The system frees the lock of a process that is killed."""
    if dry_run:
        yield
        return
    files.prepare()
    lock, deadline = FileLock(files.lock, thread_local=False), monotonic() + LOCK_WAIT
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if monotonic() > deadline:
                raise IndexwhenError(f"Another run has held {files.lock} for over {LOCK_WAIT // 60} minutes.") from None
            await asyncio.sleep(0.1)
        except OSError as error:
            raise StoreError(f"The lock {files.lock} cannot be taken: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
