import random
from itertools import pairwise

import pytest

from awale import Engine, Game, Kalah, Oware, Position, Tablebase
from reference import margin, minimax, slow_copy
from samples import SOME_RULES, played, random_game, random_position, snapshot, variants


def is_won(slow, side, turns):
    """Whether `side` can force a lead that cannot be caught up, within so many turns."""
    lead, seeds = margin(slow, side), sum(slow.rows[0][:-1] + slow.rows[1][:-1])
    if slow.reason or turns == 0 or abs(lead) > seeds:
        return lead > seeds
    after = map(slow.after, slow.legal_moves())
    wins = (is_won(each, side, turns - (each.turn != slow.turn)) for each in after)
    return any(wins) if slow.turn == side else all(wins)


def move_values(game, slow, depth, judge):
    """Plain minimax by the reference's moves. Only the last turn is left to the engine `judge`."""
    values = {}
    for pit in slow.legal_moves():
        after = slow.after(pit)
        replay = game.push(pit).replay
        if after.reason:
            value = margin(after, after.turn)
        elif depth == 2 and not replay:
            value = max(each.value for each in judge.search_moves(game, depth=1))
        else:
            value = max(move_values(game, after, depth - (not replay), judge).values())
        values[pit] = value if replay else -value
        game.pop()
    return values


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
        assert analysis.value == values[analysis.move]
        if analysis.value < max(values.values()):
            after = slow.after(analysis.move)
            assert is_won(after, slow.turn, depth - (after.turn != slow.turn))
        each = engine.search_moves(game, depth=depth)
        assert {one.move: one.value for one in each} == values
        # Certain wins come first, so the values may rise once.
        assert sum(a.value < b.value for a, b in pairwise(each)) <= (each[0].value > 0)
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


def test_a_depth_ignores_earlier_calls_and_threads():
    rng, used = random.Random(1), Engine(threads=3)
    for seeds in [6, 9, 12, 30, 48]:
        game = Game(random_position(rng, Oware(), seeds))
        used.search(game, seconds=0.03)
        for depth in (1, 8):
            fresh = Engine(threads=1).search(game, depth=depth)
            assert used.search(game, depth=depth).value == fresh.value


@pytest.mark.parametrize("limits", [{"depth": 1}, {"seconds": 0}])
def test_a_certain_win_comes_before_a_larger_hope(limits):
    rng, engine, seen = random.Random(2), Engine(), 0
    for _ in range(1000):
        rows = [[rng.randint(0, 3) for _ in range(6)] for _ in range(2)]
        position = Position(Oware(), [*rows[0], sum(rows[0] + rows[1])], [*rows[1], 2])
        if each := engine.search_moves(position, **limits):
            wins = [one.bounds[0] > 0 for one in each]
            assert wins == sorted(wins, reverse=True)
            assert (engine.search(position, **limits).bounds[0] > 0) == wins[0]
            assert engine.search(position, **limits).value == each[0].value
            seen += wins[0] and each[0].value < max(one.value for one in each)
    assert seen > 3


@pytest.mark.parametrize("depth", [3, 5])
def test_a_win_that_takes_several_turns_is_chosen_too(depth):
    rng, engine, preferred = random.Random(3), Engine(), 0
    for _ in range(400):
        rows = [[rng.randint(0, 3) for _ in range(6)] for _ in range(2)]
        game = Game(Position(Oware(), [*rows[0], sum(rows[0] + rows[1])], [*rows[1], 3]))
        slow = slow_copy(game)
        if wins := [pit for pit in game.legal_moves() if is_won(slow.after(pit), 0, depth - 1)]:
            best, each = engine.search(game, depth=depth), engine.search_moves(game, depth=depth)
            assert best.move in wins and {one.move for one in each[: len(wins)]} == set(wins)
            if best.value < max(one.value for one in each):
                preferred += 1
                assert not best.exact
    assert preferred


def test_estimates_do_not_overstate_the_leaders_margin():
    """A tablebase proves some lines and not others, which must not tilt the values."""
    rng, tablebase, errors = random.Random(6), Tablebase.build(Kalah(), 14), []
    engine = Engine(tablebase=tablebase)
    for _ in range(30):
        rows = [[rng.randint(1, 4) for _ in range(6)] + [rng.randint(0, 4)] for _ in range(2)]
        position = Position(Kalah(), *rows)
        found = {one.move: one.value for one in engine.search_moves(position, depth=7)}
        errors += [
            abs(found[pit]) - abs(true) for pit, true in engine.move_values(position).items()
        ]
    assert abs(sum(errors)) / len(errors) < 0.3 and max(errors) <= 3


@pytest.mark.parametrize("end_at_majority", [True, False])
@pytest.mark.parametrize("cycle", ["split", "sweep"])
def test_play_proves_small_endings_under_their_own_history(cycle, end_at_majority):
    rng, moved_by_history = random.Random(3), 0
    for grand_slam, repeats in [("no_capture", 1), ("capture", 1), ("forbidden", 2)]:
        options = {"end_at_majority": end_at_majority, "grand_slam": grand_slam}
        rules = Oware(3 if grand_slam == "capture" else 2, cycle=cycle, repeats=repeats, **options)
        engine = Engine(threads=2)
        for _ in range(30):
            game = random_game(
                rng,
                random_position(
                    rng, rules, rng.randint(3, 5) if (rules.pits, repeats) == (2, 1) else 3
                ),
                rng.randrange(14),
            )
            slow, best = slow_copy(game), engine.search(game, seconds=60)
            assert best.exact and best.value == minimax(slow, slow.turn)
            for one in engine.search_moves(game, seconds=60):
                end = slow.after(one.move)
                assert one.exact and one.value == minimax(end, slow.turn)
                for pit in one.line[1:]:
                    end.push(pit)
                assert end.reason and margin(end, slow.turn) == one.value
            moved_by_history += best.value != engine.search(game.position, seconds=60).value
    assert moved_by_history


def test_search_moves_of_kalah_are_exact_when_there_is_time():
    engine, start = Engine(), Position(Kalah(4, 3))
    each = engine.search_moves(start, seconds=60)
    assert [(one.move, one.value, one.exact) for one in each] == [
        (1, 6, True),
        (2, 2, True),
        (3, -2, True),
        (0, -6, True),
    ]
    for one in each:
        south, north = played(start, *one.line).outcome.scores
        assert south - north == one.value
    assert engine.search_moves(played(start, *each[0].line)) == []


@pytest.mark.parametrize("rules", [Kalah(6, 21), Oware(), Oware(7, 18), Oware(6, 21)])
def test_every_estimate_is_a_margin_that_the_seeds_allow(rules):
    rng, engine = random.Random(4), Engine()
    for seeds in [*range(2, 255, 11), 255]:
        position = random_position(rng, rules, seeds)
        rows = [position.south, position.north][:: -1 if position.turn else 1]
        for one in engine.search_moves(position, seconds=0.001):
            assert abs(one.value - (rows[0][-1] - rows[1][-1])) <= seeds
            assert played(position, *one.line).moves[0].pit == one.move


@pytest.mark.parametrize("rules", [Oware(cycle="split", end_at_majority=False), Kalah()])
def test_one_turn_of_the_network_is_near_the_exact_value(rules):
    rng, engine, tablebase = random.Random(5), Engine(), Tablebase.build(rules, 11)
    positions = [random_position(rng, rules, 11) for _ in range(500)]
    errors = [abs(engine.search(p, depth=1).value - tablebase.probe(p)) for p in positions]
    leads = [(p.south[-1] - p.north[-1]) * (-1 if p.turn else 1) for p in positions]
    gains = [abs(tablebase.probe(p) - lead) for p, lead in zip(positions, leads, strict=True)]
    assert sum(errors) < sum(gains) / 2
