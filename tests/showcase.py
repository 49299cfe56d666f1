"""Twelve days of a small shop, run for real on loopback. `python -m tests.showcase` remakes docs/report.png."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from indexwhen.demo.shop import Shop
from tests.browser import opened
from tests.rig import ROOT, Rig, page

ADDRESS = "https://seeds.example.com"


def play(rig):
    shop, extra, today = Shop(), {}, datetime.now(UTC).date()
    built = {}

    def day(number, *, deploy=True):
        if deploy:
            built.update(shop.build(rig.url) | extra)
            stamp = f"</loc><lastmod>{today - timedelta(days=12 - number)}</lastmod>"
            added = "".join(f"<url><loc>{rig.url}{path}</loc></url>" for path in extra)
            sitemap = built["/sitemap.xml"].decode().replace("</urlset>", f"{added}</urlset>")
            rig.files |= built | {"/sitemap.xml": sitemap.replace("</loc>", stamp)}
        rig.run()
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
    day(7)
    day(8, deploy=False)
    reprice(("early-onion/", "giant-onion/", "sweet-onion/", "winter-onion/"), "$3.20")
    day(9)
    extra["/guides/frost/"] = page("Cover young plants on clear nights.", "Frost")
    day(10)
    shop.prices["/seeds/early-pea/"] = "$3.90"
    day(11)
    shop.watering, shop.about = "Water seedlings every evening.", "We pack every order by hand, in recycled paper."
    day(12)
    for table, column in (
        *((table, "url") for table in ("pages", "verdicts", "deliveries")),
        ("runs", "summary"),
        ("meta", "value"),
    ):
        rig.sql(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", rig.url, ADDRESS)


class AgeingRig(Rig):
    def age(self, seconds):
        """Move all that is stored into the past."""
        times = {
            "runs": ("started", "finished"),
            "pages": ("since", "changed_at", "first_seen", "ignored_at"),
            **dict.fromkeys(("verdicts", "submissions", "deliveries"), ("at",)),
        }
        for table, columns in times.items():
            self.sql(f"UPDATE {table} SET {', '.join(f'{name} = {name} - {seconds}' for name in columns)}")


def main(folder):
    with AgeingRig(folder) as rig:
        play(rig)
        assert rig.cli("report", "--state", rig.state, "--out", "report.html").code == 0
    with opened(Path(folder) / "report.html", width=960, height=1000, scale=1.5) as shown:
        bottom = shown.locator(".changes li").nth(2).bounding_box()
        clip = {"x": 0, "y": 0, "width": 960, "height": bottom["y"] + bottom["height"]}
        shown.screenshot(path=ROOT / "docs" / "report.png", full_page=True, clip=clip)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(sys.argv[1] if sys.argv[1:] else scratch)
