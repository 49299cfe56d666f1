"""The signature of Standard Webhooks, which Render and GitLab use."""

from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook, WebhookVerificationError

from indexwhen.server.hook import Hook


def is_signed(hook: Hook, secret: str) -> bool:
    try:
        Webhook(secret).verify(hook.body, dict(hook.headers), json_parse=False)
    except (WebhookVerificationError, EmptyWebhookSecretError, ValueError):  # The last: a secret that is not base64.
        return False
    return True
