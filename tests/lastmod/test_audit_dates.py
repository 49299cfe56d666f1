"""`audit` and `sitemap`: the dates of a live site."""

from tests.builds import BUILT, build, contents, dated_urlset, dates_in, days_ago, edited, is_recent, posts
from tests.sites import post


def publish(rig, dates):
    rig.files["/sitemap.xml"] = dated_urlset(dates, rig.url)


def spread(count):
    return {f"/p{number}": days_ago(10 + 3 * number) for number in range(count)}


def audit(rig, *flags, code):
    result = rig.cli("audit", rig.url, "--state", rig.state, *flags)
    assert result.code == code, result
    return result


def test_audit_judges_the_shape_with_no_state_and_fetches_no_page(rig):
    publish(rig, spread(99) | {"/p1": "2020-01-01T10:00:00", "/p2": "last \x1b[2Jweek", "/p3": None})
    out = audit(rig, code=0).out
    assert "99 pages, 97 with a date" in out
    assert "without a zone" in out
    assert "\x1b" not in out
    publish(rig, spread(99) | {f"/p{number}": days_ago(0)[:10] for number in range(26)})
    assert "26 of 99 pages" in audit(rig, code=4).out
    publish(rig, spread(99) | {"/p5": days_ago(-2)})
    assert list(audit(rig, "--json", code=4).json["future"]) == [f"{rig.url}/p5"]
    assert {request.path for request in rig.site.requests} <= {"/robots.txt", "/sitemap.xml", "/"}
    assert not rig.state.exists()


def test_audit_passes_an_old_import_and_fails_on_a_broken_sitemap(rig):
    publish(rig, spread(99) | {f"/p{number}": "2015-05-05" for number in range(60, 99)})
    audit(rig, code=0)
    rig.files["/sitemap.xml"] = rig.files["/sitemap.xml"][:-30]
    assert "cut off" in audit(rig, code=1).err


def test_audit_takes_a_folder_or_another_hosts_pages(rig):
    publish(rig, spread(99) | {f"/docs/{number}": BUILT for number in range(5)})
    assert "5 of 5 pages" in rig.cli("audit", f"{rig.url}/docs/").out
    rig.files["/sitemap.xml"] = dated_urlset(dict.fromkeys(posts(), BUILT))
    assert "12 of 12 pages" in audit(rig, code=4).out
    assert "--expect-state" in audit(rig, "--expect-state", code=1).err


def test_audit_believes_a_wave_from_stamp_until_its_dates_are_changed(rig, tmp_path):
    public = build(tmp_path / "public", posts(), rig.url)
    assert "12 of 12 pages" in rig.cli("audit", public).out
    rig.cli("stamp", public, "--start-today", "--state", rig.state)
    rig.files["/sitemap.xml"] = stamped = (public / "sitemap.xml").read_text()
    audit(rig, code=0)
    assert rig.cli("audit", public).code == 0
    rig.files["/sitemap.xml"] = stamped.replace(dates_in(stamped, rig.url)["/p0"], BUILT)
    audit(rig, code=4)


def test_audit_with_a_store_lists_both_faults_and_uses_up_no_change(rig):
    rig.pages, dates = posts(), spread(12)
    publish(rig, dates)
    rig.run()
    audit(rig, code=0)
    rig.pages = edited(rig.pages, "/p1", "/p2")
    publish(rig, dates | {"/p2": days_ago(0), "/p3": days_ago(0)})
    before = contents(rig.state)
    early = audit(rig, "--json", code=4).json
    assert contents(rig.state) == before
    assert rig.run().sent == ["/p1", "/p2"]
    for result in (early, audit(rig, "--json", code=4).json):
        assert list(result["page_moved_without_date"]) == [f"{rig.url}/p1"]
        assert list(result["date_moved_without_page"]) == [f"{rig.url}/p3"]


def test_sitemap_writes_what_the_runs_have_seen(rig, tmp_path):
    def sitemap(*flags, code=0):
        result = rig.cli("sitemap", "--state", rig.state, *flags)
        assert result.code == code, result
        return result

    assert "No site is stored" in sitemap(code=2).err
    byline = "<p><time datetime='2020-02-03'>3 February</time></p>"
    hidden = post(2, head="<meta name=robots content=noindex>")
    rig.pages = posts() | {"/p1": post(1, byline), "/p2": hidden, "/q?a=1&b=2": post(30)}
    dates = dict.fromkeys(rig.pages, BUILT) | {"/p3": "2021-03-04", "/p4": "2021-04-05", "/dead": None}
    publish(rig, dates)
    rig.run()
    rig.pages = edited(rig.pages, "/p5")
    del rig.pages["/p6"], dates["/p7"]
    publish(rig, dates | {"/p4": "2022-01-01"})
    rig.run()

    written = dates_in(sitemap().out, rig.url)
    assert is_recent(written["/p5"])
    undated = dict.fromkeys(["/p0", "/p4", "/p8", "/p9", "/p10", "/p11", "/q?a=1&b=2"])
    facts = {"/p1": "2020-02-03T00:00:00+00:00", "/p3": "2021-03-04T00:00:00+00:00", "/p5": written["/p5"]}
    assert written == undated | facts

    assert "stored sites" in sitemap("other.example", code=2).err
    sitemap(rig.url, "--out", tmp_path / "www", "--start-today")
    started = dates_in(tmp_path / "www/sitemap.xml", rig.url)
    assert started | facts == started
    assert all(is_recent(started[path]) for path in undated)
    assert sitemap("--out", tmp_path / "www/sitemap.xml", "--json").json["written"] == []


def test_sitemap_keeps_hreflang_image_and_video_entries(known):
    markup = (
        f'<xhtml:link rel="alternate" hreflang="de" href="{known.url}/p1?a&amp;b"/>'
        "<image:image><image:loc>https://cdn.example/é.png</image:loc></image:image>"
        '<video:video><video:title>Cups &amp; &lt;pots&gt;</video:title><video:price currency="EUR">2</video:price></video:video>'
    )
    own = (
        markup.replace("Cups &amp; &lt;pots&gt;", "<![CDATA[Cups & <pots>]]>")
        .replace("&amp;b", "&b")
        .replace("image:", "i:")
    )
    plain = dated_urlset(dict.fromkeys(known.pages), known.url)
    known.files["/sitemap.xml"] = plain.replace("<urlset", "<urlset xmlns:i='x'").replace(
        "/p0</loc>", f"/p0</loc>{own}"
    )
    known.run()
    written = known.cli("sitemap", "--state", known.state).out
    assert (f"/p0</loc>{markup}</url>" in written, len(dates_in(written))) == (True, 5)
    known.files["/sitemap.xml"] = plain
    known.run()
    assert "image" not in known.cli("sitemap", "--state", known.state).out


def test_sitemap_is_split_at_50_000_pages(known, tmp_path):
    known.sql(
        """WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
        INSERT INTO pages (url, state, outcome, announce, start, listed, first_seen, date, dated)
        SELECT ? || i, 'live', 'unchanged', 0, 0, 1, 0, 1600000000 + i, 1 FROM n""",
        f"{known.url}/many/",
    )
    assert "--out" in known.cli("sitemap", "--state", known.state).err
    known.cli("sitemap", "--state", known.state, "--out", tmp_path / "www/map.xml.gz")
    children = dates_in(tmp_path / "www/map.xml.gz", f"{known.url}/")
    assert children == {"map-1.xml.gz": "2020-09-14T02:19:55+00:00", "map-2.xml.gz": "2020-09-14T02:20:00+00:00"}
    assert [len(dates_in(tmp_path / "www" / name)) for name in children] == [50_000, 5]


def test_a_run_looks_past_the_sitemap_that_was_written_from_it(known):
    known.files["/dated.xml"] = known.cli("sitemap", "--state", known.state).out
    known.files["/robots.txt"] = f"Sitemap: {known.url}/dated.xml"
    known.fill(6)
    known.files["/p0"] = known.pages.pop("/p0")
    assert (known.run().sent, known.outcome("/p0")) == (["/p5"], "delisted")
    known.fill(7)
    assert known.cli("audit", known.url, "--json").json["pages"] == 5

    known.files["/sitemap.xml"] = known.files["/dated.xml"]
    known.edit("/p1")
    result = known.run()
    assert (result.sent, "cannot show new pages" in result.err) == (["/p1"], True)
