"""Which runs the server starts, and what it survives."""

import os
import resource
import signal
import socket
import sqlite3
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.rig import KEY, Reply
from tests.serving import PATIENCE, SECRET, Gate, Served, signed, until
from tests.warm import WarmProcess


def children(server):
    tasks = Path(f"/proc/{server.process.pid}/task")
    return [int(pid) for task in tasks.iterdir() for pid in (task / "children").read_text().split()]


def test_it_takes_a_baseline_then_sends_a_deploys_edit_whatever_the_validators_and_payload_say(rig):
    def pinned(path):
        def answer(request):
            headers = {"ETag": '"pinned"'}
            return (
                Reply(b"", 304, headers) if "if-none-match" in request.headers else Reply(rig.pages[path], 200, headers)
            )

        return answer

    rig.fill(60)
    rig.files |= {path: pinned(path) for path in rig.pages}
    with Served(rig) as server:
        assert server.finished(1) == [("baseline", 0)]
        rig.edit("/p55")
        body = f'{{"url": "{rig.url}/private-words"}}'.encode()
        assert server.post("generic", body, signed("generic", body)) == (200, "accepted")
        assert server.finished(2)[1] == ("deploy", 0)
        assert server.stop() == 0

    assert rig.accepted == [f"{rig.url}/p55"]
    assert not [each for each in rig.site.requests if "private" in each.path or "if-none-match" in each.headers]
    assert [(each["run"], each["reason"], each["hooks"]) for each in rig.events("triggered")] == [
        (1, "baseline", {}),
        (2, "deploy", {"generic": 1}),
    ]
    kept = server.output.encode() + b"".join(file.read_bytes() for file in rig.state.iterdir())
    assert not [word for word in ("private-words", SECRET, KEY) if word.encode() in kept]
    assert len(list(rig.state.glob("*.sqlite3"))) == 1


def test_hooks_during_a_run_cause_one_more_and_the_later_look_finds_a_late_deploy(known):
    gate = Gate(known, "/p0")
    with Served(known, "--recheck-after", "1d") as server:
        server.deploy()
        assert gate.reached.wait(PATIENCE)
        assert {server.deploy() for _ in range(200)} == {(200, "accepted")}
        assert (server.site["running"], server.site["waiting_triggers"]) == (1, 201)
        gate.open.set()
        server.finished(2)
        assert server.site["waiting_triggers"] == 0
        assert (server.started, known.accepted) == (["deploy", "deploy"], [])

    known.edit("/p1")
    with Served(known, "--recheck-after", "1s") as server:
        assert server.finished(1) == [("recheck", 0)]
    assert known.accepted == [f"{known.url}/p1"]
    assert [each["hooks"]["generic"] for each in known.events("triggered")] == [1, 200, 201]


def test_an_answered_trigger_outlives_sigkill_while_it_settles_and_while_it_runs(known):
    known.edit("/p1")
    gate = Gate(known, "/p0")
    with Served(known, "--settle", "1d") as server:
        assert server.deploy("first") == (200, "accepted")
        server.process.kill()
    with Served(known) as server:
        assert gate.reached.wait(PATIENCE)
        server.process.kill()
    gate.open.set()
    with Served(known) as server:
        assert server.deploy("first") == (200, "repeated")
        assert server.finished(1) == [("deploy", 0)]
    assert known.accepted == [f"{known.url}/p1"]


def test_sigterm_stops_the_run_quietly_and_keeps_its_trigger(known):
    gate = Gate(known, "/p0")
    with Served(known, "--notify", f"json://{known.site.url.removeprefix('http://')}/alerts") as server:
        server.deploy()
        assert gate.reached.wait(PATIENCE)
        assert server.stop() == 0
    gate.open.set()
    assert not [each for each in known.site.requests if each.method == "POST"]
    with Served(known, "--settle", "1d") as server:
        assert server.site["waiting_triggers"] == 1


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="it finds the child through /proc")
def test_a_crashed_run_is_reported_and_tried_again_and_its_command_line_has_no_secret(known):
    known.edit("/p1")
    known.files["/alerts"] = "Thanks"
    gate = Gate(known, "/p0")
    with Served(known, "--notify", f"json://{known.site.url.removeprefix('http://')}/alerts") as server:
        server.deploy()
        assert gate.reached.wait(PATIENCE)
        (child,) = children(server)
        command = Path(f"/proc/{child}/cmdline").read_text()
        assert not [word for word in (KEY, SECRET, "alerts") if word in command]
        os.kill(child, signal.SIGKILL)
        gate.open.set()
        assert server.finished(2) == [("deploy", 1), ("deploy", 0)]
    assert known.accepted == [f"{known.url}/p1"]
    (alert,) = [each for each in known.site.requests if each.method == "POST"]
    assert b"killed by signal 9" in alert.body
    assert "killed by signal 9" in known.events("problem")[0]["message"]


def test_a_deploy_that_meets_a_broken_site_is_tried_until_the_site_is_back(known):
    known.edit("/p1")
    known.files["/sitemap.xml"] = "<urlset><url><loc>"
    with Served(known) as server:
        server.deploy()
        assert server.finished(1) == [("deploy", 1)]
        assert (server.health["status"], server.site["waiting_triggers"]) == ("attention", 1)
        del known.files["/sitemap.xml"]
        until(lambda: server.health["status"] == "ok")
    assert known.accepted == [f"{known.url}/p1"]


def test_the_schedule_counts_from_the_last_run_across_restarts(known):
    with Served(known, "--every", "1h") as server:
        server.deploy()
        assert server.finished(1) == [("deploy", 0)]
    known.edit("/p2")
    known.sql("UPDATE runs SET started = started - 3600")
    with Served(known, "--every", "1h", secret="") as server:
        assert server.finished(1) == [("schedule", 0)]
    assert known.accepted == [f"{known.url}/p2"]


def test_times_from_a_clock_that_ran_fast_stall_nothing_and_a_released_trigger_file_opens(known):
    known.sql("UPDATE runs SET started = started + 1e9")
    with closing(sqlite3.connect(next(known.state.glob("*.sqlite3")).with_suffix(".triggers"))) as db:
        db.executescript(f"""
            CREATE TABLE triggers (id INTEGER PRIMARY KEY AUTOINCREMENT, sender TEXT NOT NULL, delivery BLOB UNIQUE,
                looks INTEGER NOT NULL DEFAULT 0, at REAL NOT NULL);
            CREATE INDEX triggers_by_looks ON triggers (looks);
            INSERT INTO triggers (sender, at) VALUES ('github', {time.time() + 1e9})""")
    with Served(known, "--every", "1h") as server:
        assert server.finished(2) == [("schedule", 0), ("deploy", 0)]


def test_idle_connections_neither_keep_a_hook_out_nor_fill_the_log(known):
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))

    with Served(known, "--settle", "1d", preexec_fn=few_descriptors) as server, ExitStack() as idle:
        for number in range(300):
            connection = idle.enter_context(socket.create_connection(server.address))
            connection.sendall((b"", b"POST /hooks", b"POST /hooks/generic HTTP/1.1\r\nHost: x\r\n")[number % 3])
        began = time.monotonic()
        assert server.deploy() == (200, "accepted")
        assert time.monotonic() - began < 5
    assert len(server.lines) < 10


def test_the_outbox_drains_with_no_crawl_when_its_rows_fall_due_and_health_shows_its_age(known):
    known.edit("/p1")
    known.endpoint_answer = lambda urls: Reply(status=429, headers={"Retry-After": "1"})
    known.run()
    known.sql("UPDATE outbox SET queued = queued - 5000")
    known.site.requests.clear()
    with Served(known) as server:
        site, (status, metrics) = server.site, server.request("GET", "/metrics")
        assert site["last_success"].startswith("20")
        assert (site["outbox_urls"], site["outbox_age_seconds"] // 1000) == (1, 5)
        values = dict(line.rsplit(" ", 1) for line in metrics.splitlines() if not line.startswith("#"))
        label = f'{{site="127.0.0.1_{known.site.server_port}"}}'
        assert (status, float(values[f"indexwhen_outbox_age_seconds{label}"]) // 1000) == (200, 5)
        last_success = known.sql("SELECT max(started) FROM runs")[0][0]
        assert float(values[f"indexwhen_last_success_timestamp_seconds{label}"]) == int(last_success)

        until(lambda: len(known.endpoint.requests) > 1)
        known.endpoint_answer = lambda urls: Reply()
        until(lambda: server.site["outbox_urls"] == 0)
        assert set(server.started) == {"outbox"}
    assert known.accepted == [f"{known.url}/p1"]
    assert {each.path for each in known.site.requests} == {f"/{KEY}.txt"}


def test_what_is_approved_while_it_serves_is_sent(known):
    known.edit("/p0", "/p1", "/p2", "/p3")
    with Served(known, "--hold-min", "2") as server:
        server.deploy()
        assert server.finished(1) == [("deploy", 3)]
        assert (server.site["held_urls"], server.site["held_causes"]) == (4, 1)
        WarmProcess(["approve", "--state", str(known.state)], known.env, known.folder).communicate(PATIENCE)
        assert server.finished(2)[1] == ("outbox", 0)
    assert len(known.accepted) == 4


def test_health_and_metrics_show_an_incident_until_it_ends(rig):
    rig.fill(12)
    rig.run()
    good = dict(rig.pages)
    rig.pages |= {f"/p{n}": Reply(good[f"/p{n}"], headers={"X-Robots-Tag": "noindex"}) for n in range(5)}
    rig.run(code=3)
    with Served(rig) as server:
        assert (server.health["status"], server.site["incidents"]) == ("attention", 1)
        assert (
            f'indexwhen_incidents{{site="127.0.0.1_{rig.site.server_port}"}} 1.0'
            in server.request("GET", "/metrics")[1]
        )
        rig.pages |= good
        assert rig.run().sent == []
        until(lambda: server.health["status"] == "ok")
        assert server.site["incidents"] == 0


def test_expect_state_forbids_the_servers_baseline(rig):
    rig.fill(2)
    with Served(rig, "--expect-state") as server:
        assert server.finished(1) == [("baseline", 1)]
        assert server.site["last_success"] is None
    assert "restore the state folder" in server.output
    assert not rig.site.requests


def test_what_cannot_be_served_is_a_usage_error(rig):
    def error(*flags, **environment):
        result = rig.cli("serve", rig.url, *rig.flags, *flags, env=environment)
        assert result.code == 2
        return result.err

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in error("--listen", f"127.0.0.1:{taken.getsockname()[1]}")
    assert "HOST:PORT" in error("--listen", "127.0.0.1:99999")
    assert "no dry run" in error(INDEXWHEN_DRY_RUN="1")
    assert "URL 1 of the `notify`" in error("--notify", "nonsense://private-token")
