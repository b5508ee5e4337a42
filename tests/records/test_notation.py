import io
import random
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from awale import Game, IllegalMoveError, Kalah, Oware, Position, Side, read_games
from helpers import texts
from samples import games, letters, notes, played, random_game, snapshot

OPENING = played(Oware(), 5, 5, 1, 4, 1, 2)
RECORD = """\
[Variant "Oware Abapa pits=3 seeds=2"]
[Event "The \\"Open\\" C:\\\\"]
[Site "?"]
[Date "?"]
[Round "?"]
[South "Zoë"]
[North "?"]
[Result "9-3"]
[FEN "0-0-1-1-1-1-6-2-N"]
[Clock "5"]

1... c 2. C+3 9-3
"""


def test_fen():
    assert Position(Kalah()).fen() == "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S"
    position = Position(Kalah(2), [1, 2, 5], [3, 4, 6], Side.NORTH)
    assert position.fen() == "1-2-3-4-5-6-N"
    assert Position.from_fen("\ufeff 1-2-3-4-5-6-N\r\n", Kalah(2)) == position


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1-2-3-4-5-S", "needs 7 fields .* has 6"),
        ("1-2-x-4-5-6-S", 'field 3 .* not "x"'),
        ("1-2--4-5-6-S", 'field 3 .* not ""'),
        ("1-2-3-4-5-256-S", 'field 6 .* not "256"'),
        ("1-2-3-4-5-250-S", "265 seeds"),
        ("1S,1/3 0 0 S 1", 'row "3" must have 2 pits'),
        ("2/2 0 S", "needs the rows, two scores and S or N"),
        ("2/1S,xS 0 0 S", 'field 1 .* not "x"'),
        ("1-2-3-4-5-6-W", 'S or N, not "W"'),
    ],
)
def test_bad_fen(text, message):
    with pytest.raises(ValueError, match=message):
        Position.from_fen(text, Kalah(2))


def test_writes_the_format():
    game = played(Position.from_fen("0-0-1-1-1-1-6-2-N", Oware(3, 2, end_at_majority=True)), 2, 2)
    game.tags = {"Clock": "5", "South": "Zoë", "Event": 'The "Open" C:\\'}
    assert game.ogn() == RECORD
    assert snapshot(Game.from_ogn(RECORD)) == snapshot(game)


def test_a_replay_stays_under_its_number():
    lines = played(Kalah(capture="empty"), 2, 5, 1, 0, 0).ogn().splitlines()
    assert lines[0] == '[Variant "Kalah capture=empty"]' and lines[7] == '[Result "*"]'
    assert lines[-1] == "1. C+1 F+1 b+1 a 2. A"


tag_values = st.text(st.characters(codec="utf-8", exclude_characters="\r\0")) | st.text(
    '\\" é]{\n', min_size=60
)


@given(games(), st.dictionaries(st.sampled_from(["Event", "North", "X_1", "é" * 65]), tag_values))
def test_round_trips(game, tags):
    game.tags.update({name: value for name, value in tags.items() if value != "?"})
    assert Position.from_fen(game.position.fen(), game.start.rules) == game.position
    text = game.ogn()
    assert max(map(len, text.rpartition('"]')[2].split("\n"))) < 80
    assert snapshot(Game.from_ogn(text)) == snapshot(game)
    assert Game.from_ogn(text.encode(), game.start.rules).ogn() == text


@pytest.mark.parametrize(
    "text",
    [
        "FfBeBc",
        "1. F f\n1. B e\n1. B c",
        "1.F f 2.B e\r3.B c *",
        "1 F f 2 B e 3 B c",
        "21 F f 22 B e 23 B c",
        "1 F 2 f 3 B 4 e 5 B 6 c",
        "1. F f 2. B e 3. B c 4. 5.",
        "7. F+0 7... f 1 B+0 e\r\n. B c {resigns}",
        '{first} [Variant "oware"] {) [Event "x"]}\n[Result "*"] F{a (b}f (B (C {)} d) e) BeBc',
        "\ufeffF\xa0f B\te\n\n\nB c\n",
        "% (exported {\n1. F f; 2. A a (\n%\n2. B e 3. B c *\n\x1a",
    ],
)
def test_reads_records_as_people_keep_them(text):
    assert snapshot(Game.from_ogn(text)) == snapshot(OPENING)


@pytest.mark.parametrize(
    "text", ["1 C F b a 2 A", "1. C F b a 2 A", "1 . C +1 F 1 ... b a 2. A", "1 C 2 F 3 b 4 a 5 A"]
)
def test_bare_move_numbers_among_replays(text):
    assert snapshot(Game.from_ogn(text, Kalah())) == snapshot(played(Kalah(), 2, 5, 1, 0, 0))


@pytest.mark.parametrize(
    ("rules", "text", "word"),
    [
        (Oware(), "1. 64 64 2. 21 32", "64"),
        (Oware(), "3 6 2 1", "3"),
        (Oware(), "1", "1"),
        (Oware(), "1.64 2.21", "1.64"),
        (Oware(), "3,6,2,1", "3,6,2,1"),
        (Oware(), "3. 6. 2. 1.", "3."),
        (Oware(), "1. 3-6 2. 4-1", "3-6"),
        (Oware(), "1. F f 2", "2"),
        (Oware(), "1. F f 2. 2 5 3. B c", "2"),
        (Oware(), "1. F f 25 B c", "25"),
        (Oware(), "F f 05 B c", "05"),
        (Oware(), "F f 2 5 0-48", "2"),
        (Oware(), "1. F f 2. 3-6", "3-6"),
        (Oware(), "1. F f 2. 6. B e", "6."),
        (Oware(), "1. +6 +4", r"\+6"),
        (Kalah(), "C 2 F", "2"),
        (Kalah(), "3 F b", "3"),
        (Kalah(), "1. 1 F b", "1"),
        (Kalah(), "1. F 2 a", "2"),
        (Kalah(), "3-6", "3-6"),
        (Kalah(), '[Event "x"] 3-6', "3-6"),
        (Kalah(6, 6), "1-2 10 3 12", "1-2"),
    ],
)
def test_numbers_that_could_be_moves_are_refused(rules, text, word):
    with pytest.raises(ValueError, match=f'^line 2: "{word}" is not a move; moves are letters'):
        Game.from_ogn("\n" + text, rules)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_accents(encoding):
    assert Game.from_ogn(RECORD.encode(encoding)).tags["South"] == "Zoë"


def test_one_invalid_byte_is_refused_and_garbles_nothing():
    data = '[South "Ɔsɛi \ufffd"]\r\n\r'.encode() + '[North "Zoë"]'.encode("cp1252")
    with pytest.raises(ValueError, match=r"^line 3: the text is not valid UTF-8; save it as UTF-8"):
        Game.from_ogn(data)


def test_play_after_a_majority_opens_whole():
    start = Position(Oware(3, end_at_majority=False), [1, 0, 1, 6], [1, 1, 1, 2])
    game = played(start, 2, 1, 0)
    text = game.ogn().replace(" end_at_majority=false", "")
    assert snapshot(Game.from_ogn(text)) == snapshot(game)
    assert Game.from_ogn(text[: text.index(" b")]).outcome.reason == "majority"
    assert Game.from_ogn(text[: text.index(" b")], start.rules).outcome is None


def test_results():
    assert Game.from_ogn(agreed := RECORD.replace("9-3", "8-2")).ogn() == agreed
    for resigned in ('[Result "0-48"] Ff', "Ff 0-48", "1. F f 5. 0-48", '[Event "x"] 1. 0-48'):
        assert '[Result "0-48"]' in Game.from_ogn(resigned).ogn()
    reopened = Game.from_ogn(RECORD)
    reopened.pop()
    assert '[Result "*"]' in reopened.ogn()


@pytest.mark.parametrize(
    ("text", "result", "status"),
    [
        ("F f", "*", "South to move"),
        ('[Result "adjourned"] F f', "*", "South to move"),
        ('[Result "inf-1"] F f', "*", "South to move"),
        ('[Result "?"] F f 0-1', "0-1", "North wins"),
        ("F f 0-0", "*", "South to move"),
        ("F f 1-0", "1-0", "South wins"),
        ("F 11\N{EN DASH}37", "0-1", "North wins"),
        ("F f 1/2-1/2", "1/2-1/2", "Draw"),
        ('[Result "½-½"] F f', "1/2-1/2", "Draw"),
        ("F f 24-24.", "1/2-1/2", "Draw"),
        ('[Variant "Kalah pits=2"][FEN "2-2-2-2-13-27-S"]', "0-1", "North wins"),
        ('[Variant "Kalah pits=2"][FEN "2-2-2-2-16-24-S"]', "*", "South to move"),
        ('[Variant "Kalah pits=2"][FEN "2-2-2-2-13-27-S"] 1-0', "1-0", "South wins"),
        (RECORD.replace("9-3", "0-1"), "0-1", "North wins as recorded"),
        (RECORD.replace("9-3", "1-0"), "1-0", "South wins 9-3"),
    ],
)
def test_the_result_is_the_records_or_the_outcomes_or_a_majoritys(text, result, status):
    game = Game.from_ogn(text)
    assert game.result == Game.from_ogn(game.ogn()).result == result
    assert str(game).endswith(status) and repr(game).endswith(f": {status}>")
    assert status in texts(game.svg())
    assert ("to move" in game.svg()) == (not game.outcome and (result == "*" or not game.tags))


@pytest.mark.parametrize(
    ("text", "tag", "comments"),
    [
        ('[Result "30-18"] F 1-0', "30-18", {}),
        ('[Result "1-0"] F 0-1', "1-0", {1: "0-1"}),
        ('[Result "on time"] F 0-1', "on time", {}),
        ("F 25-23 1-0", "25-23", {1: "1-0"}),
    ],
)
def test_a_second_result_is_not_lost(text, tag, comments):
    game = Game.from_ogn(text)
    assert (game.tags, game.comments) == ({"Result": tag}, comments)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ('[Annotator "Ama"]\n[Annotator "Kofi"]', {"Annotator": "Ama; Kofi"}),
        ('[Annotator "Ama"]\n\n[Annotator "Kofi"]', {"Annotator": "Ama; Kofi"}),
        ('[Event "a"]\n[Event "b"][Variant "Kalah"][Event "?"]', {"Event": "a; b"}),
        ('[south "Ama"]\n[RESULT "0-1"]', {"South": "Ama", "Result": "0-1"}),
        ('[P1 "ama"]\n[P2 "kofi"]', {"South": "ama", "North": "kofi"}),
        ('[South "?"][North "Kofi"][P1 "Ama"][north "Kofi"]', {"South": "Ama", "North": "Kofi"}),
        (
            '[Event "a"][South "Ama"][Event "b"][Site "x"][Site "y"]',
            {"Event": "a; b", "South": "Ama", "Site": "x; y"},
        ),
        ('[South "Ama"][P1 "ama99"]', {"South": "Ama", "P1": "ama99"}),
        ('[Time-Control "5"][club:id "7"]', {"Time-Control": "5", "club:id": "7"}),
        ('[South “Ama”] [North „K. "Kofi"“ ]', {"South": "Ama", "North": 'K. "Kofi"'}),
    ],
)
def test_tags_as_people_write_them(text, tags):
    record = f'[variant "Kalah"]\n{text}\n\n1. F a 2. B *'
    for game in (Game.from_ogn(record), *read_games(io.StringIO(record))):
        assert (game.start.rules, letters(game), game.tags) == (Kalah(), "FaB", tags)
        assert Game.from_ogn(game.ogn()).tags == tags


@pytest.mark.parametrize(
    "text",
    [
        "[kalah|0,0,1,0,2,0,20,1,0,0,3,0,0,21|t|i|n]",
        "1-0",
        "10-12 3",
        "(setq)",
        "; x",
        "% x",
        "...",
    ],
)
def test_other_programs_texts_are_no_games(text):
    message = "has no move and no tag; moves are letters"
    with pytest.raises(ValueError, match=message):
        Game.from_ogn(text, Kalah())
    with pytest.raises(ValueError, match=message):
        list(read_games(io.StringIO(text), Kalah()))


def test_a_majority_is_written_as_its_score():
    game = Game(Position.from_fen("2-2-2-2-13-27-S", Kalah(2)))
    assert game.outcome is None and '[Result "13-27"]' in game.ogn()
    assert snapshot(Game.from_ogn(game.ogn())) == snapshot(game)


def test_a_tag_of_any_length_stays_on_its_line():
    game = Game(Oware())
    game.tags["Event"] = "x" * 2**20
    assert f'\n[Event "{"x" * 2**20}"]\n' in game.ogn()
    assert Game.from_ogn(game.ogn()).tags == game.tags


def test_auales_records():
    game = Game.from_ogn('[Event "Fol\\\nded"]\n[Site "Two\nlines"]\n\n1. f F 2. b 1/2-1/2')
    assert game.tags == {"Event": "Folded", "Site": "Two\nlines", "Result": "1/2-1/2"}
    assert (game.start, letters(game)) == (Position(Oware(), turn=Side.NORTH), "fFb")


def test_playstrategys_records():
    assert letters(Game.from_ogn('[Variant "Oware"]\n\n1. d1e2 c2b1')) == "Dd"
    position = Position.from_fen("3,2S,1S,2S/1S,3,2S,3S 20 17 S 50", Oware())
    assert position.fen() == "1-0-0-0-2-3-2-1-2-0-0-0-20-17-S"
    assert Position.from_fen("5,1S/2S,5 26 22 N 60", Oware()).fen().endswith("-0-0-26-22-N")
    # Twelve seeds skip the pit that they came from.
    assert letters(Game.from_ogn('[FEN "1S,5/12S,5 17 18 S 9"] a1b1')) == "A"


def test_play_after_a_repetition_opens_with_the_least_repeats():
    head = '[Variant "Oware pits=2"][FEN "0-1-0-1-3-3-S"]'
    for moves, repeats in [("BbAa", 1), ("BbAaB", 2), ("BbAa" * 2, 2), ("BbAa" * 2 + "B", 3)]:
        game = Game.from_ogn(head + moves)
        assert (letters(game), game.start.rules) == (moves, Oware(2, repeats=repeats))
        assert Game.from_ogn(head + moves, game.start.rules).start == game.start


@pytest.mark.parametrize("hyphen", ["-", "\N{EN DASH}", "-\n"])
def test_a_wikis_record(hyphen):
    game = random_game(random.Random(4), Position(Kalah(), turn=Side.NORTH))
    turns = [list(turn) for _, turn in groupby(game.moves, lambda move: move.side)]
    words = [
        hyphen.join(move.letter for move in turn) + f"(+{sum(move.captured for move in turn)})"
        for turn in turns
    ]
    rounds = [" ".join(words[at : at + 2]) for at in range(0, len(words), 2)]
    text = "\n".join(f"{number}. {moves}" for number, moves in enumerate(rounds, 1)) + "."
    read = Game.from_ogn(text, Kalah())
    assert hyphen in text and (snapshot(read), notes(read)) == (snapshot(game), ({}, {}, {}))


def test_moves_by_their_letters():
    game = Game(Kalah(7))
    assert [game.push(letter).letter for letter in "dGg"] == ["D", "G", "g"]
    assert game.position == Position(Kalah(7)).play("D").play("g").play(6)
    for play in (game.push, game.position.play):
        with pytest.raises(IllegalMoveError, match=r"pit [Hh]: the pits are [Aa] to [Gg]"):
            play("H")
        for text in ("", "AB", "3", "é"):
            with pytest.raises(TypeError, match="pit must be an integer or one letter"):
                play(text)


def test_g_is_a_move_only_on_seven_pits():
    game = played(Oware(7, repeats=2), 6, 6)
    assert game.ogn().splitlines()[-1] == "1. G g"
    for read in (Game.from_ogn(game.ogn()), Game.from_ogn("Gg", game.start.rules)):
        assert snapshot(read) == snapshot(game)
    with pytest.raises(ValueError, match='"bag" is not a move'):
        Game.from_ogn("F bag")
    with pytest.raises(ValueError, match='"H" is not a move'):
        Game.from_ogn("H", Oware(7))


def test_rules_stand_in_for_the_variant():
    assert Game.from_ogn('[variant "Kalah"] CF').start.rules == Kalah()
    assert Game.from_ogn("CF", Kalah()).position == played(Kalah(), 2, 5).position
    with pytest.raises(ValueError, match=r"line 1: the Variant is Oware.* but rules is Kalah"):
        Game.from_ogn(RECORD, Kalah())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A\na\r\nA", "line 3: A is illegal .* it is empty"),
        ("F\nF", "line 2: F is South's, but North is to move"),
        ("{\n\n} F f draw", 'line 3: "draw" is not a move'),
        ("F f G", '"G" is not a move'),
        ("F f 2B", '"2B" is not a move'),
        ("F f) B", r'"f\)" is not a move'),
        ("F\n{f", "line 2: a {comment} is never closed"),
        ("F ((f) B", r"\(variation\) is never closed"),
        ('F f\n[Event "Two"]', "line 2: .* second game"),
        ("F f *\nB e", "line 2: a second game"),
        ("1. F f 2. B e\n1. A b", "line 2: .* second game"),
        ("Ed\n1. F f", "line 2: move 1 follows other moves"),
        ("{\ufffd}\r\nF\r\ud800", "line 3: the text is not valid Unicode"),
        ("F\n\ud800", "line 2: the text is not valid Unicode"),
        ('[Event "One"]\n[Event "Two"]', "line 2: .* second game"),
        ('\n[Event "One]\nF', "line 2: a tag is"),
        ('[Variant "Chess"]', 'line 1: the game must be .* not "Chess"'),
        ('[Variant "Oware capture=none"]', '"capture=none"'),
        ('[Variant "Kalah relay=yes"]', 'line 1: relay must be true or false, not "yes"'),
        ('[Variant "Oware repeats=0"]', "line 1: repeats must be from 1 to 100, not 0"),
        ('[Variant "Oware cycle=split cycle=sweep"]', "cycle is set to both split and sweep"),
        ('[Variant "Kalah pits=9"]', "line 1: pits must be"),
        ('[Variant "Kalah"] 1. C a', "South is to move, having earned a replay$"),
        ('[Variant "Kalah"] 1. C C', "C is illegal after 1 sowing: "),
        ('\n[FEN "4-4-S"]', "line 2: a FEN"),
        ('[Variant "Kalah pits=1 seeds=1"] A\nA', "line 2: .* the game is over.* ends=mover"),
        pytest.param(
            '[Variant "Oware pits=2"][FEN "0-1-0-1-3-3-S"]' + "BbAa" * 101,
            "after 400 sowings: .* over; a position came back too often",
            id="endless",
        ),
        ("[Event Open]\nF", "line 1: a tag is"),
        ('[South “Zoë]\n[North "Ama"] F', "line 1: a tag is"),
        ('[Variant "Kalah"]\n[variant "Oware"] F', 'line 2: the Variant tag is both "Kalah" and'),
        ('[Event "x"][Result "1-0"][Result "0-1"] F', "the Result tag is both"),
        ('[result "1-0"][result "0-1"] F', "the result tag is both"),
        ("1. F f; 2. B e; 3. B c", "a ; starts a comment, but moves follow it"),
        ("F;f;B", "a ; starts a comment, but moves follow it"),
        ("F f % late", '"%" is not a move'),
        ('[Time control "5"]', "line 1: a tag is"),
        ("F [sic", r"line 1: a \[remark\] is never closed"),
        ("1. F f {oops 2. B e {fine} 3. A", "a {comment} is never closed"),
        ("F-f", '"F-f" is not a move'),
        ("1. d1e2 c2c1", "line 1: c2c1 does not fit"),
        ("1. d1e1", "d1e1 does not fit"),
        ("1. d1z1", "d1z1 does not fit"),
        ("1. d1e2 d1e2", "d1e2 is South's, but North is to move"),
        pytest.param("(" * 2**20, "never closed", id="deep"),
    ],
)
def test_bad_records(text, message):
    with pytest.raises(ValueError, match=message):
        Game.from_ogn(text)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("Two words", "", ValueError),
        ("Event", "two\rlines", ValueError),
        ("Variant", "Kalah", ValueError),
        ("FEN", "1-1-0-0-S", ValueError),
        ("Round", 1, TypeError),
    ],
)
def test_tags_that_cannot_be_written(name, value, error):
    game = Game(Oware())
    game.tags[name] = value
    with pytest.raises(error, match=name):
        game.ogn()


@given(
    st.text() | st.text('ABCabcf0123456789-+.*SN[]{}()"\\ \né…!?$&#;%“”\x1a') | st.binary(),
    st.integers(0, 200),
)
def test_any_text_is_read_or_refused(noise, at):
    record = RECORD if isinstance(noise, str) else RECORD.encode()
    for text in (noise, record[:at] + noise + record[at:]):
        try:
            game = Game.from_ogn(text)
        except ValueError as error:
            assert str(error).startswith("line ")
        else:
            again = Game.from_ogn(game.ogn())
            assert (again.moves, notes(again)) == (game.moves, notes(game))


@given(st.text() | st.lists(st.text("0129SN+ é", max_size=3), min_size=5, max_size=5).map("-".join))
def test_any_fen_is_read_or_refused(text):
    try:
        position = Position.from_fen(text, Oware(1))
    except ValueError as error:
        assert "FEN" in str(error) or "seeds" in str(error)
    else:
        assert Position.from_fen(position.fen(), Oware(1)) == position
