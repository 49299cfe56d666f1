"""A wave waits for a person."""

import pytest


@pytest.fixture
def held(rig):
    rig.fill(60)
    rig.run()
    rig.edit(*(f"/p{number}" for number in range(55)))
    result = rig.run(code=3)
    assert result.sent == []
    assert "55 URLs are held" in result.err
    return rig


def test_held_changes_wait_until_approved(held):
    assert held.run(code=3).sent == []
    assert held.cli("approve", *held.flags).code == 0
    assert held.sql("SELECT count(*) FROM deliveries") == [(55,)]
    assert held.run().sent == []


def test_a_later_edit_is_not_stuck_behind_a_hold(held):
    for path in ("/p1", "/p59"):
        held.pages[path] = held.pages[path].replace("</p>", " A correction follows.</p>", 1)
    assert held.run(code=3).sent == ["/p1", "/p59"]
    assert held.cli("status", "--json", *held.flags).json["sites"][0]["held"] == 54


def test_approve_and_discard_by_pattern(held):
    assert held.cli("approve", "/p5*", *held.flags).sent == ["/p5", "/p50", "/p51", "/p52", "/p53", "/p54"]
    assert held.cli("discard", "--state", held.state).code == 0
    assert held.run().sent == []
    assert held.events("approved")
    assert held.events("discarded")


def test_approve_needs_no_configuration(held):
    assert held.cli("approve", "--state", held.state).code == 0
    assert len(held.run().sent) == 55


@pytest.mark.parametrize(
    ("edits", "flags", "code"),
    [(49, (), 0), (50, (), 3), (50, ("--no-hold",), 0), (50, ("--hold-share", "90%"), 0), (4, ("--hold-max", "3"), 3)],
)
def test_limits(rig, edits, flags, code):
    rig.fill(60)
    rig.run()
    rig.edit(*(f"/p{number}" for number in range(edits)))
    assert len(rig.run(*flags, code=code).sent) == (0 if code else edits)


def test_a_held_page_is_named_as_a_person_would_paste_it(held):
    host = held.url.removeprefix("http://")
    result = held.cli("approve", "/p1/", f"{host}/p2", f"{held.url}/p3?utm_source=x", f"{host}/p54*", "p4", *held.flags)
    assert (result.sent, result.err) == (["/p1", "/p2", "/p3", "/p4", "/p54"], "")
    result = held.cli("discard", "/p", "http://localhost:1/*", "/p6", *held.flags)
    assert "1 URL discarded; 49 still held" in result.out
    assert [line.split("'")[1] for line in result.err.splitlines()] == ["/p", "http://localhost:1/*"]
    assert "49 URLs discarded" in held.cli("discard", f"{held.url}*", *held.flags).out


def test_a_dry_run_lists_what_is_held(held):
    result = held.cli("approve", "/p54", "--dry-run", *held.flags)
    assert (result.sent, result.out.splitlines()[1:]) == ([], [f"  {held.url}/p54"])
    assert held.run("--json", code=3).json["held"] == 55
