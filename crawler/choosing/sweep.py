"""A sweep's share of the site: enough to check every page in time, and then the pages likeliest to have changed."""

from collections.abc import Sequence
from math import ceil

from indexwhen.pipelines.running.job import Job
from indexwhen.pipelines.store.choice import Role
from indexwhen.pipelines.values.site import matches

SPARE = 0.8  # Requests for the likeliest pages, for each one that taking pages in turn would need.

_LATENESS = 1.5  # The next run may come this many times the longest recent gap from now.
_FEW = 20  # So many pages with one new date are checked outright. More may bear a build's stamp, and are sampled.
_SAMPLE = 8


def quotas(pages: int, sweep: float, gaps: Sequence[float]) -> tuple[int, int, float]:
    """How many pages to take in turn and by their likelihood, and the age past which a page cannot wait."""
    oldest = max(0.0, sweep - _LATENESS * max(gaps, default=0))
    elapsed = gaps[0] if gaps else sweep
    in_turn = ceil(pages * elapsed / oldest) if oldest > elapsed else pages
    return in_turn, ceil(SPARE * pages * elapsed / sweep), oldest


def choose_landmarks(job: Job) -> None:
    """The home page and the key pages."""
    choice, home = job.store.choice, job.site.origin + job.site.folder
    choice.add_urls([home, home.rstrip("/"), f"{home}index.html"])
    if patterns := job.policy.key_pages:
        choice.add([page for page, url in choice.tracked() if matches(url, patterns)], Role.LIKELY)


class Sweep:
    def __init__(self, job: Job, duration: float) -> None:
        self.job, self.choice, self.duration = job, job.store.choice, duration
        self._stamped = int(job.store.facts.get("stamped_run") or 0)
        self._samples: list[tuple[list[str], list[int]]] = []

    def choose(self) -> None:
        job, choice = self.job, self.choice
        choice.add_comings_and_goings(suspects=True)
        choice.add_from_incidents(_SAMPLE)
        choose_landmarks(job)
        gaps = job.store.runs.gaps(job.started - self.duration)
        pages, overdue = choice.census(job.started - quotas(0, self.duration, gaps)[2])
        self._choose_redated(pages)
        in_turn, likeliest, _ = quotas(pages, self.duration, gaps)
        choice.add_longest_unchecked(max(in_turn, overdue))
        choice.add_likeliest(likeliest)

    def _choose_redated(self, pages: int) -> None:
        counts = self.choice.redatings(self._stamped)
        single = [hour for hour, count in counts.items() if count <= _FEW]
        groups = [[hour] for hour in counts if counts[hour] > _FEW]
        if sum(counts[hour] for hour in single) > max(_FEW, pages / 2):
            groups.append(single)
        elif single:
            self.choice.add(self.choice.redated(self._stamped, single), Role.LIKELY)
        for hours in groups:
            self._samples.append((hours, sample := self.choice.redated(self._stamped, hours, _SAMPLE)))
            self.choice.add(sample, Role.LIKELY)

    def choose_more(self) -> None:
        """Once the samples are in: the rest of the pages whose new date has proved true."""
        for hours, sample in self._samples:
            if self.choice.count_differing(sample) * 4 >= len(sample):
                self.choice.add(self.choice.redated(self._stamped, hours), Role.LIKELY)

    def remember(self) -> None:
        if self._samples:
            self.job.store.facts.set("stamped_run", self.job.run)
