"""Every request that is no part of a crawl: whom it trusts, where it may be redirected, and how much is read."""

import os
import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from time import monotonic
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_auth_from_url
from urllib3.exceptions import HTTPError

from indexwhen.pipelines.delivery.protocol import USER_AGENT
from indexwhen.pipelines.values.proxies import bypasses_proxy
from indexwhen.pipelines.values.site import resolve

TIMEOUT = 20
_MOST_REDIRECTS = 4


@dataclass(frozen=True)
class Answer:
    status: int | None  # None if there was no answer, and then `text` says why.
    text: str = ""
    retry_after: str | None = None

    @property
    def is_success(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def is_passing(self) -> bool:
        """Whether a later try may succeed with nothing mended."""
        return self.status is None or self.status in (408, 429) or self.status >= 500

    def __str__(self) -> str:
        return str(self.status or f"no answer ({self.text})")


class _AllAuthorities(HTTPAdapter):
    """Trusts the public authorities as well as the system's and SSL_CERT_FILE's. `verify` can name only one file."""

    @cached_property
    def _context(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
        return context

    def build_connection_pool_key_attributes(self, *arguments: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **named)
        return host, {**pool, "ssl_context": self._context}


class WebClient(requests.Session):
    """It follows a redirect only to an address that `follows` allows."""

    def __init__(self, follows: Callable[[str], bool] = lambda url: False) -> None:
        super().__init__()
        self.mount("https://", _AllAuthorities())
        self.headers["User-Agent"] = USER_AGENT
        self.max_redirects = _MOST_REDIRECTS
        self.auth = lambda request: request  # Or requests would send a login from ~/.netrc.
        self._follows = follows

    def ask(
        self, method: str, url: str, headers: Mapping[str, str] | None = None, body: str = "", most_bytes: int = 4096
    ) -> Answer:
        """It never raises. An error is named by its kind alone, since its text has the address, which may be secret."""
        try:
            login = get_auth_from_url(url)
            auth = login if any(login) else None
            with self.request(method, url, data=body, headers=headers, auth=auth, timeout=TIMEOUT, stream=True) as got:
                text = _read(got, most_bytes).decode("utf-8-sig", "replace")
        except requests.TooManyRedirects as error:
            return Answer(getattr(error.response, "status_code", None))
        except (OSError, HTTPError, ValueError) as error:
            return Answer(None, "timed out" if isinstance(error, requests.Timeout) else type(error).__name__)
        return Answer(got.status_code, text, got.headers.get("Retry-After"))

    def merge_environment_settings(self, *arguments: Any, **named: Any) -> Any:
        """REQUESTS_CA_BUNDLE adds authorities too. It may be left over from another program, and name no file."""
        settings = super().merge_environment_settings(*arguments, **named)
        return settings if os.access(str(settings["verify"]), os.R_OK) else {**settings, "verify": True}

    def send(self, request: requests.PreparedRequest, **named: Any) -> requests.Response:
        """requests misses some forms of `no_proxy`, such as an IP address with a port."""
        if bypasses_proxy(str(request.url)):
            named["proxies"] = {}
            request.headers.pop("Proxy-Authorization", None)
        return super().send(request, **named)

    def get_redirect_target(self, resp: requests.Response) -> str | None:
        location = super().get_redirect_target(resp)
        onward = location and resolve(resp.url, location)
        if not (onward and self._follows(onward)):
            return None
        resp.close()  # Or requests would read the whole of its body, which may be endless.
        return onward

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        """As requests does, less its look in ~/.netrc."""
        if self.should_strip_auth(response.url, str(prepared_request.url)):  # type: ignore[no-untyped-call]
            prepared_request.headers.pop("Authorization", None)


def _read(response: requests.Response, most_bytes: int) -> bytes:
    """The start of a body, however long or slow it is."""
    deadline, body = monotonic() + TIMEOUT, b""
    while len(body) < most_bytes and monotonic() < deadline:
        if not (chunk := response.raw.read1(most_bytes, decode_content=True)):
            break
        body += chunk
    return body
