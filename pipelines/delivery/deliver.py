"""Deliver the outbox to IndexNow and to the other receivers, side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from indexwhen.pipelines.delivery.codes import Notice
from indexwhen.pipelines.delivery.courier import Round
from indexwhen.pipelines.delivery.indexnow import IndexNowCourier
from indexwhen.pipelines.delivery.protocol import Receiver
from indexwhen.pipelines.running.job import Job


def enlist_receivers(job: Job) -> None:
    """Called before a job queues anything. A new receiver gets the changes from here on."""
    if job.account is not None:
        for receiver in (Receiver.ON_CHANGE, Receiver.GOOGLE):
            queue = job.store.outbox.queues[receiver]
            (queue.enlist if receiver in job.account.receivers else queue.drop_if_abandoned)(job.clock())


def deliver(job: Job, is_stopped: Callable[[], bool] = bool) -> None:
    if job.account is None:
        return
    this_round = Round(job, job.account, is_stopped)
    with ThreadPoolExecutor() as threads:
        other_program = threads.submit(_serve_other_program, this_round)
        _serve_engines(this_round)
        other_program.result()


def _serve_engines(this_round: Round) -> None:
    """Google comes last, so that it cannot delay IndexNow. Its code is loaded only for the sites that use it."""
    with this_round.lock:
        IndexNowCourier(this_round).run()
        if this_round.account.google_key and not this_round.job.summary.dry_run:
            from indexwhen.pipelines.delivery.google import GoogleCourier

            GoogleCourier(this_round, this_round.account.google_key).run()


def _serve_other_program(this_round: Round) -> None:
    job = this_round.job
    if job.summary.dry_run:
        return
    with this_round.lock:
        if this_round.account.on_change:
            from indexwhen.pipelines.delivery.on_change import OnChangeCourier

            OnChangeCourier(this_round).run()
        elif waiting := job.store.outbox.queues[Receiver.ON_CHANGE].backlog().waiting:
            job.warn(Notice.HOOK_UNSET(waiting=waiting))
