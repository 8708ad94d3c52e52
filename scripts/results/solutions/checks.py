"""Evidence for a table that does not rest on the cube engine."""

import random
from collections import Counter
from collections.abc import Callable

import page
from page import claim
from program import Row
from solutions.solution import Solution

VERIFIED = 10_000_000
COMPARED = 1_000_000
SEARCHED = 200
SEARCH_SECONDS = 1
# The positions to search come after up to so many random moves.
MAX_PLIES = 60


def section(solutions: dict[str, Solution], pieces: str) -> str:
    """All the checks, with a column for each of some solutions."""
    checks: dict[str, Callable[[Solution], str]] = {
        f"`verify --sample {VERIFIED}`": verify,
        f"`solve endgame={pieces} --engine general`": lambda it: general_engine(it, pieces),
        f"`search --no-tables --time {SEARCH_SECONDS}`, on {SEARCHED} positions": search,
    }
    rows = [[name, *map(check, solutions.values())] for name, check in checks.items()]
    figures = {"table": page.table(["Check", *solutions], rows), "plies": MAX_PLIES}
    return page.fill("checks.md", figures).rstrip()


def verify(solution: Solution) -> str:
    answer = solution.kalmar.json("verify", str(solution.table), "--sample", str(VERIFIED))
    claim(answer["verified"]["entries"] == VERIFIED, "the whole sample was verified")
    return f"Each entry follows from its children, over {answer['verified']['moves']:,} moves"


def general_engine(solution: Solution, pieces: str) -> str:
    """Compares the table with the general engine's endgame of so many pieces."""
    kalmar, endgame = solution.kalmar, f"{solution.member} endgame={pieces}"
    info = kalmar.json(f"solve {endgame} --engine general")
    # An endgame also has boards on which the side that just moved has no piece. The table has not.
    counts = [row for row in kalmar.rows(f"count {endgame}") if row["o"] != "0"]
    claim(all(row in solution.material for row in counts), f"{endgame} has the table's counts")
    exported = kalmar.rows(f"export {endgame} --sample {COMPARED} --seed 1")
    sample = [row for row in exported if last_mover_has_piece(row["position"])]
    answers = solution.batch([(row["position"], "") for row in sample])
    pairs = zip(sample, answers, strict=True)
    claim(all(one["value"] == other["value"] for one, other in pairs), f"{endgame} has its values")
    return (
        f"The same counts for all {len(counts)} kinds of material that can arise, and the same "
        f"values on a sample of {len(sample):,} of its {info['positions']['total']:,} positions"
    )


def last_mover_has_piece(position: str) -> bool:
    board, mover = position.split()
    return ("o" if mover == "x" else "x") in board


def search(solution: Solution) -> str:
    values = random_play(solution)
    command = f"search {solution.member} --no-tables --no-line --time {SEARCH_SECONDS}"
    answers = solution.kalmar.batch(command, [(position, "") for position in values])
    proved = {row["position"]: row["value"] for row in answers if row["value"] != "unknown"}
    claim(proved.items() <= values.items(), f"search agrees with the table of {solution.member}")
    among, settled = Counter(values.values()), Counter(proved.values())
    plurals = {"win": "wins", "loss": "losses", "draw": "draws"}
    wins, losses, draws = (f"{settled[it]} of {among[it]} {plurals[it]}" for it in plurals)
    return f"It proved {wins}, {losses} and {draws}, and contradicted none"


def random_play(solution: Solution) -> dict[str, str]:
    """Different unfinished positions that arise in random games, with their values."""
    chance = random.Random(1)
    start = solution.start["position"]
    rows = solution.batch([(start, "")] * SEARCHED, "--with", "moves")
    seen: list[Row] = []
    for _ in range(MAX_PLIES):
        moves = [(row["position"], chance.choice(row["moves"].split())) for row in rows]
        named = [(position, move.rsplit(":", 2)[0]) for position, move in moves]
        rows = [row for row in solution.batch(named, "--with", "moves") if row["moves"]]
        seen += rows
    values = {row["position"]: row["value"] for row in seen}
    return dict(chance.sample(sorted(values.items()), SEARCHED))
