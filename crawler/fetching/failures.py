"""Why a request brought no reply to go by."""

from indexwhen.pipelines.values.reasons import Code, Reason


class Failure(Code):
    """Each is a clause about the address that was asked for."""

    TIMED_OUT = "it took more than {seconds:g} s"
    UNKNOWN_HOST = "its host name is not known"
    UNTRUSTED_CERTIFICATE = "its TLS certificate is not trusted ({detail})"
    NO_CONNECTION = "no connection could be made ({detail})"
    PRIVATE_NETWORK = "it is on a private network, and the site is not"
    BROKEN_REPLY = "its reply was broken or cut off ({detail})"
    TOO_LARGE = "it is larger than {megabytes} MB"
    UNASKED_CODING = "it came in a Content-Encoding that was not asked for ({coding})"
    NOT_TEXT = "its body is not text, although its Content-Type says so: is it compressed twice?"
    TOO_MANY_REDIRECTS = "it redirects more than {most} times"
    LEAVES_THE_COPY = "it redirects to {url}"
    UNREADABLE_FILE = "its file cannot be read ({detail})"
    NO_NETWORK = "a build folder is read with no network"
    COMPONENT_FAILED = "a downloader middleware or handler gave it up ({detail})"

    BAD_STATUS = "it answered {status}"
    CHALLENGED = "a bot wall challenged the request, so let the user agent `indexwhen` through"
    NEEDS_LOGIN = "it answered {status}, so it may need the `auth` or `header` setting"
    LOGIN_WITHHELD = "it answered {status}, and headers and logins go only to {own}: start from {origin}"
    SITE_OVERLOADED = "the site stopped answering, or kept asking for fewer requests"
    SITE_ASKED_PAUSE = "the site asked for a pause of {seconds:,.0f} s (429)"

    NEEDS_BROWSER = "it is empty without JavaScript, and {lack}"
    RENDERING_TIMED_OUT = "it took more than {seconds:g} s to render{cause}"
    BROWSER_FAILED = "the browser failed on it ({detail})"
    TOO_MANY_REQUESTS = "its scripts make more than {most:,} requests"
    REQUEST_FAILED = "its request for {url} failed: {why}"


class FetchError(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason

    @property
    def passing(self) -> bool:
        """Whether it is worth another try in this run."""
        return self.reason.code in (Failure.UNKNOWN_HOST, Failure.NO_CONNECTION, Failure.BROKEN_REPLY)

    @property
    def overload(self) -> bool:
        """Whether it is a sign that the site cannot keep up."""
        return self.reason.code in (Failure.TIMED_OUT, Failure.NO_CONNECTION)

    @property
    def unreachable(self) -> bool:
        """Whether it is about the whole host, and not about one address."""
        return self.reason.code in (
            Failure.UNKNOWN_HOST,
            Failure.UNTRUSTED_CERTIFICATE,
            Failure.NO_CONNECTION,
            Failure.LEAVES_THE_COPY,
        )


def too_large(most: int) -> FetchError:
    return FetchError(Failure.TOO_LARGE(megabytes=most // 2**20))


class NoBrowser(Exception):
    """The message says why no page can be rendered, with the cure."""


class TooLate(Exception):
    """The crawl ended while the request waited for its turn."""
