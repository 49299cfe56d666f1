"""A progress bar for each site, on a terminal."""

import asyncio

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from scrapy.crawler import Crawler

from indexwhen.crawler.spider import SiteSpider


async def show_progress(crawlers: list[Crawler]) -> None:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bars: dict[Crawler, TaskID] = {}
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
        while True:
            for crawler in crawlers:
                if isinstance(spider := crawler.spider, SiteSpider):
                    if crawler not in bars:
                        bars[crawler] = progress.add_task("", total=None)
                    waiting = "" if spider.visitor else " (waiting for its turn)"
                    progress.update(bars[crawler], description=spider.summary.site + waiting)
                    if spider.visitor and spider.visitor.total:
                        progress.update(bars[crawler], total=spider.visitor.total, completed=spider.visitor.done)
            progress.refresh()
            await asyncio.sleep(0.15)
