"""Ghost: posts, pages and tags."""

import re

from indexwhen.config.options import Config
from indexwhen.pipelines.store.triggers import PageEvent
from indexwhen.server.hook import NO_PAGE, Hook, Ignored, PagesNamed, Payload, by_slug, is_same, signature

_SIGNATURE = re.compile(r"sha256=(\w+), *t=(\d+)", re.ASCII)


def is_signed(hook: Hook, secret: str) -> bool:
    """Older releases sign the body without the time."""
    given = _SIGNATURE.fullmatch(hook.header("x-ghost-signature"))
    if not given:
        return False
    return any(is_same(given[1], signature(hook.body + time, secret).hex()) for time in (given[2].encode(), b""))


def read(hook: Hook, config: Config) -> PagesNamed | Ignored:
    """Most releases do not name the event, so it is read from the two versions."""
    for kind in ("post", "page", "tag"):
        if hook.payload[kind].value:
            events = _events(hook.payload[kind]["current"], hook.payload[kind]["previous"])
            return PagesNamed(events) if events else Ignored("it is about a draft")
    return NO_PAGE


def _events(current: Payload, previous: Payload) -> tuple[PageEvent, ...]:
    """`previous` has only the fields that changed. A tag has no status, and a deleted post no `current`."""
    url, item = current["url"].text, current["id"].text or previous["id"].text
    old_slug, old_status = previous["slug"].text, previous["status"].text
    if url and current["status"].text in ("published", ""):
        live = PageEvent(url, item, came_or_went=bool(old_slug or old_status))
        return (live, PageEvent(by_slug(old_slug), came_or_went=True)) if old_slug else (live,)
    if (old_status or current["status"].text) in ("published", "") and (slug := old_slug or current["slug"].text):
        return (PageEvent(by_slug(slug), item, came_or_went=True),)
    return ()
