"""results/atlas.md: the forgotten games of the catalogue, and the open questions about them."""

from pathlib import Path

import page
from atlas import movement, placement
from atlas.evidence import RESULTS, SEARCH_SECONDS, SKILL_GAMES, Evidence, options, results, score
from atlas.games import GAMES, GROUPS
from page import percent
from program import Json, Kalmar

SKILLS = (0, 0.5, 0.9)
RANDOM_GAMES = 1000
QUESTIONS = placement.QUESTIONS | movement.QUESTIONS
HEADINGS = [
    "Game",
    "Member solved",
    "Perfect play",
    "Positions: won / lost / drawn",
    "x's score at skill 0 / 0.5 / 0.9",
    "Published size: x's score",
    "Players",
    RESULTS,
]


def solved_cells(evidence: Evidence, member: str) -> list[str]:
    info = evidence.info(member)
    counts = info["positions"]
    shares = " / ".join(percent(counts[it] / counts["total"], 0) for it in ("win", "loss", "draw"))
    scores = " / ".join(percent(evidence.skilled(member, it)["advantage"], 0) for it in SKILLS)
    return [options(member), page.verdict(info), f"{counts['total']:,}<br>{shares}", scores]


def published_cells(evidence: Evidence, name: str) -> list[str]:
    member = f"{name} {GAMES[name].published}".strip()
    evidence.odds(member, "random", RANDOM_GAMES)
    odds = evidence.mcts(member)
    first_moves = evidence.kalmar.json(f"perft {member} --plies 1")["counts"][1]
    weak = " †" if GAMES[name].playouts < first_moves else ""
    # An unfinished game counts as a half, so a score made mostly of them would only look fair.
    figure = score(odds) if odds["unfinished"] <= 0.5 else f"({score(odds)})"
    return [figure, f"`{odds['x_player']}`{weak}", results(odds)]


def row(evidence: Evidence, about: Json) -> list[str]:
    name, title = about["id"], about["name"]
    chosen = GAMES[name].solved
    member = f"{name} {about['solvable'][-1] if chosen is None else chosen}".strip()
    label = f"[{title}](#{name})" if name in QUESTIONS else title
    return [f"{label} `{name}`", *solved_cells(evidence, member), *published_cells(evidence, name)]


def answer(evidence: Evidence, name: str) -> str:
    figures = QUESTIONS[name](evidence) | {"seconds": SEARCH_SECONDS}
    return f'<a id="{name}"></a>\n\n' + page.fill(f"atlas/{name}.md", figures)


def write(kalmar: Kalmar, folder: Path) -> None:
    evidence = Evidence(kalmar)
    about = {name: kalmar.json(f"games {name}") for name in GAMES}
    tables = [
        f"### {title}\n\n" + page.table(HEADINGS, [row(evidence, about[name]) for name in group])
        for title, group in GROUPS.items()
    ]
    sampled = [it for it in evidence.matches.values() if it["players"].startswith("skill")]
    answers = [answer(evidence, name) for name in sorted(QUESTIONS)]
    figures = {
        "count": len(GAMES),
        "tables": "\n\n".join(tables),
        "answers": "\n".join(answers).rstrip(),
        "credits": page.table(
            ["Game", "Credit"], sorted((it["name"], it["credit"]) for it in about.values())
        ),
        "skill_games": SKILL_GAMES,
        "skill_margin": f"{100 * max(it['margin'] for it in sampled):.1f}",
        "random_games": f"{RANDOM_GAMES:,}",
        "search_seconds": SEARCH_SECONDS,
        "version": evidence.info("nim")["version"],
    }
    page.save(folder / "atlas.md", page.fill("atlas.md", figures))
    for name, rows in (("members", evidence.members), ("matches", evidence.matches)):
        page.save_csv(folder / "atlas" / f"{name}.csv", [rows[key] for key in sorted(rows)])
