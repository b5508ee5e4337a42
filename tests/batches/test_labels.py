import numpy as np
import pytest

from awale import Engine, Kalah, Oware, Position, Tablebase, step_batch
from helpers import assert_interrupted, in_forked_child, interrupted_on_seeing

EXACT_OWARE = Oware(4, 1, cycle="split", end_at_majority=False)
# A slow machine needs longer for the easy boards. No machine finishes a hard one in the first.
MORE_AND_MORE = [0.05, 0.5, 5]
HARD = Position(Kalah(6, 6)).board


def sample(rules, size, seeds):
    """Boards with up to so many `seeds` in play; some are finished."""
    rng, boards = np.random.default_rng(5), np.zeros((size, 2, rules.pits + 1), int)
    for board in boards:
        share = [1 / (2 * rules.pits)] * 2 * rules.pits
        board[:, :-1] = rng.multinomial(rng.integers(seeds + 1), share).reshape(2, -1)
        board[:, -1] = rng.integers(10, 14, 2)
    return boards


def as_dicts(values, known):
    assert (values.dtype, known.dtype) == (np.int16, bool) and not values[~known].any()
    return [
        {pit: row[pit] for pit in np.flatnonzero(mask)}
        for row, mask in zip(values, known, strict=True)
    ]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("rules", "seeds"),
    [
        (Kalah(), 24),
        (Kalah(4, capture="empty", ends="mover"), 22),
        (Kalah(7, relay=True), 12),
        (EXACT_OWARE, 10),
    ],
    ids=repr,
)
def test_equals_move_values(rules, seeds, threads):
    boards, alone = sample(rules, 150, seeds), Engine()
    found = Engine(threads=threads, memory_mb=16).move_values_batch(rules, boards)
    assert as_dicts(*found) == [alone.move_values(Position(rules, *board)) for board in boards]


@pytest.mark.parametrize("rules", [Oware(), Kalah(), Oware(3, grand_slam="forbidden")], ids=repr)
def test_a_depth_equals_search_moves(rules):
    boards, engine = sample(rules, 60, 30), Engine()
    searches = [engine.search_moves(Position(rules, *board), depth=4) for board in boards]
    found = engine.move_values_batch(rules, boards, depth=4)
    assert as_dicts(*found) == [{each.move: each.value for each in some} for some in searches]


def test_uses_a_tablebase():
    engine = Engine(memory_mb=1, tablebase=Tablebase.build(EXACT_OWARE, 18))
    boards = sample(EXACT_OWARE, 30, 18)
    expected = [engine.move_values(Position(EXACT_OWARE, *board)) for board in boards]
    assert as_dicts(*engine.move_values_batch(EXACT_OWARE, boards)) == expected


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("depth", [None, 60])
def test_a_board_out_of_time_is_unknown_and_spoils_no_other(threads, depth):
    boards = np.array([HARD, *sample(Kalah(), 20, 6), HARD])
    engine = Engine(threads=threads)
    for seconds in MORE_AND_MORE:
        values, known = engine.move_values_batch(Kalah(), boards, seconds=seconds, depth=depth)
        if known[1:-1].sum() == step_batch(Kalah(), boards[1:-1], -1).legal.sum():
            break
    assert not known[[0, -1]].any() and not values[[0, -1]].any()
    assert np.array_equal(known[1:-1], step_batch(Kalah(), boards[1:-1], -1).legal)
    assert np.array_equal(values[1:-1], Engine().move_values_batch(Kalah(), boards[1:-1])[0])


def test_oware_out_of_time(capsys):
    rules = Oware(cycle="split", end_at_majority=False)
    boards = [[[1, 0, 0, 0, 0, 1, 0]] * 2, [[1, 1, 2, 2, 2, 2, 0]] * 2]
    for seconds in MORE_AND_MORE:
        _, known = Engine().move_values_batch(rules, boards, seconds=seconds, progress=True)
        if known.any():
            break
    assert known.any(axis=1).tolist() == [True, False]
    assert "2 of 2 boards" in capsys.readouterr().err


def test_easy_boards_come_first_and_ctrl_c_stops_the_rest():
    engine, boards = Engine(threads=1), np.array([HARD, HARD, *sample(Kalah(), 1000, 6)])
    interrupted_on_seeing(
        "1,000 of 1,002 boards", lambda: engine.move_values_batch(Kalah(), boards, progress=True)
    )
    assert_interrupted(lambda: engine.move_values_batch(Oware(), [HARD] * 10**4, depth=30))
    assert in_forked_child(lambda: engine.move_values_batch(Kalah(), boards[2:])[1].any())


def test_no_boards():
    assert [part.shape for part in Engine().move_values_batch(Kalah(), [])] == [(0, 6), (0, 6)]


@pytest.mark.parametrize(
    ("rules", "options", "error", "message"),
    [
        (Oware(), {}, ValueError, "give a depth"),
        (Oware(cycle="split", end_at_majority=False), {}, ValueError, "row 1 has 72 seeds"),
        (Kalah(5), {}, ValueError, "row 0"),
        (Kalah(), {"depth": 0}, ValueError, "depth"),
        (Kalah(), {"seconds": -1}, ValueError, "seconds"),
        (Kalah(), {"progress": "yes"}, TypeError, "progress"),
        (Kalah(), {"boards": [HARD, np.full((2, 7), 20)]}, ValueError, "row 1: .* 280 seeds"),
    ],
)
def test_bad_arguments(rules, options, error, message):
    with pytest.raises(error, match=message):
        Engine().move_values_batch(rules, **{"boards": [np.eye(2, 7, dtype=int), HARD]} | options)


def test_a_refusal_shows_no_progress(capsys, monkeypatch):
    monkeypatch.setattr("awale._support.progress._SECONDS_BEFORE_FIRST_LINE", 60)
    with pytest.raises(ValueError, match="depth"):
        Engine().move_values_batch(Kalah(), [HARD], depth=0, progress=True)
    assert capsys.readouterr().err == ""
