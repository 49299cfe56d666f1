"""What counts in a page besides its words: where links lead, what is shown, and state that is shown without words."""

import re
from hashlib import sha256

from turbohtml import Element, Text, parse_fragment

from indexwhen.pipelines.reading import vocabulary as words
from indexwhen.pipelines.reading.addresses import asset, decode_email, target
from indexwhen.pipelines.reading.offers import offers_in, spelt
from indexwhen.pipelines.reading.thresholds import INLINE_PICTURE
from indexwhen.pipelines.reading.tree import GAP, HIDDEN

CODE = ("code", "kbd", "samp", "tt")

_MEDIA = ("img", "iframe", "frame", "video", "audio", "source", "embed", "object")
_FACADES = ", ".join(f"[{name}]" for name in (*words.VIDEO_IDS, "data-src", "data-embed", "data-video", "data-url"))
_BACKDROPS = ", ".join(f"[{name}]" for name in (*words.BACKDROPS, "style*='url('"))
_ICONS = ":is(svg, i, span, div, [role=img]):is([aria-label], [title]), svg > title, td use, td i[class]"
_OFFERS = "form, [data-variants], [data-product], option[data-price], input[data-price], meta[itemprop], link[itemprop]"
_STATES = {"disabled": words.DISABLED, "ticked": words.TICKED, "hidden": f"[{HIDDEN}]", "gap": GAP}
_PAGER = re.compile(r"(/(?!/)(?:.*[/?&])?paged?[/=])\d+")
_CSS_ADDRESS = re.compile(r"""url\(\s*['"]?([^'")]+)""")


class Details:
    """Gathers refs, each a kind and a value: link, image, video, alt, icon, state, struck, offer or code."""

    def __init__(self, url: str, base: str, title: str) -> None:
        self.base, self.title, self.here = base, title, target(base, url)
        self.folder = base[: base.partition("?")[0].rfind("/") + 1]  # Shared by many pages, so a better cache key.
        self.refs: dict[Element, list[str]] = {}

    def gather(self, body: Element) -> None:
        """Also puts into the text what a reader sees there, and takes out links that are no content."""
        _spell_out(body)
        self._facades(body)
        for link in body.select("a[href]"):
            self._link(link)
        for element in body.iter_elements(_MEDIA):
            self._media(element)
        for element in body.select(_BACKDROPS):
            given = [element.attr(name) or "" for name in words.BACKDROPS]
            for address in [*filter(None, given), *_CSS_ADDRESS.findall(element.attr("style") or "")]:
                if not address.startswith(("data:", "#")):
                    self._add(element, "image", asset(self.folder, address))
        self._states(body)
        self._offers(body)
        for element in body.iter_elements(CODE):
            if not (text := element.text).islower():  # Capitals count in code.
                self._add(element, "code", "".join(filter(str.isupper, text)))

    def _add(self, element: Element, kind: str, value: str) -> None:
        if value:
            self.refs.setdefault(element, []).append(f"{kind} {value}")

    def _link(self, element: Element) -> None:
        href, anchored, fragment = (element.attr("href") or "").partition("#")
        if "/cdn-cgi/" in href:
            if "email-protection" not in href:
                return element.clear()
            href, fragment = f"mailto:{decode_email(fragment)}", ""
        leads_to = href and target(self.base if href[0] == "?" else self.folder, href)
        if anchored and (not href or leads_to == self.here):
            # Heading ids are regenerated, and the # or ¶ beside a heading is the theme's.
            is_glyph = not any(map(str.isalnum, element.text)) and not element.select_one("img")
            return element.clear() if is_glyph else None
        if "page" in leads_to and (pager := _PAGER.fullmatch(leads_to)):  # It grows with the site.
            if element.text.strip().isdigit():
                return element.clear()
            leads_to = pager[1]
        return self._add(element, "link", f"{leads_to}#{fragment}" if fragment else leads_to)

    def _facades(self, body: Element) -> None:
        """A facade stands for the frame that a click would load, and its own picture and button are the player's."""
        for element in body.select(_FACADES):
            named = next(filter(None, map(element.attr, words.VIDEO_IDS)), None)
            found = words.VIDEO.search(" ".join(f"{value}#" for value in element.attrs.values()))
            if element.tag not in _MEDIA and (video := found[1] if found else named):
                if not element.select_one("h1, h2, h3, h4, p"):
                    element.clear()
                self._add(element, "video", video)

    def _media(self, element: Element) -> None:
        if element.attr("width") in ("0", "1") or (element.tag == "source" and element.attr("src") is None):
            return None
        sources = [each.strip() for each in map(element.attr, (*words.LAZY_SOURCES, "src", "data")) if each]
        sources += (element.attr("data-srcset") or element.attr("srcset") or "").split()[:1]
        address = next((each for each in sources if not each.startswith(("data:", "about:"))), "").removesuffix(",")
        if (video := words.VIDEO.search(address)) and (element.tag != "source" or "." not in video[0]):
            return self._add(element, "video", video[1])
        if address:
            self._add(element, "image", (target if element.tag == "iframe" else asset)(self.folder, address))
        elif sources and len(sources[0]) > INLINE_PICTURE:
            self._add(element, "image", f"inline {sha256(sources[0].encode()).hexdigest()[:12]}")
        alt = " ".join((element.attr("alt") or "").split())
        if not self.title.startswith(alt):  # Themes put the page's title there, or nothing, as they please.
            self._add(element, "alt", alt)
        return None

    def _states(self, body: Element) -> None:
        for state, selector in _STATES.items():
            for element in body.select(selector):
                self._add(element, "state", f"{state} {' '.join(element.text.split()[:2])}".strip())
        for element in body.select(words.STRUCK):
            self._add(element, "struck", "".join(element.text.split()))
        for element in body.select("progress, meter"):
            self._add(element, "state", element.attr("value") or "")
        for element in body.select(_ICONS):
            if element.tag == "title":
                label, owner = element.text, element.parent
                element.clear()
            else:
                names = ("aria-label", "title", "href", "xlink:href", "class")
                label, owner = "" if element.text.strip() else next(filter(None, map(element.attr, names)), ""), element
            if isinstance(owner, Element) and not owner.closest("a, button"):
                self._add(owner, "icon", " ".join(label.rpartition("#")[2].split()))

    def _offers(self, body: Element) -> None:
        for element in body.select(_OFFERS):
            if words.OFFER_KEY.search(name := element.attr("itemprop") or ""):
                self._add(element, "offer", spelt(name, element.attr("content") or element.attr("href")))
            for name, value in element.attrs.items():
                if name == "data-price":
                    self._add(element, "offer", spelt("price", value))
                elif name.startswith("data-") and isinstance(value, str):
                    for offer in offers_in(value, is_list=bool(words.OFFERS_KEY.search(name))):
                        self._add(element, "offer", offer)


def _spell_out(body: Element) -> None:
    for element in body.select("br, pre div, pre li, [data-cfemail], input[type=submit], input[type=button], noscript"):
        if element.tag == "noscript":  # Its pictures and frames are those that a script would load.
            shown = parse_fragment(element.text).select("img, iframe:not([height='0'])")
            element.replace_with(*shown) if shown else element.extract()
        elif element.tag == "input":
            element.tag, element.text = "button", element.attr("value") or ""
        elif cipher := element.attr("data-cfemail"):
            element.text = decode_email(cipher)
        else:
            element.insert_after(Text("\n"))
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
