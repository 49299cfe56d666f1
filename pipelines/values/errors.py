"""Failures that end a command with one sentence and no traceback."""

from indexwhen.pipelines.values.reasons import Reason


class IndexwhenError(Exception):
    """The job could not be done."""

    exit_code = 1

    @property
    def reason(self) -> Reason | str:
        """What it was raised with."""
        return self.args[0]  # type: ignore[no-any-return]


class UsageError(IndexwhenError):
    """A wrong address, key, setting or state folder."""

    exit_code = 2


class StoreError(IndexwhenError):
    """The store cannot be read or written."""


class Unreadable(IndexwhenError):
    """A page has no fingerprint; the message says why."""
