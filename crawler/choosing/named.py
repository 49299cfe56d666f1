"""The pages that a person or a hook has named."""

import re
from collections.abc import Iterator
from urllib.parse import unquote, urljoin

from parsel import Selector

from indexwhen.config.locations import address_on
from indexwhen.pipelines.review.examining import unpack
from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.choice import Role
from indexwhen.pipelines.values.errors import UsageError
from indexwhen.pipelines.values.outcomes import Outcome
from indexwhen.pipelines.values.reasons import Code
from indexwhen.pipelines.values.site import Site, normal_url, origin_of, path_of

_MOST_MOVED, _MOST_LISTINGS = 20, 12  # Pages whose listings are checked, and links that are followed from each.
_LISTING = re.compile(
    r"/(?:[\w-]*(?:categor|collection|tag|topic|author|archive|brand)[\w-]*|blog|shop|news)(?:/|$)", re.I
)


class Naming(Code):
    NOT_ON_SITE = "{typed} is not a page of the site: its sitemaps do not list it."
    NOT_LINKED = "{typed} is not a page of the site: no page that is known links to it."
    ON_OTHER_SITE = "{typed} is not on {site}."


def _key(url: str) -> str:
    return unquote(path_of(url)).rstrip("/").lower()


class NamedPages:
    def __init__(self, job: Job, entries: tuple[str, ...], *, is_hook: bool) -> None:
        self.job, self.choice, self.is_hook = job, job.store.choice, is_hook
        self.found: dict[str, list[int]] = {}
        self.wanted = {entry: url for entry in entries if (url := self._address(entry))}

    def _address(self, entry: str) -> str | None:
        if self.is_hook and entry.startswith("*/"):
            return entry
        try:
            url = address_on(self.job.site, entry)
            if not self.job.site.has_host(url):
                raise UsageError(Naming.ON_OTHER_SITE(typed=entry, site=self.job.site.url))
        except UsageError:
            if self.is_hook:
                return None
            raise
        site = self.job.site
        return site.origin + path_of(url) if Site(url).host == site.former_host else url

    def choose(self) -> bool:
        """Whether all were found."""
        missing = {entry: url for entry, url in self.wanted.items() if entry not in self.found}
        for entry, url in missing.items():
            if page := self.choice.find_listed(url):
                self.found[entry] = [page]
        if missing := {entry: url for entry, url in missing.items() if entry not in self.found}:
            self._search(missing)
        self.choice.add((page for pages in self.found.values() for page in pages), Role.NAMED)
        return len(self.found) == len(self.wanted)

    def _search(self, missing: dict[str, str]) -> None:
        """However the site spells them. `*/slug` is every page that ends so."""
        entries: dict[str, list[str]] = {}
        for entry, url in missing.items():
            entries.setdefault(unquote(url).rstrip("/").lower() if url[0] == "*" else _key(url), []).append(entry)
        for page, url in self.choice.tracked():
            key = _key(url)
            for entry in (*entries.get(key, ()), *entries.get(f"*/{key.rpartition('/')[2]}", ())):
                self.found.setdefault(entry, []).append(page)

    def choose_folders(self) -> None:
        """The pages above those that were not found."""
        for entry, url in self.wanted.items():
            if entry not in self.found and url[0] != "*":
                self.choice.add_urls(_folders_above(url))

    def choose_listings(self) -> None:
        """The pages that are likely to show those that came or went."""
        for page, url in self.choice.moved(_MOST_MOVED):
            source = unpack(self.job.store.candidates.source(page) or self.job.store.pages.source(page))
            links = Selector(body=source or b" ").xpath("//a/@href").getall()
            linked = (link for each in links if _LISTING.search(each) and (link := _linked(url, each)))
            self.choice.add_urls([*_folders_above(url), *[*dict.fromkeys(linked)][:_MOST_LISTINGS]])

    def report(self) -> None:
        for entry in self.wanted:
            outcomes = [Outcome(each) for page in self.found.get(entry, ()) if (each := self.choice.outcome(page))]
            if outcomes:
                self.job.summary.named[entry] = min(outcomes, key=list(Outcome).index)
            elif not (self.is_hook or entry in self.found):
                code = Naming.NOT_LINKED if self.job.store.addresses.are_followed else Naming.NOT_ON_SITE
                self.job.fail(code(typed=entry))


def _linked(base: str, link: str) -> str | None:
    try:
        return normal_url(urljoin(base, link))
    except ValueError:
        return None


def _folders_above(url: str) -> Iterator[str]:
    path = path_of(url).partition("?")[0].rstrip("/")
    while path:
        path = path.rpartition("/")[0]
        yield from (origin_of(url) + path + end for end in ("", "/", "/index.html"))
