"""A variation knows the game before it, and a game's size has a limit."""

import copy
import dataclasses
import io
import pickle
import random

import pytest

from awale import Engine, Game, IllegalMoveError, Oware, Position, read_games
from helpers import python
from samples import letters, notes, played, positions_of, quiet_game, random_game, random_position

# BbAa comes back to this start.
HEAD = '[Variant "Oware pits=2"][FEN "0-1-0-1-3-3-S"]'


def copies(game):
    return [game, game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]


def test_a_repetition_of_the_main_line_ends_a_variation():
    game = Game.from_ogn(f"{HEAD} B b (b A (A a) a) A a (a)")
    for same in [*copies(game), Game.from_ogn(game.ogn())]:
        outer = same.variations[2][0]
        for line in (outer, outer.variations[2][0], same.variations[4][0]):
            for each in copies(line):
                assert each.outcome == game.outcome and each.outcome.reason == "repetition"


def test_a_variation_plays_and_is_searched_as_the_whole_line_would_be():
    rng, engine, repeated = random.Random(1), Engine(), 0
    for _ in range(300):
        rules = Oware(2, repeats=rng.choice([1, 2]), end_at_majority=False)
        game = random_game(rng, random_position(rng, rules, rng.randint(2, 4)), 30)
        if not game.moves:
            continue
        before = [move.pit for move in game.moves[: rng.randrange(len(game.moves))]]
        whole = played(game.start, *before)
        game.variations[len(before) + 1] = [Game(whole.position)]
        (line,) = Game.from_ogn(game.ogn()).variations[len(before) + 1]
        while not whole.outcome:
            assert engine.search(line, depth=4).value == engine.search(whole, depth=4).value
            pit = rng.choice(whole.legal_moves())
            assert (line.push(pit), line.position) == (whole.push(pit), whole.position)
        assert line.outcome == whole.outcome
        repeated += whole.outcome != played(line.start, *(m.pit for m in line.moves)).outcome
    assert repeated > 20


def test_a_variation_that_plays_on_past_a_repetition_opens_whole():
    game = Game.from_ogn(f"{HEAD} B b A a (a B! {{On}} b (b))")
    (line,) = game.variations[4]
    assert (letters(line), line.marks, line.comments) == ("aBb", {2: "!"}, {2: "On"})
    assert (game.start.rules, game.outcome.reason) == (Oware(2), "repetition")
    assert notes(Game.from_ogn(game.ogn())) == notes(game)
    with pytest.raises(ValueError, match=r"variations\[4\]\[0\] plays on past a repetition"):
        game.promote(4)


def test_the_lines_of_a_review_know_the_game_before_them():
    rng, engine, repeated = random.Random(2), Engine(), 0
    for _ in range(60):
        game = random_game(rng, random_position(rng, Oware(3, end_at_majority=False), 3))
        for number, (line,) in engine.review(game, seconds=5).annotated().variations.items():
            moves = game.moves[: number - 1] + line.moves
            assert line.outcome == played(game.start, *(move.pit for move in moves)).outcome
            repeated += bool(line.outcome and line.outcome.reason == "repetition")
    assert repeated


def test_a_search_sees_a_repetition_from_long_ago():
    game, engine, seen = quiet_game(3000), Engine(), 0
    places = {position: place for place, position in enumerate(positions_of(game))}
    while len(game.moves) > 600:
        for pit in game.legal_moves():
            if places.get(game.position.play(pit), 3000) < len(game.moves) - 550:
                (found,) = (each for each in engine.search_moves(game, depth=1) if each.move == pit)
                side = game.push(pit).side
                scores = game.outcome.scores
                game.pop()
                assert (found.exact, found.value) == (True, scores[side] - scores[1 - side])
                seen += 1
        game.pop()
    assert seen


def test_a_pickle_grows_only_in_step_with_the_record():
    text = "".join(f"{move.letter} ({move.letter})" for move in quiet_game(2000).moves)
    assert len(pickle.dumps(Game.from_ogn(text, Oware(3, 6)))) < 200 * 2000


def test_the_largest_game_is_read_and_no_larger_one_is_written():
    game = Game.from_ogn("A" + "(B)" * 100_000)
    assert len(game.variations[1]) == 100_000
    game.variations[1].append(Game(Position(Oware())))
    with pytest.raises(ValueError, match="over the limit of 100000 variations"):
        game.ogn()


@pytest.mark.parametrize(
    ("notes", "limit"),
    [
        ("(B)" * 100_001, "100000 variations"),
        ("(B" + "(C)" * 100_000 + ")", "100000 variations"),
        ("{}" * 1_000_000, "1000000 moves, notes and tags"),
    ],
    ids=["variations", "nested", "comments"],
)
def test_a_larger_game_is_refused_and_spoils_no_other(notes, limit):
    with pytest.warns(UserWarning, match=f"game 1, line 1: the game is over the limit of {limit}"):
        (game,) = read_games(io.StringIO(f"A {notes} *\nB *"), errors="skip")
    assert letters(game) == "B"


def test_variations_share_their_past_and_too_many_take_little_memory():
    pytest.importorskip("resource")
    text = "".join(f"{move.letter} ({move.letter})" for move in quiet_game(10_000).moves)
    run = python(
        """
import resource, sys
from awale import Game, Oware
resource.setrlimit(resource.RLIMIT_AS, (600 << 20,) * 2)
print(len(Game.from_ogn(sys.stdin.read(), Oware(3, 6)).variations))
Game.from_ogn("A" + "(B)" * 4_000_000)
""",
        input=text,
    )
    assert (
        run.stdout == "10000\n" and "ValueError: line 1: the game is over the limit" in run.stderr
    )


def repeating():
    """A game of B b A, and a new line before its last move. Each ends by repetition after A a."""
    game = Game.from_ogn(f"{HEAD} B b A")
    return game, Game(played(game.start, "B", "b").position)


@pytest.mark.parametrize(
    "add",
    [
        lambda game, line: game.variations.__setitem__(3, [line]),
        lambda game, line: game.variations.update({3: (line,)}),
        lambda game, line: game.variations.setdefault(3, []).append(line),
        lambda game, line: game.variations.setdefault(3, []).insert(0, line),
        lambda game, line: game.variations.setdefault(3, []).__iadd__([line]),
        lambda game, line: game.variations.__ior__({3: [line]}),
        lambda game, line: setattr(game, "variations", {3: [line]}),
    ],
)
def test_a_line_that_is_put_in_the_dict_knows_the_game_before_it(add):
    game, line = repeating()
    add(game, line)
    for each in (line, Game.from_ogn(game.ogn()).variations[3][0]):
        each.push("A"), each.push("a")
        assert each.outcome.reason == "repetition"


def test_an_added_variation_is_the_same_before_and_after_it_is_saved():
    game, _ = repeating()
    line = game.add_variation(2, ["b", "A"])
    inner = line.add_variation(2, [0, 0])
    assert game.variations == {2: [line]} and line.variations == {2: [inner]}
    assert (letters(line), letters(inner), line.outcome) == ("bA", "Aa", None)
    for same in [*copies(game), Game.from_ogn(game.ogn())]:
        assert same.variations[2][0].variations[2][0].outcome.reason == "repetition"


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda game: game.add_variation(0, [0]), ValueError, "n is 0, but moves count from 1"),
        (lambda game: game.add_variation(4, [0]), ValueError, "the game has 3"),
        (lambda game: game.add_variation(1.0, [0]), TypeError, "n must be an integer"),
        (lambda game: game.add_variation(1, 0), TypeError, "pits must be a list"),
        (lambda game: game.add_variation(1, [0, 0, 0]), IllegalMoveError, "empty"),
        (lambda game: game.promote(1), ValueError, r"variations\[1\] has no line"),
        (lambda game: game.promote(2, 1), ValueError, "at index 1"),
        (lambda game: game.promote(2, "0"), TypeError, "index must be an integer"),
    ],
)
def test_a_refused_change_to_the_tree_changes_nothing(change, error, message):
    game = Game.from_ogn("1. F f! (1... a {Wide}) 2. B 0-1")
    before = game.ogn()
    with pytest.raises(error, match=message):
        change(game)
    assert game.ogn() == before


def test_promoting_moves_every_note_with_its_move():
    game = Game.from_ogn(
        '[Termination "time"]F {One} f! ({Or} a? B {Two} (C)) (b) B {Three} (A) 0-1'
    )
    game.promote(2)
    expected = "F {One Or} a? (f! B {Three 0-1 time} (A)) (b) B {Two} (C)"
    assert (letters(game), notes(game)) == ("FaB", notes(Game.from_ogn(expected)))
    assert game.result == "*"


def lines_in(game, before=""):
    """Each move of a tree, as the letters that lead to it, with its comment and its mark."""
    for number in range(1, len(game.moves) + 1):
        path = before + letters(game)[:number]
        yield path, game.comments.get(number, ""), game.marks.get(number, "")
        for line in game.variations.get(number, []):
            yield from lines_in(line, path[:-1])


def test_promoting_keeps_the_tree_and_the_history():
    rng, promoted = random.Random(3), 0
    for _ in range(200):
        game = random_game(rng, Oware(2, 2, end_at_majority=False), 12)
        lines = [game]
        for _ in range(5):
            parent = rng.choice(lines)
            line = parent.add_variation(rng.randint(1, len(parent.moves)), [])
            while not line.is_over and (not line.moves or rng.random() < 0.8):
                line.push(rng.choice(line.legal_moves()))
            line.comments[len(line.moves)], line.marks[1] = str(rng.random()), "!"
            lines.append(line)
        tree = sorted(lines_in(game))
        for _ in range(3):
            number = rng.choice(list(game.variations))
            index = rng.randrange(len(game.variations[number]))
            expected = letters(game)[: number - 1] + letters(game.variations[number][index])
            game.promote(number, index)
            assert (letters(game), sorted(lines_in(game))) == (expected, tree)
            assert game.outcome == played(game.start, *expected).outcome
            promoted += game.is_over and game.outcome.reason == "repetition"
    assert promoted


def test_a_line_that_is_copied_with_its_game_stays_its_variation():
    game = Game.from_ogn("F f (a) B")
    pair = game, game.variations[2][0]
    for game, line in (copy.deepcopy(pair), pickle.loads(pickle.dumps(pair))):
        assert game.variations[2][0] is line


def test_variations_convert_as_a_plain_dict_does():
    holder = dataclasses.make_dataclass("Holder", ["variations"])
    converted = dataclasses.asdict(holder(Game.from_ogn("F f (a) B").variations))
    assert letters(converted["variations"][2][0]) == "a"
