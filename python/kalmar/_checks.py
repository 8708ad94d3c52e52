"""Checks that make a wrong argument a ValueError that names it."""

from numbers import Integral
from typing import TypeVar

T = TypeVar("T")

MOST_32 = 2**32 - 1
MOST_64 = 2**64 - 1


def whole(name: str, value: object, least: int = 0, most: int = MOST_64) -> int:
    """A whole number within limits."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        limit = "" if most == MOST_64 else f" to {most}"
        raise ValueError(f"{name} is a whole number from {least}{limit}, not {value!r}")
    return int(value)


def of_type(name: str, value: object, kind: type[T]) -> T:
    """An object of one class."""
    if not isinstance(value, kind):
        raise ValueError(f"{name} is a {kind.__name__}, not {value!r}")
    return value
