"""The reasons that the verdict gives."""

from indexwhen.pipelines.values.reasons import Code


class Excuse(Code):
    """Why an edit does not count."""

    FURNITURE = "the site's furniture changed"
    REDESIGN = "the site was redesigned"
    NEW_FIELD = "the template gained or lost a field"
    CROSS_LINKS = "links to neighbouring pages moved"
    ADDRESSES = "addresses were all rewritten alike"
    ORDER = "the entries of a listing only changed places"
    STAMP = "a build stamp moved"
    DATE_FORMAT = "the format of a date changed"
    NUMBER_FORMAT = "the format of an amount changed"
    TIME_ZONE = "the site's time zone changed"
    LANGUAGE = "the language of the site's interface changed"
    CONTRIBUTORS = "a list of contributors changed"
    TYPOGRAPHY = "only quotes, dashes and spaces changed"
    EXCERPT = "a description cut from the text was cut differently"
    RELATIVE_TIME = "a relative time moved"
    COUNTER = "a counter moved"
    STOCK_COUNT = "a stock count moved, and did not run out"
    HABIT = "a line moved that moves run after run"
    OUTPUT = "an example's output differs by run"
    CALLED_NOISE = "a place moved that was called noise"


class Finding(Code):
    """What the review made of a page."""

    PRICE_CHANGED = "the price changed: {what}{more}"
    STOCK_CHANGED = "the availability changed: {what}{more}"
    DATE_CHANGED = "a date to come changed: {what}{more}"
    EDITED = "{what} in {where}{more}"
    FILE_CHANGED = "the file's bytes changed"
    EXCUSED = "{excuses}"
    INCOMPLETE = "the server failed to render a part of it, and the rest reads the same"
    ONE_NOTICE = "{pages:,} different pages suddenly answer alike, as behind a bot wall or during maintenance"
    COLLAPSED = "it has lost its title, its links and nearly all its text, as during maintenance"
    SOFT_404 = "it answers 200 with the site's page for unknown addresses"
    LIKE_SOFT_404 = "it reads like the site's page for unknown addresses, which could not be fetched this time"
    WAS_BEHIND_REDIRECT = "first sight of a page that was behind a redirect, as to a login form"
    WAS_BEHIND_WALL = "first sight of a page that was behind a wall"
    CHANGE_UNCONFIRMED = "it seems to have changed, but on a second look {then}"
    REMOVAL_UNCONFIRMED = "{first}, but not on a second look"
    PASSING_CHANGE = "it differed on one fetch, and then read as before"
    ONLY_VOLATILE = "it differs only where it differs on every fetch: {places}"
    SAME_BY_PRESENT_RULES = "it reads the same by the present rules"
