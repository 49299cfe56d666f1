"""In a wave, pages whose markup changed in the very same way share one verdict, and no other page does."""

from indexwhen.pipelines.review import comparing
from tests.sites import post

PAGES = range(240)
BOX = "<div class='promo'><a href='https://example.org/'>Come to the fair</a></div>"


def site(after=""):
    return {f"/p{n}": post(n, after=after) for n in PAGES}


def test_a_template_edit_is_compared_on_a_sample_and_hides_no_edit(judged, monkeypatch):
    compared, compare = set(), comparing.compare
    monkeypatch.setattr(comparing, "compare", lambda url, *rest: compared.add(url) or compare(url, *rest))
    judged.run(site())
    pages = site(BOX)
    pages["/p7"] = pages["/p7"].replace(".</p>", " again.</p>", 1)
    pages["/p9"] = pages["/p9"].replace("</title>", " anew</title>")
    pages["/p11"] = pages["/p11"].replace("<h1>", BOX.replace("fair", "wake") + "<h1>")
    assert judged.run(pages) == ["/p11", "/p7", "/p9"]
    assert (judged.verdict("/p13")[0], len(compared) < len(PAGES) / 3) == ("template", True)


def test_a_wave_that_counts_is_compared_page_by_page(judged, monkeypatch):
    compared, compare = set(), comparing.compare
    monkeypatch.setattr(comparing, "compare", lambda url, *rest: compared.add(url) or compare(url, *rest))
    judged.run(site("<div><div><div><p class='price'>$20</p></div></div></div>"))
    assert len(judged.run(site("<div><div><div><p class='price'>$25</p></div></div></div>"))) == len(compared) == 240
