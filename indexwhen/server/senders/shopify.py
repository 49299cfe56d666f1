"""Shopify: products and collections. It has no events for pages or articles."""

from base64 import b64encode

from indexwhen.config.options import Config
from indexwhen.pipelines.store.triggers import PageEvent
from indexwhen.server.hook import NO_PAGE, Hook, Ignored, PagesNamed, by_slug, is_same, signature


def is_signed(hook: Hook, secret: str) -> bool:
    return is_same(_header(hook, "hmac-sha256"), b64encode(signature(hook.body, secret)).decode())


def read(hook: Hook, config: Config) -> PagesNamed | Ignored:
    kind, _, event = _header(hook, "topic").partition("/")
    handle, item = hook.payload["handle"].text, hook.payload["id"].text
    if kind not in ("products", "collections") or not (handle or item):
        return NO_PAGE
    # It also stands in the folder of each market and language, which the payload does not name.
    named = PageEvent(by_slug(handle), item and f"{kind}/{item}", came_or_went=event != "update")
    return PagesNamed((named,), _header(hook, "webhook-id"))


def _header(hook: Hook, name: str) -> str:
    """The newer Events system drops the `X-`."""
    return hook.header(f"x-shopify-{name}") or hook.header(f"shopify-{name}")
