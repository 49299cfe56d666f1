"""Pages that move within a site, and what their former addresses answer."""

import csv

import pytest

from tests.builds import Pipeline, build, dates_in, edited, is_recent, posts
from tests.inbox import Inbox
from tests.rig import Reply
from tests.sites import post

OLD = "2020-01-02T03:04:05Z"


def to(path, status=301):
    return Reply("", status, {"Location": path})


@pytest.fixture
def site(rig):
    rig.pages = {f"/p{n}": post(n, text=f"<p>See <a href='/p{(n + 1) % 60}'>the next pot</a>.</p>") for n in range(60)}
    rig.run()
    return rig


def replatform(rig, **answers):
    """Every page gets an unrelated path. `answers` are what some old ones give in place of a good redirect."""
    rig.files |= {path: to(f"/pots/{path[2:]}x") for path in rig.pages} | {
        f"/{name}": answers[name] for name in answers
    }
    rig.pages = {
        f"/pots/{path[2:]}x": html.replace("href='/p", "href='/pots/").replace("'>the next", "x'>the next")
        for path, html in rig.pages.items()
    }


def dates(rig):
    rig.cli("sitemap", rig.url, "--state", rig.state, "--out", out := rig.folder / "out.xml")
    return dates_in(out, rig.url)


def test_a_moved_page_keeps_its_date_and_history_and_an_edit_on_the_way_is_dated(site):
    site.edit("/p1")
    site.run()
    before = dates(site)
    site.edit("/p2")
    replatform(site)
    site.run(code=3)
    site.cli("approve", *site.flags)
    after = dates(site)
    assert (after["/pots/1x"], after["/pots/3x"]) == (before["/p1"], before["/p3"])
    assert is_recent(after["/pots/2x"])
    why = [site.cli("why", f"/pots/{n}x", "--state", site.state).out for n in (1, 2)]
    assert ["More." in each for each in why] == [True, True]
    assert "moved here from /p2, and" in why[1]


def test_each_kind_of_answer_is_told_apart_and_broken_ones_get_a_likely_target(site):
    site.files |= {"/hop": to("/pots/2x"), "/": "The home page."}
    del site.pages["/p7"]
    replatform(site, p1=Reply("", 404), p2=to("/hop"), p3=to("/p3"), p4=to("/pots/4x", 302), p5=to("/"), p6=to("/none"))
    site.pages["/pots/1x"] = site.pages["/pots/1x"].replace("</p>", " It has been edited.</p>", 1)
    result = site.run("--json", code=3)
    assert (result.sent, "3 with nothing (404)" in result.json["warnings"][0]) == ([], True)
    assert sum("its address now answers" in each["headline"] for each in result.json["causes"]) == 6
    rows = csv.DictReader(site.cli("moves", "--csv", "--state", site.state).out.splitlines())
    found = {
        row["address"].removeprefix(site.url): (row["answer"], row["target"].removeprefix(site.url)) for row in rows
    }
    kinds = ("good", "nothing", "chain", "loop", "temporary", "home", "nothing")
    assert [found[f"/p{n}"] for n in range(8)] == [
        *((kind, f"/pots/{n}x") for n, kind in enumerate(kinds)),
        ("nothing", ""),
    ]
    site.cli("report", "--state", site.state, "--out", report := site.folder / "report.html")
    assert "3 with nothing (404)" in report.read_text()
    assert "no new page is like it" in site.cli("moves", "--state", site.state).out


def test_redirects_that_are_dropped_raise_one_alert(site):
    replatform(site)
    site.run("--no-hold")
    site.files |= dict.fromkeys(("/p1", "/p2"), Reply("", 404))
    with Inbox() as inbox:
        site.run("--notify", inbox.notify)
        assert inbox.take()[0] == []
        for _ in range(2):
            site.sql("UPDATE former_addresses SET checked_at = checked_at - 8 * 86400")
            site.run("--notify", inbox.notify)
        (alert,), _ = inbox.take()
    assert f"{site.url}/p1 now answers with nothing (404)" in alert


def moved_build():
    pages = edited(posts(), "/p2")
    return {path.replace("/p1", "/one").replace("/p2", "/two"): html for path, html in pages.items()}


def test_stamp_knows_a_moved_page_by_its_words(rig):
    public = rig.folder / "public"
    old = {f"/p{n}": OLD.replace("2020", str(2005 + n)) for n in range(12)}
    rig.cli("stamp", build(public, posts(), dates=old), "--state", rig.state)
    before = dates_in(public / "sitemap.xml")
    rig.cli("stamp", build(public, moved_build()), "--state", rig.state)
    after = dates_in(public / "sitemap.xml")
    assert (after["/one"], is_recent(after["/two"])) == (before["/p1"], True)
    assert before["/p1"].startswith("2006")


def test_so_does_stamp_since_live(rig):
    pipeline = Pipeline(rig)
    pipeline.stamp()
    pipeline.deploy()
    pipeline.edit("/p1")
    pipeline.stamp()
    before = pipeline.deploy()
    pipeline.pages = {path.replace("/p1", "/one").replace("/p2", "/two"): html for path, html in pipeline.pages.items()}
    pipeline.edit("/two")
    pipeline.stamp()
    after = pipeline.deploy()
    assert (after["/one"], after["/one0"], is_recent(after["/two"])) == (before["/p1"], before["/p10"], True)
    pipeline.special["/p1"] = to("/one")
    pipeline.state = rig.state
    pipeline.submit()
    assert "redirects to" in rig.cli("why", f"{rig.url}/p1", "--state", rig.state).out


def test_a_link_that_still_names_a_former_address_is_no_edit(site):
    site.files |= {path: to(f"/pots{path}") for path in ("/p1", "/p2")}
    site.pages |= {
        f"/pots{path}": site.pages.pop(path).replace("</body>", "<aside>New</aside></body>")
        for path in site.files
        if path[1] == "p"
    }
    reasons = site.run("--json").json["reasons"]
    assert "link" not in reasons[f"{site.url}/pots/p1"]
