"""Draw a story from its seed, and play it."""

from collections import Counter
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.drill.model import Failure, forbid
from tests.drill.steps import CI, CRAWLED, Answer, Deploy, Mend, Run, Wait
from tests.drill.world import World
from tests.rig import Rig


class Story(NamedTuple):
    is_ci: bool
    steps: tuple
    is_linked: bool = False

    @classmethod
    def draw(cls, seed, length=30):
        """Every third seed gives a site that is deployed from CI, and every sixth one that has no sitemap."""
        random, is_ci = Random(seed), seed % 3 == 0
        weights = CI if is_ci else CRAWLED
        kinds = random.choices(list(weights), list(weights.values()), k=length)
        return cls(is_ci, tuple(kind.draw(random) for kind in kinds), seed % 6 == 2)

    def __str__(self):
        start = "A site is deployed from CI." if self.is_ci else "A site has its baseline."
        start += " It has no sitemap." * self.is_linked
        return "\n".join(f"    {line}" for line in (start, *self.steps))


class Failed(NamedTuple):
    story: Story  # Up to the step that failed, with those of the ending if it came to them.
    failure: Failure

    def __str__(self):
        return f"{self.story}\n    => {self.failure}"


def play(story, program=None, counts=None):
    """Gives `Failed`, or None. After the story all is mended and approved, and then nothing may be left."""
    counts = Counter() if counts is None else counts
    road = Deploy() if story.is_ci else Run()
    ending = (Mend(), Wait(7), road, Answer("approve"), road)
    played = []
    with TemporaryDirectory() as folder, Rig(folder) as rig:
        world = World(rig, program, counts, is_ci=story.is_ci, is_linked=story.is_linked)
        try:
            road.play(world)
            for step in story.steps:
                played.append(step)
                counts.update(["steps", f"steps: {type(step).__name__}"])
                step.play(world)
            world.calm()
            for step in ending:
                played.append(step)
                step.play(world)
            forbid("never delivered", world.model.held | world.model.waiting)
            world.check_record()
        except Failure as failure:
            return Failed(story._replace(steps=tuple(played)), failure)
    return None
