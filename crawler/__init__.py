"""Gets pages: Scrapy's settings, the spider, sitemaps, middlewares and download handlers."""
