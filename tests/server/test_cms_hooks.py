"""From a hook that names pages to their submission, through the running server."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

from tests.rig import Reply, page
from tests.serving import PATIENCE, Gate, Served, signed, until


def sent(rig, count):
    until(lambda: len(rig.accepted) >= count)
    paths, rig.accepted = sorted(url.removeprefix(rig.url) for url in rig.accepted), []
    return paths


def product(server, topic, **payload):
    body = json.dumps(payload).encode()
    return server.post("woocommerce", body, signed("woocommerce", body) | {"X-WC-Webhook-Topic": f"product.{topic}"})


def test_a_product_is_edited_renamed_and_deleted_with_no_whole_crawl_and_no_settling(rig):
    rig.fill(80)
    rig.files["/"] = rig.pages["/"] = page("New in: nothing yet.", "Shop")
    rig.run()
    rig.site.requests.clear()
    rig.edit("/p1", "/p2")
    with Served(rig, "--settle", "1d") as server:
        assert server.post("woocommerce", b"webhook_id=12") == (200, "ignored")
        assert server.name("https://other.example/p2") == (200, "ignored")
        assert server.post("generic", b'{"urls": "/p2"}', signed("generic", b"")) == (400, "unreadable")
        assert server.name(*["/p2"] * 10_001) == (413, "oversized")
        assert server.site["waiting_triggers"] == 0

        assert product(server, "updated", id=1, status="publish", permalink=f"{rig.url}/p1") == (200, "accepted")
        assert sent(rig, 1) == ["/p1"]

        rig.pages["/jug"], rig.files["/p1"] = rig.pages.pop("/p1"), Reply("", 301, {"Location": "/jug"})
        rig.files["/"] = page("New in: <a href='/jug'>a salt-glazed jug</a>.", "Shop")
        product(server, "updated", id=1, status="publish", permalink=f"{rig.url}/jug")
        assert sent(rig, 3) == ["/", "/jug", "/p1"]

        del rig.pages["/jug"]
        product(server, "deleted", id=1)
        assert sent(rig, 1) == ["/jug"]
        assert server.finished(3) == [("pages", 0)] * 3
    assert len({each.path for each in rig.site.requests}) < 40
    assert rig.run().sent == ["/p2"]


def test_a_cached_copy_is_looked_at_again_and_an_unlisted_page_never(rig):
    rig.fill(60)
    rig.run()
    rig.files["/p1"], rig.files["/admin"] = rig.pages["/p1"], "Private"
    rig.edit("/p1")
    with Served(rig, "--every", "1h") as server:
        server.name("/p1/", "/admin")
        assert (server.finished(1), rig.accepted) == ([("pages", 0)], [])
        gate = Gate(rig, "/p1")
        assert gate.reached.wait(PATIENCE)
        rig.edit("/p45")
        server.name("/p45")  # It does not wait for that later look.
        assert server.finished(3)[1:] == [("pages_again", 0), ("pages", 0)]
        assert sent(rig, 1) == ["/p45"]
        gate.open.set()
        assert sent(rig, 1) == ["/p1"]
    assert "/admin" not in {each.path for each in rig.site.requests}

    rig.sql("UPDATE runs SET started = started - 3600 WHERE id = 1")
    with Served(rig, "--every", "1h") as server:
        until(lambda: "schedule" in server.started)  # Named pages do not put the schedule off.


def test_a_thousand_hooks_merge_and_outlive_a_kill(rig):
    rig.fill(50)
    rig.run()
    paths = sorted(f"/p{number}" for number in range(20))
    for path in paths:
        rig.pages[path] = page(f"Rewritten, and now all about {path * 2}.", f"New {path}")
    gate = Gate(rig, "/p0")
    with Served(rig) as server:
        with ThreadPoolExecutor(4) as senders:
            assert set(senders.map(server.name, paths * 50)) == {(200, "accepted")}
        server.process.kill()
    gate.open.set()
    with Served(rig) as server:
        assert server.finished(1) == [("pages", 0)]
        assert server.events("started")[0]["hooks"] == {"generic": 1000}
    assert sent(rig, 20) == paths


def test_a_long_run_gives_way_to_a_hook_and_then_goes_on(rig):
    rig.fill(60)
    rig.run()
    rig.edit("/p1", "/p30", "/p59")
    gate = Gate(rig, "/p30")
    with Served(rig, "--concurrency", "2", "--timeout", "60s") as server:
        server.post("generic", b'{"deploy": "4f2a9c1"}', signed("generic", b""))
        assert gate.reached.wait(PATIENCE)
        rig.edit("/p2")
        began = time.monotonic()
        server.name("/p2")
        until(lambda: f"{rig.url}/p2" in rig.accepted)
        assert time.monotonic() - began < 30
        gate.open.set()
        assert server.finished(2) == [("pages", 0), ("deploy", 0)]
    assert sent(rig, 4) == ["/p1", "/p2", "/p30", "/p59"]
    assert not rig.events("problem")
    assert "4f2a9c1" in json.dumps(rig.events("run_started"))


def test_a_sweep_needs_no_other_schedule(rig):
    rig.fill(200)
    rig.run()
    rig.sql("UPDATE runs SET started = started - 601")
    rig.pages["/new"] = page("Just out.", "New")
    with Served(rig, "--sweep", "7d", secret="") as server:
        assert server.finished(1) == [("schedule", 0)]
        assert server.events("finished")[0]["summary"]["counts"]["unchanged"] < 50
    assert sent(rig, 1) == ["/new"]
