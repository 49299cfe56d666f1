"""indexwhen beside urlwatch and a plain Scrapy spider: `python -m tests.bench [PAGES]`."""

import sys

from tests.bench.measure import heading, indexwhen, row
from tests.bench.peers import plain_spider, urlwatch
from tests.bench.sites import built, manual, nginx

REBUILDS = 4
PROMOTION = "<div class='x'><a href='https://example.org/'>Come to the spring conference</a></div>"


def main(count=3000):
    pages = manual(count)
    with nginx() as host:
        home, urls = host.folder, [host.url + path for path in pages]

        def scene(name, **counts):
            ours = indexwhen(home, host.url, **counts)
            peers = urlwatch(home, urls), plain_spider(home, host.url, count)
            speeds = (f"{count / run.seconds:,.0f}" for run in (ours, *peers))
            row(name, *speeds, f"{peers[0].seconds / ours.seconds:.1f}", f"{ours.processor:.1f} s")
            return ours

        def store_size():
            return sum(file.stat().st_size for file in (home / "state").glob("*.sqlite3*")) / count / 1000

        print(f"Pages a second, on {count:,} pages of {sum(map(len, pages.values())) / count / 1000:.0f} KB.\n")
        heading("Scene", "indexwhen", "urlwatch", "Plain spider", "Times urlwatch", "indexwhen's processor time")
        host.deploy(pages)
        scene("First crawl", baseline=count)
        first_size = store_size()
        host.deploy(pages, 1)
        assert scene("After a rebuild", unchanged=count).json["bytes_changed"] == count
        scene("Quiet run", unchanged=count)
        for build in range(2, REBUILDS + 1):
            host.deploy(pages, build)
            indexwhen(home, host.url, unchanged=count)
        last_size = store_size()
        assert last_size < first_size * 1.01

        pages = {path: source.replace('role="main">', f'role="main">{PROMOTION}', 1) for path, source in pages.items()}
        host.deploy(pages, REBUILDS + 1)
        scene("A box appears inside every page's content", template=count)
        print(f"\nThe store takes {first_size:.2f} KB a page, and {last_size:.2f} KB after {REBUILDS} rebuilds.")

        path = list(pages)[count // 2]
        edited = pages[path].replace("</h1>", "</h1><p>This page is out of date.</p>", 1)
        host.write(path, built(edited, REBUILDS + 1), REBUILDS + 2)
        assert indexwhen(home, host.url, changed=1, unchanged=count - 1).json["changed"] == [host.url + path]
        print("One page was then edited, and exactly that page was found.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
