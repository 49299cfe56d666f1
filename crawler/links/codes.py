"""What a run says of a site's links."""

from indexwhen.pipelines.values.reasons import Code


class Linking(Code):
    FOUND_BY_LINKS = "{url} has no sitemap, so its pages are found by their links."
    NO_SITEMAP = (
        "No pages were found: {url} gives no links to follow ({why}), "
        "and has no sitemap at the usual addresses ({tried}). "
        "Name one in robots.txt, or give its address."
    )
    LINKS_LEFT_OUT = (
        "Linked addresses were left out, as others of their form gave nothing new: {count:,}, such as {urls}"
    )
    FEED_UNREAD = "The feed {url} could not be read: {why}. Its last known entries were used."
    NOT_IN_SITEMAP = (
        "The sitemap lacks {url}, which {linked_from} now links to, so it was not sent. List it, or use --follow-links."
    )
