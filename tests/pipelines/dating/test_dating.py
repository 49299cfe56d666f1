"""The rules for dates, and the rewriting and splitting of sitemaps."""

import codecs

import pytest

from indexwhen.crawler.sitemaps.limits import UnreadableSitemap
from indexwhen.lastmod.files import replace_all
from indexwhen.lastmod.rewriting import rewrite
from indexwhen.lastmod.seal import sealed_dates
from indexwhen.lastmod.writing import DatedEntry, parts
from indexwhen.pipelines.dating.honesty import Fault, Movements, fault_of
from indexwhen.pipelines.dating.moments import DAY, is_future, moment_of
from indexwhen.pipelines.dating.own_dates import Facts, claimed_dates
from indexwhen.pipelines.dating.shared_dates import Waves
from indexwhen.pipelines.values.errors import IndexwhenError
from tests.builds import SITE, XMLNS, dated_urlset, dates_in

NOW = moment_of("2025-06-15T12:00:00Z")


def json_ld(text):
    return f'<script type="application/ld+json">{text}</script>'


@pytest.mark.parametrize(
    ("source", "dates"),
    [
        ('<meta content="2020-01-02T03:00:00&#43;02:00" property="article:modified_time">', ["2020-01-02T01:00Z"]),
        ("<meta name=dcterms.date content=2020-01-02><body>", ["2020-01-02"]),
        ('<meta name="description" content="2020-01-02"><meta name="date" content="soon">', []),
        (json_ld('{"@graph": [{"datePublished": "2020-01-02", "dateModified": "2021"}]}'), ["2020-01-02", "2021"]),
        (json_ld('{"@type": "Product", "review": [{"datePublished": "2020-01-02"}]}'), []),
        (json_ld('[{"@type": "Comment", "datePublished": "2020-01-02"}, 7, {"dateModified": 5}]'), []),
        (json_ld("{broken"), []),
        ("<article><h1>A</h1><p>By Us, <time datetime='2020-01-02'>then</time></p>", ["2020-01-02"]),
        ("<article><h1>Blog</h1><ul><li><time datetime='2020-01-02'>then</time>", []),
        ("<h1>Blog</h1><time datetime='2020-01-02'>then</time>", []),
        (f"<article><h1>A</h1><p>{'Long ago. ' * 20}<time datetime='2020-01-02'>then</time>", []),
        ("<p><time itemprop=dateModified datetime=2020-01-02>then</time>", ["2020-01-02"]),
        ("<time itemprop=datePublished datetime=2020><time itemprop=datePublished datetime=2021>", []),
    ],
)
def test_a_pages_own_dates(source, dates):
    assert claimed_dates(source.encode()) == set(map(moment_of, dates))


@pytest.mark.parametrize(
    ("shared", "pages", "step", "is_wave"),
    [
        (26, 99, 0, True),
        (3, 3, 0, True),
        (98, 98, 7, True),  # A generator that dates each file as it writes it.
        (6, 34, 0, False),  # A post, the home page and the post's lists.
        (4, 10, 0, False),
        (200, 100_000, 0, True),
        (200, 100_000, 180, False),  # A day at a newspaper.
    ],
)
def test_waves(shared, pages, step, is_wave):
    moments = [NOW + 1 + step * number for number in range(shared)]
    assert (NOW + 1 in Waves(moments, pages)) == is_wave


def test_a_first_date_is_a_fact():
    built, old = NOW - DAY, NOW - 400 * DAY
    facts = Facts([{built, old - DAY * number} for number in range(5)], [built] * 20 + [old])
    assert facts.date({built, old}, built, NOW) == old  # Every page claims to be modified on the day of the build.
    assert facts.date({built}, old, NOW) == old
    assert facts.date({old, old + DAY}, NOW - 9 * DAY, NOW) == NOW - 9 * DAY
    assert facts.date({old, old + DAY}, old - DAY, NOW) == old + DAY
    assert [facts.new_post({claim}, built, NOW) for claim in (old, NOW - 5, built, NOW + DAY)] == [
        old,
        NOW - 5,
        None,
        None,
    ]
    assert (facts.new_post({old}, NOW - 9 * DAY, NOW), facts.new_post((), old, NOW)) == (NOW - 9 * DAY, None)
    for false in (built, NOW - 5, NOW + DAY, 0, None):
        assert facts.date((), false, NOW) is None


def test_a_date_without_a_zone_may_be_tomorrow_somewhere():
    dates = ("2025-06-16", "2025-06-15T20:00:00", "2025-06-17", "2025-06-15T20:00:00Z", "2025-06-15T20:00+09:00")
    assert [is_future(date, NOW) for date in dates] == [False, False, True, True, False]


EDITED_IN_RUN_5 = Movements("", "2025-06-15T11:30:00Z", "2024-01-01", 0, 5, 5, NOW, NOW - 3600, True, False)
NEVER_EDITED = {"changed": None, "changed_at": None}


@pytest.mark.parametrize(
    ("seen", "fault"),
    [
        ({}, None),
        ({"redated": 6}, None),  # The sitemap was cached for longer,
        ({"redated": 4}, None),  # or the page.
        ({"redated": 6, "lastmod": "2025-06-16T12:00:00Z"}, Fault.DATE_MOVED),
        ({"redated": 4, "redated_with_page": True}, Fault.PAGE_MOVED),
        ({"redated": 4, "redated_with_page": True, "lastmod": "2025-06-15"}, None),
        ({"redated": None, "lastmod": "2024-01-01"}, Fault.PAGE_MOVED),
        ({"redated": None, "lastmod": "2024-01-01", "was_edited": False}, None),
        (NEVER_EDITED, Fault.DATE_MOVED),
        (NEVER_EDITED | {"lastmod": "2024-01-01T00:00:00+00:00"}, None),
        (NEVER_EDITED | {"lastmod": "2020-01-01"}, None),
    ],
)
def test_false_dates(seen, fault):
    assert fault_of(EDITED_IN_RUN_5._replace(**seen)) == fault


CLEAN = dated_urlset({"/café?a=1&b=2": "2024"})


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        f"\n  {CLEAN}".encode(),
        CLEAN.replace("UTF-8", "UTF-16").encode("utf-16"),
        CLEAN.replace("UTF-8", "windows-1252").encode("cp1252"),
        CLEAN.replace("&amp;", "&").encode(),
    ],
)
def test_a_sitemap_as_people_save_it_is_written_clean(saved):
    date_of = {f"{SITE}/caf%C3%A9?a=1&b=2": NOW}.get
    written = rewrite(saved, SITE, date_of)
    assert written == rewrite(CLEAN.encode(), SITE, date_of)
    assert dates_in(written.decode()) == {"/café?a=1&b=2": "2025-06-15T12:00:00+00:00"}
    assert list(sealed_dates({SITE: written}).values()) == [NOW]


def test_a_prefix_is_kept_and_invalid_xml_is_refused():
    text = f"<s:urlset xmlns:s='{XMLNS}'><s:url><s:loc>{SITE}/a</s:loc></s:url><s:url/></s:urlset>"
    assert b"</s:loc><s:lastmod>2025-06-15T12:00:00+00:00</s:lastmod>" in rewrite(text.encode(), SITE, lambda _: NOW)
    with pytest.raises(UnreadableSitemap, match="line 1"):
        rewrite(f"Warning: no cache {text}".encode(), SITE, lambda _: NOW)


def test_long_addresses_split_a_sitemap_at_50_mb():
    files = [part.content for part in parts(DatedEntry(f"{SITE}/{number:02000}", NOW) for number in range(26_000))]
    assert [len(file) <= 52_428_800 for file in files] == [True, True]
    assert sum(file.count(b"<url>") for file in files) == 26_000


def test_no_file_is_replaced_unless_all_can_be_written(tmp_path):
    (first := tmp_path / "first.xml").write_text("old")
    with pytest.raises(IndexwhenError, match="cannot be written"):
        replace_all([(first, b"new"), (first / "inside.xml", b"new")])
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(first, "old")]
