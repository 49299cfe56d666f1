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


def test_buttons_that_lead_back_to_a_listing_do_not_make_it_a_box_of_neighbours(judged):
    def shelf(n, listed):
        cards = (f"<li>{card(each, False)}<a href='/shelf/{n}?add={each}'>Add</a></li>" for each in listed)
        return page(f"Shelf {n}", f"{prose(f'shelf {n}')}<ul class='goods'>{''.join(cards)}</ul>")

    judged.run(posts() | {f"/shelf/{n}": shelf(n, [n, n + 1]) for n in range(4)})
    assert judged.run(judged.pages | {"/post/10": page("New", prose(10)), "/shelf/0": shelf(0, [0, 10])}) == [
        "/post/10",
        "/shelf/0",
    ]


def test_cards_of_neighbours_need_no_box_and_no_text_beside_them(judged):
    def gallery(n, shift):
        cards = "".join(
            f"<a class='tile' href='/set/{each % 10}'><b>Set {each % 10}</b></a>" for each in (n + shift, n + 5)
        )
        return page(f"Set {n}", f"<figure><img src='/{n}.jpg'></figure><div class='related'>{cards}</div>")

    for shift in (1, 2):
        sent = judged.run({f"/set/{n}": gallery(n, shift) for n in range(10)})
    assert sent == []


def test_empty_listings_that_gain_entries_are_no_redesign(judged):
    empty = "<section class='none'><h2>Nothing here</h2><p>Try a search.</p><form><button>Go</button></form></section>"
    for bodies in ([empty] * 4, [card(n) + card(n + 1) for n in range(4)]):
        tags = {f"/tag/{n}": page(f"Tag {n}", body) for n, body in enumerate(bodies)}
        sent = judged.run(posts() | tags)
    assert sent == sorted(tags)


def test_pages_written_anew_in_other_markup_are_no_redesign(judged):
    def offer(n, name, seed):
        parts = (f"<{tag}>{sentence(f'{seed}{n}{tag}')}</{tag}>" for tag in ("h2", "p", "blockquote", "li"))
        return page(f"Offer {n}", f"<div class='{name}'>{''.join(parts)}</div>")

    for name in ("classic", "builder"):
        offers = {f"/offer/{n}": offer(n, name, name) for n in range(4)}
        sent = judged.run(posts() | offers)
    assert sent == sorted(offers)


def test_a_label_on_every_entry_is_the_templates_and_an_entrys_title_is_not(judged):
    def shelves(label, renamed=""):
        def entry(each):
            name = renamed * (each == 3) or sentence(each, 3)
            return f"<li><a class='name' href='/post/{each}'>{name}</a><div><a href='/post/{each}#a'>{label}</a></div></li>"

        return {
            f"/shelf/{n}": page(f"Shelf {n}", f"<ul class='goods'>{''.join(map(entry, range(n, n + 4)))}</ul>")
            for n in range(6)
        }

    judged.run(posts() | shelves("Read more"))
    assert judged.run(posts() | shelves("Lue lisää")) == []
    assert judged.run(posts() | shelves("Lue lisää", "A new name")) == [f"/shelf/{n}" for n in range(4)]


def test_a_link_that_one_section_loses_on_all_its_pages(judged):
    def manual(losing):
        def top(n):
            return f"<a href='https://code.example/{n}.md'>Edit this page</a> " * (n not in losing)

        return {
            f"/v2/{n}": document(
                f"Part {n}", f"<main>{top(n)}<a href='/v2'>Back</a><h1>Part {n}</h1>{prose(-n)}</main>"
            )
            for n in range(1, 7)
        }

    judged.run(posts() | manual(()))
    assert judged.run(posts() | manual([1])) == ["/v2/1"]
    assert judged.run(posts() | manual(range(7))) == []


def test_a_builders_boxes_share_a_name_but_only_one_holds_the_neighbours(judged):
    def built(n, heading, shift):
        related = "".join(card((n + shift + each) % 10, False) for each in range(3))
        boxes = prose(n), f"<h2>{heading}</h2><a href='/care'>How to wash it</a>", related
        return page(sentence(n, 3), "".join(f"<div class='unit'><div class='in'>{each}</div></div>" for each in boxes))

    for version in (("More details", 1), ("Lisätiedot", 4)):
        sent = judged.run({f"/post/{n}": built(n, *version) for n in range(10)})
    assert sent == []
