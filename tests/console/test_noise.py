"""Advice on noise: ignoring a place hides nothing else, and can be withdrawn."""

from tests.console.using import button, on_site, text
from tests.rig import page

BIRDS = ["robin", "wren", "swift", "heron", "finch", "raven", "crane", "eagle", "stork", "snipe"]


def deploy(rig, day, *, price=10, words="We sell seeds of many kinds.", bird=None, beds=4):
    body = f"<p>{words}</p><p>The gauge by our {beds} beds shows {day * 7 + 11} units.</p><p>Price: ${price}.00</p>"
    box = f"<div class='bird'>{bird or f'Look out for the {BIRDS[day]} today'}</div>"
    rig.pages["/noisy"] = page(body + box, "The garden")
    return rig.run().sent


def test_a_noisy_place_is_ignored_alone_until_that_is_withdrawn(rig, browser):
    rig.fill(5)
    for day in range(4):
        deploy(rig, day, price=day + 7)
    (advice,) = rig.cli("status", "--state", rig.state, "--json").json["sites"][0]["noisy"]
    ids = [each["id"] for each in advice["moving"]]
    assert (advice["url"], advice["sends"], sorted(map(bool, ids))) == (f"{rig.url}/noisy", 3, [False, True, True])
    first = next(filter(None, ids))
    assert f"answers --ignore-place {first}" in rig.cli("status", "--state", rig.state).out
    assert rig.cli("answers", "--ignore-place", "nonsense", *rig.flags).code == 2
    assert "on 1 page" in rig.cli("answers", "--ignore-place", first, *rig.flags).out
    with on_site(rig, browser) as shown:
        assert "/noisy sent 3 times" in text(shown, ".noise")
        button(shown, ".noise", "Ignore this place").click()
        assert deploy(rig, 4) == []
        assert "called noise" in rig.cli("why", "/noisy", *rig.flags).out
        state = {}
        for day, edit in enumerate(({"price": 12}, {"words": "We sell bulbs."}, {"beds": 6}, {"bird": "Now $3"}), 5):
            state |= edit
            assert deploy(rig, day, **state) == ["/noisy"], edit
        assert deploy(rig, 9, **state) == []
        for _ in range(2):
            button(shown, ".answers", "Withdraw").first.click()
        assert deploy(rig, 10, **state) == ["/noisy"]
