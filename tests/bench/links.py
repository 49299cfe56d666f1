"""Speed and memory on a site with no sitemap: `python -m tests.bench.links [PAGES...]`."""

import sys
from random import Random
from tempfile import TemporaryDirectory

from tests.bench.measure import heading, indexwhen, row
from tests.rig import Reply, Rig, page

FAN = 20  # Each page links to so many below it, and its menu to as many more.
WORDS = ("amber", "birch", "cedar", "dune", "ember", "fjord", "glade", "heath", "inlet", "knoll", "larch", "marsh")


def source(number, count):
    def links(numbers):
        return "".join(f'<a href="/p/{each}">Part {each}</a> ' for each in numbers if each < count)

    text = " ".join(Random(number).choices(WORDS, k=30))
    below = links(range(number * FAN + 1, number * FAN + FAN + 1))
    return page(f"<p>{text}.</p><p>{below}</p>", f"Part {number}").replace("</nav>", f"{links(range(1, FAN))}</nav>")


def scenes(count):
    with TemporaryDirectory() as folder, Rig(folder) as rig:

        def answer(request):
            rig.site.requests.clear()
            number = request.path.removeprefix("/p/") if request.path != "/" else "0"
            if not number.isdecimal():
                return Reply("", 404)
            body = source(int(number), count)
            etag = f'"{hash(body)}"'
            is_same = request.headers.get("if-none-match") == etag
            return Reply(*(("", 304) if is_same else (body, 200)), {"ETag": etag})

        def scene(name, **counts):
            run = indexwhen(rig.folder, rig.url, **counts)
            row(f"{count:,}", name, f"{run.processor / count * 1000:.2f} ms", f"{run.megabytes:.0f} MB")

        rig.site.answer = answer
        scene("First run", baseline=count)
        scene("Quiet run", unchanged=count)


def main(*counts):
    heading("Pages", "Scene", "Processor time a page", "Peak memory of all processes")
    for count in counts or (10_000, 100_000):
        scenes(count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
