import random

import pytest

import reference
from awale import Game, IllegalMoveError, Kalah, Mangala, Move, Outcome, Oware, Position, Side, play
from helpers import assert_interrupted, needs
from samples import SIZES, played, random_game, random_position, variants


@pytest.mark.parametrize(
    "options", range(len(variants(1, 1))), ids=lambda at: repr(variants(6, 4)[at])
)
def test_matches_the_reference(options):
    rng = random.Random(options)
    starts = [Position(variants(*size)[options]) for size in SIZES[options % 2 :: 2]]
    for pits in range(1, 8):
        rules = variants(pits, 4)[options]
        starts += [random_position(rng, rules, seeds) for seeds in (2, 3, 4, 5, 9, 20)]
    starts.append(random_position(rng, rng.choice(starts).rules, 255))
    for start in starts:
        game, slow = Game(start), reference.Game.of(start)
        total = sum(start.south + start.north)
        while not slow.reason:
            assert game.outcome is None and game.legal_moves() == slow.legal_moves()
            before, side, pit = game.position, slow.turn, rng.choice(slow.legal_moves())
            assert game.push(pit) == Move(side, pit, *slow.push(pit))
            now = game.position
            assert [list(now.south), list(now.north), now.turn] == [*slow.rows, slow.turn]
            assert sum(now.south + now.north) == total or slow.cycle == "split"
            assert (before.play(pit) == now) == (slow.reason != "repetition")
        south, north = (row[-1] for row in slow.rows)
        winner = None if south == north else Side(north > south)
        assert game.outcome == Outcome(winner, (south, north), slow.reason)
        assert game.position.is_over and game.legal_moves() == []


@pytest.mark.parametrize(("name", "rules"), [("mancala", Kalah()), ("oware", Oware())])
def test_matches_open_spiel(name, rules):
    peer, rng = needs("pyspiel").load_game(name), random.Random(1)
    for _ in range(500):
        state, game = peer.new_initial_state(), Game(rules)
        while not state.is_terminal():
            now, seen = game.position, state.observation_tensor(0)
            if name == "mancala":
                offset = 8 if now.turn else 1
                assert seen[:14] == [now.north[6], *now.south, *now.north[:6]]
            else:
                offset = 0
                seeds = [*now.south[:6], *now.north[:6], now.south[6], now.north[6]]
                assert [round(48 * share) for share in seen] == seeds
            assert state.current_player() == now.turn
            assert state.legal_actions() == [pit + offset for pit in game.legal_moves()]
            state.apply_action(game.push(rng.choice(game.legal_moves())).pit + offset)
        seen = state.observation_tensor(0)
        if name == "mancala":
            scores = sum(seen[1:8]), seen[0] + sum(seen[8:14])
        else:
            scores = round(48 * seen[12]), round(48 * seen[13])
        assert game.outcome.scores == scores
        assert state.returns()[0] == {Side.SOUTH: 1, None: 0, Side.NORTH: -1}[game.outcome.winner]


@pytest.mark.parametrize(
    ("rules", "counts"),
    [  # OpenSpiel's counts, from depth 1.
        (Kalah(), [6, 35, 185, 942, 4690, 23233, 114430, 563055, 2763490]),
        (Oware(), [6, 36, 190, 1014, 5219, 27332, 139157, 711414, 3592872]),
        # From a separate program that sows one seed at a time.
        (Kalah(capture="none", relay=True), [6, 31, 156, 796, 3969, 19789, 97805]),
        (Mangala(), [6, 36, 213, 1233, 6956, 38116, 204921]),
        (Kalah(7, 7), [7, 48, 309, 2026, 13298, 86342, 563890]),
        (Oware(7), [7, 49, 304, 1901, 11364, 68528, 402871]),
    ],
)
def test_perft(rules, counts):
    assert [Position(rules).perft(depth) for depth in range(len(counts) + 1)] == [1, *counts]


def test_perft_stops_at_the_end_and_checks_its_depth():
    assert [Position(Kalah(1, 1)).perft(depth) for depth in range(3)] == [1, 1, 0]
    for depth in (-1, 10**9):
        with pytest.raises(ValueError, match="depth"):
            Position(Oware()).perft(depth)


def test_a_long_perft_answers_ctrl_c():
    assert_interrupted(lambda: Position(Oware()).perft(10_000))


def test_kalah_without_capture_is_the_puzzle():
    op, my = [5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 30, 3, 14, 2]
    for pit in (0, 1, 3, 4, 5):
        after = Position(Kalah(capture="none"), my, op).play(pit)
        assert (list(after.north), list(after.south), after.turn == 0) == play(op, my, pit)


@pytest.mark.parametrize(
    ("capture", "facing", "captured"),
    [("standard", 5, 6), ("standard", 0, 0), ("empty", 5, 6), ("empty", 0, 1), ("none", 5, 0)],
)
def test_kalah_captures(capture, facing, captured):
    start = Position(Kalah(3, capture=capture), [1, 0, 4, 0], [2, facing, 2, 0])
    assert Game(start).push(0).captured == captured


def test_kalah_captures_in_the_pit_just_emptied():
    assert Game(Position(Kalah(2), [5, 0, 0], [1, 0, 0])).push(0).captured == 2


def test_the_sweep_decides_the_winner():
    game = played(Position(Kalah(2), [0, 1, 5], [4, 4, 0]), 1)
    assert game.outcome == Outcome(Side.NORTH, (6, 8), "empty_row")
    assert game.moves == [Move(Side.SOUTH, 1, 0, True)] and game.position.turn == Side.SOUTH


def test_a_grand_slam_captures_nothing():
    assert Position(Oware(3), [1, 0, 2, 0], [1, 2, 0, 0]).play(2).north == (2, 3, 0, 0)
    assert Position(Oware(3), [1, 0, 2, 0], [1, 2, 9, 0]).play(2).north == (0, 0, 9, 0)


def test_only_a_game_sees_a_repetition():
    start = Position(Oware(2), [0, 1, 3], [0, 1, 3])
    game = played(start, 1, 1, 0, 0)
    assert game.outcome == Outcome(None, (4, 4), "repetition")
    assert start.play(1).play(1).play(0).play(0) == start


def test_a_relay_is_one_move():
    game = played(Position(Kalah(3, relay=True), [1, 2, 0, 0], [0, 1, 1, 0]), 0)
    assert (game.position.south, game.position.north) == ((0, 0, 1, 1), (1, 1, 1, 0))
    assert game.moves == [Move(Side.SOUTH, 0, 0, False)]


def test_the_best_first_turn_of_avalanche():
    def most(position):
        if position.turn != Side.SOUTH or position.is_over:
            return position.south[-1]
        return max(most(position.play(pit)) for pit in position.legal_moves())

    assert most(Position(Kalah(capture="none", relay=True))) == 43


def test_a_bare_row_can_be_sown_again_until_its_turn():
    game = played(Position(Kalah(2, ends="mover"), [0, 2, 0], [0, 3, 0]), 1)
    assert game.position.south == (0, 0, 1) and game.outcome is None
    game.push(1)
    assert game.legal_moves() == [0, 1]
    replay = played(Position(Kalah(2, ends="mover"), [0, 1, 0], [0, 3, 0]), 1)
    assert replay.outcome == Outcome(Side.NORTH, (1, 3), "no_move")


def test_a_grand_slam_that_captures_ends_the_game():
    game = played(Position(Oware(3, grand_slam="capture"), [1, 0, 2, 0], [1, 2, 0, 6]), 2)
    assert game.moves[0].captured == 5 and game.outcome.scores == (6, 6)
    assert game.outcome.reason == "no_move"


def test_a_forbidden_grand_slam_is_played_only_for_want_of_another_move():
    rules = Oware(3, grand_slam="forbidden", end_at_majority=False)
    position = Position(rules, [1, 0, 2, 0], [1, 2, 0, 0])
    assert position.legal_moves() == [0]
    with pytest.raises(
        IllegalMoveError, match="all of North's seeds, and a grand slam is forbidden"
    ):
        position.play(2)
    game = played(Position(rules, [0, 0, 2, 0], [1, 2, 0, 0]), 2)
    assert game.outcome == Outcome(Side.SOUTH, (5, 0), "no_move")


@pytest.mark.parametrize("repeats", [1, 2, 100])
def test_a_position_must_come_back_so_many_times(repeats):
    game = played(
        Position(Oware(2, repeats=repeats), [0, 1, 3], [0, 1, 3]), *[1, 1, 0, 0] * repeats
    )
    for _ in range(2):
        assert game.outcome.reason == "repetition"
        game.pop()
        assert game.outcome is None
        game.push(0)


def test_a_split_gives_an_odd_seed_to_nobody():
    start = Position(Oware(3, cycle="split"), [1, 0, 1, 10], [0, 1, 0, 12])
    games = [random_game(random.Random(seed), start) for seed in range(50)]
    quiet = [game for game in games if not any(move.captured for move in game.moves)]
    assert {g.outcome.scores for g in quiet if g.outcome.reason == "repetition"} == {(11, 13)}


@pytest.mark.parametrize(
    ("before", "pit", "after"),
    [
        ("3-0-0-1-1-1-0-0-S", 0, "1-1-0-0-1-1-2-0-N"),  # Own empty pit, facing seeds.
        ("3-0-0-0-1-1-0-0-S", 0, "1-1-1-0-1-1-0-0-N"),  # Own empty pit, facing none.
        ("1-1-0-1-1-1-0-0-S", 0, "0-2-0-1-1-1-0-0-N"),  # A lone seed moves on.
        ("0-0-2-1-1-1-0-0-S", 2, "0-0-1-1-1-1-1-0-S"),  # A replay.
        ("0-0-4-1-3-1-0-0-S", 2, "0-0-1-2-0-1-5-0-N"),  # Only the last even pit is captured.
        ("0-0-4-1-2-1-0-0-S", 2, "0-0-1-2-3-1-1-0-N"),  # An odd pit is safe.
        ("0-0-1-1-2-3-0-0-S", 2, "0-0-0-0-0-0-7-0-S"),  # The mover's row is empty first.
        ("5-0-3-1-0-0-0-0-S", 2, "0-0-0-0-0-0-3-6-N"),  # A capture empties the opponent's row.
    ],
)
def test_each_rule_of_mangala(before, pit, after):
    assert Position.from_fen(before, Mangala(3)).play(pit).fen() == after
