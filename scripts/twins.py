"""Times rules files against the same games written in Rust: `python3 scripts/twins.py`.

It prints the table "Rules files" of docs/performance.md, and takes about two minutes.
"""

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from performance import ROOT, Run, build, run

TWINS = ROOT / "solver/tests/data/rules/twins"


@dataclass(frozen=True)
class Pair:
    """A game of the catalogue, and what is done with it and with the file of the same name."""

    game: str
    work: str
    # The file's options, where they are not the game's.
    options: str | None = None


CUBE = "solve --engine cube"
GENERAL = "solve --engine general"
PAIRS = [
    Pair("shove-off", CUBE),
    Pair("quixo size=4x4", CUBE, "side=4"),
    Pair("teeko", CUBE),
    Pair("connect-four size=4x5", GENERAL),
    Pair("pentana", GENERAL),
    Pair("teeko size=4x4", GENERAL),
    Pair("shove-off size=4x3 line=3 pieces=6", GENERAL),
    Pair("chek-ro size=4x3 line=4 pairs=2", GENERAL),
    Pair("connect-four", "perft --plies 9"),
    Pair("mnk size=4x4 line=4", "perft --plies 7"),
    Pair("pentana", "perft --plies 7"),
    Pair("teeko", "perft --plies 6"),
    Pair("shove-off", "perft --plies 7"),
    Pair("quixo size=3x3", "perft --plies 7", "side=3"),
    Pair("chek-ro size=4x3 line=4 pairs=1", "perft --plies 9"),
]


def run_afresh(kalmar: Path, work: str, subject: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as tables:
        shared = ["--tables", tables, "--threads", "2", "--json"]
        return run(str(kalmar), *work.split(), *subject, *shared)


def cells(pair: Pair, kalmar: Path, rounds: int) -> list[str]:
    """The two take turns, so that a change in the machine's load falls on both."""
    name, *options = pair.game.split()
    twin = [str(TWINS / f"{name}.toml"), *(pair.options.split() if pair.options else options)]
    subjects = [pair.game.split(), twin]
    runs = [[run_afresh(kalmar, pair.work, it) for it in subjects] for _ in range(rounds)]
    # Move counts may differ: in a file, two moves with the same result are one.
    for key in ["value", "depth", "positions"]:
        if runs[0][0].answer.get(key) != runs[0][1].answer.get(key):
            sys.exit(f"error: {pair.game} and its file differ in {key}")
    built_in, file = (
        statistics.median(it.seconds for it in each) for each in zip(*runs, strict=True)
    )
    times = [f"{built_in:.2f} s", f"{file:.2f} s", f"{file / built_in:.2f}"]
    return [f"`{pair.game}`", f"`{pair.work}`", *times]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time rules files against built-in games.")
    parser.add_argument("only", nargs="?", default="", help="only work that has this text")
    parser.add_argument("--rounds", type=int, default=3, help="the median counts; default: 3")
    parser.add_argument("--programs", type=Path, help="a folder with kalmar")
    args = parser.parse_args()
    kalmar = (args.programs or build()) / "kalmar"
    print("| Game | `kalmar ...` | Built in | From its file | Ratio |")
    print("|---|---|--:|--:|--:|")
    for pair in PAIRS:
        if args.only in pair.work:
            print("|", " | ".join(cells(pair, kalmar, args.rounds)), "|", flush=True)


if __name__ == "__main__":
    main()
