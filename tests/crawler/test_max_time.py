"""`--max-time` bounds a run, and successive runs cover the site."""

import threading
from time import sleep

from tests.rig import Reply, page

# So short that a run asks for one page, and at most one more.
BRIEFLY = ("--max-time", "0.001s", "--concurrency", 1)


def asked(rig):
    return list(dict.fromkeys(each.path for each in rig.site.requests if each.path in rig.pages))


def date(rig, dates):
    entries = (
        f"<url><loc>{rig.url}{path}</loc><lastmod>{dates.get(path, '2020-01-01')}</lastmod></url>" for path in rig.pages
    )
    rig.files["/sitemap.xml"] = f"<urlset>{''.join(entries)}</urlset>"


def slow_down(rig, seconds):
    usual = rig.site.answer
    rig.site.answer = lambda request: (sleep(seconds) if request.path in rig.pages else None) or usual(request)


def test_new_and_likely_changed_pages_come_first_then_the_longest_unchecked(rig):
    rig.fill(6)
    date(rig, {})
    rig.run()
    rig.sql("UPDATE pages SET checked = 0 WHERE url LIKE '%/p2'")
    rig.pages["/new"] = page("New.")
    del rig.pages["/p5"]
    date(rig, {"/p4": "2026-01-05"})
    rig.pages["/p5"] = Reply(status=404)
    assert rig.run("--max-time", "10m", "--concurrency", 1).sent == ["/new", "/p5"]
    assert asked(rig) == ["/new", "/p4", "/p5", "/p2", "/p0", "/p1", "/p3"]


def test_successive_runs_cover_the_site_whatever_its_first_pages_do(rig):
    """One always fails, one is always stale, and one has a new date every time."""
    rig.fill(5)
    date(rig, {})
    rig.run()
    rig.edit("/p1", "/p3", "/p4")
    rig.pages |= {"/p0": Reply(status=500), "/p1": Reply(rig.pages["/p1"], headers={"X-Cache": "STALE"})}
    slow_down(rig, 0.02)
    sent = []
    for day in range(10, 22):
        date(rig, {"/p2": f"2026-01-{day}"})
        result = rig.run(*BRIEFLY, "--json", code=None)
        sent += result.sent
        assert result.json["counts"]["postponed"] >= 1
        if len(sent) == 3:
            break
    assert sorted(sent) == ["/p1", "/p3", "/p4"]


def test_a_baseline_can_be_taken_in_parts(rig):
    rig.fill(4)
    slow_down(rig, 0.02)
    results = [rig.run(*BRIEFLY) for _ in range(4)]
    assert "postponed" in results[0].out
    assert [result.sent for result in results] == [[]] * 4
    assert rig.sql("SELECT count(*) FROM pages WHERE state = 'live'") == [(4,)]


def test_a_page_that_hangs_gets_no_more_than_the_run_has(known):
    release = threading.Event()
    known.pages["/p0"] = lambda request: release.wait(60) and None
    known.run("--max-time", "3s", "--timeout", "50s", code=None)
    release.set()
    ((reason,),) = known.sql("SELECT reason FROM pages WHERE url LIKE '%/p0'")
    assert reason in ("it took more than 2 s", "it took more than 3 s")
