"""One page's edit counts, whatever it resembles, wherever it stands, and with or without words."""

import pytest

from tests.evidence.lone import LIKE_NOISE, NO_EDIT, STATE, VARIANTS
from tests.evidence.runs import amid, sent_after
from tests.evidence.themes import PLACES
from tests.judging import Judged
from tests.sites import document, prose, sentence


@pytest.fixture
def site():
    return Judged()


def names_sent(site, edits):
    for side in (0, 1):
        extras = [pair[side] for pair in edits.values()] + [""] * 40
        sent = sent_after(site, [amid(n, extra) for n, extra in enumerate(extras)])
    return {list(edits)[n] for n in sent}


@pytest.mark.parametrize("edits", [LIKE_NOISE, STATE, VARIANTS], ids=["like noise", "state", "variants"])
def test_lone_edits_are_sent(site, edits):
    missed = set(edits) - names_sent(site, edits)
    assert not missed, "; ".join(sorted(missed))


def test_what_no_reader_would_call_an_edit_is_not_sent(site):
    assert names_sent(site, NO_EDIT) == set()


@pytest.mark.parametrize("place", PLACES)
def test_own_text_counts_wherever_it_stands(site, place):
    def page(n, day):
        text = f"{prose(n, 1)}<p>Room {n} is swept on {day}.</p>"
        body = PLACES[place].replace("HEAD", f"<h1>Room {n}</h1>").replace("OWN", sentence(n, 30))
        return document(f"Room {n}", body.replace("TEXT", text))

    sent_after(site, [page(n, "Mondays") for n in range(6)])
    assert sent_after(site, [page(n, "Fridays" if n == 2 else "Mondays") for n in range(6)]) == [2]
