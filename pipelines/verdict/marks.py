"""A remembered volatile place."""

from enum import StrEnum
from typing import NamedTuple

STILL_RUNS = 3  # A place that holds still this long counts again.


class Extent(StrEnum):
    WORDS = "some words"  # `detail` is the block, with a wildcard for each.
    BLOCK = "one block"  # `detail` is its number within the place.
    ORDER = "the order"
    ALL = "everything"


class Mark(NamedTuple):
    place: str
    extent: Extent
    detail: str = ""
