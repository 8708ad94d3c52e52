"""Times `--engine auto` against the quicker engine: `python3 scripts/engine_choice.py`.

Each time is the median of three runs. An engine that takes far longer than `auto` is stopped.
"""

import argparse
import math
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
AWKWARD = ROOT / "solver/tests/data/rules/awkward"
RUNS = 3
# An engine is stopped once it has taken this many times as long as `auto`.
PATIENCE = 3
GAMES = [
    "othello",
    "domineering",
    "domineering size=7x4",
    "hex",
    "ataxx size=4x3",
    "breakthrough size=4x4",
    "breakthrough size=4x5 rows=1",
    "clobber size=6x3",
    "dodgem",
    "dodgem size=5x4",
    "draughts size=5x5 rows=1",
    "draughts endgame=..3",
    "bagh-chal goats=2 meals=1",
    "six-mens-morris",
    "mnk size=4x4 line=4",
    "connect-four size=4x6",
    "push size=4x4",
    "flood.toml size=4x3",
    "looping-parts.toml",
    "three-parts.toml",
    "chomp.toml size=7x5",
]


def seconds(program: Path, game: str, engine: str, limit: float | None) -> float:
    """The median time of a solve, or infinity if it fails or passes the limit."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        line = [str(program), "solve", *game.split(), "--engine", engine, "--tables", folder]
        for _ in range(RUNS):
            began = time.perf_counter()
            try:
                subprocess.run(line, cwd=AWKWARD, capture_output=True, timeout=limit, check=True)
            except subprocess.SubprocessError:
                return math.inf
            times.append(time.perf_counter() - began)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/kalmar")
    parser.add_argument("games", nargs="*", default=GAMES)
    args = parser.parse_args()
    program = args.program.resolve()
    print("| Game | `auto` | `general` | `cube` | Ratio |\n|---|--:|--:|--:|--:|")
    for game in args.games:
        auto = seconds(program, game, "auto", None)
        limit = PATIENCE * auto + 0.1
        engines = [seconds(program, game, engine, limit) for engine in ("general", "cube")]
        cells = [f"{it:.2f} s" if it < math.inf else "slower" for it in (auto, *engines)]
        print(f"| `{game}` | {' | '.join(cells)} | {auto / min(engines):.2f} |", flush=True)


if __name__ == "__main__":
    main()
