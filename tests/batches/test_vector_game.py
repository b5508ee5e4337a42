import copy
import pickle
import random
import threading

import numpy as np
import pytest

from awale import Game, IllegalMoveError, Kalah, Oware, Position, Side, Step, VectorGame
from helpers import in_forked_child, releases_the_gil, with_little_memory
from samples import CAPTURES, SOME_RULES


def assert_shows(step, games):
    for index, game in enumerate(games):
        now = game.position
        rows = [list(now.south), list(now.north)]
        assert np.array_equal(now.board, step.boards[index])
        assert step.boards[index].tolist() == [rows[now.turn], rows[1 - now.turn]]
        assert np.flatnonzero(step.legal[index]).tolist() == game.legal_moves()
        assert step.turn[index] == now.turn


def follow(start, size, steps, pickled_every=7):
    """Plays beside `Game`, through a pickle now and then; returns the reasons that games ended."""
    rng, vector, reasons = random.Random(1), VectorGame(start, size), set()
    games = [Game(start) for _ in range(size)]
    assert_shows(vector.reset(), games)
    for count in range(steps):
        if count % pickled_every == 0:
            vector = pickle.loads(pickle.dumps(vector))
        moves = [game.push(rng.choice(game.legal_moves())) for game in games]
        step = vector.step([move.pit for move in moves])
        finals = vector.final_boards
        assert not finals[~step.done].any()
        for index, (move, outcome) in enumerate(
            zip(moves, [g.outcome for g in games], strict=True)
        ):
            winner = outcome and outcome.winner
            assert step.rewards[index] == {None: 0, move.side: 1}.get(winner, -1)
            assert step.done[index] == bool(outcome)
            if outcome:
                rows = games[index].position.south, games[index].position.north
                assert np.array_equal(finals[index], [rows[move.side], rows[1 - move.side]])
                reasons.add(outcome.reason)
                games[index] = Game(start)
        assert_shows(step, games)
    return reasons


@pytest.mark.parametrize("rules", SOME_RULES, ids=repr)
def test_equals_game(rules):
    follow(rules, 4, 120)


@pytest.mark.parametrize("options", [{}, {"cycle": "split", "repeats": 2}], ids=repr)
def test_repetition_from_any_start(options):
    start = Position(Oware(3, **options), [0, 1, 2, 4], [1, 0, 1, 5], Side.NORTH)
    assert {"repetition", "majority"} <= follow(start, 20, 200)


@pytest.mark.parametrize("pits", range(1, 8))
def test_games_in_lanes_equal_game(pits):
    follow(Kalah(pits, 2, capture=CAPTURES[pits % 3]), 83, 40, pickled_every=40)


@pytest.mark.parametrize("repeats", [1, 3, 30])
def test_repetition_in_short_and_long_histories(repeats):
    start = Position(Oware(5, repeats=repeats), [0, 1, 0, 0, 1, 5], [1, 0, 0, 0, 1, 5])
    assert "repetition" in follow(start, 12, 900, pickled_every=450)


STARTS = [
    Position(Oware(3), [0, 1, 2, 4], [1, 0, 1, 5], Side.NORTH),
    Position(Oware(3), [0, 0, 1, 1], [1, 0, 0, 1]),
    Position(Oware(3)),
]


def test_each_game_restarts_from_its_own_latest_start():
    rng, vector = random.Random(3), VectorGame(Oware(3), 3)
    games = [Game(start) for start in STARTS]
    assert_shows(vector.reset(STARTS), games)
    for count in range(300):
        step = vector.step([game.push(rng.choice(game.legal_moves())).pit for game in games])
        games = [Game(game.start) if game.outcome else game for game in games]
        assert_shows(step, games)
        finals, vector = vector.final_boards, pickle.loads(pickle.dumps(vector))
        if count % 20 == 19:
            where, starts = [rng.random() < 0.5 for _ in games], rng.sample(STARTS, 3)
            if count % 40 == 19:
                step, starts = vector.reset(where=where), [game.start for game in games]
            else:
                step = vector.reset(starts, np.array(where))
            games = [Game(s) if w else g for g, s, w in zip(games, starts, where, strict=True)]
            assert_shows(step, games)
            assert not step.done.any()
        assert np.array_equal(vector.final_boards, finals)
    assert_shows(vector.reset(), [Game(game.start) for game in games])


def test_forms_of_starts():
    vector, boards = VectorGame(Oware(3), 3), [start.board for start in STARTS]
    as_south = [Game(Position(Oware(3), *board)) for board in boards]
    for starts in (boards, np.array(boards), [np.uint8(board) for board in boards]):
        assert_shows(vector.reset(starts), as_south)
    assert_shows(vector.reset(np.array(STARTS)), [Game(start) for start in STARTS])
    assert_shows(vector.reset(STARTS[0]), [Game(STARTS[0])] * 3)
    unread = np.array([boards[1], np.zeros((2, 4)), np.full((2, 4), -1)], int)
    assert_shows(vector.reset(unread, [True, False, False]), [as_south[1], *[Game(STARTS[0])] * 2])


@pytest.mark.parametrize(
    ("starts", "where", "error", "message"),
    [
        (STARTS[:2], None, ValueError, "each of the 3 games, not 2"),
        ([*STARTS[:2], Position(Kalah(3))], None, ValueError, r"row 2: .* of Kalah"),
        ([*STARTS[:2], Game(Oware(3))], None, TypeError, "row 2"),
        (np.zeros((3, 2, 4), int), [False, True, True], ValueError, "row 1: .* finished"),
        (np.full((3, 2, 4), 40), [False, False, True], ValueError, "row 2: .* 320 seeds"),
        (np.ones((3, 2, 7), int), None, ValueError, r"shape \(n, 2, 4\)"),
        (None, [0, 1, 1], TypeError, "where must hold booleans"),
        (None, [True], ValueError, r"where must have shape \(3,\)"),
    ],
)
def test_a_refused_reset_changes_nothing(starts, where, error, message):
    vector = VectorGame(Oware(3), 3)
    vector.step([0, 1, 2])
    before = pickle.dumps(vector)
    with pytest.raises(error, match=message):
        vector.reset(starts, where)
    assert pickle.dumps(vector) == before


def test_a_reset_forgets_the_history():
    vector = VectorGame(Position(Oware(2, 3, end_at_majority=False), [0, 1, 3], [0, 1, 3]), 1)
    for _ in range(2):
        vector.reset()
        assert not any(vector.step([pit]).done[0] for pit in (1, 1, 0))
    assert vector.step([0]).done[0]


class Named(VectorGame):
    def __init__(self, name):
        super().__init__(Kalah(), 2)
        self.name = name


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_subclass_pickles_whole(protocol):
    vector = Named("mine")
    vector.step([0, 2])
    twin = pickle.loads(pickle.dumps(vector, protocol))
    assert (type(twin), twin.name) == (Named, "mine")
    assert all(map(np.array_equal, vector.step([1, 1]), twin.step([1, 1])))
    assert pickle.loads(pickle.dumps(VectorGame(Oware(), 0), protocol)).reset().turn.size == 0


def test_a_pickle_that_does_not_fit_is_a_memory_error():
    setup = "import pickle, awale; vector = awale.VectorGame(awale.Kalah(), 2_000_000)"
    work = "try: pickle.dumps(vector)\nexcept MemoryError as error: print(error)"
    assert "not enough memory" in with_little_memory(setup, work)


def test_steps_are_new_arrays_of_the_stated_types():
    vector = VectorGame(Kalah(4), 3)
    first, second = vector.reset(), vector.step(np.array([0, 1, 2], ">i2"))
    assert isinstance(first, Step)
    assert [(part.dtype.name, part.shape) for part in second] == [
        ("uint8", (3, 2, 5)),
        ("bool", (3, 4)),
        ("uint8", (3,)),
        ("int8", (3,)),
        ("bool", (3,)),
    ]
    assert not any(map(np.shares_memory, first, second))
    assert all(map(np.array_equal, first, vector.reset()))
    assert VectorGame(Oware(), 0).step([]).boards.shape == (0, 2, 7)


@pytest.mark.parametrize(
    ("pits", "error", "message"),
    [
        ([1, 0, 0], IllegalMoveError, "game 1: South cannot play pit 0: it is empty"),
        ([1, 1, 6], IllegalMoveError, "game 2: .* pit 6"),
        ([1, -1, 1], IllegalMoveError, "game 1: .* pit -1"),
        ([257, 1, 1], IllegalMoveError, "game 0: .* pit 257"),
        ([1, 1, 2**64 + 1], IllegalMoveError, "game 2"),
        ([1, 1], ValueError, r"shape \(3,\), not \(2,\)"),
        ([1.0, 1.0, 1.0], TypeError, "pits"),
    ],
)
def test_a_refused_step_changes_nothing(pits, error, message):
    vector = VectorGame(Oware(), 3)
    for pit in (0, 0):
        vector.step([pit] * 3)
    twin = copy.deepcopy(vector)
    with pytest.raises(error, match=message):
        vector.step(pits)
    assert all(map(np.array_equal, vector.step([1] * 3), twin.step([1] * 3)))


@pytest.mark.parametrize(
    ("start", "size", "error", "message"),
    [
        (Position(Kalah(1), [0, 1], [1, 0]), 1, ValueError, "finished"),
        (Kalah(), -1, ValueError, "size"),
        (Kalah(), 1.0, TypeError, "size"),
        (Oware(), 10**15, MemoryError, "size is too large"),
        (Kalah(), 10**30, MemoryError, "size is too large"),
        (Game(Kalah()), 1, TypeError, "start"),
    ],
)
def test_bad_arguments(start, size, error, message):
    with pytest.raises(error, match=message):
        VectorGame(start, size)


def test_threads_and_forks():
    vector, pits = VectorGame(Kalah(1, 1), 200_000), np.zeros(200_000, int)
    assert in_forked_child(lambda: vector.step(pits).done.all())
    assert releases_the_gil(lambda: vector.step(pits))


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_fork_during_a_step_is_an_error_in_the_child():
    vector, pits = VectorGame(Kalah(1, 1), 500_000), np.zeros(500_000, np.uint8)
    stop = threading.Event()

    def keep_stepping():
        while not stop.is_set():
            vector.step(pits)

    def refused():
        try:
            vector.reset()
        except RuntimeError as error:
            return "forked" in str(error)

    thread = threading.Thread(target=keep_stepping)
    thread.start()
    try:
        assert any(in_forked_child(refused) for _ in range(200))
    finally:
        stop.set()
        thread.join()
