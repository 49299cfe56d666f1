"""Prices and availability that stand only in a page's data: JSON-LD, and the variants that a shop's scripts use."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from turbohtml import Element

from indexwhen.pipelines.reading.addresses import SAME_PAGE
from indexwhen.pipelines.reading.thresholds import NOT_JSON
from indexwhen.pipelines.reading.vocabulary import NEIGHBOURS_NAME, OFFER_KEY, OFFERS_KEY, PRICE_NAME, STOCK_KEY

_DECODER = json.JSONDecoder(strict=False)
_SIGNS = ('"offers"', "ariant", "ariations", '"skus"', "optionPrices", "vailab", "tock")  # Of data worth parsing.
_ASSIGNED = re.compile(r"""(?:^|[=(:,])\s*(?=\{\s*"|\[\s*\{\s*")|JSON\.parse\((?=")""")
_COUNT = re.compile(r"-?\d[\d.]*")
_STREAM = "self.__next_f.push([1,"
_ADDRESS_KEYS = ("url", "permalink", "handle", "slug")
_VARIANT_KEYS = ("variation_id", "id", "sku", "title", "name")


def load_json(text: str) -> object:
    try:
        return _DECODER.raw_decode(text.strip())[0]
    except (ValueError, RecursionError):
        return None


def offers_in(scripts: list[str], url: str) -> list[str]:
    """A line for each offer. Where some are the page's own, those of products with another address are left out."""
    own = _last_name(url)
    found = [offer for script in scripts for offer in _in_script(script, own)]
    # React's stream tells of the whole page, more than once and in the order in which its parts were ready.
    found += sorted({(own, lines) for lines in _streamed(scripts, own)})
    has_own = any(owner == own for owner, _ in found)
    return [line for owner, line in found if not has_own or owner in (own, None)]


def _streamed(scripts: list[str], own: str) -> Iterator[str]:
    """The page's own offers in each row of React's data, which comes as strings that are cut anywhere."""
    chunks = [each.removeprefix(_STREAM) for each in scripts if each.startswith(_STREAM)]
    if own and any("rice" in each for each in chunks):
        for row in "".join(each for each in map(load_json, chunks) if isinstance(each, str)).split("\n"):
            if own in row and (lines := [line for owner, line in _in_script(row, own) if owner == own]):
                yield "; ".join(lines)


def offers_of_element(element: Element) -> Iterator[str]:
    if OFFER_KEY.search(name := element.attr("itemprop") or element.attr("name") or "") and not element.text.strip():
        yield spelt(name, element.attr("content") or element.attr("href") or element.attr("value"))
    fields: dict[str, object] = {}
    for name, value in element.attrs.items():
        if "data" in name and isinstance(value, str):
            if '{"' in value:
                yield from (line for _, line in _in_script(value, "", is_list=bool(OFFERS_KEY.search(name))))
            elif element.tag != "form":
                fields[name.removeprefix("data-").replace("-", "_")] = value
    yield from (line for _, line in _offers(fields, "", None, inside=True))


def _in_script(script: str, own: str, *, is_list: bool = False) -> list[tuple[str | None, str]]:
    """The offers in some JSON, or in the JSON that a script assigns. With `is_list`, it is all offers."""
    if not ("rice" in script or "vailab" in script) or not (is_list or any(each in script for each in _SIGNS)):
        return []
    offers: list[tuple[str | None, str]] = []
    position = failures = 0
    while failures < NOT_JSON and (found := _ASSIGNED.search(script, position)):
        try:
            data, position = _DECODER.raw_decode(script, found.end())
            offers += _offers(load_json(data) if isinstance(data, str) else data, own, None, inside=is_list)
        except (ValueError, RecursionError):
            position, failures = max(position, found.end() + 1), failures + 1
    return offers


def _offers(data: object, own: str, owner: str | None, *, inside: bool) -> Iterator[tuple[str | None, str]]:
    """Each with the last name in the address of the product that holds it, if that has one."""
    if isinstance(data, list):
        for each in sorted(data, key=_variant):
            yield from _offers(each, own, owner, inside=inside)
    elif isinstance(data, dict):
        if owner != own:
            owner = next((_last_name(data[key]) for key in _ADDRESS_KEYS if isinstance(data.get(key), str)), owner)
        inside = inside or _is_offer(data)
        for name, value in sorted(data.items()):
            if isinstance(value, dict | list) and not (NEIGHBOURS_NAME.search(name) or (inside and _is_price(name))):
                yield from _offers(value, own, owner, inside=inside or bool(OFFERS_KEY.search(name)))
        if fields := sorted(set(_fields(data, is_price=False) if inside or "salable" in data else ())):
            yield owner, ", ".join(fields)


def _fields(data: object, *, is_price: bool) -> Iterator[str]:
    """A price is the same whether it stands in the offer, in an object of its own, or in both."""
    if isinstance(data, list):
        for each in data:
            yield from _fields(each, is_price=is_price)
    for name, value in data.items() if isinstance(data, dict) else ():
        if name == "salable":  # Magento lists the variants that are in stock.
            yield spelt(name, value)
        elif isinstance(value, dict | list):
            yield from _fields(value, is_price=True) if is_price or _is_price(name) else ()
        elif STOCK_KEY.search(name):
            yield spelt(name, _COUNT.sub(_some_or_none, str(value)))
        elif value is not None and (OFFER_KEY.search(name) or (is_price and name == "value")):
            yield spelt(name, value)


def _is_price(name: str) -> bool:
    return bool(PRICE_NAME.search(name)) and not OFFERS_KEY.search(name)


def _some_or_none(count: re.Match[str]) -> str:
    return "some" if count[0].strip("0.") and count[0][0] != "-" else "none"


def _variant(data: object) -> str:
    """Which one it is, so that their order does not count, and two that swap their stock do."""
    return next((str(data[key]) for key in _VARIANT_KEYS if data.get(key)), "") if isinstance(data, dict) else ""


def _is_offer(data: dict[str, Any]) -> bool:
    """Under any name, a thing with a price and an availability is one."""
    return any(map(PRICE_NAME.search, data)) and any(map(STOCK_KEY.search, data))


def _last_name(address: str) -> str:
    path = unquote(address.partition("?")[0].partition("#")[0])
    return SAME_PAGE.sub("", path).rpartition("/")[2]


def spelt(name: str, value: object) -> str:
    text = str(value).rpartition("schema.org/")[2]
    if "." in text and text.replace(".", "", 1).isdigit():
        text = text.rstrip("0").rstrip(".")
    return f"{name}: {text}".encode(errors="replace").decode()
