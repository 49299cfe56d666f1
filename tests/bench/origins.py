"""Origins that are slow, or weak: `python -m tests.bench.origins [PAGES]`."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from random import uniform
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event
from time import perf_counter, sleep

from tests.bench.measure import heading, indexwhen, row
from tests.bench.peers import urlwatch
from tests.bench.sites import manual
from tests.rig import Rig

LATENCY = 0.1
START_UP = 2  # Seconds in which the visitor stays away, since a program that is still starting is no burden.
WEAK_PAGES, WEAK_SLOTS, WEAK_COST = 600, 4, 0.05

FIRST_CRAWLS = {
    "indexwhen": lambda rig: indexwhen(rig.folder, rig.url, baseline=len(rig.pages)),
    "urlwatch": lambda rig: urlwatch(rig.folder, [rig.url + path for path in rig.pages]),
}


@contextmanager
def origin(count, slots, seconds):
    """It takes `seconds` over each page, `slots` at a time and in order."""
    with TemporaryDirectory() as folder, Rig(folder) as rig, ThreadPoolExecutor(slots) as servers:

        def slowly(body):
            return lambda request: servers.submit(sleep, seconds).result() or body

        rig.pages = {path: slowly(source.encode()) for path, source in manual(count).items()}
        yield rig


def with_visitor(rig, work):
    """The result of `work`, and the median wait of a visitor who reads a page now and then meanwhile."""
    ended, waits = Event(), []

    def visit():
        with closing(HTTPConnection(*rig.site.server_address)) as connection:
            ended.wait(START_UP)
            while not ended.wait(uniform(0, 0.2)):
                began = perf_counter()
                connection.request("GET", next(iter(rig.pages)))
                connection.getresponse().read()
                waits.append(perf_counter() - began)

    with ThreadPoolExecutor(1) as thread:
        visiting = thread.submit(visit)
        try:
            result = work(rig)
        finally:
            ended.set()
        visiting.result()
    return result, median(waits)


def main(count=3000):
    print(f"A first crawl of {count:,} pages, with {LATENCY * 1000:.0f} ms of latency.\n")
    heading("Program", "Pages a second", "Times urlwatch")
    with origin(count, 256, LATENCY) as rig:
        seconds = {name: run(rig).seconds for name, run in FIRST_CRAWLS.items()}
    for name in FIRST_CRAWLS:
        row(name, f"{count / seconds[name]:,.0f}", f"{seconds['urlwatch'] / seconds[name]:.1f}")

    print(f"\nAn origin that serves {WEAK_SLOTS} requests at a time, in {WEAK_COST * 1000:.0f} ms each.\n")
    heading("Program", "Pages a second", "Another visitor's median wait", "Times the wait alone")
    with origin(WEAK_PAGES, WEAK_SLOTS, WEAK_COST) as rig:
        _, alone = with_visitor(rig, lambda _: sleep(START_UP + 2))
        row("none", "", f"{alone * 1000:.0f} ms", "1.0")
        for name, run in FIRST_CRAWLS.items():
            measured, wait = with_visitor(rig, run)
            row(name, f"{WEAK_PAGES / measured.seconds:.0f}", f"{wait * 1000:.0f} ms", f"{wait / alone:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
