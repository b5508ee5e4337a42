"""The board's side in the kernel, driven by the messages that a browser sends."""

from datetime import date
from xml.etree import ElementTree

import pytest

import awale
from awale import Bot, Game, Kalah, Oware, Position, Side
from helpers import SVG, assert_interrupted, counts, needs, new_game, pit_elements, send, shows
from samples import letters, played, snapshot

needs("anywidget")

from awale.widget import Board


def sides(board):
    return "".join(move.side.name[0] for move in board.game.moves)


@pytest.mark.parametrize(
    "rules",
    [
        Kalah(3, 2),
        Kalah(7, 1, relay=True, ends="mover"),
        Oware(3, 2, grand_slam="forbidden", cycle="split", repeats=2),
    ],
    ids=repr,
)
def test_two_people_play_to_the_end(rules):
    game = Game(rules)
    board = awale.widget.Board(game)
    while not game.outcome:
        assert board._view["pits"] == game.legal_moves()
        assert board._view["row"] == game.position.turn
        send(board, "play", game.legal_moves()[-1])
        assert shows(board, game)
    assert board.game is game and board._view["pits"] == []
    assert set(board._view["actions"]).isdisjoint({"forward", "hint", "go", "resign"})
    assert board._view["status"].startswith(f"Game over. {str(game).splitlines()[-1]}, because")
    assert "replay" not in board._view["status"]


def test_the_engine_opens_replays_and_answers():
    board = Board(
        Position(Kalah(3), [3, 0, 1, 0], [4, 4, 4, 0]), engine_side=Side.SOUTH, seconds=60
    )
    opening = sides(board)
    assert set(opening) == {"S"} and len(opening) > 1 and "undo" not in board._view["actions"]
    assert counts(board._view["svg"][0])[board._view["row"]] == list(board.game.position.north)
    assert board._view["row"] == 0
    assert board._view["status"] == f"South played {' '.join(letters(board.game))}. North to move."
    before = snapshot(board.game)
    send(board, "play", 2)
    assert sides(board).startswith(opening + "NS")
    send(board, "undo")
    assert snapshot(board.game) == before
    send(board, "first")
    send(board, "here", board._view["chosen"], side=Side.NORTH.value)
    assert (
        snapshot(board.game)[:4] == before[:4] and board._view["pits"] == board.game.legal_moves()
    )


def test_undo_takes_back_one_move_of_a_replay():
    board = Board(Kalah(), engine_side=Side.NORTH, seconds=0.01)
    send(board, "play", 2)
    send(board, "play", 5)
    assert sides(board).startswith("SSN")
    send(board, "undo")
    assert sides(board) == "S"


def hinted(board):
    """The pit that has a ring."""
    svg = board._view["svg"][0]
    ring = ElementTree.fromstring(svg).find(f"{SVG}rect[@stroke-width='6']")
    for (_, pit), group in pit_elements(svg).items() if ring is not None else ():
        if all(group.find(SVG + "rect").get(at) == ring.get(at) for at in "xy"):
            return pit
    return None


def test_a_hint_moves_nothing_and_stays_for_its_turn():
    board = Board(Kalah(4, 3), seconds=60)
    send(board, "hint")
    assert (hinted(board), board.game.moves) == (1, [])
    assert "Hint: B D. With best play, South wins by 6." in board._view["status"]
    send(board, "play", 1)
    assert hinted(board) == 3 and "Hint: B D." in board._view["status"]
    assert "Still to play: D." in board._view["status"]
    send(board, "play", 3)
    assert hinted(board) is None and "Hint" not in board._view["status"]
    send(board, "first")
    assert hinted(board) is None
    send(board, "hint")
    assert hinted(board) == 1


def test_stepping_and_a_new_game_keep_a_record():
    record = Game.from_ogn("FfBeBc")
    board, before = Board(record), snapshot(record)
    for action, count, place in [
        ("back", 5, "Move 3 of 3"),
        ("first", 0, "Start of the game"),
        ("back", 0, "Start of the game"),
        ("forward", 1, "Move 1 of 3"),
    ]:
        send(board, action)
        assert shows(board, played(Oware(), *[m.pit for m in record.moves[:count]]))
        assert board._view["status"].startswith(place)
        send(board, "undo")
    send(board, "last")
    assert board._view["pits"] == record.legal_moves()
    new_game(board)
    assert board.game.moves == [] and snapshot(record) == before


def test_a_double_click_and_clicks_while_the_engine_thinks():
    board, views = Board(Oware(), engine_side=Side.NORTH, seconds=0.01), []
    board.observe(lambda change: views.append(change.new), "_view")
    first = send(board, "play", 0)
    thinking = views[0]
    assert thinking["busy"] and thinking["pits"] == []
    for revision in (first["revision"], thinking["revision"]):
        board._handle_custom_msg({"action": "play", "index": 1, "revision": revision}, [])
    assert sides(board) == "SN"


@pytest.mark.parametrize(
    "message",
    [None, [], "play", {}, {"action": "play", "index": 0}, {"action": "undo", "revision": True}]
    + [{"action": "play", "index": pit, "revision": 1} for pit in (None, "0", 0.0, True, [])]
    + [{"action": action, "revision": 1} for action in (None, [], {}, "close")]
    + [{"action": "upload", "revision": 1, "path": "club.ogn"}]
    + [{"action": "name", "index": 0, "revision": 1, "text": text} for text in ("\0", "\ud800", 7)],
    ids=ascii,
)
def test_a_malformed_message_gets_an_error_and_changes_nothing(message):
    board, answers = Board(played(Kalah(), 2)), []
    before, board.send = (board.game.ogn(), board._view), answers.append
    board._receive(board, message, [])
    assert (board.game.ogn(), board._view) == before and answers[0]["error"].startswith("Refused")


@pytest.mark.parametrize("action", ["play", "jump", "choose", "pick", "name", "new", "here"])
@pytest.mark.parametrize("index", [-1, 99])
def test_a_message_for_something_that_the_view_lacks_changes_nothing(action, index):
    board = Board(played(Kalah(), 2))
    before = board.game.ogn(), board._view
    send(board, action, index, rules=0, side=0)
    assert (board.game.ogn(), board._view) == before


def test_follows_a_move_made_in_a_cell():
    board = Board(Oware())
    board.game.push(0)
    send(board, "play", 1)
    assert sides(board) == "S" and shows(board, board.game)
    send(board, "back")
    board.game.push(0)
    board._repr_mimebundle_()
    assert shows(board, board.game)
    board.game.tags["South"] = "Ada"
    board._repr_mimebundle_()
    assert board._view["names"] == ["Ada", ""]


def assert_waits_then_moves(board):
    assert sides(board) == "S" and board._view["pits"] == []
    send(board, "play", 1)
    assert sides(board) == "S"
    send(board, "go")
    assert sides(board) == "SN" and "go" not in board._view["actions"]


@pytest.mark.parametrize("action", ["undo", "play", None])
def test_the_engine_does_not_put_back_a_popped_move(action):
    board = Board(Oware(), engine_side=Side.NORTH, seconds=0.01)
    send(board, "play", 0)
    board.game.pop()
    board._handle_custom_msg(None, [])
    send(board, action or "watch", 1)
    board._repr_mimebundle_()
    assert_waits_then_moves(board)


def test_the_game_goes_on_after_an_interrupt():
    board = Board(Oware(), engine_side=Side.NORTH, seconds=10**6)
    assert_interrupted(lambda: send(board, "play", 0), after=1)
    board._controller.session.seconds = 0.01
    assert_waits_then_moves(board)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("game", 4, TypeError),
        ("engine_side", "north", TypeError),
        ("engine_side", 2, ValueError),
        ("opponent", 9, ValueError),
        ("opponent", "3", TypeError),
        ("opponent", True, TypeError),
        ("seconds", -1, ValueError),
        ("seconds", "1", TypeError),
        ("seconds", None, TypeError),
    ],
)
def test_bad_arguments(name, value, error):
    with pytest.raises(error, match=name):
        Board(**{"game": Kalah(), name: value})


def test_a_move_after_a_result_is_a_variation():
    board = Board(Game.from_ogn("1. F 1-0"), engine_side=Side.NORTH, seconds=0)
    assert "South wins" in board._view["status"] and "go" not in board._view["actions"]
    send(board, "play", 0)
    assert (movetext(board.game), board.game.result) == ("1. F (1. F a)", "1-0")
    board = Board(Game.from_ogn('[Result "1-0"]'))
    send(board, "play", 0)
    assert (board.game.moves, board.game.result) == ([], "1-0") and board._view["error"]


def test_undo_asks_before_it_drops_a_result_unless_that_is_new():
    board = Board(Game.from_ogn("1. F f 1-0"))
    for action, result in [("undo", "1-0"), ("undo", "*"), ("resign", "0-1"), ("undo", "*")]:
        send(board, action)
        assert (sides(board), board.game.result) == ("SN", result)


def listed(words):
    """The move list as a record's text."""
    texts, number = [], None
    for word in words:
        if "move" in word:
            label = f"{word['number']}{'...' if word['side'] else '.'} "
            texts.append(label * (word["number"] != number) + word["move"] + word["mark"])
            number = word["number"]
        elif "variation" in word:
            texts.append(f"({listed(word['variation'])})")
            number = None
        else:
            texts.append(f"{{{word['comment']}}}")
    return " ".join(texts)


def movetext(game):
    return " ".join(game.ogn().split("\n\n")[1].split())


def test_the_move_list_is_the_record_and_leads_into_variations():
    text = "{First} 1. C+1! F+1 {<b>$} (1. A (1. B) a) b+1 (1... a) 1... a 2. A"
    board = Board(Game.from_ogn(text, Kalah()))
    assert listed(board._view["words"]) == text.replace(") a)", ") 1... a)").replace(
        ") b+1", ") 1... b+1"
    )
    send(board, "jump", 2)
    assert shows(board, played(Kalah(), 2, 5))
    send(board, "jump", 7)
    assert shows(board, played(Kalah(), 2, 1))
    assert board._view["status"].startswith("Variation, move 1.")
    send(board, "back")
    assert board._view["index"] == 1 and shows(board, played(Kalah(), 2))


def test_a_move_while_looking_back_starts_a_variation_and_loses_nothing():
    game = Game.from_ogn("1. F f {Good} 2. B 1-0")
    board, before = Board(game, opponent=1), snapshot(game)
    send(board, "first")
    for pit in (5, 0, 1):
        send(board, "play", pit)
    send(board, "back")
    send(board, "play", 2)
    assert movetext(game) == "1. F f {Good} (1... a 2. B (2. C)) 2. B" and snapshot(game) == before
    send(board, "undo")
    send(board, "jump", 1)
    send(board, "play", 0)
    send(board, "forward")
    assert movetext(game) == "1. F f {Good} (1... a 2. B) 2. B"
    for _ in range(2):
        send(board, "undo")
    assert movetext(game) == "1. F f {Good} 2. B" and board._view["index"] == 1


def test_a_variation_ends_when_it_repeats_the_game_before_it():
    head = '[Variant "Oware pits=3 end_at_majority=false"][FEN "0-0-0-0-0-3-5-7-N"]'
    board, whole = Board(Game.from_ogn(head + "cCaBbCaAb")), Game.from_ogn(head + "cCaBbCaAc")
    send(board, "back")
    send(board, "play", 2)
    assert board.game.variations[9][0].outcome == whole.outcome
    assert whole.outcome.reason == "repetition" and shows(board, whole)


def test_variations_stop_where_a_record_could_not_hold_them():
    board = Board(played(Oware(6, 21), 0))
    for _ in range(40):
        send(board, "play", board._view["pits"][0])
        send(board, "back")
        send(board, "play", board._view["pits"][-1])
        if "nest up to 32" in board._view["status"]:
            break
    assert "nest up to 32" in board._view["status"] and board.game.ogn().count("(") == 32


def test_undo_asks_before_it_drops_a_note():
    board = Board(Game.from_ogn("1. F f {Good}"))
    for action in ("undo", "flip", "undo"):
        send(board, action)
    assert sides(board) == "SN" and "Press it again" in board._view["status"]
    send(board, "undo")
    assert sides(board) == "S"


def test_notes_that_cannot_be_written_are_named_and_left_alone():
    game = played(Kalah(), 0, 0)
    game.variations[1] = [game]
    board = Board(game)
    send(board, "back")
    assert "cannot be written" in board._view["status"] and "save" not in board._view["actions"]
    assert board._view["pits"] == [] and listed(board._view["words"]) == "1. A a"


def test_a_review_fills_the_graph_and_changes_no_note(unhurried_review):
    board = Board(Game.from_ogn("1. A a 2. C", Kalah(4, 3)), seconds=60)
    send(board, "review")
    assert board._view["graph"][0].count("data-move") == 4 and not board.game.marks
    assert listed(board._view["words"]) == "1. A?? a?? 2. C+1"
    send(board, "jump", 1)
    assert "That loses 12; B was better. With best play, North wins by 6." in board._view["status"]
    send(board, "last")
    send(board, "undo")
    assert board._view["graph"] is None


def test_the_level_flipping_resigning_saving_and_a_new_game():
    board = Board(Oware())
    board.game.tags.update(South="Ama", Event="Club")
    board._repr_mimebundle_()
    send(board, "choose", 2)
    send(board, "play", 0)
    assert sides(board) == "SN" and board.game.tags["North"] == "level 2"
    send(board, "flip")
    assert counts(board._view["svg"][0])[0] == list(board.game.position.north)
    send(board, "resign")
    send(board, "choose", 5)
    record = Game.from_ogn(board._view["record"])
    assert (record.moves, record.result, record.tags["North"]) == (
        board.game.moves,
        "0-1",
        "level 2",
    )
    new_game(board)
    assert board.game.tags == {"South": "Ama", "Date": f"{date.today():%Y.%m.%d}"}
    send(board, "choose", 0)
    send(board, "play", 0)
    assert sides(board) == "S" and board._view["pits"]


def test_an_opponent_is_a_level_a_bot_or_a_function():
    def meddler(game):
        game.push(0)
        return "b"

    for opponent, name in [(3, "level 3"), (Bot(2, seed=1), "level 2"), (meddler, "meddler")]:
        board = Board(Oware(), opponent=opponent)
        send(board, "play", 0)
        assert sides(board) == "SN" and board.game.tags == {"North": name}
    assert sides(Board(Oware(), engine_side=Side.SOUTH, opponent=meddler)) == "S"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: 9, "cannot play pit 9"),
        (lambda: None, "None"),
    ],
)
def test_a_faulty_opponent_is_named_and_changes_nothing(fault, message):
    answers = [lambda: 0, fault]
    board = Board(Oware(), opponent=lambda game: answers.pop()())
    send(board, "play", 0)
    assert message in board._view["status"]
    assert_waits_then_moves(board)


def test_a_finished_game_has_no_forecast():
    board = Board(Game.from_ogn("A", Kalah(1, 3)))
    send(board, "review")
    assert board.game.outcome and not {"about", "best"} & set(board._view["status"].split())


def test_two_players_of_oware_agree_to_end_with_their_own_rows():
    start = Position(Oware(), [0, 1, 0, 0, 0, 0, 23], [2, 0, 0, 1, 0, 1, 20])
    board = Board(start)
    send(board, "play", 1)
    send(board, "agree")
    assert "for a score of 24-24. Draw." in board._view["status"]
    record = Game.from_ogn(board._view["record"])
    assert (record.tags["Result"], record.result, letters(record)) == ("24-24", "1/2-1/2", "B")
    assert "agree" not in board._view["actions"]
    send(board, "undo")
    assert (board.game.result, letters(board.game)) == ("*", "B")
    for other in (Board(Kalah()), Board(start, opponent=1)):
        send(other, "agree")
        assert other.game.result == "*" and "agree" not in other._view["actions"]


def test_a_saved_notebook_keeps_a_picture():
    board = Board(played(Kalah(), 2))
    data, _ = board._repr_mimebundle_()
    assert (data["image/svg+xml"], data["text/plain"]) == (board.game.svg(), str(board.game))


def test_only_a_step_forward_has_an_animation():
    board = Board(played(Kalah(), 2, 0))
    for action, has_animation in [
        ("first", False),
        ("forward", True),
        ("flip", False),
        ("back", False),
    ]:
        send(board, action)
        assert bool(board._view["animation"]) == has_animation


def change_while_busy(board, change):
    """Runs `change` once, as a cell on another thread would while the board is busy."""
    changes = [change]
    board.observe(lambda event: event.new["busy"] and changes and changes.pop()(), "_view")


CHANGES = {
    "pop": lambda game: game.pop(),
    "another move": lambda game: (game.pop(), game.push(1)),
    "push": lambda game: game.push(1),
    "result": lambda game: game.tags.update(Result="1-0"),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("fails", [False, True])
def test_an_answer_is_dropped_if_a_cell_changes_the_game_meanwhile(change, fails):
    def opponent(game):
        CHANGES[change](board.game)
        return 1 // 0 if fails else 2

    board, expected = Board(Oware(), opponent=opponent), played(Oware(), 0)
    send(board, "play", 0)
    CHANGES[change](expected)
    assert snapshot(board.game) == snapshot(expected)
    assert not (board._view["busy"] or board._view["error"])
    assert counts(board._view["svg"][0]) == counts(expected.svg())


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("action", ["hint", "review"])
def test_advice_is_dropped_if_a_cell_changes_the_game_meanwhile(action, change):
    board = Board(played(Oware(), 0), seconds=0)
    change_while_busy(board, lambda: CHANGES[change](board.game))
    send(board, action)
    assert (hinted(board), board._view["graph"], board._view["busy"]) == (None, None, False)
    assert shows(board, board.game) and "review" not in board._view["status"]


def test_an_interrupt_gets_through_although_a_cell_changed_the_game():
    def opponent(game):
        board.game.pop()
        raise KeyboardInterrupt

    board = Board(Oware(), opponent=opponent)
    with pytest.raises(KeyboardInterrupt):
        send(board, "play", 0)
    assert counts(board._view["svg"][0]) == counts(Game(Oware()).svg())


def test_a_note_from_a_cell_does_not_cost_the_opponent_its_move():
    board = Board(Oware(), opponent=1)
    change_while_busy(board, lambda: board.game.comments.update({1: "Bold"}))
    send(board, "play", 0)
    assert (sides(board), board.game.comments) == ("SN", {1: "Bold"})


def test_a_hint_is_not_kept_for_the_same_position_after_other_moves():
    board = Board(Position(Oware(2, repeats=2), [0, 1, 3], [0, 1, 3]), seconds=0)
    send(board, "hint")
    for pit in (1, 1, 0, 0):
        board.game.push(pit)
    board._repr_mimebundle_()
    assert board.game.position == board.game.start and hinted(board) is None
