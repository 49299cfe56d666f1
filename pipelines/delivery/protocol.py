"""Keys, endpoints and replies, as IndexNow defines them."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from indexwhen.pipelines.values.dates import parse_date
from indexwhen.pipelines.values.site import host_of, origin_of, path_of

BATCH_LIMIT = 10_000
KEY = re.compile(r"[A-Za-z0-9-]{8,128}")
GOOGLE_ENDPOINT = "https://searchconsole.googleapis.com/"
USER_AGENT = "Mozilla/5.0 (compatible; indexwhen)"

# Every engine passes submissions on to the others, so one is enough.
ENGINES = {
    "indexnow": "https://api.indexnow.org/indexnow",
    "bing": "https://www.bing.com/indexnow",
    "yandex": "https://yandex.com/indexnow",
    "naver": "https://searchadvisor.naver.com/indexnow",
    "seznam": "https://search.seznam.cz/indexnow",
    "yep": "https://indexnow.yep.com/indexnow",
    "amazon": "https://indexnow.amazonbot.amazon/indexnow",
}


class Receiver(StrEnum):
    INDEXNOW = "indexnow"
    ON_CHANGE = "on_change"
    GOOGLE = "google"


@dataclass(frozen=True)
class Account:
    """Where a site's changes are sent, and with which key."""

    endpoint: str
    key: str | None = field(repr=False)
    key_location: str | None = field(repr=False)
    resend_after: float
    headers: dict[str, str] = field(default_factory=dict, repr=False)  # For the key file, by the site's host.
    headers_host: str = ""
    follow_up: bool = False
    on_change: str | None = field(default=None, repr=False)
    on_change_secret: str | None = field(default=None, repr=False)
    google_key: Path | None = None
    google_endpoint: str = GOOGLE_ENDPOINT

    @property
    def receivers(self) -> tuple[Receiver, ...]:
        """Those that are set up."""
        settings = {Receiver.INDEXNOW: self.key, Receiver.ON_CHANGE: self.on_change, Receiver.GOOGLE: self.google_key}
        return tuple(receiver for receiver, setting in settings.items() if setting)

    def key_url(self, page: str) -> str:
        """The key file that must vouch for a page. It is always on the page's own host."""
        if self.key_location is None:
            return f"{origin_of(page)}/{self.key}.txt"
        if "://" in self.key_location and host_of(self.key_location) == host_of(page):
            return self.key_location
        return origin_of(page) + (path_of(self.key_location) if "://" in self.key_location else self.key_location)

    def covers(self, page: str) -> bool:
        """A key file speaks only for its own folder."""
        return path_of(page).startswith(path_of(self.key_url(page)).partition("?")[0].rpartition("/")[0] + "/")


def retry_after(header: str | None, now: float) -> float | None:
    """The seconds to wait that a `Retry-After` asks for, as a number or a date."""
    text = (header or "").strip()
    if re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]+)?", text):
        return float(text)
    moment = parse_date(text)
    return max(0.0, (moment - datetime.fromtimestamp(now, UTC)).total_seconds()) if moment else None
