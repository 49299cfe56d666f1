"""The made-up site: what its owner has written, and what it answers."""

from random import Random
from typing import NamedTuple

from tests.drill.faults import ACCIDENTS
from tests.rig import KEY, Reply, index, page, urlset

# With `--hold-min 10`, an edit of the shop is a wave, and one of the blog is not.
PATHS = (*(f"/shop/{number}" for number in range(14)), *(f"/blog/{number}" for number in range(10)))
SITEMAPS = ("/sitemap.xml", "/s0.xml", "/s1.xml", "/s2.xml")
KEY_FILE = f"/{KEY}.txt"
OWN_FIGURES = 500  # From here on, a figure is one page's alone.

_WORDS = ("amber", "birch", "cedar", "dune", "ember", "fjord", "glade", "heath", "inlet", "knoll", "larch", "marsh")
_NOT_FOUND = Reply("<h1>Nothing here</h1>", 404)


class Content(NamedTuple):
    """A page's version is this, or None if there is no page, or the name of the accident that has struck it."""

    text: int = 0  # The seed of its own paragraph.
    figure: int = 2  # In a sentence that all pages have.


def _prose(seed):
    return " ".join(Random(seed).choices(_WORDS, k=14)).capitalize() + "."


class Site:
    def __init__(self, url, *, is_linked=False):
        """A site that `is_linked` has no sitemap: the menu of its home page links to what one would list."""
        self.url, self.is_linked = url, is_linked
        self.pages = dict.fromkeys(PATHS, Content())
        self.unlisted = set()
        self.struck = {}  # The accident of each page that has one.
        self.redirects = {}  # Where each moved page went.
        self.history = []  # `pages` and `unlisted` before each edit.
        self.template = self.build = 0
        self.is_noisy = False
        self._requests = 0

    def write(self, versions, *, delist=False):
        self.history.append((dict(self.pages), set(self.unlisted)))
        self.pages |= versions
        self.unlisted = self.unlisted | {*versions} if delist else self.unlisted - {*versions}
        self.build += 1

    def roll_back(self):
        if self.history:
            pages, unlisted = self.history.pop()
            added = self.pages.keys() - pages.keys()
            self.pages, self.unlisted = dict.fromkeys(added) | pages, unlisted | added

    def existing(self, prefix=""):
        return [path for path, content in self.pages.items() if content and path.startswith(prefix)]

    def version(self, path):
        return self.pages.get(path) and self.struck.get(path, self.pages[path])

    def body(self, path):
        """As it is without accidents, but for that of robots.txt."""
        if path == KEY_FILE:
            return KEY
        if path == "/robots.txt":
            closed = (f"Disallow: {each}$" for each in self.pages if self.version(each) == "robots.txt")
            return "\n".join(["User-agent: *", *closed, "" if self.is_linked else f"Sitemap: {self.url}/sitemap.xml"])
        if self.is_linked and path in ("/", *SITEMAPS):
            menu = "".join(f'<a href="{each}">Pot</a>' for each in self.pages if each not in self.unlisted)
            return page(_prose("home"), "Yard").replace("</nav>", f"{menu}</nav>") if path == "/" else None
        if path == SITEMAPS[0]:
            return index(*(self.url + child for child in SITEMAPS[1:]))
        if path in SITEMAPS:
            listed = (each for each in self.pages if each not in self.unlisted)
            return urlset(*(self.url + each for each in listed if SITEMAPS[1 + sum(each.encode()) % 3] == path))
        return self.pages.get(path) and self._html(path, self.pages[path])

    def reply(self, path):
        if (body := self.body(path)) is None:
            return Reply("", 301, {"Location": self.redirects[path]}) if path in self.redirects else _NOT_FOUND
        return ACCIDENTS[self.struck[path]](body) if path in self.struck else Reply(body)

    def write_build(self, folder):
        for path in (KEY_FILE, "/robots.txt", *SITEMAPS, *self.pages):
            if (reply := self.reply(path)).status == 200:
                file = folder / (f"{path[1:]}.html" if path in self.pages else path[1:])
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(reply.body)

    def _html(self, path, content):
        self._requests += 1
        name = path.removesuffix("-moved")
        shared = f"This pot is covered by our guarantee for {content.figure} years from the day that you buy it."
        text = f"<p>{_prose(f'{name} {content.text}')}</p><p>{shared}</p><p>{_prose(name)}</p>"
        head = f'<script src="/app.{self.build}.js"></script>'
        html = page(text, f"Pot {name}", head).replace(">Home<", f">{_WORDS[self.template % len(_WORDS)]}<")
        noise = f'<input type="hidden" name="csrf" value="{self._requests:032x}">Page generated in 0.{self._requests} s'
        return html.replace("The footer", f"The footer, edition {self.template}. {noise * self.is_noisy}")


def static_reply(folder, path):
    """As a static host serves a build."""
    files = (folder / path[1:], folder / f"{path[1:]}.html")
    return next((Reply(file.read_text()) for file in files if file.is_file()), _NOT_FOUND)
