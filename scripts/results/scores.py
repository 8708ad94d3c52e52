"""What the games of a match show. Too few finished ones show nothing, and give no score."""

import math

from page import percent
from program import Json

MIN_FINISHED = 100
RESULTS = "x / o / drawn / unfinished"
SHARES = ("x", "o", "draw", "unfinished")


def match_command(member: str, player: str, games: int) -> str:
    """The command for sampled games between two players of one kind."""
    return f"odds {member} --x {player} --o {player} --method sampled --games {games}"


def has_score(odds: Json) -> bool:
    return bool(round(odds["games"] * (1 - odds["unfinished"])) >= MIN_FINISHED)


def bare_score(odds: Json) -> str:
    """The first player's score, for a narrow cell."""
    return percent(odds["advantage"], 0) if has_score(odds) else "none"


def score(odds: Json) -> str:
    """The first player's score with its margin."""
    if not has_score(odds):
        return f"none: under {MIN_FINISHED} games finished"
    figure = f"{bare_score(odds)} ± {100 * odds['margin']:.0f}"
    # An unfinished game counts as a half, so a score made mostly of them would only look fair.
    return figure if odds["unfinished"] <= 0.5 else f"({figure})"


def results(odds: Json) -> str:
    """How many games x won, o won, were drawn and were unfinished."""
    return " / ".join(str(round(odds[it] * odds["games"])) for it in SHARES)


def figures(odds: Json) -> Json:
    """The figures of a match, for a row of CSV."""
    row: Json = {it: round(odds[it], 4) for it in (*SHARES, "advantage", "margin", "mean_plies")}
    return row if has_score(odds) else row | {"advantage": "", "margin": ""}


def lead(odds: Json) -> str:
    """What a match shows, in words."""
    if not has_score(odds):
        return "too few games were finished to say who is ahead"
    if abs(odds["advantage"] - 0.5) <= odds["margin"]:
        return "neither side is measurably ahead"
    return f"`{'x' if odds['advantage'] > 0.5 else 'o'}` is measurably ahead"


def differ(one: Json, other: Json) -> bool:
    """Whether the scores of two matches are further apart than chance explains."""
    gap = math.fabs(one["advantage"] - other["advantage"])
    return gap > math.hypot(one["margin"], other["margin"])


def change(before: Json, after: Json) -> str:
    """How the score of x differs between two matches, in words."""
    if not (has_score(before) and has_score(after)):
        return "cannot be judged, since too few games were finished"
    if not differ(before, after):
        return "makes no difference to the score that these matches can detect"
    gain = after["advantage"] - before["advantage"]
    return f"{'raises' if gain > 0 else 'lowers'} the score of `x` measurably"
