"""`awale analyse`."""

import re

import pytest

from awale import Engine, Kalah, Position, read_games
from helpers import command
from samples import letters, played

SMALL = ("--rules", "Kalah pits=4 seeds=3", "--seconds", 60)


def analyse(typed, *arguments):
    status, out, err = command("analyse", *arguments, data=typed)
    assert (status, err) == (0, "")
    return out


def tables(out):
    """The exact values of each table, by pit."""
    found = [re.findall(r"^(\w) +(\S+) +exact", text, re.M) for text in out.split("Certainty")[1:]]
    return [{"abcd".index(pit.lower()): int(value) for pit, value in rows} for rows in found]


def test_a_single_query_draws_the_board_and_names_the_rules():
    board = "[1] 2 0 3 / 1 2 2 [4]"
    out = analyse(b"", board, "--rules", "avalanche", "--seconds", 60)
    position = Position(Kalah(3, capture="none", relay=True), [1, 2, 2, 4], [3, 0, 2, 1])
    assert out.startswith("Rules: Avalanche pits=3\n")
    assert "North   [1]   2   0   3\nSouth         1   2   2  [4]\n" in out
    assert tables(out) == [Engine().move_values(position)]
    unquoted = command("analyze", *board.split(), "--rules", "avalanche", "--seconds", 60)
    assert tables(unquoted[1]) == tables(out)


def test_a_forecast_is_worded_as_one():
    out = analyse(b"", "[0] 9 9 9 9 9 9 / 9 9 9 9 9 9 [30]", "--seconds", 0)
    assert re.search(r"\nSouth should win by about \d+\.\d\.\n", out) and "exact" not in out


@pytest.mark.parametrize(
    ("board", "rules", "doubts"),
    [
        ("[19] 0 2 0 1 3 0 / 1 0 4 0 2 1 [15]", "Kalah", []),
        ("[19] 0 2 0 1 3 0 / 1 0 4 0 2 1 [51]", "Kalah", ["84 seeds, not the usual 48"]),
        ("[19] 0 2 0 1 3 / 1 0 4 2 1 [15]", "Kalah", ["5 pits a side, not the usual 6"]),
        ("[9] 1 2 1 / 1 2 1 [7]", "Kalah pits=3", []),
        ("[9] 1 2 1 / 1 2 1 [7]", "Kalah(3,2)", ["24 seeds, not the usual 12"]),
    ],
)
def test_a_board_that_differs_from_the_rules_is_checked_aloud(board, rules, doubts):
    def said(text):
        return re.findall(r"^Check the board: it has (.*)\.$", text, re.M)

    arguments = board, "--rules", rules
    assert said(analyse(b"", *arguments).partition("Certainty")[2]) == doubts
    assert said(command("solve", *arguments)[2]) == said(command("play", *arguments)[1]) == doubts


def test_a_board_that_is_typed_at_the_prompt_is_checked_too():
    out = analyse(b"board\n[9] 0 0 2 0 / 0 1 0 1 [9]\n", *SMALL)
    assert out.count("Check the board") == 1 and "it has 22 seeds, not the usual 24" in out


def test_a_missed_pit_can_be_corrected():
    out = analyse(b"board\n[19] 0 2 0 1 3 0\n1 0 4 0 2 1 [15]\n", "[19] 0 2 0 1 3 / 1 0 4 2 1 [15]")
    missed, corrected = out.split("Rules: ")[1:]
    assert "Check the board" in missed and "Check the board" not in corrected
    assert corrected.startswith("Kalah(pits=6") and "South wins by 2" in corrected


def test_the_lines_fit_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    rows = analyse(b"", *SMALL).partition("Line\n")[2].splitlines()[:4]
    assert rows[0] == "B     +6               exact      B D, then b A D C b D ..."
    assert all(55 < len(row) < 60 for row in rows)


def test_it_follows_moves_of_both_sides_and_undo(tmp_path):
    path = tmp_path / "games.ogn"
    out = analyse(b"1. B+1 D+1 a\r\nundo\n1 3.\nb\nquit\nd\n", *SMALL, "--save", path)
    lines = [(), (1, 3, 0), (), (1, 3), (1, 3, 1)]
    assert tables(out) == [Engine().move_values(played(Kalah(4, 3), *pits)) for pits in lines]
    assert "South played B D.\nNorth played a" in out and "Took back B D a." in out
    assert [letters(game) for game in read_games(path)] == ["BDb"]


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (b"undo", "There is no move to take back."),
        (b"what?", "South can play A, B, C, D."),
        (b"\xff\x00", "South can play A, B, C, D."),
        (b"B B", "After B, South cannot play pit B: it is empty. Nothing was played."),
        (b"B d", "d is North's, but South is to move"),
        (b"1. 3", "South can play A, B, C, D."),
        (b"B / D", "South can play A, B, C, D."),
        (b"1-3", "South can play A, B, C, D."),
        (b"F", "the pits are A to D"),
        (b"board\n1 2 3\n", "That is not a valid board"),
    ],
)
def test_a_slip_asks_again_and_plays_nothing(slip, message):
    out = analyse(slip + b"\nA\n", *SMALL)
    assert message in out
    assert tables(out)[1:] == [Engine().move_values(played(Kalah(4, 3), 0))]


def test_the_side_to_move_may_follow_a_board():
    out = analyse(b"board\n[0] 3 3 3 3\n3 3 3 3 [0]\nNorth to move\nb\nboard\nquit\nd\n", *SMALL)
    assert "North played b, earning" in out and out.endswith("Board> \n")


@pytest.mark.parametrize(
    "board", ["[22] 4 0 0 0 1 0 / 0 0 0 0 0 0 [21]", "0-0-0-0-0-0-0-1-0-0-0-4-21-22-S"]
)
def test_a_board_that_is_over_for_one_side_to_move_is_kept_for_the_other(board):
    options = "--rules", "oware", "--seconds", 60
    for out in (
        analyse(b"North to move\n", board, *options),
        analyse(b"South to move\nNorth to move\n", board, *options),
        analyse(
            f"{board}\nNorth to move\n".encode(), "[0] 0 0 0 0 0 1 / 0 0 0 0 0 1 [47]", *options
        ),
    ):
        last = out.rpartition("Rules:")[2]
        assert re.search(r"\nf +-4 +exact", last) and "South wins by 4" in last


def test_a_board_of_three_lines_at_the_prompt():
    start = Position(Kalah(4, 3), [0, 1, 0, 1, 9], [0, 2, 0, 0, 5])
    for typed in (b"board\n  0 0 2 0\n5       9\n  0 1 0 1\n", b"0 0 2 0 / 5 9 / 0 1 0 1\n"):
        assert tables(analyse(typed, *SMALL))[1:] == [Engine().move_values(start)]


def test_a_pasted_board_of_three_lines_is_not_kept_as_moves(tmp_path):
    path, start = tmp_path / "games.ogn", Position(Kalah(4, 3), [0, 1, 0, 1, 9], [1, 2, 1, 0, 9])
    out = analyse(b"A\n  0 1 2 1\n9       9\n  0 1 0 1\nB\n", *SMALL, "--save", path)
    first, second = read_games(path)
    assert "Took back" in out and (letters(first), second.start, letters(second)) == (
        "A",
        start,
        "B",
    )


def test_a_new_board_is_a_new_game_in_the_file(tmp_path):
    path, start = tmp_path / "games.ogn", Position(Kalah(4, 3), [0, 0, 0, 1, 9], [0, 2, 0, 0, 5])
    out = analyse(b"A\nboard\n[5] 0 0 2 0\n0 0 0 1 [9]\nD\nA\n", *SMALL, "--save", path)
    first, second = read_games(path)
    assert (letters(first), second.start, letters(second)) == ("A", start, "D")
    end = out.split("The game is over")[1]
    assert "South wins 10-7" in end and "about" not in end


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["4 4 4 0 / 4 4 4 0"], "store in brackets"),
        (["avalanche"], "give --rules avalanche"),
        (["--seconds", -1], "seconds"),
        (["--save", "no/such/folder.ogn"], "folder.ogn"),
    ],
)
def test_bad_arguments(arguments, message):
    status, out, err = command("analyse", *arguments)
    assert (status, out) == (2, "") and message in err
