"""results/ataxx.md: Ataxx on five by five."""

from pathlib import Path

import page
from page import claim
from program import Kalmar
from solutions import checks, material
from solutions.solution import Solution

ARMIES = ((2, 2), (4, 4), (6, 6), (8, 8), (10, 10), (12, 12), (8, 4), (4, 8), (12, 8), (8, 12))
MAX_PIECES = 24
ENDGAME = "24.."


def write(kalmar: Kalmar, folder: Path) -> None:
    solution = Solution.of(kalmar, "ataxx")
    start = solution.start
    for opening in start["moves"]:
        leaps = "-" in opening["move"]
        claim(opening["value"] == ("loss" if leaps else "win"), "growing wins and leaping loses")
    figures = {
        "start": page.diagrams([start["position"]]),
        "openings": page.openings(start["moves"]),
        "material": material.table({"Won / lost / drawn": solution}, ARMIES, MAX_PIECES),
        "checks": checks.section({"Result": solution}, ENDGAME),
        "disk": solution.gibibytes(),
        "version": solution.version(),
        "sha256": solution.sha256(),
    }
    page.save(folder / "ataxx.md", page.fill("ataxx.md", figures))
    solution.save(folder)
