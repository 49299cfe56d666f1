"""Robots rules, from meta tags and X-Robots-Tag headers. One engine's rules say nothing to the others."""

from collections.abc import Iterable, Iterator

EVERYONE = "robots"
# The engines that take part in IndexNow, each with the names that it answers to.
_ENGINES = (
    {"bingbot", "msnbot"},
    {"yandex", "yandexbot"},
    {"seznambot"},
    {"yeti"},
    {"yepbot", "ahrefsbot"},
    {"amazonbot"},
)
CRAWLERS = {EVERYONE}.union(*_ENGINES)
_RULES_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


def binding_rules(lines: Iterable[str]) -> list[str]:
    """The rules that hold for every engine, sorted. A line is a header's, or a meta tag as `name: content`."""
    given = [rule for line in lines for rule in _rules(line)]
    for_each = ({rule for name, rule in given if name == EVERYONE or name in names} for names in _ENGINES)
    return sorted(set.intersection(*for_each)) if given else []


def _rules(line: str) -> Iterator[tuple[str, str]]:
    """Each rule with the crawler that it is for. A `crawler:` prefix holds until the next one."""
    crawler = EVERYONE
    for rule in line.lower().replace(";", ",").split(","):
        name, colon, rest = rule.strip().partition(":")
        if colon and name.strip() not in _RULES_WITH_A_VALUE and not name[:1].isdigit():
            crawler, rule = name.strip(), rest
        for word in ["".join(rule.split())] if ":" in rule else rule.split():
            yield from ((crawler, each) for each in (("noindex", "nofollow") if word == "none" else (word,)))
