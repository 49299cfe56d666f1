"""Speed and memory on a large site of small pages: `python -m tests.bench.scale [PAGES...]`."""

import sys

from tests.bench.measure import heading, indexwhen, row
from tests.bench.sites import nginx
from tests.rig import page

# nginx makes each page from one file, so a million take no room on the disk. It still answers 304 by the file's date.
PAGES = """location /p/ {
    rewrite ^/p/(?<number>[0-9]+)$ /page.html break;
    sub_filter NUMBER $number; sub_filter_once off; sub_filter_last_modified on;
}"""


def source(footer):
    """The footer stands in the main landmark with nothing to mark it, so only the verdict can excuse it."""
    text = "<p>Part NUMBER fits every model of the range.</p><p>Ask for <a href='/order/NUMBER'>NUMBER</a> by name.</p>"
    return page(text, "Part NUMBER", after=f"<div class='closing'><p>{footer}</p></div>")


def scenes(count):
    with nginx(PAGES) as host:

        def scene(name, **counts):
            run = indexwhen(host.folder, host.url, **counts)
            speeds = f"{count / run.seconds:,.0f}", f"{run.processor / count * 1000:.2f} ms"
            row(f"{count:,}", name, *speeds, f"{run.megabytes:.0f} MB")

        host.list(f"/p/{number}" for number in range(count))
        host.write("/page.html", source("Write to us with any question."), 0)
        scene("First run", baseline=count)
        scene("Quiet run", unchanged=count)
        host.write("/page.html", source("Our shop has moved to the market square."), 1)
        scene("A footer changes on every page", template=count)


def main(*counts):
    heading("Pages", "Scene", "Pages a second", "Processor time a page", "Peak memory of all processes")
    for count in counts or (100_000, 1_000_000):
        scenes(count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
