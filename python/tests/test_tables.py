import json
import sys
from pathlib import Path

import duckdb
import numpy
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest

import kalmar

CODES = {"win": 1, "draw": 0, "loss": -1}


def test_a_table_answers_as_the_command_does(table, command):
    position = table.game.start.play("b2 a2")
    probed = command("probe", "tic-tac-toe", "--moves", "b2 a2", "--json")
    assert table.probe(position) == table.probe(str(position)) == ("win", 5)
    assert [it._asdict() for it in table.moves(position)] == probed["moves"]
    assert [it.move for it in table.line(position)] == probed["line"]
    assert kalmar.open(table.path).info == command("info", "tic-tac-toe", "--json")
    assert table.probe("xx./.../... x") is None


def test_probe_many_takes_any_column(table):
    texts = [".../ox./... x", ".../.../... x", "xx./.../... x"]
    for kind in (list, iter, numpy.array, pandas.Series, polars.Series, pyarrow.array):
        values, depths = table.probe_many(kind(texts))
        assert (values.tolist(), depths.tolist()) == ([1, 0, -128], [5, -1, -1])
    assert [array.shape for array in table.probe_many([])] == [(0,), (0,)]


def test_arrays_are_those_of_npz_and_spell_the_positions(crowns, command):
    Path("crowns.toml").write_text(crowns)
    game = kalmar.game("crowns.toml")
    table = kalmar.solve(game)
    arrays = table.sample(500, seed=3, shuffle=True)
    command(*"export crowns.toml --sample 500 --seed 3 --shuffle --out t.npz".split())
    saved = numpy.load("t.npz")
    assert list(saved) == list(arrays) == ["board", "side", "counters", "value", "depth"]
    for name, array in arrays.items():
        assert array.dtype == saved[name].dtype and numpy.array_equal(array, saved[name])
    assert game.planes == json.loads(saved.zip.comment)["planes"] == ["w", "W", "b", "B", "#"]

    rows = table.arrow(sample=500, seed=3, shuffle=True).read_all().to_pylist()
    for row, board, side, (x, o), value, depth in zip(rows, *arrays.values(), strict=True):
        letters = numpy.array([".", *game.planes])[board.any(0) * (1 + board.argmax(0))]
        ranks = "/".join(map("".join, letters))
        assert ranks[0] == "." and row["position"] == f"{ranks[1:]} {x}-{o} {'xo'[side]}"
        assert (value, depth) == (CODES[row["value"]], -1 if value == 0 else row["depth"])


def test_arrow_has_the_rows_and_types_of_parquet(table, command):
    columns = ["best", "moves", "legal", "winning", "weight"]
    assert table.export("t.parquet", columns=columns) == 5478
    saved = pyarrow.parquet.read_table("t.parquet")
    streamed = table.arrow(columns=columns).read_all()
    rows = command("export", "tic-tac-toe", "--with", ",".join(columns), "--json")
    assert saved.to_pylist() == streamed.to_pylist() == rows
    assert json.loads(saved.schema.metadata[b"kalmar"]) == table.info
    for source in ("'t.parquet'", "streamed"):
        types = [str(it) for it in duckdb.sql(f"FROM {source}").types]
        assert types[:4] == ["VARCHAR", "VARCHAR", "INTEGER", "VARCHAR[]"]
    assert pandas.read_parquet("t.parquet").depth.max() == 5
    assert table.arrow(pieces=99).read_all().num_rows == 0


def test_streams_that_are_left_open_hold_nothing_up():
    table = kalmar.solve("pentana")
    streams = [table.arrow() for _ in range(4)]
    assert all(stream.read_next_batch().num_rows for stream in streams)
    assert table.count(canonical=True, depth=range(3, 5)) == table.count(
        canonical=True, depth=(3, 4)
    )
    assert sum(batch.num_rows for batch in table.arrow(limit=200_000)) == 200_000


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda table: table.probe(kalmar.game("connect-four").start), "connect-four"),
        (lambda table: table.probe_many([".../.../... x", "?"]), "index 1"),
        (lambda table: table.probe_many([None]), "None"),
        (lambda table: table.probe_many(".../.../... x"), "list"),
        (lambda table: table.sample(-1), "sample"),
        (lambda table: table.sample(5, depth=(4, 2)), "depth"),
        (lambda table: table.sample(5, valeu="win"), "valeu"),
        (lambda table: table.sample(5, columns=["best"]), "best"),
        (lambda table: table.arrow(value="tie"), "tie"),
        (lambda table: table.arrow(balance="value"), "sample"),
        (lambda table: table.export("t.xlsx"), "xlsx"),
        (lambda table: kalmar.solve("mnk", memory="lots"), "lots"),
    ],
)
def test_wrong_input_is_a_value_error(table, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(table)


def test_other_failures_are_kalmars_error():
    Path("notes.txt").write_text("no table")
    for call in (lambda: kalmar.open("notes.txt"), lambda: kalmar.open("absent")):
        with pytest.raises(kalmar.Error):
            call()
    with pytest.raises(kalmar.Error, match="too large"):
        kalmar.solve("shove-off size=5x5", memory="1M")


def test_an_export_never_replaces_the_rules_file(crowns, tmp_path):
    rules = tmp_path / "crowns.txt"
    rules.write_text(crowns)
    (tmp_path / "link.csv").symlink_to(rules)
    table = kalmar.solve(kalmar.game(rules))
    for name in [rules, "link.csv"]:
        with pytest.raises(kalmar.Error, match="is a rules file"):
            table.export(name)
    assert rules.read_text() == crowns


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux names these folders so")
def test_tables_move_from_the_cache_folder_to_the_data_folder(tmp_path, monkeypatch):
    old = kalmar.solve("mnk", tables=tmp_path / "cache/kalmar").path
    monkeypatch.delenv("KALMAR_TABLES")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    file = old.stat().st_ino
    new = kalmar.solve("mnk").path
    assert (new, new.stat().st_ino) == (tmp_path / "data/kalmar/mnk.kalmar", file)
    assert not old.exists()


def test_a_few_probes_are_answered_as_many_are():
    table = kalmar.solve("tic-tac-toe")
    few = ["x../.../... o", "xx./.../... o", table.game.start.play("a1 a2 b1")]
    for own, among_many in zip(table.probe_many(few), table.probe_many(few * 100), strict=True):
        assert (own.dtype, own.tolist()) == (among_many.dtype, among_many[:3].tolist())
    with pytest.raises(ValueError, match="at index 1"):
        table.probe_many([few[0], "nonsense"])


def test_choose_notices_that_its_table_has_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(kalmar.settings, "tables", tmp_path)
    position = kalmar.game("tic-tac-toe").start.play("a1 a2 b1 b2")
    assert kalmar.choose(position) == "c1"
    (path,) = tmp_path.glob("*.kalmar")
    path.unlink()
    assert kalmar.choose(position) == "c1"
    assert path.exists()
