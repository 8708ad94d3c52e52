"""Tables: making, opening, probing and reading them."""

from __future__ import annotations

import pathlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack

from . import _arrays, _native
from ._filters import Filters, selection
from ._games import as_game
from ._native import Game, Position
from ._settings import Path, job

if TYPE_CHECKING:
    import numpy
    import pyarrow
    from numpy.typing import NDArray

Value = Literal["win", "draw", "loss"]

FEW_PROBES = 100
"""So many positions are probed sooner than threads would start."""


class Verdict(NamedTuple):
    """The result with perfect play, for the side to move."""

    value: Value
    depth: int | None
    """Plies to the end. None for a draw, and in a table without depths."""


class RankedMove(NamedTuple):
    """A move, and what it is worth to its player. The depth counts the move."""

    move: str
    value: Value
    depth: int | None


class Table:
    """The verdict of every position of a game, from `kalmar.solve` or `kalmar.open`.

    Its methods take a position as an object or in the game's notation. pyarrow, Polars and DuckDB
    take the table itself as Arrow data. It pickles as its path.
    """

    def __init__(self, native: _native.Table) -> None:
        self._native = native
        self._path = native.path().absolute()

    @property
    def game(self) -> Game:
        """The game that it solves."""
        return self._native.game

    @property
    def path(self) -> pathlib.Path:
        """Its file."""
        return self._path

    @property
    def info(self) -> dict[str, Any]:
        """The verdict of the start, the census and what made it, as `kalmar info --json`."""
        return self._native.info()

    def probe(self, position: Position | str) -> Verdict | None:
        """A position's verdict. One that cannot arise in play has None, or its true verdict."""
        found = self._native.probe(position)
        return None if found is None else Verdict(*found)

    def moves(self, position: Position | str) -> list[RankedMove]:
        """A position's moves, best first and then by name. Empty where `probe` gives None."""
        return [RankedMove(*it) for it in self._native.moves(position)]

    def line(self, position: Position | str) -> list[RankedMove]:
        """The first-ranked moves, until the game ends or a position repeats."""
        return [RankedMove(*it) for it in self._native.line(position)]

    def probe_many(
        self, positions: Iterable[Position | str]
    ) -> tuple[NDArray[numpy.int8], NDArray[numpy.int32]]:
        """The values and the depths of many positions, as two arrays.

        A value is 1, 0 or -1 for a win, draw or loss, and -128 where `probe` gives None. Where
        there is no depth it is -1.
        """
        listed = _arrays.listed(positions)
        if len(listed) <= FEW_PROBES:
            return _arrays.verdicts(*self._native.probe_few(listed))
        with job() as settings:
            found = _arrays.arrays(self._native.probe_many(settings, listed))
        return found["value"], found["depth"]

    def sample(self, size: int, **filters: Unpack[Filters]) -> dict[str, NDArray[Any]]:
        """The `arrays` of so many rows, drawn uniformly without replacement.

        They come in the table's order unless `shuffle=True`.
        """
        return self.arrays(sample=size, **filters)

    def arrays(
        self, *, sample: int | None = None, **filters: Unpack[Filters]
    ) -> dict[str, NDArray[Any]]:
        """The rows that pass the `Filters`, as the arrays of a .npz export.

        They are `board` (rows, planes, height, width), `side` (0 for x), `counters`, and `value`
        and `depth` as in `probe_many`. `Game.planes` names the planes.
        """
        with job() as settings:
            return _arrays.arrays(self._native.arrays(settings, selection(filters, sample)))

    def arrow(
        self, *, sample: int | None = None, **filters: Unpack[Filters]
    ) -> pyarrow.RecordBatchReader:
        """The rows that pass the `Filters`, as a stream that can be read once."""
        from . import _arrow

        chosen = selection(filters, sample)
        with job() as settings:
            batches = self._native.batches(settings, chosen)
        return _arrow.reader(batches, chosen["columns"], self.info)

    def export(self, path: Path, *, sample: int | None = None, **filters: Unpack[Filters]) -> int:
        """Writes the rows that pass the `Filters` as `kalmar export --out`, and counts them."""
        with job() as settings:
            return self._native.save(settings, selection(filters, sample), path)

    def count(self, **filters: Unpack[Filters]) -> int:
        """How many rows pass the `Filters`."""
        with job() as settings:
            return self._native.count(settings, selection(filters, None))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.arrow().__arrow_c_stream__(requested_schema)

    def __reduce__(self) -> tuple[Callable[[Path], Table], tuple[Path]]:
        return open, (self.path,)

    def __repr__(self) -> str:
        return f"<kalmar.Table of {self.game} at {self.path}>"


def solve(
    game: Game | Path,
    *,
    out: Path | None = None,
    depths: bool = True,
    census: bool = True,
    memory: int | str | None = None,
    tables: Path | None = None,
) -> Table:
    """A game's table from the tables folder, where it is first made if need be.

    With `out`, it solves afresh into that file. Without `depths` moves cannot be ranked, and
    without a `census` rows cannot be read. `memory` and `tables` override `kalmar.settings`.
    """
    with job(memory, tables) as settings:
        return Table(_native.solve(settings, as_game(game), out, depths, census))


def open(path: Path) -> Table:
    """The table in a file."""
    with job() as settings:
        return Table(_native.open(settings, path))
