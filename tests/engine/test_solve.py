import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import pytest

import reference
from awale import (
    Analysis,
    Engine,
    Game,
    Kalah,
    Mangala,
    Oware,
    Position,
    Tablebase,
    cluster,
    parse_rules,
)
from samples import SOLVED_GAMES, each_solved_game, played, random_position

# Irving, Donkers and Uiterwijk, "Solving Kalah" (2000): margins for 1, 2, ... seeds a pit.
PUBLISHED = {4: [2, 6, 8, 2, 2, 0], 5: [0, 0, 8, 12], 6: [2, 10, 2]}
STANDARD = {(4, 3): 6, (4, 4): 2, (5, 3): 6, (5, 4): 10, (6, 2): 6, (6, 3): 2}
KNOWN = [
    (Kalah(pits, seeds, capture="empty"), margin)
    for pits, margins in PUBLISHED.items()
    for seeds, margin in enumerate(margins, 1)
] + [(Kalah(*size), margin) for size, margin in STANDARD.items()]
# From a separate program that sows one seed at a time.
RELAY = {(3, "none"): 6, (3, "standard"): 16, (4, "none"): 2, (4, "standard"): 22}
KNOWN += [(Kalah(3, seeds, capture=c, relay=True), margin) for (seeds, c), margin in RELAY.items()]
# The same, for each first move with 1, 2 and 3 seeds a pit.
MANGALA = [[-2, 0, 0, 0, -2, 0], [-2, 0, 2, 0, -2, 2], [2, 0, -2, -2, 2, 0]]


# The most seeds that the reference solves quickly, by pits.
REACH = {1: 255, 2: 40, 3: 14, 4: 9, 5: 7, 6: 6, 7: 5}


@cache
def still_to_come(rules, own, other):
    """Plain minimax: the mover's margin from the seeds in these pits."""
    game = reference.game(rules, [[*own, 0], [*other, 0]], 0)
    return max(value_of(game.after(pit), 0) for pit in game.legal_moves())


def value_of(game, side):
    own, other = game.rows[game.turn], game.rows[1 - game.turn]
    rest = 0 if game.reason else still_to_come(game.rules, tuple(own[:-1]), tuple(other[:-1]))
    return (own[-1] - other[-1] + rest) * (1 if game.turn == side else -1)


def assert_line_reaches_the_value(position, analysis):
    scores = played(position, *analysis.line).outcome.scores
    assert scores[position.turn] - scores[1 - position.turn] == analysis.value
    assert analysis.exact is True and analysis.depth == len(analysis.line)
    assert analysis.move == next(iter(analysis.line), None)


@pytest.mark.parametrize(("rules", "margin"), KNOWN, ids=repr)
def test_known_margins(rules, margin):
    analysis = Engine().solve(Position(rules))
    assert analysis.value == margin
    assert_line_reaches_the_value(Position(rules), analysis)


@pytest.mark.parametrize(("seeds", "values"), list(enumerate(MANGALA, 1)))
def test_known_first_moves_of_mangala(seeds, values):
    assert Engine().move_values(Position(Mangala(6, seeds))) == dict(enumerate(values))


@pytest.mark.parametrize("options", [{}, {"memory_mb": 1, "threads": 1}], ids=repr)
def test_matches_minimax_as_the_rules_change(options):
    rng, engine = random.Random(4), Engine(**options)
    for (pits, most), game in 3 * list(product(REACH.items(), SOLVED_GAMES)):
        rules = game(pits)
        position = random_position(rng, rules, rng.randint(most // 2, most))
        slow = reference.Game.of(position)
        values = {pit: value_of(slow.after(pit), slow.turn) for pit in slow.legal_moves()}
        assert engine.move_values(position) == values
        analysis = engine.solve(Game(position))
        assert_line_reaches_the_value(position, analysis)
        for pit in analysis.line:
            assert value_of(slow, position.turn) == analysis.value
            slow.push(pit)


@each_solved_game
@pytest.mark.parametrize("pits", [2, 3, 4, 6, 7])
def test_endgames_match_minimax(pits, game):
    most = REACH[pits]
    rng, rules, engine = random.Random(5), game(pits), Engine(threads=1)
    # The endgames grow with the nodes searched.
    nodes = 0
    while nodes < 10_000:
        nodes += engine.solve(random_position(rng, rules, most + rng.randint(1, most))).nodes
    for seeds in [most, *(rng.randint(2, most) for _ in range(60))]:
        position = random_position(rng, rules, seeds)
        analysis = engine.solve(position)
        assert analysis.nodes == 0, "it was searched, so the endgames did not hold it"
        assert analysis.value == value_of(reference.Game.of(position), position.turn)


@each_solved_game
def test_threads_and_memory_change_nothing(game):
    rng, rules = random.Random(6), game()
    engines = [Engine(threads=1, memory_mb=1), Engine(threads=2), Engine(threads=7, memory_mb=37)]
    for _ in range(2):
        position = random_position(rng, rules, 16)
        analyses = [engine.solve(position) for engine in engines]
        assert len({(analysis.value, *analysis.line) for analysis in analyses}) == 1


@pytest.mark.parametrize(
    "name", ["Kalah", "Kalah capture=none", "avalanche", "Kalah ends=empty_board", "Mangala"]
)
def test_moves_that_share_the_threads_have_the_values_of_a_tablebase(name):
    """The solver's own tablebase is far smaller, so the two share only the rules."""
    rng, rules = random.Random(7), parse_rules(name)
    tablebase = Tablebase.build(rules, 17)
    for threads in [1, 2, 4, 13]:
        engine = Engine(threads=threads, memory_mb=1)
        for position in [random_position(rng, rules, 17) for _ in range(4)]:
            after = {pit: position.play(pit) for pit in position.legal_moves()}
            assert engine.move_values(position) == {
                pit: tablebase.probe(child) * (1 if child.turn == position.turn else -1)
                for pit, child in after.items()
            }


@pytest.mark.parametrize(
    ("capture", "fen"),
    [("standard", "0-0-3-9-9-8-8-5-0-0-0-8-3-7-S"), ("empty", "0-2-0-2-9-9-8-6-0-0-7-7-4-6-S")],
)
def test_the_line_of_a_large_board_depends_on_nothing_but_the_position(capture, fen):
    position = Position.from_fen(fen, Kalah(capture=capture))
    best = Engine(threads=1, memory_mb=4).solve(position)
    other = Engine(threads=3, tablebase=Tablebase.build(position.rules, 16))
    assert other.solve(position).line == best.line
    with ThreadPoolExecutor(1) as executor:
        assert cluster.solve(position, executor, engine=other, workers=3).line == best.line
    south, north = played(position, *best.line).outcome.scores
    assert south - north == best.value


def test_a_row_too_full_for_the_table():
    position = Position(Kalah(capture="empty"), [0, 0, 0, 0, 0, 1, 0], [200, 0, 0, 0, 0, 0, 9])
    assert Engine().solve(position).value == -208


def test_a_finished_game():
    game = played(Kalah(1, 2), 0)
    assert Engine().solve(game) == Engine().search(game) == Analysis(None, 2, True, [], 0, 0)
    assert Engine().move_values(game) == {}


def test_a_later_call_reuses_the_tables():
    engine, position = Engine(threads=1), Position(Kalah(6, 3))
    first = engine.solve(position)
    assert engine.solve(position).nodes < first.nodes / 10


def test_oware_is_refused():
    for solve in (Engine().solve, Engine().move_values):
        with pytest.raises(ValueError, match=r"use search\(\)"):
            solve(Position(Oware()))
