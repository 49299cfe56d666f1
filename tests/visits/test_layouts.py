"""The general reader, on the default logs of many servers, with verification on."""

import csv
import io
import json

import pytest

from indexwhen.visits.crawlers import claimed_engine
from tests.access_logs import BING, BROWSER, caddy, combined
from tests.visits.test_visits import SENT, desk, dns  # noqa: F401

AT, CLF, ISO = SENT + 9, "28/May/2026:20:26:49 +0000", "2026-05-28T20:26:49.000Z"
IIS = (
    "#Software: Microsoft Internet Information Services 10.0\n#Fields: date time s-ip cs-method cs-uri-stem "
    "cs-uri-query s-port cs-username c-ip cs(User-Agent) cs(Referer) sc-status sc-substatus sc-win32-status time-taken\n"
)


def plain(client, agent):
    return combined(AT, "/a", agent, client).strip()


def row(*cells):
    csv.writer(text := io.StringIO(), lineterminator="").writerow(cells)
    return text.getvalue()


def vercel(client, agent):
    proxy = {"timestamp": AT * 1000, "method": "GET", "host": "example.com", "path": "/a", "userAgent": [agent]}
    outer = {"message": "START", "timestamp": 1e12, "host": "x.vercel.app", "path": "/[slug]", "statusCode": -1}
    return outer | {"proxy": proxy | {"clientIp": client, "statusCode": 200, "referer": ""}}


LINES = {
    "forwarded": lambda c, a: plain(f"{c}, 198.51.100.9, 10.0.0.1", a),
    "forwarded tightly": lambda c, a: plain(f"10.1.1.1,{c},198.51.100.9", a),
    "forwarded in quotes": lambda c, a: plain(f'"{c}, 198.51.100.9"', a),
    "forwarded with a host": lambda c, a: plain(f"example.com:443 {c}, 198.51.100.9", a),
    "after the proxy": lambda c, a: plain(f"10.0.0.1 {c}", a),
    "behind two proxies": lambda c, a: plain("10.0.0.1", a) + f' "198.51.100.9, {c}:4711, 172.18.0.2"',
    "port": lambda c, a: plain(f"[{c}]:4711" if ":" in c else f"{c}:4711", a),
    "journal": lambda c, a: "May  8 20:26:49 web1.example.net nginx[812]: " + plain(c, a),
    "syslog": lambda c, a: f"<190>{ISO} 203.0.113.80 nginx: " + plain(f"example.com {c}", a),
    "compose": lambda c, a: "web-1  | " + plain(c, a),
    "compose with times": lambda c, a: "shop.web.1  | 2020-01-01T00:00:00.123456789Z " + plain(c, a),
    "kubernetes": lambda c, a: f"{ISO} stdout F {plain(c, a)} 312 0.004 [shop-web-80] [] 10.2.0.5:80 512 0.004 200 f3",
    "grep": lambda c, a: "/var/log/nginx/access.log.1:" + plain(c, a),
    "docker": lambda c, a: json.dumps({"log": plain(c, a) + "\n", "stream": "stdout", "time": ISO}),
    "quoted": lambda c, a: f'"{plain(c, a)}"',
    "quoted as a cell": lambda c, a: row(plain(c, a)),
    "quoted as JSON": lambda c, a: json.dumps(plain(c, a)),
    "host after client": lambda c, a: f'{c} example.com - [{CLF}] "GET /a HTTP/1.1" 200 5 "-" "{a}"',
    "nginx proxy manager": lambda c, a: (
        f'[{CLF}] - 200 200 - GET https example.com "/a" [Client {c}] [Length 512] [Gzip -] [Sent-to 10.0.0.5] "{a}" "-"'
    ),
    "aws load balancer": lambda c, a: (
        f'h2 {ISO} app/shop/50dc {c}:52817 10.0.0.1:80 0.000 0.001 0.000 200 200 404 366 "GET https://example.com:443/a '
        f'HTTP/2.0" "{a}" ECDHE-RSA-AES128-GCM-SHA256 TLSv1.2 arn:aws "Root=1-5" "example.com" "-" 0 {ISO} "forward"'
    ),
    "haproxy": lambda c, a: (
        f"May 28 20:26:49 lb haproxy[14]: {c}:53317 [{CLF}] www web/one 10/0/30/69/109 200 404 - - ---- 1/1/1/1/0 0/0 "
        f'{{example.com|{a}}} "GET /a HTTP/1.1"'
    ),
    "envoy": lambda c, a: f'[{ISO}] "GET /a HTTP/2" 200 - 0 404 2 1 "{c}" "{a}" "cc21" "example.com" "10.0.2.1:80"',
    "s3": lambda c, a: (
        f'79a5 example.com [{CLF}] {c} - 3E5 WEBSITE.GET.OBJECT a "GET /a HTTP/1.1" 200 - 5 5 7 6 "-" "{a}" -'
    ),
    "pipes": lambda c, a: f"HIT|200|{AT}000|412|390|{c}|https://example.org/|https://example.com/a|WA|{a}|322b|DE",
    "pairs": lambda c, a: f'{ISO} method=GET path="/a" host=example.com ip={c} status=200 user_agent="{a}"',
    "ltsv": lambda c, a: f"time:[{CLF}]\thost:{c}\treq:GET /a HTTP/1.1\tstatus:200\tua:{a}",
    "iis": lambda c, a: f"{IIS}2026-05-28 20:26:49 10.0.0.2 GET /a - 443 - {c} {a.replace(' ', '+')} - 200 0 0 31",
    "vercel": lambda c, a: json.dumps(vercel(c, a)),
    "vercel in batches": lambda c, a: json.dumps([vercel(c, a)]),
    "google cloud": lambda c, a: json.dumps(
        {
            "httpRequest": {"requestUrl": "https://example.com/a", "status": 200, "userAgent": a, "remoteIp": c},
            "timestamp": ISO,
        }
    ),
    "nginx json": lambda c, a: json.dumps(
        {"time_local": CLF, "remote_addr": c, "request": "GET /a HTTP/1.1", "status": "200", "http_user_agent": a}
    ),
    "caddy in compose": lambda c, a: "caddy-1  | " + caddy(AT, "/a", a, c).strip(),
    "caddy on a console": lambda c, a: (
        "2026/05/28 20:26:49.000\tINFO\thandled request\t" + caddy(0, "/a", a, c).replace('"ts":0,', "").strip()
    ),
}


@pytest.mark.parametrize("client", ["192.0.2.1", "2001:db8:0:1:2:3:4:5"])
@pytest.mark.parametrize("name", LINES)
def test_the_true_visitor_is_found_and_verified(desk, dns, name, client):  # noqa: F811
    dns.add(client, "msnbot.search.msn.com")
    visitors = [("203.0.113.5", BROWSER), ("192.0.2.66", BING), (client, BING), ("203.0.113.6", BROWSER)]
    read = desk.read("".join(LINES[name](*each) + "\n" for each in visitors), flags=())
    assert (read["lines"], read["unreadable"], read["impostors"]) == (4, 0, 1)
    assert (desk.delays("/a"), sorted(dns.asked)) == ({"Bingbot": 9}, sorted([client, "192.0.2.66"]))


def test_a_table_is_read_by_its_heading(desk):  # noqa: F811
    desk.read(f"Time,Client IP,URL,Status,User Agent\n{row(ISO, '192.0.2.1', '/a', 200, BING)}\n")
    assert desk.delays("/a") == {"Bingbot": 9}


@pytest.mark.parametrize(
    "odd",
    [
        f'192.0.2.9 - - [{CLF}] "GET /x HTTP/1.1" 200 5 "{BROWSER}" "-"',
        f'192.0.2.9 - - [{CLF}] "\\x16\\x03" 400 5 "-" "-"\n192.0.2.9 - - [{CLF}] "GET / HTTP/1.1" 200 - "-" "-"',
        f'- - - [{CLF}] "GET /x HTTP/1.1" 200 5 "-" "{BROWSER}"',
    ],
)
def test_an_odd_line_does_not_spoil_the_others(desk, dns, odd):  # noqa: F811
    dns.add("192.0.2.1", "msnbot.search.msn.com")
    assert desk.read(combined(AT, "/a") + odd, flags=())["unreadable"] == 0
    assert desk.delays("/a") == {"Bingbot": 9}


def test_a_visitors_own_headers_do_not_name_the_client(desk, dns):  # noqa: F811
    dns.add("192.0.2.1", "msnbot.search.msn.com")
    headers = '"Client-Ip":["192.0.2.1"],"X-Forwarded-For":["192.0.2.1"],"Accept":'
    desk.read(caddy(AT, "/a", client="93.184.216.34").replace('"Accept":', headers), flags=())
    assert desk.delays("/a") == {}


def test_an_agent_is_not_known_by_the_help_page_that_it_names():
    agents = [
        "Mozilla/5.0 (compatible; adidxbot/2.0; +http://www.bing.com/bingbot.htm)",
        "Feedly+(like+Googlebot)",
        BING,
    ]
    assert list(map(claimed_engine, agents)) == [None, None, "Bingbot"]
