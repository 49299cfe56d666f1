"""A page as a browser builds it, less what no reader sees, and with a mark on what its markup sets aside."""

import re
from itertools import accumulate

import turbohtml
from turbohtml import Comment, Document, Element, Node

from indexwhen.pipelines.reading.media import mark_styled
from indexwhen.pipelines.reading.rules import CHOSEN
from indexwhen.pipelines.reading.source import Problem, is_text
from indexwhen.pipelines.reading.thresholds import DIRECTORY, HALF, PARAGRAPH, SENTENCE, TAGS
from indexwhen.pipelines.reading.vocabulary import FOLDED_NAME, LINE_NUMBERS, PRICE, READER_ONLY
from indexwhen.pipelines.values.errors import Unreadable

GAP = "indexwhen-gap"  # Stands where the server failed to render a part of the page.
HIDDEN = "data-indexwhen-hidden"

_NEVER_SEEN = "script, style, template, defs, desc, datalist, :is(link, meta):not([itemprop]), noembed, noframes, title:not(svg > title)"
_FURNITURE = (
    "nav, [role=navigation], [role=menu]:has(a, button), [role=menubar], [role=search], [role=tooltip],"
    ":is(footer, [role=contentinfo]):not(:is(main, [role=main], article, section, blockquote, figure, li) *)"
)
_AMID_TEXT = "p + nav:has(+ p):not(:has(a[href^='#']))"
_MAIN = "main, [role=main]"
_DIALOGS = "dialog, [role=dialog], [role=alertdialog]"
_OPENED = "button + *"  # By the button before it.
_PROMPTS = f":is({_DIALOGS}):not({_OPENED})"
_BESIDE = f"aside, footer, header, [role=complementary], [role=banner], {_DIALOGS}"
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
# Chinese and Japanese; then Thai, Lao, Burmese and Khmer.
_UNSPACED_WORD = re.compile(r"[\u3040-\u9fff]{2}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{5}")
_PHRASE = re.compile(r"[^\W\d_]{2}\W? +[^\W\d_]{2}|[\u0e00-\u0eff\u3040-\u9fff]{4}")


def parse(source: bytes) -> Document:
    if not is_text(source):
        raise Unreadable(Problem.NOT_TEXT())
    if len(source) > TAGS and source.count(b"<") > TAGS:
        raise Unreadable(Problem.TOO_MANY_TAGS(most=TAGS))
    document = turbohtml.parse(
        source, encoding="utf-8", positions=False, scripting=True, allow_declarative_shadow_roots=False
    )
    if document.select_one("template"):
        _finish_streaming(document)
        _open_templates(document)
    return document


def _open_templates(document: Document) -> None:
    """A shadow root or a script's condition shows all of its template. Any other may hold a player."""
    for template in document.select("template:is([shadowrootmode], [shadowroot], [x-if], [v-if])"):
        template.replace_with(*(node for content in template for node in content))
    for template in document.select("template"):
        if players := [each for content in template for each in content.select("iframe, video")]:
            template.replace_with(*players)


def _finish_streaming(document: Document) -> None:
    """React sends slow parts after the page, and a script puts each in the place of its fallback."""
    late = {each.attr("id"): each for each in document.select("[hidden][id*='S:']")}
    for slot in document.select("template"):
        opening, name = slot.previous_sibling, slot.attr("id") or ""
        part = late.pop(name.replace("B:", "S:").replace("P:", "S:"), None)
        is_boundary = isinstance(opening, Comment) and opening.data in ("$?", "$!")
        if is_boundary:
            _remove_fallback(slot)
        if part is not None and part not in slot.ancestors:
            slot.replace_with(*part.extract())
        elif is_boundary:
            slot.replace_with(Element(GAP))


def _remove_fallback(slot: Element) -> None:
    depth = 0
    while (node := slot.next_sibling) is not None:
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
        if depth < 0:
            return
        node.extract()


def pruned(document: Document) -> Element:
    """The body, less scripts, prompts, and all but the prose of navigation and the site's footer."""
    body = document.select_one("body") or Element("body")
    mark_styled(document)
    for formula in document.select("script[type^='math/']"):  # A document, unlike an element, has an index of tags.
        formula.tag = "var"
    _unhighlight(document)
    body.remove(_NEVER_SEEN)
    for element in body.select(f":is(nav, footer, dialog, [role]):not([{CHOSEN}])"):
        if _is_furniture(element):
            _leave_prose(element)
        elif element.matches(_PROMPTS) and count_words(element.text) < PARAGRAPH:
            element.extract()
    return body


def _leave_prose(furniture: Element) -> None:
    """A footer that has a whole sentence may be the page's own, such as its notes. Then its paragraphs stay."""
    lines = furniture.select("p, ol > li")
    if any(count_words(each.text) >= SENTENCE and _is_prose(each) for each in lines):
        furniture.replace_with(Element("aside", children=[each for each in lines if _is_prose(each)]))
    else:
        furniture.extract()


def _is_prose(line: Element) -> bool:
    return sum(len(link.text) for link in line.select("a")) < len(line.text.strip()) * HALF


def count_words(text: str) -> int:
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED_WORD.findall(text)))


def _is_furniture(element: Element) -> bool:
    """One that was left unclosed holds the page itself."""
    return element.matches(_FURNITURE) and not (
        element.select_one(f"{_MAIN}, h1 ~ p, article h1") or element.matches(_AMID_TEXT) or _is_directory(element)
    )


def _unhighlight(document: Document) -> None:
    """Highlighting is most of some pages' elements, so each later walk gains."""
    for element in [each for selector in LINE_NUMBERS for each in document.select(selector)]:
        if "".join(element.text.split()).isdigit():
            element.extract()
    document.strip_tags("pre span, code span")


def _is_directory(element: Element) -> bool:
    """Many links inside an article, such as the tiles of a portal: more than its pager, and not its contents."""
    if element.tag != "nav" or not element.closest("article") or element.select_one("a[href^='#']"):
        return False
    return len(element.select("a[href]")) >= DIRECTORY


def settle_hidden(body: Element) -> None:
    """A script or a click can show hidden words and pictures, so those stay. A hidden token or clock goes."""
    maybe = body.select("[hidden], [style]")
    if hidden := [each for each in maybe if "hidden" in each.attrs or _HIDING_STYLE.search(each.attr("style") or "")]:
        opened = {each.attr("aria-controls") for each in body.select("[aria-controls]")}
        for element in hidden:
            names = " ".join(element.attr(name) or "" for name in ("role", "class", "id", "hidden"))
            if element.attr("id") in opened or FOLDED_NAME.search(names) or element.select_one(f"h1, {_MAIN}"):
                continue
            if _PHRASE.search(text := element.text) or PRICE.search(text) or element.matches(f"{_OPENED}, :has(img)"):
                element.attrs[HIDDEN] = ""
            else:
                element.extract()
    for element in body.select(READER_ONLY):
        # Tailwind's not-sr-only shows it again on a wider screen, and md:sr-only hides it only there.
        names = element.attr("class") or ""
        if "not-sr" not in names and ":sr-only" not in names and not _labels_an_icon(element):
            element.extract()


def _labels_an_icon(label: Element) -> bool:
    around = label.parent
    if around is None or label.closest("a, button, label, h1, h2, h3, h4"):
        return False
    return around.text.strip() == label.text.strip() and bool(around.select_one("svg, i, img, [aria-hidden]"))


def standing(body: Element) -> dict[Node, bool]:
    """Elements at which the page's content starts (False) or what is set aside from it does (True)."""
    if chosen := body.select(f"[{CHOSEN}]"):
        outermost = set[Node](chosen)
        kept = [each for each in chosen if outermost.isdisjoint(each.ancestors)]
        body.clear()
        body.extend(Element("div", children=[each]) for each in kept)
        return {}
    marks: dict[Node, bool] = {}
    landmarks = body.select("main, aside, footer, header, dialog, [role]")
    for element in landmarks:
        if element.matches(_BESIDE) and not (element.select_one("h1") or _is_owned(element)):
            marks[element] = True
    mains = [each for each in landmarks if each.matches(_MAIN)]
    if any(map(_has_content, mains)):
        marks |= {body: True} | dict.fromkeys(mains, False)
        if heading := _top_heading(body):
            marks[heading] = False
    return marks


def _is_owned(element: Element) -> bool:
    """The header of an article, or the source under a quotation."""
    is_header = element.tag == "header"
    return bool(element.closest(f"{_MAIN}, article, section, li" if is_header else "blockquote, figure"))


def _has_content(main: Element) -> bool:
    heading = main.select_one("h1")
    said = "".join(heading.stripped_strings) if heading else ""
    return any(total > len(said) for total in accumulate(map(len, main.stripped_strings)))


def _top_heading(body: Element) -> Element | None:
    """A heading before the main landmark that is the page's own, with all that it introduces."""
    heading = body.select_one("h1")
    if heading is None or heading.closest(_MAIN):
        return None
    hero = heading.closest("header, section")
    is_only = not body.select_one(f":is({_MAIN}) h1")
    return hero if is_only and hero and not hero.select_one(_MAIN) and not heading.select_one("a") else heading
