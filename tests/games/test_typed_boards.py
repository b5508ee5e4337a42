"""`Position.parse`, `Position.outcome` and `parse_rules`."""

import re

import pytest
from hypothesis import given, settings

from awale import Game, Kalah, Mangala, Outcome, Oware, Position, Side, parse_rules
from helpers import texts
from samples import EVERY_RULES, games, played

BOARD = Position(Kalah(), [3, 5, 2, 0, 4, 1, 5], [0, 5, 2, 6, 4, 4, 7])


@pytest.mark.parametrize(
    "text",
    [
        "[7] 4 4 6 2 5 0\n    3 5 2 0 4 1 [5]",
        "0 5 2 6 4 4 [7] / 3 5 2 0 4 1 [5]",
        "0 5 2 6 4 4 [7]|[5] 1 4 0 2 5 3",
        "  4 4 6 2 5 0\n7             5\n  3 5 2 0 4 1",
        "4 4 6 2 5 0 / [7] [5] / 3 5 2 0 4 1 / South to move",
        "\ufeff\r\n[ 7 ]4, 4, 6, 2, 5, 0\r\n\r\n3\t5\t2\t0\t4\t1[5]\r\n",
        "South: 3 5 2 0 4 1 [5]\nNorth: [7] 4 4 6 2 5 0\nsouth to move.",
        " 3-5-2-0-4-1-0-5-2-6-4-4-5-7-S\n",
    ],
)
def test_a_stores_place_gives_its_rows_direction(text):
    assert Position.parse(text, Kalah()) == BOARD


def test_north_may_be_said_to_move():
    position = Position.parse("[7] 4 4 6 2 5 0 / 3 5 2 0 4 1 [5] / North to move", Kalah())
    assert position == Position(Kalah(), BOARD.south, BOARD.north, Side.NORTH)


@settings(derandomize=True, deadline=None)
@given(games())
def test_it_reads_what_the_package_prints(game):
    position = game.position
    # A game that is decided before its end prints the result in place of the side to move.
    turn = f"\n{position.turn.name} to move" if game.result != "*" else ""
    for text in (position.fen(), str(position), str(game) + turn):
        read = Position.parse(text, position.rules)
        assert (read.south, read.north) == (position.south, position.north)
        assert read.turn == position.turn or position.is_over


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 5 2 6 4 4 7 / 3 5 2 0 4 1 5", r"\[7\] 4 4 6 2 5 0 / .* or .*0 5 2 6 4 4 \[7\] / "),
        ("0 5 2 6 4 4 7 3 5 2 0 4 1 5", "store in brackets"),
        ("[7] 4 4 6 2 5 0 3 5 2 0 4 1 [5]", "one store in brackets"),
        ("4 4 6 [7] 2 5 0 / 3 5 2 0 4 1 [5]", "at its start or its end"),
        ("", "needs two rows, and this has 0"),
        ("[7] 4 4 6 2 5 0", "needs two rows, and this has 1"),
        ("[7] 4 4 6 2 5 / 3 5 2 0 4 1 [5]", "needs 6 pits and a store, and .* has 5"),
        ("[7] 4 4 6 2 5 O / 3 5 2 0 4 1 [5]", 'from 0 to 255, not "O"'),
        ("[7] 4 4 6 2 5 -1 / 3 5 2 0 4 1 [5]", 'not "-1"'),
        ("[250] 4 4 6 2 5 0 / 3 5 2 0 4 1 [5]", "255"),
        ("North [7] 4 4 6 2 5 0\nSouth 3 5 2 0 4 1 [5]", "whose move"),
        ("North [7] 4 4 6 2 5 0\nNorth 3 5 2 0 4 1 [5]", "the same name"),
        ("[7] 4 4 6 2 5 0 / 3 5 2 0 4 1 [5] / North wins the toss", "is not a row"),
        ("1-2-3-S", "FEN"),
        ("4 4 6 2 5 0 / 7 5", "store in brackets"),
        ("4 4 6 2 5 0 / 7 5 1 / 3 5 2 0 4 1", "store in brackets"),
        ("4 4 6 2 5 0 / 7 5 / 3 5 2 0 4", "needs 6 pits and a store, and .* has 5"),
        ("4 4 6 2 5 0 / 7 O / 3 5 2 0 4 1", 'not "O"'),
    ],
)
def test_an_unclear_board_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        Position.parse(text, Kalah())


def test_a_board_with_both_stores_first_is_refused_with_both_readings():
    with pytest.raises(ValueError, match="both stores come first") as error:
        Position.parse("[19] 0 2 0 1 3 0 / [15] 1 0 4 0 2 1", Kalah())
    readings = [Position.parse(text, Kalah()) for text in re.findall('"(.*?)"', str(error.value))]
    assert [each.south for each in readings] == [(1, 0, 4, 0, 2, 1, 15), (1, 2, 0, 4, 0, 1, 15)]
    assert {each.north for each in readings} == {(0, 3, 1, 0, 2, 0, 19)}


@pytest.mark.parametrize("rules", [Oware(), Kalah(ends="mover")], ids=repr)
def test_a_board_is_not_finished_while_its_side_to_move_is_open(rules):
    text, rows = "[22] 4 0 0 0 1 0 / 0 0 0 0 0 0 [21]", ([0] * 6 + [21], [0, 1, 0, 0, 0, 4, 22])
    for turn in ("", " / North to move"):
        position = Position.parse(text + turn, rules)
        assert position == Position(rules, *rows, Side.NORTH) and not position.is_over
    assert Position.parse(text + " / South to move", rules).outcome.scores == (21, 27)


def test_a_positions_outcome_is_what_the_board_alone_shows():
    assert BOARD.outcome is None
    assert Position(Kalah(2), [0, 0, 3], [1, 1, 2]).outcome == Outcome(1, (3, 4), "empty_row")
    repeated = played(Position(Oware(2), [0, 1, 3], [0, 1, 3]), 1, 1, 0, 0)
    assert repeated.outcome.reason == "repetition"
    assert repeated.position.outcome == Game(repeated.position).outcome


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("Avalanche", Kalah(capture="none", relay=True)),
        ("avalanche seeds=6", Kalah(6, 6, capture="none", relay=True)),
        ("AWARI", Oware(grand_slam="forbidden", cycle="split")),
        ("awari cycle=sweep", Oware(grand_slam="forbidden")),
        ("awale", Oware()),
        ("AWALÉ pits=4", Oware(4)),
        ("abapa", Oware()),
        ("Oware Abapa", Oware()),
        *((name, Kalah()) for name in ("Mancala", "kalaha", "capture")),
        *((name, Oware()) for name in ("Wari", "awele", "AWÉLÉ", "awe\u0301le\u0301", "ouril")),
        ("capture capture=empty", Kalah(capture="empty")),
        ("Kalah(6,3)", Kalah(6, 3)),
        ("mangala(5, 3)", Mangala(5, 3)),
        ("kalah (4) relay=true", Kalah(4, relay=True)),
        ("avalanche(5, seeds=2)", Kalah(5, 2, capture="none", relay=True)),
    ],
)
def test_the_names_of_rules(text, rules):
    assert parse_rules(text) == rules
    assert Game.from_ogn(f'[Variant "{text}"]').start.rules == rules


def test_rules_are_read_from_their_repr():
    assert [parse_rules(repr(rules)) for rules in EVERY_RULES] == EVERY_RULES
    with pytest.raises(
        ValueError, match=r"Kalah, avalanche, Congkak, Mangala, Oware or awari.*chess"
    ):
        parse_rules("chess")
    with pytest.raises(TypeError, match="text"):
        parse_rules(None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Kalah 4", 'not "Kalah 4"'),
        ("Kalah(6,3,2)", "the game must be"),
        ("Kalah(6,3) seeds=4", "seeds is set to both 3 and 4"),
        ("Kalah(9,3)", "pits must be from 1 to 7"),
    ],
)
def test_an_unclear_size_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        parse_rules(text)


@pytest.mark.parametrize(
    ("rules", "title", "in_picture"),
    [
        (Kalah(capture="none", relay=True), "Avalanche", "Avalanche"),
        (parse_rules("sungka"), "Congkak", "Congkak"),
        (parse_rules("dakon seeds=4"), "Congkak seeds=4", "Congkak"),
        (parse_rules("awari repeats=2"), "Awari repeats=2", "Awari · repeats=2"),
        (Kalah(relay=True), "Kalah(pits=6, seeds=4, relay=True)", "Kalah · relay=True"),
    ],
)
def test_a_named_game_is_shown_by_its_name(rules, title, in_picture):
    assert rules._title() == title and in_picture in texts(Position(rules).svg())


def test_rules_are_read_as_they_are_shown():
    assert [parse_rules(rules._title()) for rules in EVERY_RULES] == EVERY_RULES
