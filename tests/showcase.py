"""Thirteen days of a small shop, run for real on loopback. `python -m tests.showcase` remakes the manual's pictures."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from indexwhen.demo.shop import Shop
from tests.browser import opened
from tests.rig import ROOT, Rig, page
from tests.serving import Served

NAME = "seeds.example.com"
WIDTH = 960


def play(rig):
    """It pauses for each picture."""
    shop, extra, today = Shop(), {}, datetime.now(UTC).date()
    built = {}

    def day(number, *, deploy=True, code=0):
        if deploy:
            built.update(shop.build(rig.url) | extra)
            stamp = f"</loc><lastmod>{today - timedelta(days=12 - number)}</lastmod>"
            added = "".join(f"<url><loc>{rig.url}{path}</loc></url>" for path in extra)
            sitemap = built["/sitemap.xml"].decode().replace("</urlset>", f"{added}</urlset>")
            rig.files |= built | {"/sitemap.xml": sitemap.replace("</loc>", stamp)}
        rig.run(code=code)
        rig.age(86_400 if number < 12 else 1800)

    def reprice(plants, price):
        shop.prices |= {path: price for path in built if path.endswith(plants)}

    day(1)
    day(2)
    reprice("-kale/", "$3.75")
    day(3)
    day(4, deploy=False)
    day(5)
    reprice(("-bean/", "-leek/"), "$2.95")
    day(6)
    shop.hidden = "/seeds/giant-"
    day(7, code=3)
    shop.hidden = None
    day(8)
    reprice(("early-onion/", "giant-onion/", "sweet-onion/", "winter-onion/"), "$3.20")
    day(9)
    extra["/guides/frost/"] = page("Cover young plants on clear nights.", "Frost")
    day(10)
    shop.prices["/seeds/early-pea/"] = "$3.90"
    day(11)
    shop.watering, shop.about = "Water seedlings every evening.", "We pack every order by hand, in recycled paper."
    day(12)
    yield
    shop.harvest, shop.hidden = "can be picked", "/seeds/winter-"
    day(13, code=3)
    yield


class AgeingRig(Rig):
    def age(self, seconds):
        """Move all that is stored into the past."""
        times = {
            "runs": ("started", "finished"),
            "pages": ("since", "changed_at", "checked_at", "first_seen", "ignored_at"),
            "incidents": ("started", "ended"),
            "causes": ("first_seen", "seen"),
            **dict.fromkeys(("verdicts", "submissions", "deliveries", "signal_changes", "cause_pages"), ("at",)),
        }
        for table, columns in times.items():
            self.sql(f"UPDATE {table} SET {', '.join(f'{name} = {name} - {seconds}' for name in columns)}")


def picture(shown, name, last, margin=0):
    """Down to the end of `last`, under a made-up address."""
    shown.locator("h1").evaluate("(heading, name) => heading.textContent = name", NAME)
    bottom = shown.locator(last).bounding_box()
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": bottom["y"] + bottom["height"] + margin}
    shown.screenshot(path=ROOT / "docs" / name, full_page=True, clip=clip)


def main(folder):
    with AgeingRig(folder) as rig:
        story = play(rig)
        next(story)
        assert rig.cli("report", "--state", rig.state, "--out", "report.html").code == 0
        with opened(Path(folder) / "report.html", width=WIDTH) as shown:
            picture(shown, "report.png", ".changes > ul > li:nth-child(2)")
        next(story)
        with (
            Served(rig, env={"INDEXWHEN_CONSOLE_PASSWORD": "a showcase"}) as server,
            opened(server.url, width=WIDTH) as shown,
        ):
            shown.get_by_label("Password").fill("a showcase")
            shown.get_by_text("Log in").click()
            shown.locator(".sites td:first-child a").click()
            picture(shown, "console.png", ".held-changes", 20)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1] if sys.argv[1:] else scratch)
