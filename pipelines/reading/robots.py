"""`noindex`, in a meta tag or an X-Robots-Tag header."""

# Rules for everyone, and for the engines that take part in IndexNow. Google's say nothing to them.
ENGINES = ("robots", "bingbot", "msnbot", "yandex", "yandexbot", "seznambot", "yeti")

_RULES_WITH_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


def says_noindex(rules: str) -> bool:
    """Read one tag's content or one header line. A `crawler:` prefix holds until the next one."""
    applies = True
    for rule in rules.lower().replace(";", ",").split(","):
        name, colon, rest = rule.strip().partition(":")
        if colon and name not in _RULES_WITH_A_VALUE and not name[:1].isdigit():
            applies, rule = name.strip() in ENGINES, rest
        if applies and ":" not in rule and not {"noindex", "none"}.isdisjoint(rule.split()):
            return True
    return False
