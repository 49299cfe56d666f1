"""What version 0.1.0 stored opens whole, sends no wave and loses no edit."""

import pytest

from tests import released
from tests.builds import build, dates_in
from tests.rig import page
from tests.serving import Served

HELD = ["/p2", "/p3", "/p4", "/p5"]


@pytest.fixture
def old(rig):
    rig.pages = released.pages()
    released.restore(rig)
    return rig


def test_the_history_the_outbox_and_the_hold_are_kept(old):
    assert "More on" in old.cli("why", "/p0", *old.flags).out
    assert f"{old.url}/p0" in old.cli("log", "--outcome", "changed", *old.flags).out
    old.pages["/p8"] = old.pages["/p8"].replace("The text", "A later text")
    result = old.run("--json", "--send-on", "status,title,hreflang,structured_data", code=3)
    assert (result.sent, result.json["held"], result.json["counts"]["unchanged"]) == (["/p1", "/p8"], 4, 11)
    assert old.cli("discard", "/p5", *old.flags).code == 0
    (cause,) = [each for each in result.json["causes"] if each["state"] == "held"]
    assert old.cli("approve", "--cause", cause["id"], *old.flags).sent == HELD[:3]
    assert old.run().sent == []
    dated = [path for path, date in dates_in(old.cli("sitemap", *old.flags).out, old.url).items() if date]
    assert sorted(dated) == ["/p0", "/p1", *HELD[:3], "/p8"]


def test_a_hold_is_approved_before_any_new_run(old):
    assert old.cli("approve", *old.flags).sent == ["/p1", *HELD]


def test_the_ledger_keeps_its_dates(old):
    pages = old.pages | {"/p7": page("Rewritten.", "Page 7"), "/p9": old.pages["/p9"].replace("The text", "New text")}
    folder = build(old.folder / "public", pages, url=old.url)
    result = old.cli("stamp", folder, *old.flags)
    assert (result.code, "1 date moved" in result.out, "/p9" in result.out) == (0, True, True)
    dates = dates_in(folder / "sitemap.xml", old.url)
    assert [path for path, date in dates.items() if not date.startswith(f"2025-03-{int(path[2:]) + 1:02}")] == [
        "/p7",
        "/p9",
    ]


def test_a_webhook_that_waited_gets_its_run(old):
    with Served(old) as served:
        assert ("deploy", 3) in served.finished(2)
