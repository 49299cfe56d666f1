"""The add-on that gives a crawler this project's components. A user's own are added to them, also with `-s`."""

from scrapy.settings import Settings

_OURS = {
    "DOWNLOADER_MIDDLEWARES": {
        "indexwhen.crawler.middlewares.credentials.CredentialsMiddleware": 300,
        "indexwhen.crawler.middlewares.redirects.RedirectsMiddleware": 550,
        "indexwhen.crawler.middlewares.retries.RetriesMiddleware": 600,
        "indexwhen.crawler.middlewares.pacing.PacingMiddleware": 100_000,
    },
    "ITEM_PIPELINES": {
        "indexwhen.pipelines.fingerprint.FingerprintPipeline": 100,
        "indexwhen.pipelines.compare.ComparePipeline": 200,
        "indexwhen.pipelines.submit.IndexNowPipeline": 100_000,
    },
    "EXTENSIONS": {"indexwhen.alerts.AlertsExtension": 0},
}
# Scrapy's downloader middlewares that are left out.
_OFF = (
    # They would change which page we get.
    "cookies.CookiesMiddleware",
    "redirect.MetaRefreshMiddleware",
    "offsite.OffsiteMiddleware",
    "robotstxt.RobotsTxtMiddleware",  # The engines' rules count, and the spider applies them.
    # Ours take their place.
    "httpauth.HttpAuthMiddleware",
    "uriuserinfo.UriUserInfoMiddleware",
    "redirect.RedirectMiddleware",
    "retry.RetryMiddleware",
    # The download handler does their work.
    "downloadtimeout.DownloadTimeoutMiddleware",
    "httpcompression.HttpCompressionMiddleware",
    "httpproxy.HttpProxyMiddleware",
)


class Addon:
    def update_settings(self, settings: Settings) -> None:
        """Scrapy lays the user's dictionaries over the `_BASE` ones."""
        for name in _OFF:
            settings["DOWNLOADER_MIDDLEWARES_BASE"].pop(f"scrapy.downloadermiddlewares.{name}", None)
        for name, components in _OURS.items():
            settings[f"{name}_BASE"].update(components, "addon")
