"""Finding a site's sitemaps, following them, and knowing whether the listing was complete."""

import gzip
import ssl

import trustme

from tests.rig import Reply, Rig, Server, index, page, urlset


def pages_at(rig, *paths):
    """Serve pages that /sitemap.xml does not list by itself, and return their addresses."""
    rig.files |= {path: page(f"The text at {path}.", path) for path in paths}
    return [rig.url + path for path in paths]


def live(rig):
    return sorted(url.removeprefix(rig.url) for (url,) in rig.sql("SELECT url FROM pages WHERE state = 'live'"))


def test_every_format_is_judged_by_its_body_whatever_its_address_and_type(rig):
    a, b, c, d, e, f, g, h = pages_at(rig, *(f"/{letter}" for letter in "abcdefgh"))
    children = {
        "/sitemap.xml?page=2": urlset(a),
        "/sitemap": f"{b}\r\n",
        "/plain.xml.gz": urlset(c),
        "/packed.xml": gzip.compress(urlset(d).encode()),
        "/twice.xml.gz": Reply(gzip.compress(gzip.compress(urlset(e).encode())), headers={"Content-Encoding": "gzip"}),
        "/rss": f"<rss><channel><link>{rig.url}/no</link><item><link>{f}</link></item></channel></rss>",
        "/atom": f'<feed><entry><link href="{g}"/></entry></feed>',
        "/images.xml": urlset(h).replace("</loc>", f"</loc><i:image><i:loc>{rig.url}/no.png</i:loc></i:image>"),
    }
    rig.files |= children | {"/sitemap.xml": index(*(rig.url + path for path in children))}

    result = rig.run("--json", "--exclude", "*?page=*").json

    assert live(rig) == [f"/{letter}" for letter in "abcdefgh"]
    assert (result["pages"], result["complete"], result["warnings"]) == (8, True, [])


def test_slips_in_addresses_are_mended_and_no_address_is_invented(known):
    known.files |= {"/a?x=1&y=2": page("Two values."), "/caf%C3%A9-menu": page("A menu."), "/rel": page("Relative.")}
    locs = [
        f"{known.url}/a?x=1&y=2",
        f"{known.url}/caf&eacute;-menu",
        "/rel",
        f"{known.url}/p0#top",
        "file:///a",
        "None",
    ]
    entries = "".join(f"<url><loc>{loc}</loc></url>" for loc in locs)
    known.files["/sitemap.xml"] = f'\n<?xml version="1.0"?><urlset>{entries}</urlset>'

    result = known.run()

    assert result.sent == ["/a?x=1&y=2", "/caf%C3%A9-menu", "/rel"]
    assert "is malformed" in result.err


def test_robots_txt_names_any_number_of_sitemaps_on_any_host(rig):
    a, b, c = pages_at(rig, "/a", "/b", "/c")
    rig.files |= {"/one": urlset(a), "/two": urlset(b), "/sitemap.xml": urlset(f"{rig.url}/not-asked-for")}
    with Server(lambda request: Reply(urlset(c))) as cdn:
        lines = f"\ufeffSITEMAP:{rig.url}/one # First\rUser-agent: *\r\n  sitemap : /two\nSitemap: {cdn.url}/three"
        rig.files["/robots.txt"] = lines + "\n#Sitemap: /off\nSitemap: file:///off"
        assert rig.run("--json").json["pages"] == 3
    assert live(rig) == ["/a", "/b", "/c"]


def test_the_usual_addresses_are_tried_past_an_empty_file_a_refusal_and_a_fallback_page(rig):
    rig.files |= {"/sitemap.xml": urlset(), "/sitemap_index.xml": Reply("", 403), "/sitemap-index.xml": page("Home.")}
    rig.files["/wp-sitemap.xml"] = urlset(*pages_at(rig, "/a"))
    rig.run()
    assert live(rig) == ["/a"]


def test_a_usual_address_may_lead_to_a_sitemap_elsewhere_but_not_to_a_login(rig):
    with Server(lambda request: Reply(urlset(*pages_at(rig, "/a")))) as other:
        rig.files["/sitemap.xml"] = Reply("", 302, {"Location": f"{other.url}/login?next=/sitemap.xml"})
        rig.files["/sitemap_index.xml"] = Reply("", 302, {"Location": f"{other.url}/map.xml"})
        rig.run()
    assert live(rig) == ["/a"]
    assert [request.path for request in other.requests] == ["/map.xml"]


def test_a_sitemap_that_turns_into_a_page_is_missed_until_another_takes_its_place(known):
    known.files["/sitemap.xml"] = page("The home page, for any address.")
    known.edit("/p1")
    assert "/sitemap.xml could not be read: it is an HTML page" in known.run(code=1).err

    known.files["/sitemap-index.xml"] = urlset(*(known.url + path for path in known.pages))
    assert known.run().sent == ["/p1"]


def test_the_start_may_be_a_folder_a_sitemap_or_robots_txt(rig):
    blog, shop = pages_at(rig, "/blog/a", "/blogroll")
    rig.files |= {"/robots.txt": "Sitemap: /all", "/all": urlset(blog, shop), "/sitemaps/shop": urlset(shop)}
    for path, tracked in (("/blog", 1), ("/robots.txt", 2), ("/sitemaps/shop", 1)):
        assert rig.run("--json", path=path).json["counts"]["baseline"] == tracked


def test_loops_and_duplicates_are_read_once(rig):
    (a,) = pages_at(rig, "/a")
    root, inner, leaf = (f"{rig.url}/{name}.xml" for name in ("sitemap", "inner", "leaf"))
    rig.files |= {"/sitemap.xml": index(root, inner, leaf, leaf), "/inner.xml": index(root, leaf)}
    rig.files["/leaf.xml"] = urlset(a, a, f"{a}#again")
    rig.run()
    paths = sorted(request.path for request in rig.site.requests)
    assert paths == ["/", "/a", "/inner.xml", "/leaf.xml", "/robots.txt", "/sitemap.xml"]


def test_an_incomplete_listing_handles_what_it_saw_and_infers_nothing(rig):
    names = ("good", "timeout", "blank", "cut", "half-gzip", "missing", "walled", "looping")
    lists = {name: urlset(*pages_at(rig, f"/{name}-post")) for name in names}
    whole = {f"/{name}.xml": body for name, body in lists.items()}
    rig.files |= whole | {"/sitemap.xml": index(*(rig.url + path for path in whole))}
    rig.run()
    rig.files |= {
        "/timeout.xml": Reply("", 504),
        "/blank.xml": "\n",
        "/cut.xml": lists["cut"].partition("-post")[0],
        "/half-gzip.xml": gzip.compress(lists["half-gzip"].encode())[:60],
        "/missing.xml": Reply("", 404),
        "/walled.xml": Reply(urlset(), 200, {"cf-mitigated": "challenge"}),
        "/looping.xml": Reply("", 302, {"Location": "/looping.xml"}),
    }
    rig.files |= {"/good-post": page("An edit that is seen."), "/cut-post": page("An edit that must wait.")}

    result = rig.run("--json", code=1)

    assert result.sent == ["/good-post"]
    assert not result.json["complete"]
    assert all(f"/{name}.xml could not be read" in result.err for name in names[1:])
    rig.files |= whole
    assert rig.run().sent == ["/cut-post"]


def test_an_index_with_a_child_that_has_no_usable_address_is_incomplete(rig):
    rig.files["/good.xml"] = urlset(*pages_at(rig, "/a"))
    for child in ("undefined", "ftp://127.0.0.1/map.xml"):
        rig.files["/sitemap.xml"] = index(f"{rig.url}/good.xml", child)
        assert "an address that cannot be used" in rig.run(code=1).err
    assert live(rig) == ["/a"]


def test_pages_are_news_only_where_the_sitemap_was_read_whole_before(rig):
    old, late, fresh, in_new_child, unseen, both = pages_at(
        rig, "/old", "/late", "/fresh", "/child", "/unseen", "/both"
    )
    one, two, three = (f"{rig.url}/{name}.xml" for name in ("one", "two", "three"))
    rig.files |= {"/sitemap.xml": index(one, two), "/one.xml": urlset(old), "/two.xml": "\n"}
    rig.run(code=1)
    rig.files |= {
        "/robots.txt": "Sitemap: /news.xml\nSitemap: /sitemap.xml",
        "/news.xml": urlset(unseen, both),
        "/sitemap.xml": index(one, two, three),
        "/one.xml": urlset(old, fresh, both),
        "/two.xml": urlset(late),
        "/three.xml": urlset(in_new_child),
    }

    assert rig.run().sent == ["/both", "/child", "/fresh"]
    assert rig.outcome("/late") == rig.outcome("/unseen") == "baseline"


def test_an_unreadable_robots_txt_keeps_its_last_rules(rig):
    rig.files |= {"/robots.txt": "User-agent: *\nDisallow: /secret\nSitemap: /map"}
    rig.files["/map"] = urlset(*pages_at(rig, "/a", "/secret"))
    rig.run()
    rig.files |= {"/robots.txt": Reply("", 500), "/a": page("An edit.")}
    assert rig.run(code=1).sent == ["/a"]
    assert rig.outcome("/secret") == "skipped"


def test_a_start_that_redirects_to_https_on_another_host_just_works(tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Rig(tmp_path, tls) as rig, Server(lambda ask: Reply("", 301, {"Location": rig.url + ask.path})) as old:
        trusting = {"SSL_CERT_FILE": str(tmp_path / "ca.pem"), "REQUESTS_CA_BUNDLE": "another program's"}
        rig.fill(3)
        assert rig.cli("run", old.url, *rig.flags, env=trusting).code == 0
        rig.edit("/p2")
        result = rig.cli("run", old.url, *rig.flags, env=trusting)
    assert (result.code, result.sent) == (0, ["/p2"]), result


def test_a_known_site_that_redirects_to_a_status_page_has_not_moved(known):
    with Server(lambda request: Reply(page("We are down."))) as status:
        known.site.answer = lambda request: Reply("", 302, {"Location": status.url + request.path})
        result = known.run(code=1)
    assert "for now, so nothing was crawled" in result.err
    assert result.sent == []


def test_staging_addresses_are_named_as_such_and_their_pages_never_fetched(known):
    with Server(lambda request: Reply("", 401)) as staging:
        known.files["/sitemap.xml"] = urlset(*(staging.url + path for path in known.pages))
        result = known.run(code=1)
        assert "was it built with a staging address?" in result.err
        assert result.sent == staging.requests == []

        known.files["/sitemap.xml"] = index(f"{staging.url}/pages.xml")
        assert "is it a staging address?" in known.run(code=1).err


def test_no_sitemap_is_a_failed_run_that_says_what_was_tried(rig):
    rig.site.answer = lambda request: Reply("Forbidden", 403)
    error = rig.run(code=1).err
    assert f"{rig.url}/sitemap.xml: it answered 403" in error
    assert "Name one in robots.txt" in error
