"""GitLab: deployments and pipelines."""

from indexwhen.config.options import Config
from indexwhen.server.hook import (
    NO_DEPLOY,
    NOT_SUCCEEDED,
    OTHER_BRANCH,
    OTHER_ENVIRONMENT,
    Deploy,
    Hook,
    Ignored,
    Payload,
    is_among,
    is_same,
)
from indexwhen.server.senders import standard


def is_signed(hook: Hook, secret: str) -> bool:
    return is_same(hook.header("x-gitlab-token"), secret) or standard.is_signed(hook, secret)


def read(hook: Hook, config: Config) -> Deploy | Ignored:
    payload = hook.payload
    match payload["object_kind"].text:
        case "deployment":
            ignored = _deployment(payload, config)
        case "pipeline":
            ignored = _pipeline(payload, config)
        case _:
            ignored = NO_DEPLOY
    projects = (payload["project"]["path_with_namespace"].text, payload["project"]["id"].text)
    return ignored or Deploy(hook.header("webhook-id") or hook.header("idempotency-key"), projects)


def _is_live(name: Payload, tier: Payload, config: Config) -> bool:
    return is_among(name.text, config.environment) or is_among(tier.text, config.environment)


def _deployment(payload: Payload, config: Config) -> Ignored | None:
    if payload["status"].text != "success":
        return NOT_SUCCEEDED
    return None if _is_live(payload["environment"], payload["environment_tier"], config) else OTHER_ENVIRONMENT


def _pipeline(payload: Payload, config: Config) -> Ignored | None:
    pipeline, jobs = payload["object_attributes"], payload["builds"].items
    if pipeline["status"].text != "success":
        return NOT_SUCCEEDED
    if not is_among(pipeline["ref"].text, config.branch):
        return OTHER_BRANCH
    # A pipeline also succeeds when its manual deploy job was skipped.
    for job in (job for job in jobs if job["status"].text == "success"):
        target = job["environment"]
        starts = target["action"].text == "start" and _is_live(target["name"], target["deployment_tier"], config)
        if starts or job["name"].text in ("pages", "pages:deploy"):  # GitLab Pages needs no environment.
            return None
    return Ignored("none of its jobs deployed to a live environment")
