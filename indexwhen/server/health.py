"""The bodies of /healthz and /metrics. Anyone who reaches the server can read them, so they hold no messages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from indexwhen.pipelines.audit import timestamp
from indexwhen.server.served_site import ServedSite

_GAUGES = {
    "last_success_timestamp_seconds": "When the last run with exit code 0 began; 0 if there is none.",
    "last_exit_code": "The exit code of the last run.",
    "outbox_age_seconds": "How long the oldest URL that is not held has waited.",
    "outbox_urls": "URLs that wait to be sent.",
    "held_urls": "URLs that wait for approval.",
    "waiting_triggers": "Webhooks whose run has not finished.",
    "running": "1 during a run.",
}


def health(served_sites: Sequence[ServedSite], now: float) -> dict[str, Any]:
    sites = {}
    for served in served_sites:
        gauges = _gauges(served, now)
        success = gauges.pop("last_success_timestamp_seconds")
        sites[served.name] = {"last_success": timestamp(success) if success else None, **gauges}
    return {"status": "attention" if any(site["last_exit_code"] for site in sites.values()) else "ok", "sites": sites}


def metrics(served_sites: Sequence[ServedSite], now: float) -> str:
    """Prometheus's text format. No label needs escaping, since a site's name is percent-encoded."""
    gauges = {served.name: _gauges(served, now) for served in served_sites}
    lines: list[str] = []
    for name, text in _GAUGES.items():
        lines += _family(name, "gauge", text, (({"site": site}, values[name]) for site, values in gauges.items()))
    hooks = (
        ({"site": served.name, "sender": sender, "result": result}, count)
        for served in served_sites
        for (sender, result), count in served.hooks.items()
    )
    runs = (
        ({"site": served.name, "reason": reason, "exit_code": exit_code}, count)
        for served in served_sites
        for (reason, exit_code), count in served.runs.items()
    )
    lines += _family("hooks_total", "counter", "Webhooks since the server started.", hooks)
    lines += _family("runs_total", "counter", "Runs since the server started.", runs)
    return "".join(f"{line}\n" for line in lines)


def _gauges(served: ServedSite, now: float) -> dict[str, int | None]:
    standing, pending = served.standing, served.triggers.pending(0)
    return {
        "last_success_timestamp_seconds": int(standing.last_success or 0),
        "last_exit_code": served.last_exit_code,
        "outbox_age_seconds": max(0, int(now - (standing.waiting_since or now))),
        "outbox_urls": standing.waiting,
        "held_urls": standing.held,
        "waiting_triggers": sum(pending.hooks.values()) if pending else 0,
        "running": int(served.running is not None),
    }


def _family(
    name: str, kind: str, text: str, samples: Iterable[tuple[Mapping[str, object], int | None]]
) -> Iterator[str]:
    yield f"# HELP indexwhen_{name} {text}"
    yield f"# TYPE indexwhen_{name} {kind}"
    for labels, value in samples:
        if value is not None:
            written = ",".join(f'{label}="{each}"' for label, each in labels.items())
            yield f"indexwhen_{name}{{{written}}} {value}"
