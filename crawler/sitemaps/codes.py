"""What can go wrong with a site's listing. A `why` that is about a request is a `Failure`."""

from indexwhen.pipelines.values.reasons import Code


class Listed(Code):
    SITE_UNREACHABLE = "{origin} cannot be reached: {why}."
    SITE_MOVED = "{url} redirects to {onward}, which was crawled in its place."
    SITE_AWAY = (
        "{url} redirects to {onward} for now, so nothing was crawled. "
        "If the site has moved, make the redirect permanent, or give the new address."
    )
    ROBOTS_UNREAD = "{url} could not be read: {why}. Its last known rules were used."

    SITEMAP_UNREAD = "The sitemap {url} could not be read: {why}."
    FOREIGN_SITEMAP_UNREAD = "The sitemap {url} could not be read: {why}. It is not on {host}: is it a staging address?"
    SITEMAP_MISSING = "The sitemap {url} is missing ({why}), but no page that is known depends on it."
    SITEMAP_DAMAGED = "The sitemap {url} could not be read whole: {why}."
    INDEX_TOO_DEEP = "The sitemap index {url} is nested more than {most} deep, and was not followed."
    UNUSABLE_CHILD = "The sitemap index {url} names a sitemap by an address that cannot be used."
    TOO_MANY_SITEMAPS = "The site has more than {sitemaps:,} sitemaps or {urls:,} URLs; the rest were not read."

    SITEMAP_MALFORMED = "The sitemap {url} is malformed: {fault}."
    UNUSABLE_ENTRIES = "Entries of {url} that are too long or no http(s) address were skipped: {count:,}."
    FRAGMENT_ENTRIES = (
        "Entries of {url} that differ only after # are one page to search engines, and here: {count:,}, "
        "such as {example}. Give each page a path of its own."
    )
    OTHER_HOSTS = "Listed URLs on other hosts, such as {host}, are skipped: {count:,}."
    ONLY_ECHOES = (
        "{url} was written by `indexwhen sitemap`, so it cannot show new pages: "
        "name the site's own sitemap in robots.txt, or give its address."
    )

    NO_PAGES_READ = "No pages were found."
    NO_PAGES_LISTED = "No pages were found: the sitemaps list none under {folder}."
    NO_PAGES_ON_HOST = "The sitemap lists pages of {other}, and none of {host}: was it built with a staging address?"
    NO_SITEMAP = (
        "No pages were found: {url} has no sitemap at the usual addresses ({tried}). "
        "Name one in robots.txt, or give its address."
    )
