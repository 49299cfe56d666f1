"""What input past each limit costs: `python -m tests.bench.limits [WORD]`.

Each case is one run on a site of five good pages and the bad input. Memory is the peak of the largest process.
"""

import sys
from tempfile import TemporaryDirectory
from time import monotonic

from tests.oversized import PAGES, SITEMAPS, with_sitemaps
from tests.rig import BIN, Rig

# A child's peak starts from its parent's size, so the command is started by a small process in between.
MEASURE = """import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024, file=sys.stderr)
sys.exit(code)"""


def measure(name, spoil):
    with TemporaryDirectory() as folder, Rig(folder) as rig:
        rig.fill(5)
        spoil(rig)
        began = monotonic()
        result = rig.cli("-c", MEASURE, BIN / "indexwhen", "run", rig.url, *rig.flags, "--json", program="python")
        good, peak = result.json["counts"]["baseline"], result.err.split()[-1]
        print(f"{name:44} {monotonic() - began:5.1f} s {peak:>5} MB  exit {result.code}  {good} good pages", flush=True)


def cases():
    yield "nothing wrong", lambda rig: None
    for count in (1, 12):
        for name, (make, _) in SITEMAPS.items():
            yield f"{count} sitemap: {name}", lambda rig, m=make, n=count: with_sitemaps(rig, [m()] * n)
        for name, (make, _) in PAGES.items():
            yield (
                f"{count} page: {name}",
                lambda rig, m=make, n=count: rig.pages.update(
                    dict.fromkeys((f"/bad{number}" for number in range(n)), m())
                ),
            )


if __name__ == "__main__":
    for name, spoil in cases():
        if all(word in name for word in sys.argv[1:]):
            measure(name, spoil)
