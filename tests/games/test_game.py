import copy
import pickle
import re

import numpy as np
import pytest
from hypothesis import given

import awale
import reference
from awale import Game, IllegalMoveError, Kalah, Move, Outcome, Oware, Position, Side
from samples import EVERY_RULES, games, played, positions_of, quiet_game, snapshot, variants

COPIERS = [copy.copy, copy.deepcopy] + [
    lambda value, protocol=protocol: pickle.loads(pickle.dumps(value, protocol))
    for protocol in (0, 2, pickle.HIGHEST_PROTOCOL)
]


def test_types():
    game = played(Kalah(np.int8(1), 1), np.int64(0))
    start = game.start
    assert (start.rules, start.south, start.north) == (Kalah(1, 1), (1, 0), (1, 0))
    assert start.turn is game.moves[0].side is Side.SOUTH
    assert start.legal_moves() == [0] and start.is_over is False
    assert game.moves == [Move(Side.SOUTH, 0, 0, True)] and game.tags == {}
    assert game.outcome == Outcome(None, (1, 1), "empty_row")


def test_values_are_equal_by_content_and_immutable():
    assert len(set(EVERY_RULES + copy.deepcopy(EVERY_RULES))) == len(EVERY_RULES)
    assert len({Position(rules, turn=turn) for rules in EVERY_RULES for turn in Side}) == 2 * len(
        EVERY_RULES
    )
    game = played(Kalah(1, 1), 0)
    for value, name in [(Kalah(), "pits"), (game.start, "turn"), (game.moves[0], "pit")]:
        assert value != "other"
        with pytest.raises(AttributeError):
            setattr(value, name, 1)


def test_only_unusual_options_are_spelled():
    for kind, usual in [(Kalah, reference.KALAH), (Oware, reference.OWARE)]:
        assert reference.options(kind()) == usual
    for rules in variants(6, 4):
        spellings = [
            repr(rules),
            repr(rules.__reduce__()[1][2]),
            Game(rules).ogn().replace("\\\n", ""),
        ]
        for name, value in reference.options(rules).items():
            is_usual = value == getattr(type(rules)(), name)
            assert all(bool(re.search(rf"\b{name}(=|':)", text)) != is_usual for text in spellings)


@given(games())
def test_copies_and_reprs(game):
    game.tags["South"] = "Zoë"
    for value in (game.start.rules, game.position):
        assert eval(repr(value), vars(awale)) == value
    for clone in COPIERS:
        for value in (game.start.rules, game.position, game.outcome, *game.moves[-1:]):
            assert clone(value) == value and hash(clone(value)) == hash(value)
    before = snapshot(game)
    for clone in (*COPIERS, Game.copy):
        other = clone(game)
        assert snapshot(other) == before
        other.tags.clear()
        if other.moves:
            other.pop()
        assert snapshot(game) == before


@given(games())
def test_pop_restores_everything(game):
    again, states = Game(game.start), []
    for move in game.moves:
        states.append((move, again.position, again.legal_moves()))
        again.push(move.pit)
    for state in reversed(states):
        assert (again.pop(), again.position, again.legal_moves()) == state
        assert again.outcome is None
    with pytest.raises(IndexError):
        again.pop()
    for move in game.moves:
        again.push(move.pit)
    assert snapshot(again) == snapshot(game)


@pytest.mark.parametrize(
    ("start", "pit", "why"),
    [
        (Position(Kalah(2), [0, 1, 0], [1, 1, 0]), 0, "South cannot play pit 0: it is empty"),
        (Position(Kalah(2)), 2, "pit 2: the pits are 0 to 1"),
        (Position(Kalah()), -1, "pit -1: the pits are 0 to 5"),
        (Position(Kalah()), 2**80, "the pits are 0 to 5"),
        (Position(Oware(2), [0, 0, 0], [1, 1, 0], Side.NORTH), 0, "South .* must be fed"),
        (Position(Kalah(2), [0, 0, 0], [1, 1, 0]), 0, "the game is over"),
    ],
)
def test_illegal_moves(start, pit, why):
    game = Game(start)
    before = snapshot(game)
    for move in (start.play, game.push):
        with pytest.raises(IllegalMoveError, match=why) as error:
            move(pit)
    assert snapshot(game) == before
    assert isinstance(pickle.loads(pickle.dumps(error.value)), ValueError)


def test_a_finished_position_is_swept_when_built():
    position = Position(Oware(2), [1, 2, 20], [3, 0, 4], Side.NORTH)
    assert (position.south, position.north, position.turn) == ((0, 0, 23), (0, 0, 7), Side.NORTH)
    assert Game(position).outcome == Outcome(Side.SOUTH, (23, 7), "majority")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Kalah(8), ValueError, "pits must be from 1 to 7, not 8"),
        (lambda: Oware(0), ValueError, "pits must be from 1 to 7, not 0"),
        (lambda: Oware(-1), ValueError, "pits .* not -1"),
        (lambda: Kalah(6, 22), ValueError, "seeds must be from 1 to 21 .* not 22"),
        (lambda: Kalah(6, 2**70), ValueError, "seeds"),
        (lambda: Kalah(capture="all"), ValueError, 'capture must be .* not "all"'),
        (lambda: Kalah(capture=None), TypeError, "capture must be a str, not None"),
        (lambda: Kalah(6.0), TypeError, "pits must be an integer, not 6.0"),
        (lambda: Oware(end_at_majority="no"), TypeError, "end_at_majority .* not 'no'"),
        (lambda: Kalah(7, 19), ValueError, "seeds must be from 1 to 18 .* not 19"),
        (lambda: Kalah(relay=1), TypeError, "relay must be True or False, not 1"),
        (
            lambda: Kalah(ends="both"),
            ValueError,
            "ends must be 'either_row', 'mover' or 'empty_board', not",
        ),
        (lambda: Oware(grand_slam=True), TypeError, "grand_slam must be a str, not True"),
        (lambda: Oware(grand_slam="no"), ValueError, "'no_capture', 'capture' or 'forbidden'"),
        (lambda: Oware(cycle="draw"), ValueError, "cycle must be 'sweep' or 'split', not"),
        (lambda: Oware(repeats=0), ValueError, "repeats must be from 1 to 100, not 0"),
        (lambda: Oware(repeats=101), ValueError, "repeats must be from 1 to 100, not 101"),
        (lambda: Position(Kalah), TypeError, "rules must be"),
        (lambda: Position(Kalah(), [4] * 7), ValueError, "both south and north"),
        (lambda: Position(Kalah(), [4] * 7, [4] * 6), ValueError, "north must hold 7 counts"),
        (lambda: Position(Kalah(1), [256, 0], [1, 0]), ValueError, r"south\[0\] .* not 256"),
        (lambda: Position(Kalah(1), [255, 0], [1, 0]), ValueError, "256 seeds"),
        (lambda: Position(Kalah(), turn=2), ValueError, "turn .* not 2"),
        (lambda: Position(Kalah(), turn="N"), TypeError, "turn .* not 'N'"),
        (lambda: Game("kalah"), TypeError, "start must be"),
        (lambda: Game(Kalah()).push(1.0), TypeError, "pit must be an integer"),
        (lambda: setattr(Game(Kalah()), "tags", {"Round": 1}), TypeError, "Round"),
    ],
)
def test_bad_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_str_is_a_board():
    assert str(played(Kalah(3, 10), 0)).splitlines() == [
        "pit           2   1   0",
        "North   [0]  11  11  11",
        "South         1  12  12  [2]",
        "pit           0   1   2",
        "South to move",
    ]
    assert str(played(Kalah(1, 2), 0).position).endswith("North wins 3-1")


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda text: Kalah(capture=text), "capture"),
        (lambda text: Position.from_fen(text, Kalah()), "text"),
        (lambda text: setattr(Game(Kalah()), "tags", {"Event": text}), r'tags\["Event"\]'),
        (lambda text: setattr(Game(Kalah()), "tags", {text: ""}), "a tag's name"),
    ],
)
def test_a_lone_surrogate_is_named(call, name):
    with pytest.raises(ValueError, match=rf"{name} is not valid Unicode: 'a\\ud800'"):
        call("a\ud800")


def test_a_long_game_with_no_capture_remembers_every_position():
    game = quiet_game(3000)
    seen = {game.start, *positions_of(game)}
    assert len(seen) == 3001
    for other in (copy.copy(game), Game.from_ogn(game.ogn())):
        assert snapshot(other) == snapshot(game)
    # Walk back, and try each move that could repeat a position.
    repeats = 0
    while game.moves:
        now = game.position
        for pit in game.legal_moves():
            game.push(pit)
            is_repeat = now.play(pit) in seen
            assert (game.outcome is not None and game.outcome.reason == "repetition") == is_repeat
            repeats += is_repeat
            game.pop()
        seen.remove(now)
        game.pop()
    assert repeats > 3


def test_a_game_answers_for_its_position():
    game = played(Kalah(2, 1), 1)
    assert (game.rules, game.turn, game.is_over) == (Kalah(2, 1), Side.SOUTH, False)
    assert game.fen() == "1-0-1-1-1-0-S"
    game.push(0)
    assert game.is_over and game.outcome
    assert (Side.SOUTH.other, Side.NORTH.other) == (Side.NORTH, Side.SOUTH)


def test_a_repetition_makes_a_game_over():
    game = Game.from_ogn('[Variant "Oware pits=2"][FEN "0-1-0-1-3-3-S"] B b A a')
    assert game.is_over and game.outcome.reason == "repetition"


def test_push_takes_a_move_of_the_side_to_move():
    first, second = played(Oware(), 5, 0).moves
    game = Game(Oware())
    with pytest.raises(IllegalMoveError, match="North"):
        game.push(second)
    assert [game.push(first), game.push(second)] == game.moves == [first, second]


def test_spelling_a_line():
    position = Position.parse("[15] 0 2 0 1 3 0 / 0 0 5 0 2 1 [19]", Kalah())
    assert position.spell([5, 4, "f", 2, 4, 5, 0, 5]) == "F E F C e f a F"
    assert position.spell([]) == ""
    with pytest.raises(IllegalMoveError):
        position.spell([5, 5])
    with pytest.raises(TypeError, match="pits must be a list"):
        position.spell(5)


def test_a_subclass_of_game_is_an_ordinary_class():
    class Lesson(Game):
        def last_letter(self):
            return self.moves[-1].letter

    lesson = Lesson(Kalah())
    lesson.push(2)
    lesson.title = "Replays"
    copy = lesson.copy()
    assert (type(copy), copy.last_letter(), copy.title) == (Lesson, "C", "Replays")
