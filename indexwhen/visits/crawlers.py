"""The engines' crawlers: what they call themselves, and how a claim to be one is checked."""

import re
import socket
from enum import Enum, auto
from typing import NamedTuple

from indexwhen.pipelines.store.visits import GOOGLEBOT
from indexwhen.visits.clients import parse_address


class EngineCrawler(NamedTuple):
    token: str  # A pattern for its user agent.
    domains: tuple[str, ...]  # Of its hosts, as its operator gives them.


CRAWLERS = {
    "Bingbot": EngineCrawler("bingbot", ("search.msn.com",)),
    # Names under google.com and googleusercontent.com are other fetchers, some of which anybody can start.
    GOOGLEBOT: EngineCrawler("googlebot(?!-image|-video)", ("googlebot.com",)),
    "YandexBot": EngineCrawler("yandexbot", ("yandex.ru", "yandex.net", "yandex.com")),
    "SeznamBot": EngineCrawler("seznambot", ("seznam.cz",)),
    "Yeti": EngineCrawler(r"yeti\b", ("naver.com",)),
    "AhrefsBot": EngineCrawler("ahrefsbot", ("ahrefs.com", "ahrefs.net")),  # Yep's. YepBot only checks keys.
    "Amazonbot": EngineCrawler("amazonbot|amzn-searchbot", ("crawl.amazonbot.amazon",)),
}

# Others name themselves after these, as "Feedly (like Googlebot)" does.
_CLAIM = re.compile("(?<!like )(?:" + "|".join(f"(?P<{name}>{each.token})" for name, each in CRAWLERS.items()) + ")")
# AdIdxBot and others give the address of Bingbot's help page. IIS and CloudFront encode spaces.
_ADDRESS, _SPACE = re.compile(r"(?:https?:|www\.)[^\s;)]*"), re.compile(r"\+|%20")
_HINT = re.compile("bot|yeti")  # A tenth of the cost, for the many agents that claim nothing.
_MOST_AGENTS = 20_000
_NO_SUCH_HOST = (1, 4)  # HOST_NOT_FOUND and NO_DATA, of netdb.h.


class Proof(Enum):
    GENUINE = auto()
    FALSE = auto()
    UNANSWERED = auto()  # DNS failed, which proves nothing.


class _Claims(dict[str, str | None]):
    """The engine that each agent claims to be. It is asked for every line, where `lru_cache` would cost more."""

    def __missing__(self, agent: str) -> str | None:
        if len(self) >= _MOST_AGENTS:
            self.clear()
        text = agent.lower()
        found = _HINT.search(text) and _CLAIM.search(_ADDRESS.sub("", _SPACE.sub(" ", text)))
        return self.setdefault(agent, found.lastgroup if found else None)


claimed_engine = _Claims().__getitem__


def verify(client: str, engine: str) -> Proof:
    """The address must have a name in the engine's domain, and that name must lead back to the address."""
    if (address := parse_address(client)) is None:
        return Proof.FALSE
    domains = tuple(f".{domain}" for domain in CRAWLERS[engine].domains)
    try:
        name, aliases, _ = socket.gethostbyaddr(str(address))
        own = [each for each in (name, *aliases) if each.lower().rstrip(".").endswith(domains)]
        found = [entry[4][0] for each in own for entry in socket.getaddrinfo(each, None)]
    except socket.herror as error:
        return Proof.FALSE if error.errno in _NO_SUCH_HOST else Proof.UNANSWERED
    except OSError as error:
        return Proof.FALSE if error.errno == socket.EAI_NONAME else Proof.UNANSWERED
    except UnicodeError:  # No host can have such a name.
        return Proof.FALSE
    return Proof.GENUINE if address in (parse_address(str(each)) for each in found) else Proof.FALSE
