"""Sitemaps as sites really serve them."""

import gzip
from datetime import UTC, datetime
from pathlib import Path

import pytest

from indexwhen.crawler.sitemaps.limits import CHUNK, MAX_BYTES, MAX_PIECE
from indexwhen.crawler.sitemaps.reader import Entry, Kind, Sitemap, expand, read_sitemap
from indexwhen.pipelines.values.dates import parse_date
from tests.fuzz_sitemaps import check

E = "https://example.com"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
PHP_WARNING = "<br />\n<b>Warning</b>: Undefined variable in <b>/www/map.php</b> on line <b>3</b><br />\n"


def urlset(*locs: str) -> str:
    entries = "".join(f"<url><loc>{loc}</loc></url>\n" for loc in locs)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>'


def read(body: str | bytes) -> Sitemap:
    return read_sitemap(body.encode() if isinstance(body, str) else body, f"{E}/maps/sitemap.xml")


def urls(sitemap: Sitemap) -> list[str]:
    return [entry.url for entry in sitemap.entries]


@pytest.mark.parametrize(
    ("kind", "template"),
    [
        (Kind.urlset, "<urlset><url><lastmod> {date}\n</lastmod><loc>\n  {url}\n</loc></url></urlset>"),
        (Kind.urlset, "<URLSET><URL><LOC>{url}</LOC><LastMod>{date}</LastMod></URL></URLSET>"),
        (Kind.urlset, "<s:urlset><s:url><s:loc>{url}</s:loc><s:lastmod>{date}</s:lastmod></s:url></s:urlset>"),
        (Kind.urlset, '<s:urlset xmlns:s="urn:s"><url><loc>{url}</loc><lastmod>{date}</lastmod></url></s:urlset>'),
        (Kind.index, "<sitemapindex><sitemap><loc>{url}</loc><lastmod>{date}</lastmod></sitemap></sitemapindex>"),
        (
            Kind.feed,
            "<rss><channel><link>/</link><image><link>/logo</link></image><item><atom:link href='/self'/>"
            "<link>{url}</link><guid>https://example.com/?p=1</guid><pubDate>{date}</pubDate></item></channel></rss>",
        ),
        (Kind.feed, "<rss><channel><item><guid>{url}</guid><pubDate>{date}</pubDate></item></channel></rss>"),
        (Kind.feed, "<rdf:RDF><item><link>{url}</link><dc:date>{date}</dc:date></item></rdf:RDF>"),
        (
            Kind.feed,
            "<feed><link href='/'/><entry><link rel='enclosure' href='/a.mp3'/><link href='{url}'/>"
            "<published>2020</published><updated>{date}</updated></entry></feed>",
        ),
    ],
)
def test_each_format_gives_address_and_date(kind: Kind, template: str) -> None:
    body = DECLARATION + template.format(url=f"{E}/a", date="2026-01-05")
    assert read(body) == Sitemap(kind, [Entry(f"{E}/a", "2026-01-05")])


def test_a_guid_that_is_no_permalink_is_not_a_page() -> None:
    items = f"<item><guid isPermaLink='false'>{E}/?p=1</guid></item><item><link>{E}/a</link></item>"
    assert urls(read(f"<rss><channel>{items}</channel></rss>")) == [f"{E}/a"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text(newline: str) -> None:
    lines = ["\ufeff# Pages", f" {E}/a?x=1&amp;y#top\t", "", f"{E}/b  # new"]
    expected = [Entry(f"{E}/a?x=1&amp;y#top", None), Entry(f"{E}/b", None)]
    assert read(newline.join(lines)) == Sitemap(Kind.text, expected)


def test_other_lines_of_a_text_file_are_left_out_with_a_warning() -> None:
    sitemap = read(f"Title/URL\n{E}/a\n{E}/b {E}/c\n/d\n")
    assert urls(sitemap) == [f"{E}/a", f"{E}/d"]
    assert "left out, such as 'Title/URL'" in sitemap.warnings[0]


def test_images_videos_and_translations_are_not_pages() -> None:
    body = f"""<urlset><url><image:loc>{E}/0.png</image:loc><image:image><image:loc>{E}/1.png</image:loc></image:image>
        <image xmlns="urn:image"><loc>{E}/2.png</loc></image><xhtml:link rel="alternate" href="{E}/de"/>
        <video:video><video:player_loc>{E}/play</video:player_loc></video:video><loc>{E}/a</loc></url>
        <!-- <url><loc>{E}/old</loc></url> --></urlset>"""
    assert read(body) == Sitemap(Kind.urlset, [Entry(f"{E}/a", None)])


@pytest.mark.parametrize("body", [urlset(), "<urlset/>", DECLARATION + "<urlset />\n<!-- cached -->"])
def test_an_empty_urlset_is_whole(body: str) -> None:
    assert read(body) == Sitemap(Kind.urlset, [])


@pytest.mark.parametrize(
    ("written", "meant", "warns"),
    [
        ("a?x=1&amp;y=2", "a?x=1&y=2", False),
        ("a?x=1&amp;amp;y=2", "a?x=1&amp;y=2", False),
        ("<![CDATA[a?x=1&y=2&amp;z]]>", "a?x=1&y=2&amp;z", False),
        ("caf&#233;&#xE9;%FC", "caféé%FC", False),
        ("a?x=1&y=2", "a?x=1&y=2", True),
        ("a?x=1&copy=2&notit;", "a?x=1&copy=2&notit;", True),
        ("caf&eacute;-menu", "café-menu", True),
        ("a\x0b\x00", "a", True),
        ("my page", "my page", True),
    ],
)
def test_addresses_are_unescaped_once(written: str, meant: str, warns: bool) -> None:
    sitemap = read(urlset(f"{E}/{written}", f"{E}/b?x=1&amp;y=2"))
    assert urls(sitemap) == [f"{E}/{meant}", f"{E}/b?x=1&y=2"]
    assert (sitemap.problem, bool(sitemap.warnings)) == (None, warns)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("/a", f"{E}/a"),
        ("../a", f"{E}/a"),
        ("//other.example/a", "https://other.example/a"),
        ("example.com/a", f"{E}/a"),
        ("www.example.com", "https://www.example.com"),
        ("posts.xml?page=2", f"{E}/maps/posts.xml?page=2"),
        ("blog/a", f"{E}/maps/blog/a"),
    ],
)
def test_relative_addresses_are_completed_with_a_warning(written: str, meant: str) -> None:
    sitemap = read(urlset(written))
    assert urls(sitemap) == [meant]
    assert "not absolute" in sitemap.warnings[0]


@pytest.mark.parametrize(
    "loc",
    [
        *["", "None", "other.example/a", "https//example.com/a", "https:/example.com/a", "{{ site.url }}/a", "//[a"],
        *[f"{E}/a\x0bb", f"{E}/a&#0;b", f"{E}/a\n{E}/b", f"{E}/{PHP_WARNING}a"],
        pytest.param(f"{E}/{'a' * 9000}", id="long"),
    ],
)
def test_a_doubtful_address_is_left_out_and_not_guessed(loc: str) -> None:
    sitemap = read(urlset(loc, f"{E}/z"))
    assert (urls(sitemap), sitemap.problem) == ([f"{E}/z"], None)
    assert "left out" in sitemap.warnings[-1]
    assert read(urlset(loc)).problem == "none of its entries has a usable address"


def test_xml_base_holds_within_its_element() -> None:
    entries = (
        f"<entry><link href='a.html'/></entry><entry><link href='{E}/b'/></entry>"
        "<entry xml:base='2026/'><link href='c'/></entry><entry><link xml:base='/x/' href='../d'/></entry>"
        "<entry><content xml:base='/other/'/><link href='e'/></entry><entry xml:base='http://['><link href='f'/></entry>"
    )
    expected = [f"{E}/{path}" for path in ("blog/a.html", "b", "blog/2026/c", "d", "blog/e")]
    for base in (f"{E}/blog/", "/blog/"):
        assert urls(read(f"<feed xml:base='{base}'>{entries}</feed>")) == expected


def test_a_urlset_inside_a_urlset_is_read() -> None:
    inner = DECLARATION + urlset(f"{E}/a") + f"<urlset>{urlset(f'{E}/b')}</urlset><urlset/>"
    sitemap = read(f"<urlset>{inner}<url><loc>{E}/c</loc></url></urlset>")
    assert (urls(sitemap), sitemap.problem) == ([f"{E}/a", f"{E}/b", f"{E}/c"], None)
    assert "inside another" in sitemap.warnings[0]


def test_translations_are_kept_apart_from_entries() -> None:
    links = [f'rel="alternate" hreflang="fr" href="{href}"' for href in (f"{E}/fr?a&amp;b", f"{E}/fr?a&amp;b", "fr")]
    links.append(f'rel="alternate" media="print" href="{E}/print"')
    sitemap = read(urlset(f"{E}/a").replace("</url>", "".join(f"<x:link {each}/>" for each in links) + "</url>"))
    assert (urls(sitemap), sitemap.alternates) == ([f"{E}/a"], (f"{E}/fr?a&b",))


def test_an_entry_with_two_locs_gives_both() -> None:
    assert urls(read(urlset(f"{E}/a</loc><loc>{E}/b"))) == [f"{E}/a", f"{E}/b"]


@pytest.mark.parametrize(
    ("before", "after", "warns"),
    [
        ("\ufeff" + DECLARATION + '<?xml-stylesheet href="a.xsl"?>', "\n", False),
        ('<!DOCTYPE urlset SYSTEM "urlset.dtd"><!-- <html> -->', "<!-- cached -- <loc> -->", False),
        ("\n" + DECLARATION, "", True),
        ("<!-- theme -->" + DECLARATION, "", True),
        (PHP_WARNING + DECLARATION, "", True),
        ("", "<script>if (a < b && c) go()</script>", True),
    ],
)
def test_what_surrounds_the_xml_is_ignored(before: str, after: str, warns: bool) -> None:
    sitemap = read(before + urlset(f"{E}/a?x=1&amp;y=2") + after)
    assert (urls(sitemap), sitemap.problem, bool(sitemap.warnings)) == ([f"{E}/a?x=1&y=2"], None, warns)


@pytest.mark.parametrize(
    ("declared", "actual", "page"),
    [
        ("UTF-8", "utf-8-sig", "café"),
        ("UTF-16", "utf-16", "café"),
        ("UTF-16", "utf-16-be", "café"),
        ("UTF-16", "utf-8", "café"),
        ("ISO-8859-1", "latin-1", "café"),
        ("windows-1251", "cp1251", "новости"),
        ("Shift_JIS", "shift_jis", "日本"),
    ],
)
def test_encodings(declared: str, actual: str, page: str) -> None:
    sitemap = read((DECLARATION.replace("UTF-8", declared) + urlset(f"{E}/{page}")).encode(actual))
    assert (urls(sitemap), sitemap.problem) == ([f"{E}/{page}"], None)


def test_a_bad_byte_costs_only_its_own_entry() -> None:
    sitemap = read(("\n" + DECLARATION + urlset(f"{E}/café", f"{E}/*")).encode().replace(b"*", b"\xe9"))
    assert urls(sitemap) == [f"{E}/café"]
    assert "left out" in sitemap.warnings[-1]


def test_entries_may_straddle_chunks() -> None:
    body = urlset(f"{E}/é?x=1&amp;y=<![CDATA[&2]]>")
    for shift in range(len(body)):
        padded = body.replace("\n", " " * (CHUNK - len(body) + shift), 1)
        assert read(padded) == Sitemap(Kind.urlset, [Entry(f"{E}/é?x=1&y=&2", None)])


def test_gzip_is_judged_by_its_bytes() -> None:
    plain = urlset(f"{E}/a").encode()
    once = gzip.compress(plain)
    for body in (plain, once, gzip.compress(once), once + b"\n", gzip.compress(plain[:9]) + gzip.compress(plain[9:])):
        assert expand(body) == (plain, None)
        assert read(body) == Sitemap(Kind.urlset, [Entry(f"{E}/a", None)])


def test_a_file_cut_anywhere_gives_only_its_closed_entries() -> None:
    pages = [f"{E}/blog-post", f"{E}/café"]
    body = (DECLARATION + urlset(*pages)).encode()
    for length in range(len(body)):
        sitemap = read(body[:length])
        assert urls(sitemap) == pages[: body[:length].count(b"</url>")]
        assert sitemap.problem


@pytest.mark.parametrize("as_text", [False, True])
def test_half_a_gzip_is_not_whole_and_invents_nothing(as_text: bool) -> None:
    pages = [f"{E}/{number}/page" for number in range(100)]
    body = gzip.compress(("\n".join(pages) if as_text else urlset(*pages)).encode())
    for length in range(len(body) // 2, len(body)):
        sitemap = read(body[:length])
        assert sitemap.problem == "its gzip data is cut off"
        assert urls(sitemap) == pages[: max(len(sitemap.entries), 1)]


def test_a_gzip_that_fails_its_checksum_gives_nothing() -> None:
    body = gzip.compress(urlset(f"{E}/abc").encode(), compresslevel=0).replace(b"/abc", b"/abd")
    assert read(body) == Sitemap(Kind.unknown, [], "its gzip data is damaged")


@pytest.mark.parametrize(
    ("body", "found", "problem"),
    [
        ("\n\n" + urlset(f"{E}/a", f"{E}/b</url>"), [f"{E}/a"], "broken at line 5: mismatched tag"),
        (urlset(f"{E}/a") + DECLARATION + urlset(f"{E}/b"), [f"{E}/a"], "more entries follow"),
        (f"<urlset><loc>{E}/b</loc><url><loc>{E}/a</loc></url></urlset>", [f"{E}/a"], "not directly inside a <url>"),
        (f"<sitemapindex><url><loc>{E}/a</loc></url></sitemapindex>", [], "not directly inside a <sitemap>"),
        (PHP_WARNING + urlset(), [], "may be an error message"),
    ],
)
def test_a_file_that_may_hold_more_is_not_whole(body: str, found: list[str], problem: str) -> None:
    sitemap = read(body)
    assert urls(sitemap) == found
    assert problem in str(sitemap.problem)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("", "blank"),
        ("\ufeff \r\n", "blank"),
        (f"<!DOCTYPE html><title>Help</title><pre>{urlset(E)}</pre>", "HTML page"),
        (f"<HTML>\n{E}/a\n{E}/b\n", "HTML page"),
        ("Not Found", "not a sitemap"),
        ("N/A", "not a sitemap"),
        (f"Error 404\nSee\n{E}/help\n", "not a sitemap"),
        (f"User-agent: *\nSitemap: {E}/sitemap.xml", "not a sitemap"),
        (DECLARATION + "<Error><Code>NoSuchKey</Code></Error>", "not a sitemap"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a sitemap"),
    ],
)
def test_other_bodies_are_no_sitemap(body: str | bytes, problem: str) -> None:
    sitemap = read(body)
    assert (sitemap.kind, sitemap.entries) == (Kind.unknown, [])
    assert problem in str(sitemap.problem)


def test_entities_are_refused(tmp_path: Path) -> None:
    (tmp_path / "private").write_text("private")
    bomb = "".join(f'<!ENTITY e{level} "{f"&e{level + 1};" * 10}">' for level in range(10)) + '<!ENTITY e10 "a">'
    for entities in (bomb, f'<!ENTITY e0 SYSTEM "{(tmp_path / "private").as_uri()}">'):
        sitemap = read(f"<!DOCTYPE urlset [{entities}]>" + urlset(f"{E}/&e0;"))
        assert sitemap == Sitemap(Kind.urlset, [], "it declares XML entities, which are refused")


def test_a_gzip_bomb_is_refused() -> None:
    body = gzip.compress(b"<urlset>") + gzip.compress(b" " * (MAX_BYTES // 100)) * 10_000
    assert read(body) == Sitemap(Kind.urlset, [], "it is larger than 100 MB when expanded")


def test_endless_layers_of_gzip_are_refused() -> None:
    body = urlset(E).encode()
    for _ in range(4):
        body = gzip.compress(body)
    assert read(body).problem == "it is gzipped more than 3 times over"


@pytest.mark.parametrize(
    ("start", "piece", "times", "problem"),
    [
        ("<urlset>", "<a>", 1000, "nested more than"),
        ("<urlset>", "<a{}/>", 6000, "different tag and attribute names"),
        ("<urlset><!--", "a" * 1024, MAX_PIECE // 512, "longer than 1 MB"),
        ("<urlset><url><loc>", "a" * 1024, MAX_PIECE // 512, "longer than 1 MB"),
        (f"{E}/a\n", "a" * 1024, MAX_PIECE // 512, "longer than 1 MB"),
    ],
    ids=["depth", "names", "comment", "address", "line"],
)
def test_oversized_parts_are_refused(start: str, piece: str, times: int, problem: str) -> None:
    assert problem in str(read(start + "".join(map(piece.format, range(times)))).problem)


@pytest.mark.parametrize("body", [urlset(*[E] * 4), f"{E}\n" * 4])
def test_entries_over_the_limit_are_reported(body: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("indexwhen.crawler.sitemaps.entries.MAX_ENTRIES", 3)
    sitemap = read(body)
    assert (urls(sitemap), sitemap.problem) == ([E] * 3, "it has more than 3 entries")


def test_mutated_files_neither_raise_nor_stall() -> None:
    for seed in range(2000):
        check(seed)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("2026", (2026, 1, 1)),
        ("2026-03", (2026, 3, 1)),
        (" 2026-03-09\n", (2026, 3, 9)),
        ("2026-03-09T14:05Z", (2026, 3, 9, 14, 5)),
        ("2026-03-09T14:05:30+01:00", (2026, 3, 9, 13, 5, 30)),
        ("2026-03-09T14:05:30.25Z", (2026, 3, 9, 14, 5, 30, 250_000)),
        ("2026-03-09T14:05:30", (2026, 3, 9, 14, 5, 30)),
        ("2026-03-09 14:05:30 +0100", (2026, 3, 9, 13, 5, 30)),
        ("2026-03-09 14:05:30 UTC", (2026, 3, 9, 14, 5, 30)),
        ("Mon, 09 Mar 2026 14:05:30 GMT", (2026, 3, 9, 14, 5, 30)),
        ("9 Mar 2026 09:05 EST", (2026, 3, 9, 14, 5)),
    ],
)
def test_dates(text: str, parts: tuple[int, ...]) -> None:
    assert parse_date(text) == datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [None, "", " ", "today", "0000-00-00", "2026-13", "2026-02-30", "03/09/2026", "1701011200", "0001-01-01T00:00+01"],
)
def test_bad_dates_are_none(text: str | None) -> None:
    assert parse_date(text) is None
