"""Written gains, such as the +2 of a+2, and the rules that they show."""

import io
import random
from itertools import groupby

import pytest

import reference
from awale import Game, Kalah, Oware, Position, parse_rules, read_games
from helpers import command
from samples import SOME_RULES, letters, random_game

KALAH = '[South "Ama"] 1. F+1 f+1 2. E+1 e+1 0-1'


def gains(game):
    """Each move's gain by the slow rules: with any sweep, without it, and its capture alone."""
    slow = reference.Game.of(game.start)
    for move in game.moves:
        unswept, store = (
            reference.game(slow.rules, slow.rows, slow.turn),
            slow.rows[move.side][-1],
        )
        unswept._settle = lambda: None
        unswept.push(move.pit)
        captured, _ = slow.push(move.pit)
        yield slow.rows[move.side][-1] - store, unswept.rows[move.side][-1] - store, captured


@pytest.mark.parametrize("way", range(3), ids=["with the sweep", "without", "the capture"])
def test_each_convention_is_read(way):
    rng = random.Random(way)
    for rules in SOME_RULES[::3]:
        game = random_game(rng, Position(rules))
        moves = [(move, seeds[way]) for move, seeds in zip(game.moves, gains(game), strict=True)]
        turns = [list(turn) for _, turn in groupby(moves, lambda each: each[0].side)]
        by_move = [f"{move.letter}+{seeds}" for move, seeds in moves]
        by_turn = [
            "-".join(move.letter for move, _ in turn) + f"(+{sum(seeds for _, seeds in turn)})"
            for turn in turns
        ]
        for words in (by_move, by_turn):
            assert Game.from_ogn(" ".join(words), rules).moves == game.moves


def test_any_other_gain_is_refused():
    game = random_game(random.Random(1), Oware())
    written = letters(game)
    for at, right in enumerate(list(gains(game))[:-1]):
        for seeds in {0, 1, 2, 3, 4, 256} - set(right):
            move, rest = written[at], written[at + 1 :]
            message = rf"{move}\+{seeds} .* after {at} sowing.* gains {right[0]} in .* not {seeds}"
            with pytest.raises(ValueError, match=message):
                Game.from_ogn(f"{written[:at]}\n{move}+{seeds} {rest}")


@pytest.mark.parametrize("name", ["Kalah", "Avalanche"])
def test_the_game_that_would_fit_is_named(name):
    moves = random_game(random.Random(2), parse_rules(name)).ogn().split("\n\n")[1]
    with pytest.raises(ValueError, match=rf'fit {name}, so add the tag \[Variant "{name}"\]'):
        Game.from_ogn(moves)
    with pytest.raises(ValueError, match=f"the moves fit {name}$"):
        Game.from_ogn(f'[Variant "Kalah capture=empty ends=mover relay=true"] {moves}')


def test_an_untagged_game_of_kalah_is_not_read_as_oware():
    message = r"game 1, line 1: F\+1 .* F gains 0 in Oware.*, not 1; the moves fit Kalah"
    with pytest.raises(ValueError, match=message):
        list(read_games(io.StringIO(KALAH)))
    assert "1. F+1 f+1 2. E+1 e+1" in Game.from_ogn(KALAH, Kalah()).ogn()


def test_a_wrong_gain_is_named_before_the_illegal_move_that_follows_it():
    with pytest.raises(ValueError, match=r"line 1: f\+2 does not fit"):
        Game.from_ogn("1. F f+2\n2. F")


def test_a_variation_with_a_wrong_gain_stays_as_a_comment():
    game = Game.from_ogn("1. C+1 (1. A+1) (1. D+1)", Kalah())
    assert game.comments == {1: "(1. A+1)"} and [letters(each) for each in game.variations[1]] == [
        "D"
    ]


def test_a_gain_after_a_blank_line_does_not_join_two_games():
    with pytest.raises(ValueError, match=r'game 2, line 3: "\+0" is not a move'):
        list(read_games(io.StringIO("FfBe\n\n+0 Aa")))


def test_a_margin_after_the_result_is_no_gain():
    assert Game.from_ogn("1. F f 26-22 (+4)").comments == {2: "+4"}


@pytest.mark.parametrize("cycle", ["sweep", "split"])
def test_a_variation_that_ends_by_a_repetition_of_its_game_opens_alone(cycle):
    game = Game.from_ogn('[FEN "0-1-0-1-3-3-S"] B b A a (a)', Oware(2, cycle=cycle))
    record = game.variations[4][0].ogn()
    assert "a+1" in record and letters(Game.from_ogn(record)) == "a"


def test_review_takes_the_rules_of_untagged_games(tmp_path):
    (path := tmp_path / "club.ogn").write_text(text := f'{KALAH}\n\n[Variant "Oware"] 1. F *')
    status, _, err = command("review", path, "--output", path)
    assert (status, path.read_text()) == (2, text) and "the moves fit Kalah" in err
    status, _, err = command("review", path, "--rules", "mancala", "--seconds", 0, "--output", path)
    assert (status, err) == (0, "") and "F+1" in path.read_text()
    assert [game.start.rules for game in read_games(path)] == [Kalah(), Oware()]
