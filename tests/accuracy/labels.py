"""Which commits of a site's repository were deploys, and which pages really changed in each."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

KEPT = Path(__file__).parent / "labels"


class Unusable(Exception):
    """The labels or the clones are not as a replay needs them."""


@dataclass(frozen=True)
class Deploy:
    commit: str
    changed: list = ()  # Paths, without percent-encoding, that were edited, added or deleted.
    debatable: list = ()  # Paths that count neither way.
    note: str = ""


@dataclass(frozen=True)
class Site:
    name: str
    repository: str  # OWNER/NAME on GitHub.
    about: str
    origin: str  # The address that the pages call their own.
    deploys: list  # The first is the baseline.
    root: str = ""  # The repository's folder that is served.
    sitemap: str = ""
    ending: str = "/index.html"  # Without a sitemap, every page whose name ends so is listed.

    @classmethod
    def read(cls, file):
        try:
            fields = tomllib.loads(file.read_text(encoding="utf-8-sig"))
            deploys = [Deploy(**each) for each in fields.pop("deploys", [])]
            site = cls(name=file.stem, deploys=deploys, **fields)
        except (OSError, ValueError, TypeError) as error:
            raise Unusable(f"{file} holds no labels: {error}") from error
        if len(deploys) < 2:
            raise Unusable(f"{file} must name two deploys or more")
        return site
