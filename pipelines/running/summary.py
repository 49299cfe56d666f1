"""What one run did."""

from dataclasses import dataclass, field
from typing import Any

from indexwhen.pipelines.values.outcomes import Outcome

EXIT_ATTENTION, EXIT_USAGE, EXIT_HELD, EXIT_FOUND = 1, 2, 3, 4


@dataclass
class Summary:
    site: str
    run: int | None = None
    dry_run: bool = False
    seconds: float = 0.0
    complete: bool = True  # Whether every sitemap was read whole.
    counts: dict[Outcome, int] = field(default_factory=dict)
    bytes_changed: int = 0  # Known pages whose bytes differ from the last run's.
    changed: dict[str, str] = field(default_factory=dict)  # Each URL to be sent, with its outcome and reason.
    revisions: dict[str, str | None] = field(default_factory=dict)  # Of those URLs.
    change_codes: dict[str, str | None] = field(default_factory=dict)
    withheld: set[str] = field(default_factory=set)  # Those of them that are held.
    named: dict[str, Outcome] = field(default_factory=dict)  # The pages of `only`.
    causes: list[dict[str, Any]] = field(default_factory=list)
    incidents: list[dict[str, Any]] = field(default_factory=list)
    site_wide: list[dict[str, Any]] = field(default_factory=list)
    sent: list[str] = field(default_factory=list)
    posted: int = 0  # The changes that `on_change` accepted.
    resubmitted: list[str] = field(default_factory=list)  # The sitemaps that Google accepted.
    would_send: list[str] = field(default_factory=list)
    waiting: int = 0
    next_try: str | None = None  # When the first waiting URL falls due, if that is still to come.
    held: int = 0
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # Why the job was not fully done.
    codes: dict[str, str] = field(default_factory=dict)  # Of the warnings and problems, by their text.
    stopped: bool = False
    left: int | None = None  # The pages that were still due then, if they had been listed.
    misused: bool = False
    sitemaps: list[str] = field(default_factory=list)  # The files that were read.

    @property
    def pages(self) -> int:
        return sum(self.counts.values())

    @property
    def exit_code(self) -> int:
        if self.problems:
            return EXIT_USAGE if self.misused else EXIT_ATTENTION
        return EXIT_HELD if self.held else 0

    def brief(self) -> dict[str, Any]:
        """For the store and the audit log, which have the URLs elsewhere."""
        fields = {
            name: value
            for name, value in vars(self).items()
            if name not in ("misused", "would_send", "sitemaps", "withheld", "named", "revisions", "change_codes")
        }
        return fields | {
            "exit_code": self.exit_code,
            "pages": self.pages,
            "counts": {outcome.value: self.counts.get(outcome, 0) for outcome in Outcome},
            "changed": len(self.changed),
            "sent": len(self.sent),
            "causes": [
                {name: each[name] for name in ("id", "state", "headline", "pages")} for each in self.causes[:10]
            ],
        }

    def whole(self) -> dict[str, Any]:
        """For `--json`."""
        urls = {"changed": list(self.changed), "reasons": self.changed, "revisions": self.revisions, "sent": self.sent}
        return (
            self.brief()
            | {"causes": self.causes, "codes": self.codes | self.change_codes}
            | urls
            | {"would_send": self.would_send}
        )
