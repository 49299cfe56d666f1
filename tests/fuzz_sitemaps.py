"""A seeded mutation fuzzer for the sitemap reader: python -m tests.fuzz_sitemaps --seconds 600"""

import argparse
import gzip
import random
import sys
import time

from indexwhen.crawler.sitemaps.reader import Kind, read_sitemap
from indexwhen.pipelines.values.dates import parse_date

SLOW_SECONDS = 2.0  # Of processor time. Linear work on the largest input takes a fraction of this.
MAX_INPUT = 600_000  # Spans several of the reader's chunks.

SAMPLES = [
    """<?xml version="1.0" encoding="UTF-8"?><!-- made by hand -->
    <urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">
    <url><loc>https://example.com/café?x=1&amp;y=2</loc><lastmod>2026-03-09T14:05:30.25+01:00</lastmod></url>
    <url><loc><![CDATA[/a?x=1&y=2]]></loc><image:image><image:loc>/a.png</image:loc></image:image></url>
    </urlset>""",
    """<s:sitemapindex xmlns:s="urn:s"><s:sitemap><s:loc>example.com/a.xml</s:loc><s:lastmod>2026-03</s:lastmod>
    </s:sitemap><s:sitemap><s:loc>posts.xml.gz</s:loc></s:sitemap></s:sitemapindex>""",
    """<rss><channel><link>https://example.com/</link><item><link>https://example.com/a</link>
    <pubDate>Mon, 09 Mar 2026 14:05:30 +0100</pubDate></item><item><guid>https://example.com/b</guid></item>
    </channel></rss>""",
    """<rdf:RDF><item><link>//example.com/a</link><dc:date>2026-03-09</dc:date></item></rdf:RDF>""",
    """<feed xml:base="https://example.com/blog/"><entry><link rel="alternate" href="../a"/>
    <updated>2026-03-09T14:05Z</updated></entry></feed>""",
    """<!DOCTYPE urlset [<!ENTITY a "b">]><urlset><url><loc>/&a;</loc></url></urlset>""",
    "# Pages\r\nhttps://example.com/a\r\n\r\nhttps://example.com/日本 # news\r\n/b\r\n",
    "<!DOCTYPE html><html><body>Not found</body></html>",
]
WORDS = (
    "< > & ; \" ' / // : [ ] % ? # ../ <!-- --> <? ?> <![CDATA[ ]]> <!doctype <a> </a> <a/> <url> </url> <loc> </loc> "
    "<urlset> </urlset> <item> <entry> &amp; &#0; &#xD800; &#9999999999; &eacute; https:// http://[ 9999 -00:00 "
    "\0 \x0b \r \n \t \ufeff \uffff \u2100 😀"
)
TOKENS = [b" ", b"\xff", b"\xff\xfe", b"\x1f\x8b", *(word.encode() for word in WORDS.split(" "))]
ENCODINGS = ["utf-8"] * 8 + ["utf-8-sig", "utf-16", "utf-16-be", "cp1252", "shift_jis", "iso-2022-kr"]


def make_input(seed: int) -> bytes:
    rng = random.Random(seed)
    encoding = rng.choice(ENCODINGS)
    body = rng.choice(SAMPLES).replace("UTF-8", encoding).encode(encoding, "replace")
    for _ in range(rng.randint(1, 4)):
        body = _mutate(body, rng)[:MAX_INPUT]
    while rng.random() < 0.15:
        body = gzip.compress(body, 1, mtime=0)
        if rng.random() < 0.5:
            body = _mutate(body, rng)[:MAX_INPUT]
    return body


def _mutate(body: bytes, rng: random.Random) -> bytes:
    start = rng.randint(0, len(body))
    if rng.random() < 0.5:
        start = body.find(b">", start) + 1  # Between tags a change more often gets past the parser.
    end = start + rng.randint(1, 60)
    before, middle, after = body[:start], body[start:end], body[end:]
    if rng.random() < 0.005:
        piece = rng.choice([middle, rng.choice(TOKENS)])
        return before + piece * rng.randint(1, MAX_INPUT // (len(piece) + 1)) + middle + after
    return rng.choice(
        [
            before,
            before + after,
            before + middle * 2 + after,
            before + rng.randbytes(1) + body[start + 1 :],
            before + rng.choice(TOKENS) + middle + after,
            before + rng.choice(TOKENS) + rng.choice(TOKENS) + middle + after,
            before + rng.choice(SAMPLES).encode()[rng.randint(0, 200) :] + after,
        ]
    )


def check(seed: int) -> float:
    """Read one input, and return the processor time that it took."""
    body = make_input(seed)
    started = time.process_time()
    sitemap = read_sitemap(body, "https://example.com/maps/sitemap.xml")
    seconds = time.process_time() - started
    assert seconds < SLOW_SECONDS, f"took {seconds:.1f} s"
    assert sitemap.kind is not Kind.unknown or (sitemap.problem and not sitemap.entries)
    for url, lastmod in sitemap.entries:
        assert "://" in url
        assert min(url.encode()) >= ord(" ")
        moment = parse_date(lastmod)
        assert moment is None or moment.tzinfo
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0, help="the first input's seed; each later one adds 1")
    options = parser.parse_args()
    started = time.monotonic()
    inputs, failures, slowest = 0, 0, 0.0
    while time.monotonic() - started < options.seconds:
        seed = options.seed + inputs
        inputs += 1
        try:
            slowest = max(slowest, check(seed))
        except Exception as error:
            failures += 1
            print(f"seed {seed}: {error!r}", flush=True)
    print(f"{inputs:,} inputs in {time.monotonic() - started:.0f} s, {failures} failures, slowest {slowest:.2f} s")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
