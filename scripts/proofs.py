"""Prints the table of proofs in docs/performance.md: `python3 scripts/proofs.py`.

To add a row, add it to GAMES. All of them take some ten minutes.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from performance import ROOT, Run, build, run

TWINS = ROOT / "solver/tests/data/rules/twins"
GAMES = [
    "breakthrough size=5x5",
    "breakthrough size=6x5",
    "hex size=6x6",
    "mnk.toml size=6x5 line=4",
    "mnk.toml size=7x7 line=5",
    "domineering size=8x8",
    "clobber size=5x5",
    "connect-four",
    "othello size=6x6",
]
# The network makes each run different, so a proof is repeated while it has taken less than this.
REPEAT_SECONDS = 25
MAX_RUNS = 5


def prove(game: str, kalmar: Path, flags: list[str]) -> Run:
    name, *options = game.split()
    subject = str(TWINS / name) if name.endswith(".toml") else name
    return run(str(kalmar), "prove", subject, *options, "--no-tables", *flags)


def cells(game: str, programs: Path, threads: int) -> list[str]:
    flags = ["--threads", str(threads), "--json"]
    runs: list[Run] = []
    while len(runs) < MAX_RUNS and sum(it.seconds for it in runs) < REPEAT_SECONDS:
        runs.append(prove(game, programs / "kalmar", flags))
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "game.proof")
        certified = prove(game, programs / "kalmar", [*flags, "--out", path])
        checked = run(str(programs / "kalmar-check"), path, *flags)
    return [
        f"`{game}`",
        checked.answer["value"],
        f"{statistics.median(it.seconds for it in runs):.3g} s",
        f"{certified.seconds:.3g} s",
        f"{certified.answer['bytes'] / 1e6:.2g} MB",
        f"{checked.seconds:.3g} s",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the table of proofs.")
    parser.add_argument("only", nargs="*", help="only the rows that have one of these texts")
    parser.add_argument("--threads", type=int, default=2, help="default: 2")
    parser.add_argument("--programs", type=Path, help="a folder with kalmar and kalmar-check")
    args = parser.parse_args()
    programs = args.programs or build("kalmar-check")
    print("| `kalmar prove ...` | Value | Time | With `--out` | Certificate | Checking |")
    print("|---|---|--:|--:|--:|--:|")
    for game in GAMES:
        if not args.only or any(text in game for text in args.only):
            print("|", " | ".join(cells(game, programs, args.threads)), "|", flush=True)


if __name__ == "__main__":
    main()
