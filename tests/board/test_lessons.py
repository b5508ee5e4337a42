"""What a board does with a review, and with the names and comments typed into it."""

import random
from xml.etree import ElementTree

import pytest

from awale import Engine, Game, Kalah, Position, Side
from awale._review.analysis import judge
from helpers import counts, needs, new_game, send, shows
from samples import letters, notes, played, random_game

needs("anywidget")

from awale.widget import Board

SMALL, AMPLE = Kalah(4, 3), 60
pytestmark = pytest.mark.usefixtures("unhurried_review")


def reviewed(text="1. A a 2. C", **options):
    board = Board(Game.from_ogn(text, SMALL), seconds=AMPLE, **options)
    send(board, "review")
    return board


def offered(board):
    return {"line", "retry", "answer", "next", "stop"} & set(board._view["actions"])


def better_pit(board):
    """The label of the pit that is called better."""
    drawn = [each for each in ElementTree.fromstring(board._view["svg"][0]).iter() if each.text]
    words = [(each.text, float(each.get("x", 0)), float(each.get("y", 0))) for each in drawn]
    places = [(x, y) for text, x, y in words if text == "better"]
    labels = [
        text
        for text, x, y in words
        if text in list("ABCDabcd") and any(abs(x - at[0]) < 20 and y * at[1] > 0 for at in places)
    ]
    return "".join(labels)


def type_comment(board, text, view=None):
    view = view or board._view
    message = {"action": "comment", "place": view["place"], "text": text}
    board._receive(board, message | {"revision": view["revision"]}, [])


@pytest.mark.parametrize("is_flipped", [False, True])
def test_a_mistake_shows_the_better_pit(is_flipped):
    board = reviewed()
    if is_flipped:
        send(board, "flip")
    for index, pit in enumerate(["", "B", "b", ""]):
        send(board, "jump", index)
        assert (better_pit(board), "line" in offered(board)) == (pit, bool(pit))


def test_the_better_line_becomes_one_variation():
    board = reviewed()
    for _ in range(2):
        send(board, "jump", 1)
        send(board, "line")
        assert shows(board, played(SMALL, 1))
    (line,) = board.game.variations[1]
    assert letters(line) == "BDbADCb" and letters(board.game) == "AaC"
    assert len(Game.from_ogn(board._view["record"]).variations[1]) == 1


@pytest.mark.parametrize(
    "line",
    ["", "(1. B+1 {my idea})", "(1. C+1 {my idea})", "(1. B D b {[review: +6]})"],
)
def test_the_better_line_changes_neither_a_coachs_line_nor_what_is_saved(line):
    board = reviewed(f"1. A {line} a 2. C")
    saved = board._view["record"]
    send(board, "jump", 1)
    send(board, "line")
    assert shows(board, played(SMALL, 1)) and board._view["record"] == saved
    assert "my idea" not in line or line in " ".join(saved.split())


def test_a_review_replaces_an_earlier_ones_marks_in_the_move_list():
    old = "{Hasty [review ?: ~-3, loses 4; C was better]}"
    for move, mark in [("A", "??"), ("B", "")]:
        board = reviewed(f"1. {move}? {old}")
        listed, comment = board._view["words"]
        assert (listed["mark"], comment["comment"]) == (mark, "Hasty")
        assert board.game.marks == {1: "?"}


def test_save_includes_the_review_and_later_notes():
    board = reviewed()
    send(board, "jump", 1)
    type_comment(board, "Count first")
    saved = Game.from_ogn(board._view["record"])
    assert saved.comments[1] == "Count first [review ??: -6, loses 12; B was better]"
    assert notes(saved) == notes(Engine().review(board.game, seconds=60).annotated())
    assert notes(board.game) == ({1: "Count first"}, {}, {})
    send(board, "last")
    send(board, "undo")
    assert "review" not in board._view["record"]


def test_a_pupil_retries_a_mistake():
    board = reviewed()
    before = board.game.ogn()
    send(board, "retry")
    assert (
        board._view["status"] == "Mistake 1 of 1. In the game, South played A. Find a better move."
    )
    assert offered(board) == {"answer", "next", "stop"} and better_pit(board) == ""
    for pit, words in [(0, "A is the move that was played"), (3, "D is not good enough: it loses")]:
        send(board, "play", pit)
        assert words in board._view["status"] and shows(board, Game(SMALL))
    send(board, "answer")
    assert "The answer is B, with the line B D b A D C b." in board._view["status"]
    assert better_pit(board) == "B"
    send(board, "play", 1)
    assert "Well done: B is the best move." in board._view["status"]
    assert shows(board, played(SMALL, 1)) and board._view["pits"] == []
    send(board, "next")
    assert "That was the last mistake." in board._view["status"] and offered(board) == {"retry"}
    assert board.game.ogn() == before


def test_a_move_that_is_nearly_the_best_is_good_enough():
    start = Position(Kalah(3, 3), [3, 1, 4, 3], [1, 1, 3, 1])
    values = Engine().move_values(start)
    worst, nearly, best = sorted(values, key=values.get)
    assert [values[pit] for pit in (worst, nearly, best)] == [-1, 5, 7]
    board = Board(played(start, worst), seconds=AMPLE)
    send(board, "review")
    send(board, "retry")
    send(board, "play", nearly)
    assert "is good enough" in board._view["status"]


def test_a_try_that_is_proven_to_lose_the_win_is_not_good_enough(monkeypatch):
    start = Position(SMALL, [4, 0, 4, 4, 1], [0, 0, 2, 6, 3])
    assert Engine().move_values(start) == {0: 2, 2: 0, 3: -8}
    board = Board(played(start, 3), seconds=AMPLE)
    send(board, "review")
    send(board, "retry")
    # On a larger board, a search runs out of time before it proves every move.
    monkeypatch.setattr("awale._board.retry.judge", lambda *given: judge(*given[:3], 0))
    send(board, "play", 2)
    assert "C is not good enough: it loses 2." in board._view["status"]


def test_the_retry_is_of_the_pupils_mistakes_alone():
    game = random_game(random.Random(0), SMALL)
    review = Engine().review(game, seconds=60)
    marked = [each.move for each in review if each.mark in ("?", "??")]
    assert any(each.mark == "?!" for each in review)
    for engine_side, pupil in [(None, Side.SOUTH), (Side.SOUTH, Side.NORTH)]:
        board = Board(game, engine_side=engine_side, seconds=AMPLE)
        mistakes = [move.letter for move in marked if move.side == pupil]
        assert len(mistakes) > 1
        send(board, "review")
        send(board, "retry")
        for number, pit in enumerate(mistakes, 1):
            assert board._view["status"].startswith(f"Mistake {number} of {len(mistakes)}.")
            assert f"played {pit}." in board._view["status"] and board._view["row"] == 0
            send(board, "next")
        assert not board._view["retrying"]


def test_a_side_with_no_mistakes_is_told_to_flip():
    board = reviewed("1. B D a")
    send(board, "retry")
    assert "South made no mistakes. Flip" in board._view["status"]
    send(board, "flip")
    send(board, "retry")
    assert "North played a" in board._view["status"]


def test_a_retry_hides_the_analysis_and_ends_when_a_cell_changes_the_game():
    board = reviewed()
    send(board, "analyse")
    send(board, "retry")
    assert board._view["analysis"] is None
    board.game.pop()
    send(board, "play", 1)
    assert not board._view["retrying"] and letters(board.game) == "Aa"
    assert counts(board._view["svg"][0]) == counts(board.game.svg())
    board.close()


def test_a_retry_ends_when_a_cell_changes_a_note():
    board = reviewed()
    send(board, "retry")
    board.game.comments[1] = "Count first"
    send(board, "stop")
    assert offered(board) == {"retry"} and "Count first" in board._view["record"]


def test_undo_asks_again_after_a_comment_is_typed():
    board = Board(Game.from_ogn("1. A a {Weak}", SMALL))
    send(board, "undo")
    type_comment(board, "Weak, since")
    send(board, "undo")
    assert board.game.comments == {2: "Weak, since"}


def test_names_and_comments_are_edited_and_stay_text():
    board, text = Board(Game.from_ogn("1. A (1. B) a", SMALL)), '<b>"Zoë"</b> } $x$'
    send(board, "name", Side.NORTH, text)
    assert f"North ({text})" in ElementTree.fromstring(board._view["svg"][0]).get("aria-label")
    assert board._view["names"] == ["", text]
    for index, label in [(0, "before the first move"), (2, "on 1... a"), (3, "on 1. B")]:
        send(board, "jump", index)
        assert board._view["note"]["label"] == f"Comment {label}"
        type_comment(board, f"{index} {text}\n")
    saved = Game.from_ogn(board._view["record"])
    assert (saved.tags["North"], saved.comments) == (text, {0: f"0 {text}", 2: f"2 {text}"})
    assert saved.variations[1][0].comments == {1: f"3 {text}"}
    type_comment(board, " ")
    send(board, "name", Side.NORTH, "")
    assert board.game.tags == board.game.variations[1][0].comments == {}


def test_typing_loses_no_click_and_a_reply_does_not_move_the_comment():
    board = Board(played(SMALL, 0, 0), opponent=1)
    seen = board._view
    type_comment(board, "Weak")
    assert board._view["revision"] == seen["revision"]
    send(board, "play", 1)
    type_comment(board, "Weak move", seen)
    assert board.game.comments == {2: "Weak move"} and len(board.game.moves) > 2
    new_game(board)
    type_comment(board, "Too late", seen)
    assert board.game.comments == {} and "not kept" in board._view["status"]
