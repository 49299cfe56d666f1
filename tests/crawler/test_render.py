"""Pages that are empty without JavaScript, in real Chromium."""

import json
import sys
import threading
from importlib.util import find_spec
from shutil import which

import pytest

from indexwhen.crawler.fetching.browser import is_shell
from indexwhen.pipelines.reading.rules import Rules
from tests.browser import needs_chromium
from tests.pipelines.verdict.test_page_life import in_turn, moved
from tests.rig import BIN, Reply, Server, page

APP = """
const show = html => document.getElementById("app").innerHTML = html;
fetch("/api" + location.pathname).then(reply => reply.json())
    .then(data => show(`<h1>${data.title}</h1><p>${data.text}</p>`), () => show("<p>Something went wrong.</p>"));
"""


def shell(inside="", script=None):
    code = f"<script>{script}</script>" if script else '<script src="/app.js"></script>'
    return f'<!doctype html><title>Shop</title><div id="app">{inside}</div>{code}'


def data(text, title="A thing"):
    return Reply(json.dumps({"title": title, "text": text}), headers={"Content-Type": "application/json"})


def reason(rig, path):
    return rig.sql("SELECT reason FROM pages WHERE url = ?", rig.url + path)[0][0]


@pytest.fixture
def app(rig):
    rig.fill(8)
    rig.files["/app.js"] = Reply(APP, headers={"Content-Type": "text/javascript"})
    return rig


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (shell(), True),
        (shell("Loading…"), True),
        (shell("<h1>Shop</h1><a href=/>Home</a><p>Loading your basket...</p>"), True),
        (shell("<p>加载中...</p>"), True),
        (shell("<img src=/spin.gif alt=Loading>"), True),
        (shell("You need to enable JavaScript to run this app."), True),
        (shell("<noscript>We need scripts.</noscript>"), True),
        (shell().replace("<div", "<h1>Shop</h1><div"), True),
        ('<div id="app"></div><script type="application/ld+json">{}</script>', False),
        (shell("<h1>Under construction</h1>"), False),
        (shell("<p>Call 555 0100.</p><div>Loading…</div>"), False),
        (shell("<h1>Loading a kiln</h1><p>Loading is slow work.</p>"), False),
        (shell("<p>Enable JavaScript and cookies to continue</p>"), False),
        (shell() + '<meta http-equiv="refresh" content="0;url=/new">', False),
    ],
)
def test_what_is_a_shell(html, expected):
    assert is_shell("https://example.com/", html.encode(), Rules("example.com")) == expected


def test_a_site_that_needs_no_browser_imports_none(known):
    known.pages["/p0"] += "<script>count()</script>"
    imports = known.run(env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "indexwhen.crawler.crawl" in imports
    assert "playwright" not in imports


def test_without_the_extra_or_a_browser_the_run_names_the_cure(app):
    app.pages |= {"/a": shell(), "/b": shell("Loading…")}
    without = "import sys; sys.modules['scrapy_playwright'] = None; from indexwhen.cli.main import main; main()"
    result = app.cli("-c", without, "run", app.url, *app.flags, program=sys.executable)
    assert result.code == 0
    assert "2 of 10 pages" in result.err
    assert "pip install '.[render]'" in result.err
    if find_spec("scrapy_playwright"):
        assert "is no program" in app.run("--chromium", "/no/such/file").err
        assert "does not start" in app.run("--chromium", which("false")).err
        if sys.platform == "linux":
            assert "no Chromium was found" in app.run(env={"PATH": str(BIN)}).err
    assert (app.outcome("/a"), app.outcome("/b")) == ("unknown", "unknown")


@needs_chromium
def test_a_shell_that_never_changes_is_compared_by_what_it_shows(app):
    def with_etag(html):
        return lambda request: (
            Reply(status=304) if "if-none-match" in request.headers else Reply(html, headers={"ETag": '"shell"'})
        )

    late = f"setTimeout(() => {{ {APP} }}, 900)"
    component = """fetch("/api/c").then(reply => reply.json()).then(data =>
        document.getElementById("app").attachShadow({mode: "open"}).innerHTML = `<p>${data.text}</p>`)"""
    app.pages = {
        "/a": shell(),
        "/b": shell("Loading…", late),
        "/c": Reply(shell("", component), headers={"Content-Type": "text/plain"}),
        "/p0": app.pages["/p0"],
    }
    app.pages |= {path: with_etag(app.pages[path]) for path in ("/a", "/b")}
    app.files |= {
        "/api/a": data("A box of twelve costs $10", "Apple"),
        "/api/b": data("Ripe", "Banana"),
        "/api/c": data("Un grand café"),
    }
    app.run("--chromium", "/no/such/file", code=1)
    assert app.run().sent == []
    assert {app.outcome(path) for path in ("/a", "/b", "/c")} == {"baseline"}
    assert app.sql("SELECT count(*) FROM pages WHERE coalesce(etag, modified) IS NOT NULL") == [(0,)]
    app.files |= {"/api/a": data("A box of twelve costs $12", "Apple"), "/api/c": data("Un grand café noir")}
    result = app.run()
    assert result.sent == ["/a", "/c"]
    assert '"$10" became "$12"' in result.out
    assert app.outcome("/b") == "unchanged"
    paths = [each.path for each in app.site.requests]
    assert paths.count("/api/a") > 1  # The second look renders too.
    assert paths.count("/p0") == 1
    assert "costs $12" in app.cli("fingerprint", f"{app.url}/a").out


@needs_chromium
def test_a_render_that_goes_wrong_is_no_change(app):
    paths = ["/error", "/refused", "/slow", "/once"]
    app.pages |= dict.fromkeys(paths, shell())
    app.files |= (working := {f"/api{path}": data(f"All about {path[1:]}.", path[1:]) for path in paths})
    app.run()
    release = threading.Event()
    app.files |= {
        "/api/error": Reply(status=500),
        "/api/refused": Reply(status=403),
        "/api/slow": lambda request: release.wait(60) and None,
        "/api/once": in_turn(data("Half a page."), Reply(status=502)),
    }
    app.pages |= {"/empty": shell("Loading…", "0"), "/endless": shell("", "for (;;);")}
    assert app.run("--timeout", "6s").sent == []
    release.set()
    assert {app.outcome(path) for path in [*paths, "/empty", "/endless"]} == {"unknown"}
    assert "to render" in reason(app, "/endless")
    del app.pages["/empty"], app.pages["/endless"]
    app.files |= working
    assert app.run().sent == []


@needs_chromium
def test_the_browser_keeps_logins_at_home_and_fetches_only_scripts_and_data(app):
    def elsewhere(request):
        if request.path == "/graphql":
            return data(f"{request.method} {request.body.decode()} {request.headers['authorization']}")
        return data("Far") if request.path == "/moved" else Reply(status=503)

    with Server(elsewhere) as other:
        script = f"""
            new WebSocket("{other.url.replace("http", "ws")}/socket"); navigator.sendBeacon("{other.url}/beacon");
            window.open("{other.url}/window"); new FontFace("f", "url({other.url}/font)").load();
            const headers = {{"Content-Type": "application/json", Authorization: "Bearer public"}};
            const text = reply => reply.json().then(data => data.text);
            Promise.all([
                fetch("{other.url}/graphql", {{method: "POST", headers, body: "query"}}).then(text),
                fetch("/api/moved").then(text),
                fetch("file://{app.folder}/private.txt").then(reply => reply.text(), () => "no file"),
                fetch("/api/me").then(reply => reply.status),
            ]).then(parts => app.innerHTML = `<p>${{parts.join(", ")}}</p><img src="/i.png" onerror="this.remove()">
                <video src="/v.mp4" autoplay></video><iframe src="{other.url}/frame"></iframe>`)"""
        (app.folder / "private.txt").write_text("private")
        extras = f'<link rel=stylesheet href="/s.css"><script src="{other.url}/counter.js"></script>'
        app.pages = {"/a": shell("", script) + extras}
        app.files |= {"/api/moved": moved(f"{other.url}/moved"), "/api/me": Reply(status=401)}
        flags = ("--auth", "ann:password", "--header", "X-Token: s3cret-t0ken")
        seen = app.cli("fingerprint", f"{app.url}/a", *flags)
        assert "POST query Bearer public, Far, no file, 401" in seen.out, seen
        assert "[image /i.png]" in seen.out
        assert {each.path for each in app.site.requests} == {"/a", "/api/moved", "/api/me"}
        assert all(each.headers["x-token"] == "s3cret-t0ken" for each in app.site.requests)
        app.run(*flags)
        app.pages["/a"] = app.pages["/a"].replace("no file", "none")
        assert app.run(*flags).sent == ["/a"]  # The requests that fail are those that always did.
    assert {each.path for each in other.requests} == {"/graphql", "/moved", "/counter.js"}
    assert not [each for each in other.requests if "x-token" in each.headers or "Basic" in str(each.headers)]


@needs_chromium
def test_scripts_can_move_hide_and_lose_a_page(app):
    paths = ["/away", "/routed", "/hidden", "/lost", "/moved-to-scripts"]
    app.pages |= {path: page(f"All about {path[1:]}.", "Shop") for path in paths}
    app.run()
    show = "app.innerHTML = '<h1>Shop</h1><p>All about %s.</p>';"
    app.pages |= {
        "/away": shell("", "location.replace('/p0')"),
        "/routed": shell("", "history.replaceState(0, '', '/p1'); " + show % "another"),
        "/hidden": shell("", "document.head.innerHTML += '<meta name=robots content=noindex>'; " + show % "hidden"),
        "/lost": shell("", "fetch('/api/lost').then(() => app.innerHTML = '<h1>Page not found</h1>')"),
        "/moved-to-scripts": shell("", "history.replaceState(0, '', '?tab=1'); " + show % "moved-to-scripts"),
    }
    assert app.run().sent == ["/away", "/hidden", "/lost", "/routed"]
    assert [app.outcome(path) for path in paths] == ["removed"] * 4 + ["unchanged"]
    assert reason(app, "/away") == f"it redirects to {app.url}/p0"
