"""Holds, answers and signals, by cause."""

import pytest

from tests.rig import Reply, page

SMALL = ("--hold-min", "10", "--json")
ALL = sorted(f"/p{number}" for number in range(16))


def priced(number, price, note=""):
    text = f"<p>Pot number {number} is thrown by hand.</p><p class=price>£{price}.00</p><p>{note}</p>"
    return page(text, f"Pot {number}")


def stock(rig, rise=0, own=()):
    rig.pages = {f"/p{n}": priced(n, 20 + n + rise, "Now in green." * (n in own)) for n in range(16)}


def causes(result, state):
    return [each for each in result.json["causes"] if each["state"] == state]


def moved(rig):
    return sorted(url.removeprefix(rig.url) for (url,) in rig.sql("SELECT url FROM pages WHERE changed"))


@pytest.fixture
def shop(rig):
    stock(rig)
    rig.run()
    return rig


def test_a_pages_own_edit_leaves_a_wave_and_a_discarded_change_moves_nothing(shop):
    before = dict(shop.sql("SELECT url, revision FROM pages"))
    stock(shop, 1, own=[7])
    result = shop.run(*SMALL, code=3)
    (cause,) = causes(result, "held")
    assert (result.sent, cause["pages"], "price" in cause["headline"], "£" in cause["new"]) == (["/p7"], 15, True, True)
    assert shop.cli("discard", "--cause", cause["id"], "--always", *shop.flags).code == 2
    assert shop.cli("discard", "--cause", cause["id"], *shop.flags).code == 0
    assert (shop.run().sent, moved(shop)) == ([], ["/p7"])
    assert [url for url, now in shop.sql("SELECT url, revision FROM pages") if now != before[url]] == [f"{shop.url}/p7"]
    stale = shop.cli("approve", "--cause", cause["id"], *shop.flags)
    assert (stale.code, "Nothing is held" in stale.err) == (2, True)


def test_an_approval_is_remembered_until_it_is_withdrawn(shop):
    stock(shop, 1)
    (cause,) = causes(shop.run(*SMALL, code=3), "held")
    wrong = shop.cli("approve", "--cause", "abc", *shop.flags)
    assert (wrong.code, cause["id"] in wrong.err, moved(shop)) == (2, True, [])
    assert shop.cli("approve", "--cause", cause["id"], "--always", *shop.flags).sent == ALL == moved(shop)
    stock(shop, 2)
    assert shop.run(*SMALL).sent == ALL
    assert cause["id"] in shop.cli("answers", *shop.flags).out
    assert shop.cli("answers", "--forget", cause["id"], *shop.flags).code == 0
    stock(shop, 3)
    assert shop.run(*SMALL, code=3).sent == []


def test_an_excuse_can_be_overruled_once_or_for_good(rig):
    def offer(words):
        promo = f'<div class=promo><a href="/sale">{words}</a></div>'
        rig.pages = {f"/p{n}": page(f"Pot number {n} is thrown by hand.", f"Pot {n}", after=promo) for n in range(16)}

    offer("Spring fair")
    rig.run()
    offer("We have moved")
    result = rig.run("--json")
    (cause,) = causes(result, "ignored")
    assert (result.sent, cause["pages"]) == ([], 16)
    assert rig.cli("approve", "--cause", cause["id"], "--always", *rig.flags).sent == ALL == moved(rig)
    offer("Closed in August")
    assert rig.run(*SMALL).sent == ALL


def test_a_cause_that_was_discarded_for_good_hides_no_other_edit(rig):
    rig.fill(20)
    rig.run()
    rig.edit(*ALL)
    (cause,) = causes(rig.run(*SMALL, code=3), "held")
    assert rig.cli("discard", "--cause", cause["id"], "--always", *rig.flags).code == 0
    rig.edit("/p17", "/p18")
    rig.pages["/p18"] = rig.pages["/p18"].replace("</article>", "<p>Now in green.</p></article>")
    assert rig.run().sent == ["/p18"]


def test_signals_are_recorded_and_send_on_chooses_among_them(known):
    def head(path, tag):
        known.pages[path] = known.pages[path].replace("</head>", f"{tag}</head>")

    head("/p0", '<link rel="alternate" hreflang="de" href="/de/p0">')
    known.pages["/p1"] = known.pages["/p1"].replace("<title>Page 1", "<title>A better title")
    known.pages["/p2"] = Reply(known.pages["/p2"], headers={"X-Robots-Tag": "nofollow"})
    known.pages["/p3"] = Reply("", 410)
    head("/p4", '<meta name="robots" content="noindex">')
    assert known.run("--dry-run", "--json").json["would_send"] == [known.url + each for each in ("/p1", "/p3", "/p4")]
    assert known.run("--send-on", "hreflang,status").sent == ["/p0", "/p3"]
    assert known.run().sent == []
    assert known.sql("SELECT name, old, new FROM signal_changes ORDER BY page") == [
        ("hreflang", "", f"de {known.url}/de/p0"),
        ("title", "Page 1", "A better title"),
        ("robots", "", "nofollow"),
        ("status", "200", "410"),
        ("robots", "", "noindex"),
    ]
