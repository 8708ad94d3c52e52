"""Prints the first two tables of docs/performance.md as one: `python3 scripts/performance.py`.

To add a row, add it to ROWS. With all baselines this takes some twenty minutes, and 9 GB of memory.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
# A command is run again while it has taken less than this, and the median counts.
REPEAT_SECONDS = 10
MAX_RUNS = 7


@dataclass(frozen=True)
class Row:
    """A command, and the arguments with which the baseline does the same work, if it can."""

    command: str
    baseline: str | None = None
    # A game whose table the command reads, and which is solved before the clock starts.
    reads: str | None = None
    note: str = ""
    # The vector path, if not the best that the CPU has.
    simd: str | None = None


def solve(game: str, flags: str = "") -> Row:
    return Row(f"solve {game} {flags}".strip(), baseline=game)


ROWS = [
    solve("shove-off"),
    solve("pentana"),
    solve("oies"),
    solve("quixo size=4x4"),
    solve("teeko"),
    Row("solve caesars --no-census"),
    Row("solve caesars"),
    solve("shove-off", "--engine general"),
    Row("solve shove-off", baseline="shove-off", simd="avx2"),
    Row("solve six-mens-morris"),
    Row("solve draughts endgame=..5"),
    Row("solve alquerque endgame=..12 --values-only --no-census"),
    Row("solve push size=4x4 line=4"),
    Row("solve push size=4x4 line=4 --engine general"),
    Row("solve connect-four size=6x5"),
    Row("solve mnk size=5x5 line=4 --values-only --no-census"),
    Row("solve breakthrough size=5x5 --values-only --no-census"),
    Row("solve teeko size=6x5"),
    Row("solve teeko size=6x5 --memory 200M"),
    Row("solve dobutsu"),
    Row("export shove-off", reads="shove-off", note="75,855,461 rows"),
    Row("export shove-off --with moves", reads="shove-off"),
    Row("probe caesars", reads="caesars"),
    Row("odds shove-off --x random --o random --method exact", baseline="odds shove-off"),
    Row("stats shove-off", reads="shove-off"),
    Row("stats caesars", reads="caesars"),
]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    answer: dict[str, Any]


def run(*line: str, has_answer: bool = True) -> Run:
    """Runs a program, whose answer is JSON. Other output is thrown away."""
    began = time.perf_counter()
    out = subprocess.PIPE if has_answer else subprocess.DEVNULL
    child = subprocess.Popen(line, stdout=out)
    text = child.stdout.read() if child.stdout else b"{}"
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - began
    if status != 0:
        sys.exit(f"error: {' '.join(line)} failed")
    return Run(
        seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), json.loads(text)
    )


run_once = cache(run)


def measure(row: Row, kalmar: Path, threads: int) -> Run:
    """The run of median time, each in a tables folder that has only what the row reads."""
    runs: list[Run] = []
    has_answer = row.command.startswith(("solve", "odds"))
    with tempfile.TemporaryDirectory() as tables:
        shared = ["--tables", tables, "--threads", str(threads)]
        if row.reads:
            run(str(kalmar), "solve", *row.reads.split(), *shared, "--json")
        line = [str(kalmar), *row.command.split(), *shared, *["--json"] * has_answer]
        if row.simd:
            line = ["env", f"KALMAR_SIMD={row.simd}", *line]
        while len(runs) < MAX_RUNS and sum(it.seconds for it in runs) < REPEAT_SECONDS:
            runs.append(run(*line, has_answer=has_answer))
    median = statistics.median_low(it.seconds for it in runs)
    return next(it for it in runs if it.seconds == median)


def agrees(expected: object, found: object) -> bool:
    """Whether Kalmar's answer has everything that the baseline's has."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return all(agrees(value, found.get(key)) for key, value in expected.items())
    if isinstance(expected, float) and isinstance(found, float):
        return abs(expected - found) < 1e-7
    return expected == found


def cells(row: Row, programs: Path, args: argparse.Namespace) -> list[str]:
    ours = measure(row, programs / "kalmar", args.threads)
    size = ours.answer.get("bytes")
    megabytes = float(f"{size / 1e6:.3g}") if size else None
    path = f", with `KALMAR_SIMD={row.simd}`" if row.simd else ""
    found = [
        f"`{row.command}`" + (f", {row.note}" if row.note else "") + path,
        f"{ours.seconds:.3g} s",
        f"{ours.peak_bytes >> 20} MiB",
        f"{megabytes:,g} MB" if megabytes else "",
    ]
    if row.baseline is None or args.no_baseline:
        return [*found, "", ""]
    theirs = run_once(str(programs / "baseline"), row.baseline)
    if not agrees(theirs.answer, ours.answer):
        sys.exit(f"error: for {row.command}, the baseline answers {theirs.answer}")
    return [*found, f"{theirs.seconds:.3g} s", f"{theirs.seconds / ours.seconds:.3g}"]


def build(package: str = "kalmar-benches") -> Path:
    """Builds the program and one more package, and gives the folder that has them."""
    target = ROOT / "target"
    command = f"cargo build --release --package kalmar --package {package} --target-dir"
    subprocess.run([*command.split(), str(target)], cwd=ROOT, check=True)
    return target / "release"


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the first rows of docs/performance.md.")
    parser.add_argument("only", nargs="*", help="only the rows that have one of these texts")
    parser.add_argument("--threads", type=int, default=2, help="default: 2")
    parser.add_argument("--no-baseline", action="store_true", help="leave out the ratios")
    parser.add_argument("--programs", type=Path, help="a folder with kalmar and baseline")
    args = parser.parse_args()
    programs = args.programs or build()
    print("| `kalmar ...` | Time | Peak memory | Table | Baseline | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for row in ROWS:
        if not args.only or any(text in row.command for text in args.only):
            print("|", " | ".join(cells(row, programs, args)), "|", flush=True)


if __name__ == "__main__":
    main()
