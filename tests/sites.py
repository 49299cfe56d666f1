"""Made-up pages with enough text of their own to look like a real site's."""

from random import Random

WORDS = [
    "river",
    "stone",
    "garden",
    "window",
    "market",
    "winter",
    "lantern",
    "harbour",
    "meadow",
    "copper",
    "letter",
    "bridge",
    "orchard",
    "candle",
    "valley",
    "timber",
    "carries",
    "follows",
    "opens",
    "shelters",
    "gathers",
    "remembers",
    "crosses",
    "warms",
    "quiet",
    "narrow",
    "early",
    "patient",
    "distant",
    "golden",
    "heavy",
]


def sentence(seed, length=18):
    return " ".join(Random(seed).choices(WORDS, k=length)).capitalize() + "."


def prose(number, paragraphs=3):
    return "".join(f"<p>{sentence(f'{number}/{each}')}</p>" for each in range(paragraphs))


def document(title, body, head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def post(number, byline="", after="", text="", before="", head=""):
    """`text` ends the post's own text; `before` and `after` stand beside the article, inside the main landmark."""
    article = f"<article><h1>Post {number}</h1>{byline}<div class='text'>{prose(number)}{text}</div></article>"
    return document(f"Post {number}", f"<nav><a href='/'>Home</a></nav><main>{before}{article}{after}</main>", head)


def bare_post(number, header="", footer="", side=""):
    """No landmark says which part is the page's own."""
    content = f"<div class='b'><h1>Post {number}</h1>{prose(number)}</div>"
    return document(
        f"Post {number}",
        f"<div class='a'>{header}</div>{content}<div class='c'>{side}</div><div class='d'>{footer}</div>",
    )


def product(number, price="$20.00", stock="In stock", after="", head=""):
    offer = f"<div class='buy'><div class='x'>{price}</div><div class='y'>{stock}</div></div>"
    details = f"<div class='about'>{prose(number, 2)}</div>"
    return document(f"Item {number}", f"<main><h1>Item {number}</h1>{offer}{details}{after}</main>", head)


def links(*numbers):
    return "<ul>" + "".join(f"<li><a href='/p{number}'>Post {number}</a></li>" for number in numbers) + "</ul>"


def deploy(rig, count, make):
    """Pages /p0, /p1 and so on."""
    rig.pages |= {f"/p{number}": make(number) for number in range(count)}
    return sorted(f"/p{number}" for number in range(count))
