"""Read a page: what it says about itself, its blocks, and their fingerprint."""

from collections.abc import Collection
from copy import copy
from functools import cached_property
from hashlib import sha256

from turbohtml import Element, Node

from indexwhen.pipelines.items import Links
from indexwhen.pipelines.reading import rules as versioned
from indexwhen.pipelines.reading.addresses import asset
from indexwhen.pipelines.reading.blocks import Block, blocks_of, essence, squeeze
from indexwhen.pipelines.reading.details import Details
from indexwhen.pipelines.reading.head import Head, read_head
from indexwhen.pipelines.reading.links import read_links
from indexwhen.pipelines.reading.media import STYLED
from indexwhen.pipelines.reading.pdf import pdf_as_html
from indexwhen.pipelines.reading.rules import Rules, Selectors, apply_selectors
from indexwhen.pipelines.reading.source import PDF, Problem
from indexwhen.pipelines.reading.thresholds import PARAGRAPH
from indexwhen.pipelines.reading.tree import GAP, parse, pruned, settle_hidden, standing
from indexwhen.pipelines.reading.vocabulary import APP_ROOTS
from indexwhen.pipelines.values.errors import Unreadable
from indexwhen.pipelines.values.reasons import Reason


class Reading:
    """What is seen of a page. It is parsed at once, and its blocks are found when they are first asked for."""

    def __init__(self, url: str, source: bytes, rules: Rules, *, with_links: bool = False) -> None:
        self.url, self.source, self.rules = url, source, rules
        self.head, self.links = Head(), Links()
        self.unmatched: tuple[str, ...] = ()  # The user's selectors that matched nothing.
        self._body = Element("body")
        self._whole: Node = self._body  # Whatever the user's selectors choose.
        self._fault: Reason | None = None
        try:
            self._parse(source, with_links=with_links)
        except Unreadable as error:
            self._fault = error.args[0]
        except RecursionError:
            self._fault = Problem.TOO_DEEP()
        self.title, self.description = self.head.signals.title, self.head.signals.description
        self.offers, self.canonical, self.refresh = list(self.head.offers), self.head.canonical, self.head.refresh
        self.noindex = "noindex" in self.head.signals.robots.split(", ")

    def _parse(self, source: bytes, *, with_links: bool) -> None:
        selectors = self.rules.for_page(self.url)
        if source.startswith(PDF):
            source, selectors = pdf_as_html(source), Selectors()
        self._whole = document = parse(source)
        self.head = read_head(document, self.url)
        if with_links:  # Before the menus go.
            self.links = read_links(document, self.url, self.head)
        if selectors != Selectors():
            source, self.unmatched = apply_selectors(source, selectors)
            if selectors.content in self.unmatched:
                raise Unreadable(Problem.NO_CONTENT_MATCH())
            document = parse(source)
        self._body = pruned(document)

    @property
    def has_empty_mount(self) -> bool:
        return bool(self._whole.select_one(APP_ROOTS))

    @cached_property
    def quick(self) -> bytes:
        """A digest of all that is read: while it holds, so does the fingerprint. Ask before the blocks, which alter it."""
        return sha256(f"{self.rules.digest}{self.head}{self._body.inner_html}".encode()).digest()[:16]

    @property
    def language(self) -> str:
        root = self._whole.select_one("html[lang]")
        return (root.attr("lang") or "").lower().replace("_", "-").partition("-")[0] if root else ""

    @cached_property
    def all_blocks(self) -> list[Block]:
        """With the menus, which do not count."""
        body, details = self._body, Details(self.url, self.head.base or self.url, self.title)
        try:
            settle_hidden(body)
            marks = standing(body)
            details.gather(body)
            return blocks_of(body, details.refs, marks)
        except RecursionError:
            self._fault = Problem.TOO_DEEP()
            return []

    @cached_property
    def backdrops(self) -> list[str]:
        """The pictures that inline style sheets give to what is read."""
        styled = self._body.select(f"[{STYLED}]") if self.all_blocks else []
        return [asset(self.head.base or self.url, each.attr(STYLED) or "") for each in styled]

    @cached_property
    def blocks(self) -> list[Block]:
        return [block for block in self.all_blocks if not (block.is_aside and block.is_menu)]

    @cached_property
    def content(self) -> list[Block]:
        """The blocks that the markup does not set aside. Around an empty main landmark, it takes a text to be that."""
        blocks = [block for block in self.blocks if not block.is_aside and block.tag != GAP]
        main = self._body.select_one("main, [role=main]")
        is_hollow = not blocks or (
            main is not None and not any(main.stripped_strings) and not main.select_one("img, iframe")
        )
        if is_hollow:
            has_text = any(block.words >= PARAGRAPH or block.tag == "h1" for block in self.blocks)
            return self.blocks if has_text else []
        return blocks

    @property
    def problem(self) -> Reason | None:
        """Why there is no fingerprint."""
        return None if self.content else self._fault or Problem.NOTHING_TO_READ()

    def without(self, keys: Collection[str]) -> "Reading":
        """The page as it would be read if it lacked these blocks."""
        other = copy(self)
        for name in ("blocks", "content", "fingerprint"):
            vars(other).pop(name, None)
        other.all_blocks = [block for block in self.all_blocks if block.key not in keys]
        return other

    @cached_property
    def fingerprint(self) -> str | None:
        if self.problem:
            return None
        about = [str(versioned.FORMAT_VERSION), self.rules.domain, squeeze(self.title), squeeze(self.description)]
        return sha256(
            "\1".join([*about, *self.offers, *self.backdrops, ""]).encode() + essence(self.blocks)
        ).hexdigest()


def read(url: str, source: bytes, rules: Rules, *, with_links: bool = False) -> Reading:
    return Reading(url, source, rules, with_links=with_links)


def read_only_links(url: str, source: bytes) -> tuple[str, ...]:
    """Those that may be followed, of a page that is not being read anyway."""
    try:
        document = parse(b"" if source.startswith(PDF) else source)
        links = read_links(document, url, read_head(document, url))
    except (Unreadable, RecursionError):
        return ()
    return () if links.are_closed else links.pages
