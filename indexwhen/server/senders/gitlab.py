"""GitLab: deployments and pipelines."""

import re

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
    fits,
    is_live_ref,
    is_same,
)
from indexwhen.server.senders import standard

_SOUNDS_LIKE_A_CHECK = re.compile(r"(?<![a-z])(?:test|lint|check|r?spec)", re.I)


def is_signed(hook: Hook, secret: str) -> bool:
    return is_same(hook.header("x-gitlab-token"), secret) or standard.is_signed(hook, secret)


def read(hook: Hook, config: Config) -> Deploy | Ignored:
    payload = hook.payload
    match payload["object_kind"].text:
        case "deployment":
            ignored = _deployment(payload, config)
            commit = (
                payload["commit_url"].text.rpartition("/")[2]
                or payload["short_sha"].text
                or payload["deployment_id"].text
            )
        case "pipeline":
            ignored = _pipeline(payload, config)
            commit = payload["object_attributes"]["sha"].text
        case _:
            return NO_DEPLOY
    projects = (payload["project"]["path_with_namespace"].text, payload["project"]["id"].text)
    return ignored or Deploy(hook.header("webhook-id") or hook.header("idempotency-key"), projects, commit)


def _is_live(name: Payload, tier: Payload, config: Config) -> bool:
    return fits(name.text, config.environment) or fits(tier.text, config.environment)


def _deployment(payload: Payload, config: Config) -> Ignored | None:
    if payload["status"].text != "success":
        return NOT_SUCCEEDED
    return None if _is_live(payload["environment"], payload["environment_tier"], config) else OTHER_ENVIRONMENT


def _pipeline(payload: Payload, config: Config) -> Ignored | None:
    pipeline, jobs = payload["object_attributes"], payload["builds"].items
    if pipeline["status"].text != "success":
        return NOT_SUCCEEDED
    if not is_live_ref(pipeline["ref"].text, config.branch, is_tag=pipeline["tag"].value is True):
        return OTHER_BRANCH
    has_environments = any(job["environment"].value for job in jobs)
    # A pipeline also succeeds when its manual deploy job was skipped.
    for job in (job for job in jobs if job["status"].text == "success"):
        target = job["environment"]
        starts = target["action"].text == "start" and _is_live(target["name"], target["deployment_tier"], config)
        if starts or _may_publish_pages(job, has_environments):
            return None
    return Ignored("none of its jobs deployed to a live environment")


def _may_publish_pages(job: Payload, has_environments: bool) -> bool:
    """A Pages job needs no environment, may have any name, and is not marked in the payload. It does keep artifacts."""
    name = job["name"].text
    if name in ("pages", "pages:deploy"):
        return True
    if job["environment"].value:
        return False
    if "pages" in name.lower():
        return True
    # Where a pipeline says which jobs deploy, its other jobs only build.
    return not has_environments and bool(
        job["artifacts_file"]["filename"].text or not _SOUNDS_LIKE_A_CHECK.search(name)
    )
