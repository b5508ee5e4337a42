"""A board's list of games, the ways to open one, and its file."""

from base64 import b64encode

import pytest

from awale import Game, Kalah, Oware, Position, Side, parse_rules, read_games
from helpers import needs, new_game, send
from samples import letters, played

needs("anywidget")

from awale.widget import Board

GAMES = [
    '% Club night\n[south  “Ɔsɛi”] [Result "23-25"]\nEeBc ; agreed\n\n\n',
    '[Variant "Kalah"]\n1.C   F b\n\n',
    '[Variant "Oware"][Event "Twin"] FfBe *\n',
    '[Event "Twin"]  F f B e *\n',
    "AaBb",
]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "club.ogn"
    path.write_bytes("".join(GAMES).encode())
    return path


def comment(board, text):
    send(board, "comment", text=text, place=board._view["place"])


def upload(board, data):
    send(board, "upload", text=b64encode(data).decode())


def test_a_new_game_has_its_rules_level_and_side_and_the_old_one_stays():
    board = Board(old := played(Kalah(4, 3), 1))
    names = board._view["menu"]["names"]
    assert names[:-1] == ["Kalah", "Oware", "Mangala", "Avalanche", "Congkak", "Awari"]
    assert names[-1] == "Kalah(pits=4, seeds=3)"
    for at, name in enumerate(names):
        send(board, "new", 2, rules=at, side=Side.NORTH.value)
        assert board.game.start == Position(parse_rules(name))
        assert (board.game.tags["South"], board.game.turn) == ("level 2", Side.NORTH)
        assert board._view["near"] == Side.NORTH
        send(board, "pick", 0)
        assert board.game is old and board._view["chosen"] == 0
    assert len(board._view["games"]) == 8


def test_a_game_that_nobody_began_is_not_kept():
    board = Board(Kalah())
    new_game(board)
    assert len(board._view["games"]) == 1


def test_play_from_here_starts_at_the_position_shown():
    board = Board(old := Game.from_ogn("1. F f (1... a 2. B) 2. C"))
    send(board, "jump", 5)
    send(board, "here", 1, side=Side.SOUTH.value)
    assert board.game.start == Game.from_ogn("F a B").position and len(board.game.moves) == 1
    assert letters(old) == "FfC"


@pytest.mark.parametrize(
    ("text", "fen", "words"),
    [
        ("1. F f", Game.from_ogn("F f").fen(), "Opened 1 game."),
        ('[Variant "Kalah"] 1. C *\n\n1. F', played(Kalah(), 2).fen(), "Opened 2 games."),
        (" 0-4-4-4-4-4-4-4-4-4-4-4-1-3-N\n", "0-4-4-4-4-4-4-4-4-4-4-4-1-3-N", "North to move"),
        ("[3] 1 2 / 4 5 [6]", "4-5-2-1-6-3-S", "it has 2 pits a side, not the usual 6"),
        (str(played(Kalah(), 0)), played(Kalah(), 0).fen(), "North to move"),
    ],
)
def test_pasting(text, fen, words):
    board = Board(played(Kalah(), 5))
    send(board, "paste", text=text)
    assert (board.game.fen(), board._view["game"]) == (fen, 1) and words in board._view["status"]


@pytest.mark.parametrize(
    ("action", "text", "reason"),
    [
        ("paste", "", "no game"),
        ("paste", '{"seeds": 4}', "not a file of games"),
        ("paste", "4 4 4 / 4 4 4", "store in brackets"),
        ("paste", "1. F f *\n\n1. F f 2. F", "ame 2"),
        ("paste", "../club.ogn", "ine 1"),
        ("upload", "<>", "base64"),
        ("upload", b64encode('[South "Zoë"] F'.encode("cp1252")).decode(), "UTF-8"),
    ],
)
def test_what_cannot_be_opened_is_named_and_changes_nothing(action, text, reason):
    board = Board(game := played(Kalah(), 5))
    send(board, action, text=text)
    assert board._view["error"] and reason in board._view["status"]
    assert board.game is game and len(board._view["games"]) == 1


def test_looking_changes_nothing(path):
    before = path.stat().st_mtime_ns
    board = Board(path, opponent=1, seconds=0)
    assert board._view["games"][0] == "1. Ɔsɛi v North · Oware · 0-1"
    upload(board, "1. F {Theirs}".encode("utf-16"))
    for at in range(6):
        send(board, "pick", at)
        for action in (
            "first",
            "forward",
            "flip",
            "hint",
            "review",
            "edit",
            "done",
            "last",
            "save",
        ):
            send(board, action)
    new_game(board)
    assert (path.read_bytes().decode(), path.stat().st_mtime_ns) == ("".join(GAMES), before)
    assert len(board._view["games"]) == 7 and board._controller.shelf.unsaved() == []


@pytest.mark.parametrize("at", range(len(GAMES)))
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_each_change_is_saved_and_the_other_games_keep_their_bytes(path, at, newline, encoding):
    pieces = [text.replace("\n", newline) for text in GAMES]
    path.write_bytes("".join(pieces).encode(encoding))
    board, expected = Board(str(path)), [game.ogn() for game in read_games(path)]
    send(board, "pick", at)
    steps = [("mark", 0, "!"), ("name", 1, "Kofi"), ("back",), ("play", 3), ("promote",)]
    for step in [*steps, *[("undo",)] * 12]:
        send(board, *step)
        expected[at], text = board.game.ogn(), path.read_bytes().decode(encoding)
        assert [game.ogn() for game in read_games(path)] == expected
        assert text.startswith("".join(pieces[:at])) and text.endswith("".join(pieces[at + 1 :]))
        assert text.startswith("% Club night")
    assert not board.game.moves and board.game.tags["North"] == "Kofi"


def test_new_and_pasted_games_are_added_and_an_uploaded_one_when_it_changes(path):
    board = Board(path)
    send(board, "new", 1, rules=1, side=0)
    send(board, "play", 0)
    first = letters(board.game)
    send(board, "paste", text="1. B {Pasted} * 1. E *")
    upload(board, b"1. C * 1. D *")
    comment(board, "Mine")
    assert [letters(game) for game in read_games(path)][len(GAMES) :] == [first, "B", "E", "C"]
    assert path.read_bytes().decode().startswith("".join(GAMES))


def test_a_game_against_a_level_is_taken_up_again(path):
    board = Board(path)
    send(board, "new", 5, rules=1, side=Side.NORTH.value)
    board = Board(path)
    assert [board._view[each] for each in ("game", "chosen", "near")] == [len(GAMES), 5, Side.NORTH]
    send(board, "play", 0)
    assert len(board.game.moves) == 3


def test_a_new_opponent_does_not_move_unasked_for_a_person():
    board = Board(Game.from_ogn('[North "Esi"] 1. F'))
    send(board, "choose", 1)
    assert letters(board.game) == "F" and "go" in board._view["actions"]


def test_the_file_stays_the_same_when_the_folder_changes(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    board = Board(path.name)
    (other := path.parent / "other").mkdir()
    monkeypatch.chdir(other)
    send(board, "pick", 1)
    comment(board, "Mine")
    assert list(read_games(path))[1].comments == {3: "Mine"} and not list(other.iterdir())


def test_two_boards_on_one_game_lose_no_note(path):
    one, other = Board(path), Board(path)
    comment(one, "One")
    comment(other, "Other")
    comment(one, "One more")
    games = list(read_games(path))
    assert [games[0].comments, games[-1].comments] == [{4: "One more"}, {4: "Other"}]


def test_a_game_is_found_after_another_was_put_before_it(path):
    board = Board(path)
    send(board, "pick", 1)
    path.write_bytes(b"1. D *\n" + path.read_bytes())
    comment(board, "Mine")
    assert [game.comments.get(3) for game in read_games(path)] == [None, None, "Mine", *[None] * 3]


def test_a_game_that_would_make_the_next_one_unreadable_goes_to_a_new_file(path):
    path.write_text(text := '[Variant "Kalah"] 1. C\n\n[Event "Next"] 1. F')
    with pytest.warns(UserWarning, match="run into the next one"):
        send(Board(path), "undo")
    assert path.read_text() == text


def test_a_file_that_cannot_be_written_is_left_and_the_page_says_so(path):
    path.chmod(0o444)
    board = Board(path)
    with pytest.warns(UserWarning, match="club-game-"):
        comment(board, "Mine")
    comment(board, "Mine too")
    (other,) = path.parent.glob("club-game-*")
    assert [game.comments for game in read_games(other)] == [{4: "Mine too"}]
    assert other.name in board._view["file"] and path.read_bytes().decode() == "".join(GAMES)


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        (None, FileNotFoundError, "club.ogn"),
        (b"", ValueError, "holds no game"),
        (b'{"seeds": 4}', ValueError, "not a file of games"),
        (b"1. F f 2. F", ValueError, "cannot open .*club.ogn.*line 1"),
    ],
)
def test_a_bad_file(tmp_path, data, error, message):
    if data is not None:
        (tmp_path / "club.ogn").write_bytes(data)
    with pytest.raises(error, match=message):
        Board(tmp_path / "club.ogn")


def test_notes_are_unsaved_until_they_are_downloaded():
    board = Board(played(Oware(), 0))
    unsaved = board._controller.shelf.unsaved
    assert unsaved() == []
    comment(board, "Mine")
    assert unsaved() == [board.game]
    send(board, "save")
    assert unsaved() == []
    send(board, "mark", text="!")
    old = board.game
    new_game(board)
    assert unsaved() == [old]
