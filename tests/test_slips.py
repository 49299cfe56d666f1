"""What people mistype."""

import pytest


def test_a_mistyped_first_address_is_forgotten(rig):
    rig.fill(3)
    rig.cli("run", rig.url.replace("http:", "https:") + "/sitmap.xml", *rig.flags)
    rig.run()
    assert rig.cli("status", *rig.flags).out.startswith(f"{rig.url}/\n")
    assert rig.cli("submit", "/unlisted", *rig.flags).sent == ["/unlisted"]


@pytest.mark.parametrize("typed", ["public", "public/sitemap.xml", "sitemap.xml"])
def test_a_file_or_folder_is_not_taken_for_a_host(rig, typed):
    (rig.folder / "public").mkdir()
    (rig.folder / "public/sitemap.xml").touch()
    (rig.folder / "sitemap.xml").touch()
    result = rig.cli("audit", typed)
    assert (result.code, "is on this machine" in result.err) == (2, True)


def test_a_folder_named_after_the_site_does_not_hide_it(rig):
    rig.fill(2)
    (rig.folder / (host := rig.url.removeprefix("http://"))).mkdir()
    assert "2 baseline" in rig.cli("run", host, *rig.flags).out


@pytest.mark.parametrize(("typed", "meant"), [("stauts", "status"), ("example.com", "run example.com")])
def test_a_mistyped_command_gets_a_suggestion(rig, typed, meant):
    result = rig.cli(typed)
    assert (result.code, f"Did you mean '{meant}'?" in result.err) == (2, True)


def test_the_command_in_a_warning_names_the_dead_pages(known):
    known.pages["/p1"] = None
    advice = known.run().err.split("`")[1].split()[1:]
    assert f"{known.url}/p1" in known.cli(*advice, *known.flags).out
