"""What may be sent and what must be, from what the site served, the endpoint received and a person answered.

It never decides what is a wave: that a change is held, or waits, is taken from the command. Both must end.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.drill.faults import REMOVALS
from tests.drill.site import OWN_FIGURES, Content

GRACE = 3 * 86_400  # After this long, an incident is taken as meant.
INCIDENT = 5  # Fewer pages than this may have been removed on purpose.
SHARED = 10  # The fewest pages of a wave.


class Failure(Exception):
    """`rule` is the same wherever that kind of thing goes wrong, so that shrinking keeps to one fault."""

    def __init__(self, rule, detail):
        super().__init__(f"{rule}: {detail}")
        self.rule = rule


def forbid(rule, paths):
    if paths := sorted(paths):
        raise Failure(rule, ", ".join(paths))


@dataclass
class Page:
    """Versions come in sets, since a killed or partial run may or may not have kept what it fetched."""

    stored: set = field(default_factory=lambda: {None})  # What the command may have as its last version.
    settled: set = field(default_factory=lambda: {None})  # What engines were told, or a person let pass.
    changes: int = 0  # That the command may have found since it was last sent.
    is_firm: bool = False  # Engines may have heard of one, so going back does not undo it.
    trouble: str | None = None  # Served since the last sure look.
    is_meant: bool = False  # That trouble was answered, outlasted its grace, or was too small to be an accident.
    is_in_unlike_wave: bool = False  # So an edit of its own may be held, and discarded with the rest.
    was_discarded: bool = False
    accepted: int = 0
    surely_accepted: int = 0  # By a command that lived to record it.

    def see(self, version, *, is_sure):
        self.changes += self.stored != {version}
        self.stored = {version} if is_sure else self.stored | {version}
        if is_sure:
            self.trouble, self.is_meant = None, False
            if self.settled == {version} and self.changes == 2 and not self.is_firm:
                self.changes = 0

    def take_trouble_as_meant(self):
        self.is_meant = self.is_firm = True
        self.see(self.trouble, is_sure=False)

    def has_own_edit(self, version):
        """Whether it differs from all that is settled by more than a figure that it shares with other pages."""
        return isinstance(version, Content) and not any(
            each.text == version.text and (version.figure < OWN_FIGURES or version.figure == each.figure)
            for each in self.settled
            if isinstance(each, Content)
        )


@dataclass
class Turn:
    """What one command was seen to do."""

    served: dict = field(default_factory=dict)  # Versions, by path.
    spoilt: set = field(default_factory=set)  # Paths that met a passing fault.
    sure: set = field(default_factory=set)  # Pages that it had to check.
    offered: list = field(default_factory=list)
    accepted: list = field(default_factory=list)
    was_killed: bool = False


class Model:
    def __init__(self, site):
        self.site = site
        self.pages = defaultdict(Page, {path: Page({each}, {each}) for path, each in site.pages.items()})
        self.held, self.waiting = set(), set()
        self.troubled_since = None
        self.figures_let_pass = set()  # By `discard --always`.

    def take(self, turn, now, held, waiting):
        self._note_troubles(turn, now)
        self._note_unlike_wave(turn, held)
        sure = {path for path in turn.sure - turn.spoilt if not (turn.was_killed or self._is_struck(path))}
        for path, version in (turn.served | {path: self.site.version(path) for path in sure}).items():
            self.pages[path].is_firm |= turn.was_killed
            if not isinstance(version, str):
                self.pages[path].see(version, is_sure=path in sure)
        self._check_offers(turn, held)
        for path in turn.offered:
            self.pages[path].is_firm = True
        for path in turn.accepted:
            self._deliver(path, turn, is_still_held=path in held | waiting)
        self.held, self.waiting = held, waiting
        forbid("an edit is lost", (path for path in sure - held - waiting if self._is_owed(path)))
        forbid("held, with nothing to send", (path for path in sure & held if self._has_no_news(path)))
        if sure >= self.site.pages.keys() and not held:
            self.troubled_since = None

    def answer(self, paths, *, is_discard, always=False):
        """Before the command, with the pages that it lists as a dry run."""
        for path in paths:
            page = self.pages[path]
            if page.trouble:
                page.take_trouble_as_meant()
            page.is_firm = True
            if is_discard:
                page.was_discarded = True
                covers_all = path in self.waiting or page.is_in_unlike_wave
                passed = {each for each in page.stored if covers_all or not page.has_own_edit(each)}
                page.settled |= passed
                self.figures_let_pass |= {each.figure for each in passed if always and isinstance(each, Content)}
                if page.changes == 1 and not (page.trouble or path in self.waiting) and None not in page.stored:
                    page.changes = 0

    def ask_for(self, paths):
        for path in paths:
            self.pages[path].changes += 1
            self.pages[path].is_firm = True
        self.answer(self.held & {*paths}, is_discard=False)

    def check_fates(self, changes, *, is_whole):
        """`changes` are pairs of a path and a fate."""
        fates, pages = defaultdict(Counter), self.pages
        for path, fate in changes:
            fates[fate][path] += 1
        sent = fates["sent"]
        forbid("called sent, but not received", (path for path in sent if sent[path] > pages[path].accepted))
        forbid("called held, but not held", fates["held"].keys() - self.held)
        forbid("called waiting, but not in the outbox", fates["waiting"].keys() - self.waiting)
        forbid(
            "called discarded, but by nobody", (each for each in fates["discarded"] if not pages[each].was_discarded)
        )
        if is_whole:
            forbid(
                "received, but not called sent", (each for each in pages if sent[each] < pages[each].surely_accepted)
            )

    def _is_struck(self, path):
        return isinstance(self.site.version(path), str)

    def _has_no_news(self, path):
        return not self.pages[path].changes and self.site.version(path) is not None

    def _is_owed(self, path):
        page, version = self.pages[path], self.site.version(path)
        is_let_pass = version and version.figure in self.figures_let_pass and not page.has_own_edit(version)
        was_out = version is None and not page.settled.isdisjoint(REMOVALS)
        return not (is_let_pass or was_out or version in page.settled)

    def _note_troubles(self, turn, now):
        troubles = dict.fromkeys(turn.spoilt & self.site.pages.keys(), "fault")
        troubles |= {path: version for path, version in turn.served.items() if isinstance(version, str)}
        if self.troubled_since is None and (troubles or None in turn.served.values()):
            self.troubled_since = now
        known = (self.pages[path] for path in self.site.pages if self._is_struck(path))
        is_small = sum(all(isinstance(each, Content) for each in page.stored) for page in known) < INCIDENT
        for path, trouble in troubles.items():
            page = self.pages[path]
            page.trouble = trouble
            is_too_small = is_small and trouble != "fault" and path not in self.held
            if page.is_meant or is_too_small or now - self.troubled_since >= GRACE:
                page.take_trouble_as_meant()

    def _note_unlike_wave(self, turn, held):
        for path in self.held - held:
            self.pages[path].is_in_unlike_wave = False
        edits = defaultdict(list)
        for path, version in turn.served.items():
            page = self.pages[path]
            if path in held and page.stored != {version} and not isinstance(version, str):
                figures = frozenset(each.figure for each in page.stored if isinstance(each, Content))
                edits[(figures, version.figure) if version and not page.has_own_edit(version) else path].append(path)
        if len(unlike := [path for paths in edits.values() if len(paths) < SHARED for path in paths]) >= SHARED:
            for path in unlike:
                self.pages[path].is_in_unlike_wave = True

    def _check_offers(self, turn, held):
        offered, pages = {*turn.offered}, self.pages
        broken = {path for path in offered if self._is_struck(path) and not pages[path].is_meant}
        found = {path for path in broken if pages[path].trouble and (path in turn.sure or path in held)}
        forbid("sent in an accident", found | {path for path in broken if not pages[path].changes})
        forbid("sent, with no edit to tell of", (path for path in offered if not pages[path].changes))
        counts = Counter(turn.accepted)
        forbid("sent twice for one edit", (path for path in counts if counts[path] > pages[path].changes))

    def _deliver(self, path, turn, *, is_still_held):
        page, version = self.pages[path], self.site.version(path)
        page.accepted += 1
        page.settled = page.stored | {version}
        if not turn.was_killed:
            page.surely_accepted += 1
            page.changes, page.is_firm = int(is_still_held), is_still_held
            if page.is_meant and page.trouble == version and not is_still_held:
                page.settled = {version, None}  # Engines have heard that it is gone, and must hear that it is back.
