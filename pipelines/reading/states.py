"""What a page shows without words: controls, struck-out text, icons, and offers in its attributes."""

from collections.abc import Iterator

from turbohtml import Element

from indexwhen.pipelines.reading import vocabulary as words
from indexwhen.pipelines.reading.media import Ref, first_of
from indexwhen.pipelines.reading.offers import offers_of_element
from indexwhen.pipelines.reading.tree import GAP, HIDDEN

_STATES = {"disabled": words.DISABLED, "ticked": words.TICKED, "hidden": f"[{HIDDEN}]", "gap": GAP}
_VALUES = (
    "progress, meter, input[readonly]:not([type=hidden]), [role=progressbar], [role=meter], ol[start], abbr[title]"
)
_ICONS = (
    "[aria-label]:is(svg, i, span, div, td, [role=img], [type=radio]), [title]:is(svg, i, span, div, td, [role=img]),"
    "svg > title, use, i[class], svg[class]"
)
_OFFERS = (
    "form, option, input:is([type=radio], [type=hidden][name=amount]), [itemprop][content], link[itemprop],"
    "[data-variants], [data-product], [data-product-json], [data-item-price], [x-data]"
)
_ANY = ", ".join([*_STATES.values(), words.STRUCK, _VALUES, _ICONS, _OFFERS])


def states(body: Element) -> Iterator[Ref]:
    for element in body.select(_ANY):  # Each walk of the tree costs more than all these tests of the few that match.
        for state, selector in _STATES.items():
            if element.matches(selector):
                yield element, "state", f"{state} {' '.join(element.text.split()[:2])}".strip()
        if element.matches(words.STRUCK):
            yield element, "struck", "".join(element.text.split())
        if element.matches(_VALUES) and not words.STOCK_NAME.search(element.attr("class") or ""):
            yield element, "state", first_of(element, "value", "aria-valuenow", "start", "title")
        if element.matches(_ICONS):
            owner, label = element.parent if element.tag == "title" else element, _label(element)
            if isinstance(owner, Element) and not owner.closest("a, button"):
                yield owner, "icon", " ".join(label.split())
        if element.matches(_OFFERS):
            yield from ((element, "offer", offer) for offer in offers_of_element(element))


def _label(icon: Element) -> str:
    """Without a label, a tick is told from a cross by its name. So are stars, and any icon that is a cell's value."""
    if icon.tag == "title":
        label, icon.text = icon.text, ""
        return label
    if any(map(str.isalnum, icon.text)) or icon.select_one(
        "img, [role=img], a, button"
    ):  # Such as a slide show's frame.
        return ""
    if label := first_of(icon, "aria-label", "title"):
        return label
    name = first_of(icon, "href", "xlink:href", "class").rpartition("#")[2]
    if answer := words.YES_OR_NO.search(name):
        return "yes" if answer[1] else "no"
    return name if "star" in name or (icon.tag != "svg" and icon.closest("td")) else ""
