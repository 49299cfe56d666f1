"""A whole site that moves. To https or `www.` it is followed at once; to any other host, only if a person says so."""

import re
from hashlib import sha256

from indexwhen.pipelines.deciding.incidents import news_of
from indexwhen.pipelines.deciding.values import Incident, Trouble
from indexwhen.pipelines.review.examining import pack, unpack
from indexwhen.pipelines.running.audit_log import AuditLog
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.store.facts import FORMER_HOST, MOVING_TO
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import Decider, Event
from indexwhen.pipelines.values.site import Site, host_of


class SiteHeld(Exception):
    """The run can do nothing until a person has said whether the site has moved."""


def open_question(store: Store) -> Incident | None:
    return next((each for each in store.incidents.open() if each.kind == Trouble.MOVED.id), None)


def ask_whether_moved(job: Job, onward: str) -> None:
    """It is an incident of every page, which time never ends."""
    store, name = job.store, sha256(f"{job.site.url} {job.started}".encode()).hexdigest()[:8]
    if open_question(store) and store.facts.get(MOVING_TO) != onward:  # An answer covers the host that was shown.
        close_question(store, "recovered", job.started)
    before = open_question(store) or Incident(name, Trouble.MOVED.id, job.started)
    with store.db:
        store.site_move.hold_all(before.id, f"has the site moved to {onward}?")
        store.incidents.save(now := store.incidents.as_it_stands(before, with_sent=False))
    store.facts.set(MOVING_TO, onward)
    job.summary.incidents = [news := news_of(before, now, has_expired=False)]
    if news["state"] != "lasting":
        job.log.write(Event.INCIDENT, **news)


def note_mended(job: Job) -> None:
    if before := open_question(job.store):
        close_question(job.store, "recovered", job.started)
        job.summary.incidents = [news := news_of(before, before._replace(pages=0), has_expired=False)]
        job.log.write(Event.INCIDENT, **news)


def close_question(store: Store, ending: str, now: float) -> None:
    if question := open_question(store):
        with store.db:
            store.incidents.end(question, ending, now)
    store.facts.set(MOVING_TO, "")


def carry_over(store: Store, log: AuditLog, old: Site, new: Site, by: Decider, now: float) -> list[str]:
    """The new addresses, which then wait to be sent."""
    own_links = re.compile(rb"(?:https?:)?//%s(?![\w.:-])" % re.escape(host_of(old.url)).encode())
    log.write(Event.MOVED, old=old.url, new=new.url, by=by)
    with store.db:
        urls = store.site_move.carry_over(
            old.origin, new.origin, lambda source: pack(own_links.sub(new.origin.encode(), unpack(source))), by, now
        )
        if question := open_question(store):
            store.incidents.end(question, "approved", now)
        former_host = old.former_host if old.host == new.host else old.host
        store.facts.set_all({"url": new.url, MOVING_TO: "", FORMER_HOST: former_host or ""})
    return urls


def answer_move(store: Store, log: AuditLog, event: Event, by: Decider, now: float) -> list[str]:
    if event == Event.DISCARDED:
        raise UsageError(
            "A move cannot be discarded, since no page can be checked while the redirect stands. Mend it, or approve."
        )
    return carry_over(store, log, store.facts.site(), Site(store.facts.get(MOVING_TO) or ""), by, now)
