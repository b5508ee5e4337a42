"""The board's side in the kernel, driven by the messages that a browser sends."""

import pytest

import awale
from awale import Game, Kalah, Oware, Position, Side
from awale.widget import Board
from helpers import assert_interrupted, counts
from samples import played, snapshot


def send(board, action, pit=None):
    message = {"action": action, "pit": pit, "revision": board._view["revision"]}
    board._handle_custom_msg(message, [])
    return message


def sides(board):
    return "".join(move.side.name[0] for move in board.game.moves)


@pytest.mark.parametrize(
    "rules",
    [
        Kalah(3, 2),
        Kalah(7, 1, relay=True, ends="mover"),
        Oware(3, 2, grand_slam="forbidden", cycle="split", repeats=2),
    ],
    ids=repr,
)
def test_two_people_play_to_the_end(rules):
    game = Game(rules)
    board = awale.widget.Board(game)
    while not game.outcome:
        assert board._view["pits"] == game.legal_moves()
        assert board._view["row"] == game.position.turn
        send(board, "play", game.legal_moves()[-1])
        assert board._view["svg"] == game.svg()
    assert board.game is game and board._view["pits"] == []
    assert set(board._view["actions"]) == {"first", "back", "undo", "new"}
    assert board._view["status"].endswith(f"{str(game).splitlines()[-1]}.")


def test_the_engine_opens_replays_and_answers():
    board = Board(Position(Kalah(3), [3, 0, 1, 0], [4, 4, 4, 0]), engine_side=Side.SOUTH)
    opening = sides(board)
    assert set(opening) == {"S"} and len(opening) > 1 and "undo" not in board._view["actions"]
    assert counts(board._view["svg"])[board._view["row"]] == list(board.game.position.north)
    assert board._view["row"] == 0
    assert board._view["status"].count("South played") == len(opening)
    before = snapshot(board.game)
    send(board, "play", 2)
    assert sides(board).startswith(opening + "NS")
    send(board, "undo")
    assert snapshot(board.game) == before
    send(board, "first")
    send(board, "new")
    assert snapshot(board.game) == before and board._view["pits"] == board.game.legal_moves()


def test_undo_takes_back_one_move_of_a_replay():
    board = Board(Kalah(), engine_side=Side.NORTH, seconds=0.01)
    send(board, "play", 2)
    send(board, "play", 5)
    assert sides(board).startswith("SSN")
    send(board, "undo")
    assert sides(board) == "S"


def test_a_hint_moves_nothing():
    board = Board(Kalah(4, 3), seconds=60)
    send(board, "hint")
    assert (board._view["hint"], board.game.moves) == (1, [])
    send(board, "play", 1)
    send(board, "hint")
    assert board._view["hint"] != 1
    send(board, "back")
    send(board, "hint")
    assert board._view["hint"] == 1


def test_stepping_and_a_new_game_keep_a_record():
    record = Game.from_ogn("FfBeBc")
    board, before = Board(record), snapshot(record)
    for action, count in [("back", 5), ("first", 0), ("back", 0), ("forward", 1)]:
        send(board, action)
        assert board._view["svg"] == played(Oware(), *[m.pit for m in record.moves[:count]]).svg()
        assert board._view["status"].startswith(f"Move {count} of 6")
        send(board, "play", 0)
        send(board, "undo")
    send(board, "last")
    assert board._view["pits"] == record.legal_moves()
    send(board, "new")
    assert board.game.moves == [] and snapshot(record) == before


def test_a_double_click_and_clicks_while_the_engine_thinks():
    board, views = Board(Oware(), engine_side=Side.NORTH, seconds=0.01), []
    board.observe(lambda change: views.append(change.new), "_view")
    first = send(board, "play", 0)
    thinking = views[0]
    assert thinking["busy"] and thinking["pits"] == thinking["actions"] == []
    for revision in (first["revision"], thinking["revision"]):
        board._handle_custom_msg({"action": "play", "pit": 1, "revision": revision}, [])
    assert sides(board) == "SN"


@pytest.mark.parametrize(
    "message",
    [None, [], "play", {}, {"action": "play", "pit": 0}, {"action": "new", "revision": True}]
    + [
        {"action": "play", "pit": pit, "revision": 1}
        for pit in (None, -1, 6, 2, "0", 0.0, True, [])
    ]
    + [{"action": action, "revision": 1} for action in (None, [], {}, "close", "forward")],
)
def test_a_malformed_message_changes_nothing(message):
    board = Board(played(Kalah(), 2))
    before = snapshot(board.game), board._view
    board._receive(board, message, [])
    assert (snapshot(board.game), board._view) == before


def test_follows_a_move_made_in_a_cell():
    board = Board(Oware())
    board.game.push(0)
    send(board, "play", 1)
    assert sides(board) == "S" and board._view["svg"] == board.game.svg()
    send(board, "back")
    board.game.push(0)
    board._repr_mimebundle_()
    assert board._view["svg"] == board.game.svg()
    board.game.tags["South"] = "Ada"
    board._repr_mimebundle_()
    assert "Ada" in board._view["svg"]


def assert_waits_then_moves(board):
    assert sides(board) == "S" and board._view["pits"] == []
    send(board, "play", 1)
    assert sides(board) == "S"
    send(board, "go")
    assert sides(board) == "SN" and "go" not in board._view["actions"]


@pytest.mark.parametrize("action", ["undo", "play", None])
def test_the_engine_does_not_put_back_a_popped_move(action):
    board = Board(Oware(), engine_side=Side.NORTH, seconds=0.01)
    send(board, "play", 0)
    board.game.pop()
    board._handle_custom_msg(None, [])
    send(board, action, 1)
    board._repr_mimebundle_()
    assert_waits_then_moves(board)


def test_the_game_goes_on_after_an_interrupt():
    board = Board(Oware(), engine_side=Side.NORTH, seconds=10**6)
    assert_interrupted(lambda: send(board, "play", 0), after=1)
    board._seconds = 0.01
    assert_waits_then_moves(board)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("game", "FfBe", TypeError),
        ("engine_side", "north", TypeError),
        ("engine_side", 2, ValueError),
        ("seconds", -1, ValueError),
        ("seconds", "1", TypeError),
        ("seconds", None, TypeError),
    ],
)
def test_bad_arguments(name, value, error):
    with pytest.raises(error, match=name):
        Board(**{"game": Kalah(), name: value})


def test_a_resigned_game_shows_its_result_until_play_goes_on():
    board = Board(Game.from_ogn("1. F 1-0"), engine_side=Side.NORTH, seconds=0)
    assert "South wins" in board._view["status"] and "South wins" in board._view["svg"]
    send(board, "back")
    assert "South to move" in board._view["svg"] and board.game.result == "1-0"
    send(board, "last")
    send(board, "go")
    assert (sides(board), board.game.result) == ("SN", "*")
