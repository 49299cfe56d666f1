"""How fast a build is stamped: `python -m tests.bench.stamp [PAGES]`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from tests.bench.measure import heading, measure, row
from tests.bench.sites import Host, manual, nginx
from tests.builds import SITE
from tests.rig import BIN


def one_in_100(pages):
    return {
        path: pages[path].replace("</h1>", f"</h1><p>See note {number} on {path}.</p>", 1)
        for number, path in enumerate(list(pages)[::100])
    }


def plan(pages):
    """A rebuild that edits one page in 100, against a live site that was itself stamped."""
    with nginx() as live:

        def command(*words):
            return measure(live.folder, BIN / "indexwhen", *words, "--state", mkdtemp(dir=live.folder), "--json")

        live.deploy(pages)
        command("stamp", live.site, "--plan", "plan.json")
        built, edits = Host(live.folder / "build", live.url), one_in_100(pages)
        built.deploy(pages | edits, 1)
        run, plain = command("run", live.url), command("stamp", built.site)
        built.list(pages)
        planned = command("stamp", built.site, "--since-live", "--plan", "plan.json")
    assert {each["url"] for each in planned.json["plan"]} == {live.url + path for path in edits}
    print()
    heading("Command", "Time", "Processor time", "Memory")
    for name, runs in {
        "A first `run` and a plain `stamp`": (run, plain),
        "`stamp --since-live --plan`": (planned,),
    }.items():
        seconds, processor = sum(each.seconds for each in runs), sum(each.processor for each in runs)
        row(name, f"{seconds:.1f} s", f"{processor:.1f} s", f"{max(each.megabytes for each in runs):.0f} MB")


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
        edits = one_in_100(pages)
        host.deploy(pages | edits, 2)
        scene("After a rebuild that edits one page in 100", edits)
    plan(pages)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
