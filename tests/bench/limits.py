"""What input past each limit costs: `python -m tests.bench.limits [WORD]`.

Each case is one run on a site of five good pages and the bad input. Memory is the peak of the largest process.
"""

import sys
from tempfile import TemporaryDirectory
from time import monotonic

from tests.bench.measure import heading, row
from tests.oversized import PAGES, SITEMAPS, with_sitemaps
from tests.rig import BIN, Rig

# A child's peak starts from its parent's size, so the command is started by a small process in between.
MEASURE = """import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{usage.ru_utime + usage.ru_stime:.1f}", usage.ru_maxrss // 1024, file=sys.stderr)
sys.exit(code)"""


def measure(name, spoil):
    with TemporaryDirectory() as folder, Rig(folder) as rig:
        rig.fill(5)
        spoil(rig)
        began = monotonic()
        result = rig.cli("-c", MEASURE, BIN / "indexwhen", "run", rig.url, *rig.flags, "--json", program="python")
        row(name, f"{monotonic() - began:.1f}", *result.err.split()[-2:], result.json["counts"]["baseline"])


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
    heading("Input", "Seconds", "Processor seconds", "Peak MB", "Good pages read")
    for name, spoil in cases():
        if all(word in name for word in sys.argv[1:]):
            measure(name, spoil)
