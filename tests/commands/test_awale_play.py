"""`awale play`."""

import signal
import subprocess
import sys

import pytest

from awale import Kalah, Oware, read_games
from helpers import command


def play(typed, *arguments):
    status, out, err = command("play", *arguments, data=typed)
    assert (status, err) == (0, "")
    return out


def saved(path):
    return ["".join(move.letter for move in game.moves) for game in read_games(path)]


def test_a_whole_game_by_letters_and_numbers(tmp_path):
    path = tmp_path / "games.ogn"
    out = play(b"A\nb\n2\r\n" * 60, "--rules", "Kalah pits=3 seeds=3", "--level", 1, "--save", path)
    (game,) = read_games(path)
    assert (
        game.outcome and game.start.rules == Kalah(3, 3) and game.tags["North"] == "awale level 1"
    )
    assert "   A   B   C\n" in out and "   c   b   a\n" in out
    assert out.endswith(f"{str(game).splitlines()[-1]}\nSaved in {path}\n")


def test_slips_ask_again_and_undo_and_hint_work(tmp_path):
    path = tmp_path / "games.ogn"
    typed = b"undo\nhint\n\nzz\n9\ng\n-1\nA1\n\xff\xc2\xb2\nB\nb\nA\nundo\nquit\nD\n"
    out = play(typed, "--rules", "Kalah pits=4 seeds=3", "--save", path)
    assert "no move to take back" in out and "pit 9: the pits are 0 to 3" in out
    assert "Hint: B D. With best play, South wins by 6." in out
    assert out.count("South can play A, B, C, D.") == 5
    assert "pit B: it is empty" in out and saved(path) == ["B"]


def test_a_whole_turn_at_once_on_a_typed_board(tmp_path):
    path, board = tmp_path / "games.ogn", "[0] 3 3 3 3 / 3 3 3 3 [0]"
    out = play(b"A B\nB D\n", board, "--rules", "Kalah seeds=3", "--save", path)
    assert "After A, your turn is over. Nothing was played." in out
    assert "South played B D.\n" in out and saved(path)[0].startswith("BD")


def test_north_from_a_fen_until_the_input_ends(tmp_path):
    path = tmp_path / "games.ogn"
    play(b"", "4-4-4-4-4-4-0-0-S", "--rules", "Oware", "--side", "north", "--save", path)
    (game,) = read_games(path)
    assert (game.start.rules, len(game.moves)) == (Oware(3), 1)


def test_adds_to_a_file_and_leaves_a_bad_one_alone(tmp_path):
    path = tmp_path / "games.ogn"
    path.write_text("1. F {Ama's} f *", "utf-16")
    play(b"", "--save", path)
    assert path.read_text("utf-16") == "1. F {Ama's} f *"
    play(b"C\n", "--save", path)
    assert saved(path) == ["Ff", "C"] and next(read_games(path)).comments == {1: "Ama's"}
    for text in ("my shopping list", "[todo]"):
        path.write_text(text)
        status, out, err = command("play", "--save", path, data=b"C\n")
        assert (status, out, path.read_text()) == (2, "", text) and "cannot add" in err


def test_says_why_the_game_ended():
    out = play(b"B\nA\n", "0-1-0-1-3-3-S", "--rules", "Oware")
    assert out.endswith("The game is over: the position repeated\nDraw 4-4\n")


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_and_a_second_player_lose_no_move(tmp_path):
    path, pipe = tmp_path / "games.ogn", subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-m", "awale", "play", "--save", path],
        stdin=pipe,
        stdout=pipe,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"C\n")
        process.stdin.flush()
        next(line for line in process.stdout if b"earning a replay" in line)
        next(line for line in process.stdout if b"to move" in line)
        play(b"A\n", "--save", path, "--rules", "Kalah pits=2 seeds=2")
        process.stdin.write(b"D\n")
        process.stdin.flush()
        next(line for line in process.stdout if b"South played" in line)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert [letters[:2] for letters in saved(path)] == ["CD", "A"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--level", 9], "level must be from 0 to 8"),
        (["--side", "east"], "--side"),
        (["--rules", "Chess"], "Chess"),
        (["1-2-x"], "FEN"),
        (["Oware"], "give --rules Oware"),
        (["--save", "no/such/folder.ogn"], "folder.ogn"),
    ],
)
def test_bad_arguments(arguments, message):
    status, out, err = command("play", *arguments)
    assert (status, out) == (2, "") and message in err


def test_the_help_opens_with_the_puzzle_and_lists_every_command():
    _, out, _ = command("--help")
    names = ("analyse", "play", "solve", "review", "tablebase", "uci")
    places = [out.index(f"awale {name} ") for name in names]
    assert out.index("puzzle") < min(places)


def test_north_plays_a_board_on_which_south_has_no_seeds():
    board = "[22] 4 0 0 0 1 0 / 0 0 0 0 0 0 [21]"
    status, out, _ = command("play", board, "--rules", "awari", "--side", "north", data=b"f\n")
    assert status == 0 and out.startswith("Awari: you are North") and "North played f" in out
