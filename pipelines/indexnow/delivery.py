"""Deliver the outbox to IndexNow and to the other receivers, side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from indexwhen.pipelines.indexnow.protocol import Receiver
from indexwhen.pipelines.indexnow.sending import IndexNowCourier
from indexwhen.pipelines.job import Job
from indexwhen.pipelines.receivers.codes import Notice
from indexwhen.pipelines.receivers.courier import Courier, Round


def enlist_receivers(job: Job) -> None:
    """Called before a job queues anything. A new receiver gets the changes from here on."""
    if job.account is not None:
        for receiver, copies in job.store.outbox.copies.items():
            (copies.enlist if receiver in job.account.receivers else copies.drop_if_abandoned)(job.clock())


def deliver(job: Job, is_stopped: Callable[[], bool] = bool) -> None:
    if job.account is None:
        return
    this_round = Round(job, job.account, is_stopped)

    def serve(courier: Courier) -> None:
        with this_round.turn:
            courier.run()

    others = [] if job.summary.dry_run else _other_couriers(this_round)
    with ThreadPoolExecutor() as threads:
        served = threads.map(serve, others)
        serve(IndexNowCourier(this_round))
        list(served)


def _other_couriers(this_round: Round) -> list[Courier]:
    """Their libraries are loaded only for the sites that use them."""
    job, account = this_round.job, this_round.account
    couriers: list[Courier] = []
    if account.on_change:
        from indexwhen.pipelines.receivers.on_change import OnChangeCourier

        couriers.append(OnChangeCourier(this_round))
    elif waiting := job.store.outbox.copies[Receiver.ON_CHANGE].own_backlog().waiting:
        job.warn(Notice.HOOK_UNSET(waiting=waiting))
    return couriers
