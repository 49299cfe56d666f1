"""What a reply tells search engines, and how that differs from before."""

from collections.abc import Mapping

from indexwhen.pipelines.items import Visit
from indexwhen.pipelines.values.outcomes import SIGNALS
from indexwhen.pipelines.verdict.life import PERMANENT_REDIRECTS

_LONGEST = 4000  # Characters of one signal.


def signals_of(visit: Visit, known: Mapping[str, str], *, is_page: bool) -> dict[str, str]:
    """What the reply does not show stays as it is `known`. Markup counts only if it `is_page`, and not a wall."""
    onward = visit.location if visit.status in PERMANENT_REDIRECTS else (visit.location or "").partition("?")[0]
    shown = {"status": f"{visit.status} to {onward}" if onward else str(visit.status)}
    if visit.examined and is_page:
        shown |= {
            "robots_header": visit.robots,
            "canonical_header": visit.canonical or "",
            "closed_to_header": visit.closed_to,
        }
        if markup := visit.examined.signals:
            shown |= {
                "robots": markup.robots,
                "canonical": visit.examined.canonical or "",
                "title": markup.title,
                "description": markup.description,
                "hreflang": ", ".join(f"{language} {url}" for language, url in markup.hreflang),
                "structured_data": ", ".join(markup.types),
                "closed_to": markup.closed_to,
                "read": "yes",
                "read_closed_to": "yes",
            }
    return {name: value[:_LONGEST] for name, value in {**known, **shown}.items() if value}


def changes_between(old: Mapping[str, str], new: Mapping[str, str]) -> list[tuple[str, str, str]]:
    """Each signal's name, with its two values. What is read for the first time is no change."""
    names: tuple[str, ...] = SIGNALS if "read" in old else ("status",) if old else ()
    names += ("closed_to",) * ("read_closed_to" in old)
    pairs = ((name, _value(old, name), _value(new, name)) for name in names)
    return [each for each in pairs if each[1] != each[2]]


def values_of(signals: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name in SIGNALS if (value := _value(signals, name))}


def _value(signals: Mapping[str, str], name: str) -> str:
    return ", ".join(dict.fromkeys(filter(None, (signals.get(name), signals.get(f"{name}_header")))))
