"""What `why`, `status` and `report` tell of incidents, causes, signals, visits, sweeps and builds."""

import re
from datetime import UTC, datetime, timedelta
from time import time

import pytest
from parsel import Selector

from indexwhen.explain.signal_facts import robots_change
from tests.access_logs import combined
from tests.builds import SITE, build, edited, posts
from tests.rig import Reply, Rig, page

NOINDEX = '<meta name="robots" content="noindex">'


def ask(rig, *arguments):
    result = rig.cli(*arguments, "--state", rig.state)
    assert result.code == 0, result
    return result


def report(rig, *flags):
    """The text of each part."""
    main = Selector(ask(rig, "report", "--out", "-", *flags).out).css("main")[0]
    parts = {"all": main} | {part.attrib["class"]: part for part in main.css("section")}
    return {name: " ".join(part.xpath("string()").get().split()) for name, part in parts.items()}


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    """A baseline; edits, a new banner and a new robots.txt, with a visit; then a wave and an incident."""
    with Rig(tmp_path_factory.mktemp("troubled")) as rig:

        def deploy(banner, *flags, code=0, ships=(), hidden=(), titles=None):
            for number in range(30):
                text = f"Item {number} {'is posted' if number in ships else 'ships'} in a box of {number * 3}."
                after = f"<div class='promo'><a href='/sale'>{banner}</a></div>"
                title = (titles or {}).get(number, f"Item {number}")
                rig.pages[f"/p{number}"] = page(text, title, NOINDEX * (number in hidden), after)
            return rig.run("--ignore", ".nowhere", "--json", *flags, code=code)

        rig.files["/robots.txt"] = "User-agent: *\nDisallow: /cart\n"
        deploy("Spring fair")
        rig.files["/robots.txt"] = "User-agent: *\nDisallow: /admin\n"
        titles = {28: "A blue pot", 29: "A red pot"}
        assert deploy("Summer fair", "--deploy", "c0ffee1", titles=titles).sent == ["/p28", "/p29"]
        (rig.folder / "access.log").write_text(combined(time() + 14 * 60 + 5, "/p28") + "\n")
        ask(rig, "visits", "access.log", "--no-verify")
        rig.between = datetime.now(UTC).isoformat()
        last = deploy("Summer fair", "--hold-max", "10", code=3, ships=range(12), hidden=range(20, 26), titles=titles)
        rig.incident = last.json["incidents"][0]["id"]
        (rig.held,) = [each["id"] for each in last.json["causes"] if each["state"] == "held"]
        yield rig


def test_status_shows_the_incident_and_each_cause_with_a_diff(troubled):
    told = ask(troubled, "status").out
    assert re.search(r"^http\S+ +incident +just now +30 +0 +18$", told, re.M)
    assert re.search(rf"{troubled.incident}  since .*: 6 listed pages turned noindex", told)
    assert re.search(rf"{troubled.held}  held on 12 pages: .*\n.*\n.*\[-ships-\]\{{\+is posted\+\}}", told)
    assert re.search(r"\w{8}  ignored on 28 pages: .*\n.*\n.*\[-Spring-\]\{\+Summer\+\}", told)
    assert "Unreadable    0" in told


def test_why_names_what_holds_a_page(troubled):
    held, hidden = (ask(troubled, "why", path).out for path in ("/p0", "/p20"))
    assert re.search(rf"^Held for a person to decide, on 12 pages: .*--cause {troubled.held}", held, re.M)
    assert re.search(rf"^Held: .* 6 listed pages turned noindex\..*--cause {troubled.incident}", hidden, re.M)
    assert 'robots rules: none became "noindex"' in hidden


def test_why_shows_signals_the_deploy_and_who_came(troubled):
    told = ask(troubled, "why", "/p28").out
    assert re.search(r"^Sent .* Bingbot fetched it 14 minutes later\.", told, re.M)
    assert 'title: "Item 28" became "A blue pot"' in told
    assert re.search(r"Last change .*: sent \(deploy c0ffee1\)", told)
    assert "[-Disallow: /cart (for *)-]\n    {+Disallow: /admin (for *)+}" in told
    assert "No engine had fetched it by" in ask(troubled, "why", "/p29", "--json").json["answer"]


def test_the_report_is_fit_for_a_client(troubled):
    parts = report(troubled)
    assert "6 listed pages turned noindex ongoing" in parts["incidents"]
    assert re.search(r"Bingbot 50% \(1\) 14 minutes 1 page that none came for /p29", parts["fetched"])
    assert all(words in parts["signals"] for words in ("A blue pot", "A red pot", "6 pages", "Disallow: /admin"))
    assert all(words in parts["held-changes"] for words in (troubled.held, "shipsis posted"))
    assert "SpringSummer" in parts["site-wide"]
    assert parts["changes"].count(" held ") == 3
    assert not re.findall(r"main article|div\.|\.promo|\.nowhere", parts["all"])


def test_a_past_period_has_nothing_of_the_present(troubled):
    past = report(troubled, "--until", troubled.between)["all"]
    assert "A blue pot" in past
    assert not re.findall("noindex|is posted|yet to be sent|Incident ", past)
    assert "A blue pot" not in report(troubled, "--since", troubled.between)["all"]


def test_the_csv_has_the_rows_of_the_log(troubled):
    rows = ask(troubled, "log", "--csv").out.splitlines()[1:]
    assert len(rows) == len(ask(troubled, "log").out.splitlines()[1:])
    assert sum("deploy c0ffee1" in row for row in rows) == 1


@pytest.mark.parametrize(
    ("old", "new", "removed", "added"),
    [
        ("", "\ufeffUser-agent: *\r\nDisallow: / # staging", [], ["Disallow: / (for *)"]),
        (
            "User-agent: a\nDisallow: /\nUser-agent: b\nUser-agent: c\nAllow: /",
            "User-agent: b\nUser-agent: c\nAllow: /\nDisallow: /\nSitemap: /s",
            ["Disallow: / (for a)"],
            ["Disallow: / (for b, c)", "Sitemap: /s"],
        ),
    ],
)
def test_a_rule_of_robots_txt_is_known_by_its_crawlers(old, new, removed, added):
    change = robots_change(datetime.now(UTC), old, new)
    assert (change.removed, change.added) == (removed, added)


def test_status_says_whether_the_sweep_keeps_its_promise(known):
    known.run("--sweep", "2d")
    known.run("--only", "/p0")
    assert "promise kept: every page was checked within 2 days" in ask(known, "status").out
    known.sql("UPDATE pages SET checked_at = checked_at - ? WHERE id < 3", timedelta(days=3).total_seconds())
    (found,) = ask(known, "status", "--json").json["sites"]
    assert (found["sweep"], found["condition"]) == ({"seconds": 172_800, "kept": False, "overdue": 2}, "attention")
    assert found["last_run"]["id"] == 2


def test_each_site_has_one_row_and_the_most_urgent_comes_first(known):
    with Rig(known.folder) as other:
        other.files["/sitemap.xml"] = Reply("", 404)
        other.run(code=1)
    rows = [line.split()[:2] for line in ask(known, "status").out.splitlines() if line.startswith("http")]
    assert rows == [[f"{other.url}/", "failing"], [f"{known.url}/", "ok"]]


def test_why_knows_the_ledger_of_stamp(rig):
    for pages, commit in ((posts(), "aaa111"), (edited(posts(), "/p1"), "bbb222")):
        build(rig.folder / "public", pages)
        assert rig.cli("stamp", "public", "--state", rig.state, env={"INDEXWHEN_DEPLOY": commit}).code == 0
    told = ask(rig, "why", "/p1").out
    assert told.startswith(f"{SITE}/p1\n`stamp` dates it {datetime.now(UTC):%Y-%m-%d}")
    assert all(words in told for words in ("(deploy bbb222)", "More."))
    assert "no build has changed it" in ask(rig, "why", "/p2").out
    assert "No build" in ask(rig, "why", "/none").out
