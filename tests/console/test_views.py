"""Lists, search, times and text; and checks and runs that take a while."""

import csv
import re

from filelock import FileLock

from tests.browser import assert_readable
from tests.console.using import button, on_site, shop, text
from tests.rig import Reply, page
from tests.serving import Gate


def test_each_count_opens_its_whole_list(rig, browser):
    shop(rig, 130)
    rig.run()
    shop(rig, 130, posted=range(120))
    rig.edit("/p125")
    rig.pages["/p126"] = Reply("", 418)
    rig.run(code=3)
    with on_site(rig, browser) as shown:
        assert_readable(shown)
        for name, count in (("Pages tracked", 130), ("Held", 120), ("Waiting", 0), ("Unreadable", 1)):
            shown.get_by_label(f"{name}: {count}").click()
            assert text(shown, ".lead").startswith(f"{count} page")
            assert shown.locator(".listed li").count() == min(count, 100)
            shown.go_back()
        shown.get_by_role("link", name="120 pages").click()
        first = shown.locator(".listed .page").all_inner_texts()
        shown.get_by_role("link", name="Next").click()
        assert {*first, *shown.locator(".listed .page").all_inner_texts()} == {f"/p{each}" for each in range(120)}
        with shown.expect_download() as download:
            shown.get_by_text("Download as CSV").click()
        rows = [*csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())]
        assert [(row["fate"], '"ships" became' in row["reason"]) for row in rows] == [("held", True)] * 120

        shown.locator(".kicker a").last.click()
        shown.get_by_label("Sent today: 1").click()
        assert re.search(r'/p125 sent .* UTC "More\." was added', text(shown, ".listed"))
        assert_readable(shown)
        shown.get_by_label("From").fill("2020-01-01")
        shown.get_by_label("To", exact=True).fill("2020-01-31")
        button(shown, "main", "Show").click()
        assert text(shown, ".lead") == "0 URLs"
        address = shown.url.partition("&")[0]
        odd = ("of=x", "of=sent&since=soon", f"of=held&page={'9' * 5000}", "of=cause&page=-1&id=%00")
        assert [shown.request.get(f"{address}&{each}").status for each in odd] == [404, 404, 200, 200]


def test_search_times_links_and_arabic(rig, browser):
    def deploy(target, words):
        body = (
            f"<p>Read <a href='{target}'>our terms</a> before you order.</p><p>\u202b{words}\u202c \u2066A1\u2069</p>"
        )
        rig.pages["/%C3%89t%C3%A9"] = page(body, "Notre Crème brûlée")
        rig.run()

    rig.fill(3)
    rig.pages["/ru"] = page("Текст.", "Доставка по городу")
    deploy("/terms", "مرحبا بالعالم")
    deploy("/new-terms", "مرحبا بالجميع")
    with on_site(rig, browser, env={"INDEXWHEN_TIMEZONE": "Asia/Tokyo"}) as shown:
        for typed, found in ("ДОСТАВКА", "/ru"), ("ÉTÉ", "/Été"), ("CRÈME notre", "/Été"), ("été", "/Été"):
            shown.get_by_role("searchbox").fill(typed)
            button(shown, "header", "Search").click()
            assert text(shown, "h1") == found
        assert shown.locator(".changes ins").all_inner_texts() == ["بالجميع", "(link to /new-terms)"]
        assert not re.findall(r"\[link|\\u|UTC", text(shown))
        assert set(re.findall(r"\d\d:\d\d (\w+)", text(shown))) == {"JST"}


def test_a_slow_check_says_why_it_waits_and_keeps_what_is_typed(known, browser):
    known.edit("/p1")
    gate = Gate(known, "/p1")
    with on_site(known, browser) as shown:
        shown.goto(shown.url.replace("site?", "page?") + f"&url={known.url}/p1")
        button(shown, "main", "Check now").click()
        assert gate.reached.wait(60)
        shown.goto(re.sub(r"after=(\d+)", lambda found: f"after={int(found[1]) - 40}", shown.url))
        shown.get_by_role("searchbox").fill("half a wo")
        assert re.match(r"Checking this page, for \d\d seconds so far. The site has not", text(shown, "#progress"))
        gate.open.set()
        shown.locator(".changes ins", has_text="More").wait_for()
        assert shown.get_by_role("searchbox").input_value() == "half a wo"


def test_a_run_starts_at_once_shows_its_progress_and_the_next_is_due(known, browser):
    known.edit("/p1")
    gate = Gate(known, "/p4")
    with on_site(known, browser, "--every", "6h", "--settle", "1h") as shown:
        shown.wait_for_timeout(300)
        shown.reload()
        assert re.search(r"The next run is due in 5 hours, at .* UTC", text(shown))
        with FileLock(next(known.state.glob("*.lock"))):
            button(shown, "main", "Run now").click()
            shown.get_by_text("outside the server goes first").wait_for()
        shown.get_by_text(re.compile("under way: [1-4] of 5 pages checked")).wait_for()
        gate.open.set()
        shown.get_by_text("Finished.").wait_for()
        assert "/p1 sent" in text(shown, ".changes")
        assert shown.server.started == ["deploy"]

        known.files["/sitemap.xml"] = Reply("", 418)
        button(shown, "main", "Run now").click()
        assert "418" in shown.get_by_role("alert").inner_text()
