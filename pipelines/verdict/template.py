"""An edit beside the text is the template's if the pages that share its place changed alike."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from turbohtml import Element

from indexwhen.pipelines.reading import vocabulary as words
from indexwhen.pipelines.reading.addresses import is_internal
from indexwhen.pipelines.reading.blocks import Block, squeeze
from indexwhen.pipelines.reading.thresholds import (
    ALIGNED,
    BADGE,
    CLAUSE,
    FIELD,
    HALF,
    LABEL,
    MOST,
    PAIR,
    PARAGRAPH,
    QUARTER,
    ROLL_OUT,
    SOME,
)
from indexwhen.pipelines.verdict.boxes import box_of
from indexwhen.pipelines.verdict.codes import Excuse
from indexwhen.pipelines.verdict.difference import NOTHING, Difference, Versions
from indexwhen.pipelines.verdict.evidence import Claim, digest
from indexwhen.pipelines.verdict.figures import MASK, days_apart, figures_of, form_of
from indexwhen.pipelines.verdict.layout import Zone, is_paragraph
from indexwhen.pipelines.verdict.parts import SHEET, names_around
from indexwhen.pipelines.verdict.profile import opening
from indexwhen.pipelines.verdict.spelling import addresses, keeps_figures

_LETTERS = re.compile(r"[^\W\d_]+")
_WORD = re.compile(rf"[\u3040-\u9fff]|\d[\d.,]*\d|[^\W_\u3040-\u9fff]+|{MASK}")


def _claim(edit: Difference, rule: Excuse, key: int, sampled: int, **more: int) -> Claim:
    return Claim(rule, key, edit.profile.many, sampled, proof=digest(key, edit.zone <= Zone.EDGE, "proved"), **more)  # type: ignore[arg-type]


def same_edit(edit: Difference) -> Iterator[Claim]:
    """The very same block came, went or changed on other pages. The more it is like content, the more it takes."""
    profile, box, as_furniture = edit.profile, box_of(edit), digest(edit.exact, "furniture")
    menus = profile.count("menu", edit.place)
    if (
        edit.zone == Zone.APART
        and edit.part.is_link
        and box.leads_inward
        and menus >= max(profile.many, profile.share(HALF))
    ):
        yield Claim(
            Excuse.FURNITURE, standing=menus
        )  # On other pages the markup shows it to be a menu, which is not read.
    if _is_prose(edit) or _is_entry(edit):
        return
    is_content = not box.is_outweighed and edit.old is not NOTHING and not _is_label(edit) and bool(edit.part.element)
    if _is_interface(edit):
        yield _claim(
            edit, Excuse.LANGUAGE, edit.exact, profile.share(MOST, profile.count(edit.old.key, edit.old.place))
        )
    yield _claim(edit, Excuse.FURNITURE, edit.exact, _needed(edit), testifies=not is_content)
    if _is_furniture(edit):
        yield _claim(edit, Excuse.FURNITURE, as_furniture, _needed(edit), testifies=not is_content)
    # A page with little of its own shows badly where its content ends. Other pages show it better.
    elif not box.is_outweighed or box.is_everywhere:
        yield _claim(edit, Excuse.FURNITURE, as_furniture, profile.share(QUARTER), testifies=False)


def same_outcome(edit: Difference) -> list[Claim]:
    """A page that was read between two edits of a box is alone in what it had, and not in what it has now."""
    if not edit.is_pair or edit.is_moved or not (edit.part.is_aside or box_of(edit).is_named_furniture):
        return []
    key, sampled = digest("became", edit.place, edit.new.key), edit.profile.count("place", edit.place)
    is_witness = edit.zone > Zone.EDGE and _is_furniture(edit) and _is_label(edit)
    return [Claim(Excuse.FURNITURE, key, edit.profile.many, edit.profile.share(MOST, sampled), testifies=is_witness)]


def _is_prose(edit: Difference) -> bool:
    """A sentence, a figure or a table's value, before or after the page's own paragraphs. Only a translation is no edit to it."""
    if edit.zone > Zone.EDGE or not edit.layout.weight or _is_interface(edit):
        return False
    is_data = edit.is_pair and edit.part.tag in ("td", "dd") and not edit.part.is_link
    is_figure = edit.is_pair and edit.place == edit.layout.prose and not edit.part.links and not keeps_figures(edit)
    return is_paragraph(edit.old) or is_paragraph(edit.new) or is_data or is_figure


def _is_interface(edit: Difference) -> bool:
    if not edit.page.is_translated or edit.profile.copies(edit.old):
        return False
    was, now = ({*_LETTERS.findall(text.lower())} for text in (edit.was, edit.now))
    return len(was) < CLAUSE or len(was & now) <= len(was) * HALF  # A sentence that keeps its words is edited.


def _is_label(edit: Difference) -> bool:
    """Words that much of the site has; or that most listings have on their entries, and that lead to no page."""
    profile, old = edit.profile, edit.old
    is_usual = profile.count(old.key, old.place) >= max(profile.many, profile.count("place", old.place) * HALF)
    return profile.is_everywhere(old) or (
        is_usual and box_of(edit).leads_inward and not any(map(is_internal, old.links))
    )


def _is_furniture(edit: Difference) -> bool:
    """Whether it stands in a box that is set apart from the content, or in what the site adds to every title."""
    box, layout = box_of(edit), edit.layout
    if not edit.part.element:
        return not (edit.is_pair and edit.profile.copies(edit.old))
    is_outside = not layout.first < edit.index < layout.last and edit.zone > Zone.EDGE
    return (edit.zone == Zone.APART or (box.is_named_furniture and is_outside)) and (box.is_shared or edit.part.is_link)


def _needed(edit: Difference) -> int:
    """How many of the sampled pages must show the edit."""
    profile, old, part, box = edit.profile, edit.old, edit.part, box_of(edit)
    is_words = not part.is_link and part.tag != "button" and bool(_WORD.search(str(old) + str(edit.new)))
    if is_words and words.NOTICE_NAME.search(names_around(part)):
        return profile.share(MOST)
    had = _peers(edit) if old is NOTHING else profile.count(old.key, old.place)
    if _is_furniture(edit):
        if had >= profile.pages * HALF or old is NOTHING:  # A cache may let it through a part at a time.
            return profile.share(ROLL_OUT, had)
        is_marked = part.is_aside or box.is_named_furniture or not part.element
        return max(profile.share(HALF, had), 0 if is_marked else profile.share(SOME))
    # Among the content, what changes on only a part of the pages that could show it says something about those.
    peers = max(had, _peers(edit))
    if not is_words:
        return max(profile.share(HALF, peers), profile.share(SOME))
    if edit.zone == Zone.EDGE and not edit.is_pair:
        return profile.share(MOST)
    is_notice = not edit.is_pair or edit.zone == Zone.EDGE or is_paragraph(part)
    return max(profile.share(MOST, peers), profile.share(QUARTER if is_notice else SOME))


def _is_entry(edit: Difference) -> bool:
    """Whether it is part of an entry in a listing that is what the page is for."""
    box = box_of(edit)
    if edit.part.is_aside or box.is_named_furniture or box.neighbours or box.is_everywhere or not box.leads_inward:
        return False
    if box.is_relinked and edit.old.links != edit.new.links:
        return edit.zone <= Zone.EDGE or not box.is_outweighed
    return not box.is_outweighed and not _is_label(edit) and (edit.old is not NOTHING or box.is_relinked)


def _peers(edit: Difference) -> int:
    """The sampled pages that have this template: the place of the text, and those on either side of the edit."""
    layout, edited = edit.layout, edit.page.added if edit.old is NOTHING else edit.page.removed
    sides = range(edit.index - 1, -1, -1)[:BADGE], range(edit.index + 1, len(layout.parts))[:BADGE]
    beside = [next((layout.parts[each].place for each in side if each not in edited), "") for side in sides]
    counts = [edit.profile.count("place", place) for place in (layout.prose, *beside) if place]
    return min(filter(None, counts), default=edit.profile.pages)


def around_own_values(edit: Difference) -> Iterator[Claim]:
    """The template changed around what is each page's own: its date, its author or its address."""
    profile, part = edit.profile, edit.part
    if edit.place == SHEET and not edit.is_pair:  # An optimiser moves rules into and out of the page.
        yield Claim(Excuse.NEW_FIELD, digest("field", SHEET), profile.many)
    if not part.element or part.tag == "h1" or edit.is_moved:
        return
    if (is_paragraph(edit.old) or is_paragraph(edit.new)) and not _is_interface(edit):
        return
    if words.CONTRIBUTORS.search(f"{names_around(part)} {part.text[:BADGE]}") and edit.zone > Zone.EDGE:
        yield Claim(Excuse.CONTRIBUTORS, digest("contributors"), PAIR)
    if edit.is_pair:
        yield from _reworded(edit)
    elif part.words <= FIELD and not _is_entry(edit) and edit.place not in edit.page.places[edit.old is not NOTHING]:
        form = form_of(part.text)
        if MASK in form or (part.is_link and edit.zone == Zone.APART):
            key, sampled = digest("field", edit.place, form, edit.old is NOTHING), profile.share(SOME)
            yield _claim(edit, Excuse.NEW_FIELD, key, sampled, rival=edit.exact)
        key = digest("field", edit.place, edit.old is NOTHING)
        peers = _peers(edit) if edit.old is NOTHING else profile.count("place", edit.place)
        sampled = max(profile.share(SOME), profile.share(HALF, peers))
        if part.is_link or MASK in form or part.words <= LABEL:
            yield Claim(Excuse.NEW_FIELD, key, profile.many, sampled, rival=edit.exact)


def _reworded(edit: Difference) -> Iterator[Claim]:
    profile, old, new = edit.profile, figures_of(edit.was), figures_of(edit.now)
    was, now = (Counter(_WORD.findall(each.form.lower())) for each in (old, new))
    lost, gained = sorted(was - now), sorted(now - was)
    links = [{*addresses(part)} for part in (edit.old, edit.new)]
    is_field = not (lost and gained) and MASK in lost + gained  # A figure and its label come or go.
    if is_field:
        short, long = sorted((old, new), key=lambda each: each.form.count(MASK))
        days = all(any(not days_apart(one, other) for other in long.dates) for one in short.dates)
        is_kept = days and {*short.numbers} <= {*long.numbers}
    else:
        is_kept = keeps_figures(edit)
    if not is_kept or not (links[0] <= links[1] or links[1] <= links[0]) or edit.was == edit.now:
        return
    key = digest("reworded", edit.place, *lost, "→", *gained)
    if is_field:
        yield _claim(edit, Excuse.NEW_FIELD, key, profile.share(SOME), rival=edit.exact)
    elif edit.page.is_translated:
        yield _claim(edit, Excuse.LANGUAGE, digest("translated", *lost, "→", *gained), 0)._replace(pages=PAIR)
    else:
        had = profile.count("form", form_of(edit.was), edit.old.place) or profile.count("place", edit.old.place)
        sampled = max(
            profile.share(HALF if edit.old.links else MOST, had),
            profile.share(SOME if not (old.dates or edit.old.is_link) else 0),
        )
        yield _claim(edit, Excuse.FURNITURE, key, sampled, rival=edit.exact)


def tool_claims(edit: Difference) -> list[Claim]:
    """A link such as "edit", or a bare icon, came, went or changed. It may stand inside a heading."""
    if edit.is_moved or not (edit.old.links or edit.new.links):
        return []
    (was, old_tools), (now, new_tools) = _without_tools(edit.old), _without_tools(edit.new)
    if was != now or not (old_tools or new_tools) or (edit.zone == Zone.TEXT and _is_only_retargeted(edit)):
        return []
    key = digest("tool", *old_tools, "→", *new_tools)
    return [_claim(edit, Excuse.FURNITURE, key, edit.profile.share(SOME), rival=edit.exact * (edit.zone <= Zone.EDGE))]


def _is_only_retargeted(edit: Difference) -> bool:
    """A link that says "print the pattern" and now leads to another file is no tool."""
    return edit.was == edit.now != "" and not any(map(words.TOOL_ADDRESS.search, edit.old.links + edit.new.links))


def _without_tools(part: Block) -> tuple[tuple[str, int], list[str]]:
    """A part's words and how many addresses it has, but for its tool links; and the labels of those."""
    links = part.element.iter_elements("a", include_self=True) if part.element and part.links else ()
    tools = [link for link in islice(links, PARAGRAPH) if _is_tool(link)]
    text = part.text
    for link in tools:
        text = "".join(text.rsplit(" ".join(link.text.split()) or "\0", 1))
    others = max(0, len(part.links) - len(tools)) + sum(ref.startswith("image ") for ref in part.refs)
    return (squeeze(text).strip("[]|"), others), sorted({link.text.strip() for link in tools})


def _is_tool(link: Element) -> bool:
    label = link.text.strip()
    if not label:
        return not link.select_one("img")
    is_named = words.TOOL.search(label) or words.TOOL_ADDRESS.search(link.attr("href") or "")
    return len(label.split()) <= FIELD // 2 and bool(is_named)


def redesign_claims(edit: Difference) -> list[Claim]:
    """A new theme moves every block, and adds and drops fields. Only a page's own words and pictures can change it."""
    profile, rule = edit.profile, Excuse.REDESIGN
    redesigned = _claim(edit, rule, digest("redesigned"), 0)
    unmatched = [part for side, part in enumerate((edit.old, edit.new)) if not _is_kept(edit.page, part, side)]
    if not unmatched:
        return [redesigned]
    if edit.zone == Zone.TEXT or not edit.part.element:
        return []
    part = unmatched[-1]
    if part is edit.old and not profile.copies(part):
        return [redesigned._replace(testifies=False)]
    claims = [_claim(edit, rule, digest("theme", part.key), 0)]
    is_quoted = opening(part) in profile.facts or profile.count(part.text or part.key)
    if part is edit.old or is_quoted or not (is_paragraph(part) or part.place == edit.page.after.prose):
        for kind in _kinds(edit.page.old if part is edit.old else edit.page.new):
            key = "theme", part is edit.old, part.place, kind
            claims.append(_claim(edit, rule, digest(*key, True), 0, rival=digest(*key, False), testifies=False))
    return claims


def redesign_witness(page: Versions) -> Iterator[int]:
    """For each place of a redesigned page: whether most of what it shows is new, or is gone."""
    for side, parts in enumerate((page.old, page.new)):
        shown = [part for part in parts if part.element and not part.is_menu]
        lacking = Counter(part.place for part in shown if not _is_kept(page, part, side))
        for place, size in Counter(part.place for part in shown).items():
            yield from (digest("theme", not side, place, kind, lacking[place] >= size * HALF) for kind in _kinds(parts))


def _kinds(parts: list[Block]) -> tuple[str, str]:
    """A listing may quote posts in the places that they have themselves, but its heading stands elsewhere."""
    return "", next((part.place for part in parts[:ALIGNED] if part.tag == "h1"), "no heading")


def _is_kept(page: Versions, part: Block, side: int) -> bool:
    """Whether the other version has all its words and addresses, wherever they stand."""
    known = page.once(("shown", side), lambda: _shown(page.old if side else page.new))
    text = part.text.replace("...", "…")
    uncut = text.partition("…")[0].rpartition(" ")[0] if "…" in text else text
    return known.issuperset(part.refs) and known >= _phrases(uncut)


def _shown(parts: list[Block]) -> set[object]:
    body = [part for part in parts if part.element]
    return _phrases(" ".join(part.text for part in body)) | {ref for part in body for ref in part.refs}


def _phrases(text: str) -> set[object]:
    """Each word, and each two in a row."""
    found = _WORD.findall(text.lower())
    return {*pairwise(found), *found}
