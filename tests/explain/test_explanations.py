"""`why`, `status` and `log`."""

import os
import re
import sqlite3
from contextlib import closing
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexwhen.config.options import Config
from indexwhen.explain.edit_marks import word_diff
from indexwhen.explain.page_lookup import find_page
from indexwhen.explain.site_status import status_of
from indexwhen.explain.sites import open_sites
from indexwhen.pipelines.store import open_store
from indexwhen.pipelines.store.schema import APPLICATION_ID, MIGRATIONS
from indexwhen.pipelines.values.errors import UsageError
from tests.rig import KEY, Reply, Rig, page

TIP = "<div class='promo'><a href='https://example.org/'>This week: {0}</a></div>"


def ask(rig, *arguments):
    result = rig.cli(*arguments, "--state", rig.state)
    assert result.code == 0, result
    return result


def why(rig, path):
    return ask(rig, "why", path, "--json").json


def status(rig):
    return ask(rig, "status", "--json").json["sites"][0]


def logged(rig, *filters):
    verdicts = ask(rig, "log", "--json", *filters).json["sites"][0]["verdicts"]
    return sorted((each["url"].removeprefix(rig.url), each["outcome"]) for each in verdicts)


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    """A baseline ten days ago; then a run in which each page meets another fate; then a quiet one."""
    with Rig(tmp_path_factory.mktemp("lived")) as rig:

        def build(tip, water):
            texts = {f"/p{number}": f"The text of page {number}." for number in range(12)} | {"/water/": water}
            rig.pages |= {path: page(text, path, after=TIP.format(tip)) for path, text in texts.items()}

        dice = count()
        build("sowing", "Water seedlings every morning.")
        rig.pages["/dice"] = lambda _: page("A game.", after=f"<p class='roll'>You threw {next(dice)}</p>")
        rig.pages["/dead"] = Reply("", 404)
        rig.run()
        rig.sql("UPDATE runs SET started = started - 864000")
        rig.sql("UPDATE pages SET since = since - 864000")
        build("pruning", "Water seedlings every evening.")
        rig.pages |= {"/new": page("Fresh.", "New"), "/p1": Reply("", 410), "/p2": Reply("", 500)}
        rig.endpoint_answer = lambda _: Reply("Thank you")
        assert rig.run().sent == ["/new", "/p1", "/water/"]
        assert rig.run().sent == []
        yield rig


def test_why_shows_the_words_what_was_ignored_and_the_reply(lived):
    told = ask(lived, "why", f"{lived.url}/water?utm_source=mail#top").out
    assert re.search(r"^Sent .*, because it changed: .* It has not changed since\.$", told, re.M)
    assert "Water seedlings every [-morning-]{+evening+}." in told
    assert "Ignored in main div.promo (the site's furniture changed)" in told
    assert "answered 200 Thank you" in told
    assert [entry["outcome"] for entry in why(lived, "/water/")["history"]] == ["unchanged", "changed"]


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/p0", "Not sent: its own content is the same, and the site's furniture changed."),
        ("/p1", "because it answers 410."),
        ("/p2", "Not sent: it could not be read, because it answered 500."),
        ("/new", "because it is new in the sitemap."),
        ("/dead", "Not sent: it is skipped, because it answers 404."),
        ("/dice", "Not sent: it differs only where it differs on every fetch: main p.roll."),
        ("/wat", "Not sent: no sitemap listed it"),
    ],
)
def test_why_has_an_answer_for_each_fate(lived, path, answer):
    story = why(lived, path)
    assert answer in story["answer"]
    assert bool(story["ignored"]) == (path == "/p0")
    assert [each["place"] for each in story["volatile"]] == ["main p.roll"] * (path == "/dice")
    assert story["similar"] == [f"{lived.url}/water/"] * (path == "/wat")


def test_status_counts_and_names_what_is_unreadable(lived):
    found = status(lived)
    assert (found["last_run"]["id"], found["last_sent"]["urls"], found["pages"]) == (3, 3, 14)
    assert found["last_success"] == found["last_run"]["started"]
    assert f"1 page, such as {lived.url}/p2: it answered 500" in ask(lived, "status", lived.url).out


def test_log_filters_by_time_outcome_and_url(lived):
    assert re.findall(r"run (\d): done", ask(lived, "log").out) == ["1", "2", "3"]
    assert re.findall(r"run (\d): done", ask(lived, "log", "--since", "yesterday").out) == ["2", "3"]
    assert logged(lived, "--outcome", "added", "--outcome", "removed") == [("/new", "added"), ("/p1", "removed")]
    assert logged(lived, "--outcome", "skipped") == [("/dead", "skipped"), ("/p1", "skipped")]
    assert logged(lived, "--outcome", "skipped", "--since", "30 days ago", "--until", "2d") == [("/dead", "skipped")]
    assert logged(lived, "/p2") == [("/p2", "unknown")]
    assert logged(lived, f"{lived.url}/w*r/", "--outcome", "changed") == [("/water/", "changed")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["why", "https://example.org/a"], "on no stored site"),
        (["log", "--since", "7"], "must be a date"),
        (["status", "--state", "nowhere"], "No site is stored"),
        (["report", "--out", "missing/report.html"], "cannot be written"),
    ],
)
def test_a_wrong_question_is_a_usage_error(lived, arguments, message):
    result = lived.cli(arguments[0], "--state", lived.state, *arguments[1:])
    assert result.code == 2
    assert message in result.err
    assert not (lived.folder / "nowhere").exists()


def test_answers_do_not_wait_for_a_run_that_is_writing(lived):
    (store,) = lived.state.glob("*.sqlite3")
    with closing(sqlite3.connect(store)) as run:
        run.execute("UPDATE pages SET state = 'gone'")
        assert status(lived)["pages"] == 14


def test_an_older_store_is_read_where_it_cannot_be_upgraded(tmp_path, monkeypatch):
    with closing(sqlite3.connect(store := tmp_path / "example.com.sqlite3")) as db:
        db.executescript(
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 1; {MIGRATIONS[0].read_text()}"
        )
        db.executescript("INSERT INTO runs VALUES (1, 1e9, 1e9, 0, '{}')")
    before = store.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write anywhere.
    with open_sites(Config(state=tmp_path), []) as (site,):
        assert status_of(site).last_success.year == 2001
    assert store.read_bytes() == before


def test_a_change_is_followed_through_the_outbox(known):
    known.edit("/p0", "/p1", "/p2")
    known.run("--hold-min", "3", code=3)
    assert why(known, "/p0")["answer"].startswith("Held")
    assert (status(known)["held"], status(known)["last_run"]["result"]) == (3, "held")

    ask(known, "discard", "/p0")
    assert "was dropped with `indexwhen discard`" in why(known, "/p0")["answer"]

    ask(known, "approve")
    known.endpoint_answer = lambda _: Reply("", 429, {"Retry-After": "3600"})
    known.run()
    assert re.match(r"Waiting .* answered 429\. It is tried again after", why(known, "/p1")["answer"])
    found = status(known)
    assert (found["waiting"], found["held"], found["last_sent"]) == (2, 0, None)
    assert "429" in found["attention"][0]


def test_status_says_when_runs_have_stopped(known):
    assert status(known)["attention"] == []
    known.sql("UPDATE runs SET started = started - 40 * 86400")
    assert "no run for 40 days" in ask(known, "status").out


def test_a_pages_text_cannot_steer_the_terminal_or_show_the_key(known):
    known.env["INDEXWHEN_KEY"] = KEY
    known.pages["/p0"] = page(f"Red \x1b[31m \x9b2J \u202e [bold] {KEY}", "Page 0")
    known.endpoint_answer = lambda _: Reply("\x1b]0;title\x07\nLast sent never")
    known.run()
    for command in (["why", "/p0"], ["log"]):
        told = ask(known, *command).out
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", told)
        assert "\\u202e [bold] ***" in told
        assert KEY[:12] not in told
        assert "\nLast sent never" not in told


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("example.com", "/"),
        ("/", "/"),
        (" <HTTP://Example.COM/about> ", "/about/"),
        ("“example.com/about/index.html#team”", "/about/"),
        ("about", "/about/"),
        ("old.html", "/old.html"),
        ("//example.com/old", "/old.html"),
        ("https://example.com:443/café", "/caf%C3%A9"),
        ("/caf%c3%a9/?gclid=1", "/caf%C3%A9"),
        ("example.com/?utm_medium=x&p=2", "/?p=2"),
    ],
)
def test_a_page_is_found_as_people_paste_it(tmp_path, typed, stored):
    with open_store(tmp_path / "example.com.sqlite3") as store:
        store.facts.set("url", "https://example.com/")
        paths = ("/", "/about/", "/old.html", "/caf%C3%A9", "/?p=2")
        store.listing.add(1, dict.fromkeys(f"https://www.example.com{path}" for path in paths), 1, 0, 0, news=False)
    with open_sites(Config(state=tmp_path), []) as sites:
        assert find_page(sites, typed)[1] == f"https://www.example.com{stored}"


def test_a_path_on_two_sites_is_not_guessed(tmp_path):
    for host, paths in (("example.com", ("/both", "/one")), ("example.org", ("/both",))):
        with open_store(tmp_path / f"{host}.sqlite3") as store:
            store.facts.set("url", f"https://{host}/")
            store.listing.add(1, dict.fromkeys(f"https://{host}{path}" for path in paths), 1, 0, 0, news=False)
    with open_sites(Config(state=tmp_path), []) as sites:
        assert find_page(sites, "/one")[1] == "https://example.com/one"
        with pytest.raises(UsageError, match="several sites"):
            find_page(sites, "/both")


@pytest.mark.parametrize(
    ("old", "new", "removed", "added"),
    [
        ("Now $3.50, was $4.", "Now $3.90, was $4.", ["$3.50"], ["$3.90"]),
        ("We ship on weekdays only", "We deliver every day only", ["ship on weekdays"], ["deliver every day"]),
        ("0 1 " * 150, "0 1 " * 75 + "2 " + "0 1 " * 75, [], ["2 "]),
        ("毎朝水をやる。", "毎晩水をやる。", ["朝"], ["晩"]),
    ],
)
def test_a_diff_marks_whole_words(old, new, removed, added):
    pieces = word_diff(old, new)
    assert [[each.text for each in pieces if each.kind == kind] for kind in ("removed", "added")] == [removed, added]


@given(*[st.text("ab .,]\n水\x1c")] * 2)
def test_a_diff_loses_no_character(old, new):
    pieces = word_diff(old, new)
    assert "".join(each.text for each in pieces if each.kind != "added") == old
    assert "".join(each.text for each in pieces if each.kind != "removed") == new
