"""A whole site that redirects to another origin."""

from dataclasses import replace

import pytest

from tests.builds import dates_in
from tests.rig import KEY, Reply, Server, urlset

KEY_FILE = f"/{KEY}.txt"


class NewHost(Server):
    """Serves the rig's pages under another host name."""

    def __init__(self, rig):
        super().__init__(self._answer)
        self.rig, self.url, self.has_key = rig, self.url.replace("127.0.0.1", "localhost"), True
        self._as_before = rig.site.answer

    def _answer(self, request):
        if request.path == "/sitemap.xml":
            return Reply(urlset(*(self.url + path for path in self.rig.pages)))
        return Reply("", 404) if request.path == KEY_FILE and not self.has_key else self._as_before(request)

    def redirect(self, staying=()):
        self.rig.site.answer = lambda request: (
            self._as_before(request)
            if request.path in staying
            else Reply("", 301, {"Location": self.url + request.path})
        )

    def mend(self):
        self.rig.site.answer = self._as_before

    @property
    def addresses(self):
        return sorted(self.url + path for path in self.rig.pages)


@pytest.fixture
def new(known):
    with NewHost(known) as host:
        yield host


def approve(rig):
    result = rig.cli("approve", *rig.flags)
    return result, result.sent


@pytest.mark.parametrize("staying", [(), ("/robots.txt", "/sitemap.xml")])
def test_another_host_is_one_question_that_time_never_answers(known, new, staying):
    known.files["/robots.txt"] = "User-agent: *"
    new.redirect(staying)
    known.edit("/p1")
    assert f"has the site moved to {new.url}/?" in known.run(code=3).err
    known.sql("UPDATE incidents SET started = started - 30 * 86400")
    assert (known.run(code=3).sent, [each.path for each in new.requests if each.path.startswith("/p")]) == ([], [])
    new.mend()
    assert known.run().sent == ["/p1"]


def test_approve_carries_the_site_over_with_its_record(known, new):
    new.redirect()
    known.edit("/p1")
    known.run(code=3)
    result, sent = approve(known)
    assert (result.code, sent, result.err.count("no longer serves the key")) == (0, new.addresses, 1)
    for path, url in (("/p1", known.url), ("/p2", new.url)):
        known.edit(path)
        assert known.cli("run", url, *known.flags, "--resend-after", "0").sent == [new.url + path]
    known.edit("/p3")
    assert known.run("--only", f"{known.url}/p3", "--resend-after", "0").sent == [f"{new.url}/p3"]
    assert len([*known.state.glob("*.sqlite3")]) == 1
    known.cli("sitemap", new.url, "--state", known.state, "--out", out := known.folder / "out.xml")
    assert sorted(path for path, date in dates_in(out, new.url).items() if date) == ["/p1", "/p2", "/p3"]


def test_old_addresses_are_sent_while_their_host_serves_the_key(known, new):
    new.redirect([KEY_FILE])
    known.run(code=3)
    assert approve(known)[1] == sorted([*new.addresses, *known.pages])


def test_new_addresses_wait_for_their_key_file(known, new):
    new.redirect()
    new.has_key = False
    known.run(code=3)
    result, sent = approve(known)
    assert (sent, f"{new.url}/" in result.err) == ([], True)
    new.has_key = True
    assert known.run().sent == new.addresses


def test_naming_the_other_host_is_no_answer(known, new):
    new.redirect()
    known.run(code=3)
    assert known.cli("approve", "/p1", *known.flags).sent == []
    assert "cannot be discarded" in known.cli("discard", "--state", known.state).err
    assert ((result := known.cli("run", new.url, *known.flags)).code, result.sent) == (3, [])


def test_www_needs_no_answer_at_any_size(rig):
    """The rig is the proxy for both names."""
    rig.fill(60)
    home = {"origin": "http://shop.test"}
    serve = rig.site.answer

    def answer(request):
        origin, path = "/".join(request.path.split("/", 3)[:3]), "/" + request.path.split("/", 3)[3]
        if origin != home["origin"]:
            return Reply("", 301, {"Location": home["origin"] + path})
        if path == "/sitemap.xml":  # It lags behind.
            return Reply(urlset(*(f"http://shop.test{each}" for each in rig.pages)))
        return serve(replace(request, path=path))

    def run():
        result = rig.cli("run", "http://shop.test/", *rig.flags, env={"http_proxy": rig.url})
        assert result.code == 0, result
        return result.sent

    rig.site.answer = answer
    run()
    home["origin"] = "http://www.shop.test"
    rig.edit("/p3")
    assert [url for url in run() if "www." in url] == sorted(home["origin"] + path for path in rig.pages)
    assert run() == []
