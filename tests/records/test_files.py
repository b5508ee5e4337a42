"""Files of games."""

import io
import os
import pickle
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from awale import Engine, Game, Kalah, Oware, read_games, write_games
from samples import annotated_games, letters, notes, played, snapshot

FINISHED = "FbEcDfCdAeBfEaEeFbAfDdEcBeCfFcEdBeAfDaFaCbEcFdAeBfCbDcAdFaBbCcDdEeFf"
TAGGED = '[Event "{}"]\n[South "Zoë"]\n\n{}\n\n'


def read(text, *rules, **options):
    return list(read_games(io.StringIO(text), *rules, **options))


@given(st.lists(annotated_games(depth=0), max_size=3))
def test_a_file_round_trips(tmp_path_factory, games):
    path = tmp_path_factory.getbasetemp() / "round.ogn"
    write_games(path, games)
    written = path.read_bytes()
    assert [(snapshot(g), notes(g)) for g in read_games(path)] == [
        (snapshot(g), notes(g)) for g in games
    ]
    write_games(path, read_games(path))
    assert path.read_bytes() == written


@pytest.mark.parametrize(
    "text",
    [
        '[Event "1"] FfBe [Event "2"] Aa',
        '[Event "1"]\n1. F f 2. B e\n[Site "2"]\n1. A a',
        "FfBe * Aa",
        "1. F f 2. B e 1/2-1/2\n\n1. A a 0-1\n",
        "1. F f\n2. B e\n1. A a",
        "1 F f 2 B e\n1 A a",
        "1. F f B e\n\n1. A a",
        "FfBe\n\nAa",
        "FfBe 1-0\n*\nAa",
        'FfBe\r\n\ufeff[Event "2"]\r\nAa',
    ],
)
def test_where_a_game_ends(text):
    assert [letters(game) for game in read(text)] == ["FfBe", "Aa"]


def test_a_finished_line_of_bare_moves_is_a_game():
    text = f"{FINISHED[:30]}\n{FINISHED[30:]}\n24-24\n{FINISHED}\nAa"
    games = read(text, Oware(grand_slam="capture"))
    assert [letters(game) for game in games] == [FINISHED, FINISHED, "Aa"]


def test_games_without_moves():
    assert read("") == read("\ufeff \n") == []
    assert [game.tags for game in read('[Event "1"][Event "2"]')] == [
        {"Event": "1"},
        {"Event": "2"},
    ]
    assert read("{Only a note}")[0].comments == {0: "Only a note"}


def test_a_forfeit_takes_no_tag_of_the_next_game():
    first, second = read('[Event "a"]\n\n[Result "1-0"]\n\n[Variant "Kalah"]\n[Event "b"]\n1. A a')
    assert (first.start.rules, first.result, second.start.rules) == (Oware(), "1-0", Kalah())


@pytest.mark.parametrize("between", ["\n\n", "\n"])
def test_written_games_with_no_moves_stay_apart(between):
    games = [Game(Kalah()), Game(Kalah()), Game(Oware()), played(Kalah(), 2)]
    text = between.join(game.ogn().strip() for game in games)
    assert [snapshot(game) for game in read(text)] == [snapshot(game) for game in games]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[Event "a"]\n\n[Event "b"]\n1. F a', "line 4: a second game with no Variant seems"),
        ("1-0\n1. F a", "line 3: a second game with no Variant seems"),
        ('1. F a\n[Time-Control "5"]\n2. B *', "line 3: a tag stands among the moves"),
        ('[South "Ama"][Result "1-0"]\n[South "Yaw"] 1. F a', "line 3: the South tag is both"),
    ],
)
def test_a_doubtful_split_is_refused(text, message):
    with pytest.raises(ValueError, match=f"game 1, {message}"):
        read(f'[Variant "Kalah"]\n{text}')


@pytest.mark.parametrize("end", [" 1-0\n", " *\n", "\n\n"])
def test_an_open_bracket_is_not_closed_by_a_later_game(end):
    with pytest.raises(ValueError, match=r"game 1, line 1: .* never closed"):
        read(f"1. F f (hm 2. B e{end}1. C c 2. D good) *")


@pytest.mark.parametrize(
    "remark", ["(or rather\n1. A a)", "[or rather\n1. A a]", "(or\n1. A {x} a\n2. B)"]
)
def test_a_remark_may_wrap_onto_a_move_number(remark):
    (game,) = read(f"1. F {remark} f *")
    assert (letters(game), game.comments) == ("Ff", {1: remark})


def test_an_escaped_line_is_no_blank_line():
    assert [letters(game) for game in read("Ff\n% page 2\nBe\n\n% next\nAa")] == ["FfBe", "Aa"]


@pytest.mark.parametrize(
    "carry",
    [
        Game.copy,
        lambda game: pickle.loads(pickle.dumps(game)),
        lambda game: Engine().review(game, seconds=0).annotated(),
    ],
)
def test_a_rewritten_file_keeps_its_escaped_lines(tmp_path, carry):
    path = tmp_path / "club.ogn"
    path.write_bytes(
        b'% Club\r\n1. F {90\r\n% sure} f\r\n% "Late"\r\n(1... a\n% within\n(1... b\n% deep\n))'
        b" 1-0\n\n% Round 2\n{Replayed}\n% twice\n1. A 0-1\n% End"
    )
    for _ in range(2):
        first, second = games = [carry(game) for game in read_games(path)]
        write_games(path, games)
        assert first.comments[1].startswith("90\n% sure") and second.comments[0] == "Replayed"
        assert path.read_text().replace(first.ogn(), "1\n").replace(second.ogn(), "2\n") == (
            '% Club\n1\n% "Late"\n% within\n% deep\n\n% Round 2\n2\n% twice\n% End\n'
        )


def test_an_escaped_line_after_a_blank_line_goes_with_the_next_game(tmp_path):
    first, second = read("% One\n1. F *\n% Late\n\n% Two\n\n% Cup\n1. A *")
    write_games(path := tmp_path / "club.ogn", [second, first])
    assert path.read_text() == f"% Two\n% Cup\n{second.ogn()}\n% One\n{first.ogn()}% Late\n"


@pytest.mark.parametrize(
    ("text", "rules", "may_be_kalah"),
    [
        ("1. C F a", None, True),
        ("1. A a 2. B C", None, True),
        ("1. F F", None, False),
        ("1. C a 2. B C", None, False),
        ("1. C F a", Oware(), False),
        ('[Variant "Oware"] 1. C F a', None, False),
    ],
)
def test_kalah_with_no_variant_tag_is_named_as_a_cause(text, rules, may_be_kalah):
    with pytest.raises(ValueError, match="is South's, but North is to move") as error:
        read(text, rules)
    assert ('add the tag [Variant "Kalah"]' in str(error.value)) == may_be_kalah


@pytest.mark.parametrize("bracket", "{(")
def test_an_open_bracket_ends_with_its_game(bracket):
    with pytest.warns(UserWarning, match="game 1, line 1: .* never closed$"):
        kept = read(f"1. F f {bracket}oops 2. B e 1-0\n 1. A a {{Fine}} 0-1\n1. C c", errors="skip")
    assert [letters(game) for game in kept] == ["Aa", "Cc"]
    with pytest.warns(UserWarning, match="runs to the end of the text"):
        assert read(f"Ff {bracket}oops\n\nAa", errors="skip") == []


def test_each_game_has_its_own_rules():
    games = read('[Variant "Kalah"] CF * Ff')
    assert [game.start.rules for game in games] == [Kalah(), Oware()]
    assert [letters(game) for game in read("CF * CA", Kalah())] == ["CF", "CA"]


def test_a_comment_between_games_stays_with_the_nearer():
    games = read('F 1-0 {a}\n\n{b}\n\n1. A a\n\n{c}\n\n{d}\n[Event "3"] B *\n\n{e}')
    assert [game.comments for game in games] == [{1: "a"}, {0: "b", 2: "c"}, {0: "d", 1: "e"}]


def test_a_comment_may_quote_a_game():
    (game,) = read('F {See\n[Event "x"]\n\n1. A a} f')
    assert (letters(game), game.comments) == ("Ff", {1: 'See\n[Event "x"]\n\n1. A a'})


@pytest.mark.parametrize("frame", [TAGGED, "{1}\n\n\n\n\n"], ids=["tagged", "untagged"])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("1. F F", "F is South's"),
        ("1. F f oops 2. B", '"oops" is not a move'),
        ("1. F {open f", "a {comment} is never closed"),
        ("1. F (A f", r"a \(variation\) is never closed"),
        ("1. F [open f", r"a \[remark\] is never closed"),
        ("1. F f 2. 64 64", '"64" is not a move'),
    ],
)
def test_a_bad_game_is_named_and_spoils_no_other(frame, bad, cause):
    moves = ["1. F {One} f", bad, "1. A {Three} (B) a"]
    text = "".join(frame.format(*game) for game in enumerate(moves))
    message = f"game 2, line {9 if frame == TAGGED else 6}: {cause}"
    games = read_games(io.StringIO(text))
    assert letters(next(games)) == "Ff"
    with pytest.raises(ValueError, match=f"^{message}"):
        next(games)
    with pytest.warns(UserWarning, match=message) as warned:
        kept = read(text, errors="skip")
    assert [(letters(game), game.comments) for game in kept] == [
        ("Ff", {1: "One"}),
        ("Aa", {1: "Three"}),
    ]
    assert [warning.filename for warning in warned] == [__file__]


@pytest.mark.parametrize(
    "bad", ['[Event "2]\n[Site "x"]\nBb', '[Variant "Chess"]\n1. e4', "*\nRound 2"]
)
def test_a_bad_head_is_a_game_of_its_own(bad):
    with pytest.warns(UserWarning, match="game 2, line"):
        kept = read(f'[Event "1"]\nFf\n{bad}\n[Event "3"]\nAa', errors="skip")
    assert [game.tags["Event"] for game in kept] == ["1", "3"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_paths_and_open_files(tmp_path, encoding):
    path = tmp_path / "club.ogn"
    path.write_text(TAGGED.format(1, "Ff") * 2, encoding, newline="\r\n")
    with path.open("rb") as binary, path.open(encoding=encoding) as text:
        for source in [text] if encoding == "cp1252" else (path, str(path), binary, text):
            assert [game.tags["South"] for game in read_games(source)] == ["Zoë", "Zoë"]
        assert not binary.closed


def test_bad_arguments_are_refused_at_once(tmp_path):
    with (big := tmp_path / "big.ogn").open("wb") as file:
        file.truncate(2**28 + 1)
    for source, options, error, message in [
        (big, {}, ValueError, "256 MiB"),
        (tmp_path / "none", {}, FileNotFoundError, "none"),
        (3, {}, TypeError, "source must be a path or an open file"),
        (io.StringIO(), {"errors": "ignore"}, ValueError, "errors must be 'raise' or 'skip'"),
        (io.StringIO(), {"rules": "Oware"}, TypeError, "rules must be"),
    ]:
        with pytest.raises(error, match=message):
            read_games(source, **options)


def test_a_failed_write_changes_nothing(tmp_path):
    (path := tmp_path / "club.ogn").write_text("Ff * FF")
    good, bad = played(Oware(), 0), Game(Oware())
    bad.marks[1] = "!"
    for games, error, message in [
        (read_games(path), ValueError, "game 2, line 1"),
        ([good, bad], ValueError, r"game 2: marks\[1\]"),
        ([good, "Ff"], TypeError, "game 2 must be a Game"),
        (good, TypeError, "games must be an iterable"),
    ]:
        with pytest.raises(error, match=message):
            write_games(path, games)
        assert (os.listdir(tmp_path), path.read_text()) == (["club.ogn"], "Ff * FF")
    with pytest.raises(FileNotFoundError, match=r"club\.ogn"):
        write_games(tmp_path / "none" / "club.ogn", [good])
    with pytest.raises(ValueError, match="path must name a file"):
        write_games(tmp_path, [good])


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_rewritten_file_keeps_its_mode_and_its_links(tmp_path):
    (path := tmp_path / "club.ogn").touch(0o640)
    (link := tmp_path / "link").symlink_to(path)
    write_games(link, [played(Oware(), 0)])
    assert link.is_symlink() and stat.S_IMODE(path.stat().st_mode) == 0o640
    assert [letters(game) for game in read_games(path)] == ["A"]
