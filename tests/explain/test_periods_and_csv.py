"""The periods that `log` and `report` take, and the log as a spreadsheet opens it."""

import csv
from datetime import UTC, datetime
from io import StringIO

import pytest

from indexwhen.explain.log_entries import Log
from indexwhen.explain.spreadsheet import as_csv
from indexwhen.explain.words import period
from indexwhen.pipelines.store.rows import PastVerdict
from indexwhen.pipelines.values.errors import UsageError


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("2024-02", "2024-02-01 00:00:00", "2024-02-29 23:59:59"),
        ("2025", "2025-01-01 00:00:00", "2025-12-31 23:59:59"),
        (" 2026-03-31 ", "2026-03-31 00:00:00", "2026-03-31 23:59:59"),
        ("2026-03-31T12:00+02:00", "2026-03-31 10:00:00", "2026-03-31 10:00:00"),
    ],
)
def test_a_day_month_or_year_counts_whole(typed, first, last):
    assert [f"{datetime.fromtimestamp(each, UTC):%F %T}" for each in period(typed, typed)] == [first, last]


@pytest.mark.parametrize(("since", "until"), [("2026-04", "2026-03"), ("7", None), (None, "soon"), ("2026-13", None)])
def test_a_period_that_is_none_is_refused(since, until):
    with pytest.raises(UsageError, match="must be"):
        period(since, until)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-20% off", "'-20% off"),
        ("+1 555", "'+1 555"),
        ('"=1+1" became "two"', '\'"=1+1" became "two"'),
        ("now;=1+1", "now;'=1+1"),
        ("now\n=1+1", "now =1+1"),
        ('"£3,50" became "£3 - £4"', '"£3,50" became "£3 - £4"'),
    ],
)
def test_a_sites_text_never_starts_a_formula(text, cell):
    verdict = PastVerdict(datetime(2026, 3, 31, tzinfo=UTC), "https://example.com/a", "changed", text, "edited")
    (row,) = csv.DictReader(StringIO(as_csv([Log("https://example.com/", [], [verdict], [], more=False)])))
    assert (row["time"], row["url"], row["reason"]) == ("2026-03-31T00:00:00+00:00", verdict.url, cell)
