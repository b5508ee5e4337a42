"""`Position.parse`, `Position.outcome` and `parse_rules`."""

import pytest
from hypothesis import given, settings

from awale import Game, Kalah, Outcome, Oware, Position, Side, parse_rules
from samples import EVERY_RULES, games, played

BOARD = Position(Kalah(), [3, 5, 2, 0, 4, 1, 5], [0, 5, 2, 6, 4, 4, 7])


@pytest.mark.parametrize(
    "text",
    [
        "[7] 4 4 6 2 5 0\n    3 5 2 0 4 1 [5]",
        "0 5 2 6 4 4 [7] / 3 5 2 0 4 1 [5]",
        "[7] 4 4 6 2 5 0|[5] 1 4 0 2 5 3",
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
    ],
)
def test_an_unclear_board_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        Position.parse(text, Kalah())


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
    ],
)
def test_the_names_of_rules(text, rules):
    assert parse_rules(text) == rules
    assert Game.from_ogn(f'[Variant "{text}"]').start.rules == rules


def test_rules_are_read_from_their_repr():
    assert [parse_rules(repr(rules)) for rules in EVERY_RULES] == EVERY_RULES
    with pytest.raises(ValueError, match=r"Kalah, avalanche, Congkak, Oware or awari.*chess"):
        parse_rules("chess")
    with pytest.raises(TypeError, match="text"):
        parse_rules(None)
