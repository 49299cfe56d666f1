"""A button acts on what was shown, once; and the console says what really became of it."""

from tests.console.using import button, on_site, shop, text
from tests.serving import until

WAVE = ("--hold-max", "5")


def paths(rig, count):
    until(lambda: len(rig.accepted) >= count)
    return sorted(int(url.rpartition("/p")[2]) for url in rig.accepted)


def test_approving_the_ignored_pages_of_a_cause_leaves_its_held_ones(rig, browser):
    shop(rig, 20)
    rig.run()
    shop(rig, 20, posted=range(8))
    (cause,) = rig.run(*WAVE, "--json", code=3).json["causes"]
    rig.cli("discard", "--cause", cause["id"], "--always", *rig.flags)
    shop(rig, 20, posted=range(11))
    rig.run(*WAVE)
    rig.cli("answers", "--forget", cause["id"], *rig.flags)
    shop(rig, 20, posted=range(18))
    rig.run(*WAVE, code=3)
    with on_site(rig, browser) as shown:
        assert "ignored on 3 pages" in text(shown, ".site-wide")
        button(shown, ".site-wide", "Approve").click()
        assert paths(rig, 3) == [8, 9, 10]
        assert "held on 7 pages" in text(shown, ".held-changes")


def test_an_answer_leaves_what_came_after_the_view_and_shows_it(rig, browser):
    shop(rig, 40)
    rig.run()
    shop(rig, 40, posted=range(8), hidden=range(20, 26))
    rig.run(*WAVE, code=3)
    with on_site(rig, browser) as shown:
        other = shown.locator(".incidents form").evaluate("form => form.outerHTML")
        shop(rig, 40, posted=range(11), hidden=range(20, 28))
        rig.run(*WAVE, code=3)
        button(shown, ".held-changes", "Approve").click()
        assert "Approved: 8 URLs to be sent. New since you looked, and not answered: 3 pages" in text(shown)
        assert "held on 3 pages" in text(shown, ".held-changes")

        shown.locator(".incidents form").evaluate("(form, html) => form.outerHTML = html", other)  # As in a second tab.
        button(shown, ".incidents", "Approve").click()
        assert "2 listed pages turned noindex" in text(shown, ".incidents")
        assert paths(rig, 14) == [*range(8), *range(20, 26)]


def test_a_wave_of_one_figure_is_one_edit_and_a_double_click_approves_it_once(rig, browser):
    shop(rig, 14)
    rig.run()
    shop(rig, 14, days=7)
    rig.pages["/p13"] = rig.pages["/p13"].replace("7 days", "9 days")
    assert rig.run(*WAVE, code=3).sent == ["/p13"]
    with on_site(rig, browser) as shown:
        assert '"5" became "7" in the text held on 13 pages' in text(shown, ".held-changes")
        assert (text(shown, ".held-changes del"), text(shown, ".held-changes ins")) == ("5", "7")
        approve = button(shown, ".held-changes", "Approve")
        # The first click has reached the server, and the browser drops its reply for the second.
        form = approve.evaluate("button => Object.fromEntries(new FormData(button.form, button))")
        shown.request.post(f"{shown.server.url}/answer", form=form)
        approve.dblclick()
        assert shown.get_by_role("status").first.inner_text() == "Approved: 13 URLs to be sent."
        assert paths(rig, 13) == [*range(13)]
    assert len(rig.events("approved")) == 1


def test_an_incident_that_is_partly_mended_lasts_with_fewer_pages(rig, browser):
    for hidden, code in ((), 0), (range(12), 3), (range(2), 3):
        shop(rig, 30, hidden=hidden)
        rig.run(code=code)
    with on_site(rig, browser) as shown:
        assert "2 listed pages turned noindex ongoing" in text(shown, ".incidents")
        assert "came back" not in text(shown)
        shown.get_by_role("link", name="2 listed pages").click()
        assert shown.locator(".listed .page").all_inner_texts() == ["/p0", "/p1"]

        shop(rig, 30)
        rig.run()
        shown.go_back()
        shown.reload()
        shown.get_by_role("link", name="12 listed pages").click()
        assert shown.locator(".listed .tag").all_inner_texts() == ["over"] * 12


def test_a_site_with_no_key_says_so_and_no_change_is_called_sent(rig, browser):
    keyless = [rig.url, "--state", rig.state, "--endpoint", rig.endpoint.url]
    shop(rig, 30)
    rig.cli("run", *keyless)
    assert rig.cli("status", "--state", rig.state, "--json").json["sites"][0]["condition"] == "attention"
    shop(rig, 30, posted=range(8), hidden=range(20, 26))
    rig.cli("run", *keyless, *WAVE)
    with on_site(rig, browser, arguments=keyless) as shown:
        button(shown, ".held-changes", "Discard").click()
        button(shown, ".incidents", "Approve").click()
        assert "They wait until the site has a key." in text(shown)
        assert "There is no IndexNow key" in text(shown, ".problems")
        assert set(shown.locator(".changes .tag").all_inner_texts()) == {"discarded", "waiting"}
        assert not [words for words in ("Running well", "were told", "Last sent") if words in text(shown)]
