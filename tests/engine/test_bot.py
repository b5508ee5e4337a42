import pickle
import random

import pytest

from awale import Bot, Engine, Game, Kalah, Oware, Position, Side
from samples import SOME_RULES


def letters(rules, *players):
    game = Game(rules)
    while not game.outcome:
        game.push(players[game.position.turn](game))
    return "".join(move.letter for move in game.moves)


def score(rules, ours, theirs, games):
    points = 0
    for number in range(games):
        side = Side(number % 2)
        played = letters(rules, *((theirs, ours) if side else (ours, theirs)))
        points += {side: 1, None: 0.5}.get(Game.from_ogn(played, rules).outcome.winner, 0)
    return points / games


@pytest.mark.parametrize("level", range(1, 9))
def test_every_level_moves_under_any_rules(level):
    # Level 8 thinks for half a second a move, so it gets every eighth set of rules and two moves.
    for rules in SOME_RULES[:: 8 if level == 8 else 1]:
        game, bot = Game(rules), Bot(level, seed=level)
        while not game.outcome and len(game.moves) < (2 if level == 8 else 6):
            game.push(bot(game))
        assert game.moves


def test_a_turn_of_many_relays_does_not_stall_a_level():
    wild = Position(Kalah(7, 18, capture="none", relay=True))
    assert Bot(7)(wild) in wild.legal_moves()


@pytest.mark.parametrize("rules", [Kalah(), Oware()], ids=repr)
def test_a_child_can_beat_level_1_but_it_beats_random_moves(rules):
    rng = random.Random(0)
    assert 0.55 <= score(rules, Bot(1, seed=0), lambda g: rng.choice(g.legal_moves()), 400) <= 0.75


@pytest.mark.parametrize("rules", [Kalah(), Oware()], ids=repr)
def test_the_levels_rise(rules):
    for level in (3, 5, 7):
        assert score(rules, Bot(level, seed=1), Bot(level - 2, seed=2), 30) >= 0.6


def test_a_weak_level_takes_what_it_sees_and_overlooks_the_answer():
    """Pit 5 captures two seeds, and lets North take more."""
    position = Position(Oware(), [1, 1, 1, 0, 0, 1, 16], [1, 0, 4, 4, 0, 3, 16])
    assert {Bot(3, seed=seed)(position) for seed in range(20)} == {5}
    assert len({Bot(1, seed=seed)(position) for seed in range(20)}) > 1


@pytest.mark.parametrize(
    ("rules", "expected"),
    [(Kalah(), "CFfBFDabFADfBeFAdBfAeBf"), (Oware(), "FfBaCcDcFdCcDdBfDbCfDaFeFbDdBc")],
    ids=["Kalah", "Oware"],
)
def test_a_seed_repeats_games_that_vary(rules, expected):
    south, north = Bot(6, seed=1), Bot(2, seed=-(10**30))
    assert letters(rules, south, north)[:30] == expected
    twins = pickle.loads(pickle.dumps([south, north]))
    games = [letters(rules, south, north) for _ in range(3)]
    assert games == [letters(rules, *twins) for _ in range(3)] and len(set(games)) == 3
    assert len({letters(rules, Bot(6), Bot(6)) for _ in range(8)}) > 1


def test_level_8_varies_among_perfect_moves():
    rules, engine, bot = Kalah(4, 2), Engine(), Bot(8)
    games = {letters(rules, bot, bot) for _ in range(20)}
    assert len(games) > 1
    for played in games:
        south, north = Game.from_ogn(played, rules).outcome.scores
        assert south - north == engine.solve(Position(rules)).value


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Bot(0), ValueError, "level must be from 1 to 8, not 0"),
        (lambda: Bot(9), ValueError, "level"),
        (lambda: Bot("3"), TypeError, "level"),
        (lambda: Bot(3, seed=1.5), TypeError, "seed"),
        (lambda: Bot(3)(Kalah()), TypeError, "game"),
        (lambda: Bot(3)(Position(Kalah(1), [0, 1], [0, 1])), ValueError, "over"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
