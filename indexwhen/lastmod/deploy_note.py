"""What a deploy leaves in its sitemaps for the next `stamp`, which may run on a machine that has kept nothing.

It is a comment at the end of each file, packed so that nothing takes its addresses for entries.
"""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from indexwhen.crawler.sitemaps.compression import expand
from indexwhen.lastmod.files import compressed
from indexwhen.lastmod.plan_file import PlannedCause, PlannedChange, records_in
from indexwhen.pipelines.values.outcomes import SENT_OUTCOMES, Outcome
from indexwhen.pipelines.values.site import Site, normal_url

RECORD = re.compile(rb"\s?<!-- Deployed with indexwhen ([A-Za-z0-9+/=]*) -->")

_HALF = 8  # Hexadecimal digits.


def token(url: str, version: str) -> str:
    """Stands for one version of one page. Its first half stands for the page."""
    return "".join(blake2b(text.encode(), digest_size=_HALF // 2).hexdigest() for text in (url, version))


class Unsent(NamedTuple):
    """A change that was planned. The deploy comes before the sending, so it cannot say how that went."""

    outcome: Outcome
    at: float  # Of the plan that first had it.
    replaced: str = ""  # The token of the version before.


@dataclass
class Record:
    at: float
    rules: str  # Versions compare only under the same rules.
    versions: set[str] = field(default_factory=set)  # A token for each page of the build.
    unsent: dict[str, Unsent] = field(default_factory=dict)
    elsewhere: set[str] = field(default_factory=set)  # Listed pages that a server renders, so the folder lacks them.
    held: list[PlannedChange] = field(default_factory=list)  # They outlive later deploys, until they are answered.
    causes: list[PlannedCause] = field(default_factory=list)

    def outdated(self, tokens: Mapping[str, str]) -> list[str]:
        """The URLs of which another version was deployed."""
        pages = {each[:_HALF] for each in self.versions}
        return [url for url, each in tokens.items() if each[:_HALF] in pages and each not in self.versions]

    def comment(self) -> bytes:
        parts = (self.at, self.rules, "".join(sorted(self.versions)), self.unsent, sorted(self.elsewhere))
        holds = ([*map(vars, self.held)], [*map(vars, self.causes)]) if self.held else ()
        packed = compressed(json.dumps((*parts, *holds), sort_keys=True).encode(), ".gz")
        return b"\n<!-- Deployed with indexwhen %s -->" % b64encode(packed)


def record_in(bodies: Iterable[bytes], site: Site) -> Record | None:
    """The newest deploy's, put together from its sitemaps."""
    records = [record for body in bodies if (record := _read(body, site))]
    if not records:
        return None
    newest = max(records, key=lambda each: each.at)
    for each in records:
        if each.at == newest.at and each is not newest:
            newest.versions |= each.versions
            newest.unsent |= each.unsent
            newest.elsewhere |= each.elsewhere
            newest.held += each.held
            newest.causes += each.causes
    return newest


def _read(body: bytes, site: Site) -> Record | None:
    found = RECORD.search(expand(body).data)
    if not found:
        return None
    try:
        at, rules, versions, unsent, elsewhere, *holds = json.loads(expand(b64decode(found[1])).data)
        held, causes = holds or ([], [])
        return Record(
            float(at),
            str(rules),
            set(re.findall(f".{{{_HALF * 2}}}", versions)),
            {
                url: Unsent(Outcome(outcome), float(since), str(replaced))
                for url, (outcome, since, replaced) in dict(unsent).items()
                if normal_url(url) == url and site.has_page(url)
            },
            set(map(str, elsewhere)),
            [
                each
                for each in records_in(PlannedChange, held)
                if normal_url(each.url) == each.url
                and site.has_page(each.url)
                and each.outcome in SENT_OUTCOMES
                and not each.fate
            ],
            records_in(PlannedCause, causes),
        )
    except (ValueError, TypeError, RecursionError, OverflowError):
        return None
