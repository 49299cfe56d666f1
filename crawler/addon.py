"""The add-on that gives a crawler this project's components. A user's own are added to them, also with `-s`."""

from fnmatch import fnmatchcase
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, Settings, default_settings
from scrapy.utils.misc import load_object

from indexwhen.crawler import settings as project
from indexwhen.pipelines.values.errors import UsageError

_AS_THE_BASE = SETTINGS_PRIORITIES["project"]  # That of the handlers which Scrapy writes there.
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


# Only http(s) is ever fetched.
_HANDLERS = {
    **dict.fromkeys(("http", "https"), "indexwhen.crawler.fetching.http.HttpHandler"),
    **dict.fromkeys(("data", "file", "ftp", "ftps", "s3")),
}
_NAMED_HANDLERS = {"build": "indexwhen.crawler.fetching.folder.BuildHandler"}
# Scrapy's settings that could have no effect here, with what to do instead.
_REFUSED = {
    "SPIDER_MIDDLEWARES DEPTH_* URLLENGTH_LIMIT HTTPERROR_* REFERER_* REFERRER_*": (
        "the spider has no callbacks. Use a downloader middleware or an item pipeline, or `-a exclude=`"
    ),
    "SCHEDULER* DUPEFILTER_* JOBDIR": "the store orders the pages, and a stopped run loses nothing. Use `-a max_time=`",
    "HTTPAUTH_*": "use `-a auth=`",
    "COOKIES_*": "cookies would change which page is seen. Use `-a header=` to send one",
    "ROBOTSTXT_*": "robots.txt is always obeyed as engines obey it. Use `-a exclude=`",
    "REDIRECT_* METAREFRESH_*": "a redirect is a page's answer, and is never followed blindly. Use `-a exclude=`",
    "HTTPPROXY_*": "use the `https_proxy` and `no_proxy` variables",
    "RETRY_EXCEPTIONS RETRY_PRIORITY_ADJUST": "use RETRY_TIMES, RETRY_HTTP_CODES or RETRY_ENABLED",
    "DOWNLOAD_WARNSIZE DOWNLOAD_FAIL_ON_DATALOSS": "a cut reply is never read. Use DOWNLOAD_MAXSIZE",
    "DOWNLOAD_VERIFY_CERTIFICATES DOWNLOAD_TLS_* DOWNLOADER_CLIENT*": "use the `SSL_CERT_FILE` variable",
    "COMPRESSION_ENABLED DOWNLOAD_BIND_ADDRESS DNS*": "it needs a handler of your own in DOWNLOAD_HANDLERS",
}


class Addon:
    def update_settings(self, settings: Settings) -> None:
        """Scrapy lays the user's dictionaries over the `_BASE` ones."""
        for name in _OFF:
            settings["DOWNLOADER_MIDDLEWARES_BASE"].pop(f"scrapy.downloadermiddlewares.{name}", None)
        for name, components in _OURS.items():
            theirs = [load_object(each) for each, order in settings[name].items() if order is not None]
            settings[f"{name}_BASE"].update(_unreplaced(components, theirs), "addon")
        # Without a reactor, Scrapy writes handlers of its own into the base, so ours stand above it.
        for name, handlers in (("DOWNLOAD_HANDLERS", _HANDLERS), ("DOWNLOAD_HANDLERS_BY_NAME", _NAMED_HANDLERS)):
            settings.set(name, handlers | settings.getdict(name), max(settings.getpriority(name) or 0, _AS_THE_BASE))


def _unreplaced(ours: dict[str, int], theirs: list[Any]) -> dict[str, int]:
    """A subclass takes the place of our component."""
    bases = {f"{base.__module__}.{base.__name__}" for each in theirs for base in getattr(each, "__mro__", ())}
    return {path: order for path, order in ours.items() if path not in bases}


def is_chosen(settings: BaseSettings, name: str) -> bool:
    """Whether a user has given a setting of Scrapy's another value than it would have."""
    usual = getattr(project, name, getattr(default_settings, name, None))
    if isinstance(usual, bool):
        return settings.getbool(name) != usual
    return bool(settings.getpriority(name)) and str(settings[name] or "") != str(usual or "")


def refuse_idle_settings(settings: BaseSettings) -> None:
    """A setting of Scrapy's works, or is refused by name."""
    is_ours = settings["DOWNLOAD_HANDLERS"].get("https") == _HANDLERS["https"]
    for name in (each for each in settings if settings.getpriority(each) and not each.endswith("_BASE")):
        for patterns, advice in _REFUSED.items():
            is_idle = any(fnmatchcase(name, each) for each in patterns.split())
            if is_idle and is_chosen(settings, name) and (is_ours or not name.startswith(("DOWNLOAD", "DNS"))):
                raise UsageError(f"Scrapy's setting {name} does not apply here: {advice}.")
