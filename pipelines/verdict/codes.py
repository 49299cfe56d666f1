"""The reasons that the verdict gives."""

from indexwhen.pipelines.reasons import Code


class Excuse(Code):
    """Why an edit does not count."""

    FURNITURE = "the site's furniture changed"
    NEW_FIELD = "the template gained or lost a field"
    CROSS_LINKS = "links to neighbouring pages moved"
    ORDER = "the entries of a listing only changed places"
    STAMP = "a build stamp moved"
    CONTRIBUTORS = "a list of contributors changed"
    TYPOGRAPHY = "only quotes and dashes changed"
    MOVED_IMAGES = "the same images moved to another address"
    EXCERPT = "a description cut from the text was cut differently"
    RELATIVE_TIME = "a relative time moved"
    COUNTER = "a counter moved"
    OUTPUT = "an example's output differs by run"


class Finding(Code):
    """What the review made of a page."""

    EDITED = "{edits}"
    ONE_NOTICE = "{pages:,} different pages suddenly answer alike, as behind a bot wall or during maintenance"
    SOFT_404 = "it answers 200 with the site's page for unknown addresses"
    LIKE_SOFT_404 = "it reads like the site's page for unknown addresses, which could not be fetched this time"
    WAS_BEHIND_REDIRECT = "first sight of a page that was behind a redirect, as to a login form"
    WAS_BEHIND_WALL = "first sight of a page that was behind a wall"
    CHANGE_UNCONFIRMED = "it seems to have changed, but on a second look {then}"
    REMOVAL_UNCONFIRMED = "{first}, but not on a second look"
    PASSING_CHANGE = "it differed on one fetch, and then read as before"
    ONLY_VOLATILE = "it differs only where it differs on every fetch: {places}"
    SAME_BY_PRESENT_RULES = "it reads the same by the present rules"
