"""Sites with no sitemap, or with one that lacks pages."""

import calendar
import re
from collections import Counter
from random import Random
from urllib.parse import parse_qs, urlsplit

import pytest

from indexwhen.pipelines.reading.page import read_only_links
from tests.drill.story import Story, play
from tests.rig import KEY, Reply, Rig, Server, page, urlset

NOINDEX = '<meta name="robots" content="noindex, nofollow">'
WORDS = ("amber", "birch", "cedar", "dune", "ember", "fjord", "glade", "heath", "inlet", "knoll", "larch", "marsh")


def article(name, *links, head=""):
    entries = "".join(f'<li><a href="{link}">See {link}</a></li>' for link in links)
    return page(f"<p>{' '.join(Random(name).choices(WORDS, k=20))}.</p><ul>{entries}</ul>", f"About {name}", head)


def write(rig, path, *links, head=""):
    rig.pages[path] = article(path, *links, head=head)


def asked(rig, prefix="/"):
    return [each.path for each in rig.site.requests if each.path.startswith(prefix)]


def tracked(rig):
    rows = rig.sql("SELECT url FROM pages WHERE state = 'live' AND outcome != 'delisted'")
    return {url.removeprefix(rig.url) for (url,) in rows}


def generate(rig, prefix, answer):
    """Every address with this prefix is answered by `answer(path, query)`."""
    before = rig.site.answer

    def serve(request):
        if not request.path.startswith(prefix):
            return before(request)
        parts = urlsplit(request.path)
        return Reply(answer(parts.path, {name: values[0] for name, values in parse_qs(parts.query).items()}))

    rig.site.answer = serve


@pytest.fixture
def site(rig):
    """The home page leads to /hub, and that to eight pages."""
    rig.files["/sitemap.xml"] = Reply("", 404)
    leaves = [f"/w/{number}" for number in range(8)]
    for path in leaves:
        write(rig, path)
    write(rig, "/hub", *leaves)
    write(rig, "/", "/hub")
    return rig


def test_pages_come_change_and_go(site):
    first = site.run()
    assert "found by their links" in first.err
    assert (first.sent, tracked(site)) == ([], set(site.pages))
    write(site, "/hub", "/w/0", "/w/1", "/w/2", "/new")
    write(site, "/new", "/newer")
    write(site, "/newer")
    site.edit("/w/0", "/w/7")
    for number in (2, 3):
        del site.pages[f"/w/{number}"]
    result = site.run("--json")
    assert result.sent == ["/hub", "/new", "/newer", "/w/0", "/w/2", "/w/3"]
    assert result.json["reasons"][f"{site.url}/new"] == "added: it is newly linked"
    assert site.outcome("/w/6") == site.outcome("/w/7") == "delisted"
    sitemap = site.cli("sitemap", "--state", site.state).out
    dated = {path: bool(date) for path, date in re.findall(r"<loc>http://[^/]+(.*?)</loc>(<lastmod>)?", sitemap)}
    assert dated == {"/": False, "/w/1": False, "/hub": True, "/new": True, "/newer": True, "/w/0": True}
    assert site.run().sent == []

    write(site, "/", "/hub", "/w/6", "/w/7")
    assert site.run().sent == ["/", "/w/7"]
    assert site.outcome("/w/6") == "unchanged"


def test_a_304_keeps_the_links(site):
    def cached(body):
        headers = {"ETag": f'"{hash(body)}"'}
        return lambda request: Reply(*(("", 304) if "if-none-match" in request.headers else (body, 200)), headers)

    for number in range(40):
        write(site, f"/c/{number}", f"/c/{min(number + 1, 39)}")
    write(site, "/", "/hub", "/c/0")
    site.pages = {path: cached(body) for path, body in site.pages.items()}
    site.run()
    assert site.run("--json").json["counts"]["unchanged"] == 50
    assert sum("if-none-match" in each.headers for each in site.site.requests) == 30


def test_what_the_baseline_could_not_reach_is_a_baseline(site):
    hub, site.pages["/hub"] = site.pages["/hub"], Reply("", 403)
    site.run()
    site.pages["/hub"] = hub
    assert (site.run().sent, tracked(site)) == ([], set(site.pages))


@pytest.mark.parametrize(
    "strike",
    [
        lambda body: Reply("", 404),
        lambda body: body.replace("</head>", f"{NOINDEX}</head>"),
        lambda body: page("Palaamme pian.", "Huoltokatko"),
    ],
)
def test_an_accident_that_takes_the_links_with_it_is_still_an_incident(site, strike):
    site.run()
    pages, site.pages = site.pages, {path: strike(body) for path, body in site.pages.items()}
    for _ in range(2):
        result = site.run("--json", code=None)
        assert (result.sent, [each["pages"] for each in result.json["incidents"]]) == ([], [10])
    site.pages = pages
    assert (site.run().sent, tracked(site)) == ([], set(pages))


def test_pages_that_go_with_their_links_are_no_incident(site):
    site.run()
    site.pages = {"/": article("/")}
    assert len(site.run().sent) == 10


@pytest.mark.parametrize(
    "flags", [("--only", "/hub"), ("--only", "/hub/new"), ("--sweep", "30d", "--key-pages", "/hub")]
)
def test_a_partial_run_follows_new_links_at_once(site, flags):
    site.run()
    write(site, "/hub", *(f"/w/{number}" for number in range(7)), "/hub/new")
    write(site, "/hub/new")
    del site.pages["/w/7"]
    assert site.run(*flags).sent == ["/hub", "/hub/new", "/w/7"]
    assert site.run().sent == []


def test_a_feed_leads_to_pages_that_nothing_links_to(site):
    def feed(*paths):
        items = "".join(f"<item><link>{site.url}{path}</link></item>" for path in paths)
        site.files["/feed"] = f'<rss version="2.0"><channel>{items}</channel></rss>'

    write(site, "/", "/hub", head='<link rel="alternate" type="application/rss+xml" href="/feed">')
    for path in ("/old", "/new"):
        write(site, path)
    feed("/old")
    site.run()
    feed("/new", "/old")
    assert site.run().sent == ["/new"]
    site.files["/feed"] = Reply("", 404)
    assert "The feed" in site.run().err
    assert tracked(site) == set(site.pages)


def test_a_sitemap_that_appears_takes_over_and_may_not_vanish(site):
    site.run()
    site.files["/sitemap.xml"] = site.cli("sitemap", "--state", site.state).out
    assert "found by their links" in site.run().err
    site.fill(30)
    del site.files["/sitemap.xml"]
    result = site.run()
    assert (result.sent, result.err, site.outcome("/p1")) == ([], "", "baseline")
    site.files["/sitemap.xml"] = Reply("", 404)
    assert site.run(code=1).sent == []
    assert site.cli("doctor", site.url, *site.flags).code == 1


def test_it_keeps_to_its_folder_and_to_what_it_is_allowed(site):
    with Server(lambda request: Reply()) as other:
        site.files["/robots.txt"] = "User-agent: *\nDisallow: /docs/closed"
        write(site, "/docs/", "/hub", other.url, "closed", "a", "b", "copy", "logo.png", "data")
        site.pages["/docs/"] += '<a rel="ugc nofollow" href="out">Out</a><form action="buy"><button>Buy</button></form>'
        write(site, "/docs/a", "behind", head='<meta name="robots" content="nofollow">')
        site.pages["/docs/b"] = Reply(article("b", "behind"), headers={"X-Robots-Tag": "nofollow"})
        write(site, "/docs/copy", head='<link rel="canonical" href="a">')
        site.pages["/docs/data"] = Reply("{}", headers={"Content-Type": "application/json"})
        write(site, "/docs/closed")
        site.run(path="/docs/")
        assert other.requests == []
    pages = {path for path in asked(site) if "sitemap" not in path} - {"/robots.txt"}
    assert pages == {"/docs/", "/docs/a", "/docs/b", "/docs/copy", "/docs/data"}
    assert tracked(site) == {"/docs/", "/docs/a", "/docs/b"}
    del site.files["/robots.txt"]
    assert site.run(path="/docs/").sent == []
    assert "/docs/closed" in tracked(site)


def test_a_home_page_that_is_not_included_is_still_read(site):
    site.run("--include", "/hub", "--include", "/w/*")
    assert tracked(site) == set(site.pages) - {"/"}


def test_a_calendar_ends(site):
    def month(path, query):
        year, number = divmod(now := int(path.split("/")[2]), 12)
        links = f'<a href="/events/{now - 1}">Earlier</a> <a href="/events/{now + 1}">Later</a>'
        days = "".join(f'<a href="/events/{now}/{day}">{day}</a> ' for day in range(1, 29))
        return page(f"<p>No events.</p><p>{links}</p><p>{days}</p>", f"{calendar.month_name[number + 1]} {year} {path}")

    generate(site, "/events/", month)
    write(site, "/", "/hub", "/events/24300")
    assert f"such as {site.url}/events/" in site.run().err
    assert (count := len(asked(site, "/events/"))) < 500
    assert site.run().sent == []
    assert len(asked(site, "/events/")) == count


def test_facets_and_sort_orders_end_and_pages_of_a_list_do_not(site):
    def listing(path, query):
        number, step = int(query.get("page", 1)), -1 if "sort" in query else 1
        items = [f"/item/{each}" for each in range(180)][::step][number * 3 - 3 : number * 3]
        views = [query | {name: value} for name in ("sort", "colour", "size", "make") for value in "abc"]
        views += [query | {"page": number + 1}] * (number < 60)
        menu = "".join(f'<a href="?{"&".join(f"{k}={v}" for k, v in each.items())}">Go</a>' for each in views)
        return article("shop", *items).replace("</nav>", f"{menu}</nav>")

    generate(site, "/shop", listing)
    generate(site, "/item/", lambda path, query: article(path))
    write(site, "/", "/shop")
    site.run()
    assert {f"/item/{each}" for each in range(180)} | {f"/shop?page={each}" for each in range(2, 61)} <= tracked(site)
    assert len(asked(site)) < 2 * 240
    assert site.run().sent == []


def test_a_wiki_is_read_without_its_histories(site):
    def wiki(path, query):
        if query.keys() != {"page_id"}:
            return article("a history", f"?oldid={int(query.get('oldid', 0)) + 1}", head=NOINDEX)
        name = int(query["page_id"])
        onward = [f"?page_id={each}" for each in (name * 2, name * 2 + 1) if each < 100]
        return article(str(name), f"?action=history&page_id={name}", f"?oldid={name}", f"/backlinks/{name}", *onward)

    generate(site, "/index.php", wiki)
    write(site, "/", "/index.php?page_id=1")
    site.run()
    assert len(tracked(site)) == 100
    assert len(asked(site)) < 140


def test_a_list_that_is_noindex_and_links_that_redirect_are_followed_to_their_pages(site):
    def listing(path, query):
        number = int(query["page"])
        onward = [f"?page={number + 1}"] * (number < 50)
        return article("list", f"/go/{number}", *onward, head='<meta name="robots" content="noindex">')

    generate(site, "/list", listing)
    for number in range(1, 51):
        site.pages[f"/go/{number}"] = Reply("", 301, {"Location": f"/post/{number}"})
        write(site, f"/post/{number}")
    write(site, "/", "/list?page=1")
    site.run()
    assert tracked(site) == {"/", *(f"/post/{number}" for number in range(1, 51))}


def test_a_wrong_relative_link_ends(site):
    generate(site, "/loop/", lambda path, query: article(path, "more/"))
    write(site, "/", "/loop/")
    site.run()
    assert len(asked(site, "/loop/")) == 4


@pytest.mark.parametrize(
    ("hrefs", "paths"),
    [
        (["/a?PHPSESSID=1", "/b;jsessionid=0123456789ABCDEF01", "/c?t=2&sid=" + "a1" * 16], ["/a", "/b", "/c?t=2"]),
        ([f"/{name}?k={'a1' * 16}&p=1" for name in "abc"], ["/a?p=1", "/b?p=1", "/c?p=1"]),
        ([f"/a?id={digit * 32}" for digit in "123"] + ["/s?sid=7"], None),
        (
            ["https://www.shop.example/a#top", "b?utm_source=x", "#top", "mailto:a@b.c", "http://[", "//x.y"],
            ["/a", "/d/b"],
        ),
    ],
)
def test_links_are_read_without_what_tells_of_the_visitor(hrefs, paths):
    source = "".join(f'<a href="{href}">A</a>' for href in hrefs).encode()
    links = read_only_links("http://shop.example/d/", source)
    assert [link.removeprefix("http://shop.example") for link in links] == (paths or hrefs)


def test_the_links_move_with_the_site(site, tmp_path):
    site.run()
    with Rig(tmp_path / "new") as new:
        new.pages, new.files = site.pages, site.files
        site.site.answer = lambda request: Reply("", 301, {"Location": new.url + request.path})
        site.run(code=3)
        assert site.cli("approve", *site.flags).code in (0, 1)
        site.run(code=None)
        write(new, "/w/1", "/new")
        write(new, "/new")
        assert site.run("--json", code=None).json["changed"] == [f"{new.url}/w/1", f"{new.url}/new"]


def test_init_and_doctor_name_the_source(site):
    assert "found by their links" in site.cli("init", site.url, "--key", KEY).out
    checks = site.cli("doctor", *site.flags, "--json").json["sites"][0]["checks"]
    assert {each["result"] for each in checks} == {"ok"}
    assert "found by their links" in next(each["message"] for each in checks if each["name"] == "links")
    del site.files["/sitemap.xml"]
    assert site.cli("init", site.url, "--json").json["source"] == "sitemaps"


@pytest.fixture
def stale(site):
    """Its sitemap lacks /old."""
    site.files["/sitemap.xml"] = urlset(*(site.url + path for path in site.pages))
    write(site, "/w/1", "/old")
    write(site, "/old")
    site.run()
    return site


def test_a_page_that_the_sitemap_lacks_is_named_once(stale):
    write(stale, "/w/1", "/old", "/new", "/closed", "/dead", "/w/2?sort=up")
    stale.pages["/"] = stale.pages["/"].replace("</nav>", '<a href="/menu">Menu</a></nav>')
    stale.pages["/w/2?sort=up"] = stale.pages["/w/2"].replace("</p>", " Sorted.</p>")
    write(stale, "/closed", head=NOINDEX)
    for path in ("/new", "/menu"):
        write(stale, path)
    result = stale.run()
    assert result.sent == ["/w/1"]
    assert sorted(re.findall(r"lacks http://[^/]+(\S+),", result.err)) == ["/menu", "/new"]
    assert (stale.run().err, asked(stale, "/new")) == ("", [])
    assert f"{stale.url}/new (linked from {stale.url}/w/1)" in stale.cli("doctor", stale.url, *stale.flags).out
    assert f"lacks {stale.url}/new" in stale.cli("report", "--json", *stale.flags).out
    stale.files["/sitemap.xml"] = urlset(*(stale.url + path for path in stale.pages))
    assert "/new" in stale.run().sent
    assert "lacks" not in stale.cli("doctor", stale.url, *stale.flags).out


def test_follow_links_tracks_what_the_sitemap_lacks(stale):
    assert (stale.run("--follow-links").sent, stale.outcome("/old")) == ([], "baseline")
    write(stale, "/old", "/new")
    write(stale, "/new")
    assert stale.run("--follow-links").sent == ["/new", "/old"]
    write(stale, "/w/1")
    assert stale.run("--follow-links").sent == ["/w/1"]
    assert set(stale.pages) - tracked(stale) == {"/old", "/new"}


def test_a_random_story_keeps_to_the_model():
    story, counts = Story.draw(2, length=20), Counter()
    assert story.is_linked
    assert play(story, counts=counts) is None
    assert counts["URLs received"]
