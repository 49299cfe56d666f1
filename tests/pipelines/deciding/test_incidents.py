"""Listed pages that leave the index by accident."""

import pytest

from tests.rig import Reply, page

DAY = 86400
HIT = [f"/p{number}" for number in range(6)]


def with_head(tag):
    return lambda html: html.replace("</head>", f"{tag}</head>")


TROUBLES = {
    "noindex": with_head('<meta name="robots" content="noindex">'),
    "gone": lambda _: Reply("Not here", 404),
    "failing": lambda _: Reply("Oops", 501),
    "redirect": lambda _: Reply("", 301, {"Location": "/elsewhere"}),
    "canonical": with_head('<link rel="canonical" href="https://staging.example/">'),
    "notice": lambda _: page("Palaamme pian.", "Huoltokatko"),
}


@pytest.fixture
def site(rig):
    rig.fill(14)
    rig.files["/elsewhere"] = page("Another place.", "Elsewhere")
    rig.run()
    return rig


def strike(rig, kind, paths=HIT):
    if kind == "disallowed":
        rig.files["/robots.txt"] = "User-agent: *\n" + "".join(f"Disallow: {path}$\n" for path in paths)
    else:
        rig.files |= {path: TROUBLES[kind](rig.pages[path]) for path in paths}


def test_a_notice_under_each_pages_own_heading_is_an_incident_on_five_pages_and_an_edit_on_four(site):
    def veil(paths):
        site.files |= {path: page("Kirjaudu sisään nähdäksesi tämän sisällön.", f"Title of {path}") for path in paths}

    veil(HIT[:4])
    assert site.run().sent == HIT[:4]
    veil([f"/p{number}" for number in range(6, 11)])
    result = site.run("--json", code=3)
    assert (result.sent, incidents(result)) == ([], [("notice", "started", 5)])


def test_a_key_page_that_collapses_alone_is_an_incident_in_any_language(site):
    site.pages["/p1"] = whole = page("The kiln is fired on Fridays. " * 12, "Firings")
    site.run()
    site.pages["/p1"] = "<title>Geschlossen</title><p>Wir sind gleich wieder da."
    result = site.run("--json", "--key-pages", "/p1", code=3)
    assert (result.sent, incidents(result)) == ([], [("notice", "started", 1)])
    site.pages["/p1"] = whole
    assert site.run("--key-pages", "/p1").sent == []


def mend(rig, paths=(*HIT, "/robots.txt")):
    for path in paths:
        rig.files.pop(path, None)


def incidents(result):
    return [(each["kind"], each["state"], each["pages"]) for each in result.json["incidents"]]


@pytest.mark.parametrize("kind", [*TROUBLES, "disallowed"])
def test_an_accident_is_never_announced_and_loses_no_edit(site, kind):
    strike(site, kind)
    result = site.run("--json", code=3)
    assert (result.sent, incidents(result), result.json["held"]) == ([], [(kind, "started", 6)], 6)
    site.edit("/p1", "/p9")
    strike(site, kind)
    site.pages["/new"] = page("A new page.")
    result = site.run("--quiet", code=3)
    assert (result.sent, "6 listed pages" in result.err) == (["/new", "/p9"], True)
    mend(site)
    result = site.run("--json")
    assert (result.sent, incidents(result)) == (["/p1"], [(kind, "ended", 6)])
    assert [each["state"] for each in site.events("incident")] == ["started", "ended"]


@pytest.mark.parametrize(
    ("kind", "answer"),
    [("noindex", "approve"), ("gone", "wait"), ("failing", "approve"), ("notice", "wait"), ("disallowed", "wait")],
)
def test_what_is_meant_is_sent_and_so_is_its_end(site, kind, answer):
    strike(site, kind)
    site.run(code=3)
    if answer == "approve":
        assert site.cli("approve", *site.flags).sent == HIT
    else:
        site.sql("UPDATE incidents SET started = started - ?", 3 * DAY)
        assert site.run().sent == HIT
    result = site.run("--json")
    assert (result.sent, result.json["incidents"]) == ([], [])
    mend(site)
    assert site.run("--hold-max", "2").sent == HIT
    assert site.sql("SELECT * FROM incident_pages") == []


def test_pages_that_are_back_straight_after_the_approval_are_sent_again(site):
    strike(site, "noindex")
    (incident,) = site.run("--json", code=3).json["incidents"]
    assert site.cli("approve", "--cause", incident["id"], "--always", *site.flags).code == 2
    assert site.cli("approve", "--cause", incident["id"], *site.flags).sent == HIT
    mend(site)
    assert site.run().sent == HIT


def test_a_discarded_incident_is_not_raised_again(site):
    strike(site, "gone")
    site.run(code=3)
    assert site.cli("discard", *site.flags).code == 0
    assert [site.run().sent for _ in range(2)] == [[], []]


def test_without_holds_the_removals_go_at_once(site):
    strike(site, "noindex")
    result = site.run("--no-hold", "--json")
    assert (result.sent, incidents(result)) == (HIT, [("noindex", "started", 6)])
    mend(site)
    result = site.run("--no-hold", "--json")
    assert (result.sent, incidents(result)) == (HIT, [("noindex", "ended", 6)])


def test_the_home_page_or_a_key_page_is_enough(rig):
    rig.fill(4)
    rig.pages["/"] = page("Welcome.", "Home")
    rig.run()
    strike(rig, "noindex", ["/"])
    strike(rig, "gone", ["/p1"])
    strike(rig, "redirect", ["/p2"])
    result = rig.run("--key-pages", "/p1*", "--json", code=3)
    assert (result.sent, sorted(incidents(result))) == (["/p2"], [("gone", "started", 1), ("noindex", "started", 1)])


def test_an_incident_grows_shrinks_and_lasts_until_its_last_page_is_mended(site):
    strike(site, "gone")
    site.run(code=3)
    strike(site, "gone", ["/p6"])
    assert incidents(site.run("--json", code=3)) == [("gone", "changed", 7)]
    del site.pages["/p6"]
    result = site.run("--json", code=3)
    assert (result.sent, incidents(result)) == (["/p6"], [("gone", "changed", 6)])
    mend(site, HIT[1:])
    assert site.run(code=3).sent == []
    mend(site, HIT[:1])
    assert site.run().sent == []


def test_a_change_that_waits_is_not_sent_while_its_page_is_in_an_accident(site):
    site.edit("/p0")
    site.cli("run", site.url, "--state", site.state)
    strike(site, "noindex")
    assert site.run(code=3).sent == []
    mend(site)
    assert site.run().sent == ["/p0"]


def test_a_page_that_is_added_under_a_staging_robots_txt_is_news_later(site):
    site.pages["/new"] = page("A new page.")
    site.files["/robots.txt"] = "User-agent: *\nDisallow: /"
    assert site.run(code=3).sent == []
    mend(site)
    assert site.run().sent == ["/new"]
    assert "Disallow: /" in site.cli("why", "/new", "--json", "--state", site.state).out
