"""Input past a limit is refused by name, and the rest of the run goes on."""

import threading
import tracemalloc

import pytest

from indexwhen.config.loading import load_sites
from indexwhen.crawler.fetching.codings import decode
from indexwhen.crawler.fetching.failures import FetchError
from indexwhen.crawler.jobs import Task
from indexwhen.crawler.runner import run_tasks
from indexwhen.crawler.sitemaps import limits, robots_txt
from tests.oversized import PAGES, SITEMAPS, gigabyte, with_sitemaps
from tests.rig import Reply, index, urlset


def test_oversized_sitemaps_are_refused(known):
    known.edit("/p0")
    with_sitemaps(known, [make() for make, _ in SITEMAPS.values()])
    result = known.run("--json", code=1)
    assert result.sent == ["/p0"]
    for number, (_, words) in enumerate(SITEMAPS.values()):
        assert words in next(each for each in result.json["problems"] if f"/bad{number}.xml" in each)


def test_oversized_pages_are_refused_and_what_is_stored_of_them_stays(rig):
    rig.fill(10)
    rig.run()
    rig.edit("/p9")
    rig.files |= {f"/p{number}": make() for number, (make, _) in enumerate(PAGES.values())}
    assert rig.run().sent == ["/p9"]
    reasons = dict(rig.sql("SELECT url, reason FROM pages WHERE outcome = 'unknown' AND fingerprint NOTNULL"))
    for number, (_, words) in enumerate(PAGES.values()):
        assert words in reasons[f"{rig.url}/p{number}"]


def test_a_refusal_does_not_keep_what_was_expanded():
    body = gigabyte()
    tracemalloc.start()
    with pytest.raises(FetchError) as refusal:
        decode(body, "gzip", 20_000_000)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert refusal.traceback
    assert kept < 2_000_000


def test_a_reply_that_trickles_for_ever_runs_out_of_time(known):
    def trickle():
        while not threading.Event().wait(0.05):
            yield b" "

    known.edit("/p0")
    known.files["/p4"] = lambda request: Reply(trickle())
    result = known.run("--timeout", "1s")
    assert result.sent == ["/p0"]
    assert "it took more than 1 s" in result.err


def test_indexes_are_followed_five_deep(rig):
    rig.fill(1)
    rig.files |= {f"/{depth}.xml": index(f"{rig.url}/{depth + 1}.xml") for depth in range(6)}
    rig.files["/6.xml"] = urlset(f"{rig.url}/p0")
    assert "nested more than 5 deep" in rig.run(path="/0.xml", code=1).err
    assert "1 baseline" in rig.run(path="/1.xml").out


@pytest.mark.parametrize("limit", ["MAX_SITEMAPS", "MAX_URLS"])
def test_a_site_past_the_count_of_sitemaps_or_urls_is_incomplete(rig, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 4)
    rig.fill(20)
    with_sitemaps(rig, [urlset(rig.url + path) for path in rig.pages])
    (summary,) = run_tasks([Task(*load_sites({"url": rig.url, "state": rig.state}))])
    assert (summary.complete, len(summary.problems)) == (False, 1)
    assert "the rest were not read" in summary.problems[0]
    assert 0 < summary.pages < 10


def test_a_rule_that_the_size_limit_of_robots_txt_cuts_is_dropped():
    body = b"\nUser-agent: *\nDisallow: /a\nDisallow: /".rjust(robots_txt.MAX_BYTES, b"#") + b"private\n"
    rules = robots_txt.Robots(robots_txt.decode(body), "http://localhost/robots.txt")
    assert [rules.disallows(f"http://localhost/{path}") for path in "ab"] == [True, False]


def test_an_address_over_the_protocols_length_is_skipped(known):
    known.pages["/" + "a" * 2048] = known.pages["/p0"]
    result = known.run()
    assert result.sent == []
    assert "too long" in result.err


def test_a_flood_of_faults_is_cut_short_in_the_output_but_not_in_the_log(rig):
    rig.fill(1)
    with_sitemaps(rig, ["\n"] * 30)
    problems = rig.run("--json", code=1).json["problems"]
    assert (len(problems), problems[-1]) == (21, "There are more in the audit log.")
    assert len(rig.events("problem")) == 30
