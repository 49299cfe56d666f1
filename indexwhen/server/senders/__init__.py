"""Who may send webhooks. To add a sender, write a module with the two functions of `Sender`, and name it here."""

from typing import Protocol

from indexwhen.config.options import Config
from indexwhen.server.hook import Deploy, Hook, Ignored, is_among
from indexwhen.server.senders import cloudflare, generic, github, gitlab, netlify, render, vercel


class Sender(Protocol):
    def is_signed(self, hook: Hook, secret: str) -> bool: ...

    def read(self, hook: Hook, config: Config) -> Deploy | Ignored: ...


SENDERS: dict[str, Sender] = {
    "github": github,
    "gitlab": gitlab,
    "netlify": netlify,
    "vercel": vercel,
    "cloudflare": cloudflare,
    "render": render,
    "generic": generic,
}


def live_deploy(sender: Sender, hook: Hook, config: Config) -> Deploy | Ignored:
    """A deploy that names no project is taken: a spare run costs less than a missed edit."""
    found = sender.read(hook, config)
    if isinstance(found, Deploy) and config.project and any(found.projects):
        return found if is_among(config.project, found.projects) else Ignored("it is for another `project`")
    return found
