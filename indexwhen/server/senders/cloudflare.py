"""Cloudflare: Pages notifications, and Workers Builds events that the owner relays from a queue."""

from indexwhen.config.options import Config
from indexwhen.server.hook import (
    NO_DEPLOY,
    NOT_SUCCEEDED,
    OTHER_BRANCH,
    OTHER_ENVIRONMENT,
    Deploy,
    Hook,
    Ignored,
    fits,
    is_same,
)


def is_signed(hook: Hook, secret: str) -> bool:
    return is_same(hook.header("cf-webhook-auth"), secret)


def read(hook: Hook, config: Config) -> Deploy | Ignored:
    return _build(hook, config) if hook.payload["type"].text.startswith("cf.workersBuilds.") else _pages(hook, config)


def _build(hook: Hook, config: Config) -> Deploy | Ignored:
    build = hook.payload["payload"]
    if not hook.payload["type"].text.endswith(".build.succeeded"):
        return NOT_SUCCEEDED
    if not fits(build["buildTriggerMetadata"]["branch"].text, config.branch):
        return OTHER_BRANCH
    commit = build["buildTriggerMetadata"]["commitHash"].text or build["buildUuid"].text
    return Deploy(build["buildUuid"].text, (hook.payload["source"]["workerName"].text,), commit)


def _pages(hook: Hook, config: Config) -> Deploy | Ignored:
    """The body is not documented, so a Pages alert counts unless it says that it is no live deploy."""
    kind, data = hook.payload["alert_type"].text, hook.payload["data"]
    event, environment = data["event"].text, data["environment"].text.removeprefix("ENVIRONMENT_")
    if kind != "pages_event_alert" and (kind or not event):
        return NO_DEPLOY
    if event and "success" not in event.lower():
        return NOT_SUCCEEDED
    if environment and not fits(environment, config.environment):
        return OTHER_ENVIRONMENT
    # There is no id, but two alerts that are alike to the second are one.
    delivery = hook.payload["ts"].text and hook.body.decode(errors="replace")
    return Deploy(delivery, (data["project_name"].text,), data["commit_hash"].text or data["deployment_id"].text)
