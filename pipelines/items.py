"""What passes from the spider through the pipelines."""

from dataclasses import dataclass
from typing import NamedTuple

from indexwhen.pipelines.values.outcomes import State
from indexwhen.pipelines.values.reasons import Reason


class Page(NamedTuple):
    """What the store knows of a URL when the run turns to it."""

    id: int
    url: str
    state: State = State.NEW
    announce: bool = False  # Whether it is news when it first comes alive.
    listed: bool = True
    fingerprint: str | None = None
    quick: bytes | None = None  # The digest of all that is parsed: while it holds, so does the fingerprint.
    checksum: int | None = None  # Of the bytes.
    etag: str | None = None
    modified: str | None = None
    target: str | None = None  # Where it redirects, or the canonical that it names.
    conditional: bool = False  # Whether this run may believe a 304.
    reads_links: bool = False


class Signals(NamedTuple):
    """What a page's markup tells search engines, besides its canonical."""

    robots: str = ""  # The rules that bind them, sorted.
    title: str = ""
    description: str = ""
    hreflang: tuple[tuple[str, str], ...] = ()  # Each language, with its address.
    types: tuple[str, ...] = ()  # Of its structured data.
    closed_to: str = ""  # The engines that have a noindex of their own.


class Links(NamedTuple):
    pages: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    are_closed: bool = False  # The page says `nofollow`.


class Traits(NamedTuple):
    """Digests of what a linked page shows."""

    said: tuple[int, ...]  # Its sentences and other words, without their figures.
    own: tuple[int, ...]  # Its blocks, as they are compared with those of the other views of its path.
    shown: tuple[int, ...]  # The same, as those views are compared with it.
    whole: tuple[int, ...]


class Examination(NamedTuple):
    """What a reply's body turned out to be."""

    quick: bytes
    checksum: int
    fingerprint: str | None = None
    source: bytes = b""  # Compressed; empty if the quick digest is the known one.
    likeness: int = 0
    noindex: bool = False
    canonical: str | None = None
    refresh: str | None = None
    unmatched: tuple[str, ...] = ()
    problem: Reason | str | None = None
    like_wall: bool = False
    like_404: bool = False
    like_shell: bool = False  # Empty until its scripts have run.
    signals: Signals | None = None  # None if it was not parsed.
    comparison: bytes = b""  # With its accepted version, pickled, if that was made at once.
    links: Links | None = None  # If they were asked for, and it is a page and no other file.
    traits: Traits | None = None


@dataclass(slots=True)
class Visit:
    """One look at one page. The spider fills in the reply, and the fingerprint pipeline the examined."""

    page: Page
    status: int = 0
    failure: Reason | str | None = None  # Why there is no reply to go by.
    body: bytes = b""
    content_type: str = ""
    location: str | None = None
    noindex: bool = False
    robots: str = ""  # The rules of X-Robots-Tag that bind the engines.
    closed_to: str = ""
    canonical: str | None = None  # From a Link header.
    etag: str | None = None
    modified: str | None = None
    missing: dict[str, str] | None = None  # Requests of its scripts that failed, each with a clause about it.
    rendered: bool = False  # The browser has had its turn.
    is_second_look: bool = False  # It is read, and not compared.
    examined: Examination | None = None

    @property
    def needs_browser(self) -> bool:
        """Nothing is recorded of such a visit: the spider follows it with one through the browser.

        Engines run no script of a page that is noindex as it comes.
        """
        examined = self.examined
        return bool(examined and examined.like_shell and not (self.rendered or self.noindex or examined.noindex))


@dataclass(frozen=True)
class PageVerdict:
    """What one run made of one page: the item that feeds and pipelines get."""

    url: str
    outcome: str  # The value of an `Outcome`, since some feed formats take only plain text.
    reason: str
    code: str | None
    revision: str | None  # It moves only with a change that is sent.
    fingerprint: str | None
    held: bool = False
