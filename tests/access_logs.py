"""Lines of access logs, as each server writes them."""

import json
from datetime import UTC, datetime, timedelta, timezone
from urllib.parse import quote

BING = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"
GOOGLE = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
YANDEX = "Mozilla/5.0 (compatible; YandexBot/3.0; +http://yandex.com/bots)"
BROWSER = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
)
CLOUDFRONT_HEADER = (
    "#Version: 1.0\n#Fields: date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status "
    "cs(Referer) cs(User-Agent) cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header cs-protocol\n"
)


def _json(entry):
    return json.dumps(entry, separators=(",", ":")) + "\n"


def combined(at, target, agent=BING, client="192.0.2.1", host="", status=200, method="GET"):
    time = datetime.fromtimestamp(at, timezone(timedelta(hours=-5, minutes=-30)))
    return f'{client} - - [{time:%d/%b/%Y:%H:%M:%S %z}] "{method} {target} HTTP/1.1" {status} 5120 "-" "{agent}"\n'


def vhost_combined(at, target, agent=BING, client="192.0.2.1", host="example.com", status=200):
    return f"{host}{'' if ':' in host else ':443'} {combined(at, target, agent, client, status=status)}"


def caddy(at, target, agent=BING, client="192.0.2.1", host="example.com", status=200):
    headers = {"Accept": ["text/html,*/*;q=0.8"], "User-Agent": [agent], "Accept-Encoding": ["gzip, deflate, br"]}
    request = {"remote_ip": "10.0.0.1", "remote_port": "41342", "client_ip": client, "proto": "HTTP/2.0"}
    request |= {"method": "GET", "host": host, "uri": target, "headers": headers}
    head = {"level": "info", "ts": at, "logger": "http.log.access", "msg": "handled request", "request": request}
    reply = {"Server": ["Caddy"], "Content-Type": ["text/html; charset=utf-8"]}
    return _json(head | {"bytes_read": 0, "duration": 0.0009, "size": 5120, "status": status, "resp_headers": reply})


def cloudflare(at, target, agent=BING, client="192.0.2.1", host="example.com", status=200):
    request = {"ClientIP": client, "ClientRequestHost": host, "ClientRequestMethod": "GET", "ClientRequestURI": target}
    edge = {"EdgeResponseStatus": status, "EdgeStartTimestamp": int(at * 1e9), "RayID": "3a6050bcbe121a87"}
    return _json(request | {"ClientRequestUserAgent": agent} | edge)


def cloudfront(at, target, agent=BING, client="192.0.2.1", host="example.com", status=200):
    path, _, query = quote(target, safe="/?=&").partition("?")
    time = datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%d\t%H:%M:%S")
    request = [client, "GET", "d111.cloudfront.net", path, status, "-", quote(agent, safe="/();:+,"), query or "-"]
    return "\t".join(map(str, [time, "LAX1", 5120, *request, "-", "Hit", "SOX4xwn4XV6Q4rgb==", host, "https"])) + "\n"


def cloudfront_json(*request, **more):
    names = CLOUDFRONT_HEADER.split()[3:]
    return _json(dict(zip(names, cloudfront(*request, **more).split(), strict=True)))


def traefik(at, target, agent=BING, client="192.0.2.1", host="example.com", status=200):
    request = {"ClientHost": client, "DownstreamStatus": status, "RequestHost": host, "RequestPath": target}
    time = f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%S.%f}000Z"
    return _json(request | {"StartUTC": time, "request_User-Agent": agent})


FORMATS = [combined, vhost_combined, caddy, cloudflare, cloudfront, cloudfront_json, traefik]
