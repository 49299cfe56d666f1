"""The console, on the real server: in Chromium, and as other clients meet it."""

import re
import signal
from html import escape

import requests

from indexwhen.console.access import GUESSES_EACH
from tests.browser import assert_readable, needs_chromium, opened
from tests.console.using import PASSWORD, serve
from tests.inbox import Inbox
from tests.rig import KEY, Reply, Server, page
from tests.serving import Served, until

MARKUP = '</ins></form><img src="x"><script>document.title = "ran"</script> {{ 7 * 7 }} `<b>`'
ODD = "/%22%3E%3Cb%3Eodd"


def promote(rig, words):
    """An edit of the template, which is ignored."""
    after = f"<div class='promo'><a href='/sale'>{escape(words)}</a></div>"
    paths = [*(f"/p{number}" for number in range(12)), ODD]
    rig.pages |= {path: page(f"The text of {path[:4]}.", f"Page {path[:4]}", after=after) for path in paths}


def press(shown, name):
    """By keyboard alone."""
    for _ in range(60):
        if re.match(
            name, shown.evaluate("document.activeElement.matches('a, button') ? document.activeElement.innerText : ''")
        ):
            with shown.expect_navigation():
                return shown.keyboard.press("Enter")
        shown.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {name}")


def type_in(shown, text):
    shown.wait_for_selector("input:focus")  # Autofocus may come after the load.
    shown.keyboard.insert_text(text)
    with shown.expect_navigation():
        shown.keyboard.press("Enter")


def log_in(server):
    """A client that is no browser, and its token."""
    client = requests.Session()
    return client, re.search(
        r'name="token" value="(.*?)"', client.post(f"{server.url}/login", {"password": PASSWORD}).text
    )[1]


@needs_chromium
def test_from_an_alert_to_its_answer_and_on_to_a_page(rig, browser):
    promote(rig, "Spring fair")
    rig.run()
    promote(rig, f"Now {MARKUP}")
    rig.run()
    hidden = [f"/p{number}" for number in range(5)]
    rig.pages |= {path: rig.pages[path].replace("</head>", '<meta name="robots" content="noindex">') for path in hidden}
    rig.pages[ODD] = rig.pages[ODD].replace("</p>", f" {escape(MARKUP)} {KEY}</p>")
    with Inbox() as inbox, serve(rig, "--notify", inbox.notify) as server:
        server.deploy()
        until(lambda: inbox.requests)
        (alert,), _ = inbox.take()
        rig.accepted.clear()
        with opened(alert.splitlines()[-1], browser) as shown:
            assert_readable(shown)
            type_in(shown, PASSWORD)
            assert "5 listed pages turned noindex" in shown.locator(":focus").inner_text()
            assert all(MARKUP in shown.locator(part).inner_text() for part in (".changes", ".site-wide"))
            assert (shown.locator("img, script, b").count(), KEY in shown.content()) == (0, False)
            assert_readable(shown)

            press(shown, "Approve")
            assert "Approved: 5 URLs" in shown.get_by_role("status").inner_text()
            assert "approved as meant" in shown.locator(".past-incidents").inner_text()
            assert sorted(until(lambda: rig.accepted)) == [rig.url + path for path in hidden]
            press(shown, "Always approve")
            assert "always approved" in shown.locator(".answers").inner_text()
            press(shown, "Withdraw")
            assert shown.locator(".answers, .site-wide, .incidents").count() == 0

            shown.get_by_role("searchbox").focus()
            type_in(shown, "P1")
            assert shown.locator("main .page").all_inner_texts() == ["/p1", "/p10", "/p11"]
            press(shown, "/p11")
            rig.edit("/p11")
            press(shown, "Check now")
            until(lambda: f"{rig.url}/p11" in rig.accepted)
            shown.locator(".changes ins", has_text="More").wait_for()
            shown.goto(f"{server.url}/search?q=odd")
            assert shown.locator("h1").inner_text() == '/"><b>odd'
            assert_readable(shown)

            press(shown, "indexwhen")
            assert shown.locator(".sites tbody tr").count() == 1
            assert_readable(shown)
            press(shown, "Log out")
            shown.goto(server.url)
            assert shown.get_by_label("Password").is_visible()
            assert ([url for url in shown.asked if not url.startswith(server.url)], shown.said) == ([], [])
    assert [event["always"] for event in rig.events("approved") + rig.events("discarded")] == [False, True]
    assert PASSWORD not in server.output


@needs_chromium
def test_the_demo_has_a_hold_and_an_incident_which_another_site_cannot_answer(rig, browser):
    with rig.start("demo", "--serve") as demo:
        try:
            greeting = next(line for line in demo.stdout if "password" in line)
            url, password = re.match(r"Open (\S+) .* password (\w+)", greeting).groups()
            with opened(url, browser) as shown:
                type_in(shown, password)
                press(shown, "127.0.0.1")
                assert "10 listed pages turned noindex" in shown.locator(".incidents").inner_text()
                assert shown.locator(".held-changes ins").inner_text() == "can be picked"

                # Even with the form's own token, and from the same host, to which cookies go.
                form = shown.locator(".held-changes form").evaluate("form => form.outerHTML")
                with Server(lambda _: Reply(form.replace('"answer"', f'"{url}answer"', 1))) as other:
                    shown.goto(other.url)
                    press(shown, "Discard")
                assert "Nothing was changed" in shown.get_by_role("alert").inner_text()
                press(shown, "All sites")
                press(shown, "127.0.0.1")
                shown.locator(".held-changes").get_by_text("Approve", exact=True).click()
                assert "Approved: 90 URLs" in shown.get_by_role("status").inner_text()
        finally:
            demo.send_signal(signal.SIGINT)
        assert (demo.communicate()[1], demo.returncode) == ("", 0)


def test_it_is_off_without_a_password(known):
    with Served(known) as server:
        assert [server.request("GET", path)[0] for path in ("/", "/login", "/site")] == [404] * 3


def test_nothing_passes_the_door_without_a_login_and_its_token(known):
    known.edit("/p0", "/p1", "/p2")
    (cause,) = known.run("--hold-min", "2", "--json", code=3).json["causes"]
    site = f"127.0.0.1_{known.site.server_port}"
    form = {"site": site, "cause": cause["id"], "answer": "discard", "url": f"{known.url}/p0"}
    with serve(known) as server:
        for path in ("", "site", "page", "search"):
            assert 'type="password"' in requests.get(f"{server.url}/{path}", form).text
        client, token = log_in(server)
        for path in ("answer", "withdraw", "check", "logout"):
            assert requests.post(f"{server.url}/{path}", form | {"token": token}).status_code == 403
            assert client.post(f"{server.url}/{path}", form | {"token": log_in(server)[1]}).status_code == 403
            assert client.get(f"{server.url}/{path}", params=form | {"token": token}).status_code == 405
        assert known.events("discarded") == []

        for path, wrong in (
            ("answer", {"answer": "x"}),
            ("answer", {"site": "x"}),
            ("check", {"url": "http://localhost:1/"}),
        ):
            assert client.post(f"{server.url}/{path}", form | {"token": token} | wrong).status_code == 404
        for query in ("page?site={}&url=javascript:1", "page?site={}&url=http://localhost:1/", "site?site=../{}"):
            assert client.get(f"{server.url}/{query.format(site)}").status_code == 404
        assert "No known page" in client.get(f"{server.url}/search?q=%25+%00+%ff+'").text
        first, again = (client.post(f"{server.url}/answer", form | {"token": token}) for _ in range(2))
        until(lambda: server.health["status"] == "ok")
        assert ("Discarded on 3 URLs." in first.text, "nothing was changed" in again.text) == (True, True)
        assert "frame-ancestors 'none'" in first.headers["Content-Security-Policy"]

        entry = {"password": PASSWORD, "next": "//localhost:1/"}
        reply = requests.post(f"{server.url}/login", entry, allow_redirects=False)
        assert (reply.headers["Location"], "HttpOnly" in reply.headers["Set-Cookie"]) == ("./", True)
        tries = [requests.post(f"{server.url}/login", {"password": each}) for each in ["x"] * GUESSES_EACH + [PASSWORD]]
        assert [each.status_code for each in tries] == [403] * GUESSES_EACH + [429]
        assert client.get(server.url).ok


def test_sites_come_by_urgency_and_only_to_their_own_password(known, tmp_path):
    """One has a damaged store, and one is another client's."""
    (known.state / "localhost_1.sqlite3").write_text("damaged")
    tables = [(known.url, PASSWORD), ("http://localhost:1", PASSWORD), ("http://localhost:2", "another client")]
    lines = (f'[[site]]\nurl = "{url}"\nconsole_password = "{password}"\n' for url, password in tables)
    (tmp_path / "indexwhen.toml").write_text('state = "state"\n' + "".join(lines))
    with Served(known, arguments=[]) as server:
        client, _ = log_in(server)
        names = re.findall(r'href="site\?site=([\w.]+)', client.get(server.url).text)
        assert names == ["localhost_1", f"127.0.0.1_{known.site.server_port}"]
        assert [client.get(f"{server.url}/site?site=localhost_{port}").status_code for port in (1, 2)] == [503, 404]
