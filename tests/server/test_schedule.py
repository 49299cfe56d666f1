"""When the server's runs fall due, with the clock in the test's hands."""

from indexwhen.config.options import Config
from indexwhen.pipelines.running.summary import Summary
from indexwhen.pipelines.store.standing import Standing
from indexwhen.pipelines.store.triggers import Pending
from indexwhen.pipelines.values.outcomes import Outcome
from indexwhen.server.looks import next_look
from indexwhen.server.schedule import RunKind, Schedule, interval

KNOWN = Standing(last_started=500, last_success=510)
FAILED = Summary("", problems=["It cannot be reached."])


def hooks(first, last):
    return Pending({"github": 2}, first, last, 2)


def test_an_idle_site_needs_nothing_and_a_new_one_a_baseline_first():
    assert Schedule(Config()).next(KNOWN, None, None) is None
    assert Schedule(Config()).next(Standing(), hooks(1000, 1000), None) == (0, RunKind.BASELINE)


def test_triggers_settle_from_the_last_but_not_for_ever():
    assert Schedule(Config()).next(KNOWN, hooks(1000, 1020), None) == (1050, RunKind.DEPLOY)
    assert Schedule(Config()).next(KNOWN, hooks(1000, 1299), None) == (1300, RunKind.DEPLOY)


def test_the_later_look_waits_for_newer_deploys():
    assert Schedule(Config()).next(KNOWN, None, hooks(1000, 1000)) == (1600, RunKind.RECHECK)
    assert Schedule(Config()).next(KNOWN, hooks(1590, 1590), hooks(1000, 1000)) == (1620, RunKind.DEPLOY)


def test_a_failing_deploy_run_backs_off_to_six_hours_but_a_new_deploy_does_not_wait():
    schedule, waits = Schedule(Config()), []
    for _ in range(12):
        schedule.note_crawl(FAILED, 2000, 2000)
        waits.append(schedule.next(KNOWN, hooks(1000, 1000), None)[0] - 2000)
    assert (waits[:3], waits[-1]) == ([60, 120, 240], 6 * 3600)
    assert schedule.next(KNOWN, hooks(1000, 2100), None)[0] <= 2130


def test_a_run_that_only_failed_to_deliver_is_not_crawled_again():
    schedule = Schedule(Config())
    schedule.note_crawl(Summary("", counts={Outcome.CHANGED: 1}, problems=["The key was refused."]), 1000, 1001)
    assert schedule.next(Standing(), None, None) is None


def test_a_failed_scheduled_run_waits_for_its_next_time():
    schedule = Schedule(Config(every=3600))
    assert schedule.next(KNOWN, None, None) == (4100, RunKind.SCHEDULE)
    schedule.note_crawl(FAILED, 4100, 4101)
    assert schedule.next(KNOWN, None, None) == (7700, RunKind.SCHEDULE)


def test_the_outbox_is_tried_at_the_start_then_when_due_and_never_in_a_loop():
    schedule, deferred = Schedule(Config(key="abcdefgh")), Standing(last_success=1, next_due=5000)
    assert schedule.next(deferred, None, None)[0] < 1000
    schedule.note_outbox(deferred, 1000)
    assert schedule.next(deferred, None, None) == (5000, RunKind.OUTBOX)
    schedule.note_outbox(deferred, 5000)
    assert schedule.next(deferred, None, None) == (5060, RunKind.OUTBOX)


def test_a_sweep_brings_a_schedule_that_keeps_its_promise():
    assert [interval(Config(sweep=sweep)) for sweep in (600, 7 * 86400)] == [60, 600]
    assert [interval(Config(sweep=3600, every=every)) for every in (900, 86400)] == [900, 3600]
    assert Schedule(Config(sweep=86400)).next(KNOWN, None, None) == (1100, RunKind.SCHEDULE)


def waits(*summaries, recheck_after=600):
    """Between the looks at a named page. The last summary repeats."""
    found, looks = [], 0
    while look := next_look("/a", looks, summaries[min(len(found), len(summaries) - 1)], recheck_after, 0):
        looks = look[0]
        found.append(look[1])
    return found


def test_a_named_page_is_looked_at_until_its_change_shows_and_once_more():
    same, changed = Summary("", named={"/a": Outcome.UNCHANGED}), Summary("", named={"/a": Outcome.CHANGED})
    assert waits(changed) == [600]
    assert waits(changed, recheck_after=0) == []
    assert waits(same, same, changed, same) == [3, 6, 600]
    assert waits(same) == waits(Summary("")) == [3, 6, 12, 40, 120, 420, 3000]


def test_a_named_page_that_cannot_be_read_is_tried_for_a_day():
    assert waits(FAILED) == waits(Summary("", named={"/a": Outcome.UNKNOWN}))
    assert 24 <= sum(waits(FAILED)) / 3600 < 26
