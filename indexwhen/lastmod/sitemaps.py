"""The XML sitemaps and indexes of a build. Text sitemaps have no dates, and those of a feed are not ours."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from indexwhen.crawler.sitemaps.limits import UnreadableSitemap
from indexwhen.crawler.sitemaps.reader import Kind, expand, read_sitemap
from indexwhen.lastmod import files
from indexwhen.lastmod.build import LISTED_HERE, Build
from indexwhen.lastmod.deploy_note import RECORD, Record, record_in
from indexwhen.lastmod.ledger_dates import Dates
from indexwhen.lastmod.rewriting import rewrite
from indexwhen.lastmod.seal import sealed_dates
from indexwhen.lastmod.writing import DatedEntry, sitemap_files
from indexwhen.pipelines.values.errors import IndexwhenError
from indexwhen.pipelines.values.site import normal_url

UNTOUCHED = "No file was changed."


class BuildSitemaps:
    def __init__(self, build: Build, urls: Iterable[str], pages: Iterable[str]) -> None:
        """`urls` are the sitemaps that were read. A build that has none gets one, of its `pages`."""
        self.site = build.site
        self.files: dict[str, Path] = {}
        self.entries: dict[str, list[str]] = {}
        self.indexes: set[str] = set()
        self.made: dict[Path, bytes] = {}
        if not build.has_sitemap:
            out = build.folder / "sitemap.xml"
            self.made = dict(sitemap_files(map(DatedEntry, sorted(pages)), out, build.home.url, LISTED_HERE))
        made = {build.home.url + quote(file.name): file for file in self.made}
        for url in made or urls:
            file = made.get(url) or build.file(url)
            if file and (sitemap := read_sitemap(self._body(file), url)).kind in (Kind.urlset, Kind.index):
                self.files[url] = file
                self.entries[url] = [normal_url(entry.url) or "" for entry in sitemap.entries]
                self.indexes |= {url} if sitemap.kind == Kind.index else set()
        if self.files.keys() == self.indexes:
            raise IndexwhenError(f"{build.folder} has no XML sitemap, and only that kind can hold dates. {UNTOUCHED}")
        self.first = min(self.files.keys() - self.indexes)  # It takes the part of the record that is no one file's.

    def _body(self, file: Path) -> bytes:
        return self.made.get(file) or files.read(file)

    def _on_disk(self) -> dict[str, bytes]:
        return {url: files.read(file) for url, file in self.files.items() if file.is_file()}

    def stamped(self) -> Dates:
        """What an earlier `stamp` of this very build wrote."""
        return sealed_dates(self._on_disk())

    def recorded(self) -> Record | None:
        return record_in(self._on_disk().values(), self.site)

    def rewritten(self, pages: Dates, record: Record | None, tokens: Mapping[str, str]) -> Iterator[tuple[Path, bytes]]:
        """Each file once, with its twins. Indexes come last, so that they never promise what is not there yet."""
        dates = dict(pages)
        for url in self.files:
            self._date_file(url, dates, set())
        urls = {twin: url for url, file in self.files.items() for twin in files.twins(file)}
        urls |= {file: url for url, file in self.files.items()}
        for file, url in sorted(urls.items(), key=lambda each: each[1] in self.indexes):
            # Brotli and zstd are for servers alone, so such a file can only be a copy.
            is_copy = file.suffix in (".br", ".zst") or bool(self.made)
            body = self._body(self.files[url] if is_copy else file)
            text = _rewritten(file, body, url, dates, self._comment(url, record, tokens))
            suffix = file.suffix if is_copy else ".gz" if body.startswith(b"\x1f\x8b") else ""
            yield file, files.compressed(text, suffix)

    def _comment(self, url: str, record: Record | None, tokens: Mapping[str, str]) -> bytes:
        if record is None or url in self.indexes:
            return b""
        part = record if url == self.first else Record(record.at, record.rules)
        return replace(part, versions={tokens[page] for page in self.entries[url] if page in tokens}).comment()

    def _date_file(self, url: str, dates: dict[str, int | None], above: set[str]) -> None:
        """A file is as new as its newest page."""
        for child in self.entries[url] if url in self.indexes else ():
            if child in self.files and child not in dates and child not in above:
                self._date_file(child, dates, above | {url})
        dates[url] = max(filter(None, map(dates.get, self.entries[url])), default=None)


def _rewritten(file: Path, body: bytes, url: str, dates: Dates, comment: bytes) -> bytes:
    old, damage = expand(body)
    try:
        if damage:
            raise UnreadableSitemap(damage)
        new = RECORD.sub(b"", rewrite(old, url, dates.get)) + comment
        if len(old) <= files.MAX_BYTES < len(new):
            raise UnreadableSitemap("with dates, it would pass the protocol's 50 MB, so split it")
    except UnreadableSitemap as error:
        raise IndexwhenError(f"The sitemap {file} cannot be dated: {error}. {UNTOUCHED}") from None
    return new
