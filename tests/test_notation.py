import pytest
from hypothesis import given
from hypothesis import strategies as st

from awale import Game, Kalah, Oware, Position, Side
from samples import games, played, snapshot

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


tag_values = st.text(st.characters(codec="utf-8", exclude_characters="\r\n\0")) | st.text(
    '\\" é]{', min_size=60
)


@given(games(), st.dictionaries(st.sampled_from(["Event", "North", "X_1", "é" * 64]), tag_values))
def test_round_trips(game, tags):
    game.tags.update({name: value for name, value in tags.items() if value != "?"})
    assert Position.from_fen(game.position.fen(), game.start.rules) == game.position
    text = game.ogn()
    assert max(map(len, text.split("\n"))) < 80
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
        "7. F+9 7... f 1 B+0 e\r\n. B c {resigns}",
        '{first} [Variant "oware"] {) [Event "x"]}\n[Result "*"] F{a (b}f (B (C {)} d) e) BeBc',
        "\ufeffF\xa0f B\te\n\n\nB c\n",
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
    ],
)
def test_numbers_that_could_be_moves_are_refused(rules, text, word):
    with pytest.raises(ValueError, match=f'^line 2: "{word}" is not a move; moves are letters'):
        Game.from_ogn("\n" + text, rules)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_accents(encoding):
    assert Game.from_ogn(RECORD.encode(encoding)).tags["South"] == "Zoë"


def test_play_after_a_majority_opens_whole():
    start = Position(Oware(3, end_at_majority=False), [1, 0, 1, 6], [1, 1, 1, 2])
    game = played(start, 2, 1, 0)
    text = game.ogn().replace(" end_at_majority=false", "")
    assert snapshot(Game.from_ogn(text)) == snapshot(game)
    assert Game.from_ogn(text[: text.index(" b")]).outcome.reason == "majority"
    assert Game.from_ogn(text[: text.index(" b")], start.rules).outcome is None


def test_results():
    assert Game.from_ogn(RECORD.replace("9-3", "8-2")).ogn() == RECORD
    for resigned in ('[Result "0-48"] Ff', "Ff 0-48", "1. F f 5. 0-48", "1. 0-48"):
        assert '[Result "0-48"]' in Game.from_ogn(resigned).ogn()
    reopened = Game.from_ogn(RECORD)
    reopened.pop()
    assert '[Result "*"]' in reopened.ogn()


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
        ('[Variant "Chess"]', 'line 1: the Variant must be .* not "Chess"'),
        ('[Variant "Oware capture=none"]', '"capture=none"'),
        ('[Variant "Kalah relay=yes"]', 'line 1: relay must be true or false, not "yes"'),
        ('[Variant "Oware repeats=0"]', "line 1: repeats must be from 1 to 100, not 0"),
        ('[Variant "Oware cycle=split cycle=sweep"]', "cycle is set to both split and sweep"),
        ('[Variant "Kalah pits=9"]', "line 1: pits must be"),
        ('\n[FEN "4-4-S"]', "line 2: a FEN"),
        ('[Variant "Kalah pits=1 seeds=1"] A\nA', "line 2: .* the game is over.* ends=mover"),
        ('[Variant "Oware pits=2"][FEN "0-1-0-1-3-3-S"] BbAaB', "over; a position came back"),
        pytest.param(" " * (2**20 + 1), "line 1: .* 1 MiB", id="long"),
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
        ("Event", "two\nlines", ValueError),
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
    st.text() | st.text('ABCabcf0123456789-+.*SN[]{}()"\\ \né…') | st.binary(), st.integers(0, 200)
)
def test_any_text_is_read_or_refused(noise, at):
    record = RECORD if isinstance(noise, str) else RECORD.encode()
    for text in (noise, record[:at] + noise + record[at:]):
        try:
            game = Game.from_ogn(text)
        except ValueError as error:
            assert str(error).startswith("line ")
        else:
            assert Game.from_ogn(game.ogn()).moves == game.moves


@given(st.text() | st.lists(st.text("0129SN+ é", max_size=3), min_size=5, max_size=5).map("-".join))
def test_any_fen_is_read_or_refused(text):
    try:
        position = Position.from_fen(text, Oware(1))
    except ValueError as error:
        assert "FEN" in str(error) or "seeds" in str(error)
    else:
        assert Position.from_fen(position.fen(), Oware(1)) == position
