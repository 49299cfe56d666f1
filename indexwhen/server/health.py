"""The bodies of /healthz and /metrics. Anyone who reaches the server can read them, so they hold no messages."""

from collections.abc import Iterator, Sequence
from time import time
from typing import Any

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from indexwhen.pipelines.running.audit_log import timestamp
from indexwhen.pipelines.running.summary import EXIT_HELD
from indexwhen.pipelines.store.triggers import Stage
from indexwhen.server.served_site import ServedSite

_GAUGES = {
    "last_success_timestamp_seconds": "When the last run with exit code 0 began; 0 if there is none.",
    "last_exit_code": "The exit code of the last run.",
    "outbox_age_seconds": "How long the oldest URL that is not held has waited.",
    "outbox_urls": "URLs that wait to be sent.",
    "held_urls": "URLs that wait for approval.",
    "held_causes": "Causes that wait for an answer.",
    "incidents": "Incidents that have not ended.",
    "waiting_triggers": "Webhooks whose run has not finished.",
    "running": "1 during a run.",
}


def health(served_sites: Sequence[ServedSite]) -> dict[str, Any]:
    sites = {}
    for served in served_sites:
        gauges = _gauges(served)
        success = gauges.pop("last_success_timestamp_seconds")
        sites[served.name] = {"last_success": timestamp(success) if success else None, **gauges}
    needs_attention = any(  # A run's hold may have been answered since.
        site["last_exit_code"] not in (None, 0, EXIT_HELD) or site["incidents"] or site["held_urls"]
        for site in sites.values()
    )
    return {"status": "attention" if needs_attention else "ok", "sites": sites}


class SiteMetrics(Collector):
    def __init__(self, served_sites: Sequence[ServedSite]) -> None:
        self.served_sites = served_sites

    def collect(self) -> Iterator[Metric]:
        gauges = {name: GaugeMetricFamily(f"indexwhen_{name}", text, labels=["site"]) for name, text in _GAUGES.items()}
        hooks = CounterMetricFamily("indexwhen_hooks", "Webhooks since the start.", labels=["site", "sender", "result"])
        runs = CounterMetricFamily("indexwhen_runs", "Runs since the start.", labels=["site", "reason", "exit_code"])
        for served in self.served_sites:
            for name, value in _gauges(served).items():
                if value is not None:
                    gauges[name].add_metric([served.name], value)
            for family, counts in ((hooks, served.hooks), (runs, served.runs)):
                for labels, count in counts.items():
                    family.add_metric([served.name, *map(str, labels)], count)
        yield from (*gauges.values(), hooks, runs)


def _gauges(served: ServedSite) -> dict[str, int | None]:
    standing, now = served.standing, time()
    waiting = filter(None, map(served.triggers.pending, (Stage.DEPLOY_RUN, Stage.PAGES_RUN)))
    return {
        "last_success_timestamp_seconds": int(standing.last_success or 0),
        "last_exit_code": served.last_exit_code,
        "outbox_age_seconds": max(0, int(now - (standing.waiting_since or now))),
        "outbox_urls": standing.waiting,
        "held_urls": standing.held,
        "held_causes": standing.held_causes,
        "incidents": standing.incidents,
        "waiting_triggers": sum(sum(pending.hooks.values()) for pending in waiting),
        "running": int(bool(served.running)),
    }
