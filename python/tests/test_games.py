import copy
import multiprocessing
import pickle
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import kalmar


def test_every_game_plays_draws_encodes_and_pickles(command):
    assert kalmar.games() == [entry["id"] for entry in command("games", "--json")]
    for name in kalmar.games():
        game = kalmar.game(name)
        position = game.start.play(game.start.moves()[0])
        assert pickle.loads(pickle.dumps(position)) == position == game.parse(str(position))
        assert ElementTree.fromstring(position._repr_svg_()).tag.endswith("svg")
        assert kalmar.encode([position])["board"].shape[:2] == (1, len(game.planes))


def test_options_are_python_values():
    assert kalmar.game("mnk", size="4x3", misere=True) == kalmar.game("mnk size=4x3 misere=yes")
    assert str(kalmar.game("nim", heaps=[3, 4]).start) == "3/4 x"
    late = kalmar.game("mnk").start.play("b2")
    assert str(kalmar.game("mnk", start=late).start) == str(late)


def test_positions_are_values_of_their_game():
    start = kalmar.game("mnk").start
    assert len({start.play("a1 b2 c3"), start.play("c3 b2 a1"), copy.deepcopy(start)}) == 2
    assert start != kalmar.game("mnk", misere=True).start and start != str(start)
    assert start.children() == {move: start.play(move) for move in start.moves()}
    assert len(start.play("a1").symmetries()) == 4
    won = start.play("a1 b1 a2 b2 a3")
    assert (won.outcome, won.moves(), won.pieces) == ("x", [], 5)
    with pytest.raises(AttributeError):
        start.side = "o"


def test_a_rules_file_pickles_without_its_file(crowns):
    path = Path("my crowns.toml")
    path.write_text("\ufeff" + crowns, encoding="utf-8", newline="\r\n")
    game = kalmar.game(path, hand=3, misere=True)
    assert game == kalmar.game(str(path), hand=3, misere=True) != kalmar.game(path)
    position = game.start.play(game.start.moves()[0])
    table = kalmar.solve(game)
    path.unlink()
    assert pickle.loads(pickle.dumps(position)) == position
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(1) as pool:
            values, depths = pool.apply(table.probe_many, [[position]])
        assert depths[0] == (table.probe(position).depth or -1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kalmar.game("shove-of"), "shove-off"),
        (lambda: kalmar.game("mnk", sise="3x3"), "sise"),
        (lambda: kalmar.game(3), "name"),
        (lambda: kalmar.rules('board = "3x3"\nmoves = [". -> q"]'), "rules.toml:2"),
        (lambda: kalmar.game("mnk").parse("x"), "position"),
        (lambda: kalmar.game("mnk").start.play("z9"), "z9"),
        (lambda: kalmar.encode([]), "no position"),
    ],
)
def test_wrong_input_is_a_value_error(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_the_command_has_the_programs_status():
    ran = subprocess.run(["kalmar", "solve", "shove-of"], capture_output=True, text=True)
    assert ran.returncode == 2 and "shove-off" in ran.stderr
