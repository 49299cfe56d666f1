"""The Search Console API, as its discovery document describes it."""

import json
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from indexwhen.pipelines.delivery import web
from indexwhen.pipelines.delivery.codes import Setback
from indexwhen.pipelines.values.dates import parse_date
from indexwhen.pipelines.values.errors import IndexwhenError
from indexwhen.pipelines.values.reasons import Reason

SCOPE = "https://www.googleapis.com/auth/webmasters"

_MAY_SUBMIT = ("siteowner", "sitefulluser")  # The discovery document writes SITE_OWNER, and the reference siteOwner.
_MOST_BYTES = 5_000_000


class GoogleError(IndexwhenError):
    def __init__(self, reason: Reason, answer: web.Answer | None = None) -> None:
        super().__init__(reason)
        self.setback, self.answer = reason, answer


class SearchConsole:
    """The property that covers `page`. Everything here asks Google, and may raise `GoogleError`."""

    def __init__(self, endpoint: str, key_file: Path, page: str) -> None:
        self._endpoint = endpoint.rstrip("/")
        self.email, self._token = _log_in(key_file)
        allowed = [
            str(each.get("siteUrl"))
            for each in _records(self._call("GET", "webmasters/v3/sites"), "siteEntry")
            if str(each.get("permissionLevel")).lower().replace("_", "") in _MAY_SUBMIT
        ]
        if not (covering := [each for each in allowed if _covers(each, page)]):
            raise GoogleError(Setback.GOOGLE_NO_PROPERTY(email=self.email, site=page))
        # The widest is the likeliest to hold the sitemap too.
        self.property = min(covering, key=lambda each: ("://" in each, len(each)))
        self._sitemaps = f"webmasters/v3/sites/{quote(self.property, safe='')}/sitemaps"

    def covers(self, url: str) -> bool:
        return _covers(self.property, url)

    def sitemaps(self) -> dict[str, float]:
        """Those that were submitted before, each with the last time."""
        listed = _records(self._call("GET", self._sitemaps), "sitemap")
        return {str(each["path"]): _moment(each.get("lastSubmitted")) for each in listed if "path" in each}

    def submit(self, sitemap: str) -> None:
        self._call("PUT", f"{self._sitemaps}/{quote(sitemap, safe='')}")

    def last_crawl(self, url: str) -> float:
        """0 if there was none."""
        found = self._call("POST", "v1/urlInspection/index:inspect", {"inspectionUrl": url, "siteUrl": self.property})
        try:
            return _moment(found["inspectionResult"]["indexStatusResult"]["lastCrawlTime"])
        except (LookupError, TypeError):
            return 0

    def _call(self, method: str, path: str, request: dict[str, str] | None = None) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._token}"} | ({"Content-Type": "application/json"} if request else {})
        with web.WebClient() as client:
            body = json.dumps(request) if request else ""
            answer = client.ask(method, f"{self._endpoint}/{path}", headers, body, _MOST_BYTES)
        try:
            content = dict(json.loads(answer.text or "{}"))
        except (ValueError, TypeError, RecursionError):
            content = {"error": None}
        if answer.is_success and "error" not in content:
            return content
        if answer.status is None:
            raise GoogleError(Setback.RECEIVER_SILENT(receiver="Google", reply=answer), answer)
        error = content.get("error")
        words = str(error.get("message", ""))[:300] if isinstance(error, dict) else ""
        code = Setback.RECEIVER_DECLINED if answer.is_passing else Setback.RECEIVER_MISSET
        raise GoogleError(code(receiver="Google", reply=f"{answer} ({words})" if words else answer), answer)


def _log_in(key_file: Path) -> tuple[str, str]:
    """The service account's address, and a token."""
    try:
        from google.auth.exceptions import GoogleAuthError
        from google.auth.transport.requests import Request
        from google.oauth2.service_account import Credentials
    except ImportError:
        raise GoogleError(Setback.GOOGLE_EXTRA_MISSING()) from None
    try:
        account: Any = Credentials.from_service_account_info(json.loads(key_file.read_bytes()), scopes=[SCOPE])  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, AttributeError, RecursionError) as error:
        why = getattr(error, "strerror", "it has no usable private_key, client_email and token_uri")
        raise GoogleError(Setback.GOOGLE_KEY_UNUSABLE(file=key_file, why=why)) from None
    try:
        with web.WebClient() as client:
            account.refresh(partial(Request(client), timeout=web.TIMEOUT))
    except (GoogleAuthError, ValueError, TypeError, AttributeError) as error:
        why = type(error.__cause__).__name__ if isinstance(error.__cause__, OSError) else str(error.args[0])[:200]
        raise GoogleError(Setback.GOOGLE_LOGIN_FAILED(email=account.service_account_email, why=why)) from None
    return account.service_account_email, account.token


def _records(content: dict[str, Any], name: str) -> list[dict[str, Any]]:
    """Google leaves an empty list out."""
    found = content.get(name)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def _moment(written: object) -> float:
    return date.timestamp() if (date := parse_date(str(written))) else 0


def _covers(site_url: str, url: str) -> bool:
    if site_url.startswith("sc-domain:"):
        return f".{urlsplit(url).hostname}".endswith(f".{site_url.removeprefix('sc-domain:')}")
    return url.startswith(site_url)
