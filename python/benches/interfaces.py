"""Times features through the library, the command line, Python and HTTP, on two tables.

    cargo build --release --package kalmar --package kalmar-benches
    python python/benches/interfaces.py target/release [FEATURE ...]

It needs a release build of the Python package. With OpenSpiel installed, it also compares random
steps with those of OpenSpiel's own games. The command line pays for starting and for a cold table
in every call, whereas the others keep the table open. `report` and `train` are left out, since they
take the time that they are given.
"""

import importlib.util
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import kalmar

GAMES = ["teeko size=4x4", "clobber size=6x3"]
SAMPLE = 20_000
"""The rows of an export, the positions of a batch, and the entries that are verified."""
REPEAT_SECONDS = 0.3
"""After a call that fills the caches, it is repeated for this long, and the least time counts."""
OPEN_SPIEL = {"hex size=11x11": "hex(board_size=11)", "breakthrough size=8x8": "breakthrough"}


@dataclass(frozen=True)
class Subject:
    """A solved game, some of its positions and the moves of its best line, as text and in files."""

    table: kalmar.Table
    positions: list[str]
    positions_file: Path
    line: str
    line_file: Path


@dataclass(frozen=True)
class Feature:
    """One piece of work, as far as each interface has it. `benches/library.rs` knows its name."""

    name: str
    command: str | None = None
    python: Callable[[Subject], object] | None = None
    route: str | None = None


FEATURES = [
    Feature("moves", python=lambda it: it.table.game.start.children(), route="board?"),
    Feature("probe", "probe", lambda it: it.table.moves(it.table.game.start), "probe?"),
    Feature("probe many", "probe --batch {file}", lambda it: it.table.probe_many(it.positions)),
    Feature("choose", None, lambda it: kalmar.choose(it.table.game.start), "choice?player=perfect"),
    Feature(
        "export",
        f"export --sample {SAMPLE}",
        lambda it: it.table.export(os.devnull, sample=SAMPLE),
        f"export?sample={SAMPLE}",
    ),
    Feature(
        "export moves",
        f"export --sample {SAMPLE} --with moves",
        lambda it: it.table.export(os.devnull, sample=SAMPLE, columns=["moves"]),
        f"export?sample={SAMPLE}&with=moves",
    ),
    Feature(
        "odds",
        "odds --x random --o perfect --method sampled --games 1000",
        lambda it: kalmar.odds(it.table, "random", "perfect", method="sampled", games=1000),
    ),
    Feature("prove", "prove --no-tables", lambda it: kalmar.prove(it.table.game, use_tables=False)),
    Feature(
        "search",
        "search --no-tables --no-line",
        lambda it: kalmar.search(it.table.game, line=False, use_tables=False),
    ),
    Feature("grade", "grade {line}", lambda it: kalmar.review(it.table, it.line)),
    Feature("stats", "stats", lambda it: kalmar.stats(it.table)),
    Feature("puzzles", "puzzles --count 3"),
    Feature("count", "count"),
    Feature("verify", f"verify --sample {SAMPLE}"),
    Feature(
        "solve",
        "solve --out {file}.kalmar",
        lambda it: kalmar.solve(it.table.game, out=f"{it.positions_file}.kalmar"),
    ),
]


def seconds(work: Callable[[], object]) -> float:
    """The least time that the work takes."""
    work()
    times: list[float] = []
    while sum(times) < REPEAT_SECONDS:
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def output(*command: str | Path) -> bytes:
    """What a program writes."""
    return subprocess.run(command, check=True, capture_output=True).stdout


def fetch(url: str) -> None:
    """Reads the whole of an answer."""
    with urlopen(url) as answer:
        answer.read()


@contextmanager
def server(program: Path, tables: str) -> Iterator[str]:
    """Runs `kalmar serve`, and gives the address of its API."""
    command = [str(program), "serve", "--port", "0", "--json", "--tables", tables]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout
            text = ""
            while "}" not in text:
                text += next(child.stdout)
            yield json.loads(text)["url"].rstrip("/") + "/api/v1/"
        finally:
            child.terminate()


def row(feature: Feature, subject: Subject, programs: Path, api: str) -> list[str]:
    """The library's time, and each other interface's as a multiple of it."""
    game, path = str(subject.table.game), subject.table.path
    files = {"file": subject.positions_file, "line": subject.line_file}
    given = files["line" if feature.name == "grade" else "file"]
    needed = float(output(programs / "library", feature.name, path, given))
    calls: list[Callable[[], object] | None] = [None, None, None]
    if feature.command:
        verb, *flags = (it.format(**files) for it in feature.command.split())
        line = [verb, *game.split(), *flags, "--tables", str(path.parent)]
        calls[0] = partial(output, programs / "kalmar", *line)
    if feature.python:
        calls[1] = partial(feature.python, subject)
    if feature.route:
        calls[2] = partial(fetch, f"{api}{feature.route}&{urlencode({'game': game})}")
    ratios = [f"{seconds(call) / needed:,.1f}" if call else "" for call in calls]
    return [feature.name, f"`{game}`", f"{float(f'{needed * 1e3:.3g}'):,g} ms", *ratios]


def our_steps(game: kalmar.Game, choices: random.Random) -> int:
    """Plays a random game, and counts its steps."""
    position, steps = game.start, 0
    while moves := position.moves():
        position = position.play(choices.choice(moves))
        steps += 1
    return steps


def their_steps(name: str) -> Callable[[random.Random], int]:
    """The same for one of OpenSpiel's games."""
    import pyspiel

    game = pyspiel.load_game(name)

    def play(choices: random.Random) -> int:
        state, steps = game.new_initial_state(), 0
        while actions := state.legal_actions():
            state.apply_action(choices.choice(actions))
            steps += 1
        return steps

    return play


def seconds_a_step(play: Callable[[random.Random], int]) -> float:
    """The mean over some random games."""
    choices = random.Random(1)
    began = time.perf_counter()
    steps = sum(play(choices) for _ in range(1000))
    return (time.perf_counter() - began) / steps


def main() -> None:
    """Prints the table, and then the comparisons with OpenSpiel."""
    programs, wanted = Path(sys.argv[1]), sys.argv[2:]
    print("| Feature | Game | Library | Command line | Python | HTTP |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, server(programs / "kalmar", folder) as api:
        kalmar.settings.tables = folder
        for game in GAMES:
            table = kalmar.solve(game)
            file = Path(folder, "positions.txt")
            table.export(file.with_suffix(".csv"), sample=SAMPLE, shuffle=True)
            lines = file.with_suffix(".csv").read_text().splitlines()[1:]
            positions = [line.split(",")[0] for line in lines]
            best = " ".join(it.move for it in table.line(table.game.start))
            subject = Subject(table, positions, file, best, Path(folder, "line.txt"))
            file.write_text("\n".join(positions))
            subject.line_file.write_text(best)
            for feature in (it for it in FEATURES if not wanted or it.name in wanted):
                print("|", " | ".join(row(feature, subject, programs, api)), "|", flush=True)
    for ours, theirs in OPEN_SPIEL.items() if importlib.util.find_spec("pyspiel") else ():
        own = seconds_a_step(partial(our_steps, kalmar.game(ours)))
        other = seconds_a_step(their_steps(theirs))
        print(f"{ours}: {own * 1e6:.2f} µs a step, {other / own:.2f} times as fast as OpenSpiel")


if __name__ == "__main__":
    main()
