"""The least that a Scrapy project would do: hash the text of each page's main landmark."""

from hashlib import sha256

from scrapy.spiders import SitemapSpider


class PlainSpider(SitemapSpider):
    name = "plain"

    def __init__(self, url):
        super().__init__()
        self.sitemap_urls = [url]

    def parse(self, response):
        text = response.css("main, [role=main]").xpath("normalize-space()").get("")
        yield {"url": response.url, "digest": sha256(text.encode()).hexdigest()}
