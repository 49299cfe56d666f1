"""Scrapy's settings. Users' settings are in `indexwhen.config`, and our components in `addon`."""

import sys

from indexwhen.pipelines.delivery import protocol

BOT_NAME = "indexwhen"
SPIDER_MODULES = ["indexwhen.crawler.spider"]
COMMANDS_MODULE = "indexwhen.crawler.commands"
ADDONS = {"indexwhen.crawler.addon.Addon": 0}

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = None if sys.platform == "win32" else "uvloop.Loop"

DOWNLOAD_VERIFY_CERTIFICATES = (
    True  # Ours always does. This is for a handler of Scrapy's that a user puts in its place.
)

USER_AGENT = protocol.USER_AGENT
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}  # With no Accept-Language.
COOKIES_ENABLED = False
METAREFRESH_ENABLED = False
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True

# The `concurrency` setting and the site's own speed set the pace. This, or CONCURRENT_REQUESTS, can only lower it.
CONCURRENT_REQUESTS_PER_DOMAIN = 10_000
RESPONSE_MAX_ACTIVE_SIZE = 0  # The download handler bounds memory; one sitemap may be twenty times this limit.

SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}  # The spider has no callbacks for them to act on.

# Each would let any local user run code.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []
