"""What counts in a page besides its words: where links lead, what is shown, and how code is spelt."""

import re
from collections.abc import Iterator
from itertools import chain

from turbohtml import Element, Text, parse_fragment

from indexwhen.pipelines.reading.addresses import decode_email, is_internal, target
from indexwhen.pipelines.reading.media import Ref, facades, first_of, media, video_in
from indexwhen.pipelines.reading.states import states
from indexwhen.pipelines.reading.vocabulary import COUNTS_UP_TO, LAZY_SOURCES

CODE = ("code", "kbd", "samp", "tt")

_EMOJI = "img:is(.emoji, .wp-smiley)"
_COUNTERS = ", ".join(f"[{name}]:not([{name}=''])" for name in COUNTS_UP_TO)
_SPELT_OUT = (
    "br, :is(div, li):is(pre *), [data-cfemail], input:is([type=submit], [type=button]), noscript,"
    f"{_EMOJI}, {_COUNTERS}"
)
_PAGER = re.compile(r"(/(?!/)(?:.*[/?&])?)paged?[/=]\d+")


class Details:
    """Gathers refs, each a kind and a value: link, image, video, alt, icon, state, struck, offer or code."""

    def __init__(self, url: str, base: str, title: str) -> None:
        self.base, self.title, self.here = base, title, target(base, url)
        self.refs: dict[Element, list[str]] = {}

    def gather(self, body: Element) -> None:
        """Also puts into the text what a reader sees there, and takes out links that are no content."""
        _spell_out(body)
        kinds = facades(body), self._links(body), media(body, self.base, self.title), states(body), _code(body)
        for element, kind, value in chain(*kinds):
            if value:
                self.refs.setdefault(element, []).append(f"{kind} {value}")

    def _links(self, body: Element) -> Iterator[Ref]:
        for element in body.select("a[href], area[href], form[action]"):
            address = element.attr("href") or ""
            if element.tag == "form":  # One that leads to another site takes a payment or a booking.
                action = target(self.base, element.attr("action") or "")
                yield element, "link", "" if is_internal(action) else action
            elif (video := video_in(address)) and not any(map(str.isalnum, element.text)):
                yield element, "video", video
            elif address.endswith((".jpg", ".jpeg", ".png", ".webp")) and _enlarges(element, address):
                continue
            elif (leads_to := self._target(element, address)) is None:
                element.clear()
            else:
                yield element, "link", leads_to

    def _target(self, element: Element, address: str) -> str | None:
        """None for a link that is no content."""
        href, anchored, fragment = address.partition("#")
        if "/cdn-cgi/" in href:
            if "email-protection" not in href:
                return None
            href, fragment = f"mailto:{decode_email(fragment)}", ""
        leads_to = href and target(self.base, href)
        if anchored and (not href or leads_to == self.here):
            # Heading ids are regenerated, and the # or ¶ beside a heading is the theme's.
            return "" if any(map(str.isalnum, element.text)) or element.select_one("img") else None
        if "page" in leads_to and (pager := _PAGER.fullmatch(leads_to)):  # A listing's own pager grows with the site.
            if element.text.strip().isdigit():
                return None
            if self.here.startswith(pager[1][:-1]):
                leads_to = f"{pager[1]}page"
        return f"{leads_to}#{fragment}" if fragment else leads_to


def _enlarges(link: Element, address: str) -> bool:
    """A lightbox links each picture to itself."""
    picture, name = link.select_one("img"), address.rpartition("/")[2].rpartition(".")[0]
    return picture is not None and f"/{name}" in first_of(picture, *LAZY_SOURCES, "src")


def _code(body: Element) -> Iterator[Ref]:
    """Capitals count in code."""
    for element in body.iter_elements(CODE):
        if not (text := element.text).islower():
            yield element, "code", "".join(filter(str.isupper, text))


def _as_seen(element: Element) -> None:
    if element.tag == "noscript":  # Its pictures and frames are those that a script would load.
        shown = parse_fragment(element.text).select("img, iframe:not([height='0'])")
        element.replace_with(*shown) if shown else element.extract()
    elif element.tag == "input":
        element.tag, element.text = "button", element.attr("value") or ""
    elif element.matches(_EMOJI):
        element.replace_with(Text(element.attr("alt") or ""))
    elif cipher := element.attr("data-cfemail"):
        element.text = decode_email(cipher)
    elif figure := first_of(element, *COUNTS_UP_TO):
        if element.text.strip() == "0":
            element.text = figure
    else:
        element.insert_after(Text("\n"))


def _spell_out(body: Element) -> None:
    for element in body.select(_SPELT_OUT):
        _as_seen(element)
    # A style sheet may set apart elements that touch, such as the fields of a byline.
    for element in body.select("* + :is(span, a, time, label, small, ins):not(pre *, code *)"):
        if isinstance(element.previous_sibling, Element):
            element.insert_before(Text(" "))
    for power in body.iter_elements("sup"):
        if power.text.isdigit():
            power.insert_before(Text(" "))
    for caption in body.iter_elements("figcaption"):  # Themes turn captions made from alt text on and off.
        image = caption.parent.select_one("img[alt]") if caption.parent else None
        if image and (image.attr("alt") or "").split() == caption.text.split():
            caption.clear()
