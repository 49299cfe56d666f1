"""Which listed URLs are never fetched, and why."""

from indexwhen.config.options import Config
from indexwhen.crawler.sitemaps.robots import Robots
from indexwhen.pipelines.site import Site, matches, path_of


def why_skipped(url: str, site: Site, config: Config, robots: Robots) -> str | None:
    if not site.has_page(url):
        return "it is outside the site's folder" if site.has_host(url) else "it is on another site"
    if "/cdn-cgi/" in url and path_of(url).startswith("/cdn-cgi/"):
        return "it belongs to the CDN"
    if config.key and url.endswith(f"/{config.key}.txt"):
        return "it is the key file"
    if (config.exclude and matches(url, config.exclude)) or (config.include and not matches(url, config.include)):
        return "the include and exclude patterns leave it out"
    return "robots.txt disallows it to search engines" if robots.disallows(url) else None
