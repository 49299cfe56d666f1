"""One run of a sweep on a large site whose sitemaps answer 304: `python -m tests.bench.sweep [PAGES]`."""

import sqlite3
import sys
from contextlib import closing
from statistics import median

from tests.bench.measure import heading, indexwhen, measure, row
from tests.bench.scale import PAGES, source
from tests.bench.sites import nginx
from tests.rig import BIN

GAP, RUNS = 600, 7


def main(count=100_000):
    with nginx(f"{PAGES} access_log requests.log;") as host:
        state, requests = host.folder / "state", host.folder / "requests.log"
        host.list(f"/p/{number}" for number in range(count))
        host.write("/page.html", source("Write to us with any question."))
        indexwhen(host.folder, host.url, baseline=count)
        heading("Pages", "Run", "Most requests", "Median seconds", "Processor time")
        for flags in (("--sweep", "7d"), ("--only", "/p/7")):
            runs, asked = [], []
            for _ in range(RUNS):
                with closing(sqlite3.connect(next(state.glob("*.sqlite3")))) as db, db:  # Ten minutes pass.
                    db.execute("UPDATE runs SET started = started - ?", (GAP,))
                    db.execute("UPDATE pages SET checked_at = checked_at - ?", (GAP,))
                requests.write_text("")
                runs.append(measure(host.folder, BIN / "indexwhen", "run", host.url, "--state", state, *flags))
                asked.append(requests.read_text().count("\n"))
            times = (f"{median(getattr(run, name) for run in runs[1:]):.2f}" for name in ("seconds", "processor"))
            row(f"{count:,}", " ".join(flags), max(asked[1:]), *times)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
