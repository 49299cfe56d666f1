"""How fast access logs are read: `python -m tests.bench.visits [LINES] [PERCENT FROM CRAWLERS] [FORMAT...]`."""

import gzip
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from indexwhen.pipelines.store import open_store
from tests import access_logs
from tests.bench.measure import heading, measure, row
from tests.post import announce
from tests.rig import BIN

PAGES, DISTINCT_LINES, SENT_AT = 100_000, 500_000, 1_790_000_000
CRAWLERS = (access_logs.BING, access_logs.GOOGLE, access_logs.YANDEX)


def write_log(path, line, count, percent):
    """Half a million lines over a week, repeated. Half of the crawlers' requests are for announced pages."""
    chance, fetched, distinct = random.Random(1), set(), min(count, DISTINCT_LINES)
    with gzip.open(path, "wt", compresslevel=1) as log:
        for number in range(distinct):
            page, agent = chance.randrange(2 * PAGES), access_logs.BROWSER.replace("140.0", f"140.{number % 5000}")
            if chance.random() * 100 < percent:
                agent = chance.choice(CRAWLERS)
                fetched |= {(page, agent)} if page < PAGES else set()
            log.write(line(SENT_AT + number * 1.2, f"/articles/page-{page}/", agent, f"192.0.2.{number % 250}"))
    member = path.read_bytes()
    with path.open("ab") as log:
        log.writelines([member] * (count // distinct - 1))
    return len(fetched)


def main(count=10_000_000, percent=10, *formats):
    print(f"{int(count):,} gzipped lines, {percent}% of them from crawlers, and {PAGES:,} announced pages.\n")
    heading("Format", "Time", "Processor time", "Memory", "The report's query")
    for name in formats or ("combined", "caddy", "cloudflare", "cloudfront"):
        with TemporaryDirectory(prefix="indexwhen-bench-") as folder:
            home = Path(folder)
            with open_store(home / "example.com.sqlite3") as store, store.db:
                store.facts.set("url", "https://example.com/")
                pages = (f"https://example.com/articles/page-{number}/" for number in range(PAGES))
                announce(store, pages, SENT_AT)
            expected = write_log(home / "log.gz", getattr(access_logs, name), int(count), int(percent))
            run = measure(home, BIN / "indexwhen", "visits", "log.gz", "--no-verify", "--state", home, "--json")
            assert (run.json["lines"], run.json["unreadable"]) == (int(count), 0)
            assert run.json["sites"][0]["new"] == expected
            with open_store(home / "example.com.sqlite3") as store:
                began = perf_counter()
                store.visits.uptake()
                query = f"{(perf_counter() - began) * 1000:.0f} ms"
            row(name, f"{run.seconds:.1f} s", f"{run.processor:.1f} s", f"{run.megabytes:.0f} MB", query)


if __name__ == "__main__":
    main(*sys.argv[1:])
