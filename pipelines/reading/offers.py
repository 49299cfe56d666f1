"""Prices and availability that stand only in a page's data: JSON-LD, and the variants that a shop's scripts use."""

import json
import re
from collections.abc import Iterator

from indexwhen.pipelines.reading.vocabulary import NEIGHBOURS_NAME, OFFER_KEY, OFFERS_KEY

_DECODER = json.JSONDecoder(strict=False)
_LISTS = ('"offers"', "ariant", "ariations", '"skus"', "optionPrices")  # One of these stands in any data worth parsing.
_ASSIGNED = re.compile(r"""(?:^|[=(:])\s*(?=\{\s*"|\[\s*\{\s*")""")
_STOCK_FIGURES = ("inventory_quantity", "inventoryQuantity", "stock", "stock_quantity", "quantityAvailable")


def load_json(text: str) -> object:
    try:
        return _DECODER.raw_decode(text.strip())[0]
    except (ValueError, RecursionError):
        return None


def offers_in(script: str, *, is_list: bool = False) -> list[str]:
    """A line for each offer in some JSON, or in the JSON that a script assigns. With `is_list`, it is all offers."""
    if not (is_list or any(each in script for each in _LISTS)) or not ("rice" in script or "vailab" in script):
        return []
    lines: list[str] = []
    position = 0
    while found := _ASSIGNED.search(script, position):
        try:
            data, position = _DECODER.raw_decode(script, found.end())
            lines += _offers(data, inside=is_list)
        except (ValueError, RecursionError):
            break
    return lines


def _offers(data: object, *, inside: bool) -> Iterator[str]:
    if isinstance(data, list):
        for each in data:
            yield from _offers(each, inside=inside)
    elif isinstance(data, dict):
        fields = []
        for name, value in sorted(data.items()):
            if isinstance(value, dict | list):
                if not NEIGHBOURS_NAME.search(name):
                    yield from _offers(value, inside=inside or bool(OFFERS_KEY.search(name)))
            elif inside and name in _STOCK_FIGURES and isinstance(value, int):
                fields.append(spelt("in stock", value > 0))
            elif inside and OFFER_KEY.search(name):
                fields.append(spelt(name, value))
        if fields:
            yield ", ".join(fields)


def spelt(name: str, value: object) -> str:
    text = str(value).rpartition("schema.org/")[2]
    if "." in text and text.replace(".", "", 1).isdigit():
        text = text.rstrip("0").rstrip(".")
    return f"{name}: {text}".encode(errors="replace").decode()
