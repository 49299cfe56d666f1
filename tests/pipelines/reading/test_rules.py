"""Selectors, patterns, and changing the rules."""

from tests.rig import page
from tests.sites import deploy, post


def boxed(number, box="Tip", text=""):
    return post(number, text=text, after=f"<div class='box'>{box} for page {number}</div>")


def test_new_selectors_send_no_wave_and_lose_no_edit(rig):
    deploy(rig, 6, boxed)
    rig.run()
    for number, flags in enumerate([("--ignore", ".box"), ("--content", "//div[@class='text']"), ()]):
        rig.pages[f"/p{number}"] = boxed(number, text="<p>More.</p>")
        assert rig.run(*flags).sent == [f"/p{number}"]


def test_a_new_format_version_sends_no_wave_and_loses_no_edit(known):
    known.sql("UPDATE pages SET fingerprint = 'made by older rules', quick = x'00', rules = 'older'")
    known.edit("/p2")
    assert known.run().sent == ["/p2"]
    assert known.sql("SELECT count(*) FROM pages WHERE rules = 'older' OR length(fingerprint) != 64") == [(0,)]


def test_selectors_apply_by_pattern(rig):
    (rig.folder / "indexwhen.toml").write_text('[[selectors]]\npages = ["/p1"]\nignore = [".box"]\n')
    deploy(rig, 6, boxed)
    rig.run()
    rig.pages |= {"/p1": boxed(1, "Advice"), "/p2": boxed(2, "Warning")}
    assert rig.run().sent == ["/p2"]


def test_a_content_selector_that_stops_matching_is_reported(rig):
    deploy(rig, 6, post)
    rig.run("--content", ".text")
    rig.pages["/p1"] = post(1).replace("class='text'", "class='body'")
    result = rig.run("--content", ".text")
    assert (result.sent, rig.outcome("/p1")) == ([], "unknown")
    assert "/p1: the `content` setting matches nothing on it" in result.err
    rig.pages["/p1"] = post(1)
    assert rig.run("--content", ".text").sent == []


def test_an_ignore_selector_that_matches_nothing_is_reported(rig):
    deploy(rig, 3, post)
    assert ".nowhere" in rig.run("--ignore", ".nowhere").err


def test_a_widened_filter_is_a_baseline(rig):
    rig.fill(4)
    rig.pages["/drafts/a"] = page("A draft.")
    rig.run("--exclude", "/drafts/*")
    rig.edit("/drafts/a", "/p1", "/p2")
    assert rig.run("--include", "/p1").sent == ["/p1"]
    assert rig.run().sent == ["/p2"]
    assert rig.outcome("/drafts/a") == "baseline"
