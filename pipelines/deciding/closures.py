"""A site that closes itself to one engine. Nothing is due to IndexNow for that, but its owner must hear of it."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from indexwhen.pipelines.deciding.incidents import GRACE, Tally
from indexwhen.pipelines.reading.robots import ENGINES
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store import Store
from indexwhen.pipelines.values.reasons import Code, Reason
from indexwhen.pipelines.values.site import path_of

ClosedTo = Callable[[str], set[str]]  # The engines that may not read a URL.

_LOOKED_AT = 2000  # Pages that are tried against a new robots.txt.
_REMEMBERED = "closures"


class Closure(Code):
    CLOSED_TO_ENGINE = (
        "{how} now keeps {engine} from listed pages, such as {path}. Other engines are still told of changes. "
        "If that is not meant, mend it before {engine} drops them."
    )


def watch_robots_txt(job: Job, before: ClosedTo, now: ClosedTo) -> None:
    """For a run in which it has changed."""
    urls = {job.site.origin + job.site.folder, *(url for _, url in job.store.pages.sample(_LOOKED_AT))}
    _tell(job, "robots.txt", ((url, now(url) - before(url)) for url in sorted(urls)))


def watch_noindex(job: Job) -> None:
    """After the run's commit. Recent runs count too, since a sweep finds such pages a few at a time."""
    signals = job.store.signals
    if any(signals.since("closed_to", job.started)):
        changes = signals.since("closed_to", job.started - GRACE)
        _tell(job, "A noindex", ((url, {*new.split(", ")} - {*old.split(", ")}) for url, old, new in changes))


def _tell(job: Job, how: str, closed: Iterable[tuple[str, set[str]]]) -> None:
    pages, examples, with_key_page = Counter[str](), dict[str, str](), set[str]()
    for url, engines in closed:
        for engine in engines & ENGINES.keys():
            pages[engine] += 1
            examples.setdefault(engine, url)
            with_key_page |= {engine} if job.is_key_page(url) else set()
    for engine, count in pages.items():
        if Tally(count, has_key_page=engine in with_key_page).is_accident(job.store.pages.count_live()):
            raise_alert(
                job, f"{how} {engine}", Closure.CLOSED_TO_ENGINE(how=how, engine=engine, path=path_of(examples[engine]))
            )


def raise_alert(job: Job, topic: str, message: Reason) -> None:
    """For what fails no run and holds nothing. A topic is told once in three days, and `status` shows it for as long."""
    job.warn(message)
    told = {topic: (job.started, str(message))} | recent_closures(job.store, job.started)
    job.store.facts.set(_REMEMBERED, json.dumps(told))


def recent_closures(store: Store, now: float) -> dict[str, tuple[float, str]]:
    """When each was found, and its message."""
    found: Mapping[str, tuple[float, str]] = json.loads(store.facts.get(_REMEMBERED) or "{}")
    return {name: (at, message) for name, (at, message) in found.items() if abs(now - at) < GRACE}
