"""How long an undated edit waits for a sweep: `python -m tests.bench.history CLONE PATHSPEC...`.

Each file of a git repository is a page. Its last two years are replayed against the real sweep and store, on a clock of
their own, with a run every two hours. The peer takes pages in turn, with as many requests in each run. A commit of more
than 20 pages is left out, as the work of a template.
"""

import subprocess
import sys
from collections import OrderedDict, defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from indexwhen.crawler.choosing.sweep import Sweep
from indexwhen.pipelines.store import open_store
from indexwhen.pipelines.store.candidates import Candidate
from indexwhen.pipelines.store.pages import Version
from indexwhen.pipelines.values.outcomes import Outcome, State
from indexwhen.pipelines.values.site import Site
from tests.bench.measure import heading, row

HOUR, DAY = 3600, 86_400
SWEEP, STEP, MEASURED, LEARNING, BULK = 7 * DAY, 2 * HOUR, 730 * DAY, 120 * DAY, 20
SITE = Site("http://127.0.0.1/")
VERSION = Version("0" * 64, None, None, None, None)


def commits(clone, pathspecs):
    """Each commit's time, with the letter and URL of each file that it touches."""
    options = "--first-parent", "-m", "--no-renames", "--name-status", "--reverse", "--format=@%ct"
    log = subprocess.check_output(["git", "-C", clone, "log", *options, "--", *pathspecs], text=True)
    found = [(0, [])]
    for line in filter(None, log.splitlines()):
        if line.startswith("@"):
            found.append((max(int(line[1:]), found[-1][0]), []))
        else:
            found[-1][1].append((line[0], SITE.url + line[2:]))
    return found


def sweep_once(store, now, edited):
    """The pages that one run asks for."""
    store.begin(run := store.runs.start_run(now), now, "")
    store.this_run.is_partial = True
    Sweep(SimpleNamespace(store=store, site=SITE, started=now, policy=SimpleNamespace(key_pages=())), SWEEP).choose()
    pages = list(store.pages.due(None, by_hints=False)[1])
    for page in pages:
        if page.url in edited or page.state == State.NEW:
            store.candidates.put(
                Candidate(page.id, page.url, Outcome.CHANGED, "", State.LIVE, *[None] * 4), VERSION, b""
            )
        else:
            store.pages.record(page.id, Outcome.UNCHANGED, "", State.LIVE, None)
    store.pages.flush()
    with store.committing():
        store.runs.finish_run(run, now, 0, {})
    return [page.url for page in pages]


def replay(store, history):
    end = history[-1][0]
    now, ahead = end - MEASURED - LEARNING, history[::-1]
    turns, longest = OrderedDict(), 0
    waiting, delays, checked = (defaultdict(list), defaultdict(list)), ([], []), {}
    while now < end:
        is_first = not turns
        while ahead and ahead[-1][0] <= now:
            at, files = ahead.pop()
            for letter, url in files:
                if letter == "D":
                    turns.pop(url, None)
                    store.db.execute("DELETE FROM pages WHERE url = ?", (url,))
                elif url not in turns:
                    turns[url], checked[url] = None, now
                    is_news = not is_first and len(files) <= BULK
                    store.db.execute(
                        """INSERT INTO pages (url, state, announce, start, listed, first_seen, checked_at)
                        VALUES (?, ?, ?, 0, 1e9, ?, ?4)""",
                        (url, "new" if is_news else "live", is_news, now),
                    )
                elif not is_first and len(files) <= BULK:
                    for each in waiting:
                        each[url].append(at)
        if is_first:
            store.runs.finish_run(store.runs.start_run(now - STEP), now - STEP, 0, {})
        ours = sweep_once(store, now, waiting[0])
        theirs = [url for url, _ in zip(turns, ours, strict=False)]
        for url in theirs:
            turns.move_to_end(url)
        for asked, edits, found in zip((ours, theirs), waiting, delays, strict=True):
            found += [now - at for url in asked for at in edits.pop(url, ()) if at > end - MEASURED]
        longest = max(longest, *(now - checked[url] for url in ours))
        checked |= dict.fromkeys(ours, now)
        now += STEP
    return len(turns), len(delays[0]), median(delays[0]), median(delays[1]), longest


def main(clone, *pathspecs):
    with TemporaryDirectory() as folder, open_store(Path(folder) / "history.sqlite3") as store:
        pages, edits, ours, theirs, longest = replay(store, commits(clone, pathspecs))
    heading("Pages", "Edits", "Median delay", "In turn", "Ratio", "Longest between two checks of a page")
    hours = (f"{each / HOUR:.1f} h" for each in (ours, theirs))
    row(f"{pages:,}", f"{edits:,}", *hours, f"{ours / theirs:.2f}", f"{longest / DAY:.2f} days")


if __name__ == "__main__":
    main(*sys.argv[1:])
