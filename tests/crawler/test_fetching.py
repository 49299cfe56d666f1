"""Conditional requests, caches, rate limits, logins, TLS and encodings."""

import gzip
import ssl
import zlib
from base64 import b64encode
from collections import Counter
from time import monotonic

import brotli
import pytest
import trustme
from scrapy.http import Response

from indexwhen.crawler.fetching.replies import is_stale
from indexwhen.pipelines.review.examining import pack
from tests.pipelines.verdict.test_page_life import in_turn, moved
from tests.rig import KEY, Reply, Rig, Server, index, page, urlset

MARCH = "Tue, 03 Mar 2020 10:11:12 GMT"


def validate(rig, validators, matches=None):
    """Make the site answer 304. `validators` gives a page's headers; the result counts the statuses of pages."""
    usual, statuses = rig.site.answer, Counter()

    def serve(request):
        reply = usual(request)
        if request.path not in rig.pages:
            return reply
        headers = validators(reply.body)
        asked = request.headers.get("if-none-match") or request.headers.get("if-modified-since")
        is_same = asked and (matches or asked in headers.values())
        statuses[304 if is_same else 200] += 1
        return Reply(status=304) if is_same else Reply(reply.body, headers=reply.headers | headers)

    rig.site.answer = serve
    return statuses


def honest(body):
    return {"ETag": f'W/"{zlib.crc32(body.encode())}"'}


def conditional(rig):
    return [each.path for each in rig.site.requests if {"if-none-match", "if-modified-since"} & each.headers.keys()]


def test_304s_save_work_and_a_rebuild_only_renews_the_validators(rig):
    rig.fill(60)
    statuses = validate(rig, honest)
    rig.run()
    rig.pages = {path: html.replace("<head>", "<head><!-- build 2 -->") for path, html in rig.pages.items()}
    rig.edit("/p0", "/p59")
    assert rig.run().sent == ["/p0", "/p59"]
    whole = set()
    for _ in range(3):
        statuses.clear()
        assert rig.run().sent == []
        assert statuses == {304: 40, 200: 20}
        whole |= rig.pages.keys() - conditional(rig)
    assert whole == rig.pages.keys()
    rig.run("--full")
    assert conditional(rig) == []
    rig.run("--ignore", "h1")
    assert conditional(rig) == []


def test_a_date_is_sent_back_as_the_server_wrote_it(rig):
    rig.fill(25)
    statuses = validate(rig, lambda body: {"Last-Modified": MARCH})
    rig.run()
    rig.run()
    assert statuses[304] == 5


def test_pinned_and_unripe_dates_are_never_relied_on(rig):
    pinned = [
        {"Last-Modified": "Thu, 01 Jan 1970 00:00:01 GMT", "ETag": '"1-f"'},
        {"ETag": 'W/"1-f"'},
        {"Last-Modified": "Tue, 01 Jan 1980 00:00:01 GMT", "ETag": '"12cea601-f"'},
        {"Last-Modified": "Sun, 01 Jan 2023 00:00:00 GMT"},
        {"Last-Modified": "Sat, 20 Oct 2018 01:46:40 GMT"},
        {"Last-Modified": MARCH, "Date": MARCH},
        {"Last-Modified": "Fri, 02 Jan 2099 10:11:12 GMT"},
        {"Last-Modified": "yesterday"},
    ]
    rig.fill(20)
    rig.pages = {path: Reply(html, headers=honest(html)) for path, html in rig.pages.items()}
    rig.pages |= {f"/q{n}": Reply(page(f"Price {n}", f"Item {n}"), headers=each) for n, each in enumerate(pinned)}
    rig.run()
    rig.run()
    assert conditional(rig) == []


@pytest.mark.parametrize(
    ("validators", "matches"),
    [
        (lambda body: {"ETag": 'W/"fixed"'}, None),
        (lambda body: {"Last-Modified": MARCH}, None),
        (lambda body: {"Last-Modified": MARCH, "ETag": f'"5e5e2d40-{len(body):x}"'}, None),
        (honest, True),
    ],
    ids=["fixed etag", "fixed date", "date and size", "always 304"],
)
def test_a_site_whose_validators_lie_is_no_longer_trusted(rig, validators, matches):
    rig.fill(40)
    validate(rig, validators, matches)
    rig.run()
    rig.edit("/p0")  # In the unconditional sample.
    rig.pages["/p39"] = rig.pages["/p39"].replace("text", "tale")
    result = rig.run("--json")
    assert result.sent == ["/p0", "/p39"]
    assert "no longer trusted" in result.json["warnings"][0]
    rig.run()
    assert conditional(rig) == []


def test_an_edit_behind_a_false_304_is_found_when_its_turn_or_its_date_comes(rig):
    rig.fill(50)
    validate(rig, lambda body: {"ETag": 'W/"fixed"'})
    rig.run()
    rig.edit("/p30")
    assert [rig.run().sent, rig.run().sent] == [[], ["/p30"]]
    rig.sql("DELETE FROM meta WHERE name = 'lied_at'")
    rig.edit("/p49")
    rig.files["/sitemap.xml"] = urlset(*(rig.url + path for path in rig.pages)).replace(
        "/p49</loc>", "/p49</loc><lastmod>2026-01-05</lastmod>"
    )
    assert rig.run().sent == ["/p49"]


def test_a_rebuild_under_one_strong_etag_gives_the_lie_away(rig):
    rig.fill(40)
    validate(rig, lambda body: {"ETag": f'"5e5e2d40-{len(body):x}"'})
    rig.run()
    rig.pages = {path: html.replace("footer<", "ending<") for path, html in rig.pages.items()}
    rig.pages["/p39"] = rig.pages["/p39"].replace("text", "tale")
    assert rig.run().sent == ["/p39"]


def test_headers_that_change_behind_a_304_are_found(rig):
    rig.fill(30)
    validate(rig, honest)
    rig.run()
    rig.pages |= {path: Reply(rig.pages[path], headers={"X-Robots-Tag": "noindex"}) for path in ("/p0", "/p29")}
    assert rig.run().sent == ["/p0", "/p29"]


def test_a_304_for_another_version_is_not_believed(rig):
    def serve(request):
        html = rig.pages[request.path]
        status = 304 if "if-none-match" in request.headers else 200
        return Reply(html if status == 200 else b"", status, honest(html))

    rig.fill(25)
    rig.files |= dict.fromkeys(rig.pages, serve)
    rig.run()
    rig.edit("/p24")
    assert rig.run().sent == ["/p24"]


def test_a_validator_is_kept_only_with_the_reading_that_it_belongs_to(rig):
    rig.fill(30)
    validate(rig, honest)
    rig.run()
    rig.edit("/p29")
    usual, failures = rig.site.answer, in_turn(False, True)
    rig.site.answer = lambda request: Reply(status=500) if request.path == "/p29" and failures(0) else usual(request)
    assert rig.run().sent == []
    rig.site.answer = usual
    assert rig.run().sent == ["/p29"]


def test_an_expired_copy_is_fetched_again(known):
    stale = {"x-nextjs-cache": "STALE"}
    old = dict(known.pages)
    known.edit("/p0", "/p1")
    known.pages |= {
        "/p0": in_turn(Reply(old["/p0"], headers=stale), Reply(old["/p0"], headers=stale), known.pages["/p0"]),
        "/p1": Reply(known.pages["/p1"], headers=stale),  # A cache that never catches up still shows the page.
        "/p2": Reply(old["/p2"], headers=stale),
        "/p3": in_turn(Reply(status=502), old["/p3"]),
    }
    assert known.run().sent == ["/p0", "/p1"]
    assert (known.outcome("/p2"), known.outcome("/p3")) == ("unchanged", "unchanged")


@pytest.mark.parametrize(
    ("headers", "stale"),
    [
        ({"Cf-Cache-Status": "UPDATING"}, True),
        ({"X-Vercel-Cache": "STALE"}, True),
        ({"X-Cache": ["HIT-STALE", "MISS"]}, True),
        ({"Cache-Status": '"Edge"; hit; ttl=-30'}, True),
        ({"Age": "61", "Cache-Control": "max-age=600, s-maxage=60, stale-while-revalidate=900"}, True),
        ({"Age": "59", "Cache-Control": "max-age=0, s-maxage=60, stale-while-revalidate=900"}, False),
        ({"Age": "5000", "Cache-Control": "max-age=0, must-revalidate"}, False),
        ({"Age": "old", "Cache-Control": "max-age=0, stale-while-revalidate"}, False),
        ({"Cache-Status": '"Edge"; fwd=stale; fwd-status=200'}, False),
        ({"Cache-Status": '"Netlify Edge"; fwd=stale'}, False),
        ({"Cache-Status": '"Durable"; fwd=stale; ttl=-5; stored, "Stale; hit; ttl=-1"; fwd=miss'}, False),
        ({"Cache-Status": ['"Next.js"; hit; fwd=stale', '"Netlify Edge"; fwd=miss']}, True),
        ({"Cache-Status": "Edge; fwd=stale; fwd-status=503"}, True),
        ({"Cf-Cache-Status": "EXPIRED"}, False),
    ],
)
def test_what_marks_a_copy_as_expired(headers, stale):
    assert is_stale(Response("https://example.com/", headers=headers)) == stale


@pytest.mark.parametrize("status", [429, 503])
def test_a_short_retry_after_pauses_every_request(known, status):
    usual, times = known.site.answer, []

    def serve(request):
        if request.path in known.pages:
            times.append(monotonic())
            if len(times) == 1:
                return Reply(status=status, headers={"Retry-After": 1})
        return usual(request)

    known.site.answer = serve
    known.edit("/p0", "/p4")
    assert known.run("--concurrency", 1).sent == ["/p0", "/p4"]
    assert times[1] - times[0] >= 1  # A busy machine only makes it longer.


def test_a_long_retry_after_ends_the_run_and_binds_the_next(known):
    pages = known.pages
    known.pages = dict.fromkeys(pages, Reply(status=429, headers={"Retry-After": "Fri, 02 Jan 2099 10:11:12 GMT"}))
    assert "429" in known.run("--concurrency", 1, code=1).err
    assert len([each for each in known.site.requests if each.path in pages]) == 1
    known.pages = pages
    known.edit("/p3")
    assert "asked not to be crawled before" in known.run(code=1).err
    assert known.site.requests == []
    known.sql("UPDATE meta SET value = value - 86400 WHERE name = 'site_not_before'")
    assert known.run().sent + known.run().sent == ["/p3"]


def test_edits_get_through_a_quota_that_is_smaller_than_the_site(rig):
    rig.fill(40)
    rig.run()
    rig.edit("/p1", "/p35")
    usual, sent = rig.site.answer, []
    rig.site.answer = lambda request: (
        Reply(status=429, headers={"Retry-After": 3600})
        if len(rig.site.requests) > 30 and KEY not in request.path
        else usual(request)
    )
    for _ in range(4):
        sent += rig.run("--concurrency", 1, code=None).sent
        rig.sql("DELETE FROM meta WHERE name = 'site_not_before'")
    assert sorted(sent) == ["/p1", "/p35"]


def test_a_closed_section_is_not_asked_for_page_by_page_and_blocks_no_other(rig):
    rig.fill(100)
    rig.run()
    rig.pages |= {f"/p{number}": Reply(status=503, headers={"Retry-After": 600}) for number in range(40)}
    rig.edit("/p98")
    assert rig.run("--concurrency", 2, code=1).sent == []
    assert len(rig.site.requests) < 30
    assert rig.run("--concurrency", 2, code=None).sent + rig.run("--concurrency", 2, code=None).sent == ["/p98"]


def test_headers_and_logins_go_to_the_sites_own_host_alone(rig):
    secret = {"authorization": f"Basic {b64encode('ann:pässword:1'.encode()).decode()}", "x-token": "s3cret-t0ken"}
    flags, usual = ("--auth", "ann:pässword:1", "--header", "X-Token: s3cret-t0ken"), rig.site.answer
    rig.site.answer = lambda request: (
        usual(request) if secret.items() <= request.headers.items() or KEY in request.path else Reply(status=401)
    )
    rig.fill(3)
    assert "`auth` or `header`" in rig.run(code=1).err
    with Server(lambda request: Reply(urlset(*(rig.url + path for path in rig.pages)))) as other:
        rig.files["/sitemap.xml"] = index(f"{other.url}/named.xml", f"{rig.url}/moved.xml")
        rig.files["/moved.xml"] = moved(f"{other.url}/moved.xml")
        rig.pages["/p0"] = Reply(rig.pages["/p0"], headers={"Set-Cookie": "variant=b"})
        rig.run(*flags)
        rig.edit("/p1")
        result = rig.run(*flags)
    assert result.sent == ["/p1"]
    assert {each.path for each in other.requests} == {"/named.xml", "/moved.xml"}
    assert not [each for each in other.requests + rig.endpoint.requests if secret.keys() & each.headers.keys()]
    assert not [each for each in rig.site.requests if {"cookie", "accept-language"} & each.headers.keys()]
    assert "s3cret" not in result.out + result.err + str(rig.events())


@pytest.mark.parametrize("name", ["127.0.0.1", "another.example"])
def test_a_certificate_must_be_trusted_and_the_sites_own(tmp_path, name):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    trusting = {"SSL_CERT_FILE": str(tmp_path / "ca.pem"), "REQUESTS_CA_BUNDLE": "", "CURL_CA_BUNDLE": ""}
    with Rig(tmp_path, tls) as rig:
        rig.fill(2)
        assert "certificate" in rig.run(code=1, env=None if name == "127.0.0.1" else trusting).err
        assert rig.site.requests == []
        if name == "127.0.0.1":
            rig.run(env=trusting)
            rig.edit("/p1")
            assert rig.run(env=trusting).sent == ["/p1"]


def test_a_page_reads_the_same_in_any_encoding(rig):
    def declared(html, name, codec=None):
        return Reply(html.encode(codec or name), headers={"Content-Type": f"text/html; charset={name}"})

    def bare(body):
        return Reply(body, headers={"Content-Type": "text/html"})

    def packed(name, compress):
        return lambda html: Reply(compress(html.encode()), headers={"Content-Encoding": name})

    forms = {
        "latin": ("Café für 5 €", lambda html: declared(html, "ISO-8859-1", "cp1252")),
        "chinese": ("价格很低", lambda html: declared(html, '"gb2312"', "gb18030")),
        "japanese": (
            "価格です",
            lambda html: bare(html.replace("<head>", "<head><meta charset=Shift_JIS>").encode("cp932")),
        ),
        "bom": ("Café", lambda html: declared(html, "latin1", "utf-8-sig")),
        "wide": ("Café", lambda html: bare(html.encode("utf-16"))),
        "undeclared": ("Café", lambda html: bare(html.encode())),
        "undeclared-latin": ("Café", lambda html: bare(html.encode("cp1252"))),
        "nonsense": ("Café", lambda html: declared(html, "no-such", "utf-8")),
        "untyped": ("Café", lambda html: Reply(html, headers={"Content-Type": []})),
        "gzip": ("Café", packed("gzip", gzip.compress)),
        "stacked": ("Café", packed("gzip, br", lambda body: brotli.compress(gzip.compress(body)))),
        "capitals": ("Café", packed("GZIP", gzip.compress)),
        "deflate": ("Café", packed("deflate", zlib.compress)),
        "raw": ("Café", packed("deflate", lambda body: zlib.compress(body, wbits=-15))),
        "br": ("Café", packed("br", brotli.compress)),
        "zstd": ("Café", packed("zstd", pack)),
        "mislabelled": ("Café", packed("UTF-8", bytes)),
    }
    rig.pages = {f"/{name}": page(text, name) for name, (text, _) in forms.items()}
    rig.run()
    rig.pages = {f"/{name}": form(page(text, name)) for name, (text, form) in forms.items()}
    assert rig.run().sent == []
    assert {path: rig.outcome(path) for path in rig.pages} == dict.fromkeys(rig.pages, "unchanged")
    rig.pages |= {
        "/latin": forms["latin"][1](page("Cafè für 5 €", "latin")),
        "/gzip": packed("gzip", lambda body: gzip.compress(gzip.compress(body)))(page("Café", "gzip")),
        "/br": packed("br", lambda body: b"not brotli")(page("Café", "br")),
        "/deflate": packed("gzip", lambda body: gzip.compress(body)[:-60])(page("Café " * 9, "deflate")),
    }
    assert rig.run().sent == ["/latin"]
    assert {rig.outcome(path) for path in ("/gzip", "/br", "/deflate")} == {"unknown"}
