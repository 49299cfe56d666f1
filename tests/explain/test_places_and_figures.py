"""The selectors that `doctor` prints, and which edits of a figure are one and the same."""

import pytest

from indexwhen.pipelines.reading.page import read
from indexwhen.pipelines.reading.rules import Rules, Selectors
from indexwhen.pipelines.verdict.wording import shape_of
from indexwhen.setup.selectors import selectors_for
from tests.rig import page


@pytest.mark.parametrize(
    "box",
    [
        "<div class='col-md-8'>Steady too</div><div class='col-md-4'>Visitor {0}</div>",
        "<div class='md:w-1/2'><p>Visitor {0}</p></div>",
        "<div class='css-{0}abc'>Visitor {0}</div>",
        "<div id='box-12'>Visitor {0}</div>",
        "<div class='3col'>Visitor {0}</div>",
        "<p>Steady too</p><p>Visitor {0}</p>",
    ],
)
def test_a_printed_selector_leaves_out_what_moves_and_nothing_else(box):
    url, looks = "https://example.com/", [page(f"<p>Steady.</p>{box.format(each)}").encode() for each in (1, 2)]
    rules = Rules("example.com", (Selectors(ignore=(", ".join(selectors_for(url, looks, Rules("example.com"))),)),))
    for look in looks:
        left = [block.text for block in read(url, look, rules).all_blocks]
        assert not [each for each in left if "Visitor" in each]
        assert sum("Steady" in each for each in left) == 1 + ("Steady" in box)


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("The blue kettle ships in {} days.", "A red pot ships in {} days.", True),
        ("It is blue. Warranty: {} years.", "It is red. Warranty: {} years.", True),
        ("It ships in {} days.", "We refund in {} days.", False),
        ("It ships in {} days.", "It ships in {} weeks.", False),
        ("Blue pot. No {}", "Red pot. No {}", False),
    ],
)
def test_a_figure_is_known_by_the_words_around_it(one, other, is_same):
    shapes = {shape_of("main p", line.format(5), line.format(7)) for line in (one, other)}
    assert len(shapes) == (1 if is_same else 2)
