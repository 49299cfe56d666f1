"""`indexwhen visits`: which lines of which logs are an engine's first fetch of an announced page."""

import bz2
import gzip
import json
import lzma
import socket
from math import inf

import pytest
from click.testing import CliRunner

from indexwhen.cli.visits import visits
from indexwhen.pipelines.store import open_store, outbox
from indexwhen.pipelines.values.errors import UsageError
from tests.access_logs import BING, BROWSER, CLOUDFRONT_HEADER, FORMATS, GOOGLE, YANDEX, caddy, cloudfront, combined
from tests.post import announce

SENT = 1_780_000_000
SITE = "https://example.com"


class Desk:
    """A state folder, and the command in this process."""

    def __init__(self, folder):
        self.folder = folder

    def store(self, site=SITE):
        return open_store(self.folder / f"{site.removeprefix('https://')}.sqlite3")

    def announce(self, *paths, at=SENT, outcome="changed", site=SITE):
        with self.store(site) as store, store.db:
            store.facts.set("url", f"{site}/")
            announce(store, [site + path for path in paths], at, outcome)

    def read(self, *logs, flags=("--no-verify",), code=0):
        files = [self.folder / f"access.log.{number}" for number in range(len(logs))]
        for file, log in zip(files, logs, strict=True):
            file.write_bytes(log.encode() if isinstance(log, str) else log)
        arguments = [*map(str, files), *flags, "--state", str(self.folder), "--json"]
        result = CliRunner().invoke(visits, arguments, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return json.loads(result.stdout)

    def delays(self, path, site=SITE):
        with self.store(site) as store:
            return {each.engine: round(each.delay) for each in store.visits.of(site + path)}


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path)
    desk.announce("/a", "/b", "/caf%C3%A9?q=a%20b")
    return desk


@pytest.fixture
def dns(monkeypatch):
    """A stand-in resolver. `names` and `addresses` hold answers or errors."""

    class Resolver:
        def __init__(self):
            self.names, self.addresses, self.asked = {}, {}, []

        def reverse(self, address):
            self.asked.append(address)
            if isinstance(name := self.names.get(address, socket.herror(1, "Unknown host")), OSError):
                raise name
            return name, [], [address]

        def forward(self, name, port):
            if name not in self.addresses:
                raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
            return [(0, 0, 0, "", (self.addresses[name], 0))]

        def add(self, address, name):
            self.names[address], self.addresses[name] = name, address

    resolver = Resolver()
    monkeypatch.setattr(socket, "gethostbyaddr", resolver.reverse)
    monkeypatch.setattr(socket, "getaddrinfo", resolver.forward)
    return resolver


@pytest.mark.parametrize("line", FORMATS)
def test_each_engines_first_fetch_after_the_announcement_counts_once(desk, line):
    log = [
        line(SENT - 5, "/a"),
        line(SENT + 10, "/a", BROWSER, "198.51.100.77"),
        line(SENT + 11, "/a", "Feedly/1.0 (like Googlebot)"),
        line(SENT + 20, "/a", status=301),
        line(SENT + 30, "/a", status=503),
        line(SENT + 40, "/a?page=2"),
        line(SENT + 2000, "/a"),
        line(SENT + 840, "/a", client="2001:db8::1"),
        line(SENT + 3600, "/a", YANDEX, status=304),
        line(SENT + 60, "/caf%c3%a9?q=a%20b", GOOGLE),
        line(SENT + 70, "/never-sent"),
        "a line of something else\n\n",
        line(SENT + 50, "/b")[:60],
    ]
    read = desk.read("".join(log))
    assert (read["lines"], read["unreadable"], read["sites"][0]["new"]) == (13, 2, 3)
    assert desk.delays("/a") == {"Bingbot": 840, "YandexBot": 3600}
    assert desk.delays("/caf%C3%A9?q=a%20b") == {"Googlebot": 60}
    again = desk.read("".join(log))["sites"][0]
    assert again == read["sites"][0] | {"new": 0}
    assert not any(b"198.51.100" in file.read_bytes() for file in desk.folder.glob("*.sqlite3*"))


@pytest.mark.parametrize(
    "log",
    [
        combined(SENT + 9, r"/caf\xC3\xA9?q=a%20b"),
        combined(SENT + 9, "/café?q=a%20b").replace(" - - ", " - Ann Lee "),
        combined(SENT + 9, "/café?q=a%20b", rf"\"quoted\" {BING}\\").replace('"-"', r'"\"x\" \"y"'),
        combined(SENT + 9, "/café?q=a%20b").replace("\n", ' "-" 0.012 rt=3\n'),
        combined(SENT + 9, "https://example.com/café?q=a%20b"),
        json.dumps(json.loads(caddy(0, "/café?q=a%20b")) | {"ts": "2026-05-28T22:26:49.000+0200"}),
        caddy((SENT + 9) * 1000, "/café?q=a%20b", host="WWW.example.com:8443").replace("/", r"\/"),
        f"{CLOUDFRONT_HEADER}{cloudfront(SENT, '/x')}"
        "#Fields: cs(User-Agent) timestamp c-ip cs-uri-stem cs-uri-query sc-status\n"
        f"bingbot\t{SENT + 9}\t192.0.2.1\t/caf%25C3%25A9\tq=a%2520b\t200\n",
        caddy(SENT, "/x") * 30 + combined(SENT + 9, "/café?q=a%20b") + cloudfront(SENT, "/x") * 30,
    ],
)
def test_lines_as_servers_vary_them(desk, log):
    assert desk.read(log)["unreadable"] == 0
    assert desk.delays("/caf%C3%A9?q=a%20b") == {"Bingbot": 9}


@pytest.mark.parametrize(
    "save",
    [
        lambda log: gzip.compress(log[:100].encode()) + gzip.compress(log[100:].encode()),
        lambda log: bz2.compress(log.encode()),
        lambda log: lzma.compress(log.encode()),
        lambda log: log.replace("\n", "\r\n").encode("utf-16"),
        lambda log: log.encode("utf-8-sig").replace(b"Chrome", b"\xff"),
    ],
)
def test_a_log_is_read_however_it_was_saved(desk, save):
    read = desk.read(save(caddy(SENT + 5, "/a") + caddy(SENT, "/a", BROWSER) * 600 + caddy(SENT + 7, "/b")))
    assert (read["lines"], read["unreadable"], read["sites"][0]["new"]) == (602, 0, 2)


def test_rotated_logs_may_be_read_in_any_order(desk):
    desk.read(combined(SENT + 900, "/a"), "")
    desk.read(gzip.compress(combined(SENT + 100, "/a").encode()))
    desk.read(combined(SENT + 500, "/a"))
    assert desk.delays("/a") == {"Bingbot": 100}
    with desk.store() as store:
        assert store.visits.known_until() == SENT + 900


def test_a_bad_log_is_an_error_and_the_others_are_recorded(desk):
    common = combined(SENT + 1, "/a").partition(' "-"')[0]
    (problem,) = desk.read(common, combined(SENT + 5, "/a"), code=2)["problems"]
    assert all(word in problem for word in ("access.log.0", "combined", "Caddy", "Cloudflare", "CloudFront"))
    assert desk.delays("/a") == {"Bingbot": 5}

    cut = gzip.compress("".join(combined(SENT + 6 + number, "/b") for number in range(2000)).encode())[:-500]
    assert "cut off" in desk.read(cut, code=1)["problems"][0]
    assert desk.delays("/b") == {"Bingbot": 6}
    assert "No such file" in desk.read(flags=["missing.log"], code=2)["problems"][0]
    assert desk.read(b"\0" * 1_000_000, '{"ts": 1e999}\n[]\n' + "[" * 100_000, code=2)["unreadable"] == 4
    assert desk.read(CLOUDFRONT_HEADER)["warnings"] == ["The logs are empty."]


def test_a_removal_is_fetched_when_the_engine_sees_it_and_a_head_is_no_fetch(desk):
    desk.announce("/gone", outcome="removed")
    desk.read(combined(SENT + 1, "/gone", method="HEAD") + combined(SENT + 8, "/gone", status=404))
    assert desk.delays("/gone") == {"Bingbot": 8}


def test_an_address_counts_only_if_its_name_is_the_engines_and_leads_back(desk, dns):
    dns.add("192.0.2.1", "msnbot-192-0-2-1.search.msn.com")
    dns.add("2001:db8::5", "spider.yandex.ru")
    dns.add("192.0.2.2", "notsearch.msn.com")
    dns.add("192.0.2.3", "search.msn.com.example.org")
    dns.add("192.0.2.4", "4.bc.googleusercontent.com")
    dns.names |= {"192.0.2.5": "msnbot-192-0-2-1.search.msn.com", "192.0.2.6": "none.search.msn.com"}
    dns.names["192.0.2.8"] = socket.herror(2, "Host name lookup failure")
    log = [combined(SENT + number, "/a", BING, f"192.0.2.{number}") for number in (2, 3, 5, 6, 7, 8)]
    log += [combined(SENT + 4, "/a", GOOGLE, f"192.0.2.{number}") for number in (1, 4)]
    log += [combined(SENT + 90, "/a", BING, "::ffff:192.0.2.1"), combined(SENT + 95, "/a", YANDEX, "2001:DB8:0::5")]
    log += [combined(SENT + 5, "/b", BING, "10.0.0.2").replace("\n", ' "192.0.2.7, 192.0.2.1"\n')]
    log += [combined(SENT + 1, "/a", BROWSER, "198.51.100.1"), combined(SENT + 1, "/x", BING, "198.51.100.2")]
    read = desk.read("".join(log * 2), flags=())
    assert (desk.delays("/a"), desk.delays("/b")) == ({"Bingbot": 90, "YandexBot": 95}, {"Bingbot": 5})
    assert (read["impostors"], list(read["codes"].values())) == (7, ["dns_silent"])
    assert len(dns.asked) == 10
    assert not any(address.startswith("198.") for address in dns.asked)


def test_a_log_of_a_proxys_addresses_is_explained(desk, dns):
    assert "behind a proxy" in desk.read(combined(SENT + 1, "/a", client="10.0.0.2"), flags=())["warnings"][0]


def test_a_log_with_hosts_serves_several_sites_and_one_without_needs_a_name(desk):
    desk.announce("/a", site="https://example.org")
    assert "on example.net" in desk.read(caddy(SENT + 1, "/a", host="example.net"))["warnings"][0]
    desk.read(caddy(SENT + 30, "/a") + caddy(SENT + 40, "/a", host="example.org"))
    with pytest.raises(UsageError, match="--site"):
        desk.read(combined(SENT + 2, "/a"))
    desk.read(combined(SENT + 3, "/a"), flags=["--no-verify", "--site", "example.org"])
    desk.read(combined(SENT + 4, "/a"), flags=["--no-verify", "--site", "example.com", "--dry-run"])
    assert (desk.delays("/a"), desk.delays("/a", "https://example.org")) == ({"Bingbot": 30}, {"Bingbot": 3})


def test_each_announcement_has_its_own_visits_and_a_page_counts_once(desk, monkeypatch):
    desk.announce("/a", "/d", at=SENT + 1000)
    fetches = [(10, "/a", BING), (1030, "/a", BING), (200, "/b", BING), (400, "/b", GOOGLE), (1500, "/b", BING)]
    desk.read("".join(combined(SENT + at, path, agent) for at, path, agent in fetches))
    assert desk.delays("/a") == {"Bingbot": 30}
    with desk.store() as store:
        engines = [("Bingbot", 2, 0.5, 30), ("Googlebot", 1, 0.25, 400)]
        assert store.visits.uptake(most=1) == (4, engines, 2, [f"{SITE}/caf%C3%A9?q=a%20b"])
        assert store.visits.uptake(0, SENT + 999).engines[0] == ("Bingbot", 2, 2 / 3, 105)
        assert store.visits.uptake(SENT + 999, inf) == (2, [("Bingbot", 1, 0.5, 30)], 1, [f"{SITE}/d"])
        assert store.visits.uptake(SENT + 5000) == (0, [], 0, [])

    monkeypatch.setattr(outbox, "KEEP_SUPERSEDED", 1)
    desk.announce("/a", at=SENT + 2000)
    with desk.store() as store:
        assert store.db.execute("SELECT delay FROM visits ORDER BY 1").fetchall() == [(30,), (200,), (400,)]


def test_a_change_is_followed_to_the_engines_visit(known):
    known.edit("/p0", "/p1")
    known.run()
    ((sent,),) = known.sql("SELECT max(at) FROM deliveries")
    (log := known.folder / "access.log.2.gz").write_bytes(gzip.compress(combined(sent + 870, "/p0").encode()))
    with log.open("rb") as piped:
        result = known.cli("visits", "-", "--no-verify", *known.flags, stdin=piped)
    assert result.out.splitlines() == [
        "Read 1 line, 0 unreadable.",
        f"{known.url}/: 1 new visit recorded. Of 2 pages sent:",
        "  Bingbot fetched 1 (50%), with a median delay of 14 minutes",
        "  no engine came for 1",
    ]
    assert "Bingbot fetched it 14 minutes later" in known.cli("why", "/p0", *known.flags).out
    assert "1 page that none came for" in known.cli("report", "--out", "-", *known.flags).out
