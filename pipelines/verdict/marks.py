"""What a second look showed to be volatile."""

from enum import StrEnum
from typing import NamedTuple


class Extent(StrEnum):
    VALUE = "one value"  # `detail` stands for a block that comes and goes.
    WORDS = "some words"  # `detail` is the block, with a wildcard for each.
    BLOCK = "one block"  # `detail` is its number within the place.
    ORDER = "the order"
    ALL = "everything"
    SUSPECT = "nothing"  # The page showed two versions, so it takes more looks to believe it.


class Mark(NamedTuple):
    place: str
    extent: Extent
    detail: str = ""
