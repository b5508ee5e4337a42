"""`Analysis.bounds` and `Analysis.estimate`, and how a table shows them."""

import random
import re
from itertools import islice

import pytest

import reference
from awale import Engine, Game, Kalah, Oware, Position, Side
from awale._games.words import forecast
from samples import OWARE_OPTIONS, random_game, random_position


def all_results(engine, game):
    """Lists of analyses from each way to search, at several stages."""
    for limits in [{"depth": 1}, {"depth": 4}, {"seconds": 0}, {"seconds": 0.003}]:
        yield engine.search_moves(game, **limits)
    yield from islice(engine.analyse(game, seconds=0.02), 30)


def assert_within(analysis, value):
    low, high = analysis.bounds
    assert low <= value <= high and low <= analysis.estimate <= high
    assert abs(analysis.estimate - analysis.value) <= 0.5
    assert not analysis.exact or low == high == analysis.estimate == analysis.value


@pytest.mark.parametrize(
    "rules", [Kalah(), Kalah(capture="none", relay=True), Kalah(5, ends="empty_board")]
)
def test_kalahs_bounds_hold_the_solvers_values(rules):
    rng, solver, results = random.Random(1), Engine(), 0
    for _ in range(25):
        position, engine = random_position(rng, rules, rng.randint(8, 22)), Engine(memory_mb=8)
        values = solver.move_values(position)
        for moves in all_results(engine, position):
            for each in moves:
                assert_within(each, values[each.move])
                results += not each.exact and each.bounds[0] * each.bounds[1] > 0
        for limits in [{"depth": 2}, {"seconds": 0.001}]:
            assert_within(Engine().search(position, **limits), solver.solve(position).value)
    assert results > 20


def test_the_solvers_unfinished_tests_give_bounds():
    """No store is near a majority, and no quick look proves a result."""
    engine, start = Engine(), Position(Kalah())
    shown = (each for moves in engine.analyse(start) for each in moves if not each.exact)
    first = next(each for each in shown if each.bounds[0] > 0 or each.bounds[1] < 0)
    value = engine.solve(after := start.play(first.move)).value
    assert_within(first, value if after.turn == start.turn else -value)


def reaches(slow, side, target):
    """Whether `side` can force that margin, by trying every line of the real game."""
    lead, in_play = reference.margin(slow, side), sum(slow.rows[0][:-1] + slow.rows[1][:-1])
    if lead - in_play >= target or lead + in_play < target or slow.reason:
        return lead >= target
    results = (reaches(slow.after(pit), side, target) for pit in slow.legal_moves())
    return any(results) if slow.turn == side else all(results)


@pytest.mark.parametrize("options", OWARE_OPTIONS, ids=str)
def test_owares_bounds_hold_against_a_plain_search_with_the_games_history(options):
    rng, engine, results = random.Random(2), Engine(), 0
    pits, most = (2, 4) if options["repeats"] > 1 else rng.choice([(2, 7), (3, 4)])
    rules = Oware(pits, **options)
    for _ in range(25):
        start = random_position(rng, rules, rng.randint(2, most))
        south, north = ([*row[:-1], rng.randint(4, 6)] for row in (start.south, start.north))
        game = random_game(rng, Position(rules, south, north, start.turn), rng.randrange(8))
        slow = reference.slow_copy(game)
        found = {(e.move, e.bounds) for moves in all_results(engine, game) for e in moves}
        for pit, (low, high) in found:
            after = slow.after(pit)
            assert reaches(after, slow.turn, low) and not reaches(after, slow.turn, high + 1)
            results += low > 0 or high < 0
    assert results > 5


def proven_win(engine, game):
    return next(moves for moves in engine.analyse(game, seconds=60) if moves[0].bounds[0] > 0)


def test_an_ending_is_proven_won_where_its_margin_is_not_known():
    rng, engine = random.Random(3), Engine()
    start = Position.parse("[21] 0 1 0 2 1 1 / 0 1 0 0 1 2 [18]", Oware())
    moves = proven_win(engine, start)
    assert re.match(r"F +\+\d+\.\d +wins by at least 2 +F", str(moves).splitlines()[1])
    assert moves._forecast() == "With best play, South wins by at least 2."
    for slips in (0, 0.1, 0.1, 0.3, 0.3, 1):
        game = Game(start)
        while not game.outcome:
            if game.turn == start.turn:
                game.push(proven_win(engine, game)[0].move)
            elif rng.random() < slips:
                game.push(rng.choice(game.legal_moves()))
            else:
                game.push(engine.search(game, seconds=0.002).move)
        assert game.outcome.winner == start.turn


def test_an_estimate_has_a_tenth_and_an_exact_value_has_none():
    moves = Engine().search_moves(Position(Oware()), depth=6)
    shown = [line.split()[1] for line in str(moves).splitlines()[1:]]
    assert [float(each) for each in shown] == [round(each.estimate, 1) for each in moves]
    assert all(re.fullmatch(r"[+-]?\d\.\d", each) for each in shown) and len(set(shown)) > len(
        {each.value for each in moves}
    )
    assert "." not in str(Engine().search_moves(Position(Kalah(2, 2))))


@pytest.mark.parametrize(("bounds", "safe"), [((0, 6), "South"), ((-6, 0), "North")])
def test_a_forecast_names_a_proven_draw(bounds, safe):
    sentence = f"The game should end about level. {safe} can force at least a draw."
    assert forecast(Side.SOUTH, 0.0, bounds) == sentence
