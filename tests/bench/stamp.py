"""How fast a build is stamped: `python -m tests.bench.stamp [PAGES]`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.measure import heading, measure, row
from tests.bench.sites import Host, manual
from tests.builds import SITE
from tests.rig import BIN


def main(count=10_000):
    pages = manual(count)
    with TemporaryDirectory(prefix="indexwhen-bench-") as folder:
        host = Host(Path(folder), SITE)

        def scene(name, changed=()):
            run = measure(host.folder, BIN / "indexwhen", "stamp", host.site, "--state", "state", "--json")
            assert (run.json["pages"], set(run.json["changed"])) == (count, {SITE + path for path in changed})
            row(name, f"{count / run.seconds:,.0f}", f"{run.processor:.1f} s", f"{run.megabytes:.0f} MB")

        print(f"{count:,} pages of {sum(map(len, pages.values())) / count / 1000:.0f} KB.\n")
        heading("Scene", "Pages a second", "Processor time", "Memory")
        host.deploy(pages)
        scene("First stamp")
        host.deploy(pages, 1)
        scene("After a rebuild")
        edits = {
            path: pages[path].replace("</h1>", f"</h1><p>See note {number} on {path}.</p>", 1)
            for number, path in enumerate(list(pages)[::100])
        }
        host.deploy(pages | edits, 2)
        scene("After a rebuild that edits one page in 100", edits)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
