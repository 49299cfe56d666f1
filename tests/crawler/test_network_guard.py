"""A site cannot send us to a network that is more private than its own. Names are a stand-in resolver's."""

import socket

import pytest

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.failures import Failure, FetchError
from indexwhen.crawler.fetching.network import Privacy, privacy_of
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task
from indexwhen.pipelines.values.site import Site
from tests.rig import Reply, Server

PUBLIC = "192.88.99.1"  # Only ever resolved: a loopback proxy answers for the hosts that have it.


@pytest.fixture
def names(monkeypatch):
    known = {"shop.test": [PUBLIC], "cdn.test": [PUBLIC], "inner.test": ["127.0.0.1"], "dev.test": ["127.0.0.1"]}

    def getaddrinfo(host, *_):
        if host not in known:
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, 0)) for address in known[host]]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return known


@pytest.fixture
def proxy(monkeypatch, names):
    """It plays every public host, and redirects to any address that stands after `?`."""
    with Server(
        lambda request: Reply("", 302, {"Location": to}) if (to := request.path.partition("?")[2]) else Reply()
    ) as server:
        names["proxy.test"] = ["127.0.0.1"]
        monkeypatch.setenv("http_proxy", f"http://proxy.test:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1,localhost,inner.test,dev.test,proxy.test")
        yield server


def answers(site, *urls):
    """For each address, what a sitemap's fetch gets, which a script's request must get too."""

    async def outcome(asking):
        try:
            return (await asking).status
        except FetchError as error:
            return error.reason.code

    async def ask(fetcher):
        fetched = [await outcome(fetcher.fetch(url)) for url in urls]
        assert [await outcome(fetcher.relay(url, "POST", {}, b"")) for url in urls] == fetched
        return fetched

    return with_fetcher(Task(Config(url=Site(site))), ask)


def test_a_public_site_reaches_this_machine_by_no_name_and_no_redirect(rig, proxy, names):
    names["proxied.test"] = [PUBLIC, "127.0.0.1"]
    names["localhost"] = ["127.0.0.1"]
    hosts = ("127.0.0.1", "localhost", "inner.test", "proxy.test", "proxied.test")
    inner = [f"http://{host}:{rig.site.server_port}/admin" for host in hosts]
    redirected = [f"http://shop.test/?http://cdn.test/?{url}" for url in inner]
    found = answers("http://shop.test/", "http://shop.test/?http://cdn.test/", *inner, *redirected)
    assert found == [200] + [Failure.PRIVATE_NETWORK] * 10
    assert rig.site.requests == []
    assert {each.headers["host"] for each in proxy.requests} == {"shop.test", "cdn.test"}


def test_a_site_on_this_machine_may_name_others_there(rig, proxy):
    port = rig.site.server_port
    urls = [f"http://{host}:{port}/sitemap.xml" for host in ("inner.test", "dev.test", "127.0.0.1")]
    assert answers(f"http://dev.test:{port}/", *urls) == [200] * 3


def test_a_site_cannot_become_private_during_a_run(rig, proxy, names):
    inner = f"http://inner.test:{rig.site.server_port}/"

    async def ask(fetcher):
        for _ in range(2):
            with pytest.raises(FetchError, match="private network"):
                await fetcher.fetch(inner)
            names["shop.test"] = ["127.0.0.1"]

    with_fetcher(Task(Config(url=Site("http://shop.test/"))), ask)
    assert rig.site.requests == []


@pytest.mark.parametrize(
    ("privacy", "addresses"),
    [
        (Privacy.PUBLIC, [PUBLIC, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}"]),
        (Privacy.PRIVATE, ["10.1.2.3", "192.168.0.1", "100.64.0.1", "fd00::1", "64:ff9b::10.0.0.1"]),
        (Privacy.THIS_MACHINE, ["127.9.9.9", "::1", "::ffff:127.0.0.1", "0.0.0.0", "169.254.1.1", "fe80::1"]),
    ],
)
def test_how_private_an_address_is(privacy, addresses):
    assert {privacy_of(address) for address in addresses} == {privacy}
