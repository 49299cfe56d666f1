"""What becomes of a page that goes, moves, hides or comes back."""

import pytest

from tests.rig import KEY, Reply, Server, index, page, urlset

NOINDEX = '<meta name="robots" content="noindex">'


def moved(to, status=301):
    return Reply(status=status, headers={"Location": to})


def canonical(url, text="Its own text.", title="A page"):
    return page(text, title, head=f'<link rel="canonical" href="{url}">')


def in_turn(*answers):
    """Each answer once, and the last for ever."""
    waiting = list(answers)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def outcomes(rig, paths):
    return {rig.outcome(path) for path in paths}


def ways_to_leave(rig, html):
    """By path, what each page answers once it has left. `html` gives its former self."""
    head = lambda path, tag: html[path].replace("</head>", f"{tag}</head>")  # noqa: E731
    return {
        "/p0": Reply("Gone", 404),
        "/p1": Reply("Gone", 410),
        "/p2": moved("/p19"),
        "/p3": moved("/p18", 302),
        "/p4": moved("https://elsewhere.example/", 308),
        "/p5": head("/p5", NOINDEX),
        "/p6": head("/p6", "<META NAME=Robots CONTENT='NONE'>"),
        "/p7": Reply(html["/p7"], headers={"x-robots-tag": ["max-snippet: 20", "NoIndex, nofollow"]}),
        "/p8": head("/p8", '<link rel="canonical" href="/p17">'),
        "/p9": Reply(html["/p9"], headers={"Link": f'</a.css>; rel=preload, <{rig.url}/p16>; rel="canonical"'}),
        "/p10": '<meta http-equiv="refresh" content="0; url=/p15">',
        "/p11": page("Sorry.", "Page not found"),
    }


def test_a_page_that_leaves_is_sent_once_and_again_when_it_is_back(rig):
    rig.fill(20)
    assert rig.run().sent == []
    before = dict(rig.pages)
    assert outcomes(rig, before) == {"baseline"}
    rig.pages |= (left := ways_to_leave(rig, before))
    assert rig.run().sent == sorted(left)
    assert outcomes(rig, left) == {"removed"}
    assert rig.run().sent == []
    assert outcomes(rig, left) == {"skipped"}
    rig.pages = before
    assert rig.run().sent == sorted(left)
    assert outcomes(rig, left) == {"added"}


def test_a_url_that_was_never_a_page_is_skipped_and_counted(known):
    known.fill(20)
    known.pages |= (left := ways_to_leave(known, dict(known.pages)))
    known.pages |= {"/private/a": page("Closed."), "/cdn-cgi/l/x": page("The CDN's."), f"/{KEY}.txt": KEY}
    known.files["/robots.txt"] = "User-agent: *\nDisallow: /private/"
    result = known.run("--json", "--no-hold")
    assert result.sent == sorted([*(f"/p{number}" for number in (*range(5), *range(12, 20)))])
    assert outcomes(known, list(left)[5:]) == {"skipped"}
    assert result.json["counts"]["skipped"] == 7 + 3
    assert not [each for each in known.site.requests if each.path.startswith(("/private", "/cdn-cgi"))]


def test_markup_that_only_resembles_a_departure_changes_nothing(known):
    head = lambda path, tag: known.pages[path].replace("</head>", f"{tag}</head>")  # noqa: E731
    robots = ["googlebot: noindex", "max-image-preview:none", "unavailable_after: Friday, 25-Jun-2099 15:00:00 PST"]
    known.pages |= {
        "/p0": Reply(known.pages["/p0"], headers={"X-Robots-Tag": robots}),
        "/p1": head("/p1", f"<!-- {NOINDEX} --><noscript><meta http-equiv=refresh content='0;url=/no-js'></noscript>"),
        "/p2": head("/p2", f'<link rel="canonical" href="{known.url}/p2/?utm_source=x">'),
        "/p3": head("/p3", '<link rel="canonical" href="file:///build/p3.html">'),
        "/p4": head("/p4", '<meta http-equiv="refresh" content="300">'),
    }
    result = known.run()
    assert result.sent == []
    assert outcomes(known, known.pages) == {"unchanged"}
    assert "no http(s) address was ignored" in result.err + result.out


def test_pages_are_new_only_in_a_sitemap_that_was_read_whole_before(rig):
    rig.pages = {path: page(f"About {path[1:]}.", path) for path in ("/a", "/b", "/c", "/d", "/e", "/hidden")}
    listing = lambda *paths: urlset(*(rig.url + path for path in paths))  # noqa: E731
    rig.files |= {"/sitemap.xml": index(f"{rig.url}/1.xml"), "/1.xml": listing("/a", "/hidden")}
    rig.run("--exclude", "/hidden")
    rig.files |= {
        "/robots.txt": "Sitemap: /sitemap.xml\nSitemap: /other.xml",
        "/sitemap.xml": index(f"{rig.url}/1.xml", f"{rig.url}/2.xml"),
        "/1.xml": listing("/a", "/b", "/hidden"),
        "/2.xml": listing("/c"),
        "/other.xml": listing("/d"),
    }
    assert rig.run().sent == ["/b", "/c"]
    assert outcomes(rig, ["/d", "/hidden"]) == {"baseline"}


def test_a_page_that_left_the_sitemap_is_fetched(known):
    known.files["/p1"], known.files["/p0"] = known.pages.pop("/p1"), Reply("Gone", 410)
    del known.pages["/p0"]
    assert known.run().sent == ["/p0"]
    assert known.outcome("/p1") == "delisted"
    assert [(each["url"][-2:], each["outcome"]) for each in known.events("verdict") if each["run"] == 2] == [
        ("p0", "removed"),
        ("p1", "delisted"),
    ]
    known.files["/p1"] = page("Edited while it was not listed.")
    assert known.run().sent == []
    assert [each["url"] for each in known.events("verdict") if each["outcome"] == "delisted"] == [f"{known.url}/p1"]
    known.pages["/p1"] = known.files["/p1"]
    assert known.run().sent == ["/p1"]


def test_the_target_of_a_listed_redirect_is_tracked_in_its_place(rig):
    rig.fill(3)
    sessions = iter(range(100))
    rig.pages |= {"/a": moved("/a/"), "/b": moved("hop", 302), "/menu": moved("/caf\xc3\xa9"), "/loop": moved("/pool")}
    rig.pages["/s"] = lambda request: moved(f"/session?PHPSESSID={next(sessions)}", 302)
    rig.files |= {"/hop": moved(f"{rig.url}/b/#top", 307), "/pool": moved("/loop")}
    targets = ["/a/", "/b/", "/caf%C3%A9", "/session?PHPSESSID=0"]
    rig.files |= {path: page("As it was.", path) for path in targets}
    assert rig.run().sent == rig.run().sent == []
    rig.files |= {path: page(f"As {word} is now.", path) for path, word in zip(targets, "wxyz", strict=True)}
    rig.pages["/c"], rig.files["/c/"] = moved("/c/"), page("New.")
    assert rig.run().sent == sorted([*targets, "/c/"])


def test_a_page_that_moves_is_sent_with_its_new_address(known):
    known.files["/new"], known.pages["/p0"] = known.pages["/p0"], moved("/new")
    assert known.run().sent == ["/new", "/p0"]
    assert known.run().sent == []


def test_a_shell_that_is_noindex_needs_no_browser(known):
    shell = "<title>Acme</title><main><p>Loading…</p></main><script src=/app.js></script>"
    known.pages |= {"/p1": shell + NOINDEX, "/p2": Reply(shell, headers={"X-Robots-Tag": "noindex"})}
    assert known.run("--chromium", "no-such-browser").sent == ["/p1", "/p2"]


def test_no_answer_but_a_clear_one_changes_what_is_stored(rig):
    rig.fill(50)
    rig.run()
    before = dict(rig.pages)
    wall = f"{NOINDEX}<p>Checking your browser. Ref 123</p>"
    answers = [
        *(Reply(page("Oh dear."), status) for status in (202, 206, 400, 401, 403, 451, 500, 503, 301)),
        Reply(status=304),
        Reply(status=204),
        Reply("", 200),
        Reply(iter([b"<p>Cut"]), headers={"Content-Length": 500}),
        Reply(page("Solve this."), headers={"cf-mitigated": "challenge"}),
        Reply(status=404, headers={"x-vercel-mitigated": "challenge"}),
        wall,
        page("We are down for scheduled maintenance.", "Acme"),
        "<title>Maintenance</title><h1>Briefly unavailable for scheduled maintenance. Check back in a minute.</h1>",
        '<title>Page</title><div id="app"></div>',
        lambda request: moved(request.path, 301),
        lambda request: moved(f"{request.path}?cookie_check=1", 302),
        in_turn(Reply(status=404), before["/p21"]),
    ]
    rig.pages |= (broken := {f"/p{number}": answer for number, answer in enumerate(answers)})
    result = rig.run("--json", code=3)
    assert result.sent == []
    assert [(each["kind"], each["pages"]) for each in result.json["incidents"]] == [("notice", 5)]
    assert {path: rig.outcome(path) for path in broken} == dict.fromkeys(broken, "unknown")
    assert len(result.json["warnings"]) == 1
    rig.pages = before
    rig.edit("/p6")
    assert rig.run().sent == ["/p6"]


@pytest.mark.parametrize(
    "wall",
    [
        lambda number: f"{NOINDEX}<p>Checking your browser. Ref {number}</p>",
        lambda number: f"{NOINDEX}<title>Hetki</title><p>Tarkistamme selaimesi. Viite {number}</p>",
        lambda number: page(f"Palaamme pian, klo {number}.", "Huoltokatko"),
        lambda number: Reply(f"Suljettu {number}", headers={"Content-Type": "text/plain"}),
        lambda number: moved(f"/login?next={number}", 302),
    ],
    ids=["known words", "noindex", "maintenance", "plain text", "login"],
)
def test_a_wall_in_front_of_the_site_fails_the_run_and_loses_nothing(known, wall):
    before, numbers = dict(known.pages), iter(range(1000))
    known.pages = dict.fromkeys([*before, "/new"], lambda request: wall(next(numbers)))
    known.files["/login"] = page("Log in.")
    assert known.run(code=1).sent == []
    assert outcomes(known, before) == {"unknown"}
    known.pages = before | {"/new": page("New.")}
    known.edit("/p1")
    assert known.run().sent == ["/new", "/p1"]


@pytest.mark.parametrize(
    "wall",
    [
        lambda number: page("Palaamme pian.", "Huoltokatko"),
        lambda number: f"<title>Hetki</title><p>Tarkistamme selaimesi. Viite {number}</p>",
        lambda number: moved(f"/login?next={number}", 302),
    ],
    ids=["maintenance", "with a reference", "login"],
)
def test_a_wall_on_the_first_run_is_no_baseline(rig, wall):
    rig.fill(6)
    pages, numbers = rig.pages, iter(range(1000))
    rig.pages = dict.fromkeys(pages, lambda request: wall(next(numbers)))
    rig.run(code=None)
    rig.pages = pages
    assert rig.run().sent == []
    rig.edit("/p2")
    assert rig.run().sent == ["/p2"]


def test_a_few_pages_that_turn_alike_wait_two_days(rig):
    rig.fill(10)
    rig.run()
    rig.pages |= dict.fromkeys(("/p0", "/p1", "/p2"), page("We no longer make this.", "Discontinued"))
    assert rig.run().sent == []
    rig.sql("UPDATE pages SET since = since - 3 * 86400")
    assert rig.run().sent == ["/p0", "/p1", "/p2"]


def test_a_short_page_may_speak_of_maintenance(known):
    known.pages |= {
        "/p0": page("The pool is under maintenance until May.", "Pool"),
        "/p1": page("Our plum jam will be back soon.", "Jam"),
        "/p2": page("Every bag goes through a security check at the door.", "Visiting"),
        "/p3": page("A 404 means that the page was not found.", "Status codes"),
    }
    assert known.run().sent == ["/p0", "/p1", "/p2", "/p3"]
    assert outcomes(known, ["/p0", "/p1", "/p2", "/p3"]) == {"changed"}


@pytest.mark.parametrize("fallback", ["own page", "home page"])
def test_the_sites_answer_to_any_unknown_address_means_gone(rig, fallback):
    rig.fill(4)
    rig.pages["/"] = page("Welcome.", "Home")

    def serve(request, usual=rig.site.answer):
        reply = usual(request)
        lost = page(f"Sivua {request.path} ei ole.", "Hups") if fallback == "own page" else rig.pages["/"]
        return Reply(lost) if reply.status == 404 else reply

    rig.site.answer = serve
    rig.run()
    rig.pages |= {"/p0": None, "/typo": None, "/": page("Welcome back.", "Home")}
    assert rig.run().sent == ["/", "/p0"]
    assert (rig.outcome("/p0"), rig.outcome("/typo")) == ("removed", "skipped")
    assert rig.run().sent == []
    rig.fill(1)
    assert rig.run().sent == ["/p0"]


@pytest.mark.parametrize("slip", ["{site}/", "https://staging.example{path}"])
def test_a_canonical_that_most_pages_of_a_small_site_share_is_ignored(rig, slip):
    known = rig
    known.fill(4)
    known.run()
    plain = dict(known.pages)
    for path, html in plain.items():
        tag = f'<link rel="canonical" href="{slip.format(site=known.url, path=path)}">'
        known.pages[path] = html.replace("</head>", f"{tag}</head>")
    known.edit("/p1")
    result = known.run("--json")
    assert result.sent == ["/p1"]
    assert "slip" in result.json["warnings"][0]
    known.edit("/p2")
    assert known.run().sent == ["/p2"]
    known.pages = plain
    known.edit("/p1", "/p2")
    assert known.run().sent == []


def test_a_shared_canonical_on_the_first_run_still_gives_a_baseline(rig):
    rig.pages = {f"/{word}": canonical("/", f"About {word}.", word) for word in ("one", "two", "three", "four")}
    rig.run()
    assert outcomes(rig, rig.pages) == {"baseline"}
    rig.edit("/two")
    assert rig.run().sent == ["/two"]


def test_other_files_are_compared_by_their_bytes(rig):
    def files(stamp, **edited):
        bodies = {
            "png": b"\x89PNG\r\n\0\xff",
            "json": b'{"a": "<b>"}',
            "plain": b"Some words",
            "xml": b"<a>1</a>",
        } | edited
        return {
            f"/file.{kind}": Reply(body, headers={"Content-Type": f"application/{kind}", "ETag": f'"{stamp}"'})
            for kind, body in bodies.items()
        }

    rig.pages = files(1)
    rig.run()
    rig.pages = files(2)
    assert rig.run().sent == []
    rig.pages = files(3, png=b"\x89PNG\r\n\0\xfe", plain=b"Some  words", json=b'{"a": "<i>"}')
    assert rig.run().sent == ["/file.json", "/file.plain", "/file.png"]


def test_nothing_is_fetched_but_the_site(known):
    with Server(lambda request: Reply(page("Another site."))) as other:
        embeds = f'<p>See</p><img src="{other.url}/i.png"><script src="{other.url}/s.js"></script><a href="/x">x</a>'
        known.pages |= {
            "/p0": moved(f"{other.url}/moved"),
            "/p1": canonical(f"{other.url}/canonical"),
            "/p2": f'<meta http-equiv="refresh" content="0; url={other.url}/refresh">',
            "/p3": page(embeds),
            "/p4": moved(f"file://{known.folder}/page.html"),
        }
        known.files["/sitemap.xml"] = urlset(*(known.url + path for path in known.pages), f"{other.url}/listed")
        assert known.run().sent == ["/p0", "/p1", "/p2", "/p3"]
        assert known.run().sent == []
        assert other.requests == []
    assert known.outcome("/p4") == "unknown"
    assert {each.path for each in known.site.requests} == {"/robots.txt", "/", "/sitemap.xml", *known.pages}


def test_a_deleted_page_on_a_host_that_answers_every_address_with_the_home_page(rig):
    rig.fill(5)
    home = rig.pages["/"] = page("Welcome to the shop.", "Home")
    serve = rig.site.answer
    rig.site.answer = lambda request: reply if (reply := serve(request)).status != 404 else Reply(home)
    rig.run()
    del rig.pages["/p1"]
    rig.edit("/p2")
    rig.files["/p2"] = rig.pages.pop("/p2")
    assert [rig.run().sent for _ in range(2)] == [["/p1"], []]
    assert [event["outcome"] for event in rig.events("verdict") if event["url"].endswith("/p2")] == [
        "baseline",
        "delisted",
    ]
    rig.pages["/p2"] = rig.files.pop("/p2")
    assert rig.run().sent == ["/p2"]


def test_a_start_address_that_ends_in_index_php_is_the_site(rig):
    rig.fill(2)
    assert rig.run("--json", path="/index.php").json["counts"]["baseline"] == 2
