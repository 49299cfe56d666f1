"""A bearer token, for a line of curl at the end of any deploy script."""

from indexwhen.config.options import Config
from indexwhen.server.hook import Deploy, Hook, is_same


def is_signed(hook: Hook, secret: str) -> bool:
    scheme, _, token = hook.header("authorization").partition(" ")
    return scheme.lower() == "bearer" and is_same(token.strip(), secret)


def read(hook: Hook, config: Config) -> Deploy:
    return Deploy(hook.header("idempotency-key"))
