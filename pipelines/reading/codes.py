"""Why a page has no fingerprint."""

from indexwhen.pipelines.reasons import Code


class Problem(Code):
    NOTHING_TO_READ = "it has nothing to read"
    NOT_TEXT = "its body is not text, as when a page is compressed twice"
    TOO_MANY_TAGS = "it has more than {most:,} tags"
    TOO_DEEP = "its elements nest too deep"
    NO_CONTENT_MATCH = "the `content` setting matches nothing on it"
