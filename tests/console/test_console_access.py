"""The console's logins, its limit on guesses and its test for forged requests, in process."""

import pytest

from indexwhen.config.loading import load
from indexwhen.console.access import GUESS_SECONDS, GUESSES_ALL, GUESSES_EACH, LOGIN_SECONDS, Logins, is_from_elsewhere
from indexwhen.pipelines.values.errors import UsageError


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def logins(clock):
    return Logins({"shop": "open-sesame", "blog": "open-sesame", "client": "clé de la porte"}, clock)


def test_a_password_opens_only_its_own_sites(logins):
    assert logins.find(logins.start("open-sesame", "192.0.2.1")).sites == {"shop", "blog"}
    assert logins.find(logins.start("clé de la porte\n", "192.0.2.1")).sites == {"client"}
    assert [logins.start(wrong, "192.0.2.1") for wrong in ("", "open", "OPEN-SESAME", "\udcff")] == [None] * 4
    assert logins.find("") is None


def test_a_login_ends_by_logging_out_or_with_time(logins, clock):
    first, second = (logins.start("open-sesame", "192.0.2.1") for _ in range(2))
    assert logins.find(first).token != logins.find(second).token
    logins.end(first)
    assert (logins.find(first), bool(logins.find(second))) == (None, True)
    clock.now += LOGIN_SECONDS
    assert logins.find(second) is None


@pytest.mark.parametrize(
    ("guesser", "same", "other"),
    [
        ("192.0.2.1", "192.0.2.1", "192.0.2.2"),
        ("2001:db8::1", "2001:db8::ffff", "2001:db8:0:1::1"),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.1", "::ffff:192.0.2.2"),
    ],
)
def test_one_guesser_waits_and_others_do_not(logins, clock, guesser, same, other):
    for _ in range(GUESSES_EACH):
        assert logins.wait_for(guesser) == 0
        logins.start("wrong", guesser)
    assert (logins.wait_for(same), logins.wait_for(other)) == (GUESS_SECONDS, 0)
    clock.now += GUESS_SECONDS
    assert logins.wait_for(guesser) == 0


def test_many_guessers_share_a_limit_which_ends_no_login(logins):
    cookie = logins.start("open-sesame", "198.51.100.1")
    for number in range(GUESSES_ALL):
        logins.start("wrong", f"192.0.2.{number}")
    assert logins.wait_for("198.51.100.1") == GUESS_SECONDS
    assert logins.find(cookie)


@pytest.mark.parametrize(
    ("headers", "is_forged"),
    [
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://behind-a-proxy.example"}, False),
        ({"Sec-Fetch-Site": "same-site", "Origin": "https://blog.example.com"}, True),
        ({"Sec-Fetch-Site": "cross-site"}, True),
        ({"Origin": "http://console.example.com:8787"}, False),
        ({"Origin": "http://console.example.com"}, True),
        ({"Origin": "null"}, True),
    ],
)
def test_a_browser_says_where_a_form_came_from(headers, is_forged):
    assert is_from_elsewhere(headers, {"console.example.com:8787"}) == is_forged


def test_a_short_password_is_refused_and_not_shown(monkeypatch):
    monkeypatch.setenv("INDEXWHEN_CONSOLE_PASSWORD", "hunter2")
    with pytest.raises(UsageError, match=r"^INDEXWHEN_CONSOLE_PASSWORD must have at least 8 characters\.$"):
        load({})
