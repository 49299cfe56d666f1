"""Robots rules, from meta tags and X-Robots-Tag headers. One engine's rules say nothing to the others."""

from collections.abc import Iterable, Iterator

EVERYONE = "robots"
# Each engine's crawler, with the names that it answers to.
ENGINES = {
    "Bingbot": {"bingbot", "msnbot"},
    "YandexBot": {"yandex", "yandexbot"},
    "SeznamBot": {"seznambot"},
    "Yeti": {"yeti"},
    "YepBot": {"yepbot", "ahrefsbot"},
    "Amazonbot": {"amazonbot"},
    "Googlebot": {"googlebot"},
}
IN_INDEXNOW = [engine for engine in ENGINES if engine != "Googlebot"]
CRAWLERS = {EVERYONE}.union(*ENGINES.values())
_RULES_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


def binding_rules(lines: Iterable[str]) -> list[str]:
    """The rules that hold for every engine of IndexNow's, sorted. A line is a header's, or a meta tag as `name: content`."""
    given = [rule for line in lines for rule in _rules(line)]
    for_each = ({rule for name, rule in given if name == EVERYONE or name in ENGINES[engine]} for engine in IN_INDEXNOW)
    return sorted(set.intersection(*for_each)) if given else []


def closed_to(lines: Iterable[str]) -> str:
    """The engines that are told `noindex` by name."""
    names = {name for line in lines for name, rule in _rules(line) if rule == "noindex"}
    return ", ".join(engine for engine, own in ENGINES.items() if own & names)


def _rules(line: str) -> Iterator[tuple[str, str]]:
    """Each rule with the crawler that it is for. A `crawler:` prefix holds until the next one."""
    crawler = EVERYONE
    for rule in line.lower().replace(";", ",").split(","):
        name, colon, rest = rule.strip().partition(":")
        if colon and name.strip() not in _RULES_WITH_A_VALUE and not name[:1].isdigit():
            crawler, rule = name.strip(), rest
        for word in ["".join(rule.split())] if ":" in rule else rule.split():
            yield from ((crawler, each) for each in (("noindex", "nofollow") if word == "none" else (word,)))
