"""WooCommerce: product events."""

import re
from base64 import b64encode

from indexwhen.config.options import Config
from indexwhen.pipelines.store.triggers import PageEvent
from indexwhen.server.hook import NO_PAGE, Hook, Ignored, PagesNamed, by_slug, is_same, signature


def is_ping(hook: Hook) -> bool:
    """Sent unsigned when a webhook is saved, which fails unless the reply is 200."""
    return bool(re.fullmatch(rb"webhook_id=\d+", hook.body))


def is_signed(hook: Hook, secret: str) -> bool:
    return is_same(hook.header("x-wc-webhook-signature"), b64encode(signature(hook.body, secret)).decode())


def read(hook: Hook, config: Config) -> PagesNamed | Ignored:
    """Its delivery id is of no use, since different events of one second share it."""
    resource, _, event = hook.header("x-wc-webhook-topic").partition(".")
    product = hook.payload
    if resource != "product" or not product["id"].text:
        return NO_PAGE
    url = product["permalink"].text
    if product["type"].text == "variation":  # Its address is its product's, with the choices in the query.
        return PagesNamed((PageEvent(re.sub(r"[?&]attribute_[^&]*", "", url)),))
    if product["status"].text not in ("publish", ""):  # Its permalink is no longer the one that it had while live.
        return PagesNamed((PageEvent(by_slug(product["slug"].text.removesuffix("__trashed")), product["id"].text),))
    return PagesNamed((PageEvent(url, product["id"].text, came_or_went=event != "updated"),))
