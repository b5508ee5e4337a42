"""The board's editor, driven by the messages that a browser sends."""

import pytest

from awale import Game, Kalah, Oware, Position, Side
from helpers import counts, needs, send, shows
from samples import played, snapshot

needs("anywidget")

from awale.widget import Board


@pytest.fixture
def board():
    game = played(Kalah(3, 2), 0)
    game.tags["South"] = "Ama"
    board = Board(game)
    send(board, "edit")
    return board


def test_counts_by_clicking_and_typing(board):
    old, before = board.game, snapshot(board.game)
    assert counts(board._view["svg"][0]) == (list(old.position.south), list(old.position.north))
    send(board, "clear")
    click = send(board, "add", 0)
    # A quick second click comes before the view of the first.
    board._handle_custom_msg(click, [])
    for action, place, text in [("remove", 1, ""), ("count", 3, " 12"), ("count", 6, "5")]:
        send(board, action, place, text)
    send(board, "turn", Side.SOUTH)
    assert board._view["editor"]["fen"] == "2-0-0-0-0-5-12-0-S"
    send(board, "done")
    assert board.game.start == Position(Kalah(3, 2), [2, 0, 0, 12], [0, 0, 5, 0])
    assert (board.game.tags["South"], board._view["editor"]) == ("Ama", None)
    assert snapshot(old) == before


@pytest.mark.parametrize(
    "text", ["1-2-3-4-5-6-7-8-N", "[8] 6 5 4\n1 2 3 [7]\nNorth to move", "4 5 6 [8] / 1 2 3 [7]"]
)
def test_a_fen_or_a_typed_board(board, text):
    send(board, "text", text=text)
    send(board, "turn", Side.NORTH)
    send(board, "done")
    assert board.game.start.fen() == "1-2-3-4-5-6-7-8-N"


@pytest.mark.parametrize(
    ("action", "text", "reason"),
    [
        ("clear", "", "the game would be over, because a row is empty"),
        ("count", "255", "a board holds up to 255"),
        ("count", "-1", "a count must be from 0 to 255, not '-1'"),
        ("count", "<b>", "not '<b>'"),
        ("text", "1 2 3 4 / 1 2 3 4", "store in brackets"),
        ("text", "[0] 0 0 0 / 1 1 1 [0]", "a row is empty"),
    ],
)
def test_an_invalid_position_says_why_and_loses_no_game(board, action, text, reason):
    game, before = board.game, snapshot(board.game)
    send(board, action, 0, text)
    for attempt in ("done", "new", "play", "undo"):
        send(board, attempt, 0)
        assert reason in board._view["status"] and board._view["error"]
    send(board, "cancel")
    assert board.game is game and snapshot(game) == before and shows(board, game)


def test_a_bad_count_stays_in_its_box(board):
    send(board, "count", 1, "x")
    assert [field["count"] for field in board._view["editor"]["fields"][0]] == [0, "x", 3, 0]


def test_an_unchanged_position_keeps_the_game(board):
    game = board.game
    send(board, "add", 0)
    send(board, "remove", 0)
    send(board, "done")
    assert board.game is game and board._view["editor"] is None
    send(board, "add", 0)
    assert shows(board, game)


def test_the_opponent_moves_in_a_position_that_is_its_turn():
    board = Board(Game.from_ogn("F f"), opponent=1)
    for action, number in [("flip", 0), ("edit", 0), ("start", 0), ("turn", Side.NORTH)]:
        send(board, action, number)
    assert board._view["editor"]["fields"][0][0] == {
        "place": 7,
        "label": "North, pit a",
        "count": 4,
    }
    send(board, "done")
    assert (board.game.start, len(board.game.moves)) == (Position(Oware(), turn=Side.NORTH), 1)


@pytest.mark.parametrize("text", ["[2] 4 0 1 / 0 0 0 [3]", "0-0-0-1-0-4-3-2-S"])
def test_a_board_that_only_north_can_play_is_kept_until_the_side_is_chosen(text):
    board = Board(Oware(3))
    send(board, "edit")
    send(board, "text", text=text)
    assert counts(board._view["svg"][0]) == ([0, 0, 0, 3], [1, 0, 4, 2])
    assert board._view["editor"]["fen"] != ""
    send(board, "turn", Side.NORTH)
    send(board, "done")
    assert board.game.start.fen() == "0-0-0-1-0-4-3-2-N"
