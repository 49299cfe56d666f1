"""Vercel: deployment events."""

from indexwhen.config.options import Config
from indexwhen.server.hook import NO_DEPLOY, OTHER_ENVIRONMENT, Deploy, Hook, Ignored, fits, is_same, signature


def is_signed(hook: Hook, secret: str) -> bool:
    return is_same(hook.header("x-vercel-signature"), signature(hook.body, secret, "sha1").hex())


def read(hook: Hook, config: Config) -> Deploy | Ignored:
    event = hook.payload["payload"]
    match hook.payload["type"].text:
        case "deployment.promoted" | "deployment.rollback":  # These name no target.
            target = "production"
        case "deployment.succeeded" | "deployment.ready":
            target = event["target"].text or "preview"
        case _:
            return NO_DEPLOY
    if not fits(target, config.environment):
        return OTHER_ENVIRONMENT
    commits = (event["deployment"]["meta"][f"{host}CommitSha"].text for host in ("github", "gitlab", "bitbucket"))
    commit = next(filter(None, commits), event["deployment"]["id"].text)
    return Deploy(hook.payload["id"].text, (event["project"]["id"].text,), commit)
