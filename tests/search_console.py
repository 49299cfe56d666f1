"""A loopback stand-in for Google's token service and Search Console API, after its discovery document."""

import json
import re
from functools import cache
from urllib.parse import parse_qs, unquote

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import jwt

from tests.rig import Reply, Server

EMAIL, TOKEN = "indexwhen@project.example", "a-token-for-an-hour"
_PEM = serialization.Encoding.PEM
_SITEMAPS = re.compile(r"/webmasters/v3/sites/([\w%.~-]+)/sitemaps(?:/([\w%.~-]+))?")  # Both are fully encoded.


@cache
def _private_key():
    return rsa.generate_private_key(65537, 2048)


def reply(content, status=200):
    return Reply(json.dumps(content), status, {"Content-Type": "application/json; charset=UTF-8"})


def refusal(status, message):
    return reply({"error": {"code": status, "message": message}}, status)


class SearchConsoleStandIn(Server):
    """`fault` may answer a request in its place."""

    def __init__(self, folder, site):
        super().__init__(lambda request: self.fault(request) or self._answer(request))
        self.properties, self.crawled, self.listed = {site: "siteFullUser"}, {}, []
        self.submitted, self.inspected = [], []
        self.fault = lambda request: None
        pem = _private_key().private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        key = {"type": "service_account", "client_email": EMAIL, "private_key": pem.decode()}
        self.key_file = folder / "google.json"
        self.key_file.write_text(json.dumps(key | {"token_uri": f"{self.url}/token"}))

    def _answer(self, request):
        if request.path == "/token":
            (assertion,) = parse_qs(request.body.decode())["assertion"]
            public = _private_key().public_key()
            claims = jwt.decode(assertion, public.public_bytes(_PEM, serialization.PublicFormat.SubjectPublicKeyInfo))
            assert (claims["iss"], claims["scope"]) == (EMAIL, "https://www.googleapis.com/auth/webmasters")
            return reply({"access_token": TOKEN, "expires_in": 3599, "token_type": "Bearer"})
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return refusal(401, "Request had invalid authentication credentials.")
        if (request.method, request.path) == ("GET", "/webmasters/v3/sites"):
            entries = [{"siteUrl": url, "permissionLevel": level} for url, level in self.properties.items()]
            return reply({"siteEntry": entries} if entries else {})
        if (request.method, request.path) == ("POST", "/v1/urlInspection/index:inspect"):
            return self._inspect(**json.loads(request.body))
        if (found := _SITEMAPS.fullmatch(request.path)) and unquote(found[1]) in self.properties:
            if request.method == "PUT" and found[2] and not request.body:
                self.submitted.append((unquote(found[1]), unquote(found[2])))
                return Reply(status=204)
            if request.method == "GET" and not found[2]:
                return reply({"sitemap": self.listed} if self.listed else {})
        return refusal(404, "Not found.")

    def _inspect(self, inspectionUrl, siteUrl):
        if siteUrl not in self.properties:
            return refusal(403, "You do not own this site, or the inspected URL is not part of this property.")
        self.inspected.append(inspectionUrl)
        crawl = {"lastCrawlTime": self.crawled[inspectionUrl]} if inspectionUrl in self.crawled else {}
        return reply({"inspectionResult": {"indexStatusResult": {"verdict": "PASS" if crawl else "NEUTRAL"} | crawl}})
