"""NumPy arrays from the library's bytes. NumPy is imported late, so the command starts fast."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ._native import Position

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from ._native import _RawArray


def arrays(raw: list[_RawArray]) -> dict[str, NDArray[Any]]:
    """The arrays by name. They share the memory of the bytes."""
    import numpy

    flat = {name: numpy.frombuffer(data, dtype) for name, dtype, _, data in raw}
    rows = next(len(flat[name]) for name, _, shape, _ in raw if not shape)
    return {name: flat[name].reshape(rows, *shape) for name, _, shape, _ in raw}


def verdicts(
    values: bytearray, depths: bytearray
) -> tuple[NDArray[numpy.int8], NDArray[numpy.int32]]:
    """The two arrays of some verdicts. They share the memory of the bytes."""
    import numpy

    return numpy.frombuffer(values, "i1"), numpy.frombuffer(depths, "<i4")


def listed(positions: Iterable[Position | str]) -> list[Position | str]:
    """The positions of a list, an iterator, or a column of NumPy, pandas, Polars or Arrow."""
    if isinstance(positions, list):
        return positions
    if isinstance(positions, str) or not isinstance(positions, Iterable):
        raise ValueError(f"expected many positions, not {positions!r}; put it in a list")
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(positions, method):
            return list(getattr(positions, method)())
    return list(positions)
