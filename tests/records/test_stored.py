"""What users have stored. These samples never change: every later release must open them."""

import base64
import pickle
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from gymnasium import spaces

import awale
from awale import Analysis, Engine, Game, Kalah, Move, Outcome, Oware, Position, Side, Tablebase, rl

START = Position(Oware(2, 3, end_at_majority=False), [0, 1, 3], [0, 1, 3], Side.NORTH)
OGN = """\
[Variant "Oware Abapa pits=2 seeds=3 end_at_majority=false"]
[Event "?"]
[Site "?"]
[Date "?"]
[Round "?"]
[South "Zoë"]
[North "?"]
[Result "*"]
[FEN "0-1-0-1-3-3-N"]

1... b 2. B a
"""
PICKLE = """
gASVPwIAAAAAAABdlCiMBWF3YWxllIwFS2FsYWiUk5RLBEsDhpR9lIwHY2FwdHVyZZSMBWVtcHR5lHOSlIwFYXdhbGWUjARH
YW1llJOUjAVhd2FsZZSMCFBvc2l0aW9ulJOUKIwFYXdhbGWUjAVPd2FyZZSTlEsCSwOGlH2UjA9lbmRfYXRfbWFqb3JpdHmU
iXOSlEsASwFLA4eUSwBLAUsDh5RLAXSUUpSFlFKUXZQoSwFLAUsAZX2UjAVTb3V0aJSMBFpvw6uUc4aUYowFYXdhbGWUjApW
ZWN0b3JHYW1llJOUKYGUKGgOKGgRSwJLA4aUfZSMD2VuZF9hdF9tYWpvcml0eZSJc5KUSwBLAUsDh5RLAEsBSwOHlEsBdJRS
lEsBjDgwLTEtMC0xLTMtMy1OIDEtMS0wLTAtMy0zLVMgMS0wLTEtMC0zLTMtTiAxLTAtMC0xLTMtMy1TCpR9lHSUYmghjARN
b3ZllJOUKYGUfZQojARzaWRllGghjARTaWRllJOUSwGFlFKUjANwaXSUSwGMCGNhcHR1cmVklEsCjAZyZXBsYXmUiXViaCGM
B091dGNvbWWUk5QpgZR9lCiMBndpbm5lcpROjAZzY29yZXOUSwRLBIaUjAZyZWFzb26UjApyZXBldGl0aW9ulHViaCGMCEFu
YWx5c2lzlJOUKYGUfZQojARtb3ZllEsBjAV2YWx1ZZRLBowFZXhhY3SUiIwEbGluZZRdlChLAUsAZYwFZGVwdGiUSwKMBW5v
ZGVzlEsJdWJlLg==
"""


def assert_whole(game):
    assert (game.start, game.tags) == (START, {"South": "Zoë"})
    assert [move.pit for move in game.moves] == [1, 1, 0]
    game.push(0)
    assert game.outcome.reason == "repetition"


def test_texts():
    assert Position.from_fen("0-1-0-1-3-3-N", START.rules) == START
    assert_whole(Game.from_ogn(OGN))


def test_pickles():
    rules, game, vector, *values = pickle.loads(base64.b64decode(PICKLE))
    assert rules == Kalah(4, 3, capture="empty")
    assert_whole(game)
    assert vector.step([0]).done.tolist() == [True]
    assert values == [
        Move(Side.NORTH, 1, 2, False),
        Outcome(None, (4, 4), "repetition"),
        Analysis(1, 6, True, [1, 0], 2, 9),
    ]
    assert values[-1].whole_turn == []


def test_an_environments_pickle():
    """Its spaces and wrapper are other packages' formats, so only our part is fixed here."""
    env = pickle.loads(b"\x80\x02cawale._environment\nEnvironment\n)\x81.")
    fresh = rl.env(Kalah(2, 2)).unwrapped
    vars(env).update(
        _game=Game.from_ogn("A", Kalah(2, 2)),
        metadata=fresh.metadata,
        render_mode=None,
        possible_agents=["south", "north"],
        action_spaces=fresh.action_spaces,
        observation_spaces=fresh.observation_spaces,
        agents=["south", "north"],
        rewards={"south": 0, "north": 0},
        _cumulative_rewards={"south": 0, "north": 0},
        terminations={"south": False, "north": False},
        truncations={"south": False, "north": False},
        infos={"south": {}, "north": {}},
        agent_selection="south",
    )
    env = pickle.loads(pickle.dumps(env))
    env.step(1)
    seen, *_ = env.last()
    assert (env.agent_selection, seen["observation"].tolist()) == ("north", [[0, 0, 6], [0, 0, 2]])
    assert env.rewards == {"south": -1, "north": 1}


OPTIONS_OGN = """\
[Variant "Kalah pits=7 seeds=2 relay=true ends=mover"]
[Event "?"]
[Site "?"]
[Date "?"]
[Round "?"]
[South "?"]
[North "?"]
[Result "*"]

1. G+2 f+6
"""
OPTIONS_PICKLE = """
gASVGQIAAAAAAABdlCiMBWF3YWxllIwER2FtZZSTlIwFYXdhbGWUjAhQb3NpdGlvbpSTlCiMBWF3YWxllIwFS2FsYWiUk5RL
B0sChpR9lCiMBXJlbGF5lIiMBGVuZHOUjAVtb3ZlcpR1kpQoSwJLAksCSwJLAksCSwJLAHSUKEsCSwJLAksCSwJLAksCSwB0
lEsAdJRSlIWUUpRdlChLBksFZX2UhpRiaANoBiiMBWF3YWxllIwFT3dhcmWUk5RLAksDhpR9lCiMCmdyYW5kX3NsYW2UjAlm
b3JiaWRkZW6UjAVjeWNsZZSMBXNwbGl0lIwHcmVwZWF0c5RLAnWSlEsASwFLA4eUSwBLAUsDh5RLAHSUUpSFlFKUXZQoSwFL
AUsASwBLAUsBSwBlfZSGlGKMBWF3YWxllIwKVmVjdG9yR2FtZZSTlCmBlChoBihoG0sCSwOGlH2UKIwKZ3JhbmRfc2xhbZSM
CWZvcmJpZGRlbpSMBWN5Y2xllIwFc3BsaXSUjAdyZXBlYXRzlEsCdZKUSwBLAUsDh5RLAEsBSwOHlEsAdJRSlEsBjHAwLTEt
MC0xLTMtMy1TIDAtMC0xLTEtMy0zLU4gMS0wLTEtMC0zLTMtUyAwLTEtMS0wLTMtMy1OIDAtMS0wLTEtMy0zLVMgMC0wLTEt
MS0zLTMtTiAxLTAtMS0wLTMtMy1TIDAtMS0xLTAtMy0zLU4KlH2UdJRiZS4=
"""


def test_the_options_for_relays_ends_grand_slams_and_cycles():
    kalah, oware, vector = pickle.loads(base64.b64decode(OPTIONS_PICKLE))
    for game in (kalah, Game.from_ogn(OPTIONS_OGN)):
        assert game.start.rules == Kalah(7, 2, relay=True, ends="mover")
        assert game.position.fen() == "0-0-1-4-0-1-2-2-0-4-1-4-0-1-2-6-S"
    assert oware.start.rules == Oware(2, 3, grand_slam="forbidden", cycle="split", repeats=2)
    oware.push(0)
    assert oware.outcome.reason == "repetition"
    assert vector.step([0]).done.tolist() == [True]


# Tablebase files of version 1, compressed.
OWARE_TABLEBASE = """
eNrlUTtOxDAQHY8/jCwfgKVKvSVCdCm4AHS0K2c3oKDsR0mk1ZZIdDSIkitwAW6BRE2HBB0cAWacDXsFJDz22DNvPi+TuI51
mXWxqMsitqVXAOD4nK1jU2YnRVzFbFV1bX6YlYvZJHaTebxaNlW3yS9i3ZbZZRPZ39Zxnl8sm6KazcpFNt1M6zJvV3XVwd9e
e6Pzu5vx18vo8/T58Wn8/vF6fL1/f/AA/2Ddvn0fASDIP8deDOIOF48RYS86Y4xziCleM4hKg9L8MibFOYlk5ZxBQ2Q4AR0h
Z/ElxSA1AkxabXuohCi+POcTWDYdEHeyRLwB+UI0ltB5spY8knXWO7aIvEUaqunfgmIpIalYK5S9w7dPxc6wFTe8iI8XJoFJ
hCA8AlsgWAjkg/OeuC8iJ2FASUwYeEoh/Uci4MAlEUDgMWmtRPXkZNAKh7h+IEoLU4Y0D05rTDNmrj+wcDTJ
"""
KALAH_TABLEBASE = """
eNrdTjtOQ0EMXP/2SbSpIz1EixKJhiq5AFWOsElWAukhnpKHEG2ooA83QalzI1qqZGxxiuzKXntmduzyVrraDmXZ1WXZ1itK
KTWIh9KVx7Z/Grazu3ZV+uF1U2f1uR/e08Wdm930Zf79c9yPxtP11+fiUG7vPyanv3Th5/d6tycipkjCTCxeC2qEoFdvRZlR
CSmhQg9SQRpIdQ1LfNCwMAERFy8gUgVnqDOCJVD91zvjnpol1jAMg78wJEbZLyMEbpholskytmgCB2NintX91AwZvCNN4LCR
UKk4h01gK673sdgVDJ8BKrYfIw==
"""
TABLEBASE_PICKLE = (
    "gASVNgAAAAAAAACMEGF3YWxlLl90YWJsZWJhc2WUjA5UYWJsZWJhc2Uub3BlbpSTlIwIb3dhcmUudGKUhZRSlC4="
)


def test_tablebase_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in [("oware.tb", OWARE_TABLEBASE), ("kalah.tb", KALAH_TABLEBASE)]:
        (tmp_path / name).write_bytes(zlib.decompress(base64.b64decode(text)))
    oware, kalah = pickle.loads(base64.b64decode(TABLEBASE_PICKLE)), Tablebase.open("kalah.tb")
    exact = Oware(2, grand_slam="forbidden", cycle="split", end_at_majority=False)
    assert (oware.rules, oware.seeds) == (exact, 6)
    assert (kalah.rules, kalah.seeds) == (Kalah(2, capture="empty"), 7)
    for tablebase in (oware, kalah):
        fresh, reader = Engine(), Engine(tablebase=tablebase)
        for a, b, c, d in product(range(7), repeat=4):
            if a + b + c + d <= 6:
                position = Position(tablebase.rules, [a, b, 1], [c, d, 0])
                best = fresh.solve(position)
                assert tablebase.probe(position) == best.value
                assert reader.solve(position).line == best.line


ENGINE_PICKLE = """
gASVVwAAAAAAAACMDWF3YWxlLl9lbmdpbmWUjAh1bnBpY2tsZZSTlH2UKIwJbWVtb3J5X21ilEsJjAd0aHJlYWRzlEsBjAl0
YWJsZWJhc2WUjAhrYWxhaC50YpR1hZRSlC4=
"""


def test_an_engine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kalah.tb").write_bytes(zlib.decompress(base64.b64decode(KALAH_TABLEBASE)))
    engine = pickle.loads(base64.b64decode(ENGINE_PICKLE))
    same = Engine(memory_mb=9, threads=1, tablebase=Tablebase.open("kalah.tb"))
    assert pickle.dumps(engine) == pickle.dumps(same)
    assert engine.solve(Position(Kalah(2, 1, capture="empty"))).nodes == 0


# A finished journal of version 1, compressed.
JOURNAL = """
eNpl0l9IFEEcB/Df7KyzO3te3rV7D9G/TSp9SDzhTqTDoDiKkF60zId7aKmFlPOUOyt6qBCCyKDAl0iIIoOkoqfAh54iArGX
FPIlDRI6gp6ix16and/YzuIszG+Zz8x3d4YJrgXV0B+buFKvBVW/xxkIqsFlf3J0qtFf8BtheKnRX/TDmijjE1fDulPsSj55
8Qw5LaIBgCoedELUiOxnb749yRCAMSb6nJgB8KggGSoP5s2ke+CK/s8gOj9xvZx01+2InKP/mr29jyGoWeh3GPqHvyMlwfh/
EK+/lUZ/2bGcESwdtPwnJfTzzxf2JPM9L/JzFP0xbxaT+ehlPARoXx0+k8xH3+xGHyqsPiWWZUXbw/xc7rDoz+Lxwbf8ZlM4
ky7z0W+k0NcX13qIJYMZ5qPnkWH6tPFZ5RsyRezvkOiPKm+WjqwoJxZExYWd0WQTvff9172GTexoyLZw/wchbiPHB9q33AJ7
mx/z3lHlBOzY+9T+Fmv7LxBuY74cwe9vtd6FqQrl8jIZwPk2v9fd1UfxLijPZv3/tw+g/vr7AUrAEa8mkGg0A23a+ovzgz9M
Q0ILMQxR0mk9f2ljZrdwiL21Nav5xxfsLlBDW59KZTT//WWuKFxb7zj696fbzDdAQVvP+Q7N51Y+lQHvmnLbTmv+8NWpNbVb
5YylNHfX71cE03jENE3NMz8nZ4g6LCyEapPh2S5r+B9sWWD0
"""


def test_a_journal(tmp_path):
    start, path = Position(Kalah(4, 5, ends="mover")), tmp_path / "journal"
    path.write_bytes(stored := zlib.decompress(base64.b64decode(JOURNAL)))
    with ThreadPoolExecutor(1) as executor:
        found = awale.cluster.solve(start, executor, journal=path)
    assert (found.value, found.line[:8], found.nodes) == (2, [0, 0, 2, 0, 3, 1, 3, 1], 0)
    assert path.read_bytes() == stored


NOTES_OGN = """\
[Variant "Kalah pits=4 seeds=3"]
[Event "Two
lines"]
[Site "?"]
[Date "?"]
[Round "?"]
[South "?"]
[North "?"]
[Result "0-1"]

{&#32;&#123;Braces&#125;} 1. A?! (1. B+1 {Again} D+1 (1. C+1)) a
"""
NOTES_PICKLE = """
gASVxwMAAAAAAABdlCiMBWF3YWxllIwER2FtZZSTlIwFYXdhbGWUjAhQb3NpdGlvbpSTlCiMBWF3YWxllIwFS2FsYWiUk5RL
BEsDhpR9lJKUKEsDSwNLA0sDSwB0lChLA0sDSwNLA0sAdJRLAHSUUpSFlFKUKF2UKEsASwBlfZQojAVFdmVudJSMCVR3bwps
aW5lc5SMBlJlc3VsdJSMAzAtMZR1fZRLAIwJIHtCcmFjZXN9lHN9lEsBjAI/IZRzfZRLAV2UaANoBihoCUsESwOGlH2UkpQo
SwNLA0sDSwNLAHSUKEsDSwNLA0sDSwB0lEsAdJRSlIWUUpQoXZQoSwFLA2V9lH2USwGMBUFnYWlulHN9lH2USwJdlGgDaAYo
aAlLBEsDhpR9lJKUKEsDSwBLBEsESwF0lChLA0sDSwNLA0sAdJRLAHSUUpSFlFKUXZRLAmF9lIaUYmFzdJRiYXN0lGKMBWF3
YWxllIwGUmV2aWV3lJOUaANoBihoCUsESwOGlH2UkpQoSwNLA0sDSwNLAHSUKEsDSwNLA0sDSwB0lEsAdJRSlIWUUpQoXZQo
SwBLAGV9lChoFWgWaBdoGHV9lEsAaBpzfZRLAWgcc32USwFdlGgDaAYoaAlLBEsDhpR9lJKUKEsDSwNLA0sDSwB0lChLA0sD
SwNLA0sAdJRLAHSUUpSFlFKUKF2UKEsBSwNlfZR9lEsBaCtzfZR9lEsCXZRoA2gGKGgJSwRLA4aUfZSSlChLA0sASwRLBEsB
dJQoSwNLA0sDSwNLAHSUSwB0lFKUhZRSlF2USwJhfZSGlGJhc3SUYmFzdJRiXZQoaD2MB1ZlcmRpY3SUk5QpgZR9lCiMBG1v
dmWUaD2MBE1vdmWUk5QpgZR9lCiMBHNpZGWUaD2MBFNpZGWUk5RLAIWUUpSMA3BpdJRLAIwIY2FwdHVyZWSUSwCMBnJlcGxh
eZSJdWKMBGJlc3SUSwGMBXZhbHVllEr6////jARsb3NzlEsMjAVleGFjdJSIjARtYXJrlIwCPz+UdWJobimBlH2UKGhxaHMp
gZR9lChodmh4SwGFlFKUaHtLAGh8SwBofYl1Ymh+SwFof0sEaIBLCmiBiGiCaIN1YmVdlChdlChLAUsDSwFLAEsDSwJLAUsD
SwFLAksDSwJLA0sBSwBLAksDSwBLAksDSwJLA0sBSwNLAksDSwFLA2VdlChLAUsDSwBLAEsCSwNLAUsBSwNLAUsCSwJLAEsD
SwFLAksASwNLA0sASwJLA0sBSwJLA0sBSwNLAksDSwJLA2Vlh5RSlGUu
"""


def test_notes_and_a_review():
    pickled, review = pickle.loads(base64.b64decode(NOTES_PICKLE))
    for game in (pickled, Game.from_ogn(NOTES_OGN)):
        assert (game.tags["Event"], game.result) == ("Two\nlines", "0-1")
        assert (game.comments, game.marks) == ({0: " {Braces}"}, {1: "?!"})
        (variation,) = game.variations[1]
        assert (variation.comments, variation.variations[2][0].moves[0].pit) == ({1: "Again"}, 2)
    assert review[0] == awale.Verdict(pickled.moves[0], 1, -6, 12, True, "??")
    assert review.annotated().comments[1] == "[review: -6, loses 12; B was better]"


STARTS_PICKLE = """
gASV1AAAAAAAAACMBWF3YWxllIwKVmVjdG9yR2FtZZSTlCmBlCiMBWF3YWxllIwIUG9zaXRpb26Uk5QojAVhd2FsZZSMBU93
YXJllJOUSwJLAoaUfZSSlEsCSwJLAIeUSwJLAksAh5RLAHSUUpRLAoxmMS0xLTEtMS0zLTEtUyBzdGFydD0xLTEtMS0xLTMt
MS1TIGZpbmFsPTAtMC0wLTAtNi0yLVMKMS0xLTEtMS0yLTItTiAxLTEtMC0yLTItMi1TIHN0YXJ0PTEtMS0xLTEtMi0yLU4K
lH2UdJRiLg==
"""


def test_a_vector_game_with_starts_of_its_own():
    vector = pickle.loads(base64.b64decode(STARTS_PICKLE))
    assert vector.final_boards.tolist() == [[[0, 0, 6], [0, 0, 2]], [[0, 0, 0], [0, 0, 0]]]
    step = vector.reset()
    assert step.boards.tolist() == [[[1, 1, 3], [1, 1, 1]], [[1, 1, 2], [1, 1, 2]]]
    assert step.turn.tolist() == [0, 1]


BOT_PICKLE = "gASVHgAAAAAAAACMBWF3YWxllIwDQm90lJOUSwOFlFKUSwdLAIaUYi4="


def test_a_bot():
    assert repr(pickle.loads(base64.b64decode(BOT_PICKLE))) == "Bot(3, seed=7)"


PAST_REPETITION_OGN = """\
[Variant "Oware Abapa pits=2"]
[Event "?"]
[Site "?"]
[Date "?"]
[Round "?"]
[South "?"]
[North "Kofi"]
[Result "4-4"]
[FEN "0-1-0-1-3-3-S"]
[P1 "ama"]
[north "kofi99"]

1. B b 2. A a+1 (2... a 3. B! {On} b) 4-4
"""
PAST_REPETITION_PICKLE = """
gASV+QAAAAAAAACMBWF3YWxllIwER2FtZZSTlIwFYXdhbGWUjAhQb3NpdGlvbpSTlCiMBWF3YWxllIwFT3dhcmWUk5RLAksE
hpR9lJKUSwBLAUsDh5RLAEsBSwOHlEsAdJRSlIWUUpQoXZQoSwFLAUsASwBlfZQojAJQMZSMA2FtYZSMBU5vcnRolIwES29m
aZSMBW5vcnRolIwGa29maTk5lHV9lH2UfZRLBF2UaAJoBShoCEsCSwSGlH2UkpRLAEsBSwOHlEsBSwBLA4eUSwF0lFKUhZRS
lChdlChLAEsBSwFlfZR9lEsCjAJPbpRzfZRLAowBIZRzfZR0lGJhc3SUYi4=
"""


def test_a_variation_that_plays_on_past_a_repetition_of_its_game():
    read = Game.from_ogn(PAST_REPETITION_OGN)
    assert read.tags == {"South": "ama", "North": "Kofi", "north": "kofi99"}
    for game in (read, pickle.loads(base64.b64decode(PAST_REPETITION_PICKLE))):
        (line,) = game.variations[4]
        assert (len(line.moves), line.marks, line.comments) == (3, {2: "!"}, {2: "On"})
        assert (game.outcome.reason, line.outcome) == ("repetition", None)


RESULT_PICKLE = """
gASVRgEAAAAAAABdlCiMBWF3YWxllIwER2FtZZSTlIwFYXdhbGWUjAhQb3NpdGlvbpSTlCiMBWF3YWxllIwFT3dhcmWUk5RL
AksEhpR9lJKUSwBLAUsDh5RLAEsBSwOHlEsAdJRSlIWUUpQoXZQoSwFLAUsASwBlfZSMBlJlc3VsdJSMAzAtMZRzfZR9lH2U
SwRdlGgDaAYoaAlLAksEhpR9lJKUSwBLAUsDh5RLAUsASwOHlEsBdJRSlIWUUpRdlEsAYX2UhpRiYXNdlIwDMC0xlIwDMy01
lIaUdJRiaANoBihoCUsCSwSGlH2UkpRLAEsBSwOHlEsBSwBLA4eUSwF0lFKUhZRSlChdlEsAYWglfZR9lH2UXZQojA0wLTEt
MC0xLTMtMy1TlIwNMC0wLTEtMS0zLTMtTpSMDTEtMC0xLTAtMy0zLVOUZU50lGJlLg==
"""


def test_a_result_that_was_read_and_the_positions_before_a_variation():
    game, alone = pickle.loads(base64.b64decode(RESULT_PICKLE))
    assert (game.result, game.ogn().split()[-1]) == ("0-1", "3-5")
    for each in (game, game.variations[4][0], alone):
        assert each.outcome == Outcome(None, (4, 4), "repetition")


WHOLE_TURN_PICKLE = """
gASVdAAAAAAAAACMBWF3YWxllIwIQW5hbHlzaXOUk5QpgZR9lCiMBG1vdmWUSwGMBXZhbHVllEsGjAVleGFjdJSIjARsaW5l
lF2UKEsBSwNLAWWMBWRlcHRolEsDjAVub2Rlc5RLCYwKd2hvbGVfdHVybpRdlChLAUsDZXViLg==
"""


def test_an_analysis_with_its_whole_turn():
    analysis = pickle.loads(base64.b64decode(WHOLE_TURN_PICKLE))
    assert (analysis, analysis.whole_turn) == (Analysis(1, 6, True, [1, 3, 1], 3, 9), [1, 3])
    assert (analysis.bounds, analysis.estimate) == ((6, 6), 6.0)


MATCH_PICKLE = """
gASVAwIAAAAAAACMBWF3YWxllIwFTWF0Y2iUk5RdlCiMBWF3YWxllIwER2FtZZSTlIwFYXdhbGWUjAhQb3NpdGlvbpSTlCiM
BWF3YWxllIwFS2FsYWiUk5RLAksChpR9lIwEZW5kc5SMC2VtcHR5X2JvYXJklHOSlEsCSwJLAIeUSwJLAksAh5RLAHSUUpSF
lFKUXZQoSwFLAUsASwBLAEsBSwFLAUsASwFlfZQojAVTb3V0aJSMAWGUjAVOb3J0aJSMAWKUdYaUYmgGaAkoaAxLAksChpR9
lIwEZW5kc5SMC2VtcHR5X2JvYXJklHOSlEsCSwJLAIeUSwJLAksAh5RLAHSUUpSFlFKUXZQoSwBLAUsBSwFLAGV9lChoGmgd
aBxoG3WGlGJlXZQoKGgdSwJLAEsARz/wAAAAAAAAR0BheWh0gbRYR0BibPEh8J71dJQoaBtLAEsASwJHAAAAAAAAAABHwGF5
aHSBtFdHQGJs8SHwnvZ0lGWGlFKUjBdhd2FsZS5fYWdlbnRzLnN0YW5kaW5nc5SMCVN0YW5kaW5nc5STlCmBlChoMowIU3Rh
bmRpbmeUk5QoaB1LAksASwBHP/AAAAAAAABHQGF5aHSBtFhHQGJs8SHwnvV0lIGUaDcoaBtLAEsASwJHAAAAAAAAAABHwGF5
aHSBtFdHQGJs8SHwnvZ0lIGUZYaULg==
"""


def test_a_match_with_passes_and_its_standings():
    result, standings = pickle.loads(base64.b64decode(MATCH_PICKLE))
    assert [game.outcome.scores for game in result.games] == [(3, 5), (7, 1)]
    assert result.games[1].tags == {"South": "b", "North": "a"}
    assert result.standings == standings and standings[0][:5] == ("b", 2, 0, 0, 1.0)


ESCAPED_LINES_PICKLE = """
gASVnAAAAAAAAACMBWF3YWxllIwER2FtZZSTlIwFYXdhbGWUjAhQb3NpdGlvbpSTlCiMBWF3YWxllIwFT3dhcmWUk5RLBksE
hpR9lJKUKEsESwRLBEsESwRLBEsAdJQoSwRLBEsESwRLBEsESwB0lEsAdJRSlIWUUpQoXZQoSwVLBWV9lH2UfZR9lF2UTowH
JSBDbHViCpSMBiUgRW5kCpSGlHSUYi4=
"""


def test_a_game_with_the_escaped_lines_of_its_file(tmp_path):
    game = pickle.loads(base64.b64decode(ESCAPED_LINES_PICKLE))
    awale.write_games(path := tmp_path / "club.ogn", [game])
    assert path.read_text() == f"% Club\n{Game.from_ogn('Ff').ogn()}% End\n"


def test_a_gymnasium_environment_keeps_the_dtype_that_it_was_stored_with():
    """Its spaces are Gymnasium's format, so only our part is fixed here."""
    env = pickle.loads(b"\x80\x02cawale._agents.gym\nGymEnvironment\n)\x81.")
    vars(env).update(
        render_mode=None,
        _start=Position(Kalah(2, 2)),
        _opening=0,
        _sides=[Side.SOUTH],
        _opponent=awale.Bot(1),
        _choose=awale.Bot(1),
        _game=Game(Kalah(2, 2)),
        _side=Side.SOUTH,
        _is_playing=True,
        action_space=spaces.Discrete(2),
        observation_space=spaces.Box(0, 8, (2, 3), "uint8"),
    )
    board, *_ = pickle.loads(pickle.dumps(env)).step(0)
    assert (board.tolist(), board.dtype) == ([[0, 3, 1], [2, 2, 0]], "uint8")


def test_standings_without_forfeits_and_times():
    result, _ = pickle.loads(base64.b64decode(MATCH_PICKLE))
    assert result.standings[0][7:] == (0, None) and str(result).splitlines()[1].endswith(" -")


MANGALA_PICKLE = """
gASVdQAAAAAAAACMBWF3YWxllIwER2FtZZSTlGgAjAhQb3NpdGlvbpSTlChoAIwHTWFuZ2FsYZSTlEsGSwOGlH2UkpQoSwNL
A0sDSwNLA0sDSwB0lChLA0sDSwNLA0sDSwNLAHSUSwB0lFKUhZRSlF2UKEsFSwFLA2V9lIaUYi4=
"""
MANGALA_TABLEBASE = """
eNrdTz1KA2EQnf8Bb2CXOjaipdimS2vtF9gEYREhAWuPYGXvAYJ1coCcQMQmbQoL63R5s8fIDPNm3tu3s7PttfXdaNVmfTdr
y+6CiShR0/a8aH0bvTytlvc3dNbx/bmbvz28/93tJ+Pj9ebj9nj4urpc/9CZx+Pv/1aERFWJCxSjKYuZsalVH0aDx92I3V3c
HMQZiBQV8ZKLmw6zRQQpgEOjiAAV6ZDwqepammu5wsqH3Yp9oLhh6JyG0iEtE+jolqUh2EkyIBfHmaWZ4Lm4wMmB1wVnCtZl
oPBHidsSY8KQYgqX5wlVFx+b
"""


def test_mangala(tmp_path):
    ogn = '[Variant "Mangala seeds=3"]\n\n1. F+5 b 2. D\n'
    for game in (pickle.loads(base64.b64decode(MANGALA_PICKLE)), Game.from_ogn(ogn)):
        assert (game.rules, game.fen()) == (awale.Mangala(6, 3), "3-3-3-1-4-2-0-1-4-4-3-3-5-0-N")
    (path := tmp_path / "mangala.tb").write_bytes(
        zlib.decompress(base64.b64decode(MANGALA_TABLEBASE))
    )
    position = Position(awale.Mangala(2), [3, 1, 0], [2, 1, 0])
    assert Tablebase.open(path).probe(position) == Engine().solve(position).value
