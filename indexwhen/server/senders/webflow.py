"""Webflow: collection items, pages, and the publishing of a whole site."""

import re
from time import time

from indexwhen.config.options import Config
from indexwhen.pipelines.store.triggers import PageEvent
from indexwhen.server.hook import (
    NO_PAGE,
    Announced,
    Deploy,
    Hook,
    Ignored,
    PagesNamed,
    Payload,
    by_slug,
    is_same,
    signature,
)

_MOST_AGE = 300


def is_signed(hook: Hook, secret: str) -> bool:
    milliseconds = hook.header("x-webflow-timestamp")
    if not re.fullmatch(r"[0-9]{1,15}", milliseconds) or abs(time() - int(milliseconds) / 1000) > _MOST_AGE:
        return False
    return is_same(hook.header("x-webflow-signature"), signature(f"{milliseconds}:".encode() + hook.body, secret).hex())


def read(hook: Hook, config: Config) -> Announced:
    kind, event = hook.payload["triggerType"].text, hook.payload["payload"]
    if kind == "site_publish":
        return _publish(event, config)
    came_or_went = kind.endswith(("_created", "_deleted", "_unpublished"))
    if kind.startswith("page_"):
        return PagesNamed((PageEvent(event["publishedPath"].text, event["pageId"].text, came_or_went),))
    if kind.startswith("collection_item_"):
        return PagesNamed(tuple(_item(item, came_or_went) for item in event["items"].items or [event]))
    return NO_PAGE


def _item(item: Payload, came_or_went: bool) -> PageEvent:
    """The payload has no address, nor the collection's folder. Each locale has its own slug under the one id."""
    name = item["id"].text and f"{item['id'].text} {item['cmsLocaleId'].text}"
    return PageEvent(by_slug(item["fieldData"]["slug"].text), name, came_or_went)


def _publish(event: Payload, config: Config) -> Deploy | Ignored:
    domains = [domain.text for domain in event["domains"].items]
    if domains and all(domain.endswith(".webflow.io") and domain != config.site.host for domain in domains):
        return Ignored("only the staging domain was published")
    delivery = event["publishedOn"].text and f"{event['siteId'].text} {event['publishedOn'].text}"
    return Deploy(delivery, (event["siteId"].text,))
