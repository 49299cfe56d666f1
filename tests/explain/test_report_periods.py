"""A report of a period that is over, one for each client, and on paper."""

import re
from datetime import UTC, datetime
from time import time
from zoneinfo import ZoneInfo

from indexwhen.explain.words import period
from indexwhen.pipelines.store import open_store, runs
from tests.browser import needs_chromium, opened
from tests.console.using import shop, text
from tests.rig import Rig


def report(rig, *flags):
    assert rig.cli("report", "--state", rig.state, "--out", "report.html", *flags).code == 0
    return rig.folder / "report.html"


def now():
    return datetime.now(UTC).isoformat()


@needs_chromium
def test_a_past_period_reads_the_same_whenever_it_is_made(rig, monkeypatch):
    shop(rig, 40)
    rig.run()
    shop(rig, 40, posted=range(8), hidden=range(20, 26))
    rig.edit("/p39")
    rig.run("--hold-max", "5", code=3)
    end = now()
    before = report(rig, "--until", end).read_text()

    shop(rig, 40, posted=range(8), hidden=range(15, 29))
    rig.run(code=3)
    rig.cli("approve", *rig.flags)
    monkeypatch.setattr(runs, "KEEP_RUNS", 1)
    with open_store(next(rig.state.glob("*.sqlite3"))) as store:
        store.begin(store.runs.start_run(time()), time(), "")
        store.runs.prune()
    assert rig.sql("SELECT count(*) FROM runs") == [(1,)]
    assert report(rig, "--until", end).read_text() == before
    with opened(rig.folder / "report.html") as shown:
        assert "6 listed pages turned noindex lasted beyond this period" in text(shown, ".incidents")
        assert sorted(shown.locator(".changes .tag").all_inner_texts()) == ["not yet sent"] * 3 + ["sent"]
        assert re.match(r"In 2 runs .* 9 changes.* 1 URL was sent", text(shown, ".lead"))
    (later,) = rig.cli("report", "--state", rig.state, "--since", end, "--json").json["sites"]
    assert {f"{rig.url}/p{number}" for number in range(8)} <= {each["url"] for each in later["changes"]}


@needs_chromium
def test_days_without_logs_are_not_known_and_paper_has_every_change(rig):
    rig.fill(12)
    rig.run()
    rig.edit(*rig.pages)
    rig.run()
    rig.sql("UPDATE deliveries SET at = at - 3 * 86400 WHERE id > 2")
    with open_store(next(rig.state.glob("*.sqlite3"))) as store:
        store.visits.note_known_until(time())
    with opened(report(rig)) as shown:
        assert re.search("Not known for 10 pages.* 2 pages that none came for", text(shown, ".fetched"))
        assert shown.locator(".changes li:visible").count() == 6
        shown.emulate_media(media="print")
        assert shown.locator(".changes li:visible").count() == 12
    ((url,),) = rig.sql("SELECT url FROM deliveries WHERE id = 3")
    assert "Whether an engine came is not known" in rig.cli("why", url, *rig.flags).out


def test_each_client_gets_a_file_in_its_own_zone(known, tmp_path):
    with Rig(tmp_path) as other:
        other.fill(2)
        other.run()
    zones = {known.url: "Pacific/Auckland", other.url: "America/Lima"}
    tables = (f'[[site]]\nurl = "{url}"\ntimezone = "{zone}"\n' for url, zone in zones.items())
    (tmp_path / "indexwhen.toml").write_text('state = "state"\n' + "".join(tables))
    made = known.cli("report", "--out", "clients/march/", "--since", "2026-03", "--until", "2026-03", "--json").json
    assert {each["site"][:-1]: each["since"] for each in made["sites"]} == {
        known.url: "2026-03-01T00:00:00+13:00",
        other.url: "2026-03-01T00:00:00-05:00",
    }
    for url, zone in zones.items():
        html = (tmp_path / f"clients/march/127.0.0.1_{url.rpartition(':')[2]}.html").read_text()
        assert (set(re.findall(r"127\.0\.0\.1:\d+", html)), zone in html) == ({url.removeprefix("http://")}, True)
    assert known.cli("report", "--out", "indexwhen.toml/").code == 2


def test_a_month_is_that_of_the_zone_through_a_change_of_clocks():
    span = period("2026-03", "2026-03", ZoneInfo("Europe/Paris"))
    assert [f"{datetime.fromtimestamp(each, UTC):%F %T}" for each in span] == [
        "2026-02-28 23:00:00",
        "2026-03-31 21:59:59",
    ]
