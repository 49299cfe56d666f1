"""A bearer token, for a line of curl at the end of any deploy script, or a CMS that lists its `urls`."""

import re

from indexwhen.config.options import Config
from indexwhen.pipelines.store.triggers import PageEvent
from indexwhen.server.hook import Announced, Deploy, Hook, Ignored, PagesNamed, is_same


def is_signed(hook: Hook, secret: str) -> bool:
    scheme, _, token = hook.header("authorization").partition(" ")
    return scheme.lower() == "bearer" and is_same(token.strip(), secret)


def read(hook: Hook, config: Config) -> Announced:
    urls, delivery = hook.payload["urls"].value, hook.header("idempotency-key")
    if hook.payload.value is None and re.match(rb"\W*urls\b", hook.body):  # As when a shell has eaten the quotes.
        return Ignored("its `urls` are not in valid JSON", is_mistake=True)
    if urls is None:
        return Deploy(delivery, commit=hook.payload["deploy"].text)
    if not isinstance(urls, list) or not all(isinstance(url, str) for url in urls):
        return Ignored("its `urls` is not a list of URLs or paths", is_mistake=True)
    return PagesNamed(tuple(PageEvent(url) for url in urls if url.strip()), delivery)
