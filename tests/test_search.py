import random

import pytest

import reference
from awale import Engine, Game, Kalah, Oware, Position
from samples import SOME_RULES, played, random_game, random_position, snapshot, variants


def margin(game, side):
    return game.rows[side][-1] - game.rows[1 - side][-1]


def minimax(game, side):
    if game.reason:
        return margin(game, side)
    values = [minimax(game.after(pit), side) for pit in game.legal_moves()]
    return max(values) if game.turn == side else min(values)


def move_values(game, slow, depth, judge):
    """Plain minimax by the reference's moves. Only the last turn is left to the engine `judge`."""
    values = {}
    for pit in slow.legal_moves():
        after = slow.after(pit)
        replay = game.push(pit).replay
        if after.reason:
            values[pit] = margin(after, slow.turn)
        elif replay:
            values[pit] = max(move_values(game, after, depth, judge).values())
        elif depth == 2:
            values[pit] = -judge.search(game, depth=1).value
        else:
            values[pit] = -max(move_values(game, after, depth - 1, judge).values())
        game.pop()
    return values


def slow_copy(game):
    slow = reference.Game.of(game.start)
    for move in game.moves:
        slow.push(move.pit)
    return slow


@pytest.mark.parametrize("threads", [1, 3])
def test_a_depth_gives_the_value_of_minimax(threads):
    rng, engine = random.Random(7), Engine(threads=threads)
    for rules in SOME_RULES:
        game = random_game(rng, random_position(rng, rules, rng.choice([4, 8, 30])), 6)
        if game.outcome:
            continue
        before, slow, depth = snapshot(game), slow_copy(game), [9, 9, 7, 6, 4, 4, 3][rules.pits - 1]
        depth = min(depth, 3) if getattr(rules, "relay", False) else depth
        analysis = engine.search(game, depth=depth)
        assert snapshot(game) == before
        values = move_values(game, slow, depth, engine)
        assert analysis.value == max(values.values()) == values[analysis.move]
        assert analysis.depth == depth or analysis.exact
        side, turns = slow.turn, 0
        for pit in analysis.line:
            turns += not slow.push(pit)[1]
        assert analysis.value == margin(slow, side) if slow.reason else turns == analysis.depth


def test_exact_only_where_proven():
    rng, engine, seen = random.Random(8), Engine(), set()
    for rules in [Kalah(3), Kalah(3, relay=True), *variants(2, 4)] * 4:
        seeds = rng.randint(3, 7 if getattr(rules, "repeats", 1) == 1 else 4)
        game = random_game(rng, random_position(rng, rules, seeds), 3)
        analysis, slow = engine.search(game, depth=rng.randint(1, 14)), slow_copy(game)
        seen.add(analysis.exact)
        if analysis.exact:
            assert analysis.value == minimax(slow, slow.turn)
    assert seen == {True, False}


def test_knows_the_history():
    game = played(Position(Oware(2), [0, 1, 3], [0, 1, 3]), 1, 1, 0)
    assert Engine().search(game, depth=1).exact
    assert not Engine().search(game.position, depth=1).exact


def test_solves_kalah_when_there_is_time():
    analysis = Engine().search(Position(Kalah(4, 3)), seconds=60)
    assert (analysis.value, analysis.exact) == (6, True)


@pytest.mark.parametrize("rules", [Kalah(6, 21), Oware(), Oware(7, repeats=100)])
@pytest.mark.parametrize("limits", [{"seconds": 0}, {"seconds": 0.02, "depth": 1000}, {}])
def test_always_gives_a_legal_line(rules, limits):
    analysis = Engine().search(Game(rules), **limits)
    assert played(rules, *analysis.line).moves[0].pit == analysis.move
    assert not analysis.exact and analysis.depth >= 1 and analysis.nodes >= 1
