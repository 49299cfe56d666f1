"""The sitemap and URL Inspection, against a stand-in for Search Console."""

import json
import sys
from datetime import UTC, datetime

import pytest

from indexwhen.pipelines.delivery import google as courier
from indexwhen.pipelines.store import google as records
from indexwhen.pipelines.store import open_store
from indexwhen.pipelines.values.site import Site
from tests.post import Post
from tests.rig import Reply, index, urlset
from tests.search_console import TOKEN, SearchConsoleStandIn, refusal, reply

HOUR, DAY = 3600, 86_400


@pytest.fixture
def google(rig):
    with SearchConsoleStandIn(rig.folder, f"{rig.url}/") as google:
        yield google


@pytest.fixture
def post(rig, google):
    with open_store(rig.folder / "site.sqlite3") as store:
        store.google.note_sitemap(f"{rig.url}/sitemap.xml", 1)
        post = Post(rig, store)
        post.settings = {"google_key": str(google.key_file), "google_endpoint": google.url}
        yield post


def rfc3339(moment):
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%dT%H:%M:%SZ}"


def test_only_a_run_with_real_changes_resubmits_the_top_sitemap(rig, google):
    rig.fill(3)
    rig.files["/sitemap.xml"] = index(f"{rig.url}/pages.xml")
    rig.files["/pages.xml"] = urlset(*(rig.url + path for path in rig.pages))
    flags = ("--google-key", google.key_file, "--google-endpoint", google.url, "--json")
    rig.run(*flags)
    rig.edit("/p1")
    rig.run(*flags, "--dry-run")
    assert google.requests == []
    result = rig.run(*flags)
    assert (result.sent, result.err, result.json["resubmitted"]) == (["/p1"], "", [f"{rig.url}/sitemap.xml"])
    assert (google.submitted, google.inspected) == ([(f"{rig.url}/", f"{rig.url}/sitemap.xml")], [f"{rig.url}/p1"])
    assert (len(rig.events("resubmitted")), rig.sql("SELECT count(*) FROM deliveries WHERE is_announcement")) == (
        1,
        [(1,)],
    )
    assert "No engine" not in rig.cli("why", "/p1", *rig.flags).out  # Google speaks only for itself.
    assert "Google is not known to have fetched" in rig.cli("report", "--out", "-", *rig.flags).out
    assert TOKEN not in json.dumps(rig.events())


def test_changes_within_the_hour_wait_for_one_later_resubmission(post, google):
    post.deliver("/a")
    summary = post.deliver("/b", after=60)
    assert (len(summary.sent), summary.waiting, summary.warnings, len(google.submitted)) == (1, 0, [], 1)
    assert post.store.outbox.next_due(600, now=post.now) == post.now + HOUR - 60
    assert not post.deliver("/c", after=HOUR - 61).resubmitted
    assert post.deliver(after=1).resubmitted
    assert not post.deliver(after=HOUR).resubmitted


@pytest.mark.parametrize("key", [{}, {"key": None}])
def test_a_crawl_after_the_change_is_a_visit_also_with_no_indexnow_key(post, google, key):
    a, b = (post.rig.url + path for path in ("/a", "/b"))
    google.crawled = {a: rfc3339(post.now - 5)}
    assert post.deliver("/a", "/b", **key).warnings == []
    assert post.store.visits.of(a) == []
    google.crawled[a] = rfc3339(post.now + 840)
    post.deliver(after=HOUR, **key)
    assert post.store.visits.of(a) == [("Googlebot", post.now - HOUR + 840, 840)]

    asked = []
    for after in (HOUR - 1, 1, HOUR, HOUR, 31 * DAY):
        google.inspected.clear()
        post.deliver(after=after, **key)
        asked.append(google.inspected[:])
    assert asked == [[], [b], [], [b], []]


def test_inspections_keep_within_the_quotas(post, google, monkeypatch):
    monkeypatch.setattr(records, "QUOTAS", {DAY: 25, 60: 12})
    post.deliver(*(f"/{number}" for number in range(40)))
    counts = [len(google.inspected)]
    for after in (59, 1, 60, HOUR, DAY):
        post.deliver(after=after)
        counts.append(len(set(google.inspected)))
    assert (counts, len(google.inspected)) == ([12, 12, 24, 25, 25, 37], 37)


def test_a_used_up_quota_stops_inspections_for_an_hour_but_not_the_sitemap(post, google):
    google.fault = lambda request: "inspect" in request.path and refusal(429, "Quota exceeded.")
    summary = post.deliver(*(f"/{number}" for number in range(30)))
    assert (summary.exit_code, len(summary.resubmitted), len(google.requests)) == (0, 1, 13)
    assert "429 (Quota exceeded.)" in summary.warnings[0]
    google.fault = lambda request: request.body.count(b'/7"') and refusal(500, "Internal error.")
    assert (post.deliver(after=HOUR - 1).warnings, google.inspected) == ([], [])
    assert (post.deliver(after=1).warnings, len(google.inspected)) == ([], 29)


@pytest.mark.parametrize(
    ("part", "answer", "words"),
    [
        ("/token", reply({"error": "invalid_grant", "error_description": "Invalid JWT"}, 400), "invalid_grant"),
        ("/token", Reply("<html>Log in</html>"), "no token"),
        ("/sites", refusal(403, "The API is not enabled."), "403 (The API is not enabled.)"),
        ("/sites", Reply("<html>Log in</html>"), "answered 200"),
        ("/sites", reply({"siteEntry": [1, {}]}), "no Search Console property"),
        ("/sitemaps/", Reply("[]", 503), "answered 503"),
    ],
)
def test_a_failure_comes_after_indexnow_and_loses_nothing(post, google, part, answer, words):
    google.fault = lambda request: post.rig.accepted and part in request.path and answer
    summary = post.deliver("/a")
    assert (summary.exit_code, len(summary.sent), summary.waiting, google.submitted) == (0, 1, 0, [])
    assert words in summary.warnings[0]
    asked = len(google.requests)
    assert words in post.deliver("/b", after=1).warnings[0]
    assert len(google.requests) == asked
    assert "stuck" in post.deliver(after=DAY).problems[0]
    google.fault = lambda request: None
    summary = post.deliver(after=HOUR)
    assert (summary.exit_code, summary.warnings, len(google.submitted)) == (0, [], 1)


def test_with_no_crawl_the_sitemaps_that_google_knows_are_resubmitted(post, google):
    post.store.google.note_sitemap("https://cdn.example/sitemap.xml", 2)
    assert "no sitemap" in post.deliver("/a").warnings[0]
    google.listed = [{"path": f"{post.rig.url}/known.xml", "lastSubmitted": rfc3339(post.now)}]
    assert post.deliver(after=HOUR - 1).resubmitted == []
    assert post.deliver(after=1).resubmitted == [f"{post.rig.url}/known.xml"]


def test_the_check_of_the_access_names_the_property_or_the_cure(google, monkeypatch):
    def check(site="https://www.example.com/docs/"):
        return courier.check_access(google.key_file, Site(site), google.url)

    google.properties = {"sc-domain:ample.com": "siteOwner", "https://www.example.com/": "siteRestrictedUser"}
    assert check().code.id == "google_no_property"
    google.properties["https://www.example.com/docs/"] = "SITE_FULL_USER"
    assert check().data["property"] == "https://www.example.com/docs/"
    google.properties["sc-domain:example.com"] = "siteOwner"
    key = google.key_file.read_text()
    for encoding in ("utf-8-sig", "utf-16"):
        google.key_file.write_text(key, encoding)
        assert (check().code.id, check().data["property"]) == ("google_ready", "sc-domain:example.com")
    for damaged in ("", "[]", "null", '{"installed": {}}', key[:-9], key.replace("MII", "")):
        google.key_file.write_text(damaged)
        assert check().code.id == "google_key_unusable"
    google.key_file.unlink()
    assert "No such file" in str(check())
    monkeypatch.setitem(sys.modules, "google.auth.exceptions", None)
    assert "`google` extra" in str(check())
