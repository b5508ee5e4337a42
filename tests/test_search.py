import random

import pytest

import reference
from awale import Engine, Game, Kalah, Oware, Position
from samples import EVERY_RULES, played, random_game, random_position, snapshot


def estimate(game, side):
    """The horizon value that the engine uses."""

    def worth(row):
        return sum(
            15 + seeds * (5 + distance) if seeds <= distance else 4 * seeds + 2 * distance - 33
            for distance, seeds in enumerate(reversed(row[:-1]), 1)
            if seeds
        )

    own, other = game.rows[side], game.rows[1 - side]
    most = sum(own[:-1] + other[:-1]) if game.capture else 0
    return own[-1] - other[-1] + max(-most, min(most, (worth(own) - worth(other)) / 8))


def move_value(game, pit, side, depth):
    after = game.after(pit)
    return minimax(after, side, depth - (after.turn != game.turn))


def minimax(game, side, depth):
    if game.reason or depth == 0:
        return estimate(game, side)
    values = [move_value(game, pit, side, depth) for pit in game.legal_moves()]
    return max(values) if game.turn == side else min(values)


def slow_copy(game):
    slow = reference.Game.of(game.start)
    for move in game.moves:
        slow.push(move.pit)
    return slow


@pytest.mark.parametrize("threads", [1, 3])
def test_a_depth_gives_the_value_of_minimax(threads):
    rng, engine = random.Random(7), Engine(threads=threads)
    for rules in EVERY_RULES:
        game = random_game(rng, random_position(rng, rules, rng.choice([4, 8, 30])), 6)
        if game.outcome:
            continue
        before, slow, depth = snapshot(game), slow_copy(game), [9, 9, 7, 6, 4, 4][rules.pits - 1]
        analysis = engine.search(game, depth=depth)
        value = minimax(slow, slow.turn, depth)
        assert analysis.value == round(value)
        assert value == move_value(slow, analysis.move, slow.turn, depth)
        assert analysis.depth == depth or analysis.exact
        assert snapshot(game) == before
        side = slow.turn
        for pit in analysis.line:
            slow.push(pit)
        assert value == estimate(slow, side)


def test_exact_only_where_proven():
    rng, engine, seen = random.Random(8), Engine(), set()
    for rules in [Kalah(3), Oware(2), Oware(2, end_at_majority=False)] * 40:
        game = random_game(rng, random_position(rng, rules, rng.randint(3, 7)), 3)
        analysis, slow = engine.search(game, depth=rng.randint(1, 14)), slow_copy(game)
        seen.add(analysis.exact)
        if analysis.exact:
            assert analysis.value == minimax(slow, slow.turn, -1)
    assert seen == {True, False}


def test_knows_the_history():
    game = played(Position(Oware(2), [0, 1, 3], [0, 1, 3]), 1, 1, 0)
    assert Engine().search(game, depth=1).exact
    assert not Engine().search(game.position, depth=1).exact


def test_solves_kalah_when_there_is_time():
    analysis = Engine().search(Position(Kalah(4, 3)), seconds=60)
    assert (analysis.value, analysis.exact) == (6, True)


@pytest.mark.parametrize("rules", [Kalah(6, 21), Oware()])
@pytest.mark.parametrize("limits", [{"seconds": 0}, {"seconds": 0.02, "depth": 1000}, {}])
def test_always_gives_a_legal_line(rules, limits):
    analysis = Engine().search(Game(rules), **limits)
    assert played(rules, *analysis.line).moves[0].pit == analysis.move
    assert not analysis.exact and analysis.depth >= 1 and analysis.nodes >= 1
