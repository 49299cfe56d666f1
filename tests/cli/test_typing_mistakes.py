"""What people mistype."""

from pathlib import Path

import pytest

from indexwhen.config.loading import load
from indexwhen.pipelines.values.errors import UsageError
from tests.rig import page


def test_a_mistyped_first_address_is_forgotten(rig):
    rig.fill(3)
    rig.cli("run", rig.url.replace("http:", "https:") + "/sitmap.xml", *rig.flags)
    rig.run()
    status = rig.cli("status", *rig.flags).out
    assert status.splitlines()[1].startswith(f"{rig.url}/ ")
    assert "sitmap" not in status
    assert rig.cli("submit", "/unlisted", *rig.flags).sent == ["/unlisted"]


@pytest.mark.parametrize(
    ("command", "typed"), [("run", "public"), ("audit", "public/sitemap.xml"), ("audit", "sitemap.xml")]
)
def test_a_file_or_folder_is_not_taken_for_a_host(rig, command, typed):
    (rig.folder / "public").mkdir()
    (rig.folder / "public/sitemap.xml").touch()
    (rig.folder / "sitemap.xml").touch()
    result = rig.cli(command, typed)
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


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        ("exclude", "/a/*,/b/*", ("/a/*", "/b/*")),
        ("exclude", "/a/*, *.pdf /b", ("/a/*", "*.pdf", "/b")),
        ("exclude", "/a,b c/*", ("/a,b c/*",)),
        ("exclude", "/tags/*,*", ("/tags/*,*",)),
        ("branch", "main, live", ("main", "live")),
        ("environment", "Live site,production", ("Live site", "production")),
    ],
)
def test_values_that_share_a_line(monkeypatch, name, written, meant):
    monkeypatch.setenv(f"INDEXWHEN_{name.upper()}", written)
    assert getattr(load({})[0], name) == meant


def test_a_variable_in_a_path_is_expanded(monkeypatch, tmp_path):
    monkeypatch.setenv("INDEXWHEN_STATE", "$HOME/state")
    assert load({})[0].state == tmp_path / "state"


def test_a_sitemap_setting_is_sent_to_url(monkeypatch):
    monkeypatch.setenv("INDEXWHEN_SITEMAP", "http://127.0.0.1/sitemap.xml")
    with pytest.raises(UsageError, match="Did you mean INDEXWHEN_URL"):
        load({})


def test_a_path_names_one_of_two_folders_of_a_host(rig):
    rig.pages = {f"/{folder}/a": page(f"The {folder}.") for folder in ("docs", "blog")}
    for folder in ("docs", "blog"):
        rig.run(path=f"/{folder}/")
    assert rig.cli("submit", "/docs/a", *rig.flags).sent == ["/docs/a"]
    assert rig.cli("submit", "/a", *rig.flags).code == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line(known):
    with Path("/dev/full").open("w") as full:
        result = known.cli("status", *known.flags, stdout=full)
    assert (bool(result.code), "No space left" in result.err) == (True, True)
