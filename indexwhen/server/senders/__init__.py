"""Who may send webhooks. To add a sender, write a module with the two functions of `Sender`, and name it here."""

from typing import Protocol

from indexwhen.config.options import Config
from indexwhen.server.hook import Announced, Deploy, Hook, Ignored, is_among
from indexwhen.server.senders import (
    cloudflare,
    generic,
    ghost,
    github,
    gitlab,
    netlify,
    render,
    shopify,
    vercel,
    webflow,
    woocommerce,
)

_SHORTEST_OF_SEVERAL = 20  # A single secret may hold a comma, and its parts must not pass for it.


class Sender(Protocol):
    def is_signed(self, hook: Hook, secret: str) -> bool: ...

    def read(self, hook: Hook, config: Config) -> Announced: ...


SENDERS: dict[str, Sender] = {
    "github": github,
    "gitlab": gitlab,
    "netlify": netlify,
    "vercel": vercel,
    "cloudflare": cloudflare,
    "render": render,
    "woocommerce": woocommerce,
    "ghost": ghost,
    "shopify": shopify,
    "webflow": webflow,
    "generic": generic,
}


def is_ping(sender: Sender, hook: Hook) -> bool:
    """Whether it is a sender's unsigned test of the address."""
    return sender is woocommerce and woocommerce.is_ping(hook)


def is_authentic(sender: Sender, hook: Hook, secrets: str) -> bool:
    """The setting may list several, since some senders issue their own, and Webflow one for each event."""
    parts = [part.strip() for part in secrets.split(",")]
    is_list = len(parts) > 1 and all(len(part) >= _SHORTEST_OF_SEVERAL for part in parts)
    return any(sender.is_signed(hook, secret) for secret in (secrets, *(parts if is_list else ())))


def announced(sender: Sender, hook: Hook, config: Config) -> Announced:
    """A deploy that names no project is taken: a spare run costs less than a missed edit."""
    found = sender.read(hook, config)
    if isinstance(found, Deploy) and config.project and any(found.projects):
        return found if is_among(config.project, found.projects) else Ignored("it is for another `project`")
    return found
