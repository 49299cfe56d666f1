"""What is kept of a reply."""

import re
from hashlib import sha256
from html import escape

from w3lib.encoding import html_to_unicode

from indexwhen.pipelines.reading.thresholds import CONTROLS, SNIFFED
from indexwhen.pipelines.values.reasons import Code

MAX_PAGE_BYTES = 20 * 2**20  # Google reads 15 MB of a page.
PDF = b"%PDF-"
FILE = "A file of"

_GZIP = b"\x1f\x8b"
_LOOKS_LIKE_HTML = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|!--)", re.I)
_XML_ONLY = re.compile(
    r"""<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)"""
    r"""|(?P<tag><(?P<name>[A-Za-z][\w:.-]*+)(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+')*+)/>""",
    re.S,
)
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
_CONTROL_BYTES = bytes(byte for byte in range(ord(" ")) if byte not in b"\t\n\f\r\x1b")


def to_source(content_type: str, body: bytes) -> bytes:
    """HTML as UTF-8, a PDF as it is, and a note of any other file's bytes."""
    if body.startswith(PDF):
        return body
    kind = content_type.lower()
    if not ("html" in kind or _LOOKS_LIKE_HTML.match(body) or not body.strip()):
        return describe_file(body)
    if body.startswith(_GZIP):
        return body
    text = html_to_unicode(content_type, body)[1]
    return (_XML_ONLY.sub(_as_html, text) if "xml" in kind else text).encode(errors="replace")


def _as_html(found: re.Match[str]) -> str:
    """In XML any tag may close itself, and CDATA is text."""
    if found["text"] is not None:
        return escape(found["text"], quote=False)
    return f"{found['tag']}></{found['name']}>" if found["name"] and found["name"] not in _VOID else found[0]


def describe_file(body: bytes) -> bytes:
    """As a listing, in which no rule takes a digest for a build stamp."""
    return f"<pre>{FILE} {len(body)} bytes, SHA-256 {sha256(body).hexdigest()}</pre>".encode()


def is_text(source: bytes) -> bool:
    """False for what only claims to be HTML, such as a page that was compressed twice."""
    start = source[:SNIFFED]
    controls = len(start) - len(start.translate(None, _CONTROL_BYTES))
    return not start.startswith(_GZIP) and (controls <= len(start) * CONTROLS or bool(_LOOKS_LIKE_HTML.match(start)))


class Problem(Code):
    NOTHING_TO_READ = "it has nothing to read"
    NOT_TEXT = "its body is not text, as when a page is compressed twice"
    TOO_MANY_TAGS = "it has more than {most:,} tags"
    TOO_DEEP = "its elements nest too deep"
    NO_CONTENT_MATCH = "the `content` setting matches nothing on it"
