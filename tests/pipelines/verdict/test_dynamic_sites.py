"""Pages that differ on every fetch, and the second look."""

from itertools import count
from random import Random

import pytest

from tests.sites import deploy, links, post, product, prose

QUOTES = ["Best shop in town, truly", "Arrived quickly and well packed", "Would happily order from them again"]


def cloudflare(address, key):
    return bytes([key, *(byte ^ key for byte in address.encode())]).hex()


# Each takes a source of chance, and gives what stands after the article.
NOISE = {
    "relative time": lambda r: f"<p class='a'>Posted {r.randrange(2, 59)} minutes ago</p>",
    "relative time, in Turkish": lambda r: f"<p class='a'>{r.randrange(2, 59)} dakika önce</p>",
    "counter": lambda r: f"<div class='a'>{r.randrange(9999)} views</div>",
    "counter, in Finnish": lambda r: f"<div class='a'>Katsottu {r.randrange(9999)} kertaa</div>",
    "token": lambda r: f"<form><input type='hidden' name='t' value='{r.random()}'><button>Send</button></form>",
    "request id": lambda r: f"<div class='a'>Ref {r.getrandbits(64):x}</div>",
    "random pick": lambda r: f"<div class='a'><blockquote>{r.choice(QUOTES)}</blockquote></div>",
    "shuffled list": lambda r: f"<div class='a'>{links(*r.sample(range(5), 5))}</div>",
    "lazy image": lambda r: r.choice(["<img src='/a.jpg'>", "<img src='data:image/gif;base64,R0' data-src='/a.jpg'>"]),
    "signed image": lambda r: f"<img src='/a.jpg?w={r.randrange(999)}&X-Amz-Signature={r.getrandbits(64):x}'>",
    "cloudflare": lambda r: (
        f"<a href='/cdn-cgi/l/email-protection#{cloudflare('a@example.com', r.randrange(256))}'>"
        f"<span data-cfemail='{cloudflare('a@example.com', r.randrange(256))}'>[email&#160;protected]</span></a>"
    ),
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_sends_nothing_and_hides_no_edit(judged, kind):
    edits = {}

    def make(number):
        chance = Random(number)
        return lambda request: post(number, text=edits.get(number, ""), after=NOISE[kind](chance))

    deploy(judged, 8, make)
    judged.run()
    assert [judged.run() for _ in range(2)] == [[], []]
    edits[3] = "<p>A new closing thought.</p>"
    assert [judged.run() for _ in range(2)] == [["/p3"], []]


def test_an_edit_in_the_paragraph_of_a_volatile_figure(judged):
    ticks, words = count(), ["rises"]
    deploy(judged, 5, post)
    judged.pages["/p1"] = lambda request: post(
        1, text=f"<p>The gauge shows {next(ticks)} and the water {words[0]}.</p>"
    )
    judged.run()
    assert judged.run() == []
    assert judged.verdict("/p1")[0] == "volatile"
    words[0] = "falls"
    assert judged.run() == ["/p1"]


def test_old_new_new_is_a_deploy_landing(judged):
    deploy(judged, 5, post)
    judged.run()
    looks = iter([post(1, text="<p>Half done.</p>")])
    judged.pages["/p1"] = lambda request: next(looks, post(1, text="<p>All done.</p>"))
    assert judged.run() == ["/p1"]
    assert judged.run() == []
    judged.pages["/p1"] = post(1, text="<p>All undone.</p>")
    assert judged.run() == ["/p1"]


def test_a_change_seen_on_one_fetch_only_is_not_sent(judged):
    deploy(judged, 5, post)
    judged.run()
    looks = iter([post(1, text="<p>A passing notice.</p>")])
    judged.pages["/p1"] = lambda request: next(looks, post(1))
    assert judged.run() == []


def test_a_change_whose_second_look_fails_is_found_by_the_next_run(judged):
    deploy(judged, 5, post)
    judged.run()
    edited = post(1, text="<p>More.</p>")
    looks = iter([edited])
    judged.pages["/p1"] = lambda request: next(looks, 403)
    assert judged.run() == []
    judged.pages["/p1"] = edited
    assert judged.run() == ["/p1"]


def test_a_place_that_holds_still_counts_again(judged):
    chance = Random(1)
    deploy(judged, 5, post)
    judged.pages["/p1"] = lambda request: post(1, after=f"<div class='a'>{prose(chance.random(), 1)}</div>")
    judged.run()
    assert judged.run() == []
    judged.pages["/p1"] = post(1, after="<div class='a'><p>Closed for the winter.</p></div>")
    assert [url for _ in range(6) for url in judged.run()] == ["/p1"]


def test_a_price_is_never_left_out(judged):
    chance, price = Random(1), ["$20.00"]

    def make(number):
        return lambda request: product(number, price=f"{price[0]} · {chance.randrange(9999)} katselua")

    everything = deploy(judged, 5, make)
    judged.run()
    assert judged.run() == []
    price[0] = "$22.00"
    assert judged.run() == everything
