import json
import os
import subprocess
import sysconfig

import pytest

import kalmar

SCRIPTS = sysconfig.get_path("scripts")


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """One tables folder for all tests, and this interpreter's `kalmar` and `python` on the path."""
    os.environ["KALMAR_TABLES"] = str(tmp_path_factory.mktemp("tables"))
    os.environ["PATH"] = SCRIPTS + os.pathsep + os.environ["PATH"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the `kalmar` command, and returns its output, parsed if it is JSON."""

    def run(*words):
        out = subprocess.run(["kalmar", *words], check=True, capture_output=True, text=True).stdout
        return json.loads(out) if "--json" in words else out

    return run


@pytest.fixture
def table():
    return kalmar.solve("tic-tac-toe")


@pytest.fixture
def crowns():
    """A rules file with hexagons, holes, two kinds of piece, a neutral one and a counter."""
    return """
        name = "Crowns"
        options = { hand = 2 }
        board = "3x3"
        tiling = "hex"
        holes = "a3"
        pieces = { x = "wW", o = "bB", neutral = "#" }
        counters = { hand = "$hand" }
        start = { "#" = "c1" }
        moves = [{ do = ". -> w ; x.hand -= 1", if = "x.hand > 0" }, "w . -> . W", "W b -> . W"]
        ends = ["win if has(W W)"]
    """
