"""Why a request brought no reply."""


class FetchError(Exception):
    """The message is a clause about the page: "it took more than 20 s"."""

    def __init__(
        self,
        reason: str,
        *,
        passing: bool = False,
        overload: bool = False,
        no_host: bool = False,
        unreachable: bool = False,
    ) -> None:
        super().__init__(reason)
        self.passing = passing  # Worth another try in this run.
        self.overload = overload  # A sign that the site cannot keep up.
        self.no_host = no_host
        self.unreachable = unreachable or no_host  # It is about the whole host, and not about one address.


def too_large(most: int) -> FetchError:
    return FetchError(f"it is larger than {most // 2**20} MB")


class TooLate(Exception):
    """The crawl ended while the request waited for its turn."""
