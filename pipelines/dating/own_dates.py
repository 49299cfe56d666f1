"""The dates that a page gives for itself.

Read with patterns, since a first `stamp` looks at every page and a second parse would double its time.
"""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from math import inf

from indexwhen.pipelines.dating.moments import DAY, MINUTE, is_possible, moment_of
from indexwhen.pipelines.dating.shared_dates import Waves

_NAMES = (
    rb"article:(?:published|modified)_time|og:updated_time|date(?:Published|Modified)"
    rb"|dc(?:terms)?\.(?:date(?:\.\w+)?|modified|issued|created)|date|last-?modified"
)
_META = re.compile(rb"<(?:meta|META)\s[^<>]*+>")
_NAMED = re.compile(rb"""\s(?:name|property|itemprop)\s*=\s*["']?(?:%s)["'\s>]""" % _NAMES, re.I)
_VALUE = re.compile(rb"""\s(?:content|datetime)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))""", re.I)
_TIME = re.compile(rb"<time\s[^<>]*+>")
_JSON_LD = re.compile(rb"application/ld\+json[^<>]*+>((?:[^<]++|<(?!/script))*+)")
_AFTER_BYLINE = re.compile(rb"<(?:/header|/?article|h[2-6]|li|table|aside)[\s>]")
_TAG = re.compile(rb"<[^<>]*+>")
_BYLINE_MARKUP, _BYLINE_TEXT = 2000, 80  # Bytes.
_NOT_THE_PAGE = ("Comment", "Review", "WebSite", "Object", "Book", "Movie", "Album", "Application")


def claimed_dates(source: bytes) -> set[int]:
    """When the page says that it was published or modified. The dates of its comments and lists are not its own."""
    head_end = source.find(b"<body")
    tags = [tag for tag in _META.findall(source, 0, head_end if head_end > 0 else len(source)) if _NAMED.search(tag)]
    written = [*map(_value, (*tags, *_marked_times(source), *_byline(source))), *_structured(source)]
    return {moment for text in written if (moment := moment_of(text)) is not None}


def _value(tag: bytes) -> str:
    found = _VALUE.search(tag)
    return b"".join(found.groups(b"")).decode(errors="replace").replace("&#43;", "+") if found else ""


def _marked_times(source: bytes) -> list[bytes]:
    """One published and one modified date are the page's. More belong to the entries of a list."""
    marked = [tag for tag in _TIME.findall(source) if _NAMED.search(tag)]
    return marked if sum(b"Published" in tag for tag in marked) <= 1 and len(marked) <= 2 else []


def _byline(source: bytes) -> Iterator[bytes]:
    """The dates directly under an article's top heading."""
    heading = source.find(b"</h1>")
    if heading < 0 or source.rfind(b"<article", 0, heading) <= source.rfind(b"</article", 0, heading):
        return
    byline = _AFTER_BYLINE.split(source[heading : heading + _BYLINE_MARKUP], 1)[0]
    for found in _TIME.finditer(byline):
        if len(b" ".join(_TAG.sub(b"", byline[: found.start()]).split())) <= _BYLINE_TEXT:
            yield found[0]


def _structured(source: bytes) -> Iterator[str]:
    for script in _JSON_LD.findall(source):
        try:
            nodes = _nodes(json.loads(script, strict=False))
        except (ValueError, RecursionError):
            continue
        nodes += [inner for node in nodes for key in ("@graph", "mainEntity") for inner in _nodes(node.get(key))]
        for node in nodes:
            if not str(node.get("@type")).endswith(_NOT_THE_PAGE):
                yield from (date for key in ("dateModified", "datePublished") if isinstance(date := node.get(key), str))


def _nodes(value: object) -> list[dict[str, object]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


_JUST_NOW = 15 * MINUTE  # A date this close to our look is the clock of the build or of the server.
_NEARLY_ALL = 0.9


class Facts:
    def __init__(self, claims: Collection[Collection[int]], lastmods: Sequence[int | None], now: float = inf) -> None:
        """What each page says of itself, and what the sitemap says of each page."""
        one_a_day = (moment for page in claims for moment in {each // DAY: each for each in page}.values())
        self._claiming, listed = sum(map(bool, claims)), [each for each in lastmods if each is not None]
        self._claimed, self._listed = Waves(one_a_day, self._claiming), Waves(listed, len(lastmods))
        self._dated, self._latest = len(listed), max((each for each in listed if each <= now), default=0)

    def date(self, claims: Collection[int], lastmod: int | None, seen: float, lasts: bool | None = None) -> int | None:
        """The latest of the dates that the page and the sitemap give for it, less those of the build.

        `lasts` is whether the sitemap's date has outlived a build, where that is known.
        """
        echoes = [each for each in claims if lastmod is not None and abs(each - lastmod) < DAY]
        is_stamp = lastmod is None or self._is_build_stamp(lastmod, lasts, is_echoed=bool(echoes))
        dates = [] if is_stamp or lastmod is None else [lastmod]
        for each in claims:
            shared = self._claimed.size(each)
            if not shared or (not is_stamp if each in echoes else shared * 2 <= self._claiming):
                dates.append(each)
        return max((each for each in dates if is_possible(each, seen - _JUST_NOW)), default=None)

    def _is_build_stamp(self, lastmod: int, lasts: bool | None, *, is_echoed: bool) -> bool:
        """One day's work is shared by many pages too, so sharing alone proves nothing."""
        if not (shared := self._listed.size(lastmod)):
            return False
        if lasts is False or shared >= self._dated * _NEARLY_ALL:
            return True
        is_passed = self._latest > lastmod + DAY  # A build's date is the newest.
        return not is_echoed and (shared * 2 > self._dated or not (lasts or is_passed))

    def new_post(self, claims: Collection[int], lastmod: int | None, seen: float) -> int | None:
        """A page that has just appeared is dated by its own word. The sitemap's can only make that later."""
        own = [each for each in claims if each not in self._claimed and is_possible(each, seen)]
        return max(*own, self.date((), lastmod, seen) or 0) if own else None
