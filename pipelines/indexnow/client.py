"""The two requests of IndexNow: fetch the key file, and post a batch."""

import json
import re
import ssl
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from time import monotonic
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import HTTPError

from indexwhen.pipelines.indexnow.protocol import USER_AGENT, Account
from indexwhen.pipelines.site import Site, host_of, origin_of, resolve

_TIMEOUT = 20
_MOST_BYTES = 4096  # Keys and error bodies are short.
_MOST_REDIRECTS = 3
_WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|!--)", re.I)


@dataclass(frozen=True)
class Reply:
    status: int | None  # None if there was no answer.
    text: str = ""
    retry_after: str | None = None
    location: str | None = None

    @property
    def is_web_page(self) -> bool:
        """A home page or a proxy's login form answers a POST with 200 too, and passes nothing on."""
        return self.status in (200, 202) and bool(_WEB_PAGE.match(self.text))

    @property
    def error_code(self) -> str:
        try:
            return str(json.loads(self.text)["errorCode"])[:100]
        except (ValueError, LookupError, TypeError, RecursionError):
            return ""

    def __str__(self) -> str:
        if self.is_web_page:
            return f"{self.status} with a web page"
        return f"{self.status} {self.error_code}".strip() if self.status else f"no answer ({self.text})"


@dataclass(frozen=True)
class KeyFault:
    message: str
    passing: bool = False  # The site failed to answer, which says nothing about the key.


def check_key_file(account: Account, page: str) -> KeyFault | None:
    """Engines answer 202 before they look for the key, so a wrong file would lose URLs silently."""
    url = first = account.key_url(page)
    for _ in range(_MOST_REDIRECTS + 1):
        is_own = host_of(url) == account.headers_host and url.startswith(("https://", origin_of(first)))
        reply = _request("GET", url, account.headers if is_own else {})
        onward = reply.location and resolve(url, reply.location)
        if not onward or not Site(first).has_host(onward):
            break
        url = onward
    if reply.status == 200 and reply.text.strip() == account.key:
        return None
    if reply.status is None or reply.status == 429 or reply.status >= 500:
        return KeyFault(f"The key file {first} could not be checked: {reply}.", passing=True)
    if reply.status == 200 and "\0" in reply.text and account.key and account.key in reply.text.replace("\0", ""):
        return KeyFault(f"The key file {first} is saved as UTF-16, which engines do not read: save it as UTF-8.")
    found = "does not hold just the key" if reply.status == 200 else f"answers {reply.status}"
    return KeyFault(f"The key file {first} {found}: publish a text file there that holds the key and needs no login.")


def submit(account: Account, urls: Sequence[str]) -> Reply:
    """Post URLs that share a host."""
    batch = {"host": urlsplit(urls[0]).hostname, "key": account.key, "urlList": list(urls)}
    if account.key_location:
        batch["keyLocation"] = account.key_url(urls[0])
    return _request("POST", account.endpoint, {"Content-Type": "application/json; charset=utf-8"}, json.dumps(batch))


def _request(method: str, url: str, headers: dict[str, str], body: str | None = None) -> Reply:
    headers = {"User-Agent": USER_AGENT, **headers}
    trusted = ssl.get_default_verify_paths().cafile or True  # The authorities that the crawl trusts.
    try:
        with closing(_NoRedirects()) as session:
            session.auth = lambda request: request  # Or requests would send a login from ~/.netrc.
            response = session.request(
                method, url, headers=headers, data=body, timeout=_TIMEOUT, stream=True, verify=trusted
            )
            with response:
                text = _read(response).decode("utf-8-sig", "replace")
    except (requests.RequestException, HTTPError, ValueError) as error:
        return Reply(None, "timed out" if isinstance(error, requests.Timeout) else type(error).__name__)
    location = response.headers["Location"] if response.is_redirect else None
    return Reply(response.status_code, text, response.headers.get("Retry-After"), location)


def _read(response: requests.Response) -> bytes:
    """The start of a body, however long or slow it is."""
    deadline, body = monotonic() + _TIMEOUT, b""
    while len(body) < _MOST_BYTES and monotonic() < deadline:
        if not (chunk := response.raw.read1(_MOST_BYTES, decode_content=True)):
            break
        body += chunk
    return body


class _NoRedirects(requests.Session):
    """With `allow_redirects=False`, requests would still read the whole of a redirect's body."""

    def get_redirect_target(self, resp: requests.Response) -> None:
        return None
