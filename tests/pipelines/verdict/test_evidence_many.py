"""What moves on many pages is judged by the site's evidence, in any language."""

from itertools import count, cycle, permutations
from random import Random

import pytest

from tests.evidence.runs import amid, sent_after
from tests.evidence.scenes import ALIKE, ALWAYS_NEWS, NEWS_ON_SOME, NOISE_ON_SOME, RESTLESS, UNKNOWN_LINES, line
from tests.evidence.themes import THEMES, link, title
from tests.judging import Judged
from tests.sites import document, post, prose, sentence

PAGES = range(24)
THIRD = list(range(8))


@pytest.fixture
def site():
    return Judged()


def deploy(site, extra, version, moved=PAGES, edited=()):
    pages = [amid(n, extra(n, version if n in moved else 0)) for n in PAGES]
    return sent_after(site, [page.replace(".</p>", " again.</p>", n in edited) for n, page in enumerate(pages)])


@pytest.mark.parametrize("kind", ALIKE)
def test_what_moves_alike_everywhere_is_not_sent_and_hides_no_edit(site, kind):
    deploy(site, ALIKE[kind], 0)
    assert deploy(site, ALIKE[kind], 1, edited=[5]) == [5]


@pytest.mark.parametrize("kind", NOISE_ON_SOME)
def test_noise_on_part_of_a_site(site, kind):
    deploy(site, NOISE_ON_SOME[kind], 0)
    assert deploy(site, NOISE_ON_SOME[kind], 1, THIRD) == []


@pytest.mark.parametrize("kind", NEWS_ON_SOME)
def test_news_on_part_of_a_site(site, kind):
    deploy(site, NEWS_ON_SOME[kind], 0)
    assert deploy(site, NEWS_ON_SOME[kind], 1, THIRD) == THIRD


@pytest.mark.parametrize("kind", ALWAYS_NEWS)
def test_money_and_listings_count_however_often_they_move(site, kind):
    assert [len(deploy(site, ALWAYS_NEWS[kind], version)) for version in range(6)] == [0, *[len(PAGES)] * 5]


@pytest.mark.parametrize("kind", RESTLESS)
def test_a_line_that_moves_run_after_run_becomes_noise(site, kind):
    for version in range(3):
        deploy(site, RESTLESS[kind], version, PAGES[::2])
    assert deploy(site, RESTLESS[kind], 3, PAGES[::2], edited=[6]) == [6]
    assert deploy(site, RESTLESS[kind], 4, [*PAGES[::2], 7], edited=[6]) == [7]


@pytest.mark.parametrize("kind", UNKNOWN_LINES)
def test_place_comes_before_words(kind):
    for page, sent in ((amid, list(PAGES)), (lambda n, extra: post(n, after=extra), [])):
        site = Judged()
        sent_after(site, [page(n, line(UNKNOWN_LINES[kind](0))) for n in PAGES])
        assert sent_after(site, [page(n, line(UNKNOWN_LINES[kind](1))) for n in PAGES]) == sent


def test_a_cover_that_is_drawn_in_every_build_becomes_noise(site):
    def publish(v):
        card = "<div class='k'><a href='/about'><img alt='' src='/{}.webp'></a></div>"
        return sent_after(
            site, [post(n, after=card.format(sentence(f"{n} {v}", 3)[:-1].replace(" ", ""))) for n in PAGES]
        )

    assert [len(publish(v)) for v in range(4)] == [0, 24, 24, 0]


@pytest.mark.parametrize("kind", ["an image CDN in the path", "a ref", "a lite facade"])
def test_an_address_that_really_changes_amid_a_rewrite_is_found(site, kind):
    deploy(site, ALIKE[kind], 0)
    assert deploy(site, lambda n, v: ALIKE[kind](77 if n == 3 else n, v).replace(" 77", " 3"), 1) == [3]


def test_a_tally_counts_on_a_page_of_tags(site):
    def publish(more):
        tags = "".join(f"<li><a href='/t/{k}'>{title(k)}</a> ({k + 2 + more * (k == 1)})</li>" for k in range(9))
        index = document("Étiquettes", f"<main><h1>Étiquettes</h1><ul>{tags}</ul></main>")
        return sent_after(site, [index, *(amid(n, "") for n in PAGES[1:])])

    publish(0)
    assert publish(1) == [0]


@pytest.mark.parametrize(
    "themes", list(permutations(THEMES, 2)), ids=lambda pair: f"{pair[0].__name__}-{pair[1].__name__}"
)
def test_a_redesign_sends_only_the_pages_whose_words_changed(site, themes):
    old, new = themes
    sent_after(site, [old(n, prose(n)) for n in PAGES])
    texts = {3: prose(3).replace(".", " twice.", 1), 9: prose(9) + "<p>We have since moved.</p>", 14: prose(14, 2)}
    assert sent_after(site, [new(n, texts.get(n, prose(n))) for n in PAGES]) == [3, 9, 14]


@pytest.mark.parametrize("steps", [(6, 12, 18, 24), (12, 13, 23, 24)])
@pytest.mark.parametrize("change", ["theme", "field"])
def test_a_template_edit_in_parts_sends_nothing(site, change, steps):
    def page(n, is_new):
        made = THEMES[is_new and change == "theme"](n, prose(n))
        if is_new and change == "field":
            return made.replace("</div></header>", f" · {n % 7 + 1} perc olvasás</div></header>")
        return made

    sent = [sent_after(site, [page(n, n < fresh) for n in PAGES]) for fresh in (0, *steps)]
    assert sent == [[]] * 5


@pytest.mark.parametrize("frozen", [False, True], ids=["on every fetch", "frozen by a cache"])
def test_related_products_at_random_hide_no_price(site, frozen):
    draws = count()

    def product(n, price):
        others = Random(next(draws)).sample([k for k in PAGES if k != n], 4)
        cards = "".join(
            f"<div class='c'><img src='/{k}.jpg' alt=''><h3>{link(k)}</h3><span>{k + 10},90 zł</span>"
            f"<button {'disabled' * (k % 5 == 0)}>Do koszyka</button></div>"
            for k in others
        )
        own = f"<div class='o'><h1>{title(n)}</h1><span>{price},90 zł</span>{prose(n, 2)}</div>"
        return document(title(n), f"<main>{own}<section><h2>Zobacz też</h2><div>{cards}</div></section></main>")

    def publish(dearer=None):
        prices = [(n, n + 10 + 5 * (n == dearer)) for n in PAGES]
        return sent_after(site, [product(*each) if frozen else lambda _, each=each: product(*each) for each in prices])

    assert [publish(), publish(), publish(), publish(dearer=7)] == [[], [], [], [7]]


def test_a_rolling_deploy_mutes_no_list_of_cards(site):
    def home(newest):
        cards = (f"<article><h2>{link(k)}</h2><p>{sentence(k)}</p></article>" for k in range(newest, newest - 6, -1))
        return document("Latest", f"<main><h1>Latest</h1><div>{''.join(cards)}</div></main>")

    posts = [amid(n, "") for n in PAGES[1:]]
    sent_after(site, [home(10), *posts])
    origins = cycle([home(11), home(10)])
    sent_after(site, [lambda _: next(origins), *posts])
    assert [sent_after(site, [home(newest), *posts]) for newest in range(12, 17)] == [[0]] * 5


def test_a_paragraph_that_flapped_once_is_heard_again(site):
    def publish(text):
        return sent_after(site, [text, *(amid(n, "") for n in PAGES[1:])])

    pages = [amid(0, f"<p>The ferry leaves from the {side} quay.</p>") for side in ("north", "south", "old", "new")]
    publish(pages[0])
    origins = cycle([pages[1], pages[0]])
    publish(lambda _: next(origins))
    assert [publish(pages[2]), publish(pages[3])] == [[0], [0]]


@pytest.mark.parametrize("tested", [1, 8, 24])
def test_a_split_test_is_not_sent_again_and_again(site, tested):
    chance = Random(4)
    arms = ["<p>Probieren Sie es einen Monat lang aus.</p>", "<p>Tausende Töpfer vertrauen uns bereits.</p>"]

    def publish(more=""):
        varying = [lambda _, n=n: amid(n, chance.choice(arms) + line(more) * (n == 0)) for n in PAGES[:tested]]
        return sent_after(site, varying + [amid(n, "") for n in PAGES[tested:]])

    assert sum(len(publish()) for _ in range(9)) <= 1 + tested // 8
    assert 0 in publish("Closed for the winter.")


def test_streamed_inlined_and_failed_renderings_are_one_page(site):
    def page(how, text):
        wait = "<template id='B:1'></template><div class='skeleton'>Chargement…</div><!--/$-->"
        slot = {"inlined": f"<!--$-->{text}<!--/$-->", "streamed": f"<!--$?-->{wait}", "failed": f"<!--$!-->{wait}"}[
            how
        ]
        late = f'<div hidden id="S:1">{text}</div><script>$RC("B:1","S:1")</script>' * (how == "streamed")
        return amid(0, slot.replace("'B:1'", '"B:1"')).replace("</body>", f"{late}</body>")

    def publish(how, text):
        return sent_after(site, [page(how, text), *(amid(n, "") for n in range(1, 6))])

    assert [publish(how, prose("late")) for how in ("streamed", "inlined", "failed", "streamed")] == [[]] * 4
    assert publish("streamed", prose("later")) == [0]


def test_the_same_box_added_by_hand_to_one_page_a_day_is_sent(site):
    def publish(count):
        box = "<aside><p>Now to be had for weddings, with ribbons.</p></aside>"
        return sent_after(site, [amid(n, "").replace("</main>", f"</main>{box * (n < count)}") for n in PAGES])

    assert [publish(count) for count in range(5)] == [[], [0], [1], [2], [3]]


def test_tallies_among_a_listings_filters(site):
    def publish(count):
        filters = "".join(f"<li><a href='/size/{k}'>Size {k}<span>{count + k}</span></a></li>" for k in range(9))
        shelves = (f"<ul class='f'>{filters}</ul><ul class='goods'><li>{link(n)}</li></ul>" for n in PAGES)
        pages = (f"<main><h1>Shelf {n}</h1><div>{each}</div></main>" for n, each in enumerate(shelves))
        return sent_after(site, [document(f"Shelf {n}", each) for n, each in enumerate(pages)])

    assert [publish(3), publish(4)] == [[], []]
