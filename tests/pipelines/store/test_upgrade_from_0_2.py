"""What version 0.2.0 stored opens whole, sends no wave and loses no edit."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from indexwhen.pipelines.store.schema import MIGRATIONS
from tests.builds import Pipeline, build, dates_in, edited, is_recent
from tests.released.v0_2 import CLOSED, FLAGS, FOR_GOOD, HELD, ONCE, POTS, WAVE, blog, restore, shop
from tests.rig import Reply, Server, page
from tests.serving import Served, until
from tests.sites import prose

HELD_CAUSE, IGNORED_CAUSE, INCIDENT = "0350a519", "07a58531", "899d1e6c"


@pytest.fixture
def program():
    with Server(lambda request: Reply(status=204)) as program:
        yield program


@pytest.fixture
def old(rig, program):
    rig.pages = shop()
    restore("run_0_2", rig, program)
    return rig


@pytest.fixture
def ci(rig):
    site = Pipeline(rig)
    site.pages, site.state = blog(), rig.state
    build(site.live, site.pages, rig.url)
    restore("ci_0_2", rig)
    site.first = dates_in(site.live / "sitemap.xml", rig.url)
    return site


def fates(rig, path):
    """Of the page's changes, the earliest first."""
    query = "SELECT fate FROM verdicts WHERE url = ? AND fate != 'ignored' ORDER BY at, id"
    return [fate for (fate,) in rig.sql(query, rig.url + path)]


def test_the_first_run_sends_only_what_waited_and_each_receiver_gets_it_once(old, program):
    flags = (*FLAGS, "--json", "--on-change", f"{program.url}/hook")
    result = old.run(*flags, code=3)
    assert (result.sent, result.json["held"], result.json["changed"]) == (["/p1"], 11, [])
    assert [(each["id"], each["pages"], each["state"]) for each in result.json["incidents"]] == [
        (INCIDENT, 5, "lasting")
    ]
    assert old.run(*flags, code=3).sent == []
    posted = [each for request in program.requests for each in json.loads(request.body)["changes"]]
    assert [(each["url"].removeprefix(old.url), each["outcome"], bool(each["revision"])) for each in posted] == [
        ("/p1", "changed", True),
        ("/p8", "changed", True),
    ]
    assert (old.sql("PRAGMA integrity_check"), old.sql("SELECT * FROM outbox")) == ([("ok",)], [])


def test_edits_in_the_upgrades_own_deploy_are_sent(old):
    old.pages = edited(shop(), "/p0", "/p3")
    old.pages["/pot1"] = old.pages["/pot1"].replace("£25", "£19")
    assert old.run(*FLAGS, code=3).sent == ["/p0", "/p1", "/p3", "/pot1"]
    assert fates(old, "/p3")[-2:] == ["replaced", "sent"]


@pytest.mark.parametrize("runs", [0, 1])
@pytest.mark.parametrize(
    ("cause", "urls"), [(HELD_CAUSE, WAVE), (INCIDENT, CLOSED), (IGNORED_CAUSE, ["/p0", *WAVE, *POTS])]
)
def test_each_question_can_still_be_approved(old, runs, cause, urls):
    sent = [path for _ in range(runs) for path in old.run(*FLAGS, code=3).sent]
    sent += old.cli("approve", "--cause", cause, *old.flags).sent
    assert sorted(sent) == sorted(["/p1", *urls])
    assert old.run(*FLAGS, code=3).sent == []


def test_all_can_be_discarded(old):
    assert "11 URLs discarded" in old.cli("discard", *old.flags).out
    assert old.run(*FLAGS).sent == ["/p1"]
    assert fates(old, "/p2") == ["discarded"] * 3


def test_an_incident_that_is_mended_ends_and_sends_its_edits(old):
    old.pages = edited(shop(closed=()), "/p9")
    result = old.run(*FLAGS, "--json", code=3)
    assert (result.sent, [each["ending"] for each in result.json["incidents"]]) == (["/p1", "/p9"], ["recovered"])


def test_a_held_cause_stays_held_on_one_more_page(old):
    old.pages["/p0"] = old.pages["/p0"].replace("post 0.</p>", f"post 0.</p><p>{HELD}</p>")
    assert old.run(*FLAGS, code=3).sent == ["/p1"]
    assert old.cli("approve", "--cause", HELD_CAUSE, *old.flags).sent == ["/p0", *WAVE]


def test_a_held_wave_that_is_rolled_back_is_not_sent(old):
    old.pages = shop(notes=(FOR_GOOD, ONCE))
    assert old.run(*FLAGS, code=3).sent == ["/p1"]


def test_an_edit_that_was_discarded_for_good_is_still_discarded(old):
    assert [each["answer"] for each in old.cli("answers", "--json", *old.flags).json["answers"]] == [
        "approved",
        "discarded",
    ]
    old.pages["/p0"] = old.pages["/p0"].replace("post 0.</p>", f"post 0.</p><p>{FOR_GOOD}</p>")
    assert old.run(*FLAGS, code=3).sent == ["/p1"]


def test_prices_that_were_approved_for_good_are_still_sent(old):
    """It takes ten pages for unlike prices to be one cause."""

    def stock(rise):
        old.pages |= {
            f"/jug{n}": page(f"{prose(f'jug{n}', 1)}<p class=price>£{40 + n + rise}.00</p>") for n in range(10)
        }

    stock(0)
    old.run("--hold-min", "50", code=3)
    stock(1)
    assert old.run(*FLAGS, code=3).sent == [f"/jug{number}" for number in range(10)]


def test_each_change_has_its_true_fate(old):
    status = old.cli("status", "--json", *old.flags).json["sites"][0]
    assert (status["waiting"], status["held"]) == (2, 11)
    assert {path: fates(old, path) for path in ("/p0", "/p1", "/p2", "/p8", "/p9", "/pot0")} == {
        "/p0": ["sent"],
        "/p1": ["sent", "replaced", "waiting"],
        "/p2": ["discarded", "discarded", "held"],
        "/p8": ["sent"],
        "/p9": [],
        "/pot0": ["sent"],
    }
    assert old.sql("SELECT DISTINCT fated_by FROM verdicts WHERE fate = 'discarded'") == [("command",)]
    for path, words in {"/p0": "Bingbot", "/p1": "503", "/p2": HELD_CAUSE, "/p9": INCIDENT}.items():
        assert words in old.cli("why", path, *old.flags).out
    assert "discarded" in old.cli("log", "--outcome", "changed", *old.flags).out
    report = old.cli("report", "--json", *old.flags).json["sites"][0]
    assert {(each["url"].removeprefix(old.url), each["fate"]) for each in report["changes"]} >= {
        ("/p0", "sent"),
        ("/p1", "waiting"),
        ("/p7", "held"),
    }


def test_an_edit_that_waited_under_a_hold_outlives_its_discarding(old):
    """Where the two have the same reason, only their order tells them apart."""
    url = f"{old.url}/p1"
    old.sql(
        """INSERT INTO verdicts (run, at, url, outcome, reason)
        SELECT run + 1, at + 5, url, outcome, reason FROM verdicts WHERE url = ? ORDER BY id DESC LIMIT 1""",
        url,
    )
    old.sql("UPDATE outbox SET held = 1 WHERE url = ?", url)
    assert old.cli("discard", *old.flags).code == 0
    assert old.sql("SELECT receiver FROM outbox WHERE url = ?", url) == [("indexnow",), ("on_change",)]
    assert old.run(*FLAGS).sent == ["/p1"]
    assert fates(old, "/p1")[-2:] == ["sent", "discarded"]


def test_the_ledger_keeps_its_dates_and_a_run_still_sends_what_it_saw(old):
    old.pages = edited(shop(closed=()), "/p8")
    folder = build(old.folder / "public", old.pages, url=old.url)
    assert "1 date moved" in old.cli("stamp", folder, *old.flags).out
    assert [path for path, date in dates_in(folder / "sitemap.xml", old.url).items() if date] == ["/p8"]
    assert old.run(*FLAGS, code=3).sent == ["/p1", "/p8"]


def test_webhooks_that_waited_get_their_runs(old):
    old.pages = edited(shop(), "/p0")
    with Served(old, *FLAGS) as served:
        until(lambda: "deploy" in [event["reason"] for event in served.events("finished")])
    assert sorted(old.accepted) == [f"{old.url}/p0", f"{old.url}/p1"]


def test_the_old_plan_is_sent_once_and_its_hold_can_be_approved(rig, ci):
    assert ci.submit(code=3).sent == ["/p1"]
    assert ci.submit(code=3).sent == []
    assert ci.command("approve").sent == WAVE
    assert ci.submit().sent == []
    assert [fates(rig, path) for path in ("/p0", "/p1", "/p2")] == [["sent"]] * 3


def test_the_old_plan_is_sent_whole_with_no_hold(ci):
    assert ci.submit("--no-hold").sent == ["/p1", *WAVE]


@pytest.mark.parametrize("has_receipts", [True, False])
def test_the_old_seal_keeps_its_dates_and_what_was_owed_is_sent(rig, ci, has_receipts):
    if not has_receipts:
        shutil.rmtree(rig.state)
    ci.edit("/p9")
    ci.stamp(*FLAGS)
    dates = ci.deploy()
    assert ([path for path in dates if dates[path] != ci.first[path]], is_recent(dates["/p9"])) == (["/p9"], True)
    assert ci.submit().sent == ["/p1", "/p9"]


def test_an_old_receipt_keeps_a_change_from_going_twice(rig, ci):
    plan = json.loads(ci.plan.read_text())
    ((at,),) = rig.sql("SELECT at FROM receipts")
    plan["changes"] = [plan["changes"][0] | {"url": f"{rig.url}/p0", "at": at, "is_live": True}]
    ci.plan.write_text(json.dumps(plan))
    assert ci.submit().sent == []


def steps_to_migrate(pages):
    """SQLite's own count, for a store in which pages were sent, wait, are held, were discarded and were ignored."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("".join(script.read_text() for script in MIGRATIONS[:6]))
        db.executescript(
            f"""CREATE TEMP TABLE n AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {pages})
                SELECT i, '/p' || i AS url, i % 5 AS kind FROM n;
            INSERT INTO runs (id, started) SELECT i, i FROM n;
            INSERT INTO pages (id, url, announce, start, listed, first_seen) SELECT i, url, 1, 1, 1, 0 FROM n;
            INSERT INTO verdicts (run, at, url, outcome, reason) SELECT 9, 9, url, 'changed', 'new' FROM n;
            INSERT INTO deliveries SELECT url, iif(kind, 1, 10), 1, iif(kind, 'changed: old', 'changed: new'), 0 FROM n;
            INSERT INTO announcements (url, announced) SELECT url, at FROM deliveries;
            INSERT INTO receipts SELECT url, 8, 8, '' FROM n WHERE kind = 0;
            INSERT INTO receivers VALUES ('on_change', 1);
            INSERT INTO outbox (url, reason, queued, held) SELECT url, 'changed: new', 9, kind = 2 FROM n WHERE kind IN (1, 2);
            INSERT INTO causes (id, headline, place, url, old, new, evidence, is_broad, first_seen, seen)
                SELECT i, '', '', url, '', '', '', 0, 0, 0 FROM n;
            INSERT INTO cause_pages SELECT i, i, CASE kind WHEN 2 THEN 'held' WHEN 3 THEN 'discarded'
                WHEN 4 THEN 'ignored' ELSE 'sent' END, 9, 9 FROM n"""
        )
        steps = []
        db.set_progress_handler(lambda: steps.append(1), 1000)
        db.executescript("".join(script.read_text() for script in MIGRATIONS[6:]))
        return len(steps)


def test_the_work_of_migrating_grows_in_step_with_the_store():
    assert steps_to_migrate(2000) < 4.2 * steps_to_migrate(500)
