"""results/atlas.md: the forgotten games of the catalogue, and the open questions about them."""

from pathlib import Path

import page
from atlas import endgames, largest, movement, placement
from atlas.evidence import SEARCH_SECONDS, SKILL_GAMES, VERIFIED, Evidence, options, shares
from atlas.games import GAMES, GROUPS
from program import LARGE_FLAGS, Json, Kalmar
from scores import MIN_FINISHED, RESULTS, bare_score, results, score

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
    positions = f"{info['positions']['total']:,}<br>{shares(info)}"
    scores = " / ".join(bare_score(evidence.skilled(member, it)) for it in SKILLS)
    return [options(member), page.verdict(info), positions, scores]


def published_cells(evidence: Evidence, name: str) -> list[str]:
    member = f"{name} {GAMES[name].published}".strip()
    playout = evidence.odds(member, "random", RANDOM_GAMES)["mean_plies"]
    first_moves = evidence.kalmar.json(f"perft {member} --plies 1")["counts"][1]
    weak = " †" if GAMES[name].positions < first_moves * playout else ""
    odds = evidence.match(member)
    limit = f"<br>in {GAMES[name].plies:,} plies" if odds["unfinished"] else ""
    return [score(odds), f"`{odds['x_player']}`{weak}", results(odds) + limit]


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
    titles = {name: it["name"] for name, it in about.items()}
    solved = [largest.solve(evidence, member) for member in largest.MEMBERS]
    figures = {
        "count": len(GAMES),
        "tables": "\n\n".join(tables),
        "largest": largest.table(solved, titles),
        "largest_flags": LARGE_FLAGS,
        "verified": f"{VERIFIED:,}",
        **endgames.figures(evidence, titles),
        "least_finished": MIN_FINISHED,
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
    page.save_csv(folder / "atlas" / "largest.csv", solved)
    for name, rows in (("members", evidence.members), ("matches", evidence.matches)):
        page.save_csv(folder / "atlas" / f"{name}.csv", [rows[key] for key in sorted(rows)])
