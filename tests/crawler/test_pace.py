"""The pacing, against simulated origins. No clock is read."""

import asyncio
import heapq
from dataclasses import dataclass
from random import Random
from statistics import median

import pytest

from indexwhen.crawler.fetching.pace import Limit, Pace


@dataclass
class Crawled:
    per_second: float
    visitor_wait: float  # The median of what another visitor would have waited, in times the page's own cost.
    refused: int


def crawl(cost, *, slots=1000, latency=0.0, refuse_above=1000, pages=3000, seed=0):
    """The origin takes `cost(random, page)` seconds over a page, `slots` at a time and in order."""
    random, limit = Random(seed), Limit(64)
    free_at, under_way, waits = [0.0] * slots, [], []
    now = looked = asked = refused = 0
    while asked < pages or under_way:
        while asked < pages and len(under_way) < limit.value:
            if len(under_way) >= refuse_above:
                heapq.heappush(under_way, (now + latency, now, True))
                continue
            done = max(now, free_at[0]) + cost(random, asked)
            heapq.heapreplace(free_at, done)
            heapq.heappush(under_way, (done + latency, now, False))
            asked += 1
        now, began, overloaded = heapq.heappop(under_way)
        while looked < now:
            own = cost(random, asked)
            waits.append((max(0, free_at[0] - looked) + own, own))
            looked += random.expovariate(1 / own)
        refused += overloaded
        limit.observe(began, now, overloaded=overloaded)
    return Crawled(pages / now, median(wait for wait, _ in waits) / median(own for _, own in waits), refused)


def steady(seconds):
    return lambda random, page: seconds


def varied(seconds, spread=0.5):
    return lambda random, page: seconds * random.lognormvariate(0, spread)


def cached(share):
    return lambda random, page: (0.02 if random.random() < share else 0.2) * random.uniform(0.9, 1.1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "cost",
    [steady(0.1), varied(0.1), cached(0.5), lambda random, page: 0.01 if page < 300 else 0.1],
    ids=["steady", "varied", "half from a cache", "quick pages first"],
)
def test_a_slow_but_strong_origin_gets_many_requests_at_a_time(cost, seed):
    """Ten at a time would fetch about 100 pages a second."""
    assert crawl(cost, seed=seed).per_second > 350


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("latency", [0.0005, 0.1])
@pytest.mark.parametrize(
    "cost",
    [steady(0.005), steady(0.1), varied(0.05), lambda random, page: 0.2 if page < 300 else 0.02],
    ids=["quick", "slow", "varied", "slow pages first"],
)
def test_a_weak_origin_keeps_serving_its_visitors(cost, latency, seed):
    crawled = crawl(cost, slots=4, latency=latency, seed=seed)
    assert crawled.visitor_wait < 2


def test_a_weak_origin_is_still_kept_busy():
    assert crawl(steady(0.05), slots=4).per_second > 0.9 * 4 / 0.05


def test_an_origin_that_refuses_a_crowd_is_seldom_crowded():
    assert crawl(steady(0.05), latency=0.01, refuse_above=10).refused < 0.02 * 3000


def test_one_wave_of_refusals_halves_the_limit_once():
    limit = Limit(64)
    limit.value = 32
    for _ in range(32):
        limit.observe(1, 2, overloaded=True)
    assert limit.value == 16


@pytest.mark.parametrize("most", [1, 3])
def test_the_limit_stays_between_one_and_the_setting(most):
    limit, seen = Limit(most), set()
    for second in range(200):
        limit.observe(second, second + 0.1, overloaded=second >= 100)
        seen.add(limit.value)
    assert (min(seen), max(seen)) == (1, most)


def test_turns_come_in_order_and_a_cancelled_request_gives_up_its_own():
    async def scenario():
        pace = Pace(1)
        began = await pace.enter()
        given, waiting, next_in_line, last = (asyncio.create_task(pace.enter()) for _ in range(4))
        await asyncio.sleep(0)
        waiting.cancel()
        pace.leave(began)
        given.cancel()
        for _ in range(5):
            await asyncio.sleep(0)
        return next_in_line.done(), last.done()

    assert asyncio.run(scenario()) == (True, False)
