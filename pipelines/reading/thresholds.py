"""Every threshold of reading and the verdict, with its reason."""

# Witnesses, in pages
PAIR = 2  # With a telling word or name, one more page is enough to rule out an author's hand.
MANY = 3  # The fewest that make a pattern with no such hint.
INCIDENT = 5  # So many pages do not go wrong in the same way by an editor's slip.
SAMPLE = 200  # Stored pages that show what the site has in common. A box on a tenth is seen some twenty times.
EVERYWHERE = 10  # On a smaller site, a listing's entry can stand on most pages too.
WAVE = 10  # Unlike edits in one place that are worth showing as one cause.

# Shares, of the pages that could show an edit
SOME = 0.1  # More than an editor does by hand between two runs.
ROLL_OUT = 0.15  # Of the pages that have a box: what a cache lets through at a time.
QUARTER = 0.25  # One kind of page, such as the posts of a shop.
HALF = 0.5
MOST = 0.8  # All, but for those that a cache still holds or that failed.
COMMON = 0.08  # Text that stands on more of the site is no page's own. Below it, listings quote the page.

# Runs
HABIT = 2  # Earlier runs in which a place moved likewise. Once can be an edit, and twice its correction.
STILL_RUNS = 3  # A volatile place is left out this long, and must then be caught moving again.

# Lengths, in words
LABEL = 3  # What may stand beside a price or a status.
CLAUSE = 5  # With a full stop, this is a sentence.
FIELD = 8  # A byline, a date or a reading time.
SENTENCE = 13  # This is one even without a full stop.
PARAGRAPH = 20  # More than a site's tagline or a footer's line.
LIKE_WORDS = 300  # Pages that agree this far say the same.

# Lengths, in characters
HEADLINE = 48  # A wall's. A longer line only mentions its words.
BADGE = 60  # A stock line.
EXCERPT = 100  # A shorter description may match the text by design.
LINE = 200  # Stamps and counters stand in short lines, and a page with more text is more than its links.
NOTICE = 600  # A longer page is about walls, and is not one.
ENTRY = 800  # One entry of a listing.
INLINE_PICTURE = 2000  # Shorter data: addresses are placeholders and icons.
SHOWN = 600  # Of each side of an edit, for `why`.
QUOTED = 60  # Of each side, in a headline.

# Second looks
DOUBTFUL_LOOKS = 8  # An even split test survives them one time in 128, and a pick from three one in 2,187.
SUSPECT_LOOKS = 16  # For a page that was caught varying in a recent run.
VERSIONS = 3  # Two can be the old and new of a rolling deploy. Three show a place that never holds still.

DAY_OR_HOUR = 31  # A figure up to this may be one, in a language that is not known.
JUST_PAST = 14  # Days. A date with no year that was so lately is not next year's.

# Bounds on work and memory
DOUBTFUL_PAGES = 100  # In one run. What they show is lent to the rest.
FIRST_WITNESSES = 16  # A partial run asks these before the rest of the sample, which most edits do not need.
REMEMBERED = 1000  # Kinds of mark or excuse that a run holds in memory.
KEPT_EDITS = 20  # Of a page, for `why`.
ALIGNED = 200  # Blocks that are aligned by a quadratic method.
DIRECTORY = 8  # Links. A pager, a breadcrumb or a row of share buttons has fewer.
CARD = 60  # Elements of a card that are searched for its link.
NEAR = 4  # Levels of markup between a line and its entry or card.
NOT_JSON = 20  # Objects of a script that prove not to be JSON, before the search for offers in it ends.
STYLED_PICTURES = 20  # Rules of inline style sheets that are looked up in the page.
TAGS = 600_000  # The one-page HTML standard has fewer; more would take over 200 MB to parse.
SNIFFED = 1024  # Bytes that show whether a body is text.
CONTROLS = 0.03  # Share of control characters: compressed bytes have a tenth, and text has next to none.
DELIVERY = 10  # Days. A date this near that stands on every page is the shop's estimate, and no event.
REDIRECT_DELAY = 10  # Seconds. A page that stays longer before a meta refresh is meant to be read.
