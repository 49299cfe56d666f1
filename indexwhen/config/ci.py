"""What a CI system's own variables say of the build that we run in."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

# The host's come first: a host's build may run inside a CI job, and knows better what is deployed.
_COMMITS = (
    "COMMIT_REF",  # Netlify.
    "VERCEL_GIT_COMMIT_SHA",
    "CF_PAGES_COMMIT_SHA",
    "WORKERS_CI_COMMIT_SHA",
    "RENDER_GIT_COMMIT",
    "GITHUB_SHA",
    "CI_COMMIT_SHA",  # GitLab.
)
_DEPLOYS = ("DEPLOY_ID", "VERCEL_DEPLOYMENT_ID")  # Netlify and Vercel also deploy without a repository.

_PREVIEWS = {
    "GITHUB_EVENT_NAME": ("pull_request*", "merge_group"),
    "CI_PIPELINE_SOURCE": ("merge_request_event", "external_pull_request_event"),  # GitLab.
    "CI_MERGE_REQUEST_IID": ("?*",),
    "CI_ENVIRONMENT_NAME": ("review/*",),
    "CONTEXT": ("deploy-preview", "branch-deploy"),  # Netlify.
    "VERCEL_ENV": ("preview", "development"),
    "IS_PULL_REQUEST": ("true",),  # Render.
    "READTHEDOCS_VERSION_TYPE": ("external",),
    "BITBUCKET_PR_ID": ("?*",),
    "SYSTEM_PULLREQUEST_PULLREQUESTID": ("?*",),  # Azure Pipelines.
}
_BRANCHES = ("CF_PAGES_BRANCH", "WORKERS_CI_BRANCH")  # Cloudflare tells only the branch, and previews all but one.

# A variable that each CI sets, and how to keep the state folder there.
_CACHES = {
    "GITHUB_ACTIONS": "On GitHub, use indexwhen's Action, or give the folder of --state to actions/cache.",
    "GITLAB_CI": "On GitLab, put the folder of --state inside the project, and name it under `cache: paths:`.",
    "NETLIFY": "On Netlify, use indexwhen's plugin, or save the folder of --state with `utils.cache`.",
    "VERCEL": "On Vercel, put the folder of --state under node_modules, which its build cache keeps.",
}


def how_to_keep_state(environment: Mapping[str, str]) -> str:
    known = (advice for name, advice in _CACHES.items() if environment.get(name))
    return next(known, "To send each once, keep the folder of --state between deploys, as in your CI's cache.")


def deploy_id(environment: Mapping[str, str]) -> str | None:
    """The commit that is being built, or else the host's id of the deploy."""
    return next(filter(None, (environment.get(name, "").strip() for name in (*_COMMITS, *_DEPLOYS))), None)


def preview_sign(environment: Mapping[str, str], live_branches: Iterable[str]) -> str | None:
    """What shows the build to be a preview or a pull request's, such as "VERCEL_ENV is preview"."""
    for name, patterns in _PREVIEWS.items():
        if _fits(value := environment.get(name, ""), patterns) and not _is_merged(environment, name):
            return f"{name} is {value}"
    for name in _BRANCHES:
        if (branch := environment.get(name)) and not _fits(branch, live_branches):
            return f"{name} is {branch}, which the `branch` setting does not name"
    return None


def _fits(value: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(value.lower(), pattern.lower()) for pattern in patterns)


def _is_merged(environment: Mapping[str, str], name: str) -> bool:
    """A workflow may deploy when a pull request is merged. GitHub then builds the base branch itself."""
    is_on_base = environment.get("GITHUB_REF") == f"refs/heads/{environment.get('GITHUB_BASE_REF')}"
    return name == "GITHUB_EVENT_NAME" and environment[name] == "pull_request" and is_on_base
