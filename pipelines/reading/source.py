"""A page's source, and the part of it that is worth parsing.

Only what `trim` keeps is ever parsed. Two sources that trim to the same bytes therefore read the same,
which lets a rebuilt page be cleared without a parse.
"""

import re
from collections.abc import Iterator
from hashlib import sha256

from w3lib.encoding import html_to_unicode

MAX_PAGE_BYTES = 20 * 2**20  # Google reads 15 MB of a page.
PDF = b"%PDF-"
FILE = "A file of"

_LOOKS_LIKE_HTML = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|!--)", re.I)
_SPECIAL = re.compile(  # The look-ahead turns most tags away at once.
    rb"<(?=[!mM]|[sS][cCtT]|[tT][iIeE]|[lL][iI][nN]|[bB][aA]|/[bBhH][oOtT])"
    rb"(?i:!--|(script|style|title|textarea|meta|link|base|/body|/html)(?=[\s/>]))"
)
_REST_OF_TAG = re.compile(rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+(?:>|\Z)""")
_END_TAG = {
    name: re.compile(rb"</(?i:" + name + rb")(?=[\s/>])[^>]*+>?")
    for name in (b"script", b"style", b"title", b"textarea")
}
_MATTERS = re.compile(rb"description|bot|refresh|canonical|hreflang|price|availability|<base", re.I)
_MAIN = re.compile(rb"<main(?=[\s>])")
_ROLE_MAIN = re.compile(rb"""role=(?:"main"|'main'|main(?=[\s>]))""")
_TAG_NAME = re.compile(rb"<([a-z][\w-]*)")
_HEADING = re.compile(  # With its subtitle.
    rb"<h1[\s>](?:[^<]++|<(?!/?h1[\s>]))*+</h1>(?:\s*<(?:p|h2)[\s>](?:[^<]++|<(?!/?(?:p|h\d|div)[\s>]))*+</(?:p|h2)>)?",
    re.I,
)
_HERO = re.compile(rb"<h1[\s>](?:[^<]++|<(?!/header|/section|nav[\s>]|aside|header|form|dialog))*+", re.I)
# A figure may be a tally, and stays apart.
_TOKEN = re.compile(rb'<span class="[a-z]{1,3}\d?">(?!\d+<)([^<]*+)</span>')
STREAMED = b'<div hidden id="S:'  # React sends late content after the page, and a script moves it into place.


def to_source(content_type: str, body: bytes) -> bytes:
    """What is kept of a reply: HTML as UTF-8, a PDF as it is, and a note of any other file's bytes."""
    if body.startswith(PDF):
        return body
    if "html" in content_type.lower() or _LOOKS_LIKE_HTML.match(body) or not body.strip():
        return html_to_unicode(content_type, body)[1].encode(errors="replace")
    return describe_file(body)


def describe_file(body: bytes) -> bytes:
    """As a listing, in which no rule takes a digest for a build stamp."""
    return f"<pre>{FILE} {len(body)} bytes, SHA-256 {sha256(body).hexdigest()}</pre>".encode()


def trim(source: bytes, *, whole: bool) -> bytes:
    """The tags that describe the page, then its content region, or with `whole` its entire body."""
    head: list[bytes] = []
    pieces: list[bytes] = []
    title, position = b"", 0
    for name, start, end in _special_elements(source):
        pieces.append(source[position:start])
        position = end
        element = source[start:end]
        for_no_scripts = pieces[-1].rstrip().endswith(b"<noscript>")
        if name == b"title":
            if not title and b"<svg" not in pieces[-1]:
                title = element
        elif name == b"script":
            if b"ld+json" in element[:200]:
                head.append(element)
        elif name == b"textarea":
            pieces.append(element)
        elif name in (b"meta", b"link", b"base") and _MATTERS.search(element) and not for_no_scripts:
            head.append(element)
    pieces.append(source[position:])
    body = b"".join(pieces)
    return b"".join([title, *head, body if whole else _content_region(body)])


def unhighlighted(html: bytes) -> bytes:
    """Without the span that a highlighter puts around each token of code, which can be half of a page's elements."""
    return b"".join(_TOKEN.split(html))


def _special_elements(source: bytes) -> Iterator[tuple[bytes, int, int]]:
    """The name and extent of each comment, script, style sheet and tag about the page."""
    position = 0
    while found := _SPECIAL.search(source, position):
        start = found.start()
        if closing := _end_of_attribute(source, position, start):
            position = closing
            continue
        name = (found[1] or b"").lower()
        if not name:
            closing = source.find(b"-->", start + 2)
            position = closing + 3 if closing >= 0 else len(source)
        else:
            position = _end_of(_REST_OF_TAG.match(source, found.end()))
            if name in _END_TAG and source[position - 2 : position] != b"/>":
                position = closed.end() if (closed := _END_TAG[name].search(source, position)) else len(source)
        yield name, start, position


def _end_of(match: re.Match[bytes] | None) -> int:
    assert match, "the pattern also matches the end of the source"
    return match.end()


def _end_of_attribute(source: bytes, since: int, here: int) -> int:
    """Where the quoted attribute value around `here` ends, or 0: `title="the <script> tag"` opens no script."""
    for quote in (b'"', b"'"):
        opening = source.rfind(quote, since, here)
        if opening > 0 and source[opening - 1] == ord("="):
            tag = source.rfind(b"<", since, opening)
            if tag >= 0 and (end := _end_of(_REST_OF_TAG.match(source, tag))) > here:
                return end
    return 0


def _content_region(body: bytes) -> bytes:
    """The main landmark with any top heading that stands before it; the whole body if there is none."""
    if STREAMED in body:
        return body
    starts = [found.start() for found in _MAIN.finditer(body)]
    starts += [body.rfind(b"<", 0, found.start()) for found in _ROLE_MAIN.finditer(body)]
    regions: list[bytes] = []
    first = end = 0
    for start in sorted(starts):
        if start >= end and (tag := _TAG_NAME.match(body, start)) and _opens_landmark(body, start):
            first = first if regions else start
            end = _end_of_element(body, start, tag[1])
            regions.append(body[start:end])
    if not regions:
        return body
    headings = _HEADING.findall(body, 0, first)
    if headings and b"<h1" not in regions[0]:  # Then that heading is the page's, and so is what it introduces.
        headings = _HERO.findall(body, 0, first)
    return b"".join([b"<body>", *headings, *regions])


def _opens_landmark(body: bytes, start: int) -> bool:
    """False where the words only stand in the page's text, or in an attribute's value."""
    tag = body[start : _end_of(_REST_OF_TAG.match(body, start))]
    return bool(_MAIN.match(tag) or _ROLE_MAIN.search(tag)) and not _end_of_attribute(body, max(0, start - 4096), start)


def _end_of_element(body: bytes, start: int, name: bytes) -> int:
    depth = 0
    for tag in re.compile(rb"<(/?)" + name + rb"(?=[\s>])", re.I).finditer(body, start):
        depth += -1 if tag[1] else 1
        if depth == 0:
            return tag.start() + len(name) + 3
    return len(body)
