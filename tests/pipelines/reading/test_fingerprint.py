"""What the fingerprint sees, through the documented Python call."""

from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexwhen import fingerprint, read_page
from indexwhen.pipelines.items import Page
from indexwhen.pipelines.reading.rules import Rules
from indexwhen.pipelines.review.examining import examine

URL = "https://example.com/notes/a"

words = st.text("abcdefghijklmnopqrstuvwxyzéжλ漢字", min_size=1, max_size=8)
paragraphs = st.lists(st.lists(words, min_size=1, max_size=6), min_size=1, max_size=5)
tokens = st.text("0123456789abcdef", min_size=8, max_size=8)


@st.composite
def rendered(draw, text):
    """One of the many ways in which a build could write the same text."""

    def pick(*options):
        return draw(st.sampled_from(options))

    def attributes():
        token = draw(tokens)
        return pick("", f' class="c{token}"', f" id=x{token}", f" data-built='{token}'", ' title="a <b> > c"')

    def unseen():
        token = draw(tokens)
        return pick(
            "",
            f"<!-- {token} <main> -->",
            f"<script>let a = '</div><main>{token}';</script>",
            f"<style>.a{token} {{ color: red }}</style>",
            f"<span hidden>{token}</span>",
            f"<template><p>{token}</p></template>",
            f"<input type=hidden value={token}>",
        )

    def word(each):
        spelt = pick(escape(each), "".join(f"&#{ord(letter)};" for letter in each))
        tag = pick("", "span", "em", "strong", "mark")
        return (f"<{tag}{attributes()}>{spelt}</{tag}>" if tag else spelt) + unseen()

    def block(paragraph):
        tag = pick("p", "div", "h2", "li", "section")
        return f"<{tag}{attributes()}>{pick(' ', chr(10), '&nbsp;', '  ').join(map(word, paragraph))}</{tag}>"

    head = f"<link rel=stylesheet href='/a.{draw(tokens)}.css'><meta name=generator content={draw(tokens)}>"
    picture = f"<img src='/cover.png?v={draw(tokens)}' alt=Cover><a href='/b?utm_source={draw(tokens)}'>Next</a>"
    opening, closing = pick(("<main>", "</main>"), ('<div role="main">', "</div>"), ("<div>", "</div>"))
    content = pick("", "\n").join(map(block, text))
    return (
        f"<!doctype html><html><head><title>Notes</title>{head}{unseen()}</head><body{attributes()}>"
        f"<nav>{draw(words)}</nav>{opening}{content}{picture}{closing}<footer>{draw(words)}</footer></body></html>"
    )


@given(st.data(), paragraphs)
def test_markup_scripts_and_assets_never_count(data, text):
    one, other = (fingerprint(data.draw(rendered(text)), URL) for _ in range(2))
    assert one == other is not None


@given(st.data(), paragraphs, words)
def test_one_visible_word_always_counts(data, text, word):
    edited = [list(paragraph) for paragraph in text]
    paragraph = data.draw(st.sampled_from(edited))
    index = data.draw(st.integers(0, len(paragraph) - 1))
    paragraph[index] = word if word != paragraph[index] else word + "s"
    assert fingerprint(data.draw(rendered(text)), URL) != fingerprint(data.draw(rendered(edited)), URL)


@given(st.data(), paragraphs)
def test_a_crawl_and_the_python_call_agree(data, text):
    html = data.draw(rendered(text)).encode()
    examined = examine(Page(1, URL), "text/html; charset=utf-8", html, Rules("example.com"))
    assert examined.fingerprint == fingerprint(html, URL, "text/html; charset=utf-8")


def digest(body, head=""):
    return fingerprint(f"<html><head><title>A title</title>{head}</head><body>{body}<p>Text.</p></body></html>", URL)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("<p>Send</p><p>Thanks</p>", "<p>Send</p> <p>Thanks</p>"),
        ("<p>Café</p>", "<p>CAFE\u0301</p>"),
        ("<h2><a href='#x'>#</a> Setup</h2>", "<h2><a href='#y'>Setup</a></h2>"),
        ("<a href='/d'>Docs<span class='icon-sr-only'>new window</span></a>", "<a href='../d/'>Docs</a>"),
        ("<figure><img src=a.png alt=pic><figcaption>pic</figcaption></figure>", "<img src=a.png alt=pic>"),
        ("<img src=a.png alt='A title'>", "<img src=a.png alt=''>"),
        ("<img src='/_astro/a.Bx1yZ9_q.webp'>", "<img src='/_astro/a.Bx1yZ9_q_Z2dE7k.webp'>"),
        ("<img src='/_next/image?url=%2Fa.png&w=640'>", "<img src='/a.png'>"),
        ("<div style='display: none'>10:00:07</div>", "<div style='display: none'>10:00:09</div>"),
        ("<a href=/page/7/>7</a><a href=/page/7/>Last</a>", "<a href=/page/8/>8</a><a href=/page/8/>Last</a>"),
        (f"<img src=a_hu{'5c' * 16}_540_300x0_q75.webp>", f"<img src=a_hu{'5c' * 16}_540_600x0_q90.webp>"),
        ("<div role=dialog>Cookies?</div>", ""),
        ("<aside><a href=/a>Newest</a></aside>", "<aside><a href=/b>Newer</a></aside>"),
    ],
)
def test_same(one, other):
    assert digest(one) == digest(other)


@pytest.mark.parametrize(
    "template",
    [
        "<article>A</article><article>{}</article>",
        "<h1>{}</h1><main>Body</main>",
        "<header><h1>Top</h1><p>{}</p></header><main><h1>Body</h1></main>",
        "<section><h1>Top</h1><div><a href='/{}'>Start</a></div></section><main>Body</main>",
        "<a href='https://example.org/{}'>Start</a>",
        "<img src='{}.png'>",
        "<img src=a.png alt='{}'>",
        "<div role=tabpanel hidden>{}</div>",
        "<span class='sr-only md:not-sr-only'>{}</span>",
        "<main><p>A</p><aside class=note>{}</aside></main>",
        "<article><p>A</p><aside>Taken from {}</aside></article>",
        "<main><h1>A fair</h1><div>Text</div><aside><dl><dt>Where<dd>Hall {}</dl></aside></main>",
        "<iframe src='https://example.org/embed/{}'></iframe>",
    ],
)
def test_different(template):
    assert digest(template.format("one")) != digest(template.format("two"))


def test_case_counts_in_code_and_urls():
    for template in ("<code>{}</code>", "<pre>{}</pre>", "<p>https://example.org/{}</p>", "<a href='/{}'>x</a>"):
        assert digest(template.format("abc")) != digest(template.format("aBc"))


def test_the_description_and_offers_count():
    for template in (
        "<meta name=description content='{}'>",
        '<script type="application/ld+json">{{"offers": {{"price": {}}}}}</script>',
        "<meta property='product:price:amount' content='{}'>",
    ):
        assert digest("", template.format(1)) != digest("", template.format(2))


def test_cells_keep_their_figures_apart():
    assert digest("<table><tr><td>1<td>23</table>") != digest("<table><tr><td>12<td>3</table>")


def test_a_tick_that_moves_to_another_column_counts():
    assert digest("<table><tr><td>Basic<td>✓<td></table>") != digest("<table><tr><td>Basic<td><td>✓</table>")


def test_the_registrable_domain_counts():
    page = "<p>Text.</p>"
    assert fingerprint(page, URL) == fingerprint(page, "http://www.example.com/b")
    assert fingerprint(page, URL) != fingerprint(page, "https://example.org/notes/a")


def test_nothing_to_read_has_no_fingerprint():
    reading = read_page("<title>App</title><div id=root></div><script src=a.js></script>", URL)
    assert (reading.fingerprint, str(reading.problem)) == (None, "it has nothing to read")
