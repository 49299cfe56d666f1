"""A short version of `python -m tests.drill`."""

from collections import Counter

import pytest

from tests.drill.model import Failure
from tests.drill.shrinking import shrink
from tests.drill.steps import Accident, Answer, Delete, Edit, EndpointFails, Hook, Kill, Mend, Run
from tests.drill.story import Failed, Story, play


def check(story):
    counts = Counter()
    if failed := play(story, counts=counts):
        pytest.fail(f"This story fails:\n{shrink(failed, play)}", pytrace=False)
    return counts


@pytest.mark.parametrize("seed", [1, 3])
def test_a_random_story_keeps_to_the_model(seed):
    assert check(Story.draw(seed, length=20))["URLs received"]


def test_an_edit_outlives_a_kill_and_a_refusal():
    kill, refusal = Kill("before the reply", 0, 0), EndpointFails("500", 1)
    counts = check(Story(False, (Edit("/shop/0", 1), kill, Run(), refusal, Run(), Edit("/shop/3", 1), Hook("/shop/3"))))
    assert counts["commands killed"] == counts["faults met at the endpoint"] == 1


@pytest.mark.parametrize(
    "steps",
    [
        (Accident("noindex", 3), Run()),
        (Accident("noindex", 3), Mend(leaving=2), Run()),
        (Answer("discard"), Delete("/shop/0", delist=False), Run()),
    ],
)
def test_pages_of_an_incident_turn_in_another_way(steps):
    check(Story(False, (Accident("500", 3), Run(), *steps)))


def test_a_failure_is_shrunk_to_the_steps_that_break_the_same_rule():
    def pretend(story):
        rule = "one" if {3, 11, 17} <= {*story.steps} else "another" if 5 in story.steps else None
        return rule and Failed(story, Failure(rule, ""))

    assert shrink(pretend(Story(False, tuple(range(30)))), pretend).story.steps == (3, 11, 17)
