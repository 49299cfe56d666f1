"""Edits to many pages. Each takes a page's number and the deploy's, from 0, and gives what stands amid its text."""

import json
from datetime import date, timedelta
from html import escape

from tests.sites import sentence

THAI, ARABIC, HINDI = (str.maketrans("0123456789", each) for each in ("๐๑๒๓๔๕๖๗๘๙", "٠١٢٣٤٥٦٧٨٩", "०१२३४५६७८९"))


def line(text):
    return f"<div class='k'>{text}</div>"


def video(n):
    return f"aB3dE5gH{n:03}"


def frame(n):
    return f"<iframe title='Film' src='https://www.youtube.com/embed/{video(n)}?feature=oembed'></iframe>"


def picture(address):
    return lambda n, v: f"<img alt='View {n}' src='{(address if v else '/up/2021/view-N.jpg').replace('N', str(n))}'>"


def outbound(before, after):
    return lambda n, v: f"<p>Made by <a href='https://maker{n}.example/about{[before, after][v]}'>maker {n}</a>.</p>"


def source_link(form):
    return lambda n, v: line(f"<a href='{form.format(['master', 'trunk'][v], n)}'>Seite bearbeiten</a>")


def priced(text):
    return lambda n, v: f"<div class='price'>€{n + 5}.50</div>{line(text(n, v))}"


# No hint says what these are. They count amid the text, and are the template's beside it.
UNKNOWN_LINES = {
    "a Buddhist date": lambda v: f"ปรับปรุงเมื่อ {3 + v} มกราคม 2569".translate(THAI),
    "a Hijri date, into a new month": lambda v: f"حُدّث في {['29 رجب', '1 شعبان'][v]} 1447".translate(ARABIC),
    "a Hebrew date, in letters": lambda v: f"עודכן: {['ט״ו', 'י״ז'][v]} בטבת תשפ״ו",
    "a Japanese era": lambda v: f"令和八年一月{'三五'[v]}日現在",
    "a Nepali date": lambda v: f"अद्यावधिक: 2082 पुस {18 + v}".translate(HINDI),
    "a weekday in Finnish": lambda v: f"Tänään on {['maanantai', 'tiistai'][v]}",
    "a countdown in Polish": lambda v: f"Do końca promocji: {['5 dni', '4 dni'][v]}",
    "the weather": lambda v: f"Tartu {[-3, 2][v]} °C",
    "a button": lambda v: f"<button>{['Add to cart', 'Añadir al carrito'][v]}</button>",
    "stray characters": lambda v: "// //" * v,
}

# No page is sent when every page moves like this, once.
ALIKE = {
    "a counter on each page": lambda n, v: line(f"{200 + 13 * n + v * (n % 5 + 1)} views"),
    "an age on each page": lambda n, v: line(f"vor {n + 2 + v} Tagen"),
    "a date's format": lambda n, v: line([f"March {n + 1}, 2021", f"{n + 1:02}/03/2021"][v]),
    "a date's format, in French": lambda n, v: line([f"{n + 1} février 2020", f"2020-02-{n + 1:02}"][v]),
    "a date's format, in Japanese": lambda n, v: line([f"2020年4月{n + 1}日", f"2020.04.{n + 1:02}"][v]),
    "a date to come, in a new format": lambda n, v: line([f"May {n + 1}, 2091", f"{n + 1} May 2091"][v]),
    "an image CDN in the path": picture("https://i0.cdn.example/harbour.example/up/2021/view-N.jpg?resize=640%2C480"),
    "a fetching CDN": picture(
        "https://res.cdn.example/x/image/fetch/f_auto,q_80/https://harbour.example/up/2021/view-N.jpg"
    ),
    "an optimiser's address": picture("/_image?href=%2Fup%2F2021%2Fview-N.jpg&w=800&f=webp"),
    "a second extension": picture("/up/2021/view-N.jpg.webp"),
    "a new extension": picture("/up/2021/view-N.avif"),
    "a size in the name": picture("/up/2021/view-N-1024x683.jpg"),
    "a suffix in the name": picture("/cache/up/2021/view-N-min.jpg"),
    "backgrounds on a CDN": lambda n, v: (
        f"<div style='background:url({'//c.example' * v}/up/b{n}.jpg)'><h2>Hi</h2></div>"
    ),
    "a ref": outbound("", "?ref=harbour.example"),
    "a ref after a query": outbound("?id=4", "?id=4&amp;via=harbour"),
    "a new partner code": outbound("?tag=old-21", "?tag=new-21"),
    "a redirector": lambda n, v: f"<p>By <a href='{'/out?to=' * v}https://maker{n}.example/'>maker {n}</a>.</p>",
    "a branch in a path": source_link("https://code.example/o/r/-/edit/{}/content/{}.md"),
    "a branch in a query": source_link("https://code.example/o/r/src/{1}.md?at={0}"),
    "a size in a folder": lambda n, v: f"<img alt='View' src='/images/size/w{[1000, 600][v]}/2021/view{n}.jpg'>",
    "a plugin writes alt text": lambda n, v: (
        f"<figure><img alt='{f'Pot {n}, picture 2' * v}' src='/up/{n}.jpg'></figure>"
    ),
    "a lite facade": lambda n, v: [frame(n), f"<lite-youtube videoid='{video(n)}'></lite-youtube>"][v],
    "a facade with a still": lambda n, v: [
        frame(n),
        f"<div class='player' data-id='{video(n)}'><img src='https://i.ytimg.com/vi/{video(n)}/hqdefault.jpg' alt=''>"
        "<button aria-label='Play'></button></div>",
    ][v],
    "a facade with a link": lambda n, v: [
        frame(n),
        f"<lite-youtube videoid='{video(n)}' style='background-image:url(https://i.ytimg.com/vi/{video(n)}/sd.jpg)'>"
        f"<a href='https://youtu.be/{video(n)}'><span class='visually-hidden'>Play</span></a></lite-youtube>",
    ][v],
    "a private player": lambda n, v: frame(n).replace("youtube.", ["youtube.", "youtube-nocookie."][v]),
    "a lightbox": lambda n, v: ["{}", f"<a href='/up/{n}.jpg'>{{}}</a>"][v].format(f"<img src='/up/{n}.jpg' alt=''>"),
    "emoji as pictures": lambda n, v: (
        f"<p>Pot {n} is fired {['🙂', '<img class=emoji alt=🙂 src=/e/1f642.svg>'][v]}</p>"
    ),
    "line numbers": lambda n, v: f"<pre>{'<span class=ln>1</span>' * v}a = {n}</pre>",
    "a price moves within its offer": lambda n, v: "<script type='application/ld+json'>{}</script>".format(
        json.dumps({"offers": {"priceSpecification": [{"price": n + 5}]} | ({} if v else {"price": n + 5})})
    ),
    "icons gain labels": lambda n, v: line(f"<a href='/feed'><svg {'aria-label=Feed' * v}></svg></a>"),
    "a new set of icons": lambda n, v: line(f"<i class='{['fa fa-user', 'bi bi-person'][v]}'></i> Desk {n}"),
}

# The first third of the pages move like this, and are not sent.
NOISE_ON_SOME = {
    "thumbnails and formats": lambda n, v: (
        f"<img alt='View' src='/up/v{n}{['.jpg', '-jpg.webp', '-300x300.jpg', '.jpg.avif'][v * (n % 3 + 1)]}'>"
    ),
    "stock falls": priced(lambda n, v: f"{30 + n - 2 * v} in stock"),
    "stock falls, in German": priced(lambda n, v: f"Noch {9 + n - v} Stück vorrätig"),
    "stock falls, in Japanese": priced(lambda n, v: f"在庫{9 + n - v}個"),
    "stock is topped up": priced(lambda n, v: f"Only {2 + n % 3 + 6 * v} left in stock"),
    "a style sheet is inlined": lambda n, v: (
        f"<style>.top{{background:url(/up/top{n}.jpg)}}</style>" * v + "<div class='top'><h2>Hi</h2></div>"
    ),
    "a slide show is labelled": lambda n, v: f"<div {'aria-label=Slides' * v}><img alt='View' src='/{n}.jpg'></div>",
    "likes": lambda n, v: line(f"{n * 3 + v} likes"),
    "saved unchanged": lambda n, v: line(
        f"<time class='published'>{n % 27 + 1} May 2020</time>"
        f"<time class='updated'>{[f'{n % 27 + 1} May 2020', date.today().strftime('%d %B %Y')][v]}</time>"  # noqa: DTZ011
    ),
}

# The first third of the pages move like this, and are sent.
NEWS_ON_SOME = {
    "a recall in German": lambda n, v: "<p class='hinweis'><b>Rückruf:</b> Bitte nicht mehr verwenden.</p>" * v,
    "a recall with a link": lambda n, v: line("Recalled for a fire risk. <a href='/recall'>Get a refund</a>") * v,
    "a deprecation": lambda n, v: "<aside class='w'><p>この機能は廃止されました。</p></aside>" * v,
    "a notice is lifted": lambda n, v: line("This trail is closed after a landslide.") * (n < 8 and not v),
    "a status": lambda n, v: line(f"Status: {'Withdrawn' if v else ['Draft', 'Final', 'Active'][n % 3]}"),
    "a status in a list": lambda n, v: (
        f"<dl><dt>Tila</dt><dd>{'Suljettu' if v else ['Auki', 'Tauolla'][n // 8 % 2]}</dd></dl>"
    ),
    "a grade": lambda n, v: line(f"Energy class {'G' if v else 'ABCDE'[n % 5]}"),
    "a figure of its own": lambda n, v: f"<table><tr><th>Weight</th><td>{200 + 10 * n + 25 * v} g</td></tr></table>",
    "an article number": lambda n, v: line(f"SKU: <span>{4451 + n + v}</span> Category: <a href='/c/pots'>Pots</a>"),
    "bedrooms": lambda n, v: line(f"{n % 4 + 1 + v} bedrooms"),
    "the last is sold": priced(lambda n, v: f"{(n + 1) * (1 - v)} in stock"),
    "back in stock": priced(lambda n, v: ["Nicht vorrätig", f"{n + 3} vorrätig"][v]),
    "sold out in Swahili": priced(lambda n, v: ["Ipo dukani", "Imeisha"][v]),
    "buttons are disabled": priced(lambda n, v: f"<button {'disabled' * v}>Osta</button>"),
    "new pictures": lambda n, v: (
        f"<img alt='View' src='/up/{sentence((n, v).__repr__(), 2)[:-1].replace(' ', '-')}.jpg'>"
    ),
    "new heroes in a style sheet": lambda n, v: (
        f"<style>.top{{background:url(/up/{['quay', 'kiln'][v]}{n}.jpg)}}</style><div class='top'><h2>Hi</h2></div>"
    ),
    "a link amid the text is reworded": lambda n, v: line(f"<a href='/{n}/form'>{['Apply', 'See who won'][v]}</a>"),
    "new films": lambda n, v: frame(n + 100 * v),
    "new downloads": lambda n, v: f"<p><a href='/dl/tool{n}.zip?version={n}.{v}'>Get tool {n}</a></p>",
}


def _variation(price):
    return f'<form data-product_variations="{escape(json.dumps([{"display_price": price}]))}"></form>'


# Every page moves like this in every deploy, and is sent each time.
ALWAYS_NEWS = {
    "one price": lambda n, v: line(f"${19 + v}.99"),
    "a price in Persian": lambda n, v: line(f"{(n + 10) * 1000 + 500 * v} تومان".translate(ARABIC)),
    "a price in Hungarian": lambda n, v: line(f"Ár: {1990 + n * 100 + v * 10} Ft"),
    "a price in shillings": lambda n, v: line(f"KSh {1200 + n + 50 * v}"),
    "a price in taka": lambda n, v: line(f"৳ {450 + n + 5 * v}"),
    "a price by its class": lambda n, v: f"<div class='product-price'>{450 + n + 5 * v}</div>",
    "a variant's price": lambda n, v: _variation(20 + v),
    "in and out of stock": priced(lambda n, v: ["In stock", "Out of stock"][v % 2]),
    "in and out of stock, in Greek": priced(lambda n, v: ["Διαθέσιμο", "Εξαντλήθηκε"][v % 2]),
    "a rate": lambda n, v: line(f"Zins {3 + n},{v + 1} % p.a."),
    "a day with no year, in Finnish": lambda n, v: line(f"Seuraava kurssi {3 + v}. kesäkuuta"),
    "a day with no year, in Japanese": lambda n, v: line(f"次回 6月{3 + v}日"),
    "an hour": lambda n, v: line(f"Doors {15 + v}:30"),
    "a date to come": lambda n, v: line(f"Next sailing: {date(2091, 1, 1) + timedelta(n + 7 * v)}"),
    "a listing": lambda n, v: "<ul>{}</ul>".format(
        "".join(f"<li><a href='/j/{n}/{k}'>{sentence(f'{n} {k}', 4)}</a></li>" for k in range(v + 5, v, -1))
    ),
}

# Half of the pages move like this in every deploy, and are soon not sent.
RESTLESS = {
    "the time taken": lambda n, v: line(f"Sivu luotu {0.011 + n / 1000 + v / 77:.4f} sekunnissa"),
    "a counter in Georgian": lambda n, v: line(f"ნანახია {100 + 17 * n + v * (n % 4 + 1)}-ჯერ"),
    "a figure in a column": lambda n, v: f"<table><tr><td>Topic {n}</td><td>{40 + n * 7 + v * 3}</td></tr></table>",
    "a bare counter": lambda n, v: line(f"<svg></svg> {900 + 31 * n + v * (n % 7 + 2)}"),
    "an age in Tagalog": lambda n, v: line(f"{n + 32 + v} araw ang nakalipas"),
    "a date in another calendar": lambda n, v: line(f"አዲስ ታኅሣሥ {20 + v} ቀን 2018"),
}
