"""Play random stories against the real command, and shrink those that fail: `python -m tests.drill`."""

import argparse
import sys
from collections import Counter
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic

from tests.drill.shrinking import shrink
from tests.drill.story import Story, play


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=40)
    parser.add_argument("--steps", type=int, default=30, help="in each story")
    parser.add_argument("--seed", type=int, default=1, help="of the first story; the others count up from it")
    parser.add_argument("--program", type=lambda text: Path(text).absolute(), help="another indexwhen to try")
    parser.add_argument("--shrink", type=float, default=120, metavar="SECONDS", help="the most time for a failure")
    parser.add_argument("--minutes", type=float, default=inf, help="start no story after this long")
    options = parser.parse_args()
    counts, failures, deadline = Counter(), 0, monotonic() + options.minutes * 60
    for seed in range(options.seed, options.seed + options.stories):
        if monotonic() > deadline:
            break
        counts["stories"] += 1
        if failed := play(Story.draw(seed, options.steps), options.program, counts):
            failures += 1
            shrunk = shrink(failed, partial(play, program=options.program), options.shrink)
            print(f"Seed {seed} fails:\n{shrunk}", flush=True)
    for name, count in sorted(counts.items()):
        print(f"{count:6} {name}")
    print(f"{counts['stories']} stories from seed {options.seed}: {failures} failed")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
