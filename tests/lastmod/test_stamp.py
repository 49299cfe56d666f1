"""`stamp`: a date moves only when its page does, and nothing else in the build changes."""

import gzip
import re
import shutil

import brotli
import pytest

from tests.builds import BUILT, SITE, XMLNS, build, contents, dated_urlset, dates_in, edited, host, is_recent, posts
from tests.rig import Reply, Server, index
from tests.sites import post

PUBLISHED = '<meta property="article:published_time" content="2020-02-03T10:00:00+01:00">'


@pytest.fixture
def public(tmp_path):
    return tmp_path / "public"


@pytest.fixture
def stamp(rig, public):
    def run(*flags, code=0):
        result = rig.cli("stamp", public, "--state", rig.state, *flags)
        assert result.code == code, result
        return result

    return run


def moved(before, after):
    return sorted(path for path in after if after[path] != before.get(path))


def test_dates_move_with_pages_and_not_with_builds(public, stamp):
    pages = posts() | {"/p1": post(1, head=PUBLISHED)}
    build(public, pages, dates={"/p1": "2023-01-01", "/p2": "2021-03-04T05:06:07", "/p3": "2999-01-01"})
    assert "baseline" in stamp("--url", SITE).out
    first = dates_in(public / "sitemap.xml")
    assert first == dict.fromkeys(pages) | {"/p1": "2023-01-01T00:00:00+00:00", "/p2": "2021-03-04T05:06:07+00:00"}

    pages = {path: text.replace("</nav>", "<a href='/shop'>Shop</a></nav>") for path, text in pages.items()}
    build(public, pages, date="2024-06-01", dates={"/p2": "2022-01-01"})
    stamp()
    assert dates_in(public / "sitemap.xml") == first

    build(public, edited(pages, "/p1", "/p5") | {"/new": post(99), "/dated": post(98, head=PUBLISHED)})
    result = stamp("--json").json
    third = dates_in(public / "sitemap.xml")
    assert third.pop("/dated") == "2020-02-03T09:00:00+00:00"
    assert moved(first, third) == ["/new", "/p1", "/p5"]
    assert all(is_recent(third[path]) for path in moved(first, third))
    assert '"More." was added' in result["reasons"][f"{SITE}/p5"]

    before = contents(public)
    assert stamp("--json").json["written"] == []
    assert contents(public) == before


def test_start_today_dates_only_pages_without_a_fact_and_survives_a_lost_ledger(rig, public, stamp):
    build(public, posts() | {"/p1": post(1, head=PUBLISHED)})
    stamp("--start-today")
    dates, before = dates_in(public / "sitemap.xml"), contents(public)
    assert dates.pop("/p1") == "2020-02-03T09:00:00+00:00"
    assert all(map(is_recent, dates.values()))
    shutil.rmtree(rig.state)
    assert "--expect-state" in stamp("--expect-state", code=1).err
    stamp("--start-today")
    assert contents(public) == before


def test_a_wave_of_real_edits_is_dated_and_never_held(public, stamp):
    pages = posts(60)
    build(public, pages)
    stamp()
    build(public, {path: post(number + 100) for number, path in enumerate(pages)})
    stamp()
    assert all(map(is_recent, dates_in(public / "sitemap.xml").values()))


def test_indexes_twins_and_extensions_survive(public, stamp):
    build(public, posts(3) | {"/p0": post(0, head=PUBLISHED), "/a&b": post(7, head=PUBLISHED.replace("2020", "2019"))})
    text = f"""<?xml version="1.0" encoding="UTF-8"?>\r
<?xml-stylesheet type="text/xsl" href="/sitemap.xsl"?>\r
<urlset xmlns='{XMLNS}' xmlns:xhtml="x" xmlns:image="i" xmlns:video="v" xmlns:news="n">\r
  <!-- <url><loc>{SITE}/p0</loc><lastmod>1999</lastmod></url> -->\r
  <url>\r
    <loc><![CDATA[{SITE}/p0]]></loc>{{}}\r
    <priority>0.5</priority>\r
    <xhtml:link rel="alternate" hreflang="de" href="{SITE}/de?a=1&amp;b=>"/>\r
    <image:image><image:loc>{SITE}/café.png</image:loc></image:image>\r
    <video:video><video:description><![CDATA[</url> & <lastmod>]]></video:description></video:video>\r
    <news:news><news:publication_date>{BUILT}</news:publication_date></news:news>\r
  </url>\r
  <url><loc> {SITE}/a&amp;b </loc>{{}}</url>\r
  <url><loc>{SITE}/p1</loc>{{}}</url>\r
</urlset>"""
    original = text.format("", "<lastmod/>", "\r\n  <lastmod>soon</lastmod>").encode()
    (public / "maps").mkdir()
    (public / "maps/a.xml").write_bytes(original)
    (public / "maps/a.xml").chmod(0o640)
    (public / "maps/a.xml.gz").write_bytes(gzip.compress(original))
    (public / "maps/a.xml.br").write_bytes(brotli.compress(original))
    (public / "b.xml.gz").write_bytes(gzip.compress(dated_urlset({"/p2": "2999-01-01"}).encode()))
    (public / "inner.xml").write_text(index(f"{SITE}/maps/a.xml", f"{SITE}/maps/top.xml"))
    top = index(f"{SITE}/inner.xml", f"{SITE}/b.xml.gz").replace("</loc>", f"</loc><lastmod>{BUILT}</lastmod>")
    (public / "maps/top.xml").write_text(top)
    (public / "sitemap.xml").unlink()

    stamp("--url", f"{SITE}/maps/top.xml")
    written = (public / "maps/a.xml").read_bytes()
    dates = ("\r\n    <lastmod>2020-02-03T09:00:00+00:00</lastmod>", "<lastmod>2019-02-03T09:00:00+00:00</lastmod>", "")
    assert re.sub("<!-- Dated by .*\n", "", written.decode()) == text.format(*dates)
    assert gzip.decompress((public / "maps/a.xml.gz").read_bytes()) == written
    assert brotli.decompress((public / "maps/a.xml.br").read_bytes()) == written
    assert (public / "maps/a.xml").stat().st_mode & 0o777 == 0o640
    assert dates_in(public / "b.xml.gz") == {"/p2": None}
    assert dates_in(public / "maps/top.xml") == {"/inner.xml": "2020-02-03T09:00:00+00:00", "/b.xml.gz": None}
    before = contents(public)
    stamp("--url", f"{SITE}/maps/top.xml")
    assert contents(public) == before


def test_a_site_in_a_folder_with_pages_that_a_server_renders(public, stamp):
    build(public, posts(), f"{SITE}/docs", dates={"/rendered": "2022-02-02", "/stamped": BUILT})
    assert stamp("--json").json["site"] == f"{SITE}/docs/"
    dates = dates_in(public / "sitemap.xml")
    assert (dates["/docs/rendered"], dates["/docs/stamped"]) == ("2022-02-02T00:00:00+00:00", None)


@pytest.mark.parametrize("ending", ["/", "/index.html"])
def test_a_page_keeps_its_date_when_its_address_is_respelt(public, stamp, ending):
    build(public, posts(), dates={"/p1": "2021-03-04", "/p2": "2021-05-06"})
    stamp()
    build(public, edited(posts(), "/p2"))
    (public / "sitemap.xml").write_text(dated_urlset({path + ending: BUILT for path in posts()}))
    assert stamp("--json").json["changed"] == [f"{SITE}/p2{ending}"]
    dates = dates_in(public / "sitemap.xml")
    assert is_recent(dates.pop(f"/p2{ending}"))
    assert {path: date for path, date in dates.items() if date} == {f"/p1{ending}": "2021-03-04T00:00:00+00:00"}


def test_a_folder_with_no_sitemap_gets_one_that_follows_its_pages(rig, public, stamp):
    hidden = post(2, head="<meta name=robots content=noindex>")
    build(public, posts(3) | {"/p2": hidden, "/café": post(4, head=PUBLISHED)})
    (public / "sitemap.xml").unlink()
    (public / "404.html").write_text(post(5))
    (public / "robots.txt").write_text("Sitemap: /sitemap.xml\nSitemap: /docs/sitemap.xml")
    assert "--url" in stamp(code=2).err
    assert rig.cli("audit", public, "--json").json["pages"] == 4
    (public / "about.html").write_text(post(6, head=f"<link href={SITE}/about rel=canonical>"))
    assert "/docs/sitemap.xml, which is not in the folder" in stamp().err
    first = dict.fromkeys(["/about", "/p0/", "/p1/"]) | {"/caf%C3%A9/": "2020-02-03T09:00:00+00:00"}
    assert dates_in(public / "sitemap.xml") == first
    (public / "new.html").write_text(post(7))
    shutil.rmtree(public / "p0")
    stamp()
    second = dates_in(public / "sitemap.xml")
    assert (is_recent(second.pop("/new.html")), second | {"/p0/": None}, "/p0/" in second) == (True, first, False)
    assert stamp("--json").json["written"] == []


def cut(file):
    file.write_bytes(file.read_bytes()[:-20])


def empty(folder):
    shutil.rmtree(folder)
    folder.mkdir()


def with_text_sitemap(folder):
    (folder / "sitemap.xml").unlink()
    (folder / "sitemap.txt").write_text(f"{SITE}/p1\n")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda folder: cut(folder / "sitemap.xml"), "cut off"),
        (lambda folder: (folder / "sitemap.xml.gz").write_bytes(gzip.compress(b"<urlset>")[:-9]), "sitemap.xml.gz"),
        (lambda folder: (folder / "sitemap.xml").write_text(index(f"{SITE}/lost.xml")), "lost.xml"),
        (lambda folder: build(folder, posts(), "https://staging.example"), "staging.example"),
        (with_text_sitemap, "no XML sitemap"),
        (empty, "holds no pages"),
    ],
)
def test_a_broken_build_is_left_as_it_was(public, stamp, damage, words):
    damage(build(public, posts()))
    before = contents(public)
    assert words in stamp("--url", SITE, code=1).err
    assert contents(public) == before


def test_a_refused_build_moves_no_date_later(public, stamp):
    build(public, posts())
    stamp()
    build(public, posts(2), dates=dict.fromkeys(posts(), BUILT))
    assert "10 of the 12 pages" in stamp(code=1).err
    build(public, posts())
    assert stamp("--json").json["changed"] == []


def test_a_dry_run_changes_nothing(rig, public, stamp):
    build(public, posts())
    stamp()
    build(public, edited(posts(), "/p3"))
    before = contents(rig.folder)
    assert stamp("--dry-run", "--json").json["changed"] == [f"{SITE}/p3"]
    assert contents(rig.folder) == before


def test_a_later_run_on_the_same_state_still_sends_the_changes(rig, public, stamp):
    rig.pages = posts()
    rig.run()
    build(public, rig.pages, rig.url)
    stamp()
    rig.pages = edited(rig.pages, "/p4")
    build(public, rig.pages, rig.url)
    rig.site.requests.clear()
    assert stamp("--json").json["changed"] == [f"{rig.url}/p4"]
    assert rig.site.requests == rig.endpoint.requests == []
    assert rig.run().sent == ["/p4"]


def test_since_live_carries_stamped_dates_and_needs_no_state(rig, tmp_path, public, stamp):
    live, pages = tmp_path / "live", posts()
    with Server(host(live)) as server:

        def deploy(pages, *flags):
            build(public, pages, server.url)
            stamp("--since-live", *flags)
            before = contents(public)
            stamp("--since-live", *flags)
            assert contents(public) == before
            shutil.rmtree(live)
            shutil.copytree(public, live)
            return dates_in(public / "sitemap.xml", server.url)

        build(live, pages, server.url, dates={"/p2": "2021-03-04"})
        pages = edited(pages, "/p1")
        first = deploy(pages)
        assert moved({}, first) == ["/p1", "/p2"]  # The generator's stamp on the live site is not carried over.
        second = deploy(pages, "--start-today")
        assert moved(first, second) == sorted(pages.keys() - {"/p1", "/p2"})
        third = deploy(edited(pages, "/p7") | {"/new": post(50)})
        assert moved(second, third) == ["/new", "/p7"]
    assert not rig.state.exists()


def test_since_live_loses_no_date_and_no_edit_to_an_outage(rig, public, stamp):
    rig.pages = posts()
    before = contents(build(public, edited(rig.pages, "/p1"), rig.url))
    rig.files["/sitemap.xml"] = Reply(status=404)
    assert "The live site could not be read" in stamp("--since-live", code=1).err
    assert contents(public) == before
    rig.files = {"/p1": Reply(status=403)}
    assert "403" in stamp("--since-live").err
    assert moved({}, dates_in(public / "sitemap.xml", rig.url)) == ["/p1"]


REFRESHED = "2024-02-10T11:00:00+00:00"


def blog(folder, site, shared, date, *, echoed):
    """Forty posts from many years, of which the first few have `date`."""
    pages, dates = {}, {}
    for number in range(40):
        published = f"20{10 + number % 12}-0{1 + number % 9}-1{number % 10}"
        head = f'<meta property="article:published_time" content="{published}">'
        head += f'<meta property="article:modified_time" content="{date}">' * (echoed and number < shared)
        pages[f"/p{number}"], dates[f"/p{number}"] = post(number, head=head), date if number < shared else published
    build(folder, pages, site, dates=dates)


@pytest.mark.parametrize(
    ("shared", "echoed", "built", "kept"),
    [
        (12, True, REFRESHED, 12),
        (30, True, REFRESHED, 30),
        (12, False, REFRESHED, 12),
        (12, False, "2024-03-01T09:30:00+00:00", 0),  # It moved with the build.
        (40, True, REFRESHED, 0),
    ],
)
def test_a_shared_date_is_false_only_on_evidence_and_each_rewrite_is_named(
    tmp_path, public, stamp, shared, echoed, built, kept
):
    with Server(host(tmp_path / "live")) as server:
        blog(tmp_path / "live", server.url, shared, REFRESHED, echoed=echoed)
        blog(public, server.url, shared, built, echoed=echoed)
        out = stamp("--since-live").out
    assert list(dates_in(public / "sitemap.xml", server.url).values()).count(REFRESHED) == kept
    assert f"; {shared - kept} dates moved" in out
    assert (f"/p0  from {built} to 2010-01-10" in out) == (not kept)


def test_a_ledger_keeps_one_days_work(public, stamp):
    blog(public, SITE, 12, REFRESHED, echoed=False)
    assert stamp("--json").json["rewritten"] == {}
