"""Notifications through Apprise, and the heartbeat."""

import shutil
import sys

import pytest

from indexwhen.alerts import alert
from indexwhen.config.options import Config
from indexwhen.crawler.run_summary import Remark
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import Site
from tests.inbox import Inbox
from tests.rig import KEY, Reply, page


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox


@pytest.fixture
def tell(tmp_path, inbox):
    """Ends a run with these problems, and gives its summary."""

    def tell(*problems, run=1, notify=(inbox.notify,)):
        config = Config(url=Site("https://example.com/"), state=tmp_path / "state", notify=notify, key=KEY)
        codes = {str(each): each.code.id for each in problems if isinstance(each, Reason)}
        alert(config, summary := Summary(config.site.url, run, problems=list(map(str, problems)), codes=codes))
        return summary

    return tell


def test_a_failure_is_told_once_until_it_has_passed_and_only_success_pings(known, inbox):
    known.files["/sitemap.xml"] = broken = "<urlset><url><loc>"
    known.run(*inbox.flags, "--dry-run", code=1)
    assert inbox.take() == ([], 0)
    known.run(*inbox.flags, code=1)
    known.run(*inbox.flags, code=1)
    (message,), pings = inbox.take()
    assert (f"a run failed on {known.url}" in message, "sitemap.xml" in message, pings) == (True, True, 0)

    del known.files["/sitemap.xml"]
    known.run(*inbox.flags)
    assert inbox.take() == ([], 1)
    known.files["/sitemap.xml"] = broken
    known.run(*inbox.flags, code=1)
    assert inbox.take() == ([message], 0)


def test_a_hold_is_told_once_and_so_is_the_next_wave(known, inbox):
    def wave():
        known.edit("/p0", "/p1", "/p2", "/p3")
        known.run(*inbox.flags, "--hold-min", "2", code=3)
        return inbox.take()

    (message,), pings = wave()
    assert ("Held on 4 pages: " in message, "approve --cause" in message, pings) == (True, True, 0)
    assert wave() == ([], 0)
    known.cli("discard", "--state", known.state)
    assert len(wave()[0]) == 1


def test_lost_state_is_told_once_too(known, inbox):
    shutil.rmtree(known.state)
    for _ in range(2):
        known.run(*inbox.flags, "--expect-state", code=1)
    (message,), _ = inbox.take()
    assert "no baseline" in message


def test_a_monitor_that_is_down_is_a_warning_without_its_address(known, inbox):
    inbox.status = 500
    result = known.run(*inbox.flags)
    assert "heartbeat could not be pinged (it answered 500)" in result.err
    assert "heartbeat" in known.events("warning")[-1]["message"]
    assert "private" not in result.out + result.err + str(known.events())


def test_a_cause_is_the_same_whatever_its_numbers_and_examples(tell, inbox):
    def unread(pages, reason):
        return Remark.CANNOT_VOUCH(unknown=pages, pages=1300, url=f"/p{pages}", reason=reason, more="")

    tell(unread(30, "it timed out"), "/state/a.sqlite3 is locked (by 12).")
    tell(unread(1200, "it answered 503"), "/state/a.sqlite3 is locked (by process 345).")
    assert len(inbox.take()[0]) == 1
    tell("The endpoint refused the key.")
    tell(run=None)  # A delivery with no crawl shows nothing about the site.
    tell(unread(31, "it timed out"))
    assert [message.partition("\n")[2] for message in inbox.take()[0]] == ["The endpoint refused the key."]


def test_a_notification_that_fails_is_tried_again_and_the_others_are_not(tell, inbox):
    with Inbox() as down:
        down.status = 500
        assert "URL 2 of `notify` failed" in tell("A fault.", notify=(inbox.notify, down.notify)).warnings[0]
        down.status = 200
        down.take()
        for _ in range(2):
            assert not tell("A fault.", notify=(inbox.notify, down.notify)).warnings
        assert (len(inbox.take()[0]), len(down.take()[0])) == (1, 1)


def test_a_message_has_no_key_mention_or_escape(tell, inbox):
    tell(f"/{KEY}.txt said @everyone <!channel> \x1b[2J")
    (message,), _ = inbox.take()
    assert not [word for word in (KEY, "@everyone", "<!channel>", "\x1b") if word in message]


def test_alerts_that_could_never_be_sent_fail_a_good_run(tell, monkeypatch):
    summary = tell(notify=("nonsense://private-token",))
    assert (summary.exit_code, "private" in summary.problems[0]) == (2, False)
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert "`notify` extra" in tell().problems[0]


def test_an_incident_is_told_when_it_starts_changes_and_ends(rig, inbox):
    """Most pages fail, which is also a fault of the run; and the last alert takes two tries."""

    def run(failing, *flags):
        rig.files |= {f"/p{number}": Reply("", 500) if number < failing else None for number in range(12)}
        rig.files = {path: answer for path, answer in rig.files.items() if answer}
        rig.run(
            "--notify", inbox.notify, *flags, code=None, env={"INDEXWHEN_CONSOLE_URL": "https://example.com/console/"}
        )
        return inbox.take()[0]

    rig.fill(12)
    assert run(0) == []
    (started,) = run(5)
    name = rig.sql("SELECT id FROM incidents")[0][0]
    assert all(words in started for words in ("an incident has started", "5 listed pages", "/p0 (it answered 500)"))
    assert started.endswith(f"\nhttps://example.com/console/site?site=127.0.0.1_{rig.site.server_port}&focus={name}")
    assert run(5) == []
    (changed,) = run(11)
    assert all(words in changed for words in ("has changed", "11 listed pages", "There were 5."))
    assert "cannot vouch" not in changed
    inbox.status = 500
    run(0)
    inbox.status = 200
    (ended,) = run(0)
    assert "is over" in ended
    assert "Its pages came back" in ended
    assert run(0) == []


def test_an_incident_is_told_though_nothing_is_held(known, inbox):
    known.pages |= dict.fromkeys(known.pages, Reply("", 404)) | {"/stays": page("Here.")}
    assert len(known.run(*inbox.flags, "--no-hold").sent) == 6
    (message,), pings = inbox.take()
    assert ("5 listed pages turned 404" in message, "Nothing is held" in message, pings) == (True, True, 1)
