"""Single edits, each as (before, after), that stand amid the text of one page of a larger site."""

import json
from html import escape


def edit(form, before, after):
    return form.replace("%s", str(before)), form.replace("%s", str(after))


LIKE_NOISE = {
    "an article's number in a picture's name": edit(
        '<img alt="" src="/static/products/mug-%s.jpg">', "BK350XL1", "WH350XL2"
    ),
    "a script's picture": edit('<img alt="" src="/thumb.php?s=%s">', "oak.jpg", "ash.jpg"),
    "next month's file": edit('<p><a href="/wp-content/uploads/2026/%s/menu.pdf">Menu</a></p>', "05", "06"),
    "a payment button's amount": edit(
        '<form action="https://www.paypal.com/cgi-bin/webscr"><input type="hidden" name="amount" value="%s"><input type=submit value=Buy></form>',
        "10.00",
        "12.00",
    ),
    "a cart button's price": edit(
        '<button class="snipcart-add-item" data-item-id="a" data-item-price="%s">Buy</button>', "10.00", "12.00"
    ),
    "a price after what is not JSON": edit(
        '<script>var a = {"x": f(1)}; var p = {"variants":[{"id":1,"price":%s}]};</script>', 900, 1200
    ),
    "a price in a string of JSON": edit(
        '<script>var p = JSON.parse("{\\"variants\\":[{\\"id\\":1,\\"price\\":%s}]}");</script>', 900, 1200
    ),
    "a price in a component's data": edit(
        '<div x-data=\'product({"variants":[{"id":1,"price":%s}]})\'>Pick</div>', 900, 1200
    ),
    "a price in a hidden text area": edit(
        '<textarea class="hide" aria-hidden=true style="display:none" data-variant-json>[{"id":1,"price":%s,"available":true}]</textarea>',
        900,
        1200,
    ),
    "a quota of views": edit("<h3>Hobby</h3><ul><li>%s page views</li><li>One seat</li></ul>", "50,000", "80,000"),
    "a quota of downloads": edit("<div class='plan'><div>%s downloads</div></div>", 500, 750),
    "a quota in German": edit("<ul><li>%s Aufrufe</li></ul>", "20.000", "40.000"),
    "a quota in Chinese": edit("<ul><li>%s 次浏览</li></ul>", 1000, 3000),
    "a media kit": edit("<div class='stats'><span class='count'>%s</span> followers</div>", "12k", "40k"),
    "a hotel's class": edit("<div class='rating'>%s stars</div>", 3, 4),
    "a club's size": edit("<dl><dt>Size</dt><dd>%s members</dd></dl>", 120, 340),
    "a holding": edit("<table><tr><th>Founder</th><td>%s shares</td></tr></table>", "4,000", "2,500"),
    "a referendum": edit("<ul><li>Oui : %s votes</li></ul>", 4120, 4388),
    "a museum's year": edit("<p>%s visitors</p>", "81,200", "93,700"),
    "a geological age": edit("<table><tr><td>Last eruption</td><td>%s years ago</td></tr></table>", 700, 300),
    "an age in Spanish": edit("<dl><dt>Fundado</dt><dd>hace %s años</dd></dl>", 40, 90),
    "a grammar example": edit("<blockquote>%s days ago</blockquote>", 3, 5),
    "a word's meaning": edit("<table><tr><td>ayer</td><td>%s</td></tr></table>", "today", "yesterday"),
    "a cooking time": edit("<ul><li>%s min</li></ul>", 20, 35),
    "a telephone number in an aside": edit("<aside><a href='tel:555%s'>Call us</a></aside>", 101, 202),
    "a download in an aside": edit("<aside><ul><li><a href='/sheet-%s.pdf'>Data sheet</a></li></ul></aside>", "a", "b"),
    "a second link to one page": edit("<p><a href='/k'>Kilns</a> are hot. %s</p>", "See", "<a href='/k'>See</a>"),
    "a course's length": edit("<div class='meta'>%s min read</div><p>Set aside that long.</p>", 5, 45),
    "a departure": edit("<table><tr><td>Ferry</td><td>%s</td></tr></table>", "09:15:00", "09:45:00"),
    "a record time": edit("<dl><dt>Course record</dt><dd>%s</dd></dl>", "2:14:09", "2:11:53"),
    "a deadline with seconds": edit("<p>%s UTC</p>", "2091-03-01 23:59:59", "2091-04-15 23:59:59"),
    "a historical date": edit("<dl><dt>Built</dt><dd>%s</dd></dl>", "12 May 1911", "3 June 1913"),
    "the year built": edit("<p>Built in %s</p>", 1987, 1978),
    "a firmware build": edit("<p>Build %s</p>", 2204, 2310),
    "a pinned commit": edit("<p>Commit %s</p>", "3fa9c1e", "b72d04a"),
    "a checksum": edit("<p>SHA-256: %s</p>", "ab12" * 16, "cd34" * 16),
    "a release's version": edit("<div class='version'>Version %s</div>", "4.1.0", "4.2.0"),
    "a photograph's credit": edit(
        "<figure><img src='/q.jpg'><figcaption>© %s Archive</figcaption></figure>", 1962, 1964
    ),
    "a book's authors": edit("<p>Contributors: %s</p>", "Okafor", "Okafor, Lindqvist"),
    "a shell comment": edit("<pre># needs Python %s\npip install pot</pre>", "3.9", "3.12"),
    "an expected result": edit("<pre>add(2, 2)\n#&gt; [1] %s</pre>", 5, 4),
    "a register's address": edit("<pre>#define UART %s</pre>", "0x40011000", "0x40004400"),
    "a temporary path": edit("<pre>cd /tmp/%s</pre>", "build2024", "stage7Qx1"),
    "a download's v": edit("<p><a href='/get/tool.tar.gz?v=%s'>Download</a></p>", "3.1", "3.2"),
    "a manual's revision": edit("<p><a href='/manual.pdf?rev=%s'>Manual</a></p>", "B", "C"),
    "a download's format": edit("<p><a href='/data.csv?format=%s'>Data</a></p>", "wide", "long"),
    "a download's digest": edit("<p><a href='/dl/tool-%s.zip'>Tool</a></p>", "3fa9c1e0", "b72d04a9"),
    "a link to a moment": edit("<p><a href='https://video.example/w/7?t=%s'>The answer</a></p>", 95, 410),
    "a link to a branch": edit("<p><a href='https://code.example/api/f?ref=%s'>Source</a></p>", "v1", "v2"),
    "a link to a page of results": edit("<p><a href='/archive/page/%s'>That winter's posts</a></p>", 4, 9),
    "a link's section": edit("<p><a href='/terms#%s'>The clause</a></p>", "returns", "privacy"),
    "a chart's year": edit("<img alt='Rain' src='/chart.png?year=%s'>", 2024, 2025),
    "a badge's colour": edit("<img alt='Tests' src='https://badge.example/tests.svg?status=%s'>", "failing", "passing"),
    "a photograph's number": edit("<img alt='Quay' src='/up/IMG_%s.jpg'>", "20240512", "20240618"),
    "an upload's digest": edit("<img alt='Map' src='/up/map-%s.png'>", "3fa9c1e0", "b72d04a9"),
    "a picture from another year": edit("<img alt='Crew' src='/up/%s/crew.jpg'>", 2023, 2025),
    "a map's centre": edit("<iframe src='https://maps.example/embed?q=%s'></iframe>", "Leith", "Oban"),
    "a static map": edit("<img alt='Here' src='https://maps.example/static?q=%s&w=600'>", "Leith", "Oban"),
    "an application's route": edit("<p><a href='/app#/%s'>Open it</a></p>", "plans", "billing"),
    "a telephone link": edit("<p><a href='tel:+4420%s'>Ring us</a></p>", 79460001, 79460002),
    "a form's target": edit("<form action='https://pay.example/%s'><button>Donate</button></form>", "roof", "organ"),
    "an image map": edit("<map name='m'><area href='/%s' alt='East wing'></map>", "library", "cafe"),
    "a caption that is the alt": edit(
        "<figure><img src='/k.jpg' alt='%s'><figcaption>%s</figcaption></figure>", "Oak", "Ash"
    ),
    "a word's explanation": edit("<p>Ask the <abbr title='%s'>PM</abbr>.</p>", "Port master", "Project manager"),
    "a list's start": edit("<ol start='%s'><li>Drain it</li></ol>", 1, 4),
    "a field's value": edit("<label>Server <input readonly value='%s'></label>", "eu.example", "us.example"),
    "a text area": edit("<textarea readonly>port = %s</textarea>", 80, 443),
    "a drawing's text": edit("<svg><text>%s metres</text></svg>", 12, 15),
    "a formula": edit("<math><msup><mi>x</mi><mn>%s</mn></msup></math>", 2, 3),
    "a formula for a script": edit("<p>Area <script type='math/tex'>r^%s</script></p>", 3, 2),
    "a dish in a menu role": edit("<ul role='menu'><li>Pie of the day is %s</li></ul>", "eel", "leek"),
    "a short dialog": edit("<button>Sizes</button><dialog>Medium fits %s cm.</dialog>", 96, 100),
    "a hidden answer": edit("<button>Solve</button><div style='display:none'>%s</div>", "Oslo", "Bergen"),
    "a hidden price": edit("<button>Yearly</button><div hidden>$%s</div>", 90, 120),
    "a code on show later": edit("<button>Reveal</button><p hidden>%s</p>", "SPRING10", "SUMMER20"),
    "a quotation's author": edit(
        "<blockquote><p>Less is more.</p><footer>%s</footer></blockquote>", "Browning", "Mies"
    ),
    "a tally in a link": edit("<ul><li><a href='/rooms/double'>Doubles (%s)</a></li></ul>", 2, 6),
    "a citation's year": edit("<p><a href='/refs/lee'>Lee</a> (%s)</p>", 2019, 2021),
    "a law's amendment": edit("<p>Last updated %s, when the fee was dropped.</p>", "3 May 2019", "9 June 2021"),
    "a generated file's size": edit("<p>Generated power: %s kW</p>", 40, 55),
    "feet or inches": edit("<p>Clearance 6%s</p>", "'", '"'),
    "a dash in a flag": edit("<p>Pass <code>%sforce</code>.</p>", "-", "--"),
    "quotes in code": edit("<p>Write <code>echo %s$HOME%s</code>.</p>", "'", '"'),
    "a thousand or one": edit("<p>Dose: %s units</p>", "1,000", "1.000"),
    "an index": edit("<p>Use %s here.</p>", "CO<sub>2</sub>", "CO<sup>2</sup>"),
    "steps in paragraphs": edit("%s", "<p>Add acid.</p><p>Add water.</p>", "<p>Add water.</p><p>Add acid.</p>"),
    "links in order of merit": edit(
        "<h3>Best first</h3><ol>%s</ol>",
        "<li><a href='/p1'>A</a><li><a href='/p2'>B</a>",
        "<li><a href='/p2'>B</a><li><a href='/p1'>A</a>",
    ),
    "a decimal point": edit("<p>Take %s mg.</p>", "2.5", "25"),
    "a sign": edit("<p>Store at %s °C.</p>", "-18", "18"),
    "two figures or one": edit("<p>Lanes %s are shut.</p>", "1 2", "12"),
    "a power": edit("<p>About %s cells.</p>", "10<sup>5</sup>", "105"),
    "a power in Unicode": edit("<p>About %s grains.</p>", "10⁵", "105"),
    "a vulgar fraction": edit("<p>Use %s cups.</p>", "1½", "11/2"),
    "a word's gap": edit("<p>The key is %s.</p>", "now here", "nowhere"),
    "an accent": edit("<p>%s, puede venir.</p>", "Si", "Sí"),
    "a flag's case": edit("<p>Run <code>ls -%s</code>.</p>", "r", "R"),
    "a short link's case": edit("<p>See https://s.example/%s</p>", "aBc", "Abc"),
    "an indent": edit("<pre>if ok:\n    go()\n%sstop()</pre>", "    ", ""),
    "seats": edit("<p>%s seats left</p>", 12, 0),
    "a ranking": edit("<ol>%s</ol>", "<li>Tern</li><li>Auk</li>", "<li>Auk</li><li>Tern</li>"),
    "a notice named banner": edit("<div class='banner'>The pool is %s.</div>", "open", "shut"),
    "a recipe named cookie": edit("<div class='cookie'>Bake for %s minutes.</div>", 10, 14),
    "a share named share": edit("<div class='share'>Market share: %s%</div>", 14, 19),
    "a related illness": edit("<div class='related'><h3>Related conditions</h3><p>%s</p></div>", "Gout", "Lupus"),
    "a restaurant's menu": edit("<ul class='menu'><li>Soup of %s</li></ul>", "leek", "squash"),
}

STATE = {
    "a figure that counts up": edit(
        '<div class="elementor-counter"><span class="elementor-counter-number" data-to-value="%s" data-from-value="0">0</span><div>Happy clients</div></div>',
        250,
        400,
    ),
    "a builder's slide show": edit(
        '<section data-settings=\'{"background_slideshow_gallery":[{"id":1,"url":"https:\\/\\/x.example\\/up\\/%s.jpg"}]}\'><h2>Hi</h2></section>',
        "aa",
        "bb",
    ),
    "a swatch that is sold out": edit(
        '<ul><li class="variable-item %s" data-value="red" title="Red"><span style="background:#f00"></span></li></ul>',
        "",
        "out-of-stock",
    ),
    "a size that is unavailable": edit(
        '<div><label class="size-option %s">XL</label></div>', "", "size-option--unavailable"
    ),
    "a size marked in its data": edit('<div><button data-available="%s">XL</button></div>', "true", "false"),
    "a new colour": edit(
        "<fieldset><label><input type=radio name=c value=Red aria-label=Red></label>%s</fieldset>",
        "",
        "<label><input type=radio name=c value=Blue aria-label=Blue></label>",
    ),
    "stars in a font": edit(
        '<div class="rating"><i class="fa fa-star"></i><i class="fa fa-star%s"></i></div>', "", "-o"
    ),
    "a feature's tick": edit('<div class="feature"><i class="fas fa-%s"></i> Backups</div>', "times", "check"),
    "a lazy backdrop": edit(
        '<div class="lazyload" data-bgset="//c.example/%s_180x.jpg 180w"><h2>Hi</h2></div>', "a", "b"
    ),
    "an optimiser's lazy picture": edit(
        '<img alt="" nitro-lazy-src="/%s.jpg" src="data:image/svg+xml;base64,AA">', "a", "b"
    ),
    "a picture in another format": edit('<img alt="" src="/up/plan.%s">', "png", "jpg"),
    "a second upload": edit('<img alt="" src="/up/menu%s.jpg">', "", "-1"),
    "a button is enabled": edit("<button type='submit' %s>Book</button>", "disabled='disabled'", ""),
    "a submit is disabled": edit("<input type='submit' value='Apply' %s>", "", "disabled"),
    "a link is disabled": edit("<a class='btn' href='/enrol' %s>Enrol</a>", "", "aria-disabled='true'"),
    "a form is disabled": edit("<fieldset %s><button>Send</button></fieldset>", "", "disabled"),
    "a size is disabled": edit("<select><option>38<option %s>39<option>40</select>", "", "disabled"),
    "another size is disabled": edit(
        "<select>%s</select>", "<option disabled>S<option>M", "<option>S<option disabled>M"
    ),
    "a swatch is disabled": edit("<input type='radio' id='r' %s><label for='r'>Red</label>", "", "disabled"),
    "struck with s": edit("<ul><li>%s</li></ul>", "Row F", "<s>Row F</s>"),
    "struck with strike": edit("<p>%s</p>", "Tuesday swim", "<strike>Tuesday swim</strike>"),
    "struck by style": edit("<p style='%s'>Evening tour</p>", "color:red", "color:red;text-decoration: line-through"),
    "struck by a utility class": edit("<p class='%s'>Late tour</p>", "mt-2", "mt-2 line-through"),
    "the other is struck": edit("<p>%s</p>", "<del>May</del> June", "May <del>June</del>"),
    "a task is ticked": edit("<ul><li><input type='checkbox' disabled %s> Export</li></ul>", "", "checked"),
    "a widget is ticked": edit("<div role='checkbox' aria-checked='%s'></div> Parking", "false", "true"),
    "an icon's label": edit("<p>Wi-Fi <i class='ico' role='img' aria-label='%s'></i></p>", "No", "Yes"),
    "an icon's title": edit("<p>Lift <i class='ico' title='%s'></i></p>", "Nein", "Ja"),
    "a drawing's title": edit("<p>Pets <svg role='img'><title>%s</title><path d='M0 0'/></svg></p>", "non", "oui"),
    "an icon's hidden words": edit(
        "<table><tr><td>Audit log</td><td><svg></svg><span class='sr-only'>%s</span></td></tr></table>", "No", "Yes"
    ),
    "a tick for a cross": edit(
        "<table><tr><td>API</td><td><i class='fa fa-%s'></i></td></tr></table>", "xmark", "check"
    ),
    "a sprite": edit(
        "<table><tr><td>SLA</td><td><svg><use href='/i.svg#%s'/></svg></td></tr></table>", "cross", "tick"
    ),
    "an icon in a list": edit("<ul><li><i class='bi bi-%s'></i> Breakfast</li></ul>", "x-circle", "check-circle"),
    "a drawn icon in a list": edit("<ul><li><svg class='icon-%s'><path/></svg> Towels</li></ul>", "cross", "check"),
    "a labelled cell": edit("<table><tr><td>Backups</td><td aria-label='%s'></td></tr></table>", "No", "Yes"),
    "a labelled mark": edit("<p>Ramp <span role='img' aria-label='%s'>●</span></p>", "broken", "working"),
    "an icon's alt": edit("<p>Vegan <img src='/dot.svg' alt='%s'></p>", "no", "yes"),
    "a switch": edit("<button role='switch' aria-checked='%s'>Heating</button>", "false", "true"),
    "a chosen option": edit(
        "<select disabled>%s</select>", "<option selected>Open<option>Shut", "<option>Open<option selected>Shut"
    ),
    "a bar": edit("<div role='progressbar' aria-valuenow='%s'></div>", 30, 80),
    "a hero in a style sheet": edit(
        "<style>.hero{background:url(/%s.jpg)}</style><div class='hero'><h2>Hi</h2></div>", "x", "y"
    ),
    "a drawn picture": edit("<svg><image href='/%s.jpg'/></svg>", "plan", "section"),
    "an AMP picture": edit("<amp-img src='/%s.jpg' width='4' height='3'></amp-img>", "loom", "lathe"),
    "a recording": edit("<audio controls><source src='/ep.mp3?take=%s'></audio>", 1, 2),
    "a frame's own document": edit(
        "<iframe srcdoc='<a href=https://www.youtube.com/embed/%s>Play</a>'></iframe>", "e" * 11, "f" * 11
    ),
    "a playlist": edit("<iframe src='https://www.youtube.com/embed/videoseries?list=%s'></iframe>", "PLa1", "PLb2"),
    "a facade that is a button": edit("<button data-youtube='%s'>Watch</button>", "g" * 11, "h" * 11),
    "a facade with a handler": edit("<div onclick=\"play('https://youtu.be/%s')\">▶</div>", "i" * 11, "j" * 11),
    "a Wistia facade": edit("<wistia-player media-id='%s'></wistia-player>", "abc123", "def456"),
    "stars": edit("<div class='stars' role='img' aria-label='Rated %s out of 5'></div>", 2, 5),
    "progress": edit("<p>Roof fund <progress max='100' value='%s'></progress></p>", 20, 90),
    "a hero in shorthand": edit(
        "<section style=\"background: #111 url('/%s.jpg') center\"><h2>Hi</h2></section>", "a", "b"
    ),
    "an empty hero": edit(
        "<div class='cover' style='background-image:url(&quot;/%s.webp&quot;)'></div>", "quay", "pier"
    ),
    "a lazy hero": edit("<div class='lazy' data-bg='/%s.jpg'><h2>Welcome</h2></div>", "dawn", "dusk"),
    "a hero in a variable": edit("<div style='--hero:url(/%s.jpg)'><h2>Visit</h2></div>", "hall", "yard"),
    "a poster": edit("<video src='/tour.mp4' poster='/%s.jpg'></video>", "door", "roof"),
    "a picture's only source": edit("<picture><source srcset='/%s.avif'><img alt='View'></picture>", "north", "south"),
    "an object": edit("<object data='/%s.pdf'></object>", "spring", "summer"),
    "an embedded id": edit(
        "<iframe src='https://www.youtube.com/embed/%s?rel=0'></iframe>", "aB3dE5gH7jK", "Zy9xW7vU5tS"
    ),
    "an id's case": edit("<iframe src='https://www.youtube.com/embed/%s'></iframe>", "aB3dE5gH7jK", "ab3dE5gH7jK"),
    "a lazy frame": edit(
        "<iframe src='about:blank' data-src='https://player.vimeo.com/video/%s'></iframe>", 7601, 7602
    ),
    "an id in a query": edit("<iframe src='https://tv.example/player?s=%s'></iframe>", "ep1", "ep2"),
    "a lite facade": edit("<lite-youtube videoid='%s'></lite-youtube>", "aB3dE5gH7jK", "Zy9xW7vU5tS"),
    "a Vimeo facade": edit("<lite-vimeo videoid='%s'></lite-vimeo>", 76979871, 76979872),
    "a plugin's facade": edit("<div class='youtube-player' data-id='%s'></div>", "aB3dE5gH7jK", "Zy9xW7vU5tS"),
    "a facade with an id": edit("<div data-video-id='%s'><button>Play</button></div>", "k3x9a", "m2p7c"),
    "a facade with an address": edit(
        "<div class='v' data-src='https://www.youtube.com/embed/%s'></div>", "a" * 11, "b" * 11
    ),
    "a player's id": edit("<mux-player playback-id='%s'></mux-player>", "Qw12Er34", "Ty56Ui78"),
    "a builder's facade": edit(
        '<div data-settings=\'{"youtube_url":"https:\\/\\/youtu.be\\/%s"}\'><div></div></div>', "c" * 11, "d" * 11
    ),
    "a frame behind consent": edit("<iframe data-cookieblock-src='https://tv.example/embed/%s'></iframe>", 11, 12),
    "a frame in a template": edit(
        "<deferred-media><button>Play</button><template><iframe src='https://tv.example/e/%s'></iframe></template>"
        "</deferred-media>",
        31,
        32,
    ),
}


def _script(data, attributes="type='application/ld+json'"):
    return f"<p class='price'>From €9</p><script {attributes}>{json.dumps(data)}</script>"


def _offer(price=12, in_stock=True, count=5):
    stock = f"https://schema.org/{'InStock' if in_stock else 'OutOfStock'}"
    return {"@type": "Offer", "price": price, "availability": stock, "inventoryLevel": {"value": count}}


def _woocommerce(price=12, in_stock=True, count=5):
    size = {"attributes": {"attribute_pa_taille": "l"}, "display_price": price, "is_in_stock": in_stock}
    size |= {"max_qty": count, "availability_html": f"<p class='stock'>{count} en stock</p>"}
    return f'<form class="variations_form" data-product_variations="{escape(json.dumps([size]))}"></form>'


def _variants(price=12, in_stock=True, count=5):
    large = {"id": 2, "title": "L", "price": price * 100, "available": in_stock, "inventory_quantity": count}
    return [{"id": 1, "title": "S", "price": 900, "available": True, "inventory_quantity": 3}, large]


def _microdata(price=12, in_stock=True, count=5):
    stock = "InStock" if in_stock else "SoldOut"
    return (
        f"<div itemprop='offers' itemscope><span itemprop='price' content='{price}'></span>"
        f"<link itemprop='availability' href='https://schema.org/{stock}'>"
        f"<meta itemprop='inventoryLevel' content='{count}'></div>"
    )


# Each takes a variant's price, whether it is in stock, and how many there are.
SHOP_DATA = {
    "WooCommerce": _woocommerce,
    "microdata": _microdata,
    "a product group": lambda **v: _script({"@type": "ProductGroup", "hasVariant": [{"offers": _offer(**v)}]}),
    "offers in a graph": lambda **v: _script({"@graph": [{"@type": "Product", "offers": [_offer(9), _offer(**v)]}]}),
    "a theme's product": lambda **v: _script({"variants": _variants(**v)}, "type='application/json' data-product-json"),
    "a theme's variants": lambda **v: (
        f"<variant-radios>{_script(_variants(**v), 'type=application/json')}</variant-radios>"
    ),
    "an attribute": lambda **v: (
        f"<div data-product='{json.dumps({'variants': _variants(**v)})}'><p>Pick one.</p></div>"
    ),
    "a script's variable": lambda **v: f"<script>window.product = {json.dumps({'variants': _variants(**v)})};</script>",
    "a script's list": lambda **v: f"<script>var productVariants = {json.dumps(_variants(**v))};</script>",
    "a framework's data": lambda price=12, in_stock=True, count=5: _script(
        {"props": {"item": {"sizes": [{"sku": "L", "price": {"amount": price}, "inStock": in_stock}]}}},
        "id='__NEXT_DATA__' type='application/json'",
    ),
    "radio buttons": lambda price=12, in_stock=True, count=5: (
        f"<label><input type='radio' data-variant-price='{price}' data-stock='{count}'>L</label>"
    ),
    "options": lambda price=12, in_stock=True, count=5: (
        f"<select><option data-price='9'>S<option data-price='{price}' data-available='{str(in_stock).lower()}' "
        f"data-quantity='{count}'>L</select>"
    ),
}
VARIANTS = {f"{name}: price": (data(), data(price=14)) for name, data in SHOP_DATA.items()}
VARIANTS |= {f"{name}: sold out": (data(), data(in_stock=False, count=0)) for name, data in SHOP_DATA.items()}

NO_EDIT = {f"{name}: one is sold": (data(), data(count=4)) for name, data in SHOP_DATA.items()} | {
    "a count in the words of an offer": edit(
        '<script>var p={"variants":[{"price":5,"availability":"%s in stock"}]}</script>', 5, 4
    ),
    "an amount in stock": edit('<script>var p={"variants":[{"price":5,"stockAmount":%s}]}</script>', 5, 4),
    "a bar of what is left": edit('<p>Going fast</p><progress class="stock-bar" max=20 value=%s></progress>', 5, 4),
    "a picture's signature": edit(
        '<img alt="" src="https://scontent.cdninstagram.com/v/t51/123_n.jpg?_nc_ohc=%s&oh=%s&oe=%s">', "Ab1", "Cd2"
    ),
    "a file's signature": edit(
        '<p><a href="https://s3.example/a.pdf?AWSAccessKeyId=%s&Expires=%s&Signature=%s">Get</a></p>', "Ab1", "Cd2"
    ),
    "a shared link's mark": edit('<p><a href="https://youtu.be/aaaaaaaaaaa?si=%s">Film</a></p>', "aB1", "cD2"),
    "a tracking pixel": edit('<img src="https://t.example/p.gif?r=%s" height="1" alt="">', "a", "b"),
    "a noindex in a template": edit("%s", "", "<template><meta name='robots' content='noindex'></template>"),
    "letter case": edit("<h2>%s</h2>", "Opening Hours", "OPENING HOURS"),
    "Cyrillic case": edit("<h2>%s</h2>", "Часы работы", "ЧАСЫ РАБОТЫ"),
    "a wrapper": edit("%s", "<p>Ring twice.</p>", "<div class='x'><p><span>Ring</span> twice.</p></div>"),
    "an icon's drawing": edit("<p>Map <svg aria-hidden='true'><path d='%s'/></svg></p>", "M0 0", "M1 1"),
    "a price's spelling in data": (_script({"offers": _offer(12)}), _script({"offers": _offer("12.00")})),
    "variants in another order": tuple(_script(_variants()[::way], "type='application/json'") for way in (1, -1)),
    "a form's token": edit("<form><input type='hidden' name='t' value='%s'><button>Go</button></form>", "a1", "b2"),
    "a picture's size": edit("<img alt='Jug' src='/jug.jpg?w=%s'>", 640, 800),
    "a picture goes lazy": edit(
        "<img alt='Cup' %s>", "src='/cup.jpg'", "src='data:image/gif;base64,R0' data-src='/cup.jpg'"
    ),
}
