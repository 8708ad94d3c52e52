import numpy
import pyspiel
import pytest
from open_spiel.python.algorithms import evaluate_bots, mcts

import kalmar
from kalmar import open_spiel

# Extra turns, endless play, a start of its own, stacks, and more moves than the survey sees.
GAMES = [
    "dots-and-boxes size=2x2",
    "pentana",
    "mnk start=x../.../... o",
    "tricolor",
    "caesars",
    "nim heaps=3,4",
]


@pytest.mark.parametrize("name", GAMES)
def test_open_spiels_own_checks_pass(name):
    game = open_spiel.game(name, plies=30)
    pyspiel.random_sim_test(game, num_sims=2, serialize=True, verbose=False)


def test_a_rules_file_passes_and_a_name_loads(crowns):
    game = open_spiel.game(kalmar.rules(crowns, hand=3))
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    assert game.observation_tensor_size() == 5 * 3 * 3 + 1 + 2
    assert str(pyspiel.load_game("kalmar(game=pentana)").new_initial_state()).startswith("oooo/")


@pytest.mark.parametrize("name", ["tic-tac-toe", "dots-and-boxes size=2x2"])
def test_mcts_never_does_better_than_the_table_allows(name):
    table = kalmar.solve(name)
    game = open_spiel.game(table.game)
    chance = numpy.random.RandomState(1)
    evaluator = mcts.RandomRolloutEvaluator(1, chance)
    searcher = mcts.MCTSBot(game, 2, 30, evaluator, random_state=chance)
    perfect = open_spiel.PerfectBot(table, seed=1)
    due = {"win": 1, "draw": 0, "loss": -1}[table.info["value"]]
    for _ in range(2):
        first = evaluate_bots.evaluate_bots(game.new_initial_state(), [perfect, searcher], chance)
        second = evaluate_bots.evaluate_bots(game.new_initial_state(), [searcher, perfect], chance)
        assert first[0] >= due >= second[0]
