"""A short version of `python -m tests.drill`."""

from tests.drill import drill


def test_every_edit_is_delivered_through_kills_and_errors_and_nothing_else_is(tmp_path):
    report = drill(tmp_path, rounds=10, pages=30)
    assert report.failures == []
    assert report.counts["kills"] > 0
    assert report.counts["deliveries"] > 0
