"""Render: deploys of any service in a workspace."""

import re

from indexwhen.config.options import Config
from indexwhen.server.hook import NO_DEPLOY, NOT_SUCCEEDED, Deploy, Hook, Ignored
from indexwhen.server.senders import standard

is_signed = standard.is_signed

_PREVIEW = re.compile(r" PR #\d+$")  # The event names no environment; only the service's name shows a preview.


def read(hook: Hook, config: Config) -> Deploy | Ignored:
    data = hook.payload["data"]
    if hook.payload["type"].text != "deploy_ended":
        return NO_DEPLOY
    if data["status"].text != "succeeded":
        return NOT_SUCCEEDED
    if _PREVIEW.search(data["serviceName"].text):
        return Ignored("it is a pull request's preview")
    # The event names no commit. Render's API gives the deploy for the event's id.
    return Deploy(hook.header("webhook-id"), (data["serviceId"].text, data["serviceName"].text), data["id"].text)
