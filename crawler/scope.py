"""Which listed URLs are never fetched, and why."""

from indexwhen.config.options import Config
from indexwhen.crawler.sitemaps.robots_txt import Robots
from indexwhen.pipelines.values.reasons import Code, Reason
from indexwhen.pipelines.values.site import Site, matches, path_of


class Skip(Code):
    OUTSIDE_FOLDER = "it is outside the site's folder"
    OTHER_SITE = "it is on another site"
    CDN_PATH = "it belongs to the CDN"
    KEY_FILE = "it is the key file"
    EXCLUDED = "the include and exclude patterns leave it out"
    DISALLOWED = "robots.txt disallows it to search engines"


def why_skipped(url: str, site: Site, config: Config, robots: Robots) -> Reason | None:
    if not site.has_page(url):
        return Skip.OUTSIDE_FOLDER() if site.has_host(url) else Skip.OTHER_SITE()
    if "/cdn-cgi/" in url and path_of(url).startswith("/cdn-cgi/"):
        return Skip.CDN_PATH()
    if config.key and url.endswith(f"/{config.key}.txt"):
        return Skip.KEY_FILE()
    if (config.exclude and matches(url, config.exclude)) or (config.include and not matches(url, config.include)):
        return Skip.EXCLUDED()
    return Skip.DISALLOWED() if robots.disallows(url) else None
