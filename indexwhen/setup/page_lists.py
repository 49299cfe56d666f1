"""Read a list of pages as people save it: from an editor, or from a spreadsheet with its heading and columns."""

import csv
import re
from collections.abc import Iterator

from indexwhen.config.locations import is_url, unwrapped
from indexwhen.pipelines.values.errors import UsageError

_GAPS = "\t;,|"
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[T ][\d:.+Z -]+(?:[AP]M)?)?")
_RELATIVE = re.compile(r"(?i:(?!n/a$))[^\s,;|]*(?:/[^\s,;|]*|\.(?:[sx]?html?|php|aspx?|pdf))")
_SLUG = re.compile(r"[a-z][\w-]*")
_HEADING = re.compile(r"(?:top |landing |full |page )?(?:url|address|page|loc|link|path)(?:e?s)?", re.I)
_BULLET = re.compile(r"(?:[-*•]|\d+[.)]) +")
_COMMENT = re.compile(r"\s+#\s.*")
_NO_PAGE = "names no page. Give a URL, or a path that starts with /"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\x1a")) | {0xA0: " "}


def pages_in(text: str) -> list[str]:
    """A line that could mean two things is an error, since what is sent cannot be called back."""
    lines = dict(_lines(text))
    if all(_SLUG.fullmatch(line) and not _HEADING.fullmatch(line) for line in lines.values()):
        return [*lines.values()]
    heading = ""
    for number, line in list(lines.items()):  # Titles and the heading stand above the first page.
        if _SLUG.fullmatch(line) and not _HEADING.fullmatch(line):
            break
        if _pages_among(re.split(f"[{_GAPS}]", line)) or _is_page(line.split()[-1]):
            break
        heading = lines.pop(number)
        if not lines and not any(_HEADING.fullmatch(unwrapped(each)) for each in re.split(f"[{_GAPS}]", line)):
            raise _fault(number, line, _NO_PAGE)
    gap = _gap(heading, [*lines.values()])
    names = _cells(heading, gap) if heading else []
    columns = [place for place, name in enumerate(names) if _HEADING.fullmatch(name)]
    rows = {number: line for number, line in lines.items() if line != heading}
    pages = [_page(number, line, gap or _gap("", [line]), columns) for number, line in rows.items()]
    # A comma in every line may as well start a column as belong to the address.
    for each in "" if gap else ",;|":
        if rows and all(each in line and line == page for line, page in zip(rows.values(), pages, strict=True)):
            cure = f"has a {each!r}. If that is part of the address, put the line in quotes; if not, give each column a heading"
            raise _fault(*next(iter(rows.items())), cure)
    return pages


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, written in enumerate(text.translate(_INVISIBLE).splitlines(), 1):
        line = _COMMENT.sub("", written).strip(" ")
        if "\ufffd" in line or not line.replace("\t", " ").isprintable():
            raise _fault(number, line, "is not UTF-8 text")
        if unwrapped(line.strip(f'{_GAPS}" '))[:1] not in "#":
            yield number, line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def _is_page(cell: str) -> bool:
    return cell.startswith("/") or (not _DATE.fullmatch(cell) and (is_url(cell) or bool(_RELATIVE.fullmatch(cell))))


def _pages_among(cells: list[str]) -> list[str]:
    """Beside a whole URL, `text/html` is no path."""
    pages = [cell for cell in map(unwrapped, cells) if _is_page(cell)]
    return [page for page in pages if page.startswith("/") or "://" in page] or pages


def _gap(heading: str, lines: list[str]) -> str:
    """What parts the columns, if there are any."""
    for gap in _GAPS:
        has_gap = [gap in line for line in lines]
        if any(has_gap) if gap in heading else all(has_gap) and any(_shows_columns(line, gap) for line in lines):
            return gap
    return ""


def _shows_columns(line: str, gap: str) -> bool:
    if gap not in line or len(cells := _cells(line, gap)) < 2:
        return False
    is_apart = gap == "\t" or f"{gap} " in line or f'"{gap}' in line or f'{gap}"' in line or not _is_page(cells[0])
    return is_apart or any(
        not cell or re.search(r" \D", cell) or _DATE.fullmatch(cell) or "://" in cell for cell in cells[1:]
    )


def _cells(line: str, gap: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=gap, skipinitialspace=True), []) if gap else [line]
    except csv.Error:
        cells = [line]
    return list(map(unwrapped, cells))


def _page(number: int, line: str, gap: str, columns: list[int]) -> str:
    cells = _cells(line, gap)
    pages = _pages_among([cells[place] for place in columns if place < len(cells)] if columns else cells)
    if not pages:
        raise _fault(number, line, _NO_PAGE)
    if len(set(pages)) > 1:
        raise _fault(number, line, "has several addresses. Give one a line, or head the right column URL")
    page, _, rest = pages[0].partition(" ")
    if rest and not _DATE.fullmatch(rest.strip()):
        if f'"{pages[0]}"' in line:
            return pages[0]
        raise _fault(number, line, "has more than an address. If the space is part of it, write %20")
    return page


def _fault(number: int, line: str, what: str) -> UsageError:
    return UsageError(f"Line {number:,} of standard input, {line[:100]!r}, {what}. Nothing was sent.")
