"""One site of the server: the triggers that it has stored, and how it stands."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from operator import itemgetter
from time import time

from indexwhen.config.locations import address_on
from indexwhen.config.options import Config
from indexwhen.crawler.jobs import account_of
from indexwhen.pipelines.running.summary import EXIT_ATTENTION
from indexwhen.pipelines.store.standing import Standing, read_standing
from indexwhen.pipelines.store.triggers import CLOCK_SLACK, WHATEVER_LEFT, PageEvent, Triggers
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import MAX_URL_LENGTH, Site
from indexwhen.server.hook import Deploy, PagesNamed
from indexwhen.server.printing import Output
from indexwhen.server.schedule import RunKind
from indexwhen.state import SiteFiles

CONSOLE = "console"  # As a sender of triggers.

_DEPLOY_ID = re.compile(r"[\w.:+@/-]{1,100}", re.ASCII)


class ServedSite:
    def __init__(self, config: Config, output: Output) -> None:
        self.config, self.output = config, output
        self.files = SiteFiles.of(config)
        self.files.prepare()
        self.name = self.files.name
        # Not *.sqlite3, which is how a site's store is known.
        self.triggers = Triggers(self.files.folder / f"{self.name}.triggers")
        self.standing = self.read_standing()
        self.running = set[RunKind]()  # A long run counts while it is paused.
        self.hooks = Counter[tuple[str, str]]()  # By sender and result.
        self.runs = Counter[tuple[str, int]]()  # By kind and exit code.
        self.last_crawl: tuple[float, int | None] = (0.0, None)  # When it ended, and its exit code.
        self.last_pages_run: tuple[float, int] = (0.0, 0)
        self.last_problems: tuple[float, list[str]] = (0.0, [])  # When the last run ended, and what it had.
        self.progress = (0, 0)  # The long run's pages: those that are done, and all.
        self.next_run: float | None = None
        self.has_baseline = self.is_run_wanted = False
        self.is_locked_out = False  # Its run waits for the lock that another program holds.

    @property
    def can_send(self) -> bool:
        return bool(account_of(self.config).receivers)

    def failures(self, since: float | None) -> list[str]:
        """Those of the last run, if it ended since then."""
        ended, problems = self.last_problems
        return problems if since and ended >= since else []

    @property
    def last_exit_code(self) -> int | None:
        """A crash leaves no record in the store, and a run from the command line leaves none here.

        A run of named pages counts only if it failed, since it shows nothing of the others.
        """
        crawl = max(self.last_crawl, (self.standing.last_started, self.standing.last_exit_code), key=itemgetter(0))
        has_failed = self.last_pages_run[0] > crawl[0] and self.last_pages_run[1] == EXIT_ATTENTION
        return EXIT_ATTENTION if has_failed else crawl[1]

    def read_standing(self) -> Standing:
        standing = read_standing(self.files.store, self.config.resend_after, account_of(self.config).receivers)
        return replace(standing, last_started=0.0) if standing.last_started > time() + CLOCK_SLACK else standing

    def own_pages(self, events: Iterable[PageEvent]) -> tuple[PageEvent, ...]:
        """The site may have moved from the address that was given."""
        given, found = self.config.site, self.standing.url
        return tuple(on_site(events, Site(found, self.standing.former_host or given.host) if found else given))

    def trigger(self, sender: str, news: Deploy | PagesNamed) -> bool:
        """Store a deploy, or pages of this site. False if it is a repeat."""
        key = sha256(ascii((sender, news.delivery)).encode()).digest() if news.delivery else None
        if isinstance(news, PagesNamed):
            return self.triggers.add_pages(sender, key, news.events, time())
        return self.triggers.add_deploy(sender, key, news.commit if _DEPLOY_ID.fullmatch(news.commit) else None, time())

    def check_now(self, url: str) -> bool:
        """For the console. False if the page is not on this site."""
        events = self.own_pages([PageEvent(url)] if url else [])
        return bool(events) and self.trigger(CONSOLE, PagesNamed(events))

    def awaits_check(self, url: str) -> bool:
        return any(self.triggers.awaits_first_look(each.page) for each in self.own_pages([PageEvent(url)]))

    def run_now(self) -> None:
        """For the console. It is stored as a deploy is, but does not wait for others. A second press joins the first."""
        if not self.is_run_wanted:
            self.triggers.add_deploy(CONSOLE, None, None, time())
            self.is_run_wanted = True


def on_site(events: Iterable[PageEvent], site: Site) -> Iterator[PageEvent]:
    """Those that name a page of `site`, with each path made a URL."""
    for page, item, came_or_went in events:
        with suppress(UsageError):
            is_address = page != WHATEVER_LEFT and not (page.startswith("*/") and page.isascii())
            url = address_on(site, page) if is_address else page
            if len(url) <= MAX_URL_LENGTH and (not is_address or site.has_page(url)):
                yield PageEvent(url, item.encode("ascii", "backslashreplace").decode()[:MAX_URL_LENGTH], came_or_went)
