"""One delivery of a webhook, and what a sender can make of it."""

import hmac
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import parse_qs, quote

from indexwhen.pipelines.store.triggers import WHATEVER_LEFT, PageEvent


class Deploy(NamedTuple):
    """A deploy that went live."""

    delivery: str  # The same when the sender repeats it; empty if that cannot be told.
    projects: tuple[str, ...] = ()  # Each name or id by which the `project` setting may know it.
    commit: str = ""  # Or else the deploy's own id.


class PagesNamed(NamedTuple):
    """Pages that a CMS has published, changed or removed."""

    events: tuple[PageEvent, ...]
    delivery: str = ""


class Ignored(NamedTuple):
    reason: str  # It is logged, so it quotes nothing of the payload.
    is_mistake: bool = False  # The sender is the user's own script, which should fail.


Announced = Deploy | PagesNamed | Ignored


NO_DEPLOY = Ignored("it is not a deploy event")
NOT_SUCCEEDED = Ignored("the deploy has not succeeded")
OTHER_ENVIRONMENT = Ignored("the `environment` setting does not name its environment")
NO_PAGE = Ignored("it is not about a page")
OTHER_BRANCH = Ignored("the `branch` setting does not name its branch")


@dataclass(frozen=True)
class Payload:
    """JSON of any shape: what is missing, or of another type, reads as empty."""

    value: object

    def __getitem__(self, name: str) -> "Payload":
        return Payload(self.value.get(name) if isinstance(self.value, dict) else None)

    @property
    def text(self) -> str:
        return str(self.value) if isinstance(self.value, str | int) else ""

    @property
    def items(self) -> list["Payload"]:
        return list(map(Payload, self.value)) if isinstance(self.value, list) else []


@dataclass(frozen=True)
class Hook:
    headers: Mapping[str, str]  # Found by their names in lower case.
    body: bytes

    def header(self, name: str) -> str:
        return self.headers.get(name, "")

    @cached_property
    def payload(self) -> Payload:
        """Read it only once the signature is known to be good."""
        try:
            # GitHub's default is a form, with the JSON in one field.
            form = parse_qs(self.body.decode()) if self.body.startswith(b"payload=") else None
            return Payload(json.loads(form["payload"][0] if form else self.body))
        except (ValueError, KeyError, RecursionError):
            return Payload(None)


def is_among(name: str, names: Iterable[str]) -> bool:
    return name.casefold() in map(str.casefold, names)


def fits(name: str, patterns: Iterable[str]) -> bool:
    """Shell patterns, in any letter case. A name with brackets also fits itself."""
    return is_among(name, patterns) or any(fnmatchcase(name.casefold(), each.casefold()) for each in patterns)


def is_live_ref(name: str, branches: Iterable[str], *, is_tag: bool) -> bool:
    return fits(name, branches) or (is_tag and fits(f"refs/tags/{name}", branches))


def is_same(given: str, expected: str) -> bool:
    """In a time that tells nothing of a secret, not even its length. A header may hold any bytes."""
    return hmac.compare_digest(*(sha256(text.encode(errors="surrogatepass")).digest() for text in (given, expected)))


def signature(message: bytes, secret: str, algorithm: str = "sha256") -> bytes:
    return hmac.digest(secret.encode(errors="surrogateescape"), message, algorithm)


def by_slug(slug: str) -> str:
    """Stands for the pages whose address ends so, where a payload gives no more."""
    return f"*/{quote(slug, safe='%', errors='replace')}" if slug else WHATEVER_LEFT
