"""GitHub: deployments, Pages builds and workflow runs."""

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
    is_among,
    is_live_ref,
    is_same,
    signature,
)

# Nothing marks a workflow as a deploy. Without the `workflow` setting, its name has to say so.
_SOUNDS_LIKE_A_DEPLOY = re.compile(r"deploy|publish|release|pages", re.I)


def is_signed(hook: Hook, secret: str) -> bool:
    return is_same(hook.header("x-hub-signature-256"), f"sha256={signature(hook.body, secret).hex()}")


def read(hook: Hook, config: Config) -> Deploy | Ignored:
    payload = hook.payload
    match hook.header("x-github-event"):
        case "deployment_status":
            ignored = _deployment(payload, config)
            commit = payload["deployment"]["sha"].text or payload["deployment"]["id"].text
        case "page_build":
            ignored = None if payload["build"]["status"].text == "built" else NOT_SUCCEEDED
            commit = payload["build"]["commit"].text
        case "workflow_run":
            ignored = _workflow(payload, config)
            commit = payload["workflow_run"]["head_sha"].text
        case _:
            return NO_DEPLOY
    return ignored or Deploy(hook.header("x-github-delivery"), (payload["repository"]["full_name"].text,), commit)


def _deployment(payload: Payload, config: Config) -> Ignored | None:
    status = payload["deployment_status"]
    if status["state"].text != "success":
        return NOT_SUCCEEDED
    environment = payload["deployment"]["environment"].text or status["environment"].text
    return None if fits(environment, config.environment) else OTHER_ENVIRONMENT


def _workflow(payload: Payload, config: Config) -> Ignored | None:
    run = payload["workflow_run"]
    if payload["action"].text != "completed" or run["conclusion"].text != "success":
        return NOT_SUCCEEDED
    # A fork's branch can be called main too.
    is_fork = run["head_repository"]["full_name"].text != payload["repository"]["full_name"].text
    if is_fork or run["event"].text.startswith("pull_request"):
        return Ignored("it is a pull request's or a fork's")
    # A tag that was pushed stands where a branch would, and only its name shows what it is.
    if not is_live_ref(run["head_branch"].text, config.branch, is_tag=run["event"].text == "release"):
        return OTHER_BRANCH
    names = (run["name"].text, run["path"].text, run["path"].text.rpartition("/")[2])
    if config.workflow:
        deploys = any(is_among(name, config.workflow) for name in names)
    else:
        deploys = any(map(_SOUNDS_LIKE_A_DEPLOY.search, names))
    return None if deploys else Ignored("the `workflow` setting does not name its workflow")
