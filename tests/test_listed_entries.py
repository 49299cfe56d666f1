"""A listing's entries are its content. The same cards beside a page's text are its neighbours."""

from tests.sites import document, prose, sentence


def card(number, excerpt=True):
    text = f"<p>{sentence(f'about {number}', 40)}</p>" * excerpt
    return f"<article class='card'><h2><a href='/post/{number}'>{sentence(number, 3)}</a></h2>{text}</article>"


def page(title, body):
    return document(title, f"<main><h1>{title}</h1>{body}</main>")


def posts(after=lambda _: ""):
    return {f"/post/{n}": page(sentence(n, 3), prose(n) + after(n)) for n in range(10)}


def test_a_post_that_joins_several_like_listings_changes_each(judged):
    for listed in ([1, 2], [3, 1, 2]):
        grid = "".join(card(each, excerpt=False) for each in listed)
        tags = {f"/tag/{n}": page(f"Tag {n}", f"<div class='feed'>{grid}</div>") for n in range(6)}
        archives = {f"/by/{n}": page(f"Archive {n}", "".join(map(card, listed))) for n in range(3)}
        sent = judged.run(posts() | tags | archives)
    assert sent == sorted(tags | archives)


def test_the_same_cards_under_each_post_do_not_hide_the_home_pages(judged):
    for listed in ([1, 2], [3, 1, 2]):
        grid = f"<div class='feed'>{''.join(card(each, excerpt=False) for each in listed)}</div>"
        sent = judged.run(posts(lambda _, grid=grid: f"<div class='more'>{grid}</div>") | {"/": page("Home", grid)})
    assert sent == ["/"]


def test_cards_of_neighbours_need_no_box_and_no_text_beside_them(judged):
    def gallery(n, shift):
        cards = "".join(
            f"<a class='tile' href='/set/{each % 10}'><b>Set {each % 10}</b></a>" for each in (n + shift, n + 5)
        )
        return page(f"Set {n}", f"<figure><img src='/{n}.jpg'></figure><div class='related'>{cards}</div>")

    for shift in (1, 2):
        sent = judged.run({f"/set/{n}": gallery(n, shift) for n in range(10)})
    assert sent == []
