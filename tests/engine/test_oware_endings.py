"""Oware's exact endings in the engine."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import comb

import pytest

import reference
from awale import Engine, Game, Oware, Position, Side, Tablebase, cluster
from helpers import assert_interrupted
from samples import played, random_game, random_position

EXACT = {"cycle": "split", "end_at_majority": False}
RULES = Oware(**EXACT)


@pytest.fixture(scope="module")
def tablebase():
    return Tablebase.build(RULES, 11)


def final_margin(position, line):
    south, north = played(position, *line).outcome.scores
    return north - south if position.turn else south - north


@pytest.mark.parametrize("grand_slam", ["no_capture", "capture", "forbidden"])
def test_small_boards_have_the_values_of_the_slow_reference(grand_slam):
    rng, engine = random.Random(1), Engine()
    for pits, most in [(1, 20), (2, 5), (3, 3), (4, 2)]:
        rules = Oware(pits, grand_slam=grand_slam, **EXACT)
        for _ in range(15):
            position = random_position(rng, rules, rng.randint(0, most))
            slow = reference.Game.of(position)
            assert engine.solve(position).value == reference.minimax(slow, slow.turn)


@pytest.mark.parametrize("rules", [RULES, Oware(7, grand_slam="capture", repeats=3, **EXACT)])
def test_a_line_reaches_its_value_in_a_new_game(rules):
    rng, engine = random.Random(2), Engine()
    for _ in range(300):
        position = random_position(rng, rules, rng.randint(2, 9))
        best, values = engine.solve(position), engine.move_values(position)
        assert best.exact and final_margin(position, best.line) == best.value
        assert values == {p: -engine.solve(position.play(p)).value for p in position.legal_moves()}
        assert not values or values[best.move] == max(values.values()) == best.value


def test_a_game_is_solved_with_its_earlier_positions():
    game, engine = played(Position.from_fen("0-1-0-1-1-0-0-0-0-0-0-1-22-22-S", RULES), 4), Engine()
    assert engine.solve(game).value == max(engine.move_values(game).values()) == -2
    assert engine.solve(game.position).value == -4
    with ThreadPoolExecutor(1) as pool:
        assert cluster.solve(game, pool).value == -2


def wandering_game(rng, start, most):
    """A game of up to `most` moves, none of which captures or ends it."""
    game = Game(start)
    for _ in range(most):
        for pit in rng.sample(game.legal_moves(), len(game.legal_moves())):
            if not (game.push(pit).captured or game.outcome):
                break
            game.pop()
    return game


def assert_solved(engine, game, values):
    """`values` are the true ones of the game's moves."""
    best, end, side = engine.solve(game), game.copy(), game.position.turn
    assert engine.move_values(game) == values and best.value == max(values.values())
    for pit in best.line:
        end.push(pit)
    assert end.outcome.scores[side] - end.outcome.scores[1 - side] == best.value
    return best.value != engine.solve(game.position).value


def values_in_game(game):
    """By rounds of negamax over all the positions that can follow, where a cycle gains nothing."""

    def key(slow):
        return (*slow.rows[0], *slow.rows[1], slow.turn)

    def lead(slow):
        return reference.margin(slow, slow.turn)

    root = reference.slow_copy(game)
    fatal = {position for position, count in root.seen.items() if count >= root.repeats}
    root.seen.clear()
    values, children, pending = {}, {}, [root.after(pit) for pit in root.legal_moves()]
    while pending:
        slow = pending.pop()
        if key(slow) not in values:
            values[key(slow)] = lead(slow)
            slow.seen.clear()
            if not slow.reason and key(slow) not in fatal:
                following = [slow.after(pit) for pit in slow.legal_moves()]
                children[key(slow)] = [key(each) for each in following]
                pending += following
    # Fewest seeds first, so that a capture always leads to a final value.
    for seeds in sorted({sum(at[:-1]) - at[root.pits] - at[-2] for at in children}):
        level = [at for at in children if sum(at[:-1]) - at[root.pits] - at[-2] == seeds]
        while True:
            new = {at: max(-values[child] for child in children[at]) for at in level}
            if all(values[at] == value for at, value in new.items()):
                break
            values |= new
    return {pit: -values[key(root.after(pit))] for pit in root.legal_moves()}


@pytest.mark.parametrize(("pits", "seeds", "repeats"), [(3, 4, 1), (2, 7, 2), (4, 4, 1)])
def test_games_have_the_values_of_the_slow_reference(pits, seeds, repeats):
    rng, engine, changed = random.Random(7), Engine(), 0
    for _ in range(100):
        start = random_position(rng, Oware(pits, repeats=repeats, **EXACT), seeds)
        if not (game := wandering_game(rng, start, rng.randrange(40 * repeats))).outcome:
            changed += assert_solved(engine, game, values_in_game(game))
    assert changed >= 3


def test_a_game_has_the_values_of_a_search_of_every_line():
    rng, engine, changed = random.Random(8), Engine(), 0
    for _ in range(100):
        start = random_position(rng, Oware(2, **EXACT), rng.randint(3, 6))
        if not (game := wandering_game(rng, start, rng.randrange(12))).outcome:
            slow = reference.slow_copy(game)
            values = {p: reference.minimax(slow.after(p), slow.turn) for p in game.legal_moves()}
            changed += assert_solved(engine, game, values)
    assert changed >= 3


def test_a_variation_is_solved_with_the_game_before_it():
    game = Game.from_ogn('[FEN "0-1-0-1-1-0-0-0-0-0-0-1-22-22-S"] E f ()', RULES)
    assert Engine().solve(game.variations[2][0]).value == -2


def test_a_greedy_turn_counts_the_sweep_of_a_repetition():
    rng, engine, changed = random.Random(9), Engine(), 0
    for _ in range(200):
        game = wandering_game(rng, random_position(rng, Oware(3, end_at_majority=False), 4), 20)
        if not game.outcome:
            slow = reference.slow_copy(game)
            stores = {pit: slow.after(pit).rows[slow.turn][-1] for pit in game.legal_moves()}
            assert stores[engine.greedy_turn(game)[0]] == max(stores.values())
            changed += engine.greedy_turn(game) != engine.greedy_turn(game.position)
    assert changed


def test_a_line_depends_on_neither_threads_nor_a_tablebase(tablebase):
    position = Position.from_fen("1-0-2-0-1-1-0-2-1-0-2-1-18-19-N", RULES)
    engines = Engine(threads=1), Engine(threads=3), Engine(memory_mb=1, tablebase=tablebase)
    assert len({tuple(engine.solve(position).line) for engine in engines}) == 1


def test_a_refusal_says_what_would_work():
    position = Position.from_fen("1-0-2-0-1-1-0-2-1-0-2-0-19-19-N", RULES)
    with pytest.raises(ValueError, match=r"10 seeds in play.* up to 9: .*Tablebase of 10") as error:
        Engine(memory_mb=1).move_values(position)
    least = int(re.search(r"memory_mb=(\d+)", str(error.value))[1])
    assert least == 2 and Engine(memory_mb=least).solve(position).exact
    for seeds in (4, 10):
        with pytest.raises(ValueError, match=r"seeds in play.* up to 20: use search\(\)$"):
            Engine().solve(Position(Oware(6, seeds, **EXACT)))
    for rules in [Oware(), Oware(cycle="split"), Oware(end_at_majority=False)]:
        with pytest.raises(ValueError, match=r"cycle='split' and end_at_majority=False.*search"):
            Engine().solve(Position.from_fen(position.fen(), rules))


def test_a_solve_can_be_stopped_and_the_engine_stays_right(tablebase):
    engine, large = Engine(), Position(RULES, [2] * 6 + [5], [1] * 6 + [3])
    for method in (engine.solve, engine.move_values):
        with pytest.raises(TimeoutError, match=r"the value is from -16 to \+20"):
            method(large, seconds=0.01)
    assert_interrupted(lambda: engine.solve(large), 0.05)
    rng = random.Random(3)
    for position in (random_position(rng, RULES, 11) for _ in range(100)):
        assert engine.solve(position).value == tablebase.probe(position)


def test_an_engine_builds_on_from_a_small_tablebase(tablebase):
    rng, engine = random.Random(6), Engine(tablebase=Tablebase.build(RULES, 10))
    positions = [random_position(rng, RULES, seeds) for seeds in [11, *range(12)] * 9]
    assert engine.solve(Position(RULES, [1] * 6 + [0], [1] * 5 + [0, 0])).nodes == comb(22, 11)
    assert all(engine.solve(each).value == tablebase.probe(each) for each in positions)


def test_a_search_has_the_tablebase_while_another_thread_grows_it():
    engine, position = Engine(), Position.from_fen("1-0-2-0-1-1-0-2-1-0-2-0-19-19-N", RULES)
    value, searches = engine.solve(position).value, 0
    with ThreadPoolExecutor() as pool:
        growth = pool.submit(engine.solve, Position(RULES, [2] * 7, [1] * 7), seconds=0.3)
        while not growth.done():
            best, searches = engine.search(position, seconds=0.001), searches + 1
            assert (best.value, best.exact) == (value, True)
    assert searches


def test_play_grows_the_tablebase_towards_an_earlier_position():
    engine, position = Engine(), Position.from_fen("1-0-2-0-1-1-0-2-1-0-2-0-19-19-N", RULES)
    later = Position.from_fen("0-0-0-0-1-2-1-1-0-0-1-0-21-21-S", RULES)
    engine.search(position, seconds=0)
    for _ in range(5000):
        engine.search(later, seconds=0.005)
        with suppress(TimeoutError):
            assert engine.solve(position, seconds=0).value == engine.search(position).value
            return
    pytest.fail("the tablebase never reached the position")


def probe(tablebase, position):
    """The value of the same board under the tablebase's own rules."""
    return tablebase.probe(Position(tablebase.rules, position.south, position.north, position.turn))


@pytest.mark.parametrize("end_at_majority", [True, False])
def test_one_turn_of_search_keeps_a_result_against_any_defence(tablebase, end_at_majority):
    rng, rules = random.Random(4), Oware(cycle="split", end_at_majority=end_at_majority)
    engine, kept = Engine(tablebase=tablebase), 0
    for _ in range(200):
        game = Game(random_position(rng, rules, rng.randint(6, 11)))
        side, value = game.position.turn, probe(tablebase, game.position)
        while not game.outcome:
            moves, at = rng.sample(game.legal_moves(), len(game.legal_moves())), game.position
            defence = min(moves, key=lambda pit, at=at: probe(tablebase, at.play(pit)))
            game.push(engine.search(game, seconds=0).move if at.turn == side else defence)
        margin = game.outcome.scores[side] - game.outcome.scores[Side(1 - side)]
        assert margin >= value or (end_at_majority and (margin > 0 or value < 0))
        kept += value > 0
    assert kept > 50


def test_among_moves_that_keep_a_cycle_it_takes_one_that_leaves_its_own_row_fuller(tablebase):
    rng, engine, choices = random.Random(6), Engine(tablebase=tablebase), 0
    for _ in range(6000):
        position = random_position(rng, Oware(end_at_majority=False), 9)
        children = {pit: position.play(pit) for pit in position.legal_moves()}
        if not children or any(child.outcome for child in children.values()):
            continue
        value, row_leads = probe(tablebase, position), {}
        for pit, child in children.items():
            (*theirs, their_store), (*ours, our_store) = child.board
            if -probe(tablebase, child) == value == our_store - their_store:
                row_leads[pit] = sum(ours) - sum(theirs)
        if row_leads and min(row_leads.values()) <= 0 < max(row_leads.values()):
            choices += 1
            assert row_leads[engine.search(position, depth=1).move] > 0, position.fen()
    assert choices > 10


def test_under_other_rules_the_tablebase_gives_estimates(tablebase):
    rng, engine = random.Random(5), Engine(tablebase=tablebase)
    starts = (random_position(rng, Oware(end_at_majority=False), 11) for _ in range(50))
    games = [random_game(rng, start, 1) for start in starts]
    searched = [(game, engine.search(game, depth=1)) for game in games]
    estimated = [(game, best) for game, best in searched if not best.exact]
    assert len(estimated) > 30
    for game, best in estimated:
        assert best.value == probe(tablebase, game.position)
