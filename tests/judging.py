"""The comparison, the review and a real store, in this process and with no network."""

import asyncio
import sqlite3
from time import time
from types import SimpleNamespace

from indexwhen.config.options import Config
from indexwhen.pipelines.compare import ComparePipeline
from indexwhen.pipelines.deciding.values import Policy
from indexwhen.pipelines.fingerprint import FingerprintPipeline
from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.review.conclusion import Conclusion
from indexwhen.pipelines.running.audit_log import AuditLog
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.choice import Role
from indexwhen.pipelines.store.schema import MIGRATIONS
from indexwhen.pipelines.values.site import Site


class InProcess:
    async def run(self, function, *arguments):
        return function(*arguments)


class Judged:
    """`pages` maps each listed path to its HTML or status, or to a function that gives one for every look."""

    def __init__(self, url="https://example.com"):
        self.url, self.pages, self.looks = url, {}, 0
        self.unlisted = lambda path: None  # The HTML of any other path, or None for a 404.
        self.store = Store(sqlite3.connect(":memory:"))
        for migration in MIGRATIONS:
            self.store.db.executescript(migration.read_text())

    def run(self, pages=None, *, only=(), selectors=()):
        """The paths that would be sent. With `only`, a partial run. `summary` then holds the rest."""
        self.pages = self.pages if pages is None else pages
        self.summary = Summary(self.url)
        policy = Policy(False, 0, 0, 0, False, (), Config.send_on)
        log, rules = AuditLog(None, self.url), Rules("example.com", selectors)
        job = Job(Site(self.url + "/"), self.store, log, self.summary, rules, None, policy, workers=InProcess())
        asyncio.run(self._run(job, only))
        return sorted(url.removeprefix(self.url) for url in self.summary.changed)

    async def _run(self, job, only):
        store, crawler = self.store, SimpleNamespace(spider=SimpleNamespace(job=job))
        self.fingerprint, self.compare = FingerprintPipeline(crawler), ComparePipeline(crawler)
        job.begin()
        store.this_run.start, store.this_run.is_partial = 1, bool(only)
        listed = dict.fromkeys(self.url + path for path in self.pages)
        store.listing.add(0, listed, job.run, 1, time(), news=job.run > 1)
        store.choice.add([store.choice.find_listed(self.url + path) for path in only], Role.NAMED)
        for page in store.pages.due(None, by_hints=False)[1]:
            self.compare.process_item(await self.look(page))
        conclusion = Conclusion(job)
        await conclusion.judge(self)
        conclusion.decide(is_whole=not only)
        conclusion.commit()

    async def status_of(self, url):
        return 0, None

    async def look(self, page):
        self.looks += 1
        path = page.url.removeprefix(self.url)
        html = self.pages[path] if path in self.pages else self.unlisted(path)
        html = html(None) if callable(html) else html
        if not isinstance(html, str | bytes):
            return Visit(page, html or 404)
        body = html if isinstance(html, bytes) else html.encode()
        return await self.fingerprint.process_item(Visit(page, 200, body=body, content_type="text/html; charset=utf-8"))

    async def call_witnesses(self, pages):
        for page in pages:
            self.store.choice.add([page], Role.WITNESS)
            self.compare.process_item(await self.look(self.store.pages.get(page)))

    async def list_pages(self):
        """Every run has."""

    def verdict(self, path):
        """A page's outcome and reason."""
        return self.store.db.execute("SELECT outcome, reason FROM pages WHERE url = ?", (self.url + path,)).fetchone()
