"""The suite's own guard against real hosts. These tests reach nothing but their own loopback servers."""

import sys
from urllib.request import getproxies, proxy_bypass

import pytest

from tests.rig import KEY, Server


def test_this_process_may_look_up_no_other_host():
    with pytest.raises(RuntimeError, match="tried to reach"):
        sys.audit("socket.getaddrinfo", "elsewhere.invalid", 443, 0, 0, 0)  # The event alone, with no look-up.


def test_every_other_host_is_routed_to_a_proxy_on_loopback(rig):
    assert getproxies()["http"] == getproxies()["https"] == rig.env["https_proxy"] == "http://127.0.0.1:1"
    assert not proxy_bypass("elsewhere.invalid")


def test_the_crawl_and_the_delivery_both_obey_that_routing(known):
    def relay(request):
        server = known.endpoint if request.method == "POST" else known.site
        request.path = request.path.removeprefix(server.url)
        return server.answer(request)

    known.edit("/p0")
    with Server(relay) as proxy:
        result = known.run(env={"http_proxy": proxy.url, "no_proxy": ""})
    assert result.sent == ["/p0"]
    assert known.site.requests == known.endpoint.requests == []
    assert {"/p0", f"/{KEY}.txt", "/indexnow"} <= {request.path for request in proxy.requests}
