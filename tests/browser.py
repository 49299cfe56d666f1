"""Open a file, or a page on loopback, in real Chromium."""

import shutil
from contextlib import contextmanager, nullcontext

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="There is no Chromium on PATH.")

# The least contrast between any text and what is behind it, as WCAG measures it; and the page's own lightness.
_COLOURS = """() => {
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(value => value / 255)
        .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
        .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0.05)
    const behind = element => {
        const colour = getComputedStyle(element).backgroundColor
        return colour.startsWith('rgba') || element.matches('.bars i') ? behind(element.parentElement) : light(colour)
    }
    const ratios = [...document.querySelectorAll('body *')].filter(each => each.innerText && !each.matches('i'))
        .map(each => light(getComputedStyle(each).color) / behind(each))
    return [Math.min(...ratios.map(ratio => Math.max(ratio, 1 / ratio))), behind(document.body)]
}"""


@contextmanager
def launched():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser


@contextmanager
def opened(address, browser=None, *, width=1280, height=900):
    """A file is opened offline. The page's `asked` lists each address that it tried to load, and `said` its messages."""
    is_file = not isinstance(address, str)
    with nullcontext(browser) if browser else launched() as chromium:
        page = chromium.new_page(viewport={"width": width, "height": height}, offline=is_file)
        page.asked, page.said = [], []
        page.on("request", lambda request: page.asked.append(request.url))
        page.on("console", lambda message: page.said.append(message.text))
        page.goto(address.as_uri() if is_file else address)
        yield page
        page.close()


def assert_readable(page):
    """On a phone and on a desk, in the dark and in the light."""
    for width in (320, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate("document.documentElement.scrollWidth") == width
            contrast, lightness = page.evaluate(_COLOURS)
            assert contrast >= 4.5
            assert (lightness > 0.5) == (scheme == "light")
