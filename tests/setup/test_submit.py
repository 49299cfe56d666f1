"""`indexwhen submit`: pages go by hand, through the outbox and the log."""

import json

import pytest

from indexwhen.pipelines.values.errors import UsageError
from indexwhen.setup.page_lists import pages_in
from tests.rig import KEY, Reply, Rig


def submit(rig, *arguments):
    return rig.cli("submit", *rig.flags, *arguments)


def test_pages_are_sent_logged_and_explained(known):
    result = submit(known, f"{known.url}/p0#top", "/p1/", "p1", "/never-listed", "--json")
    assert (result.code, result.sent) == (0, ["/never-listed", "/p0", "/p1"])
    (queued,), (submission,) = known.events("queued"), known.events("submission")
    assert sorted(queued["urls"]) == submission["urls"] == result.json["sent"]
    assert "because it was submitted by hand" in known.cli("why", "/never-listed", "--state", known.state).out
    assert known.run().sent == []


def test_a_dash_reads_pages_from_standard_input(known, tmp_path):
    (pages := tmp_path / "pages").write_text(f"# Edited\r\n/p0\r\n\r\n {known.url}/café \r\n", "utf-16")
    with pages.open("rb") as lines:
        assert known.cli("submit", *known.flags, "-", "/p1", stdin=lines).sent == ["/caf%C3%A9", "/p0", "/p1"]
    empty = submit(known, "-")
    assert (empty.code, empty.sent) == (0, [])
    preview = known.cli("submit", *known.flags, "/p2", env={"VERCEL_ENV": "preview"})
    assert (preview.code, preview.sent, known.sql("SELECT * FROM outbox")) == (0, [], [])


def test_all_sends_every_live_page_and_is_never_held(rig):
    rig.fill(60)
    rig.pages["/dead"] = Reply("Gone", 404)
    assert "No pages are known yet" in submit(rig, "--all").err
    rig.run()
    dry = submit(rig, "--all", "--dry-run", "--json")
    assert (len(dry.json["would_send"]), dry.sent, rig.sql("SELECT * FROM outbox")) == (60, [], [])
    assert submit(rig, "--all").sent == sorted(f"/p{number}" for number in range(60))


def test_it_works_before_any_run_and_does_not_spoil_the_baseline(rig):
    rig.fill(3)
    assert submit(rig, f"{rig.url}/p0").sent == ["/p0"]
    assert rig.run("--json").json["counts"]["baseline"] == 3


def test_what_cannot_go_now_waits_for_the_next_run(known):
    without_key = known.cli("submit", "/p0", "--state", known.state)
    assert (without_key.code, without_key.sent) == (0, [])
    assert "no key" in without_key.err
    assert submit(known, "/p1").sent == ["/p0", "/p1"]

    too_soon = submit(known, "/p1", "--resend-after", "1h")
    assert too_soon.sent == []
    assert "--resend-after" in too_soon.err

    key_file = known.files.pop(f"/{KEY}.txt")
    unpublished = submit(known, "/p2")
    assert (unpublished.code, unpublished.sent) == (1, [])
    assert KEY not in unpublished.out + unpublished.err
    known.files[f"/{KEY}.txt"] = key_file
    assert known.run().sent == ["/p1", "/p2"]


def test_one_wrong_page_stops_them_all(known):
    for arguments, message in (
        (["/p0", "https://example.org/"], "on none of these sites"),
        (["/p0", "/blog/*"], "not one page"),
        (["/p0", "--all"], "not both"),
    ):
        result = submit(known, *arguments)
        assert (result.code, result.sent) == (2, [])
        assert message in result.err
    assert known.sql("SELECT * FROM outbox") == []


def test_each_page_goes_with_its_own_sites_key(rig, tmp_path):
    with Rig(tmp_path) as other:
        other.files = {"/other-key.txt": "other-key"}
        (tmp_path / "indexwhen.toml").write_text(
            f'endpoint = "{rig.endpoint.url}"\n[[site]]\nurl = "{rig.url}"\nkey = "{KEY}"\n'
            f'[[site]]\nurl = "{other.url}"\nkey = "other-key"\n'
        )
        assert "several sites" in rig.cli("submit", "/a").err
        assert rig.cli("submit", f"{rig.url}/a", f"{other.url}/b").sent == ["/a", f"{other.url}/b"]
        assert [b"other-key" in request.body for request in rig.endpoint.requests] == [False, True]


A, B = "https://example.com/a", "https://example.com/b?x=1,2"


@pytest.mark.parametrize(
    "saved",
    [
        f"{A}\n{B}",
        f"\ufeffURL\r\n{A}\r\n\r\n{B}\r\n",
        f'URL\r\n{A},2026-01-01\r\n"{B}",2026-01-02\r\n',
        f'Pages of March\n\nTitle,Address,Type,Canonical\n"Jugs, blue",{A},text/html,/c\n,,,\nPots,"{B}",text/html,/d',
        f"sep=;\nSeite;Klicks\n{A};12\n{B};3",
        f"1\t{A}\tNew\n2\t{B}\t",
        f"- <{A}>  # New\n- {B} 2026-01-01",
    ],
)
def test_a_list_is_read_as_people_save_it(saved):
    assert pages_in(saved) == [A, B]


@pytest.mark.parametrize(
    ("saved", "line"),
    [
        (f"{A},12\n{A}/c,3", 1),
        (f"Old,New\n{A},{A}/c", 2),
        (f"{A}\n\nTotal", 3),
        (f"{A} is new", 1),
        ("Nothing at all", 1),
    ],
)
def test_a_line_in_doubt_is_named(saved, line):
    with pytest.raises(UsageError, match=f"Line {line} "):
        pages_in(saved)


def test_a_key_is_changed_with_urls_waiting(known):
    known.endpoint_answer = lambda urls: Reply("", 429, {"Retry-After": "3600"})
    assert submit(known, "/p0").sent == []
    known.endpoint_answer = lambda urls: Reply()
    early = known.run("--key", "a-new-key", code=1)
    assert (early.sent, "key file" in early.err) == ([], True)
    known.files = {"/a-new-key.txt": "a-new-key"}
    assert known.run("--key", "a-new-key").sent == ["/p0"]
    assert json.loads(known.endpoint.requests[-1].body)["key"] == "a-new-key"
