"""The log, and lists of pages, as CSV."""

import csv
import re
from collections.abc import Iterable
from datetime import tzinfo
from io import StringIO

from indexwhen.explain.log_entries import Log, lines_of
from indexwhen.explain.words import legible, one_line
from indexwhen.pipelines.store.page_lists import Listed

_COLUMNS = ("time", "site", "kind", "outcome", "url", "code", "reason", "fate")
# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell there too, even amid quotes.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t]))(?=[\s"]*[=+\-@＝＋－＠])|^(?=\t)""")


def as_csv(logs: Iterable[Log]) -> str:
    rows = ((line.at.isoformat(timespec="seconds"), log.site, *line[1:]) for log in logs for line in lines_of(log))
    return table_as_csv(_COLUMNS, rows)


def pages_as_csv(pages: Iterable[Listed], zone: tzinfo) -> str:
    rows = ((url, at.astimezone(zone).isoformat(timespec="seconds") if at else None, *rest) for url, at, *rest in pages)
    return table_as_csv(("url", "time", "outcome", "reason", "fate"), rows)


def table_as_csv(columns: Iterable[str], rows: Iterable[Iterable[str | None]]) -> str:
    writer = csv.writer(text := StringIO())
    writer.writerow(columns)
    writer.writerows((_FORMULA.sub("'", legible(one_line(cell or ""))) for cell in row) for row in rows)
    return text.getvalue()
