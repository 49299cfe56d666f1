"""`--on-change`: each change reaches another program at least once, whatever IndexNow does."""

import json
from threading import Event

import pytest
from standardwebhooks import Webhook

from indexwhen.pipelines.delivery import on_change
from indexwhen.pipelines.store import open_store
from tests.post import Post
from tests.rig import Reply, Server, page

SECRET = "whsec_c2VjcmV0cyBhcmUgYmVzdCBrZXB0IGxvbmc="
DAY = 86_400


class Program(Server):
    def __init__(self):
        super().__init__(lambda request: Reply(status=204))

    def take(self):
        """The paths in each post since the last call."""
        posts, self.requests[:] = [json.loads(request.body)["changes"] for request in self.requests], []
        return [["/" + change["url"].split("/", 3)[3] for change in changes] for changes in posts]


@pytest.fixture
def program():
    with Program() as program:
        yield program


@pytest.fixture
def post(rig, program):
    with open_store(rig.folder / "site.sqlite3") as store:
        post = Post(rig, store)
        post.settings = {"on_change": f"{program.url}/hook"}
        yield post


def test_a_runs_changes_are_one_signed_post(known, program):
    flags, env = ("--on-change", f"{program.url}/hook?token=hush", "--json"), {"INDEXWHEN_ON_CHANGE_SECRET": SECRET}
    known.edit("/p0")
    known.pages |= {"/new": page("New."), "/p1": Reply("", 410)}
    known.run(*flags, "--dry-run", env=env)
    result = known.run(*flags, env=env)
    (request,) = program.requests
    content = Webhook(SECRET).verify(request.body, request.headers)
    assert (content["type"], content["site"], result.json["posted"]) == ("pages.changed", f"{known.url}/", 3)
    assert [(each["url"].removeprefix(known.url), each["outcome"]) for each in content["changes"]] == [
        ("/new", "added"),
        ("/p0", "changed"),
        ("/p1", "removed"),
    ]
    revisions = dict(known.sql("SELECT url, revision FROM pages"))
    assert all(each["reason"] and each["revision"] == revisions[each["url"]] for each in content["changes"])
    assert content["changes"][1]["revision"]
    assert known.cli("submit", "/p2", *known.flags).sent == ["/p2"]
    known.run(*flags, env=env)
    assert len(program.requests) == 1
    assert not any(secret in json.dumps(known.events()) for secret in ("hush", SECRET))


def test_held_changes_are_posted_once_approved_and_never_if_discarded(known, program):
    env = {"INDEXWHEN_ON_CHANGE": program.url}
    for number in range(3):
        known.pages[f"/p{number}"] = page(f"{'All new words here. ' * (number + 1)}", f"Title {'abc'[number]}")
    known.run("--hold-max", "2", env=env, code=3)
    assert program.take() == []
    known.cli("discard", "/p0", *known.flags)
    known.cli("approve", "/p1", "--state", known.state, env=env)
    assert program.take() == [["/p1"]]
    known.cli("approve", *known.flags)
    known.run(env=env)
    assert program.take() == [["/p2"]]


def test_with_no_key_a_wave_is_still_held_and_earlier_changes_are_kept_for_one(rig, program):
    def keyless(*command):
        return rig.cli(*command, "--state", rig.state, env={"INDEXWHEN_ON_CHANGE": program.url})

    rig.fill(5)
    keyless("run", rig.url)
    rig.edit("/p0")
    assert (keyless("run", rig.url).err, program.take()) == ("", [["/p0"]])
    for number in range(4):
        rig.pages[f"/p{number}"] = page(f"{'All new words here. ' * (number + 1)}", f"Title {'abcd'[number]}")
    assert keyless("run", rig.url, "--hold-max", "2").code == 3
    keyless("discard")
    assert (rig.run("--on-change", program.url).sent, program.take()) == (["/p0"], [])


@pytest.mark.parametrize(("status", "code"), [(503, 0), (429, 0), (401, 1), (410, 1), (302, 1)])
def test_a_failed_post_is_repeated_under_its_id_while_indexnow_goes_on(post, program, status, code):
    program.answer = lambda request: Reply("", status, {"Location": "/elsewhere"})
    summary = post.deliver("/a")
    assert (summary.exit_code, len(summary.sent), summary.waiting) == (code, 1, 1)
    program.answer = lambda request: Reply()
    assert (post.deliver(after=59).exit_code, len(program.requests)) == (code, 1)
    summary = post.deliver(after=1)
    assert (summary.exit_code, summary.posted, summary.sent, summary.waiting) == (0, 1, [], 0)
    first, second = program.requests
    assert (first.body, first.headers["webhook-id"]) == (second.body, second.headers["webhook-id"])
    assert "webhook-signature" not in first.headers


def test_the_program_is_served_while_indexnow_fails_or_has_no_key(post, program):
    summary = post.deliver("/a", key=None)
    assert (summary.warnings, summary.waiting) == ([], 0)
    post.answer(503)
    post.deliver("/b")
    post.deliver("/a", after=1)
    post.answer(200)
    assert len(post.deliver(after=600).sent) == 2
    assert program.take() == [["/a"], ["/b"], ["/a"]]


def test_a_change_from_a_builds_plan_brings_its_own_revision(post, program):
    post.deliver()
    post.queue("/a", outcome="added", revision="abc-1")
    post.deliver()
    (change,) = json.loads(program.requests[0].body)["changes"]
    assert change == {"url": f"{post.rig.url}/a", "outcome": "added", "reason": "a word", "revision": "abc-1"}


def test_neither_waits_for_the_others_answer(post, program):
    posted, submitted = Event(), Event()
    program.answer = lambda request: posted.set() or Reply(status=200 if submitted.wait(10) else 500)
    post.rig.endpoint_answer = lambda urls: submitted.set() or Reply(status=200 if posted.wait(10) else 500)
    summary = post.deliver("/a")
    assert (len(summary.sent), summary.posted) == (1, 1)


def test_many_changes_go_in_several_posts_which_shrink_if_they_are_too_large(post, program, monkeypatch):
    monkeypatch.setattr(on_change, "MOST_CHANGES", 4)
    post.deliver(*(f"/{number}" for number in range(6)))
    assert list(map(len, program.take())) == [4, 2]
    program.answer = lambda request: Reply(status=413 if request.body.count(b'"url"') > 2 else 200)
    assert post.deliver(*(f"/{number}" for number in range(5))).posted == 5


def test_a_stuck_post_fails_the_run_until_it_is_discarded(post, program):
    program.answer = lambda request: Reply(status=500)
    post.deliver("/a")
    assert "stuck since" in post.deliver(after=DAY + 1).problems[0]
    post.give_up("/a")
    assert post.deliver().exit_code == 0


def test_changes_wait_for_a_secret_to_be_mended_and_a_week_for_the_setting(post, program):
    assert "base64" in post.deliver("/a", on_change_secret="whsec_").problems[0]
    assert "this one has not" in post.deliver("/b", on_change=None).warnings[0]
    post.deliver()
    assert program.take() == [["/a", "/b"]]
    post.deliver("/c", on_change=None)
    summary = post.deliver("/d", after=8 * DAY, on_change=None)
    assert (summary.warnings, summary.waiting) == ([], 0)
