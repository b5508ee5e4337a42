import pickle
import random
import re
from collections import Counter
from functools import cache
from xml.etree import ElementTree

import pytest

from awale import (
    Analysis,
    Engine,
    Game,
    Kalah,
    Move,
    Oware,
    Position,
    Side,
    Verdict,
    read_games,
    write_games,
)
from awale._review.analysis import review_game
from awale._review.verdict import verdict as verdict_of
from helpers import SVG, assert_interrupted, command, image_in, needs
from samples import letters, notes, positions_of, random_game

# Far more than a small game needs.
AMPLE = 60
SMALL = Kalah(4, 3)


@cache
def perfect(position):
    """South's margin, by plain minimax."""
    if position.is_over:
        return position.south[-1] - position.north[-1]
    choose = max if position.turn == Side.SOUTH else min
    return choose(perfect(position.play(pit)) for pit in position.legal_moves())


def blunders():
    game = Game.from_ogn("1. A a 2. C", SMALL)
    return game, Engine().review(game, seconds=AMPLE)


@pytest.mark.parametrize("rules", [Kalah(3, 3), Kalah(3, 3, relay=True)])
def test_kalah_is_judged_as_minimax_does(rules):
    rng, engine = random.Random(1), Engine()
    for length in [0, 1, 3, *[99] * 20]:
        game = random_game(rng, Position(rules, turn=rng.randrange(2)), length)
        review, positions = engine.review(game, seconds=AMPLE), [game.start, *positions_of(game)]
        assert [each.move for each in review] == game.moves
        for each, before, after in zip(review, positions, positions[1:], strict=False):
            sign = 1 if each.move.side == Side.SOUTH else -1
            had, has = sign * perfect(before), sign * perfect(after)
            assert (each.value, each.loss, each.exact) == (perfect(after), had - has, True)
            assert perfect(before.play(each.best)) == perfect(before)
            assert each.loss or each.best == each.move.pit


@pytest.mark.parametrize(
    ("fen", "pit", "best", "played", "mark"),
    [
        ("4-0-1-5-1-4-2-1-N", 2, +2, -2, "??"),  # A win becomes a loss.
        ("5-1-1-0-6-1-2-2-S", 1, +2, 0, "??"),  # A win becomes a draw.
        ("5-1-1-1-0-6-2-2-S", 1, 0, -2, "??"),  # A draw becomes a loss.
        ("1-6-1-5-0-1-2-2-S", 0, +6, +2, "?"),
        ("5-1-2-5-0-1-2-2-S", 0, -2, -6, "?"),
        ("3-3-0-4-4-3-1-0-N", 1, +4, +2, "?!"),
        ("1-4-0-0-5-5-2-1-S", 0, -2, -4, "?!"),
    ],
)
def test_marks(fen, pit, best, played, mark):
    """`best` and `played` are the mover's margins, which minimax confirms."""
    game = Game(Position.from_fen(fen, Kalah(3, 3)))
    sign = -1 if game.push(pit).side else 1
    assert (sign * perfect(game.start), sign * perfect(game.position)) == (best, played)
    assert [each.mark for each in Engine().review(game, seconds=AMPLE)] == [mark]


@pytest.mark.parametrize("rules", [Oware(), Oware(3, 2, repeats=2), Kalah(6, 6), Kalah(relay=True)])
def test_estimates(rules):
    game = random_game(random.Random(2), rules)
    review = Engine().review(game, seconds=0.002)
    before = [game.start, *positions_of(game)]
    for each, position in zip(review, before, strict=False):
        assert each.best in position.legal_moves() and (each.loss > 0) == (
            each.best != each.move.pit
        )
        assert each.exact or not each.mark or each.loss >= {"?!": 2, "?": 3, "??": 1}[each.mark]
    south, north = game.outcome.scores
    assert review[-1].value == south - north
    assert notes(Game.from_ogn(review.annotated().ogn())) == notes(review.annotated())


def mark_of(rules, best, played, *, exact=False):
    analysis, move = Analysis(1, best, exact, [1], 1, 1), Move(Side.SOUTH, 0, 0, False)
    at_most = played if exact else 99
    return verdict_of(Position(rules), move, played, at_most, analysis, exact=exact).mark


@pytest.mark.parametrize(
    ("best", "played", "mark"),
    [
        (-3, -23, "??"),
        (3, -2, "?"),
        (1, -1, "?!"),
        (1, 0, ""),
        (12, 10, ""),
        (-22, -34, ""),
        (30, 15, ""),
        (30, 0, "??"),
    ],
)
def test_an_estimate_is_marked_by_the_winning_chances(best, played, mark):
    assert mark_of(Oware(), best, played) == mark


@pytest.mark.parametrize("rules", [Kalah(), Oware()])
def test_a_larger_loss_never_gets_a_milder_mark(rules):
    for best in range(-48, 49):
        for exact in (False, True):
            marks = [mark_of(rules, best, best - loss, exact=exact) for loss in range(97)]
            assert marks[0] == "" and marks == sorted(marks, key=["", "?!", "?", "??"].index)
        # A proof changes the mark only of a move that throws away the result.
        for played in range(-48, best):
            expected = "??" if best >= 0 >= played else mark_of(rules, best, played)
            assert mark_of(rules, best, played, exact=True) == expected
        assert abs(best) > 8 or mark_of(rules, best, best - 6)


def review_at_depth(game, depth):
    """A review whose estimates are the same on any machine."""

    class FixedDepth:
        def search_moves(self, game, _seconds, _depth):
            return Engine().search_moves(game, depth=depth)

    return review_game(FixedDepth(), game, AMPLE, progress=False)


def test_the_move_that_decides_a_game_gets_the_gravest_mark():
    game = Game.from_ogn("AaBdCeFbEfBbAcCaEcFcDfFaEbFeFfDcCeBbEdFf")
    review = review_at_depth(game, 9)
    assert (review[14].move.letter, review[14].mark) == ("C", "??") and review[1].mark != "??"
    assert re.search(r"8\. C\?\? +South +\d+ +about -\d to -\d\d +[A-F], then [a-f] ", repr(review))
    once = review.annotated()
    assert "[review ??: about -" in once.comments[15]
    assert review_at_depth(once, 4).annotated().comments[15].count("[review") == 1


def test_a_result_that_is_proven_to_be_thrown_away_needs_no_exact_value():
    game = Game.from_ogn('[FEN "0-1-1-0-1-1-0-0-0-1-0-0-20-23-S"] B')

    class UntilProven:
        def search_moves(self, game, _seconds, _depth):
            results = Engine().analyse(game, seconds=AMPLE)
            return next(
                moves
                for moves in results
                if moves[0].bounds[0] > 0 and any(e.move == 1 and e.bounds[1] < 0 for e in moves)
            )

    assert review_game(UntilProven(), game, 0, progress=False)[0].mark == "??"


def test_a_doubtful_move_gets_more_of_the_time():
    asked = {}

    class Spy:
        def search_moves(self, game, seconds, _depth):
            asked.setdefault(len(game.moves), []).append(seconds)
            return Engine().search_moves(game, depth=5)

    review_game(Spy(), Game.from_ogn("AaBdCeFbEfBbAcCaEcFcDfFa"), 10, progress=False)
    assert sum(asked[14]) > 10 > 2 * sum(asked[23])


def test_oware_finds_a_capture_that_was_given_away():
    start = Position.from_fen("1-1-1-1-0-9-0-0-0-0-1-10-12-12-S", Oware())
    engine = Engine()
    values = {each.move: each.value for each in engine.search_moves(start, depth=10)}
    game = Game(start)
    game.push(min(values, key=values.get))
    (verdict,) = review_at_depth(game, 6)
    assert verdict.mark and values[verdict.best] > values[verdict.move.pit]


@pytest.mark.parametrize("rules", [SMALL, Oware(3, 3, end_at_majority=False)])
def test_totals_add_up_and_nothing_is_marked_after_a_majority(rules):
    rng, engine, unmarked, counted = random.Random(3), Engine(), 0, Counter()
    for game in (random_game(rng, rules) for _ in range(60)):
        review = review_at_depth(game, 4) if isinstance(rules, Oware) else engine.review(game)
        for each, at in zip(review, [game.start, *positions_of(game)], strict=False):
            if max(at.south[-1], at.north[-1]) > rules.pits * rules.seeds:
                assert not each.mark
                unmarked += each.loss >= 2
        for side, totals in pickle.loads(pickle.dumps(review.totals)).items():
            own = [each for each in review if each.move.side == side]
            marks = Counter(each.mark for each in own)
            assert totals[:3] == (marks["?!"], marks["?"], marks["??"])
            assert totals.seeds_lost == sum(each.loss for each in own)
            counted += totals._asdict()
    assert unmarked and set(counted) == {"inaccuracies", "mistakes", "blunders", "seeds_lost"}


def test_an_inaccuracy_is_annotated_once():
    game = Game(Position.from_fen("3-3-0-4-4-3-1-0-N", Kalah(3, 3)))
    game.push(1)
    once = Engine().review(game, seconds=AMPLE).annotated()
    assert once.marks == {1: "?!"} and once.comments[1].startswith("[review ?!: -2, loses 2;")
    assert Engine().review(Game.from_ogn(once.ogn()), seconds=AMPLE).annotated().ogn() == once.ogn()


def test_loads_into_pandas():
    columns = needs("pandas").DataFrame(blunders()[1]).columns
    assert columns.tolist() == ["move", "best", "value", "loss", "exact", "mark"]


def test_is_a_sequence_of_plain_values():
    game, review = blunders()
    assert review[0] == Verdict(game.moves[0], 1, -6, 12, True, "??")
    assert review[1:] == list(review)[1:] and len(review) == 3
    again = pickle.loads(pickle.dumps(review))
    game.pop()
    assert (list(again), again.annotated().ogn()) == (list(review), review.annotated().ogn())
    assert letters(review.annotated()) == "AaC" and notes(game) == ({}, {}, {})


def test_annotates_beside_the_users_notes_and_only_once():
    engine = Engine()
    game = Game.from_ogn("1. A!? {Bold} (1. C) a {[review it]} 2. C", SMALL)
    once = engine.review(game, seconds=AMPLE).annotated()
    assert once.marks[1] == "!?"
    assert once.comments[1] == "Bold [review: -6, loses 12; B was better]"
    assert once.comments[2].startswith("[review it]")
    assert [letters(each)[:2] for each in once.variations[1]] == ["C", "BD"]
    twice = engine.review(Game.from_ogn(once.ogn()), seconds=AMPLE).annotated()
    assert twice.ogn() == once.ogn()


def test_a_later_review_takes_back_only_its_own_notes():
    text = """B? {Mine [review ?: ~0, loses 7; A was better]}
    (A {[review: ~+7]}) (C! {[review: ~+7]}) D? {[review: ~0, loses 7; A was better]}"""
    game = Engine().review(Game.from_ogn(text, SMALL), seconds=AMPLE).annotated()
    assert notes(game) == notes(Game.from_ogn("B {Mine} (C! {[review: ~+7]}) D?", SMALL))


def test_words_that_a_user_changed_are_the_users():
    edited = "[review ?: 0, loses 7; A was better, as we practised]"
    game = Game.from_ogn(f"B? {{{edited}}} (C {{[review: homework]}}) D {{[review: later]}}", SMALL)
    assert notes(Engine().review(game, seconds=AMPLE).annotated()) == notes(game)


def test_shows_a_graph_and_a_table():
    game, _ = blunders()
    game.tags["South"] = "<b>Zoë</b>\x1b"
    review = Engine().review(game, seconds=AMPLE)
    page = ElementTree.fromstring(review._repr_html_())
    marked = [each for each in review if each.mark]
    graph = ElementTree.fromstring(image_in(review._repr_html_()))
    moves, totals = page.iter("table")
    assert len(list(graph.iter(SVG + "circle"))) == len(moves) - 1 == len(marked)
    row = ["1. A??", "South (<b>Zoë</b>)", "12", "+6 to -6"]
    assert [cell.text for cell in moves[1]][:4] == row and moves[1].find("td/b").text == "B D"
    assert [cell.text for cell in totals[1]] == [row[1], "0", "0", "1", "12"]
    assert " ".join(str(review).splitlines()[2].split()).startswith(f"{' '.join(row)} B D, then b")
    assert "0 mistakes in 0 moves" in Engine().review(Game(SMALL))._repr_html_()


def test_progress_and_ctrl_c(capsys):
    Engine().review(blunders()[0], progress=True)
    assert capsys.readouterr().err.endswith("3 of 3 positions\n")
    for rules in (Kalah(6, 6), Oware()):
        assert_interrupted(lambda: Engine().review(Game.from_ogn("F", rules), seconds=1e308))  # noqa: B023


def test_bad_arguments():
    with pytest.raises(TypeError, match="game must be a Game"):
        Engine().review(Position(SMALL))
    with pytest.raises(ValueError, match="seconds must be finite"):
        Engine().review(Game(SMALL), seconds=-1)


def test_the_command(tmp_path):
    game, review = blunders()
    write_games(path := tmp_path / "club.ogn", [game, Game(Oware())])
    status, out, err = command("review", path, "--seconds", AMPLE, "--output", path)
    assert (status, err) == (0, "") and f"Game 1 of 2: South against North, *\n{review}\n" in out
    assert [notes(each) for each in read_games(path)] == [notes(review.annotated()), ({}, {}, {})]
    path.write_text("Ff *\nFF")
    status, out, err = command("review", path, "--output", path)
    assert (status, out, path.read_text()) == (2, "", "Ff *\nFF") and "game 2, line 2" in err


def test_the_command_ends_with_a_table_by_player(tmp_path):
    path = tmp_path / "club.ogn"
    path.write_text('[South "Ama"] [North "Kofi"] A a *\n[South "Kofi "] [North "Esi"] A *')
    out = command("review", path, "--rules", "Kalah(4,3)", "--seconds", AMPLE)[1]
    assert out.endswith(
        "All 2 games:\n"
        "Player  Games  Inaccuracies  Mistakes  Blunders  Seeds lost\n"
        "Ama     1      0             0         1         12\n"
        "Kofi    2      0             0         2         22\n"
        "Esi     1      0             0         0         0\n"
    )


def test_a_mistake_after_a_replay_is_shown_with_its_turn():
    assert "1. B A??" in repr(Engine().review(Game.from_ogn("1. B A", Kalah(4, 3)), seconds=10))
