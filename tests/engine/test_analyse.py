"""`Engine.analyse`, `Engine.greedy_turn`, `Analysis.whole_turn` and the table of analyses."""

import pickle
import random
import threading
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from itertools import islice, takewhile
from xml.etree import ElementTree

import pytest

import reference
from awale import Engine, Game, Kalah, Oware, Position
from helpers import assert_interrupted
from samples import SOME_RULES, each_solved_game, played, random_position

AVALANCHE = Kalah(capture="none", relay=True)


def first_turn(start, line):
    """The pits of `line` that the first mover plays before the other side does."""
    moves = played(start, *line).moves
    return [move.pit for move in takewhile(lambda move: move.side == start.turn, moves)]


@each_solved_game
def test_kalah_ends_with_the_values_of_minimax(game):
    rng, engine = random.Random(3), Engine()
    for _ in range(12):
        position = random_position(rng, game(rng.randint(1, 4)), rng.randint(2, 9))
        slow = reference.Game.of(position)
        values = {pit: reference.minimax(slow.after(pit), slow.turn) for pit in slow.legal_moves()}
        *_, last = engine.analyse(position)
        assert {each.move: each.value for each in last if each.exact} == values
        assert [each.value for each in last] == sorted(values.values(), reverse=True)


def test_values_become_exact_one_by_one_and_stay_so():
    position = Position(Kalah(5, 4))
    values, proven = Engine().move_values(position), [set()]
    for moves in Engine().analyse(position):
        exact = {each.move: each.value for each in moves if each.exact}
        assert exact.items() <= values.items() and exact.keys() >= proven[-1]
        proven.append(set(exact))
    assert proven[-1] == set(values) and any(0 < len(each) < 5 for each in proven)


@pytest.mark.parametrize("lines", [1, 2, 9])
def test_lines_are_the_best_moves(lines):
    *_, last = Engine().analyse(Position(Kalah(4, 3)), lines=lines)
    expected = [(1, 6), (2, 2), (3, -2), (0, -6)][:lines]
    assert [(each.move, each.value) for each in last if each.exact] == expected


def test_oware_deepens_and_counts_the_games_history():
    depths = [moves[0].depth for moves in islice(Engine().analyse(Position(Oware())), 8)]
    assert depths == list(range(1, 9))
    game = played(Position(Oware(2), [0, 1, 3], [0, 1, 3]), 1, 1, 0)
    *_, (only,) = Engine().analyse(game)
    assert (only.line, only.value, only.exact) == ([0], 0, True)


def test_every_result_is_legal_and_has_its_whole_turn():
    rng, engine = random.Random(5), Engine()
    for rules in SOME_RULES:
        position = random_position(rng, rules, rng.choice([6, 30]))
        results = list(islice(engine.analyse(position), 3))
        for moves in [*results, engine.search_moves(position, depth=1)]:
            assert sorted(each.move for each in moves) == position.legal_moves()
            for each in moves:
                assert each.whole_turn == first_turn(position, each.line)
    assert engine.solve(Position(Kalah(4, 3))).whole_turn == [1, 3]


def test_a_small_certain_win_does_not_displace_a_large_one():
    """B wins by 34, which a quick look proves a win. C wins by 44, and its first turn stores 38."""
    position = Position.parse("4 2 4 6 5 6 [0] / 4 2 4 6 5 6 [0]", AVALANCHE)
    for lines in (None, 1):
        results = Engine().analyse(position, lines=lines)
        assert next(moves for moves in results if moves[0].depth >= 3)[0].move == 2


def test_the_table_explains_a_certain_win_above_a_higher_value():
    position = Position.from_fen("1-0-0-2-5-0-0-0-9-3-S", Oware(4))
    tables = [Engine().search_moves(position, depth=depth) for depth in range(1, 8)]
    promoted = [moves for moves in tables if moves[0].value < moves[1].value]
    assert promoted
    assert all("wins by at least" in str(moves).splitlines()[1] for moves in promoted)


def test_a_long_turn_wraps_within_its_column():
    moves = Engine().search_moves(Position(Kalah(5, 8, capture="none", relay=True)), depth=1)
    rows = str(moves).splitlines()
    assert max(map(len, rows)) < 80 and sum(row[0] != " " for row in rows) == 6 < len(rows)


def test_there_is_always_a_result():
    assert [len(moves) for moves in Engine().analyse(Position(Oware()), seconds=0)] == [6]
    assert list(Engine().analyse(Position(Kalah(1), [0, 1], [0, 2]))) == [[]]


def test_it_analyses_the_game_as_it_was_at_the_call():
    game = Game(Kalah(4, 3))
    results = Engine().analyse(game)
    game.push(0)
    assert list(results)[-1][0].value == 6


def test_an_endless_analysis_stops_and_leaves_the_engine_free():
    engine, endless = Engine(), Position(Kalah(6, 15))
    left = engine.analyse(endless)
    assert len(list(islice(left, 8))) == 8
    assert engine.solve(Position(Kalah(4, 3))).value == 6
    assert len(next(left)) == 6
    assert_interrupted(lambda: list(engine.analyse(endless)))
    threading.Timer(0.05, left.close).start()
    assert not any(moves[0].exact for moves in left)
    assert not list(engine.analyse(endless, seconds=0.05))[-1][0].exact


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("game", Kalah(), TypeError),
        ("lines", 0, ValueError),
        ("lines", 1.0, TypeError),
        ("seconds", -1, ValueError),
    ],
)
def test_bad_arguments_are_refused_at_the_call(name, value, error):
    with pytest.raises(error, match=name):
        Engine().analyse(**{"game": Position(Kalah()), name: value})


def test_a_list_shows_as_a_table_and_pickles_as_a_list():
    moves = Engine().search_moves(played(Kalah(4, 3), 0), seconds=60)
    table = ElementTree.fromstring("<table>" + moves._repr_html_().split("<table>")[1][:-6])
    headings, best = (["".join(cell.itertext()) for cell in row] for row in table[:2])
    assert headings == ["Move", "Value for North", "Certainty", "Line"]
    assert best[:3] == ["b", "+6", "exact"] and table[1].find("td/b").text == "b d"
    line = played(Kalah(4, 3), 0).position.spell(moves[0].line)
    assert len(best[3]) > 30 and line.startswith(best[3].removesuffix("..."))
    assert (
        str(moves).splitlines()[1].startswith(f"b     +6{'':15}exact      b d, then {line[4:20]}")
    )
    assert "estimated" in str(Engine().search_moves(Position(Oware()), depth=2))
    again = pickle.loads(pickle.dumps(moves))
    assert (type(again), again, again[0].whole_turn) == (list, moves, [1, 3])


def most_stored(slow, side):
    if slow.reason or slow.turn != side:
        return slow.rows[side][-1]
    return max(most_stored(slow.after(pit), side) for pit in slow.legal_moves())


def test_the_greedy_turn_stores_the_most():
    rng, engine = random.Random(11), Engine()
    for rules in SOME_RULES + [AVALANCHE] * 20:
        position = random_position(rng, rules, rng.choice([6, 24]))
        turn, slow = engine.greedy_turn(position), reference.Game.of(position)
        end = played(position, *turn).position
        assert turn == first_turn(position, turn) and (end.is_over or end.turn != position.turn)
        assert (end.south, end.north)[position.turn][-1] == most_stored(slow, slow.turn)


@pytest.mark.parametrize(
    ("fen", "stored"),
    [("4-4-4-4-4-4-4-4-4-4-4-4-0-0-S", 43), ("1-4-3-1-5-1-1-4-3-1-5-1-0-0-S", 21)],
)
def test_the_greedy_turn_in_avalanche(fen, stored):
    position = Position.from_fen(fen, AVALANCHE)
    assert played(position, *Engine().greedy_turn(position)).position.south[-1] == stored


def test_a_greedy_turn_is_exact_or_raises():
    endless = Position(Kalah(7, 17, capture="none", relay=True))
    with pytest.raises(TimeoutError, match="seconds"):
        Engine().greedy_turn(endless, seconds=0.01)
    assert_interrupted(lambda: Engine().greedy_turn(endless))


@pytest.mark.parametrize(
    "rules",
    [Kalah(7, 17, capture="none", relay=True), Kalah(7, 18, relay=True, ends="empty_board")],
)
def test_a_greedy_turn_out_of_time_gives_the_best_whole_turn_so_far(rules):
    with pytest.raises(TimeoutError) as error:
        Engine().greedy_turn(start := Position(rules), seconds=0)
    best = pickle.loads(pickle.dumps(error.value)).best
    game = played(start, *best)
    assert best == first_turn(start, best) and (game.outcome or not game.moves[-1].replay)
    assert game.position.south[-1] > rules.seeds


def test_a_second_thread_cannot_wait_for_the_same_analysis():
    results = Engine().analyse(Position(Kalah(6, 15)))
    with ThreadPoolExecutor(2) as pool:
        loops = [pool.submit(list, results) for _ in range(2)]
        (refused,), _ = wait(loops, 60, FIRST_COMPLETED)
        results.close()
    with pytest.raises(RuntimeError, match="another thread is already waiting for this analysis"):
        refused.result()
    assert sum(loop.exception() is None for loop in loops) == 1
