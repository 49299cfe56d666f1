"""Settings from flags, variables and the file, and the sentence that a wrong one gets."""

import re
import socket

import pytest

from indexwhen.config.loading import load_sites
from indexwhen.config.locations import is_url, names_file
from indexwhen.config.options import SETTINGS
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.site import Site
from indexwhen.state import state_folder

URL = "https://example.com/"  # Only ever parsed.


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """The sites that result from a file's text, some variables and some flags."""
    monkeypatch.chdir(tmp_path)

    def load(file="", env=(), **flags):
        (tmp_path / "indexwhen.toml").write_bytes(file.encode() if isinstance(file, str) else file)
        for name, value in dict(env).items():
            monkeypatch.setenv(f"INDEXWHEN_{name}", value)
        return load_sites(flags)

    return load


def test_a_flag_beats_a_variable_which_beats_a_sites_table_which_beats_the_top_of_the_file(settings):
    file = f"""
        hold_min = 1
        hold_max = 1
        concurrency = 1
        timeout = 1
        [[site]]
        url = "{URL}"
        hold-max = 2
        concurrency = 2
        timeout = 2
    """
    (config,) = settings(file, {"CONCURRENCY": "3", "TIMEOUT": "3"}, timeout="4", hold=None, exclude=())
    assert (config.hold_min, config.hold_max, config.concurrency, config.timeout) == (1, 2, 3, 4)
    assert (config.hold, config.resend_after, config.endpoint) == (True, 600, "https://api.indexnow.org/indexnow")


def test_an_address_picks_its_own_table_however_it_is_spelt(settings):
    file = f'[[site]]\nurl = "{URL}"\nkey = "first-key"\n[[site]]\nurl = "docs.example.com"\nkey = "second-key"'
    assert [each.key for each in settings(file)] == ["first-key", "second-key"]
    for url, key in (("www.example.com", "first-key"), ("docs.example.com/v2", "second-key"), ("example.org", None)):
        assert [each.key for each in settings(file, url=url)] == [key]


def test_empty_secrets_and_the_variables_of_kubernetes_are_not_settings(settings):
    (config,) = settings(env={"KEY": "", "SERVICE_HOST": "x", "PORT_8787_TCP": "x", "URL": URL})
    assert (config.key, config.site.url) == (None, URL)


def test_the_state_folder_does_not_depend_on_the_working_directory(settings, tmp_path):
    assert state_folder(settings(url=URL)[0]).is_relative_to(tmp_path)
    file = tmp_path / "elsewhere/site.toml"
    file.parent.mkdir()
    file.write_text('state = "kept"')
    assert state_folder(settings(url=URL, config=file)[0]) == tmp_path / "elsewhere/kept"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(settings, encoding, newline):
    (config,) = settings(f'url = "{URL}"{newline}exclude = ["/café/*"]{newline}'.encode(encoding))
    assert config.exclude == ("/café/*",)


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        ("resend_after", "0", 0),
        ("resend_after", 90, 90),
        ("resend_after", "1h30m", 5400),
        ("resend_after", "10 Minutes", 600),
        ("resend_after", "30 secs 1 hour 2mins", 3750),
        ("resend_after", "1.5 days", 129_600),
        ("resend_after", 0.25, 0.25),
        ("resend_after", "2w", 1_209_600),
        ("hold_share", "25%", 0.25),
        ("hold_max", "10,000", 10_000),
        ("hold", "No", False),
        ("key", " 0123abcd\r\n", "0123abcd"),
        ("exclude", "/a/*\n/b/*", ("/a/*", "/b/*")),
        ("header", {"X-Token": "a: b"}, (("X-Token", "a: b"),)),
        ("endpoint", "Bing", "https://www.bing.com/indexnow"),
        ("endpoint", "yandex", "https://yandex.com/indexnow"),
        ("endpoint", "naver", "https://searchadvisor.naver.com/indexnow"),
        ("endpoint", "seznam", "https://search.seznam.cz/indexnow"),
        ("endpoint", "yep", "https://indexnow.yep.com/indexnow"),
        ("endpoint", "amazon", "https://indexnow.amazonbot.amazon/indexnow"),
    ],
)
def test_values_as_people_type_them(name, written, meant):
    assert SETTINGS[name].parse(written) == meant


@pytest.mark.parametrize(
    ("typed", "url", "folder"),
    [
        ("example.com", URL, "/"),
        (" HTTPS://Example.COM:443/index.html#top", URL, "/"),
        ("example.com/blog?utm_source=x", f"{URL}blog/", "/blog/"),
        ("example.com/maps/pages.xml.gz", f"{URL}maps/pages.xml.gz", "/"),
        ("example.com/sitemap/posts", f"{URL}sitemap/posts", "/"),
        ("example.com/?feed=rss2", f"{URL}?feed=rss2", "/"),
        ("bücher.example", "https://xn--bcher-kva.example/", "/"),
        ("localhost:8000", "http://localhost:8000/", "/"),
    ],
)
def test_addresses_as_people_type_them(typed, url, folder):
    site = Site.parse(typed)
    assert (site.url, site.folder) == (url, folder)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"file": "resend_afer = 1"}, "Did you mean resend_after?"),
        ({"env": {"ENDPIONT": "bing"}}, "Did you mean INDEXWHEN_ENDPOINT?"),
        ({"file": "[[sites]]"}, "Did you mean site?"),
        ({"file": "[[selectors]]\nignor = 'nav'"}, "Did you mean ignore?"),
        ({"file": "url = example.com"}, "is not valid TOML"),
        ({"file": "url = “example.com”"}, "straight quotes"),
        ({"file": "exclude = '/café'".encode("cp1252")}, "is not UTF-8"),
        ({"file": "hold = true\nhold_min =\xa05"}, "invisible no-break space"),
        ({"file": 'state = "C:\\Users"'}, "backslash goes in single quotes"),
        ({"file": "#" * 1_000_001}, "over 1,000,000 bytes"),
        ({"file": "a = " + "[" * 5000}, "is not valid TOML"),
        ({"file": "a = " + "1" * 5000}, "is not valid TOML"),
        ({"file": "[[site]]\nkey = 'first-key'"}, "needs a url"),
        ({"file": "[[site]]\nurl = 'a.example'\n[[site]]\nurl = 'www.a.example'", "url": None}, "one site twice"),
        ({"file": 'state = "C:\\temp"'}, "single quotes"),
        ({"file": "hold_min = 1\nhold-min = 2"}, "is given twice"),
        ({"config": "missing.toml"}, "cannot be read"),
        ({"config": " "}, "--config must be some text"),
        ({"url": None}, "No site was given"),
        ({"url": "ftp://example.com"}, "not a web address"),
        ({"url": "./public"}, "not a web address"),
        ({"url": "https://[example.com"}, "not a web address"),
        ({"url": "https://me:hunter22@example.com"}, "`auth` setting"),
        ({"url": "htps://me:hunter22@example.com"}, "`auth` setting"),
        ({"key": "hunter22_"}, "--key must be 8 to 128"),
        ({"key_location": "https://example.org/k.txt"}, "the site's own host"),
        ({"endpoint": "google"}, "one of indexnow, bing"),
        ({"endpoint": "https://me:hunter22@example.org/"}, "must not hold a user or password"),
        ({"resend_after": "-1"}, "--resend-after must be a duration"),
        ({"resend_after": "1h30"}, "must be a duration"),
        ({"resend_after": "2 months"}, "must be a duration"),
        ({"resend_after": "5ms"}, "must be a duration"),
        ({"resend_after": "999999999d"}, "at most 3,650 days"),
        ({"hold_share": "50"}, "such as 0.5 or 50%"),
        ({"state": "~nobody-at-all/state"}, "home folder"),
        ({"header": ("X-Token: hunter22\r\nHost: x",)}, "on one line"),
        ({"exclude": (r"\?page=",)}, "not a URL pattern"),
        ({"content": "main >"}, "not a CSS or XPath selector"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_setting_is_explained_without_its_secret(settings, given, words):
    with pytest.raises(UsageError, match=re.escape(words)) as raised:
        settings(**{"url": URL} | given)
    assert "hunter22" not in str(raised.value)


def test_misuse_is_one_sentence_and_exit_2(rig):
    (rig.folder / "file").touch()
    for flags in (["--key", "short"], ["--state", "file"], ["--state", "file/below"]):
        result = rig.run(*flags, code=2)
        assert re.fullmatch(r"Error: [^\n]+\.\n", result.err)
    assert rig.site.requests == []


def test_a_site_that_does_not_answer_is_one_sentence_and_exit_1(rig):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = rig.cli("run", f"127.0.0.1:{deaf.getsockname()[1]}", *rig.flags)
    assert result.code == 1
    assert re.fullmatch(r"Error: \S+ cannot be reached: [^\n]+\n", result.err)


@pytest.mark.parametrize(
    "typed",
    [
        "example.com",
        "www.example.co.uk/a.html",
        "пример.рф?a",
        "localhost",
        "db:8000/a",
        "[::1]:80",
        "10.0.0.1",
        "x://a",
    ],
)
def test_what_starts_with_a_scheme_or_a_host_is_a_url(typed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (is_url(typed), names_file(typed)) == (True, False)


@pytest.mark.parametrize(
    "typed", ["public", "about.html", "sitemap.xml.gz", "v1.2/notes", "./a.b", "/go?to=https://a.b", "C:\\a", "Help:Me"]
)
def test_anything_else_is_a_path(typed):
    assert (is_url(typed), names_file(typed)) == (False, True)


def test_a_folder_named_after_its_site_is_a_build_but_no_obstacle_to_a_run(settings, tmp_path):
    (tmp_path / "example.com").mkdir()
    (tmp_path / "public").mkdir()
    assert settings(url="example.com")[0].site.url == URL
    assert names_file("example.com")
    with pytest.raises(UsageError, match="is on this machine"):
        settings(url="public")
