"""A result that was read is kept, even where the board tells another."""

import copy
import pickle

import pytest

from awale import Engine, Game, Kalah
from helpers import texts

# It ends 24-24, by repetition.
DRAWN = "EeBcEfDaAbBfEcCcFeDcBaDdCeFfFbEfFdDeAfFdEaAcDeFdAeBfBaEbCcAdDeFf"
# South's only move ends it 1-1.
TINY = '[Variant "Kalah pits=1 seeds=1"]'


@pytest.mark.parametrize(
    ("text", "result", "tag", "last_word"),
    [
        (f'[Result "23-25"] {DRAWN} 23-25', "0-1", "23-25", "23-25"),
        (f"{DRAWN} 23-25", "0-1", "23-25", "23-25"),
        (f'[Result "1/2-1/2"] {DRAWN} 24-24', "1/2-1/2", "1/2-1/2", "24-24"),
        (f'[Result "24-24"] {DRAWN} 1/2-1/2', "1/2-1/2", "24-24", "1/2-1/2"),
        (f'[Result "*"] {DRAWN} *', "1/2-1/2", "24-24", "24-24"),
        (f'{TINY}[Result "0-1 (forfeit)"] 1. A', "0-1", "0-1 (forfeit)", "A+1"),
        (f'{TINY}[Result "1-0"] 1. A 1-1', "1-0", "1-0", "{1-1}"),
        (f'{TINY}[Result "void"] 1. A', "1/2-1/2", "void", "A+1"),
        ('[Result "1-0"] 1. F f 25-23', "1-0", "1-0", "25-23"),
        ('[Result "on time"] 1. F f 0-1', "0-1", "on time", "0-1"),
    ],
)
def test_is_written_back_however_the_game_is_kept(text, result, tag, last_word):
    game = Game.from_ogn(text)
    record = game.ogn()
    assert f'[Result "{tag}"]' in record and record.split()[-1] == last_word
    copies = [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]
    for same in [game, Game.from_ogn(record), *copies]:
        assert (same.result, same.ogn()) == (result, record)
    assert f'[Result "{tag}"]' in Engine().review(game, seconds=0).annotated().ogn()


def test_the_outcome_is_still_the_rules_verdict():
    game = Game.from_ogn(f"{DRAWN} 23-25")
    assert (game.outcome.winner, game.outcome.scores) == (None, (24, 24))
    assert str(game).endswith("North wins as recorded")
    assert "North wins as recorded" in texts(game.svg())


def test_a_push_or_a_pop_drops_it():
    game = Game.from_ogn(f"{DRAWN} 23-25")
    move = game.pop()
    assert (game.result, game.tags) == ("*", {})
    game.push(move.pit)
    assert game.ogn() == Game.from_ogn(DRAWN).ogn()
    resigned = Game.from_ogn('[Result "1-0"] F f 25-23')
    resigned.push("B")
    assert resigned.ogn() == Game.from_ogn("F f B").ogn()


def test_a_failed_push_or_pop_keeps_it():
    game = Game.from_ogn('[Result "1-0"]')
    with pytest.raises(IndexError):
        game.pop()
    with pytest.raises(ValueError, match="the pits are"):
        game.push(9)
    assert game.result == "1-0"


def test_the_tag_may_be_corrected():
    game = Game.from_ogn(f"{DRAWN} 23-25")
    game.tags["Result"] = "1-0"
    assert game.result == "1-0" and "23-25" not in game.ogn()
    del game.tags["Result"]
    assert game.ogn() == Game.from_ogn(DRAWN).ogn()


def test_a_finished_game_that_was_read_may_be_forfeited():
    game = Game.from_ogn(f"{DRAWN} 24-24")
    game.tags["Result"] = "0-1"
    assert game.result == Game.from_ogn(game.ogn()).result == "0-1"


def test_a_tag_that_a_program_sets_lasts_until_the_rules_end_the_game():
    game = Game(Kalah(2, 1))
    game.tags["Result"] = "0-1"
    game.push(1)
    assert game.result == "0-1"
    game.push(0)
    assert (game.result, game.outcome.scores) == ("1-0", (3, 1))


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        (DRAWN, "The game is over: the position repeated\nDraw 24-24"),
        (f"{TINY} A", "The game is over: a row is empty\nDraw 1-1"),
    ],
)
def test_print_says_why_the_game_ended(text, ending):
    assert str(Game.from_ogn(text)).endswith(ending)


def test_a_result_that_is_set_after_a_push_stays_though_it_equals_the_one_read():
    game = Game.from_ogn('[Result "1-0"] F f')
    tags = game.tags
    game.push(1)
    tags["Result"] = "1-0"
    assert game.result == "1-0"
