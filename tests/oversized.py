"""Replies past the limits, for the tests and the benchmark. Each is a maker, and the words of its refusal."""

import gzip
from functools import cache
from itertools import chain, repeat

from tests.rig import Reply, index, page, urlset

START = b'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'


@cache
def gigabyte():
    """A megabyte of gzip that expands a thousandfold."""
    return gzip.compress(START) + gzip.compress(b" " * 2**24) * 64


def entities():
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    return f'<!DOCTYPE urlset [<!ENTITY e0 "ha">{levels}]><urlset><url><loc>&e9;</loc></url></urlset>'


def endless(start):
    return lambda request: Reply(chain([start], repeat(b"<p>More.</p>" * 10_000)))


SITEMAPS = {
    "gzip bomb": (gigabyte, "larger than 100 MB when expanded"),
    "gzip bomb as Content-Encoding": (
        lambda: Reply(gigabyte(), headers={"Content-Encoding": "gzip"}),
        "larger than 100 MB",
    ),
    "entity bomb": (entities, "declares XML entities"),
    "endless reply": (lambda: endless(START), "larger than 100 MB"),
    "nested a million deep": (lambda: START + b"<a>" * 1_000_000, "nested more than 200 deep"),
}
PAGES = {
    "gzip bomb": (lambda: Reply(gigabyte(), headers={"Content-Encoding": "gzip"}), "larger than 20 MB"),
    "endless reply": (lambda: endless(b"<html><body>"), "larger than 20 MB"),
    "two million paragraphs": (lambda: page("<p>a</p>" * 2_000_000), "tags"),
}


def with_sitemaps(rig, bodies):
    """An index of the given children, and then of one that lists the rig's pages."""
    children = {f"/bad{number}.xml": body for number, body in enumerate(bodies)}
    children["/good.xml"] = urlset(*(rig.url + path for path in rig.pages))
    rig.files |= children | {"/sitemap.xml": index(*(rig.url + path for path in children))}
