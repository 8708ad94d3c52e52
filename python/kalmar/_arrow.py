"""A table's rows as Arrow data, with the types of the Parquet export."""

import json
from collections.abc import Iterator, Sequence

import numpy
import pyarrow
import pyarrow.compute

from . import _native

VALUES = pyarrow.array(["loss", "draw", "win"])
VERDICT = [pyarrow.field("value", pyarrow.string()), pyarrow.field("depth", pyarrow.int32())]
RANKED_MOVE = [pyarrow.field("move", pyarrow.string()), *VERDICT]
LISTS = {
    "best": pyarrow.list_(pyarrow.string()),
    "moves": pyarrow.list_(pyarrow.struct(RANKED_MOVE)),
}


def reader(
    batches: _native.Batches, columns: Sequence[str], info: object
) -> pyarrow.RecordBatchReader:
    """A stream of the batches."""
    further = [(name, LISTS.get(name, pyarrow.int32())) for name in columns]
    fields = [("position", pyarrow.string()), *VERDICT, *further]
    schema = pyarrow.schema(fields, metadata={"kalmar": json.dumps(info)})

    def record_batches() -> Iterator[pyarrow.RecordBatch]:
        while buffers := batches.read():
            arrays = [_lines(buffers["position"]), *_verdicts(buffers, "")]
            arrays += [_column(buffers, name) for name in columns]
            yield pyarrow.record_batch(arrays, schema=schema)

    return pyarrow.RecordBatchReader.from_batches(schema, record_batches())


def _lines(text: bytes) -> pyarrow.Array:
    return pyarrow.compute.split_pattern(pyarrow.array([text.decode()]), "\n").flatten()[:-1]


def _verdicts(buffers: dict[str, bytes], prefix: str) -> list[pyarrow.Array]:
    values = numpy.frombuffer(buffers[f"{prefix}value"], "i1")
    depths = numpy.frombuffer(buffers[f"{prefix}depth"], "<i4")
    return [VALUES.take(values + 1), pyarrow.array(depths, mask=depths < 0)]


def _column(buffers: dict[str, bytes], name: str) -> pyarrow.Array:
    counts = numpy.frombuffer(buffers[name], "<i4")
    if name not in LISTS:
        return pyarrow.array(counts)
    items = _lines(buffers[f"{name}.move"])
    if name == "moves":
        parts = [items, *_verdicts(buffers, "moves.")]
        items = pyarrow.StructArray.from_arrays(parts, fields=RANKED_MOVE)
    return pyarrow.ListArray.from_arrays(numpy.append(0, counts.cumsum()).astype("i4"), items)
