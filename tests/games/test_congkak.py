"""`ends="empty_board"`. The counts and values come from a separate one-seed-at-a-time program."""

import pytest

import reference
from awale import (
    Engine,
    Game,
    Kalah,
    Outcome,
    Position,
    Side,
    Tablebase,
    VectorGame,
    parse_rules,
    step_batch,
)
from helpers import command, texts
from samples import played

CONGKAK = Kalah(7, 7, relay=True, ends="empty_board")
SMALL = Kalah(3, 3, relay=True, ends="empty_board")


@pytest.mark.parametrize("name", ["congkak", "Congklak", "DAKON", "sungka"])
def test_its_names(name):
    assert parse_rules(name) == CONGKAK and parse_rules(f"{name} seeds=3 pits=3") == SMALL


def test_perft():
    assert [Position(CONGKAK).perft(n) for n in range(1, 7)] == [7, 36, 230, 1406, 8295, 48305]
    assert [Position(SMALL).perft(n) for n in (8, 12, 14)] == [331, 1213, 1338]


def test_the_pass_changes_the_value():
    assert Engine().solve(Position(SMALL)).value == 8
    assert Tablebase.build(SMALL, 18).probe(Position(SMALL)) == 8
    assert Engine().search(Position(SMALL), depth=40).value == 8
    assert Engine().solve(Position(Kalah(3, 3, relay=True, ends="mover"))).value == 12


def test_the_first_turn_can_win_the_game():
    slow = reference.Game.of(Position(CONGKAK))
    for pit in Engine().search(Position(CONGKAK), depth=1).whole_turn:
        assert slow.turn == Side.SOUTH
        slow.push(pit)
    assert slow.rows[Side.SOUTH][-1] > 49


def test_a_side_that_is_set_up_with_no_seeds_passes():
    game = Game(Position.from_fen("0-0-0-0-0-0-3-0-0-0-0-0-0-0-47-48-N", CONGKAK))
    assert game.position.turn == Side.SOUTH
    for pit in Engine().solve(game).line:
        game.push(pit)
    assert game.outcome == Outcome(Side.NORTH, (48, 50), "empty_board")
    assert Game.from_ogn(game.ogn()).outcome == game.outcome


@pytest.mark.parametrize(
    ("south", "north", "replay", "words"),
    [
        ([1, 0, 0, 0], [0, 0, 0, 0], True, "North has no seeds and passes"),
        ([0, 0, 1, 0], [1, 0, 0, 0], False, "South has no seeds and passes"),
    ],
)
def test_replay_says_who_moves_next_and_a_note_says_why(south, north, replay, words):
    start = Position(SMALL, south, north)
    game = played(start, south.index(1))
    assert game.moves[0].replay == replay == (game.position.turn == Side.SOUTH)
    assert words in texts(game.svg()) and "REPLAY" not in texts(game.svg())
    typed = game.moves[0].letter.encode()
    _, out, _ = command("play", start.fen(), "--rules", repr(SMALL), data=typed)
    assert f"South played {typed.decode()}. {words}." in out


def test_a_batch_passes_for_a_board_whose_first_row_is_empty():
    board = [[0, 0, 0, 5], [1, 0, 2, 3]]
    after = step_batch(SMALL, [board], -1)
    assert after.boards.tolist() == [board[::-1]] and after.legal.tolist() == [[True, False, True]]
    assert (after.replay[0], after.done[0], after.margin[0]) == (False, False, 2)
    assert VectorGame(SMALL, 1).reset([board]).turn.tolist() == [Side.NORTH]


def test_a_long_turn_against_passes_is_not_searched_in_every_order():
    position = Position(Kalah(7, ends="empty_board"), [2, 2, 1, 1, 1, 0, 9, 0], [0] * 8)
    assert Engine().search_moves(position, depth=1, seconds=5)[0].nodes < 20_000
    game = played(position, *Engine().greedy_turn(position, seconds=5))
    assert game.position.turn == Side.NORTH and len(game.moves) > 20
