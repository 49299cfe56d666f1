"""Build folders, as a generator would write them, and a host for them."""

import gzip
import shutil
from datetime import UTC, datetime, timedelta
from mimetypes import guess_type
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from tests.rig import KEY, Reply
from tests.sites import post

SITE = "https://site.example"
XMLNS = "http://www.sitemaps.org/schemas/sitemap/0.9"
BUILT = "2024-05-06T07:08:09Z"


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days)).isoformat(timespec="seconds")


def is_recent(date):
    return abs(datetime.now(UTC) - datetime.fromisoformat(date)) < timedelta(minutes=10)


def posts(count=12):
    return {f"/p{number}": post(number) for number in range(count)}


def edited(pages, *paths, word="More."):
    return pages | {path: pages[path].replace("</p>", f" {word}</p>", 1) for path in paths}


def dated_urlset(dates, url=SITE):
    """`dates` holds each path's date, or None."""
    entries = "".join(
        f"<url><loc>{escape(url + path)}</loc>{f'<lastmod>{date}</lastmod>' if date else ''}</url>"
        for path, date in dates.items()
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="{XMLNS}">{entries}</urlset>\n'


def build(folder, pages, url=SITE, date=BUILT, dates=None):
    """From scratch. The sitemap gives `date` to each page that is not in `dates`."""
    shutil.rmtree(folder, ignore_errors=True)
    for path, text in pages.items():
        file = folder / path.strip("/") / "index.html"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    (folder / "sitemap.xml").write_text(dated_urlset(dict.fromkeys(pages, date) | (dates or {}), url))
    return folder


def dates_in(source, url=SITE):
    """Each path's date, read by a strict parser from a file or from text."""
    data = source.encode() if isinstance(source, str) else source.read_bytes()
    root = ElementTree.fromstring(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)
    return {
        entry.findtext(f"{{{XMLNS}}}loc").strip().removeprefix(url): entry.findtext(f"{{{XMLNS}}}lastmod")
        for entry in root
    }


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def host(folder):
    """Answers as most static hosts do, with a redirect from /a to /a/."""

    def answer(request):
        file = folder / request.path.lstrip("/")
        if file.is_dir() and not request.path.endswith("/"):
            return Reply(status=301, headers={"Location": f"{request.path}/"})
        file = file / "index.html" if file.is_dir() else file
        if not file.is_file():
            return Reply("<h1>Nothing here</h1>", 404)
        return Reply(file.read_bytes(), headers={"Content-Type": guess_type(file)[0]})

    return answer


class Pipeline:
    """Builds, stamps and deploys to the rig's site. Each step is on a new machine, unless `state` is set."""

    def __init__(self, rig, count=12):
        self.rig, self.pages, self.state, self.steps = rig, posts(count), None, 0
        self.public, self.live, self.plan = (rig.folder / name for name in ("public", "live", "plan.json"))
        self.special = {f"/{KEY}.txt": Reply(KEY)}  # Replies in place of the deployed files.
        rig.site.answer = lambda request: self.special.get(request.path) or host(self.live)(request)

    def command(self, *words, code=0, **options):
        self.steps += 1
        state = self.state or self.rig.folder / f"state-{self.steps}"
        result = self.rig.cli(*words, *self.rig.flags[2:6], "--state", state, **options)
        assert result.code == code, result
        return result

    def build(self, **options):
        return build(self.public, self.pages, self.rig.url, **options)

    def stamp(self, *flags, built=False, **options):
        return self.command("stamp", self.public if built else self.build(), "--plan", self.plan, *flags, **options)

    def deploy(self):
        """Returns the dates that are then live."""
        shutil.rmtree(self.live, ignore_errors=True)
        shutil.copytree(self.public, self.live)
        return self.dates

    def submit(self, *flags, **options):
        return self.command("submit", "--plan", self.plan, *flags, **options)

    def edit(self, *paths, word="More."):
        self.pages = edited(self.pages, *paths, word=word)

    @property
    def dates(self):
        return dates_in(self.public / "sitemap.xml", self.rig.url)
