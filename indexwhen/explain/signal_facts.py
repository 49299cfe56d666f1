"""When what engines read of a page changed, and robots.txt, and from what."""

from dataclasses import dataclass
from datetime import datetime

from indexwhen.explain.edit_marks import Piece, word_diff
from indexwhen.pipelines.store.past_causes import PastCauses, SignalRow
from indexwhen.pipelines.store.rows import Span, moment

_RULES = 10  # Of those removed, and of those added.
_LONGEST = 300  # Characters of a value or a rule.


@dataclass(frozen=True)
class SignalChange:
    at: datetime
    url: str
    name: str
    old: str
    new: str
    pages: int  # Whose signal of this name changed in that run; `url` is one of them.

    @property
    def label(self) -> str:
        return label_of(self.name)

    @property
    def diff(self) -> list[Piece]:
        return word_diff(self.old[:_LONGEST] or "(none)", self.new[:_LONGEST] or "(none)")


@dataclass(frozen=True)
class RobotsChange:
    at: datetime
    removed: list[str]
    added: list[str]
    more: int  # The rules that are left out of those two.

    @property
    def diff(self) -> list[Piece]:
        rules = [Piece("removed", rule) for rule in self.removed] + [Piece("added", rule) for rule in self.added]
        rules += [Piece("same", f"and {self.more:,} more")] if self.more else []
        lines = rules or [Piece("same", "The same rules, in another order.")]
        return [piece for line in lines for piece in (Piece("same", "\n"), line)][1:]


def label_of(name: str) -> str:
    return {"robots": "robots rules", "closed_to": "noindex for one engine"}.get(name, name.replace("_", " "))


def signal_changes(rows: list[SignalRow]) -> list[SignalChange]:
    return [SignalChange(moment(row.at), *row[1:]) for row in rows]


def robots_changes(past_causes: PastCauses, span: Span, most: int) -> list[RobotsChange]:
    return [robots_change(moment(at), old, new) for at, old, new in past_causes.robots_changes(span, most)]


def robots_change(at: datetime, old: str, new: str) -> RobotsChange:
    before, after = _rules(old), _rules(new)
    removed, added = [rule for rule in before if rule not in after], [rule for rule in after if rule not in before]
    return RobotsChange(at, removed[:_RULES], added[:_RULES], len(removed[_RULES:]) + len(added[_RULES:]))


def _rules(text: str) -> dict[str, None]:
    """Each line with the crawlers that it is for, since moving it to another group changes its meaning."""
    rules: dict[str, None] = {}
    agents, is_naming = "", False
    for line in text.removeprefix("\ufeff").splitlines():
        field, _, value = (part.strip() for part in line.partition("#")[0].partition(":"))
        if field.lower() == "user-agent":
            agents, is_naming = (f"{agents}, {value}" if is_naming else value)[:_LONGEST], True
        elif field.lower() == "sitemap":
            rules[f"{field}: {value}"[:_LONGEST]] = None
        elif field:
            rules[f"{f'{field}: {value}'.strip()[:_LONGEST]} (for {agents or 'nobody'})"], is_naming = None, False
    return rules
