"""The steps of a story.

A kind of step is a class under `@step`, with `draw` to make one at random and `play` to carry it out. Shrinking leaves
steps out, so each must make sense after any others.
"""

import json
from copy import deepcopy
from dataclasses import dataclass

from tests.drill.faults import ACCIDENTS, BUILD_ACCIDENTS, ENDPOINT_FAULTS, MOMENTS, PAGE_FAULTS, SITEMAP_FAULTS
from tests.drill.model import Failure
from tests.drill.site import KEY_FILE, OWN_FIGURES, PATHS, SITEMAPS, Content

CRAWLED, CI = {}, {}  # For each kind of site, the kinds of step and their weights.
HOUR = 3600

_BUSY = PATHS[::3]  # Steps keep to these, so that they meet.


def step(crawled, ci):
    def register(kind):
        CRAWLED[kind], CI[kind] = crawled, ci
        return dataclass(frozen=True)(kind)

    return register


class Plain:
    @classmethod
    def draw(cls, random):
        return cls()


# What the owner does.


@step(crawled=10, ci=10)
class Edit:
    """Of one page. It adds the page if there is none."""

    path: str
    text: int

    @classmethod
    def draw(cls, random):
        return cls(random.choice([*_BUSY, "/shop/new", "/blog/new"]), random.randrange(1, 10_000))

    def play(self, world):
        world.site.write({self.path: (world.site.pages.get(self.path) or Content())._replace(text=self.text)})


@step(crawled=9, ci=9)
class EditAll:
    """The same figure changes on every page of a folder, or of the site. One page may get a figure of its own."""

    folder: str
    figure: int
    but: str | None = None

    @classmethod
    def draw(cls, random):
        but = random.choice(_BUSY) if random.random() < 0.25 else None
        return cls(random.choice(["/", "/", "/shop/", "/shop/", "/blog/"]), random.randint(3, 6), but)

    def play(self, world):
        site = world.site
        figures = {path: self.figure + OWN_FIGURES * (path == self.but) for path in site.existing(self.folder)}
        site.write({path: site.pages[path]._replace(figure=figure) for path, figure in figures.items()})


@step(crawled=3, ci=3)
class Delete:
    path: str
    delist: bool

    @classmethod
    def draw(cls, random):
        return cls(random.choice(_BUSY), random.random() < 0.5)

    def play(self, world):
        world.site.write({self.path: None}, delist=self.delist)


@step(crawled=3, ci=3)
class Move:
    """A page gets another path, and its old one redirects there."""

    path: str

    @classmethod
    def draw(cls, random):
        return cls(random.choice(_BUSY))

    def play(self, world):
        site, onward = world.site, f"{self.path}-moved"
        if (content := site.pages.get(self.path)) and self.path not in site.struck and onward not in site.pages:
            site.write({onward: content, self.path: None})
            site.unlisted |= {self.path}
            site.redirects[self.path] = onward


@step(crawled=6, ci=6)
class RollBack(Plain):
    def play(self, world):
        world.site.roll_back()


@step(crawled=3, ci=3)
class NewTemplate(Plain):
    def play(self, world):
        world.site.template += 1


@step(crawled=2, ci=2)
class Noise(Plain):
    """From now on, no two replies are alike."""

    def play(self, world):
        world.site.is_noisy = True


@step(crawled=8, ci=2)
class Accident:
    """It strikes every so many pages, in the place of any earlier one."""

    kind: str
    every: int

    @classmethod
    def draw(cls, random):
        return cls(random.choice(list(ACCIDENTS)), random.choice([2, 3]))

    def play(self, world):
        kind = self.kind if self.kind in BUILD_ACCIDENTS or not world.is_ci else BUILD_ACCIDENTS[0]
        world.site.struck = dict.fromkeys(PATHS[:: self.every], kind)


@step(crawled=5, ci=5)
class Mend:
    leaving: int = 0

    @classmethod
    def draw(cls, random):
        return cls(random.choice([0, 0, 2, 6]))

    def play(self, world):
        world.site.struck = dict(list(world.site.struck.items())[: self.leaving])


@step(crawled=5, ci=4)
class Wait:
    hours: int

    @classmethod
    def draw(cls, random):
        return cls(random.choice([1, 1, 7, 30, 80]))

    def play(self, world):
        world.now += self.hours * HOUR


# What goes wrong for the next command.


@step(crawled=3, ci=0)
class PageFails:
    path: str
    fault: str
    request: int | None  # The first, the second look, or every one.

    @classmethod
    def draw(cls, random):
        return cls(random.choice(_BUSY), random.choice(list(PAGE_FAULTS)), random.choice([1, 2, None]))

    def play(self, world):
        world.spoilt[self.path] = PAGE_FAULTS[self.fault], [self.request] if self.request else range(99)


@step(crawled=3, ci=0)
class FileFails:
    """A sitemap, or the key file."""

    path: str
    fault: str

    @classmethod
    def draw(cls, random):
        return cls(random.choice([*SITEMAPS, KEY_FILE, KEY_FILE]), random.choice(list(SITEMAP_FAULTS)))

    def play(self, world):
        world.spoilt[self.path] = SITEMAP_FAULTS[self.fault], range(99)


@step(crawled=5, ci=5)
class EndpointFails:
    fault: str
    times: int

    @classmethod
    def draw(cls, random):
        return cls(random.choice(list(ENDPOINT_FAULTS)), random.randint(1, 3))

    def play(self, world):
        world.refusals = [self.fault] * self.times


@step(crawled=7, ci=5)
class Kill:
    """The exact instant is up to the scheduler."""

    moment: str
    request: int
    milliseconds: int

    @classmethod
    def draw(cls, random):
        return cls(random.choice(MOMENTS), random.randint(1, len(PATHS)), random.randint(1, 40))

    def play(self, world):
        world.kill = self


# The roads.


@step(crawled=18, ci=0)
class Run(Plain):
    def play(self, world):
        with world.turn(sure=world.site.pages):
            world.command("run")


@step(crawled=6, ci=0)
class RunOnly:
    path: str

    @classmethod
    def draw(cls, random):
        return cls(random.choice(_BUSY))

    def play(self, world):
        with world.turn(sure=[self.path]):
            world.command("run", "--only", self.path)


@step(crawled=6, ci=0)
class Sweep(Plain):
    def play(self, world):
        world.now += 2 * HOUR
        with world.turn():
            world.command("run", "--sweep", "1d")


@step(crawled=1.5, ci=0)
class Hook:
    path: str

    @classmethod
    def draw(cls, random):
        return cls(random.choice(_BUSY))

    def play(self, world):
        with world.turn(sure=[self.path]):
            world.hook([self.path])


@step(crawled=0, ci=26)
class Deploy(Plain):
    """`stamp`, the deploy and `submit`. If `stamp` refuses the build, its owner mends the accident instead."""

    def play(self, world):
        site, build = world.site, world.rig.folder / f"build-{world.now}"
        site.write_build(build)
        world.published = world.published or build
        code, _ = world.command("stamp", build, "--since-live", "--plan", "plan.json", is_mortal=False)
        if code == 1:
            if all(isinstance(site.version(path), Content) for path in site.pages.keys() - site.unlisted):
                raise Failure("a sound build is refused", build.name)
            site.struck = {}
            return
        world.published, world.model.site = build, deepcopy(site)
        with world.turn(sure=site.pages) as turn:
            turn.served = {path: site.version(path) for path in site.pages}
            world.command("submit", "--plan", "plan.json")


@step(crawled=1, ci=1)
class Submit:
    path: str

    @classmethod
    def draw(cls, random):
        return cls(random.choice(_BUSY))

    def play(self, world):
        world.model.ask_for([self.path])
        with world.turn():
            world.command("submit", self.path)


# A person's answers.


@step(crawled=10, ci=10)
class Answer:
    verb: str
    to: str = "all"  # Or a pattern, or the first cause that `status` shows, or that cause for good.

    @classmethod
    def draw(cls, random):
        to = random.choice(["all", "all", "/shop/1*", "cause", "cause, always"])
        return cls(random.choice(["approve", "discard"]), to)

    def play(self, world):
        arguments, is_discard = self._arguments(world), self.verb == "discard"
        if arguments is None:
            return
        always = "--always" in arguments
        codes = (0, 2) if always else (0,)  # Some causes cannot be answered for good.
        code, output = world.command(self.verb, *arguments, "--dry-run", "--json", codes=codes, is_mortal=False)
        if code:
            return
        listed = json.loads(output)["discarded" if is_discard else "approved"]
        world.model.answer(world.paths(listed), is_discard=is_discard, always=always)
        with world.turn():
            world.command(self.verb, *arguments, is_mortal=not is_discard)
        world.check_record()

    def _arguments(self, world):
        if not self.to.startswith("cause"):
            return [] if self.to == "all" else [self.to]
        (status,) = world.ask("status")["sites"]
        held = [each for each in status["incidents"] if each["held"]]
        held += [each for each in status["causes"] if each["state"] == "held"]
        return ["--cause", held[0]["id"], *["--always"] * self.to.endswith("always")] if held else None
