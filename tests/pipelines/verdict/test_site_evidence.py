"""Both sides of the hard line: what changes on many pages is furniture, or else it is news on each of them."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.sites import bare_post, deploy, document, links, post, product, prose, sentence

TODAY = datetime.now(UTC)


def day(offset, form="%d %B %Y"):
    return (TODAY + timedelta(days=offset)).strftime(form)


# Each takes a page's number and the deploy's: 0 before, 1 after.
FURNITURE = {
    "menu, with no landmark": lambda n, v: bare_post(n, header=links(1, 2, *[3] * v)),
    "footer box removed": lambda n, v: bare_post(n, footer=["<p>Melde dich für unseren Rundbrief an</p>", ""][v]),
    "a relative address in a sidebar": lambda n, v: post(
        n, head=f"<base href='/d{n}/'>", after=f"<div class='sidebar'><img src='me.jpg' alt='{['Me', 'Ich'][v]}'></div>"
    ),
    "copyright year": lambda n, v: bare_post(n, footer=f"© {2025 + v} Beispiel"),
    "sidebar in main": lambda n, v: post(n, after=f"<div class='k'><h3>最新文章</h3>{links(v, v + 1, v + 2)}</div>"),
    "promotion": lambda n, v: post(
        n, after=f"<section><h2>À lire ailleurs</h2><a href='https://example.org/{v}'>Choix {'AB'[v]}</a></section>"
    ),
    "banner with a price": lambda n, v: post(
        n, before=f"<div class='promo'>Free delivery on all orders over ${50 - 10 * v} this week</div>"
    ),
    "comments are closed": lambda n, v: post(
        n, after="<div class='c'><h3>Vastaa</h3><form><p>Kommentti <textarea></textarea></p></form></div>" * (1 - v)
    ),
    "banner with a figure": lambda n, v: post(n, before=f"<div class='x'>Save {10 + 10 * v}% this week</div>"),
    "Unix time": lambda n, v: post(n, after=f"<div>{1_760_000_000 + 86_400 * v + n}</div>"),
    "related posts": lambda n, v: post(n, after=f"<div class='z'>{links((n + 1 + v) % 5, (n + 3 + v) % 5)}</div>"),
    "related pictures": lambda n, v: post(
        n, after="<div class='z'><div><a href='/p{0}'><img src='/{0}.jpg'></a></div></div>".format((n + 1 + v) % 5)
    ),
    "previous and next, reordered": lambda n, v: post(
        n, after=f"<div class='z'><div><a href='/p{(n + 1 + v) % 5}'>다음 글</a></div></div>"
    ),
    "build date": lambda n, v: post(n, byline=f"<p class='m'>更新于：{day(3 * v - 3, '%Y年%m月%d日')}</p>"),
    "build clock": lambda n, v: post(n, after=f"<div>Mon May 0{5 + v} 2025 10:00:{10 + n} GMT+0000</div>"),
    "build number": lambda n, v: post(n, after=f"<p class='s'>Build {41 + v}, commit {['abc1234', 'def4567'][v]}</p>"),
    "contributors": lambda n, v: post(n, after=f"<div>Contributors: a{n}{',b' * v}</div>"),
    "a date joins the byline": lambda n, v: post(
        n, byline=f"<div class='by'><span>Desk {n}</span> <span>{f'{n + 1} June 2023' * v}</span></div>"
    ),
    "reading time joins the byline": lambda n, v: post(
        n, byline=f"<div class='by'>Desk {n}{f' · {n + 2} min read' * v}</div>"
    ),
    "a byline is reworded": lambda n, v: post(
        n,
        byline=f"<div class='by'>{['Posted on', 'Written'][v]} {n + 1} June 2023 {['in', '|'][v]} Desk{'ab'[n % 2]}</div>",
    ),
    "the site's name in titles": lambda n, v: post(n).replace("</title>", f" | {['Old', 'New'][v]} Name</title>"),
    "a cover picture gains a wrapper": lambda n, v: post(
        n, before=["{}", "<div class='cover'>{}</div>"][v].format(f"<img src='/c{n}.jpg'>") + f"<p>Tip {'AB'[v]}</p>"
    ),
    "curly quotes": lambda n, v: post(n, text="<p>" + ['It\'s "so"', "It’s “so”"][v] + f" on page {n}.</p>"),
    "images moved to a CDN": lambda n, v: post(
        n, text=f"<img src='{['/media', 'https://cdn.example.com/i'][v]}/picture-{n}.jpg' alt='View {n}'>"
    ),
    "counts beside tags": lambda n, v: post(
        n, after=f"<div class='t'><a href='/tag/a'>Stone</a> ({7 + v}) <a href='/tag/{n % 2}'>Other</a> (3)</div>"
    ),
}
NEWS = {
    "price rise": lambda n, v: product(n, price=["$20.00", "$22.00"][v]),
    "price with no currency": lambda n, v: product(n, price=["20,-", "22,-"][v]),
    "sold out": lambda n, v: product(n, stock=["In stock", "Sold out"][v]),
    "sold out, in Finnish": lambda n, v: product(n, price="20 €", stock=["Varastossa", "Loppuunmyyty"][v]),
    "price in a link": lambda n, v: post(n, after=f"<div class='c'><a href='/cart'>Buy now for ${10 + v}</a></div>"),
    "price beside a link": lambda n, v: post(n, after=f"<div><div>{1000 + v} Kč</div><a href='/cart'>Koupit</a></div>"),
    "sold out, on a button": lambda n, v: product(n, after=f"<input type=submit value='{['Buy', 'Sold out'][v]}'>"),
    "sold out, in a footer": lambda n, v: post(n, text=f"<footer>{['In stock', 'Out of stock'][v]}</footer>"),
    "a date with no year": lambda n, v: post(n, text=f"<div class='d'>{['March 3', 'April 9'][v]}</div>"),
    "each its own note, beside a link": lambda n, v: post(
        n, after=f"<div class='k'><p>{prose(f'{n}.{v}', 1)}</p><a href='/contact'>Ask us</a></div>"
    ),
    "a first review": lambda n, v: post(n, after=f"<div class='r'>{sentence(n, 5)}</div>" * v),
    "sold out appears": lambda n, v: product(n, stock="", after="<div class='flag'>Sold out</div>" * v),
    "structured price": lambda n, v: product(
        n, head=f"<script type='application/ld+json'>{json.dumps({'offers': {'price': 20 + v}})}</script>"
    ),
    "rename in each page's text": lambda n, v: post(n, text=f"<p>Step {n} is easy with {['Alpha', 'Omega'][v]}.</p>"),
    "the same sentence in each text": lambda n, v: post(n, text=f"<p>It needs {['Alpha', 'Omega'][v]} to run.</p>"),
    "events each rescheduled": lambda n, v: post(n, byline=f"<div class='d'>{day(30 + n + 7 * v)}</div>"),
    "events moved to one day": lambda n, v: post(n, byline=f"<div class='d'>{day(30 + 7 * v)}</div>"),
    "events an hour later": lambda n, v: post(n, byline=f"<div class='d'>{day(30 + n)}, {18 + v}:00</div>"),
    "a version in each table": lambda n, v: post(n, text=f"<table><tr><td>Needs<td>2.{v}.0</table>"),
    "each description": lambda n, v: post(n, head=f"<meta name='description' content='{['On', 'About'][v]} {n}'>"),
    "a link in each text": lambda n, v: post(n, text=f"<p>See {n} <a href='https://example.org/{v}'>here</a>.</p>"),
}


@pytest.mark.parametrize("count", [5, 24])
@pytest.mark.parametrize("kind", FURNITURE)
def test_furniture_sends_nothing_and_hides_no_edit(judged, kind, count):
    deploy(judged, count, lambda n: FURNITURE[kind](n, 0))
    judged.run()
    deploy(judged, count, lambda n: FURNITURE[kind](n, 1))
    judged.pages["/p2"] = judged.pages["/p2"].replace(prose(2, 1), prose(2, 1).replace(".", " again."))
    assert judged.run() == ["/p2"]
    assert len(judged.summary.site_wide) == 1
    assert [verdict["url"] for verdict in judged.store.findings.logged()] == [f"{judged.url}/p2"]


@pytest.mark.parametrize("count", [5, 24])
@pytest.mark.parametrize("kind", NEWS)
def test_news_on_every_page_sends_them_all(judged, kind, count):
    deploy(judged, count, lambda n: NEWS[kind](n, 0))
    judged.run()
    everything = deploy(judged, count, lambda n: NEWS[kind](n, 1))
    assert judged.run() == everything


def test_a_box_on_a_quarter_of_the_site(judged):
    def make(version):
        return lambda n: FURNITURE["promotion"](n, version) if n % 4 == 0 else post(n)

    deploy(judged, 24, make(0))
    judged.run()
    deploy(judged, 24, make(1))
    assert judged.run() == []


def test_a_cache_lets_a_template_edit_through_slowly(judged):
    footers = ["<p>Made with care in the old town</p>", "<p>Made with pride by the sea</p>"]
    deploy(judged, 12, lambda n: bare_post(n, footer=footers[0]))
    judged.run()
    for fresh in (4, 5, 6, 12):
        deploy(judged, fresh, lambda n: bare_post(n, footer=footers[1]))
        assert judged.run() == []


def test_a_new_card_is_noise_beside_a_post_and_news_on_a_listing(judged):
    def publish(count):
        newest = links(*range(count - 1, count - 4, -1))
        deploy(judged, count, lambda n: post(n, after=f"<div class='more'>{newest}</div>"))
        judged.pages["/"] = document("Posts", f"<main><h1>Posts</h1>{links(*reversed(range(count)))}</main>")

    publish(8)
    judged.run()
    publish(9)
    assert judged.run() == ["/", "/p8"]


def test_a_new_post_leaves_its_neighbour_alone(judged):
    def publish(count):
        def make(n):
            around = [each for each in (n - 1, n + 1) if 0 <= each < count]
            return post(n, after=f"<div class='w'>{links(*around)}</div>")

        deploy(judged, count, make)

    publish(8)
    judged.run()
    publish(9)
    assert judged.run() == ["/p8"]


def test_small_edits_that_filters_would_lose(judged):
    edits = [
        ("<table><tr><td>unstable</table>", "<table><tr><td>v2.1.0</table>"),
        ("<ul><li>1.4.1, 3 Jan</ul>", "<ul><li>1.4.2, 1 Feb<li>1.4.1, 3 Jan</ul>"),
        ("<figure><figcaption>A barn</figcaption></figure>", "<figure><figcaption>A mill</figcaption></figure>"),
        (links(1, 2, 3), links(1, 2, 3, 4)),
        ("<img src='a.png' alt='Report cover'>", "<img src='a.png' alt='Capa do relatório'>"),
        ("<img src='a.png'>", "<img src='b.png'>"),
        (f"<img src='a_hu{'5c' * 16}_540_q75.webp'>", f"<img src='a_hu{'7d' * 16}_240_q75.webp'>"),
        ("<table><tr><td>Basic<td>✓<td></table>", "<table><tr><td>Basic<td><td>✓</table>"),
        ("<table><tr><td>1<td>23</table>", "<table><tr><td>12<td>3</table>"),
        ("<pre>run --Force</pre>", "<pre>run --force</pre>"),
        ("<p>Version 2.1.0 is the newest.</p>", "<p>Version 2.2.0 is the newest.</p>"),
        ("<p>We moved here 3 years ago.</p>", "<p>We moved here 4 years ago.</p>"),
        ("<p>The hall takes 300 visitors.</p>", "<p>The hall takes 500 visitors.</p>"),
        ("<p>Open until 5 May 2025.</p>", "<p>Open until 9 May 2025.</p>"),
        (
            "<details><summary>Why?</summary>It is dry.</details>",
            "<details><summary>Why?</summary>It is wet.</details>",
        ),
    ]
    for version in (0, 1):
        side = f"<div class='k'>{links(version, 5)}</div>"
        deploy(judged, 20, lambda n: post(n, after=side))  # noqa: B023
        edited = deploy(judged, len(edits), lambda n: post(n, text=edits[n][version], after=side))  # noqa: B023
        sent = judged.run()
    assert sent == edited


def test_a_grid_that_a_few_pages_share_is_their_content(judged):
    def team(*names):
        cards = "".join(f"<li><div class='name'>{name}</div><img src='/{name}.jpg'></li>" for name in names)
        for number in range(4):
            intro = f"<div><h1>Team {number}</h1><p>Who works here.</p></div>"
            judged.pages[f"/team{number}"] = document("Team", f"<main>{intro}<ul class='grid'>{cards}</ul></main>")

    deploy(judged, 24, post)
    team(*(f"member-{letter * 9}" for letter in "abcdef"))
    judged.run()
    team(*(f"member-{letter * 9}" for letter in "abcdeg"))
    assert judged.run() == [f"/team{number}" for number in range(4)]


def test_a_list_of_other_pages_after_the_text_is_the_pages_own(judged):
    def publish(count):
        judged.pages |= {f"/people/{n}": post(n, after=links(1)) for n in range(count)}
        names = "".join(f"<li><a href='/people/{n}'>Person {n}</a></li>" for n in range(count))
        judged.pages["/thanks"] = post(99, after=f"<ul>{names}</ul>")

    publish(5)
    judged.run()
    publish(6)
    assert judged.run() == ["/people/5", "/thanks"]


def test_ties_may_swap_but_steps_may_not(judged):
    def listing(tag, *entries):
        return f"<{tag}>" + "".join(f"<li>{entry}</li>" for entry in entries) + f"</{tag}>"

    def card(number, role):
        return f"<div><a href='/p{number}'>Seat {number}</a></div><div class='role'>{role}</div>"

    deploy(judged, 5, post)
    for order in (1, -1):
        roles = ["Chair", "Treasurer"][::order]
        judged.pages["/ties"] = post(5, text=listing("ul", "Oak, 3 May", *["Elm, 1 May", "Ash, 1 May"][::order]))
        judged.pages["/index"] = document("Index", f"<h1>Index</h1>{links(0, *[1, 2][::order], 3)}")
        judged.pages["/steps"] = post(6, text=listing("ul", *["Unplug it", "Open it"][::order]))
        judged.pages["/ranks"] = document("Best", "<h1>Best</h1>" + links(*[1, 2][::order]).replace("ul>", "ol>"))
        judged.pages["/roles"] = document("Board", "<h1>Board</h1>" + listing("ul", *map(card, (1, 2), roles)))
        sent = judged.run()
    assert sent == ["/ranks", "/roles", "/steps"]


def test_executed_examples(judged):
    listing = '<pre>f({})\n#&gt; "/tmp/Rtmp{}" &lt;environment: 0x55aa0{}&gt;</pre>'
    deploy(judged, 5, lambda n: post(n, text=listing.format(1, "Ab12Cd", 1)))
    judged.run()
    deploy(judged, 5, lambda n: post(n, text=listing.format(2 if n == 3 else 1, "Zy98Xw", 2)))
    assert judged.run() == ["/p3"]


@pytest.mark.parametrize(("ahead", "sent"), [(3, 0), (40, 24)])
def test_a_date_on_every_page_is_a_delivery_estimate_only_if_it_is_near(judged, ahead, sent):
    for line in (f"<div class='z'>Am {day(ahead + shift, '%d.%m.%Y')}</div>" for shift in (0, 1)):
        deploy(judged, 24, lambda n, line=line: product(n, after=line))
        found = judged.run()
    assert len(found) == sent


def test_short_pages_that_come_to_share_a_price_are_no_notice(judged):
    for price in ("Was $30, now $25 each", "Only $19 for any colour"):
        pages = {f"/p{n}": document(f"Mug {n}", f"<h1>Mug {n}</h1><p>{price}</p>") for n in range(6)}
        sent = judged.run(pages | {f"/post{n}": post(n) for n in range(9)})
    assert sent == sorted(pages)
