"""`indexwhen doctor`: each failure is found, and comes with its cure."""

import re
from itertools import count

import pytest

from tests.browser import needs_chromium
from tests.rig import KEY, Reply, index, page, urlset
from tests.search_console import SearchConsoleStandIn

SHELL = "<html><body><div id='root'></div><script>root.innerHTML = '<h1>Hello</h1><p>' + location.pathname</script>"


def doctor(rig, *flags, code):
    """What is amiss, by the name of the check."""
    result = rig.cli("doctor", rig.url, *rig.flags, "--json", *flags)
    checks = result.json["sites"][0]["checks"]
    faults = [check for check in checks if check["result"] != "ok"]
    assert result.code == code, checks
    assert all(check["cure"] for check in faults)
    assert KEY not in result.out
    assert rig.endpoint.requests == []
    return {check["name"]: f"{check['result']}: {check['message']} {check['cure']}" for check in faults}


def test_a_good_set_up_passes_with_few_requests_and_stores_nothing(rig):
    rig.fill(300)
    rig.files[f"/{KEY}.txt"] = f"\ufeff{KEY}\r\n"
    assert doctor(rig, code=0) == {}
    assert len(rig.site.requests) < 30
    assert not rig.state.exists()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (KEY.encode("utf-16"), "UTF-16"),
        (page("The home page, for any address."), "answers with a web page"),
        (KEY.upper(), "holds another key"),
        (f'key = "{KEY}"', "holds more than the key"),
        (Reply("", 403), "engines have no login"),
    ],
    ids=["UTF-16", "catch-all", "other key", "extra text", "login"],
)
def test_a_wrong_key_file_is_named_by_its_cause(rig, answer, cause):
    rig.files[f"/{KEY}.txt"] = answer
    assert cause in doctor(rig, code=1)["key file"]


def test_faults_are_all_told_at_once(rig):
    rig.fill(2)
    rig.files |= {"/sitemap.xml": index(f"{rig.url}/a.txt", f"{rig.url}/b.xml"), "/a.txt": f"{rig.url}/p0"}
    rig.files["/keys/key.txt"] = KEY
    rig.pages["/p0"] = Reply("", 500)
    rig.state.write_text("a file")
    found = doctor(rig, "--key-location", "/keys/key.txt", code=1)
    assert found.keys() == {"state", "sitemaps", "key scope", "pages"}
    assert "is a file" in found["state"]
    assert "/b.xml" in found["sitemaps"]
    assert "/p0" in found["key scope"]
    assert "500" in found["pages"]


@pytest.mark.parametrize(
    "wall",
    [Reply("", 403, {"cf-mitigated": "challenge"}), "<h1>Checking your browser</h1>", page("Please sign in.")],
    ids=["challenge", "notice", "all alike"],
)
def test_a_bot_wall_fails(rig, wall):
    rig.pages = dict.fromkeys(("/a", "/b", "/c"), wall)
    assert "user agent" in doctor(rig, code=1)["bot walls"]


def test_a_few_odd_pages_are_warnings_even_in_a_small_folder(rig):
    rig.fill(100)
    visits = count()
    rig.pages["/live/now"] = lambda _: page("Steady.", after=f"<p class='visitors'>Visitor {next(visits)}</p>")
    rig.pages["/old/gone"] = Reply("", 404)
    found = doctor(rig, code=0)
    assert "/live/now, in: main p.visitors" in found["steadiness"]
    assert "/old/gone" in found["pages"]
    assert "steadiness" not in doctor(rig, "--ignore", ".visitors", code=0)


def test_left_out_pages_are_not_fetched(rig):
    rig.fill(3)
    assert "Every listed page is skipped" in doctor(rig, "--exclude", "/p*", code=1)["sitemaps"]
    assert not any(request.path.startswith("/p") for request in rig.site.requests)


def test_a_lost_or_damaged_store_fails(known):
    (store,) = known.state.glob("*.sqlite3")
    known.pages = {}
    data = store.read_bytes()
    store.write_bytes(data[:8192] + b"\xff" * (len(data) - 8192))
    assert "damaged" in doctor(known, code=1)["state"]
    store.unlink()
    assert "is missing" in doctor(known, code=1)["state"]


def test_a_site_that_is_down_fails(rig):
    rig.site.__exit__()
    assert re.search("cannot be reached.* Check the address", doctor(rig, code=1)["sitemaps"])


@pytest.mark.parametrize(
    ("answer", "cure"),
    [
        (Reply("", 401), "set `auth`"),
        (Reply("", 403, {"cf-mitigated": "challenge"}), "firewall or CDN"),
        (urlset("https://staging.example/a"), "public address"),
        (Reply("", 404), "Publish a sitemap"),
    ],
    ids=["login", "wall", "staging", "none"],
)
def test_each_fault_of_a_sitemap_has_its_own_cure(rig, answer, cure):
    rig.files["/sitemap.xml"] = answer
    checks = rig.cli("doctor", rig.url, *rig.flags, "--json").json["sites"][0]["checks"]
    assert cure in next(each["cure"] for each in checks if each["result"] == "failed")


@needs_chromium
def test_pages_that_need_a_browser_get_one(rig):
    rig.pages["/app"] = SHELL
    assert "Chromium" in doctor(rig, "--chromium", "missing", code=1)["pages"]
    assert doctor(rig, code=0) == {}


def test_the_access_to_google_is_checked(rig):
    with SearchConsoleStandIn(rig.folder, f"{rig.url}/") as google:
        rig.env["INDEXWHEN_GOOGLE_ENDPOINT"] = google.url
        assert "google" not in doctor(rig, "--google-key", google.key_file, code=1)
        google.properties.clear()
        assert "add it there as a user" in doctor(rig, "--google-key", google.key_file, code=1)["google"]
