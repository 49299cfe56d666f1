"""Deliveries in this process."""

import json
from time import time
from urllib.parse import urljoin

from indexwhen.config.loading import load_sites
from indexwhen.crawler.jobs import account_of
from indexwhen.pipelines.delivery.deliver import deliver, enlist_receivers
from indexwhen.pipelines.delivery.protocol import Account, Receiver
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.running.audit_log import AuditLog
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.plans import Planned
from indexwhen.pipelines.store.record import NewChange
from indexwhen.pipelines.values.outcomes import Decider, Fate
from tests.rig import KEY, Reply


def announce(store, urls, at, outcome="changed"):
    """As if IndexNow had accepted them then."""
    with store.db:
        store.plans.add((Planned(NewChange(url, outcome, "a word"), Fate.WAITING) for url in urls), Decider.RUN, at)
    queue = store.outbox.queues[Receiver.INDEXNOW]
    queue.accept(queue.due(at), at, Account("", KEY, None, resend_after=0))


class Post:
    """Real deliveries from a real store to the rig's endpoint, on a clock that the test moves."""

    def __init__(self, rig, store):
        self.rig, self.store, self.now = rig, store, round(time()) + 60
        self.settings = {}

    def queue(self, *paths, outcome="changed", revision=None):
        changes = (NewChange(urljoin(self.rig.url, path), outcome, "a word", revision=revision) for path in paths)
        self.store.plans.add((Planned(each, Fate.WAITING) for each in changes), Decider.RUN, self.now)

    def give_up(self, path):
        self.store.answers.discard([], [self.rig.url + path], None, Decider.COMMAND, self.now)

    def answer(self, status, body="", **headers):
        self.rig.endpoint_answer = lambda urls: Reply(body, status, headers)

    def deliver(self, *changed, after=0, **given):
        self.now += after
        self.rig.endpoint.requests.clear()
        (config,) = load_sites(
            {"url": self.rig.url, "key": KEY, "endpoint": self.rig.endpoint.url} | self.settings | given
        )
        log, summary = AuditLog(None, "site"), Summary(self.rig.url)
        parts = config.site, self.store, log, summary, Rules("site"), account_of(config), None, config.secrets
        job = Job(*parts, clock=lambda: self.now)
        enlist_receivers(job)
        self.queue(*changed)
        deliver(job)
        job.count_backlog()
        return summary

    @property
    def batches(self):
        return [json.loads(request.body) for request in self.rig.endpoint.requests]

    @property
    def waiting(self):
        return [
            url.removeprefix(self.rig.url)
            for (url,) in self.store.db.execute("SELECT url FROM outbox WHERE receiver = 'indexnow'")
        ]
