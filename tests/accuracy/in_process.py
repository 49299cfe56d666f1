"""Replays deploys through the verdict alone, in this process: quick enough to try a rule on every site."""

import re
from html import unescape
from urllib.parse import quote, unquote, urljoin

from tests.accuracy.clones import files_of
from tests.accuracy.replay import Score, file_for, listed_without_sitemap
from tests.judging import Judged

URL = "https://example.com"

_ENTRY = re.compile(rb"<loc>\s*(?:<!\[CDATA\[)?([^<\]\s]+)")


def pages_of(files, origin, sitemap, ending="/index.html"):
    """Each listed path with its HTML, or with 404."""
    files = {path: body.replace(origin.encode(), URL.encode()) for path, body in files.items()}
    paths = _listed(files, sitemap, {sitemap}) if sitemap else listed_without_sitemap(files, ending)
    return {quote(path): files.get(file_for(files, path), 404) for path in paths}


def _listed(files, sitemap, seen):
    for entry in _ENTRY.findall(files.get(sitemap, b"")):
        path = unquote(urljoin(URL + sitemap, unescape(entry.decode())).removeprefix(URL))
        if path.startswith("/") and path not in seen:
            seen.add(path)
            yield from _listed(files, path, seen) if path.endswith(".xml") else [path]


def replay_in_process(site, clone):
    """Pages that come or go are left out, since the crawl finds those and not the verdict."""
    judged, before = Judged(URL), {}
    for deploy in site.deploys:
        pages = pages_of(files_of(clone, deploy.commit, site.root), site.origin, site.sitemap, site.ending)
        sent = set(map(unquote, judged.run(pages)))
        stayed = {unquote(path) for path in pages.keys() & before.keys() if 404 not in (pages[path], before[path])}
        changed, before = stayed.intersection(deploy.changed), pages
        spare = sent & stayed - {*deploy.changed, *deploy.debatable}
        yield Score(deploy.commit, len(changed), sorted(changed - sent), sorted(spare), failure="")
