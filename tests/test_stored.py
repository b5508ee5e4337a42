"""What users have stored. These samples never change: every later release must open them."""

import base64
import pickle

from awale import Analysis, Game, Kalah, Move, Outcome, Oware, Position, Side, rl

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


def test_an_environments_pickle():
    """Its spaces and wrapper are other packages' formats, so only our part is fixed here."""
    env = pickle.loads(b"\x80\x02cawale._environment\nEnvironment\n)\x81.")
    fresh = rl.env(Kalah(2, 2))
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
