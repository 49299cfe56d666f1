"""Reasons are codes with data. Code decides by the code; the words are made where a person will read them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property


class Code(Enum):
    """Each part of the program lists its own in a subclass: the name is the code, and the value its wording."""

    def __call__(self, **data: object) -> "Reason":
        return Reason(self, data)

    @cached_property
    def id(self) -> str:
        """As the store, the log and `--json` spell it."""
        return self.name.lower()


@dataclass(frozen=True)
class Reason:
    code: Code
    data: Mapping[str, object] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return self.code._value_.format_map(self.data)  # type: ignore[no-any-return]


def code_of(reason: Reason | str) -> str | None:
    return reason.code.id if isinstance(reason, Reason) else None
