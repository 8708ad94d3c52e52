"""Games, from the catalogue and from rules files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from . import _arrays, _native
from ._checks import of_type
from ._native import Game, Position
from ._settings import Path

if TYPE_CHECKING:
    from numpy.typing import NDArray


def games() -> list[str]:
    """The ids of the catalogue's games."""
    return _native.games()


def game(name: Path, /, **options: object) -> Game:
    """A game of the catalogue, or of the rules file at a path, with these options.

    The name may have options too, as on the command line: "mnk size=4x4". An option's value is
    text, a number, a position, a list, or True and False for yes and no.
    """
    if isinstance(name, os.PathLike) or of_type("a game's name", name, str).endswith(".toml"):
        return _native.filed_game(name, _words(options))
    return _native.named_game(name, _words(options))


def rules(text: str, /, **options: object) -> Game:
    """The game of a rules file's text, with these options."""
    return _native.written_game("rules.toml", of_type("text", text, str), _words(options))


def encode(positions: Iterable[Position]) -> dict[str, NDArray[Any]]:
    """The arrays `board`, `side` and `counters` of positions of one game, as `Table.sample`'s."""
    listed = _arrays.listed(positions)
    if not listed:
        raise ValueError("there is no position to encode")
    return _arrays.arrays(of_type("a position", listed[0], Position).game._encode(listed))


def as_game(given: Game | Path) -> Game:
    """A game, given as one or by its name."""
    return given if isinstance(given, Game) else game(given)


@lru_cache(maxsize=32)
def restore(name: str, source: str | None, options: tuple[str, ...]) -> Game:
    """A pickled game. Every position that is sent to another process brings it along."""
    if source is None:
        return _native.named_game(name, list(options))
    return _native.written_game(name, source, list(options))


def _words(options: dict[str, object]) -> list[str]:
    return [f"{name}={_text(value)}" for name, value in options.items() if value is not None]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ",".join(map(_text, value))
    return str(value)
