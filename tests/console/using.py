"""The console as a person uses it."""

from contextlib import contextmanager

from tests.browser import opened
from tests.rig import page
from tests.serving import Served

PASSWORD = "open sesame, please"
NOINDEX = '<meta name="robots" content="noindex">'


def serve(rig, *flags, env=None, **options):
    return Served(rig, *flags, env={"INDEXWHEN_CONSOLE_PASSWORD": PASSWORD} | (env or {}), **options)


@contextmanager
def on_site(rig, browser, *flags, **options):
    """The site's view, logged in."""
    with serve(rig, *flags, **options) as server, opened(server.url, browser) as shown:
        shown.get_by_label("Password").fill(PASSWORD)
        shown.get_by_role("button", name="Log in").click()
        shown.locator(".sites td:first-child a").click()
        shown.server = server
        yield shown
        assert ([url for url in shown.asked if not url.startswith((server.url, "data:"))], shown.said) == ([], [])


def shop(rig, count, *, posted=(), hidden=(), days=5):
    for number in range(count):
        text = f"Item {number} {'is posted' if number in posted else 'ships'} from shelf {number * 3}."
        body = f"<p>{text}</p><p>Our item {number} arrives in {days} days.</p>"
        rig.pages[f"/p{number}"] = page(body, f"Item {number}", NOINDEX * (number in hidden))


def text(shown, part="main"):
    return " ".join(shown.locator(part).inner_text().split())


def button(shown, part, name):
    return shown.locator(f"{part} button").get_by_text(name, exact=True)
