"""`diff`: two builds or sites, paired by path."""

import gzip

import pytest

from tests.browser import needs_chromium
from tests.builds import SITE, build, contents, edited, host, posts
from tests.rig import Reply, Server
from tests.sites import document, post


def linked(url, root=""):
    """Pages that name their own site in every way."""
    return {
        f"/p{number}": post(
            number,
            head=f"<link rel='canonical' href='{url}/p{number}'>",
            text=f"<p><a href='{url}/p1'>One</a> <a href='{root}/p2'>Two</a> <img src='{url}/a.png'></p>",
        )
        for number in range(8)
    }


def found(result):
    assert result.code == (4 if result.json["changed"] else 0), result
    return {each["path"]: each["outcome"] for each in result.json["differences"]}


def test_two_builds(rig, tmp_path):
    old, new = build(tmp_path / "old", posts()), tmp_path / "new"
    build(new, {path: text.replace("Home", "Start") for path, text in posts().items()}, date="2025-01-01")
    same = rig.cli("diff", "old", "new")
    assert (same.code, same.out) == (0, "12 pages compared: no change.\n")

    pages = edited(posts(), "/p1") | {"/new": post(40), "/p3": document("Blank", "")}
    pages["/p4"] = post(4, head="<meta name='robots' content='noindex'>")
    del pages["/p2"], pages["/p5"]
    (build(new, pages) / "p5.html").write_text(post(5))
    before = contents(tmp_path)
    assert found(rig.cli("diff", old, new, "--json")) == {
        "/new": "added",
        "/p1": "changed",
        "/p2": "removed",
        "/p3": "changed",
        "/p4": "removed",
        "/p5": "delisted",
    }
    shown = rig.cli("diff", old, new, "--exclude", "/new")
    assert "More.+}" in shown.out
    assert "/new" not in shown.out
    assert contents(tmp_path) == before


def test_a_folder_with_no_sitemap_is_paired_however_the_other_side_spells_its_pages(rig, tmp_path):
    old, new = build(tmp_path / "old", posts(4)), build(tmp_path / "new", edited(posts(5), "/p1"))
    (new / "sitemap.xml").unlink()
    assert found(rig.cli("diff", old, new, "--json")) == {"/p1": "changed", "/p4/": "added"}
    assert found(rig.cli("diff", new, old, "--json")) == {"/p1": "changed", "/p4/": "removed"}


def test_builds_for_different_addresses_and_folders(rig, tmp_path):
    preview = "https://previews.example/pr-7"
    build(tmp_path / "old", linked(SITE))
    build(tmp_path / "new", edited(linked(preview, "/pr-7"), "/p3"), preview)
    assert found(rig.cli("diff", "old", "new", "--json")) == {"/p3": "changed"}


def test_staging_that_is_closed_to_engines_compares_with_production(rig, tmp_path):
    live, staged = tmp_path / "live", tmp_path / "staged"

    def closed(request):
        reply = host(staged)(request)
        reply.headers["X-Robots-Tag"] = "noindex"
        return reply

    with Server(host(live)) as production, Server(closed) as staging:
        build(live, linked(production.url), production.url)
        pages = edited(linked(staging.url), "/p3")
        hidden = {
            path: text.replace("<head>", "<head><meta name=robots content=noindex>") for path, text in pages.items()
        }
        build(staged, hidden, staging.url)
        (staged / "map.xml.gz").write_bytes(gzip.compress((staged / "sitemap.xml").read_bytes()))
        (staged / "sitemap.xml").unlink()
        (staged / "robots.txt").write_text(f"User-agent: *\nDisallow: /\nSitemap: {staging.url}/map.xml.gz\n")
        assert found(rig.cli("diff", production.url, staging.url, "--json")) == {"/p3": "changed"}

        # The build for production, on show at staging. Each site gets its own password alone.
        build(staged, edited(linked(production.url), "/p4"), production.url)
        (tmp_path / "indexwhen.toml").write_text(f"[[site]]\nurl = '{staging.url}'\nauth = 'me:secret'\n")
        staging.requests.clear()
        assert found(rig.cli("diff", staging.url, production.url, "--json")) == {"/p4": "changed"}
        assert all("authorization" in request.headers for request in staging.requests)
        assert not any("authorization" in request.headers for request in production.requests)


def test_a_build_compares_with_a_local_preview_of_it(rig, tmp_path):
    """The preview lists the real site's addresses, and redirects /a to /a/."""
    build(tmp_path / "old", linked(SITE))
    with Server(host(build(tmp_path / "new", edited(linked(SITE), "/p6")))) as preview:
        assert found(rig.cli("diff", "old", preview.url, "--json")) == {"/p6": "changed"}
        assert found(rig.cli("diff", preview.url, "new", "--json")) == {}


def test_two_previews_that_both_list_the_real_site(rig, tmp_path):
    old, new = build(tmp_path / "old", linked(SITE)), build(tmp_path / "new", edited(linked(SITE), "/p6"))
    with Server(host(old)) as one, Server(host(new)) as other:
        assert found(rig.cli("diff", one.url, other.url, "--json")) == {"/p6": "changed"}


@needs_chromium
def test_each_side_runs_its_own_scripts(rig, tmp_path):
    shell = "<!doctype html><title>App</title><div id=app></div><script src=/app.js></script>"

    def app(name, text):
        script = f"document.getElementById('app').innerHTML = '<h1>App</h1><p>{text}</p>'"
        (build(tmp_path / name, posts(4) | {"/app": shell}) / "app.js").write_text(script)
        return tmp_path / name

    with Server(host(app("new", "It opens at ten."))) as new:
        assert found(rig.cli("diff", app("old", "It opens at nine."), new.url, "--json")) == {"/app": "changed"}


def test_a_site_that_redirects_to_the_other_is_not_called_the_same(known):
    with Server(lambda request: Reply(status=301, headers={"Location": known.url + request.path})) as staging:
        result = known.cli("diff", known.url, staging.url)
    assert result.code == 1
    assert "redirects" in result.err


@pytest.mark.parametrize(
    ("new", "code", "words"),
    [("absent", 2, "not a folder"), ("cut", 1, "cut off"), ("127.0.0.1:1", 1, "http://127.0.0.1:1 cannot be reached")],
)
def test_a_side_that_cannot_be_read_is_an_error(rig, tmp_path, new, code, words):
    build(tmp_path / "old", posts())
    (build(tmp_path / "cut", posts()) / "sitemap.xml").write_text("<urlset><url>")
    result = rig.cli("diff", "old", new)
    assert (result.code, result.out) == (code, "")
    assert words in result.err
