"""Prices and stock: the worst things to lose, so no rule may take them for noise."""

import json
import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

_SIGN = r"[$€£¥￥₹₽₩₺₴₪₫฿₱₦]"
_CODE = (
    r"(?:USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|INR|BRL|MXN|RUB|UAH|TRY|ZAR|AED|SAR"
    r"|Rs|Rp|RM|kr|Kr|zł|Kč|Ft|lei|TL|руб|грн|лв|euros?|Euro|dollars?|pounds?|yen)"
)
_AMOUNT = r"\d[\d.,'\u00a0\u202f]{0,15}"
PRICE = re.compile(
    rf"(?:{_SIGN}|\b{_CODE}\.?)\s?{_AMOUNT}|{_AMOUNT}-?\s?(?:{_SIGN}|{_CODE}\b|[円元원đ]|ريال|درهم)"
    rf"|(?i:\b(?:price|costs?|preis|prix|precio|preço|prezzo|prijs|pris|cena|цена|fiyat)\b|价格|價格|価格|가격)"
    rf"\W{{0,3}}{_AMOUNT}"
)
STOCK = re.compile(
    r"\bstock\b|sold.?out|available|availability|back.?order|pre.?order|discontinued|\d left\b|add to (?:cart|basket|bag)"
    r"|cancell?ed|postponed|fully booked|wait.?list"
    r"|ausverkauft|lager\b|lieferbar|verfügbar|vorrätig|vergriffen|abgesagt|épuisé|rupture|disponib|annulé|complet\b"
    r"|agotad|existencias|cancelad|esgotad|estoque|disponível|esaurit|uitverkocht|voorraad|slutsåld|utsolgt|udsolgt"
    r"|dostępn|wyprzedan|skladem|vyprodáno|stokta|tükendi|наличии|наявності|распродан"
    r"|在庫|売り?切|完売|品切|库存|庫存|有货|缺货|无货|售罄|售完|품절|재고|متوفر|نفد",
    re.I,
)

_OFFER_FIELDS = ("price", "lowPrice", "highPrice", "priceCurrency", "availability")
_OFFER_TAGS = {*_OFFER_FIELDS, "product:price:amount", "og:price:amount", "product:availability", "og:availability"}


def offers(root: Element) -> list[str]:
    """The price and availability in the page's JSON-LD, microdata and Open Graph tags."""
    found: list[str] = []
    for element in root.iter("script", "meta", "link"):
        if element.tag == "script":
            try:
                found += _offer_fields(json.loads(element.text or "", strict=False), in_offer=False)
            except (ValueError, RecursionError):
                continue
        elif (name := element.get("itemprop") or element.get("property")) in _OFFER_TAGS:
            found.append(_field(name, element.get("content") or element.get("href")))
    return found


def _offer_fields(data: object, *, in_offer: bool) -> Iterator[str]:
    if isinstance(data, list):
        for each in data:
            yield from _offer_fields(each, in_offer=in_offer)
    elif isinstance(data, dict):
        for name, value in sorted(data.items()):
            if in_offer and name in _OFFER_FIELDS:
                yield _field(name, value)
            else:
                yield from _offer_fields(value, in_offer=in_offer or name == "offers")


def _field(name: str, value: object) -> str:
    text = str(value).encode(errors="replace").decode().rpartition("schema.org/")[2]
    if re.fullmatch(r"\d+\.\d+", text):
        text = text.rstrip("0").rstrip(".")
    return f"{name}: {text}"
