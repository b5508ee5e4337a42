import pickle
import random

import numpy as np
import pytest

from awale import Bot, Engine, Game, Kalah, Mangala, Oware, Position, match
from samples import SOME_RULES, random_position


def letters(rules, *players):
    game = Game(rules)
    while not game.outcome:
        game.push(players[game.position.turn](game))
    return "".join(move.letter for move in game.moves)


def score(rules, ours, theirs, games):
    result = match({"ours": ours, "theirs": theirs}, rules, games=games, opening=0, seed=0)
    return next(each.score for each in result.standings if each.name == "ours")


@pytest.mark.parametrize("level", range(9))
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


@pytest.mark.parametrize("rules", [Kalah(), Mangala(), Oware()], ids=repr)
def test_a_child_can_beat_level_1_but_it_beats_random_moves(rules):
    assert 0.55 <= score(rules, 1, 0, 400) <= 0.75


@pytest.mark.parametrize("rules", [Kalah(), Mangala(), Oware()], ids=repr)
def test_the_levels_rise(rules):
    for level in (3, 5, 7):
        assert score(rules, level, level - 2, 30) >= 0.6


def test_a_weak_level_takes_what_it_sees_and_overlooks_the_answer():
    """Pit 5 captures two seeds, and lets North take more."""
    position = Position(Oware(), [1, 1, 1, 0, 0, 1, 16], [1, 0, 4, 4, 0, 3, 16])
    assert {Bot(3, seed=seed)(position) for seed in range(20)} == {5}
    assert len({Bot(1, seed=seed)(position) for seed in range(20)}) > 1


@pytest.mark.parametrize(
    ("rules", "expected"),
    [(Kalah(), "CEbcDdAFbEFBeFfdEFDFEcCBbEef"), (Oware(), "FdDbBfCeDfCaAcDdBeCaDfAbEfBeDf")],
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


def shares(pits):
    return np.bincount(pits, minlength=6) / len(pits)


def test_level_0_picks_every_legal_move_equally_often():
    position, bot = Position(Kalah(), [1, 0, 4, 0, 2, 9, 0], [3, 3, 3, 3, 9, 3, 0]), Bot(0, seed=1)
    expected = pytest.approx([0.25, 0, 0.25, 0, 0.25, 0.25], abs=0.03)
    assert shares([bot(position) for _ in range(3000)]) == expected
    assert shares(bot.choose_batch(Kalah(), [position.board] * 3000)) == expected


@pytest.mark.parametrize("level", range(1, 8))
@pytest.mark.parametrize("rules", [Kalah(), Oware()], ids=repr)
def test_a_batch_plays_as_its_level_does(rules, level):
    position, bot = (
        Position(rules, [1, 4, 4, 0, 2, 1, 9], [1, 0, 4, 2, 5, 3, 9]),
        Bot(level, seed=1),
    )
    count, tolerance = (150, 0.2) if level == 7 else (1500, 0.06)
    in_loop = shares([bot(position) for _ in range(count)])
    in_batch = shares(bot.choose_batch(rules, [position.board] * count))
    assert in_batch == pytest.approx(in_loop, abs=tolerance)


def test_a_batch_has_legal_moves_and_minus_one_for_a_finished_board():
    rng = random.Random(0)
    for number, rules in enumerate(SOME_RULES):
        positions = [random_position(rng, rules, seeds) for seeds in range(12)]
        pits = Bot(number % 8).choose_batch(rules, [position.board for position in positions])
        assert pits.dtype == np.int8
        for position, pit in zip(positions, pits, strict=True):
            assert pit in (position.legal_moves() or [-1])
    assert Bot(1).choose_batch(Kalah(), []).shape == (0,)


def test_a_batch_at_level_8_plays_perfectly_on_a_small_board():
    start, end = Position(Kalah(4, 3)), [[0, 0, 0, 0, 9]] * 2
    pits = Bot(8).choose_batch(start.rules, [start.board, end])
    assert (pits.tolist(), pits.dtype) == ([Engine().solve(start).move, -1], np.int8)


def test_a_seed_repeats_batches_that_vary():
    bots, boards = (Bot(2, seed=1), Bot(2, seed=1)), np.tile(Position(Oware()).board, (5000, 1, 1))
    ours, twins = ([bot.choose_batch(Oware(), boards).tolist() for _ in range(2)] for bot in bots)
    assert ours == twins and ours[0] != ours[1] and ours[0][:256] != ours[0][256:512]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Bot(-1), ValueError, "level must be from 0 to 8, not -1"),
        (lambda: Bot(9), ValueError, "level"),
        (lambda: Bot("3"), TypeError, "level"),
        (lambda: Bot(3, seed=1.5), TypeError, "seed"),
        (lambda: Bot(3).choose_batch(Kalah(1), [[[200, 0], [99, 0]]]), ValueError, "row 0.* 299"),
        (lambda: Bot(8).choose_batch(Kalah(1), [[[1, 0], [-1, 0]]]), ValueError, "row 0.* not -1"),
        (lambda: Bot(3).choose_batch("Kalah", []), TypeError, "rules"),
        (lambda: Bot(3)(Kalah()), TypeError, "game"),
        (lambda: Bot(3)(Position(Kalah(1), [0, 1], [0, 1])), ValueError, "over"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
