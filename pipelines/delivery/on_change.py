"""Post changes to another program, as a Standard Webhook."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from hashlib import sha256

from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook

from indexwhen.pipelines.delivery.codes import Notice, Setback
from indexwhen.pipelines.delivery.courier import Courier, Round
from indexwhen.pipelines.delivery.protocol import Receiver
from indexwhen.pipelines.delivery.web import Answer, WebClient
from indexwhen.pipelines.running.audit_log import masked, timestamp
from indexwhen.pipelines.store.outbox import Due
from indexwhen.pipelines.values.outcomes import Event

MOST_CHANGES = 1000  # In one post.


class OnChangeCourier(Courier):
    receiver = "the `on_change` address"
    cure = "Check `on_change` and its secret, or drop a URL with `indexwhen discard URL`."

    def __init__(self, this_round: Round) -> None:
        super().__init__(this_round, Receiver.ON_CHANGE)

    def run(self) -> None:
        secret = self.account.on_change_secret
        self.prepare("on_change_account", self.account.on_change, secret)
        try:
            signer = Webhook(secret) if secret else None
        except (ValueError, EmptyWebhookSecretError):
            self.say(Setback.HOOK_SECRET_UNUSABLE(), needs_a_person=True)
            return
        if not self.is_paused:
            self._send_due(signer)
        self.report_backlog()

    def _send_due(self, signer: Webhook | None) -> None:
        most = MOST_CHANGES
        while not self.round.is_stopped() and (changes := self.queue.due(self.job.clock(), most)):
            self.queue.offer(changes)
            answer = self._post(changes, signer)
            if answer.status and not answer.is_success:
                self.queue.offer(changes, is_refused=True)
            if answer.is_success:
                self.queue.accept(changes, self.job.clock(), self.account)
                self.job.summary.posted += len(changes)
            elif answer.status == 413 and len(changes) > 1:
                most = len(changes) // 2
            else:
                self._halt(changes, answer)
                return

    def _post(self, changes: Sequence[Due], signer: Webhook | None) -> Answer:
        latest = timestamp(max(each.changed for each in changes))
        content = {"type": "pages.changed", "timestamp": latest, "site": self.job.site.url}
        body = json.dumps(content | {"changes": list(map(self._described, changes))})
        # The same changes keep their id when they are posted again, so that the receiver can tell a repeat.
        post_id = f"msg_{sha256(repr((body, [each.change for each in changes])).encode()).hexdigest()[:32]}"
        now = datetime.fromtimestamp(int(self.job.clock()), UTC)
        headers = {"Content-Type": "application/json", "webhook-id": post_id}
        headers["webhook-timestamp"] = f"{now.timestamp():.0f}"
        if signer:
            headers["webhook-signature"] = signer.sign(post_id, now, body)
        with self.round.away(), WebClient() as client:
            answer = client.ask("POST", str(self.account.on_change), headers, body)
        urls = [each.url for each in changes]
        self.job.log.write(Event.ON_CHANGE, id=post_id, status=answer.status, accepted=answer.is_success, urls=urls)
        return answer

    def _described(self, change: Due) -> dict[str, str | None]:
        reason = masked(change.reason, self.job.secrets)
        return {"url": change.url, "outcome": change.outcome, "reason": reason, "revision": change.revision}

    def _halt(self, changes: Sequence[Due], answer: Answer) -> None:
        until = self.next_try(max(each.attempts for each in changes), answer)
        error = self.setback(answer, needs_a_person=not answer.is_passing)
        self.defer((each.url for each in changes), error, until)
        self.queue.pause(until)
        if answer.is_passing:
            self.say_deferred(answer, until)
        else:
            self.say(Notice.HOOK_REFUSED(error=error, cure=self.cure), needs_a_person=True)
