"""Engine lines, variations and marks on a board."""

import random

import pytest

from awale import Game, Kalah, Oware, Position
from helpers import needs, send, shows
from samples import letters, played

needs("anywidget")

from awale.widget import Board


def movetext(game):
    return " ".join(game.ogn().split("\n\n")[1].split())


def test_a_line_becomes_one_variation_and_follows_the_game_while_they_agree():
    board = Board(Game.from_ogn("1. F f 2. B 1-0"), opponent=1)
    for line in ("F a B", "F a", "F a B b"):
        send(board, "first")
        send(board, "follow", text=line)
        assert shows(board, Game.from_ogn(line))
    assert movetext(board.game) == "1. F f (1... a 2. B b) 2. B" and board.game.result == "1-0"


def test_a_line_from_the_end_of_a_game_leaves_its_moves_alone():
    board = Board(Game.from_ogn("1. F f"), opponent=1)
    for line in ("B a", "C"):
        send(board, "last")
        send(board, "follow", text=line)
        assert shows(board, Game.from_ogn(f"F f {line}"))
    assert movetext(board.game) == "1. F f (1... f 2. B (2. C) a)"


def test_a_game_with_no_moves_takes_a_line_as_its_own():
    board = Board(Kalah())
    send(board, "follow", text="C F b")
    assert letters(board.game) == "CFb" and shows(board, board.game)


@pytest.mark.parametrize("line", ["B a B", "B <b>", "B 99"])
def test_an_illegal_line_changes_nothing(line):
    board = Board(Game.from_ogn("1. F f"))
    send(board, "follow", text=line)
    assert board._view["error"] and movetext(board.game) == "1. F f"


def test_promoting_keeps_the_position_and_every_note():
    board = Board(Game.from_ogn("1. F f {Old} (1... a 2. B (2. C! b))"))
    send(board, "jump", 6)
    for text in (
        "1. F f {Old} (1... a 2. C! (2. B) b)",
        "1. F a (1... f {Old}) 2. C! (2. B) b",
    ):
        send(board, "promote")
        assert movetext(board.game) == text and shows(board, Game.from_ogn("F a C b"))
    assert not {"promote", "delete"} & set(board._view["actions"])


def test_a_promotion_that_would_nest_too_deep_is_refused():
    game = line = played(Oware(6, 21), 0, 0)
    for _ in range(32):
        line = line.add_variation(2, [])
        for _ in range(2):
            line.push(line.legal_moves()[-1])
    game.add_variation(1, [1])
    board, before = Board(game), game.ogn()
    send(board, "jump", 3)
    send(board, "promote")
    assert "nest up to 32" in board._view["status"] and game.ogn() == before


def test_deleting_asks_only_if_the_variation_has_notes():
    board = Board(Game.from_ogn("1. F f (1... a 2. B) (1... b 2. C {Mine})"))
    send(board, "jump", 3)
    send(board, "delete")
    assert movetext(board.game) == "1. F f (1... b 2. C {Mine})" and shows(
        board, played(Oware(), 5)
    )
    send(board, "jump", 3)
    for action in ("undo", "delete", "flip", "delete"):
        send(board, action)
        assert board.game.variations
    send(board, "delete")
    assert movetext(board.game) == "1. F f"


def test_a_mark_is_set_changed_and_removed():
    board = Board(Game.from_ogn("1. F f (1... a)"))
    send(board, "jump", 3)
    for mark, text in [("!", "a!"), ("?!", "a?!"), ("<b>", "a?!"), ("?!", "a")]:
        send(board, "mark", text=mark)
        assert movetext(board.game) == f"1. F f (1... {text})"
    send(board, "first")
    send(board, "mark", text="!")
    assert not board.game.marks


def test_the_bar_gives_nothing_away_until_it_is_asked(unhurried_review):
    board = Board(Game.from_ogn("1. A a", Kalah(4, 3)), seconds=60)
    assert board._view["bar"] is None
    send(board, "review")
    send(board, "back")
    assert board._view["bar"]["lead"] == "6" and board._view["bar"]["share"] < 0.4
    board = Board(Position(Kalah(1, 3), [0, 5], [0, 1]))
    assert board._view["bar"]["lead"] == "4" and board._view["bar"]["share"] > 0.6


@pytest.mark.parametrize("seed", range(2))
def test_any_clicks_leave_the_file_with_the_games_of_the_list(seed, tmp_path):
    (path := tmp_path / "club.ogn").write_text('[Variant "Kalah pits=3"] 1. A a {Hm} *\n1. F f')
    rng, board = random.Random(seed), Board(path, seconds=0)
    texts = {"mark": "?", "follow": "A", "name": "Ama", "paste": "1. A {Pasted}"}
    for _ in range(400):
        view = board._view
        action = rng.choice([*view["actions"], *["play"] * 12, *["back"] * 3])
        more = {"place": view["place"], "rules": rng.randrange(5), "side": rng.randrange(2)}
        send(board, action, rng.randrange(4), texts.get(action, "x"), **more)
    board.close()
    entries = board._controller.shelf._entries
    kept = [each.session.game for each in entries]
    kept = kept[:2] + [game for game in kept[2:] if game.moves or game.comments]
    saved = Board(path)._controller.shelf._entries
    assert sorted(each.session.game.ogn() for each in saved) == sorted(game.ogn() for game in kept)
    assert [each.name for each in tmp_path.iterdir()] == ["club.ogn"]
