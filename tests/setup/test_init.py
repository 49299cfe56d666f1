"""`indexwhen init`: a key, its file and the settings, with nothing overwritten."""

import codecs
import tomllib
from dataclasses import replace

import pytest

from indexwhen.config.loading import load
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.setup.start import set_up
from tests.rig import KEY

ONE_SITE = f'''\
# Our shop.
url = "https://shop.example/"  # The live one.
key = "{KEY}"
state = "state"
auth = "staff:password"
exclude = [
    "/cart/*",  # [[site]] in a comment
]
ignore = """
[data-ticker]
.clock
"""

[header]
X-Pass = "open-sesame"

[[selectors]]
pages = ["/blog/*"]
content = "article"
'''


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def init(folder, url, **flags):
    return set_up(dict.fromkeys(("config", "key", "key_location", "endpoint", "state")) | {"url": url} | flags, folder)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_new_user_gets_as_far_as_a_submission(rig):
    """With only the commands that each step names."""
    rig.fill(3)
    (rig.folder / "public").mkdir()
    made = rig.cli("init", rig.url, "--dir", "public", "--endpoint", f"{rig.endpoint.url}/indexnow")
    (key_file,) = (rig.folder / "public").iterdir()
    assert key_file.name == f"{key_file.read_text()}.txt"
    assert f"Publish the key file at {rig.url}/{key_file.name}" in made.out
    assert "never been run" in rig.cli("status").out

    unpublished = rig.cli("doctor")
    assert unpublished.code == 1
    assert "answers 404" in unpublished.out
    rig.files[f"/{key_file.name}"] = key_file.read_bytes()
    assert rig.cli("doctor").code == 0

    assert rig.cli("run").sent == []
    rig.edit("/p1")
    scheduled = made.out.splitlines()[-1].split()[1:]
    assert rig.cli(*scheduled, cwd="/").sent == ["/p1"]
    assert "{+" in rig.cli("why", "/p1").out


def test_a_site_in_a_folder_has_its_key_there(rig):
    rig.pages["/docs/a"] = "<p>A page.</p>"
    made = rig.cli("init", f"{rig.url}/docs", "--key", KEY, "--endpoint", rig.endpoint.url, "--json").json
    assert made["key_url"] == f"{rig.url}/docs/{KEY}.txt"
    rig.files = {f"/docs/{KEY}.txt": (rig.folder / f"{KEY}.txt").read_bytes()}
    assert rig.cli("submit", "/docs/a").sent == ["/docs/a"]
    assert made["key_url"].encode() in rig.endpoint.requests[0].body


def test_a_second_init_changes_nothing(folder):
    init(folder, "example.com")
    before = contents(folder)
    assert init(folder, "https://www.example.com/index.html").written == []
    with pytest.raises(UsageError, match="already has another `key`"):
        init(folder, "example.com", key=KEY)
    assert contents(folder) == before


def test_a_further_site_is_appended_with_a_key_of_its_own(folder):
    first = init(folder, "example.com")
    before = first.file.read_bytes()
    second = init(folder, "example.org")
    assert first.file.read_bytes().startswith(before)
    assert [each.key for each in load({})[1]] == [first.key_file.read_text(), second.key_file.read_text()]
    assert first.config.key != second.config.key


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.rstrip().encode(),
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("Our", "Café").encode("cp1252"),
    ],
    ids=["plain", "no last line end", "Notepad", "PowerShell", "Windows-1252"],
)
def test_a_file_about_one_site_keeps_its_meaning_and_its_secrets(folder, save):
    file = folder / "indexwhen.toml"
    file.write_bytes(save(ONE_SITE))
    (before,) = load({})[1]
    init(folder, "example.org")
    old, new = load({})[1]
    assert old == before
    assert (new.auth, new.header, new.exclude, new.ignore, new.selectors) == (None, (), (), (), ())
    assert new.key != KEY
    assert new.state == folder / "state"
    assert save("# The live one.\n").removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF16) in file.read_bytes()


def test_a_single_site_table_becomes_one_of_two(folder):
    (folder / "indexwhen.toml").write_text('[site]\nurl = "example.com"\n')
    init(folder, "example.org")
    assert [each.site.host for each in load({})[1]] == ["example.com", "example.org"]


def test_a_site_without_a_key_gets_one(folder):
    """A run with no key names plain `indexwhen init` as the cure."""
    (folder / "indexwhen.toml").write_text(
        f'[[site]]\nurl = "example.org"\n[site.header]\nA = "b"\n[[site]]\nurl = "example.com"\nkey = "{KEY}"\n'
    )
    before = load({})[1]
    done = init(folder, None)
    assert load({})[1] == [replace(before[0], key=done.key_file.read_text()), before[1]]


def test_a_key_from_the_environment_stays_out_of_the_file(folder, monkeypatch):
    monkeypatch.setenv("INDEXWHEN_KEY", KEY)
    monkeypatch.setenv("INDEXWHEN_URL", "example.com/docs")
    done = init(folder, None)
    site = {"url": "https://example.com/docs/", "key_location": "https://example.com/docs/indexnow-key.txt"}
    assert tomllib.loads(done.file.read_text()) == {"site": [site]}
    assert (folder / "indexnow-key.txt").read_text() == KEY


def test_a_dry_run_writes_nothing(folder):
    assert len(init(folder, "example.com", dry_run=True).written) == 2
    assert contents(folder) == {}


@pytest.mark.parametrize(
    ("files", "flags", "message"),
    [
        ({}, {"url": None}, "Give the site's address"),
        ({}, {"url": "not a site"}, "not a web address"),
        ({}, {"key": "short"}, "8 to 128"),
        ({}, {"key_location": "/keys/"}, "address of a file"),
        ({}, {"config": "missing/indexwhen.toml"}, "cannot be written"),
        ({"robots.txt": "User-agent: *"}, {"key_location": "/robots.txt"}, "holds something else"),
        ({"indexwhen.toml": "url = example.org"}, {}, "not valid TOML"),
        ({"indexwhen.toml": 'site = [{url = "example.org"}]'}, {}, "left as it is"),
    ],
)
def test_what_cannot_be_done_is_refused_before_anything_is_written(folder, files, flags, message):
    for name, text in files.items():
        (folder / name).write_text(text)
    before = contents(folder)
    with pytest.raises(UsageError, match=message):
        init(folder, **{"url": "example.com"} | flags)
    assert contents(folder) == before
