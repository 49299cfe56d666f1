"""A reading as the verdict sees it: one list of blocks, with the title, description and offers among them."""

import re
from collections.abc import Iterable
from itertools import islice

from turbohtml import Element

from indexwhen.pipelines.reading.blocks import Block
from indexwhen.pipelines.reading.page import Reading
from indexwhen.pipelines.reading.thresholds import PARAGRAPH
from indexwhen.pipelines.reading.vocabulary import OUTPUT_PROMPTS

TITLE, DESCRIPTION, OFFER, SHEET = HEAD = "title", "description", "offer", "style sheet"

_TITLE_SEPARATOR = re.compile(r" [|·•—–:»/-] | :: |: |[|｜]")


def title_pieces(title: str) -> list[str]:
    return [piece.strip() for piece in _TITLE_SEPARATOR.split(title) if piece.strip()]


def parts_of(reading: Reading) -> list[Block]:
    parts = [Block(piece, TITLE) for piece in title_pieces(reading.title)]
    parts += [Block(reading.description, DESCRIPTION)] if reading.description else []
    parts += [Block("", SHEET, (f"image {each}",)) for each in reading.backdrops]
    return parts + [Block(offer, OFFER) for offer in reading.offers] + reading.all_blocks


def by_place(parts: Iterable[Block]) -> dict[str, list[Block]]:
    places: dict[str, list[Block]] = {}
    for part in parts:
        places.setdefault(part.place, []).append(part)
    return places


def own_names(part: Block) -> str:
    """The names that the markup gives to a part and to what is inside it."""
    inside = islice(part.element.iter_elements(include_self=True), PARAGRAPH) if part.element else ()
    return " ".join(filter(None, (each.attr(name) for each in inside for name in ("class", "itemprop", "role"))))


def names_around(part: Block) -> str:
    return f"{part.place} {own_names(part)}"


def label_of(part: Block) -> str:
    """The words that say what a cell or a definition holds: those before it in its row, and its column's heading."""
    if not part.element or part.tag not in ("td", "dd"):
        return ""
    before = [each for each in islice(part.element.previous_siblings, PARAGRAPH * 2) if isinstance(each, Element)]
    table = part.element.closest("table")
    first_row = table.select_one("tr") if table and part.tag == "td" else None
    if first_row and (headings := first_row.select("th")[len(before) : len(before) + 1]):
        return " ".join(headings[0].text.split())
    is_label = before and (before[0].tag in ("th", "dt") or not before[0].select_one("a"))
    return " ".join(before[0].text.split()) if is_label and before[0].text.strip()[:1].isalpha() else ""


def shows_output(listing: Block) -> bool:
    """Whether a listing of code shows what an example printed."""
    return "output" in listing.place or any(f"\n{prompt}" in listing.key for prompt in OUTPUT_PROMPTS)
