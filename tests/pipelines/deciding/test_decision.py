"""The decision, in process: findings, what stands open and the settings in; fates out."""

from dataclasses import replace

import pytest

from indexwhen.pipelines.deciding.decision import decide
from indexwhen.pipelines.deciding.incidents import GRACE, Tally, headline, with_new
from indexwhen.pipelines.deciding.values import Finding, Incident, Member, Mention, Policy, Stance, Standing, Unsent
from indexwhen.pipelines.values.outcomes import SIGNALS, Decider, Fate, Outcome, State

NOW = 1_800_000_000.0
POLICY = Policy(hold=True, share=0.5, least=10, most=5000, watches=True, key_pages=("/",), send_on=SIGNALS)
WAITING, HELD, IGNORED = Fate.WAITING, Fate.HELD, Fate.IGNORED
OPEN = {"noindex": Incident("i", "noindex", NOW - 60)}
IN_IT = Member("i", Stance.HELD)


def edit(*causes, **facts):
    mentions = tuple(Mention(each) if isinstance(each, str) else each for each in causes)
    return Finding(0, "", Outcome.CHANGED, fingerprint="new", drift=7, causes=mentions)._replace(**facts)


def turned(state=State.NOINDEX, **facts):
    return Finding(0, "", Outcome.REMOVED, state, trouble=state.value)._replace(**facts)


def unlike(count):
    return [edit(f"own {number}") for number in range(count)]


def unsent(fate=HELD, *, before="old", drift=-7, is_firm=False, number=1):
    return Unsent(number, fate, before, drift, is_firm)


def decided(findings, policy=POLICY, **standing):
    """On a site of 20 pages."""
    return list(decide(findings, replace(Standing(NOW, 20), **standing), policy))


def fates(findings, policy=POLICY, **standing):
    return [each.fate for each in decided(findings, policy, **standing)]


@pytest.mark.parametrize(
    ("tally", "known", "is_accident"),
    [
        (Tally(1), 1000, False),
        (Tally(5), 1000, True),
        (Tally(1, lately=4), 1000, True),  # As a sweep finds them.
        (Tally(0, lately=9), 1000, False),
        (Tally(3), 4, True),  # Most of a tiny site.
        (Tally(1, has_key_page=True), 1000, True),
    ],
)
def test_an_accident_is_judged_for_the_whole_site(tally, known, is_accident):
    incidents = with_new([], {"noindex": tally}, known, NOW, "seed")
    (decision,) = decided([turned()], incidents=incidents, is_whole=False)
    assert (decision.fate, bool(decision.member)) == ((None, True) if is_accident else (WAITING, False))


def test_one_deleted_product_goes_beside_an_incident_of_another_kind():
    assert fates([turned(State.GONE), turned()], incidents=OPEN) == [WAITING, None]


def test_a_witness_counts_only_if_it_is_part_of_an_incident():
    edited, broken = decided([edit("a", is_witness=True), turned(is_witness=True)], incidents=OPEN)
    assert (edited.outcome, broken.member) == (None, IN_IT)


@pytest.mark.parametrize(
    ("finding", "fate", "member"),
    [
        (turned(member=IN_IT), None, IN_IT),
        (edit("a", trouble="noindex", member=IN_IT), None, IN_IT),
        (edit(outcome=Outcome.UNKNOWN, member=IN_IT), None, IN_IT),  # It could not be read, so it is not mended.
        (edit(outcome=Outcome.UNCHANGED, member=IN_IT), None, None),
        (edit("a", member=IN_IT), WAITING, None),
        (edit(outcome=Outcome.UNCHANGED, member=Member("i", Stance.SENT)), WAITING, None),  # Engines think it gone.
    ],
)
def test_a_page_is_in_an_incident_until_it_is_mended_and_no_edit_goes_meanwhile(finding, fate, member):
    (decision,) = decided([finding], incidents=OPEN)
    assert (decision.fate, decision.member) == (fate, member)


def test_a_broken_page_keeps_its_stored_version_so_that_its_edit_is_found_later():
    assert decided([edit("a", trouble="noindex")], incidents=OPEN)[0].accept is False


@pytest.mark.parametrize(
    ("hold", "standing", "fate", "by"),
    [
        (True, {"now": NOW + GRACE}, WAITING, Decider.TIME),
        (True, {"now": NOW + GRACE, "is_whole": False}, None, Decider.RUN),
        (False, {}, WAITING, Decider.RUN),
    ],
)
def test_a_removal_that_is_taken_as_meant_goes_and_is_no_wave(hold, standing, fate, by):
    decisions = decided([turned(member=IN_IT)] * 15, replace(POLICY, hold=hold), incidents=OPEN, **standing)
    assert {(each.fate, each.by) for each in decisions} == {(fate, by)}


def test_a_size_that_is_not_exact_says_so():
    assert headline("noindex", 9, is_exact=False) == "at least 9 listed pages turned noindex"
    assert headline("noindex", 120, is_exact=True) == "120 listed pages turned noindex"


def test_a_page_that_is_closed_to_one_engine_still_has_its_edits_sent():
    """To the decision it is a live page with no trouble."""
    assert fates([edit(outcome=Outcome.UNCHANGED), edit("a")]) == [None, WAITING]


@pytest.mark.parametrize(
    ("findings", "held", "expected"),
    [
        ([edit("a")] * 10, set(), [WAITING] * 10),
        ([edit("a")] * 11, set(), [HELD] * 11),
        ([edit("a")], {"a"}, [HELD]),  # A staged roll-out.
        ([edit("a"), edit("a", "own"), edit("b")], {"a"}, [HELD, WAITING, WAITING]),
        ([edit(Mention("prices", is_broad=True))], {"prices"}, [WAITING]),
        ([edit("a", unsent=(unsent(WAITING, drift=3),))], {"a"}, [WAITING]),  # It is on its way anyway.
    ],
)
def test_a_wave_is_held_and_its_cause_stays_so(findings, held, expected):
    assert fates(findings, held=held) == expected


@pytest.mark.parametrize(
    ("facts", "undone"),
    [
        ({"unsent": (unsent(),), "fingerprint": "old"}, 1),
        ({"unsent": (unsent(WAITING),), "fingerprint": "old"}, 1),
        ({"unsent": (unsent(drift=-4, before="between", number=2), unsent(drift=-3)), "fingerprint": "old"}, 2),
        ({"unsent": (unsent(),)}, 1),  # The template has moved on meanwhile.
        ({"unsent": (unsent(drift=-6),)}, 0),
        ({"unsent": (unsent(WAITING, is_firm=True),), "fingerprint": "old"}, 0),
    ],
)
def test_a_wave_that_is_rolled_back_is_undone_unless_a_receiver_may_have_heard(facts, undone):
    decisions = decided([edit("back", **facts)] * 15)
    assert {(len(each.undone), each.fate is None) for each in decisions} == {(undone, bool(undone))}


def test_a_page_whose_figure_differs_is_no_part_of_the_wave():
    assert fates([*[edit("5 to 6")] * 15, edit("5 to 9")]) == [*[HELD] * 15, WAITING]


def test_unlike_edits_are_held_as_one_cause_only_if_they_make_a_wave_by_themselves():
    assert len({(each.fate, each.cause, each.is_only_cause) for each in decided(unlike(11))}) == 1
    assert fates(unlike(11)) == [HELD] * 11
    assert fates([*[edit("a")] * 11, *unlike(9)]) == [*[HELD] * 11, *[WAITING] * 9]


@pytest.mark.parametrize(
    ("findings", "answer", "expected"),
    [
        ([edit("a")] * 15, "approved", WAITING),
        ([edit("a")] * 15, "discarded", IGNORED),
        ([edit("b")] * 15, "approved", HELD),
        ([edit("b")], "discarded", WAITING),
        ([edit("a", "own")], "discarded", WAITING),
        ([edit(Mention("a", counts=False), outcome=Outcome.TEMPLATE)] * 15, "approved", WAITING),
        ([edit(Mention("b", counts=False), outcome=Outcome.TEMPLATE)], "approved", IGNORED),
    ],
)
def test_an_answer_for_good_covers_its_own_edit_and_no_other(findings, answer, expected):
    assert set(fates(findings, answers={"a": answer})) == {expected}


def test_unlike_edits_that_were_approved_for_good_go_next_time():
    answers = {decided(unlike(11))[0].cause.id: "approved"}
    assert fates(unlike(12), answers=answers) == [WAITING] * 12


def test_a_build_is_decided_by_what_earlier_deploys_left_held():
    """A plan's change has no fingerprint of the page before it."""
    back = edit("back", unsent=(unsent(before=""),))
    more, undone = decided([edit("a"), back], held={"a"})
    assert (more.fate, undone.undone) == (HELD, back.unsent)


def test_a_ledger_knows_no_incidents():
    assert fates([turned()], replace(POLICY, watches=False), incidents=OPEN) == [WAITING]
