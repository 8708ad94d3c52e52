"""Times the Python package against the program, on a million positions of Shove Off.

    python benches/speed.py [PROGRAM]

PROGRAM is the path of a `kalmar` built in the same profile; the default is the package's own. Each
Python run opens the table afresh, as the program must, and the runs take turns.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy  # noqa: F401  (so that no timing has its import)

import kalmar

ROWS = 1_000_000
RUNS = 5


def seconds(work: Callable[[], object]) -> float:
    """How long the work takes."""
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def compare(name: str, python: Callable[[], object], command: list[str]) -> None:
    """Prints the median times of a call and of a command, and their ratio."""

    def program() -> None:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    runs = [(seconds(python), seconds(program)) for _ in range(RUNS)]
    ours, theirs = map(median, zip(*runs, strict=True))
    print(f"{name:<10}  Python {ours:.3f} s  program {theirs:.3f} s  ratio {ours / theirs:.2f}")


def main() -> None:
    """Runs both comparisons."""
    program = sys.argv[1:2] or [sys.executable, "-m", "kalmar"]
    with tempfile.TemporaryDirectory() as folder:
        table = str(Path(folder, "shove-off.kalmar"))
        csv = str(Path(folder, "sample.csv"))
        kalmar.solve("shove-off", out=table).export(csv, sample=ROWS, shuffle=True)
        texts = [line.split(",")[0] for line in Path(csv).read_text().splitlines()[1:]]
        compare(
            "probe_many",
            lambda: kalmar.open(table).probe_many(texts),
            [*program, "probe", table, "--batch", csv],
        )
        compare(
            "sample",
            lambda: kalmar.open(table).sample(ROWS),
            [*program, "export", table, "--sample", str(ROWS), "--out", csv],
        )


if __name__ == "__main__":
    main()
