"""`why`, `status`, `log`, `report` and the console on a large store: `python -m tests.bench.explain [PAGES]`.

The store is as full as pruning lets it get. Every page has changed by a long edit, is held, has a false date, a new
title, three ignored causes and two sends. A tenth are in an incident, and another tenth unreadable.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import time

import requests

from indexwhen.console.links import list_link, page_link, site_link
from indexwhen.pipelines.store import open_store
from indexwhen.pipelines.store.runs import KEEP_RUNS
from tests.bench.measure import heading, measure, row
from tests.rig import BIN, guarded_environment

SITE = "https://example.invalid"
REPEATS = 5
_LISTS = {
    "cause": {"id": "00000001", "state": "held"},
    "incident": {"id": "1234abcd"},
    "sent": {},
    "held": {},
    "tracked": {},
}


def fill(path, count):
    random, now = Random(0), time()
    urls = [f"{SITE}/section-{number % 50}/caf%C3%A9-page-{number}/" for number in range(count)]

    def text():
        return " ".join(f"<w{random.randrange(99)}>" for _ in range(100))

    edits = json.dumps([{"place": "main article p", "old": text(), "new": text(), "ignored": None} for _ in range(20)])
    short = json.dumps(json.loads(edits)[:1])
    event = {"reason": "a build stamp moved", "pages": count, "places": ["main p.built"]}
    event["example"] = {"url": urls[0], "old": text()[:200], "new": text()[:200]}
    summary = {"counts": {"unchanged": count}, "bytes_changed": count, "changed": 20, "sent": 20, "site_wide": [event]}
    starts = [now - 3600 * (KEEP_RUNS - run) for run in range(KEEP_RUNS)]
    with open_store(path) as store, store.db as db:
        store.facts.set("url", f"{SITE}/")
        db.executemany(
            "INSERT INTO runs (started, finished, exit_code, summary, sweep) VALUES (?1, ?1, 0, ?2, 604800)",
            ((at, json.dumps(summary)) for at in starts),
        )
        db.executemany("INSERT INTO submissions VALUES (NULL, NULL, ?, ?, 20, 200, '')", ((at, SITE) for at in starts))
        store.listing.add(1, dict.fromkeys(urls, "2020-01-01"), KEEP_RUNS, 0, starts[0], news=False)
        db.execute(
            """UPDATE pages SET state = 'live', checked = listed, checked_at = ?1, changed = listed - 1, changed_at = ?1, since = ?1 - id,
            outcome = iif(id % 10, 'unchanged', 'unknown'), reason = 'it answered ' || (500 + id % 4),
            fingerprint = hex(randomblob(32)), quick = randomblob(16), etag = hex(randomblob(12))""",
            (now,),
        )
        db.execute("INSERT INTO sources SELECT id, zeroblob(8500) FROM pages")
        db.execute(
            """INSERT INTO verdicts (run, at, url, outcome, reason, old_fingerprint, new_fingerprint, fate, edits)
            SELECT listed, ?, url, 'changed', 'a word changed', fingerprint, fingerprint, 'held',
            iif(id > ?, ?, ?) FROM pages""",
            (starts[-1], count - 100, edits, short),
        )
        db.execute(
            """INSERT INTO deliveries (url, receiver, change, at, submission, outcome, is_announcement)
            SELECT url, 'indexnow', id, ?, 1, 'changed', 1 FROM pages""",
            (starts[0],),
        )
        db.execute(
            """INSERT INTO deliveries (url, receiver, change, at, outcome, latest, is_announcement)
            SELECT (SELECT url FROM pages WHERE id = 1 + p.id % 5000), 'indexnow', id, ?, 'changed', 0, 1 FROM pages p""",
            (now,),
        )
        db.execute("INSERT INTO signals SELECT id, json_object('title', 'The title of item number ' || id) FROM pages")
        _fill_causes(db, urls, now, text)
    return urls


def _fill_causes(db, urls, now, text):
    for number in range(40):
        values = {"id": f"{number:08x}", "url": urls[0], "old": text(), "new": text(), "now": now, "n": number}
        db.execute(
            "INSERT INTO causes VALUES (:id, 'a word changed', 'main p', :url, :old, :new, NULL, '', 0, :now, :now, NULL, NULL)",
            values,
        )
        db.execute(
            """INSERT INTO cause_pages (cause, page, state, run, at, change) SELECT :id, id, iif(:n < 10, 'held', 'ignored'), listed, :now, id FROM pages
            WHERE id % 10 = :n % 10""",
            values,
        )
    db.execute(
        "INSERT INTO incidents VALUES ('1234abcd', 'noindex', ?1, ?2, ?2, ?3, 'it is marked noindex', NULL, NULL, 1)",
        (now, len(urls) // 10, json.dumps(urls[:3])),
    )
    db.execute("INSERT INTO incident_pages SELECT id, '1234abcd', 'held', reason, NULL, 0 FROM pages WHERE id % 10 = 1")
    db.execute("INSERT INTO signal_changes SELECT NULL, id, 'title', 'Old', 'New', listed, ? FROM pages", (now,))


def _processor_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def time_console(home, urls):
    """Through the real server, which has no reason to start a run."""
    env = guarded_environment(home) | {"INDEXWHEN_CONSOLE_PASSWORD": "a benchmark"}
    command = [BIN / "indexwhen", "serve", SITE, "--state", home, "--listen", "127.0.0.1:0", "--json"]
    with subprocess.Popen(command, env=env, cwd=home, stdout=subprocess.PIPE) as server, requests.Session() as browser:
        try:
            origin, browser.trust_env = json.loads(server.stdout.readline())["url"], False
            browser.post(f"{origin}/login", {"password": "a benchmark"}).raise_for_status()
            heading("View of the console", "Milliseconds", "Processor milliseconds", "Goal")
            for name, link, expected in (
                ("All sites", "", "turned noindex"),
                ("A site", site_link("example.invalid"), "Always discard"),
                ("A page", page_link("example.invalid", urls[-1]), "Held for a person"),
                *(
                    (f"The end of a list: {of}", list_link("example.invalid", of, page=10**6, **which), "Previous")
                    for of, which in _LISTS.items()
                ),
                ("Search, with accents", "search?q=CRÈME+brûlée", "No known page"),
                ("Search, with every page found", "search?q=page", "There are more"),
                ("Search, with none found", "search?q=nothing+like+it", "No known page"),
            ):
                before = _processor_seconds(server.pid)
                replies = [browser.get(f"{origin}/{link}") for _ in range(REPEATS)]
                assert expected in replies[0].text, replies[0].text
                times = (
                    median(reply.elapsed.total_seconds() for reply in replies),
                    (_processor_seconds(server.pid) - before) / REPEATS,
                )
                row(name, *(f"{each * 1000:.0f}" for each in times), 200)
        finally:
            server.terminate()


def main(count=100_000):
    with TemporaryDirectory() as scratch:
        home = Path(scratch)
        urls = fill(home / "example.invalid.sqlite3", count)
        print(f"A store of {count:,} pages and {KEEP_RUNS:,} runs. The median of {REPEATS}.\n")
        heading("Command", "Seconds", "Processor seconds", "Goal")
        for goal, expected, *arguments in (
            (0.5, "Held", "why", urls[-1]),
            (0.5, "no sitemap", "why", "/no-such-page"),
            (0.5, f"{count:,} tracked", "status"),
            (0.5, "a word changed", "log"),
            (0.5, "it answered", "log", "--outcome", "unknown"),
            (0.5, "Nothing", "log", "--outcome", "removed", "--since", "30d"),
            (0.5, "section-7/", "log", "/section-7/*"),
            (0.5, "Nothing", "log", "*.pdf"),
            (5, "Wrote", "report", "--out", "report.html"),
        ):
            runs = [measure(home, BIN / "indexwhen", *arguments, "--state", home) for _ in range(REPEATS)]
            assert expected in runs[0].out, runs[0].out
            times = (f"{median(getattr(run, name) for run in runs):.2f}" for name in ("seconds", "processor"))
            row(f"`{' '.join(arguments)}`", *times, goal)
        size = (home / "report.html").stat().st_size
        print(f"\nThe report takes {size / 1e6:.2f} MB.\n")
        assert size < 5e6
        time_console(home, urls)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
