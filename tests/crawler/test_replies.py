"""Replies that browsers accept are read, and redirects that set a cookie are followed as they would be."""

import gzip
import socket
import threading
from contextlib import suppress
from itertools import count
from time import sleep
from zlib import compress

import brotli
import pytest

from indexwhen.config.options import Config
from indexwhen.crawler.fetching.failures import Failure
from indexwhen.crawler.fetching.single import with_fetcher
from indexwhen.crawler.jobs import Task
from indexwhen.pipelines.items import Page
from indexwhen.pipelines.review.examining import pack
from indexwhen.pipelines.values.site import Site
from tests.rig import Handler, Reply, Server, page

BODY = page("A pot.").encode()
LENGTH = b"Content-Length: %d\r\n" % len(BODY)
CHUNKS = b"%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY)


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("indexwhen.crawler.middlewares.retries.PAUSES", (0, 0))


def visits(origin, paths, **settings):
    async def visit(fetcher):
        return {path: await fetcher.visit(Page(0, origin + path)) for path in paths}

    return with_fetcher(Task(Config(url=Site(f"{origin}/"), **settings)), visit)


def bodies_from_wire(replies):
    """Each reply is a list of pieces, which arrive one by one."""

    def serve():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as connection:
                    for piece in replies[connection.recv(2**16).split()[1][1:].decode()]:
                        connection.sendall(piece)
                        sleep(0.005)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        found = visits(f"http://127.0.0.1:{listener.getsockname()[1]}", [f"/{name}" for name in replies])
    return {path[1:]: visit.body or visit.failure.code for path, visit in found.items()}


def wire(headers, body=BODY):
    return [b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + headers + b"\r\n" + body]


def coded(name, body):
    return wire(b"Content-Encoding: %s\r\n" % name, body)


def test_replies_that_browsers_accept_are_read():
    replies = {
        "length-twice": wire(LENGTH + LENGTH.lower()),
        "length-as-a-list": wire(b"Content-Length: %d, %d\r\n" % (len(BODY), len(BODY))),
        "length-in-words": wire(b"Content-Length: unknown\r\n"),
        "length-and-chunks": wire(b"Content-Length: 3\r\nTransfer-Encoding: chunked\r\n", CHUNKS),
        "chunked-twice": wire(b"Transfer-Encoding: chunked\r\n" * 2, CHUNKS),
        "more-than-its-length": wire(LENGTH, BODY + b"<!-- 0.2 s -->"),
        "many-headers": wire(b"".join(b"X-%d: 1\r\n" % number for number in range(900)) + LENGTH),
        "long-header": wire(b"Content-Security-Policy: " + b"a" * 100_000 + b"\r\n"),
        "odd-lines": wire(b"No colon\r\nTwo words: 1\r\nSpaced : 1\r\nFolded: a\r\n b\r\nRaw: \xe9\x01\r\n: 1\r\n"),
        "bare-line-feeds": [b"\r\nHTTP/1.0 200\nContent-Type: text/html\n\n" + BODY],
        "early-hints": [b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n", *wire(LENGTH * 2)],
        "in-pieces": [b"HTT", b"P/1.1 200 OK\r\n" + LENGTH, LENGTH + b"\r", b"\n" + BODY[:9], BODY[9:]],
        "junk-after-gzip": coded(b"gzip", gzip.compress(BODY) + b"<!-- cached -->"),
        "no-checksum": coded(b"gzip", gzip.compress(BODY)[:-8]),
        "junk-after-deflate": coded(b"deflate", compress(BODY) + b"\n"),
        "junk-after-zstd": coded(b"zstd", pack(BODY) + b"\n"),
        "junk-after-brotli": coded(b"br", brotli.compress(BODY) + b"<!-- cached -->"),
        "gzip-in-parts": coded(b"x-gzip", gzip.compress(BODY[:50]) + gzip.compress(BODY[50:])),
        "twice-and-said-so": wire(b"Content-Encoding: gzip\r\n" * 2, gzip.compress(gzip.compress(BODY))),
    }
    assert bodies_from_wire(replies) == dict.fromkeys(replies, BODY)


def test_what_is_not_the_whole_page_as_text_is_never_taken_for_it():
    replies = {
        "two-lengths": (wire(LENGTH + b"Content-Length: 9\r\n"), Failure.BROKEN_REPLY),
        "cut": (wire(LENGTH, BODY[:-9]), Failure.BROKEN_REPLY),
        "cut-chunks": (wire(b"Transfer-Encoding: chunked\r\n", CHUNKS[:-5]), Failure.BROKEN_REPLY),
        "cut-gzip": (coded(b"gzip", gzip.compress(BODY)[:-20]), Failure.BROKEN_REPLY),
        "cut-part": (coded(b"gzip", gzip.compress(BODY) + gzip.compress(BODY)[:-20]), Failure.BROKEN_REPLY),
        "cut-brotli": (coded(b"br", brotli.compress(BODY)[:-20]), Failure.BROKEN_REPLY),
        "no-head": ([BODY], Failure.BROKEN_REPLY),
        "gzipped-twice": (coded(b"gzip", gzip.compress(gzip.compress(BODY))), Failure.NOT_TEXT),
        "brotli-in-gzip": (coded(b"gzip", gzip.compress(brotli.compress(BODY))), Failure.NOT_TEXT),
        "undeclared-zstd": (wire(b"", pack(BODY)), Failure.NOT_TEXT),
        "unknown-coding": (coded(b"dcb", BODY), Failure.UNASKED_CODING),
    }
    found = bodies_from_wire({name: reply for name, (reply, _) in replies.items()})
    assert found == {name: failure for name, (_, failure) in replies.items()}


def bounce(to, cookie=None, status=302):
    return Reply("", status, {"Location": to} | ({"Set-Cookie": cookie} if cookie else {}))


def gate(cookie, otherwise, then=BODY):
    return lambda request: then if cookie in request.headers.get("cookie", "") else otherwise


def test_a_redirect_that_sets_a_cookie_and_comes_back_is_followed(rig):
    serial = count()
    with Server(lambda request: bounce(f"{rig.url}/ticket", "login=1; Path=/login")) as login:
        rig.files = {
            "/direct": gate("a=1", bounce("/direct", "a=1", 301)),
            "/through": gate("b=1", bounce("/set")),
            "/set": bounce("/through", "b=1; Path=/"),
            "/abroad": gate("c=1", bounce(f"{login.url}/login?back={rig.url}/abroad")),
            "/ticket": bounce("/abroad", "c=1"),
            "/then-moved": gate("d=1", bounce("/then-moved", "d=1"), bounce("/plain", status=301)),
            "/plain": BODY,
            "/for-now": bounce("/plain", "e=1"),
            "/to-nowhere": bounce("/broken"),
            "/broken": Reply("", 200, {"Content-Encoding": "dcb"}),
            "/away": bounce(f"{login.url}/shop"),
            "/loop": bounce("/loop", "f=1"),
            "/endless": lambda request: bounce("/endless", f"g={next(serial)}"),
            "/cut-short": bounce("/down?next=/cut-short"),
            "/down?next=/cut-short": Reply("", 502),
        }
        expected = dict.fromkeys(("/direct", "/through", "/abroad", "/plain"), (200, None)) | {
            "/then-moved": (301, "/plain"),
            "/for-now": (302, "/plain"),
            "/to-nowhere": (302, "/broken"),
            "/away": (302, f"{login.url}/shop"),
            "/loop": (302, "/loop"),
            "/endless": (302, "/endless"),
            "/cut-short": (502, None),
        }
        found = visits(rig.url, expected, auth="ann:secret", header=(("X-Token", "t"), ("Cookie", "own=1")))
    assert {
        path: (each.status, each.location and each.location.removeprefix(rig.url)) for path, each in found.items()
    } == expected
    (abroad,) = login.requests
    assert not {"authorization", "x-token", "cookie"} & abroad.headers.keys()
    assert all({"authorization", "x-token"} <= each.headers.keys() for each in rig.site.requests)
    first_cookies = {each.path: each.headers["cookie"] for each in reversed(rig.site.requests)}
    assert {first_cookies[path] for path in expected} == {"own=1"}
    assert rig.site.requests[1].headers["cookie"] == "own=1; a=1"


def test_a_proxy_gets_its_own_login_and_never_the_sites(monkeypatch):
    monkeypatch.setattr(Handler, "do_CONNECT", Handler.do_GET, raising=False)
    with Server(lambda request: Reply(BODY, 200 if request.method == "GET" else 403)) as proxy:
        for scheme in ("http", "https"):
            monkeypatch.setenv(f"{scheme}_proxy", proxy.url.replace("//", "//bob:pass@"))
        assert visits("http://shop.test", ["/%d0?a=b"], auth="ann:secret")["/%d0?a=b"].body == BODY
        assert visits("https://shop.test", ["/"], auth="ann:secret")["/"].failure
    plain, tunnel = proxy.requests[:2]
    assert (plain.path, tunnel.path) == ("http://shop.test/%d0?a=b", "shop.test:443")
    assert plain.headers["proxy-authorization"] == tunnel.headers["proxy-authorization"] == "Basic Ym9iOnBhc3M="
    assert "authorization" not in tunnel.headers
