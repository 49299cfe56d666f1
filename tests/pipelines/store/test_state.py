"""The state folder under faults. None of them may lose a change, send one twice, or start afresh in silence."""

import asyncio
import ctypes
import os
import resource
import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from indexwhen.config.loading import load_sites
from indexwhen.crawler.jobs import Task, open_job
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store import database, open_store, runs
from indexwhen.pipelines.values.errors import StoreError
from tests.rig import KEY, ROOT, Reply

DAY = 86_400


class Gate:
    """An answer that keeps its caller waiting until the test opens it."""

    def __init__(self, answer):
        self.answer, self.reached, self.opened = answer, threading.Event(), threading.Event()

    def __call__(self, _):
        self.reached.set()
        self.opened.wait(120)
        return self.answer


def store_of(rig):
    (store,) = rig.state.glob("*.sqlite3")
    return store


def test_runs_at_once_take_turns_and_send_each_change_once(rig):
    def three_at_once():
        processes = [rig.start_warm("run", rig.url, *rig.flags) for _ in range(3)]
        results = [rig.finish(process) for process in processes]
        assert [result.code for result in results] == [0, 0, 0]
        return sorted(path for result in results for path in result.sent)

    rig.fill(40)
    assert three_at_once() == []
    rig.edit("/p1", "/p2")
    assert three_at_once() == ["/p1", "/p2"]
    turns = [line["event"] for line in rig.events() if line["event"].startswith("run_")]
    assert turns == ["run_started", "run_finished"] * 6


@pytest.mark.parametrize(
    ("number", "program"), [(signal.SIGTERM, "indexwhen"), (signal.SIGINT, "indexwhen"), (signal.SIGTERM, "scrapy")]
)
def test_a_signal_stops_a_crawl_cleanly_and_loses_nothing(known, number, program):
    known.edit("/p0")
    gate = known.files["/p4"] = Gate(known.pages["/p4"])
    if program == "scrapy":
        given = ("-a", f"url={known.url}", "-a", f"state={known.state}", "-a", "timeout=1h")
        process = known.start("crawl", "site", *given, program=program, cwd=ROOT)
    else:
        process = known.start("run", known.url, *known.flags, "--timeout", "1h")
    assert gate.reached.wait(60)
    process.send_signal(number)
    result = known.finish(process)
    gate.opened.set()

    assert (result.code, result.sent) == (1, [])
    assert "stopped before it finished" in result.err
    assert known.events()[-1]["event"] == "run_finished"
    assert known.run().sent == ["/p0"]


def test_a_signal_during_delivery_waits_for_the_reply(known):
    known.edit("/p0")
    gate = known.endpoint_answer = Gate(Reply())
    process = known.start("run", known.url, *known.flags)
    assert gate.reached.wait(60)
    process.terminate()
    threading.Timer(0.3, gate.opened.set).start()
    assert known.finish(process).sent == ["/p0"]
    assert known.run().sent == []


def test_a_kill_before_the_reply_is_heard_sends_again(known):
    known.edit("/p0")
    process = known.start("run", known.url, *known.flags)
    known.endpoint_answer = lambda urls: process.kill() or Reply(status=500)
    assert known.finish(process).code == -signal.SIGKILL
    known.endpoint_answer = lambda urls: Reply()
    assert known.run().sent == ["/p0"]


def test_a_full_disk_is_named_and_loses_nothing(known):
    known.edit("/p0")
    for room in (0, 40_000):
        result = known.run(code=1, preexec_fn=lambda n=room: resource.setrlimit(resource.RLIMIT_FSIZE, (n, n)))
        assert "Is the disk full" in result.err
        assert result.sent == []
    assert known.run().sent == ["/p0"]


def obey_permissions():
    """Root may write anywhere, until it drops CAP_DAC_OVERRIDE from its bounding set."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)


def test_a_read_only_folder_or_store_is_named_and_still_allows_a_dry_run(known):
    known.edit("/p0")
    known.state.chmod(0o500)
    assert "is read-only" in known.run(code=2, preexec_fn=obey_permissions).err
    assert "1 URL would be sent" in known.run("--dry-run", preexec_fn=obey_permissions).out
    known.state.chmod(0o700)
    store_of(known).chmod(0o400)
    assert "Make it and its folder writable" in known.run(code=1, preexec_fn=obey_permissions).err
    assert known.endpoint.requests == []


def test_a_damaged_store_is_left_as_it_is_and_logged(known):
    store = store_of(known)
    whole = store.read_bytes()
    for damaged in (b"", b"Not a database. " * 99, whole[: len(whole) // 2], whole[:8192].ljust(len(whole), b"\xff")):
        store.write_bytes(damaged)
        assert "It is damaged, and was left as it is" in known.run(code=1).err
        assert store.read_bytes() == damaged
    assert ["damaged" in line["message"] for line in known.events("problem")] == [True] * 4


def test_a_store_from_a_newer_release_is_refused(known):
    known.sql("PRAGMA user_version = 99")
    before = store_of(known).read_bytes()
    assert "newer release" in known.run(code=1).err
    assert store_of(known).read_bytes() == before


def test_a_lost_store_is_never_a_silent_fresh_start(known):
    store_of(known).unlink()
    assert "restore the state folder" in known.run("--expect-state", code=1).err
    assert "is missing, so this is a new baseline" in known.run("--quiet", code=1).err
    assert known.run("--expect-state").err == ""


def test_a_first_run_on_a_wrong_address_leaves_no_site_behind(rig):
    async def fail_as_an_unknown_host_does():
        task = Task(*load_sites({"url": rig.url, "state": rig.state}))
        async with open_job(task, Summary(rig.url, misused=True)) as job:
            job.begin()

    asyncio.run(fail_as_an_unknown_host_does())
    assert {path.suffix for path in rig.state.iterdir()} <= {".lock"}


def test_the_key_is_not_kept_in_the_state_folder(known):
    known.edit("/p0")
    del known.files[f"/{KEY}.txt"]
    known.run(code=1)
    assert [path for path in known.state.iterdir() if KEY.encode() in path.read_bytes()] == []


def test_a_migration_keeps_the_data_and_one_that_fails_changes_nothing(tmp_path, monkeypatch):
    path, released = tmp_path / "site.sqlite3", database.MIGRATIONS
    with open_store(path) as store:
        store.facts.set("url", "kept")
    step = "ALTER TABLE meta ADD COLUMN note TEXT"
    script = tmp_path / "99_note.sql"
    monkeypatch.setattr(database, "MIGRATIONS", (*released, script))

    script.write_text(f"{step}; DROP TABLE no_such_table;")
    with pytest.raises(StoreError), open_store(path):
        pass
    script.write_text(f"{step};")
    with open_store(path), closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT * FROM meta").fetchall() == [("url", "kept", None)]
        assert db.execute("PRAGMA user_version").fetchone() == (len(released) + 1,)


def test_old_history_and_pages_that_left_long_ago_are_pruned(known):
    known.edit("/p0")
    del known.pages["/p3"]
    known.files["/p4"] = known.pages.pop("/p4")
    assert known.run().sent == ["/p0", "/p3"]
    for table, column in (("verdicts", "at"), ("submissions", "at"), ("deliveries", "at"), ("pages", "since")):
        known.sql(f"UPDATE {table} SET {column} = {column} - ?", 401 * DAY)
    known.sql("UPDATE former_addresses SET left_at = left_at - ?", 401 * DAY)

    assert known.run().sent == []

    tables = ("verdicts", "submissions", "deliveries", "pages", "sources")
    assert [known.sql(f"SELECT count(*) FROM {table}")[0][0] for table in tables] == [0, 0, 0, 3, 3]


def test_runs_are_pruned_even_if_none_of_them_finishes(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "KEEP_RUNS", 3)
    with open_store(tmp_path / "site.sqlite3") as store:
        for now in range(10):
            store.runs.start_run(now)
        assert store.db.execute("SELECT id FROM runs").fetchall() == [(8,), (9,), (10,)]
