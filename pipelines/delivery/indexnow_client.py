"""The two requests of IndexNow: fetch the key file, and post a batch."""

import json
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from urllib.parse import urlsplit

from requests import PreparedRequest, Response

from indexwhen.pipelines.delivery.codes import Setback
from indexwhen.pipelines.delivery.protocol import Account
from indexwhen.pipelines.delivery.web import Answer, WebClient
from indexwhen.pipelines.values.reasons import Reason
from indexwhen.pipelines.values.site import Site, host_of, origin_of

_WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|!--)", re.I)


class EngineAnswer(Answer):
    @property
    def is_web_page(self) -> bool:
        """A home page or a proxy's login form answers a POST with 200 too, and passes nothing on."""
        return self.status in (200, 202) and bool(_WEB_PAGE.match(self.text))

    @property
    def is_success(self) -> bool:
        return self.status in (200, 202) and not self.is_web_page

    @property
    def error_code(self) -> str:
        try:
            return str(json.loads(self.text)["errorCode"])[:100]
        except (ValueError, LookupError, TypeError, RecursionError):
            return ""

    def __str__(self) -> str:
        return f"{super().__str__()} {'with a web page' if self.is_web_page else self.error_code}".strip()


@dataclass(frozen=True)
class KeyFault:
    reason: Reason

    @property
    def message(self) -> str:
        return str(self.reason)

    @property
    def passing(self) -> bool:
        """The site failed to answer, which says nothing about the key."""
        return self.reason.code is Setback.KEY_FILE_UNCHECKED


class _KeyFileClient(WebClient):
    """It stays on the site, and sends the `header` setting only to the site's own host, and never in the clear."""

    def __init__(self, account: Account, url: str) -> None:
        super().__init__(follows=Site(url).has_host)
        self._account, self._origin = account, origin_of(url)

    def headers_for(self, url: str) -> dict[str, str]:
        is_own = host_of(url) == self._account.headers_host and url.startswith(("https://", self._origin))
        return self._account.headers if is_own else {}

    def rebuild_auth(self, prepared_request: PreparedRequest, response: Response) -> None:
        for name in self._account.headers:
            prepared_request.headers.pop(name, None)
        prepared_request.headers.update(self.headers_for(str(prepared_request.url)))


def check_key_file(account: Account, page: str) -> KeyFault | None:
    """Engines answer 202 before they look for the key, so a wrong file would lose URLs silently."""
    url = account.key_url(page)
    with _KeyFileClient(account, url) as client:
        reply = client.ask("GET", url, client.headers_for(url))
    if reply.status == 200 and reply.text.strip() == account.key:
        return None
    if reply.is_passing:
        return KeyFault(Setback.KEY_FILE_UNCHECKED(url=url, reply=reply))
    if reply.status == 200 and "\0" in reply.text and account.key and account.key in reply.text.replace("\0", ""):
        return KeyFault(Setback.KEY_FILE_UTF16(url=url))
    found = "does not hold just the key" if reply.status == 200 else f"answers {reply.status}"
    return KeyFault(Setback.KEY_FILE_WRONG(url=url, found=found))


def submit(account: Account, urls: Sequence[str]) -> EngineAnswer:
    """Post URLs that share a host."""
    batch = {"host": urlsplit(urls[0]).hostname, "key": account.key, "urlList": list(urls)}
    if account.key_location:
        batch["keyLocation"] = account.key_url(urls[0])
    with WebClient() as client:
        headers = {"Content-Type": "application/json; charset=utf-8"}
        return EngineAnswer(*astuple(client.ask("POST", account.endpoint, headers, json.dumps(batch))))
