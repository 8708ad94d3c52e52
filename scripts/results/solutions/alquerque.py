"""results/alquerque.md: Alquerque, with and without compulsory capture."""

from pathlib import Path

import page
from page import claim
from program import Json, Kalmar
from scores import RESULTS, match_command, results, score
from solutions import checks, material
from solutions.solution import Solution

MEMBERS = {"Capture is compulsory": "alquerque", "Capture is optional": "alquerque compulsory=no"}
MEN = 12
ARMIES = ((3, 3), (4, 3), (6, 6), (7, 6), (9, 9), (10, 9), (12, 12))
ENDGAME = "..7"
GAMES = {"random": 20_000, "engine:1000": 400}


def openings(solutions: dict[str, Solution]) -> str:
    """The verdicts of the start and of each first move, with a column for each solution."""
    starts = [solution.start for solution in solutions.values()]
    columns = [{it["move"]: page.verdict(it) for it in start["moves"]} for start in starts]
    rows = [[f"`{move}`", *(column[move] for column in columns)] for move in sorted(columns[0])]
    first_row = ["The start", *map(page.verdict, starts)]
    return page.table(["With perfect play", *solutions], [first_row, *rows])


def opening_values(solution: Solution) -> list[str]:
    return sorted(it["value"] for it in solution.start["moves"])


def forced_line(solution: Solution) -> list[str]:
    """The moves from the start for as long as just one keeps the value."""
    line: list[str] = []
    while True:
        answer = solution.probe(" ".join(line))
        best = [it["move"] for it in answer["moves"] if it["value"] == answer["value"]]
        if len(best) != 1:
            return line
        line += best


def match(kalmar: Kalmar, member: str, player: str) -> Json:
    return kalmar.json(match_command(member, player, GAMES[player]), "--no-tables")


def matches(kalmar: Kalmar) -> str:
    odds = {player: [match(kalmar, it, player) for it in MEMBERS.values()] for player in GAMES}
    behind = [it["advantage"] + it["margin"] < 0.5 for it in odds["random"]]
    claim(all(behind), "a random x is behind under both rules")
    rows = [
        [f"`{player}`", *(f"{score(it)}<br>{results(it)}" for it in row)]
        for player, row in odds.items()
    ]
    return page.table([f"x's score<br>{RESULTS}", *MEMBERS], rows)


def write(kalmar: Kalmar, folder: Path) -> None:
    solutions = {name: Solution.of(kalmar, member) for name, member in MEMBERS.items()}
    compulsory, optional = solutions.values()
    claim(opening_values(compulsory) == ["draw", "loss", "loss", "win"], "one wins and two lose")
    claim(opening_values(optional) == ["draw"] * 4, "with optional capture every opening draws")
    figures = {
        "start": page.diagrams([compulsory.start["position"]]),
        "openings": openings(solutions),
        "line": " ".join(forced_line(compulsory)),
        "matches": matches(kalmar),
        "material": material.table(solutions, ARMIES, MEN),
        "checks": checks.section(solutions, ENDGAME),
        "compulsory_disk": compulsory.gibibytes(),
        "version": compulsory.version(),
        "compulsory_sha256": compulsory.sha256(),
        "optional_disk": optional.gibibytes(),
        "optional_sha256": optional.sha256(),
    }
    page.save(folder / "alquerque.md", page.fill("alquerque.md", figures))
    for solution in solutions.values():
        solution.save(folder)
