"""Runs that ask for part of a site: named pages, and sweeps."""

from random import Random

import pytest

from indexwhen.crawler.choosing.sweep import quotas
from tests.rig import Reply, page

HOUR = 3600
NOINDEX = {"X-Robots-Tag": "noindex"}


def asked(rig):
    return {each.path for each in rig.site.requests if each.path in rig.pages}


def dated(rig, dates):
    entries = (f"<url><loc>{rig.url}{path}</loc><lastmod>{dates(path)}</lastmod></url>" for path in rig.pages)
    rig.files["/sitemap.xml"] = (
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(entries)}</urlset>'
    )


def pass_time(rig, seconds):
    rig.sql("UPDATE runs SET started = started - ?", seconds)
    rig.sql("UPDATE pages SET checked_at = checked_at - ?1, changed_at = changed_at - ?1", seconds)


@pytest.fixture
def site(rig):
    rig.fill(80)
    dated(rig, lambda path: f"2024-{int(path[2:]) % 12 + 1:02}-{int(path[2:]) % 28 + 1:02}")
    rig.run()
    return rig


def test_named_pages_are_checked_alone_and_nothing_else_is_concluded(site):
    assert site.run("--only", "/p1").sent == []
    assert {each.path for each in site.site.requests} == {"/robots.txt", "/", "/p1"}
    site.pages |= {"/p1": page("Now in green.", "Page 1"), "/p10": page("Sold out.", "Page 10"), "/p11": None}
    assert site.run("--only", "p1/", "--only", f"{site.url}/p3").sent == ["/p1"]
    assert asked(site) == {"/p1", "/p3"}
    assert site.run().sent == ["/p10", "/p11"]


def test_a_named_page_may_be_new_or_gone_but_must_be_on_the_site(site):
    del site.files["/sitemap.xml"], site.pages["/p2"]
    site.pages |= {"/new": page("New."), "/newer": page("Newer.")}
    assert site.run("--only", "/p2").sent == ["/p2"]
    result = site.run("--only", "/new", "--only", "/typo", code=1)
    assert (result.sent, "/typo is not a page of the site" in result.err) == (["/new"], True)
    assert "is not on" in site.run("--only", "http://localhost:1/p1", code=2).err
    assert site.run().sent == ["/newer"]


def test_a_named_page_in_an_accident_is_not_announced(site):
    site.files |= {path: Reply(html, headers=NOINDEX) for path, html in site.pages.items()}
    assert site.run("--only", "/p40", code=3).sent == []


def test_a_sweep_takes_a_true_date_first_and_sees_through_a_stamp(site):
    site.edit("/p50")
    site.pages["/new"] = page("New.")
    dated(site, lambda path: "2025-06-01" if path == "/p50" else "2025-01-01T10:00:00Z")
    assert site.run("--sweep", "7d").sent == ["/new", "/p50"]
    assert len(asked(site)) < 25
    site.run("--sweep", "7d")
    assert len(asked(site)) == 2


def test_every_page_is_checked_within_the_sweep(site):
    last, now = dict.fromkeys(site.pages, 0), 0
    for hours in (2, 2, 3, 1, 2, 3, 2, 3, 3):
        pass_time(site, hours * HOUR)
        now += hours
        site.run("--sweep", "16h")
        assert now - min(last.values()) <= 16
        assert len(asked(site)) < 40
        last |= dict.fromkeys(asked(site), now)
    pass_time(site, 30 * HOUR)
    site.run("--sweep", "16h")
    assert len(asked(site)) == 80


def test_a_sweep_widens_for_an_accident_and_for_its_end(site):
    site.files |= {path: Reply(html, headers=NOINDEX) for path, html in site.pages.items()}
    result = site.run("--sweep", "7d", "--json", code=3)
    assert (result.sent, result.json["held"]) == ([], 80)
    site.run("--sweep", "7d", code=3)
    assert len(asked(site)) < 40
    site.files = {path: each for path, each in site.files.items() if path not in site.pages}
    site.edit("/p33")
    assert site.run("--sweep", "7d").sent == ["/p33"]


def test_a_sweep_widens_for_a_wave(site):
    site.pages = {path: html.replace("</p>", f" It costs £{path[2:]}.</p>") for path, html in site.pages.items()}
    result = site.run("--sweep", "7d", "--json", code=3)
    assert (result.sent, result.json["held"]) == ([], 80)


@pytest.mark.parametrize("seed", range(5))
def test_the_quotas_keep_the_promise_however_runs_are_spaced(seed):
    random, sweep, checked, gaps, now = Random(seed), 100, [0.0] * 500, [], 0.0
    for _ in range(300):
        gap = random.uniform(0.1, 1.5 * max(gaps[:20], default=2))
        gaps.insert(0, min(gap, 30))
        now += gaps[0]
        assert now - checked[0] <= sweep
        in_turn, _, oldest = quotas(len(checked), sweep, gaps[:20])
        count = max(in_turn, sum(now - each >= oldest for each in checked))
        checked = checked[count:] + [now] * min(count, len(checked))
