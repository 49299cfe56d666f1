"""Netlify: deploy notifications, signed with a JWS."""

import warnings
from hashlib import sha256

import jwt

from indexwhen.config.options import Config
from indexwhen.server.hook import NOT_SUCCEEDED, OTHER_ENVIRONMENT, Deploy, Hook, Ignored, fits, is_same


def is_signed(hook: Hook, secret: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):  # PyJWT would remark on a short secret at each delivery.
            claims = jwt.decode(hook.header("x-webhook-signature"), secret, algorithms=["HS256"], issuer="netlify")
    except (jwt.PyJWTError, ValueError):
        return False
    return is_same(str(claims.get("sha256")), sha256(hook.body).hexdigest())


def read(hook: Hook, config: Config) -> Deploy | Ignored:
    deploy = hook.payload
    if deploy["state"].text != "ready":
        return NOT_SUCCEEDED
    if not fits(deploy["context"].text, config.environment):
        return OTHER_ENVIRONMENT
    # A rollback publishes an old deploy again, under its old id.
    delivery = deploy["id"].text and " ".join(deploy[name].text for name in ("id", "published_at", "updated_at"))
    return Deploy(
        delivery, (deploy["site_id"].text, deploy["name"].text), deploy["commit_ref"].text or deploy["id"].text
    )
