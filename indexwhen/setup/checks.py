"""What `doctor` finds."""

from dataclasses import dataclass

OK, WARNING, FAILED = "ok", "warning", "failed"
LET_THROUGH = (
    "Let the user agent `indexwhen` through in the firewall or CDN, or have it admit a secret header, "
    "and put that in the `header` setting."
)


@dataclass(frozen=True)
class Check:
    name: str
    result: str
    message: str
    cure: str | None = None
