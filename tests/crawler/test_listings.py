"""What is kept of a listing from run to run: unchanged and missing sitemaps, translations, and spellings."""

from zlib import crc32

from tests.crawler.test_sitemap_walk import pages_at
from tests.rig import Reply, index, page, urlset

MISSING = Reply("Not found", 404)


def serve_lists(rig, **lists):
    rig.files["/sitemap.xml"] = index(*(f"{rig.url}/{name}.xml" for name in lists))
    rig.files |= {f"/{name}.xml": urlset(*urls) if isinstance(urls, list) else urls for name, urls in lists.items()}


def test_a_sweep_asks_for_sitemaps_conditionally_and_writes_nothing_of_unchanged_ones(rig):
    usual, statuses = rig.site.answer, []

    def serve(request):
        reply = usual(request)
        if request.path.endswith(".xml"):
            etag = f'"{crc32(reply.body.encode())}"'
            reply = (
                Reply(status=304)
                if request.headers.get("if-none-match") == etag
                else Reply(reply.body, 200, {"ETag": etag})
            )
            statuses.append(reply.status)
        return reply

    def sweep():
        statuses.clear()
        return rig.run("--sweep", "7d", "--json")

    rig.site.answer = serve
    first, second = pages_at(rig, *(f"/a{n}" for n in range(15))), pages_at(rig, *(f"/b{n}" for n in range(15)))
    serve_lists(rig, a=urlset(*first, "None"), b=second)
    rig.run()
    for _ in range(2):
        result = sweep()
        assert (statuses, result.json["complete"]) == ([304] * 3, True)
        assert "is malformed" in result.json["warnings"][0]
    assert rig.sql("SELECT DISTINCT listed FROM pages") == [(1,)]

    rig.sql("UPDATE pages SET checked = 3")
    del rig.files["/b0"]
    rig.files["/b1"] = page("An edit.", "/b1")
    redated = urlset(*second[1:], *pages_at(rig, "/new")).replace("/b1</loc>", "/b1</loc><lastmod>2026-01-05</lastmod>")
    rig.files["/b.xml"] = redated
    assert sweep().sent == ["/b0", "/b1", "/new"]
    assert sorted(statuses) == [200, 304, 304]
    assert rig.sql("SELECT count(*) FROM pages WHERE listed = 4") == [(30,)]

    rig.sql("UPDATE readings SET fetched_at = fetched_at - 86400")
    assert (sweep().sent, statuses) == ([], [200] * 3)
    statuses.clear()
    assert (rig.run("--json").json["counts"]["unchanged"], statuses) == (30, [200] * 3)


def test_a_sitemap_that_stays_unread_casts_doubt_on_its_own_pages_alone(rig):
    kept, gone, behind, waiting = pages_at(rig, "/kept", "/gone", "/behind", "/waiting")
    rig.files["/leaf.xml"] = urlset(behind, waiting)
    inner = index(f"{rig.url}/leaf.xml")
    serve_lists(rig, good=[kept, gone], inner=inner)
    rig.run()
    del rig.files["/gone"], rig.files["/behind"]
    rig.files["/waiting"] = page("An edit.", "/waiting")
    serve_lists(rig, good=[kept], inner=MISSING)
    assert [rig.run(code=1).sent, rig.run(code=1).sent] == [[], ["/gone"]]
    assert rig.outcome("/behind") == "baseline"

    rig.files["/leaf.xml"] = urlset(waiting)
    serve_lists(rig, good=[kept], inner=inner)
    assert rig.run().sent == ["/behind", "/waiting"]


def test_a_missing_sitemap_on_which_no_page_depends_is_a_warning(rig):
    a, b, c = pages_at(rig, "/a", "/b", "/c")
    serve_lists(rig, news=[a], all=[a, b, c], never=MISSING)
    assert "/never.xml could not be read" in rig.run(code=1).err
    del rig.files["/c"]
    serve_lists(rig, news=page("The home page, for any address."), all=[a, b], never=MISSING)
    result = rig.run("--json")
    assert (result.sent, result.json["complete"]) == (["/c"], True)
    assert sum("is missing" in warning for warning in result.json["warnings"]) == 2


def test_robots_txt_that_refuses_us_keeps_its_rules(rig):
    rig.files |= {"/robots.txt": Reply("", 403), "/sitemap.xml": urlset(*pages_at(rig, "/a", "/secret"))}
    assert rig.run().err == ""
    rig.files["/robots.txt"] = "User-agent: *\nDisallow: /secret"
    rig.run()
    rig.files["/secret"] = page("An edit.")
    for status, code in ((401, 0), (403, 0)):
        rig.files["/robots.txt"] = Reply("", status)
        result = rig.run(code=code)
        assert (result.sent, rig.outcome("/secret")) == ([], "skipped")
        assert "last known rules" in result.err


def test_translations_are_tracked_and_are_a_baseline_after_an_upgrade(rig):
    def listing(*names):
        links = "".join(
            f'<xhtml:link rel="alternate" hreflang="x" href="{url}"/>'
            for url in (*pages_at(rig, *names), "http://other.test/")
        )
        return urlset(*pages_at(rig, "/en")).replace("</url>", f"{links}</url>")

    rig.files["/sitemap.xml"] = listing()
    rig.run()
    rig.sql("UPDATE sitemaps SET lacks_alternates = 1")
    rig.files["/sitemap.xml"] = listing("/en", "/fr", "/de")
    result = rig.run("--json")
    assert (result.sent, result.json["counts"]["baseline"], result.json["warnings"]) == ([], 2, [])
    rig.files["/sitemap.xml"] = listing("/fr", "/it")
    rig.files["/fr"] = page("Une modification.", "/fr")
    del rig.files["/de"]
    assert rig.run().sent == ["/de", "/fr", "/it"]
    assert rig.run("--json").json["counts"]["unchanged"] == 3


def test_an_address_is_spelt_as_the_site_does_and_keeps_its_history(rig):
    upper, lower = "/%D0%B3/%D0%BB", "/%d0%b3/%d0%bb"
    head = f'<link rel="canonical" href="{rig.url}{upper}">'
    rig.pages = {upper: page("Clay.", head=head)}
    rig.run(path="/г/")
    rig.edit(upper)
    assert rig.run(path="/г/").sent == [upper]

    rig.pages, rig.files[upper] = {lower: rig.pages[upper]}, Reply("", 301, {"Location": lower})
    assert rig.run(path="/%d0%b3/").sent == []
    assert upper not in [each.path for each in rig.site.requests]
    rig.edit(lower)
    rig.files["/sitemap.xml"] = urlset(rig.url + lower, rig.url + upper)
    assert rig.run("--only", "/г/л", path="/г/").sent == [lower]
    assert rig.run(path="/г/").sent == []
    assert "changed" in rig.cli("why", f"{rig.url}/г/л", "--state", rig.state).out
    assert rig.sql("SELECT url FROM pages") == [(rig.url + lower,)]
    assert rig.sql("SELECT url FROM verdicts WHERE outcome = 'changed'") == [(rig.url + lower,)] * 2


def test_a_server_that_insists_on_another_spelling_than_the_sitemaps_loses_no_edit(rig):
    rig.pages["/%D0%B3"] = Reply("", 301, {"Location": "/%d0%b3"})
    rig.files["/%d0%b3"] = page("Clay.")
    rig.run()
    rig.files["/%d0%b3"] = page("Wet clay.")
    assert rig.run().sent == ["/%d0%b3"]


def test_entries_that_differ_only_after_a_hash_are_one_page(rig):
    a, b = pages_at(rig, "/a", "/b")
    rig.files["/sitemap.xml"] = urlset(a, f"{a}#one", f"{a}#two", f"{b}#top")
    result = rig.run("--json").json
    assert result["pages"] == 2
    assert f"differ only after # are one page to search engines, and here: 2, such as {a}#one" in result["warnings"][0]
