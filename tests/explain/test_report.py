"""`indexwhen report`, as Chromium shows it."""

import json
from html import escape

import pytest

from tests.browser import assert_readable, needs_chromium, opened
from tests.rig import KEY, Reply, Rig, page

MARKUP = '</ins><img src="x"><script>document.title = "ran"</script> {{ 7 * 7 }} `<b>`'


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    """A baseline; a rebuild with a new banner, two edits and false dates; and a wave that is held."""
    with Rig(tmp_path_factory.mktemp("eventful")) as rig:
        texts = {f"/p{number}": f"The text of page {number}." for number in range(10)} | {
            "/%3Cb%3E'" + "x" * 300: "Odd."
        }

        def deploy(banner, day, *flags, code=0):
            after = f"<div class='banner'><a href='/sale'>{banner}</a></div>"
            rig.files |= {path: page(text, f"Page {path[:3]}", after=after) for path, text in texts.items()}
            paths = [*texts, "/dead", "/broken"]
            entries = "".join(f"<url><loc>{rig.url}{path}</loc><lastmod>{day}</lastmod></url>" for path in paths)
            rig.files["/sitemap.xml"] = f"<urlset>{entries}</urlset>"
            rig.run(*flags, code=code)

        rig.files["/broken"] = Reply("", 418)  # Unlike a 500, it is not tried again after a wait.
        deploy("Spring sale", "2020-01-01")
        texts["/p0"] = "The words of page 0."
        texts["/p1"] = f"Now {escape(MARKUP)} \u202e {KEY} {'w' * 300}"
        deploy("Summer sale", "2020-02-01")
        texts |= {f"/p{number}": f"Page {number} was written anew, all {number * 7} of it." for number in (2, 3, 4)}
        deploy("Summer sale", "2020-02-01", "--hold-max", "2", code=3)
        rig.env["INDEXWHEN_KEY"] = KEY
        rig.report = rig.cli("report", "--state", rig.state, "--out", "report.html", "--json").json
        yield rig


@pytest.fixture(scope="module")
def shown(eventful):
    with opened(eventful.folder / "report.html") as shown:
        yield shown


def test_the_facts_are_those_of_the_runs(eventful):
    (report,) = eventful.report["sites"]
    bars = [(each["bytes_changed"], each["changed"], each["sent"]) for each in report["chart"]]
    assert bars == [(0, 0, 0), (11, 2, 2), (3, 3, 0)]
    assert [each["fate"] for each in report["changes"]] == ["held"] * 3 + ["sent"] * 2
    assert {each["fault"]: each["pages"] for each in report["false_dates"]} == {"the date moved without its page": 9}
    assert KEY not in (eventful.folder / "report.html").read_text()


@needs_chromium
def test_it_shows_every_part(shown):
    heights = [bar.bounding_box()["height"] for bar in shown.locator(".column").nth(1).locator("i").all()]
    assert heights == pytest.approx([heights[0], heights[0] * 2 / 11, heights[0] * 2 / 11], rel=0.02)
    edit = shown.locator(".changes li", has_text="/p0")
    assert (edit.locator("del").inner_text(), edit.locator("ins").inner_text()) == ("text", "words")
    assert shown.locator(".site-wide ins").inner_text() == "Summer"
    assert "held on 3 pages" in shown.locator(".held-changes li").inner_text()
    assert all(path in shown.locator(".problems").inner_text() for path in ("/dead", "/broken"))
    assert "2020-02-01" in shown.locator(".false-dates").inner_text()
    assert "Needs a decision" in shown.locator("header").inner_text()


@needs_chromium
def test_a_pages_markup_stays_text_and_nothing_is_loaded(shown):
    assert f"{MARKUP} \\u202e ***" in shown.locator(".changes").inner_text()
    assert "/<b>'xxx" in shown.locator(".false-dates").inner_text()
    assert shown.locator("img, script").count() == 0
    assert (shown.asked, shown.said) == ([shown.url], [])


@needs_chromium
def test_it_is_readable_on_a_phone_and_in_the_dark(shown):
    assert_readable(shown)


def test_many_runs_share_columns_and_none_is_lost(known):
    summary = json.dumps({"bytes_changed": 5, "changed": 1})
    known.sql(
        """WITH RECURSIVE numbers (n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers WHERE n < 500)
        INSERT INTO runs (started, finished, exit_code, summary) SELECT (SELECT min(started) FROM runs) + n / 1000.0, 0, 0, ? FROM numbers""",
        summary,
    )
    assert known.cli("submit", "/p0", *known.flags).sent == ["/p0"]
    (report,) = known.cli("report", "--state", known.state, "--json").json["sites"]
    assert len(report["chart"]) == 14
    assert [report["total"][name] for name in ("runs", "bytes_changed", "changed", "sent")] == [501, 2500, 500, 1]
    assert not list(known.folder.glob("*.html"))
    empty = known.cli("report", "--state", known.state, "--since", "2999-01-01", "--out", "-")
    assert "There was no run in this period." in empty.out
