"""Vercel: deployment events."""

from indexwhen.config.options import Config
from indexwhen.server.hook import NO_DEPLOY, OTHER_ENVIRONMENT, Deploy, Hook, Ignored, hex_hmac, is_among, is_same


def is_signed(hook: Hook, secret: str) -> bool:
    return is_same(hook.header("x-vercel-signature"), hex_hmac(hook, secret, "sha1"))


def read(hook: Hook, config: Config) -> Deploy | Ignored:
    event = hook.payload["payload"]
    match hook.payload["type"].text:
        case "deployment.promoted" | "deployment.rollback":  # These name no target.
            target = "production"
        case "deployment.succeeded" | "deployment.ready":
            target = event["target"].text or "preview"
        case _:
            return NO_DEPLOY
    if not is_among(target, config.environment):
        return OTHER_ENVIRONMENT
    return Deploy(hook.payload["id"].text, (event["project"]["id"].text,))
