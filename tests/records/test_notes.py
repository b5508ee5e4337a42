"""Comments, marks and variations."""

import copy
import gc
import pickle
import weakref

import pytest
from hypothesis import given

from awale import Game, Kalah, Oware, Position
from samples import annotated_games, letters, notes, played, positions_of, snapshot

TEXT = "{Opening} 1. F! {Sharp} (1. A a?! (1... b) 2. B) (1. C) f?? 2. B e {The end}"


def nested(depth):
    game = played(Oware(), 0)
    for _ in range(depth):
        inner, game = game, played(Oware(), 0)
        game.variations[1] = [inner]
    return game


def test_are_read_and_written():
    game = Game.from_ogn(TEXT)
    assert (game.comments, game.marks) == (
        {0: "Opening", 1: "Sharp", 4: "The end"},
        {1: "!", 2: "??"},
    )
    first, second = game.variations[1]
    assert (letters(first), first.marks, letters(second)) == ("AaB", {2: "?!"}, "C")
    assert first.variations[2][0].start == Position(Oware()).play(0)
    assert game.ogn().splitlines()[-1] == TEXT


@given(annotated_games())
def test_survive_every_way_of_keeping_a_game(game):
    others = [Game.from_ogn(game.ogn()), game.copy(), copy.copy(game), copy.deepcopy(game)]
    for other in [*others, pickle.loads(pickle.dumps(game))]:
        assert (snapshot(other), notes(other)) == (snapshot(game), notes(game))


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_shares_nothing(duplicate):
    game = Game.from_ogn(TEXT)
    before, other = notes(game), duplicate(game)
    other.variations[1][0].variations[2][0].comments[0] = "Deep"
    other.variations[1].pop()
    other.comments.clear()
    other.marks.clear()
    assert notes(game) == before


def test_numbered_marks():
    game = Game.from_ogn("F $1 f $2 B $3 e $4 B$5 c $6")
    assert list(game.marks.values()) == ["!", "?", "!!", "??", "!?", "?!"]
    assert notes(Game.from_ogn("F+0! $1 f?+0")) == ({}, {1: "!", 2: "?"}, {})


@pytest.mark.parametrize(
    "note",
    [
        "(resigns)",
        "[South resigns]",
        "[Event was stopped]",
        '[see "Oware"]',
        "[%clk 0:05]",
        '[Note: "late"]',
        "(late; sorry)",
        "(a A a)",
        "(F)",
        "(3)",
        "(...)",
        "(!)",
        "$7",
        "!!!",
    ],
)
def test_what_is_not_understood_is_a_comment(note):
    game = Game.from_ogn(f"F f {{Before}} {note} {{after}} B")
    assert (letters(game), notes(game)) == ("FfB", ({2: f"Before {note} after"}, {}, {}))


def test_a_semicolon_makes_the_rest_of_its_line_a_comment():
    game = Game.from_ogn("1. F f ; a bad {idea}\n2. B (2. A ; or (2. C {\n% (\na) e {a; b}")
    assert (letters(game), game.comments) == ("FfBe", {2: "a bad {idea}", 4: "a; b"})
    (line,) = game.variations[3]
    assert (letters(line), line.comments) == ("Aa", {1: "or (2. C {"})


def test_a_semicolon_in_a_remark_hides_no_move():
    assert letters(Game.from_ogn("1. F (late; sorry) f 2. B (or\n2. A) e")) == "FfBe"


def test_notes_with_no_place_are_comments():
    assert notes(Game.from_ogn("! (A a) F! ?")) == ({0: "! (A a)", 1: "?"}, {1: "!"}, {})
    assert Game.from_ogn("F (A 1-0)").variations[1][0].comments == {1: "1-0"}


def test_nesting_has_a_limit():
    assert notes(Game.from_ogn(nested(32).ogn())) == notes(nested(32))
    with pytest.raises(ValueError, match="nest up to 32 deep"):
        nested(33).ogn()
    game = Game.from_ogn("A" + "(A" * 100_000 + ")" * 100_000)
    for _ in range(32):
        (game,) = game.variations[1]
    assert game.comments == {1: "(A" * 99_968 + ")" * 99_968}
    assert nested(100_000).copy().moves == game.moves


def test_a_game_may_hold_itself_until_it_is_written():
    game = played(Oware(), 0)
    game.variations[1] = [game]
    other = game.copy()
    assert other is not game and other.variations[1][0] is other
    with pytest.raises(ValueError, match="none may hold itself"):
        game.ogn()
    game.comments[0] = watched = type("Watched", (), {})()
    watched = weakref.ref(watched)
    del game
    gc.collect()
    assert watched() is None


def test_variations_take_the_rules_that_the_game_turns_out_to_have():
    game = Game.from_ogn('[Variant "Oware pits=2"][FEN "0-1-0-1-3-3-S"] B (B b) bAaB')
    assert game.variations[1][0].start.rules == Oware(2, repeats=2)


def test_a_variation_within_a_turn_keeps_its_number():
    game = played(Kalah(), 2, 5, 1, 0)
    game.variations = {2: [played(positions_of(game)[0], 0)], 4: [played(positions_of(game)[2], 2)]}
    assert game.ogn().splitlines()[-1] == "1. C+1 F+1 (1. A) b+1 a (1... c+1)"


def test_pop_drops_the_notes_of_its_move():
    game = Game.from_ogn("{Start} F! {One} (A) f? {Two} (a)")
    game.pop()
    assert notes(game) == notes(Game.from_ogn("{Start} F! {One} (A)"))
    game.pop()
    with pytest.raises(IndexError):
        game.pop()
    assert notes(game) == ({0: "Start"}, {}, {})


@pytest.mark.parametrize(
    ("name", "value", "error", "message"),
    [
        ("comments", {3: "x"}, ValueError, r"comments\[3\] is not on a move.* has 2"),
        ("comments", {-1: "x"}, ValueError, r"comments\[-1\] is not on a move"),
        ("comments", {"1": "x"}, TypeError, "a key of comments must be an integer"),
        ("comments", {1: 5}, TypeError, r"comments\[1\] must be a str"),
        ("comments", {1: "\ud800"}, ValueError, r"comments\[1\] is not valid Unicode"),
        ("marks", {0: "!"}, ValueError, r"marks\[0\] is not on a move"),
        ("marks", {1: "!!!"}, ValueError, r"marks\[1\] must be one of"),
        ("variations", {3: [Game(Oware())]}, ValueError, r"variations\[3\] is not on a move"),
        ("variations", {2: [Game(Oware())]}, ValueError, "at the position before move 2"),
        ("variations", {1: Game(Oware())}, TypeError, r"variations\[1\] must be a list"),
        ("variations", {1: ["A"]}, TypeError, r"variations\[1\]\[0\] must be a Game"),
    ],
)
def test_notes_that_cannot_be_written(name, value, error, message):
    game, outer = played(Oware(), 5, 5), played(Oware(), 0)
    setattr(game, name, value)
    with pytest.raises(error, match=message):
        game.ogn()
    outer.variations[1] = [game]
    with pytest.raises(error, match=r"variations\[1\]\[0\]"):
        outer.ogn()
    with pytest.raises(TypeError, match=f"{name} must be a dict"):
        setattr(game, name, [])


def test_a_record_can_leave_out_comments_and_variations():
    text = "{Bad day} 1. F! f {Good} (1... a {Weak} (1... b {Best}) 2. B) 2. B"
    game = Game.from_ogn(text)
    for options, expected in [
        ({"comments": False}, "1. F! f (1... a (1... b) 2. B) 2. B"),
        ({"variations": False}, "{Bad day} 1. F! f {Good} 2. B"),
        ({"comments": False, "variations": False}, "1. F! f 2. B"),
        ({}, text),
    ]:
        assert game.ogn(**options).splitlines()[-1] == expected
    with pytest.raises(TypeError, match="comments must be True or False"):
        game.ogn(comments=None)
