"""Scrapy's settings. Users' settings are in `indexwhen.config`."""

from importlib.util import find_spec

BOT_NAME = "indexwhen"
SPIDER_MODULES = ["indexwhen.crawler.spider"]
COMMANDS_MODULE = "indexwhen.crawler.commands"

ITEM_PIPELINES = {
    "indexwhen.pipelines.fingerprint.FingerprintPipeline": 100,
    "indexwhen.pipelines.compare.ComparePipeline": 200,
    "indexwhen.pipelines.submit.IndexNowPipeline": 300,
}

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = "uvloop.Loop" if find_spec("uvloop") else None

# Only http(s) is ever fetched: no file:, data:, ftp: or s3: handler exists. Without a reactor, Scrapy writes handlers
# of its own into the base, so ours must stand above it.
DOWNLOAD_HANDLERS_BASE: dict[str, str] = {}
DOWNLOAD_HANDLERS = {
    **dict.fromkeys(("http", "https"), "indexwhen.crawler.fetching.http.HttpHandler"),
    **dict.fromkeys(("ftp", "ftps")),
}
DOWNLOAD_HANDLERS_BY_NAME = {"build": "indexwhen.crawler.fetching.build.BuildHandler"}

# There are no downloader middlewares: cookies, Accept-Language and followed redirects each change which page you get,
# and the fetcher does its own retries and pacing.
DOWNLOADER = "indexwhen.crawler.fetching.downloader.DirectDownloader"
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}

# The telnet console and the remote control would let any local user run code.
EXTENSIONS_BASE = {"scrapy.extensions.corestats.CoreStats": 0}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []
