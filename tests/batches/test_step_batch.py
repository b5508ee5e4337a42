import tracemalloc

import numpy as np
import pytest

from awale import IllegalMoveError, Kalah, Oware, Position, Side, Transition, step_batch
from helpers import in_forked_child, needs, releases_the_gil
from samples import EVERY_RULES

START = Position(Kalah(2, 2)).board


def test_equals_position():
    for rules in EVERY_RULES:
        follow(rules, 20)


@pytest.mark.parametrize("capture", ["standard", "empty", "none"])
def test_equals_position_on_enough_boards_to_fill_the_lanes(capture):
    for pits in range(1, 8):
        follow(Kalah(pits, capture=capture), 5 * 64 + 20)


def follow(rules, size):
    rng, shape = np.random.default_rng(4), (size, 2, rules.pits + 1)
    most = rng.choice([2, 4, 255 // (2 * rules.pits + 2) + 1], (size, 1, 1))
    boards = rng.integers(0, most, shape) * (rng.random(shape) < 0.7)
    boards[::9, 0, 0] += 255 - boards[::9].sum(axis=(1, 2))
    for _ in range(3):
        before = [Position(rules, *board) for board in boards.tolist()]
        pits = [int(rng.choice([*now.legal_moves() * 4, -1])) for now in before]
        found = step_batch(rules, boards, pits)
        for row, (now, pit) in enumerate(zip(before, pits, strict=True)):
            after = now.play(pit) if pit >= 0 else now
            is_changed = pit >= 0 or now.turn == Side.NORTH  # A side with no seeds may pass.
            assert np.array_equal(found.boards[row], after.board if is_changed else boards[row])
            assert np.flatnonzero(found.legal[row]).tolist() == after.legal_moves()
            assert (found.replay[row], found.done[row]) == (after.turn == Side.SOUTH, after.is_over)
            assert found.margin[row] == after.south[-1] - after.north[-1]
        boards = found.boards


def test_a_board_is_from_the_side_to_move():
    assert Position(Kalah(2), [1, 2, 3], [4, 5, 6], Side.NORTH).board == ((4, 5, 6), (1, 2, 3))


def test_takes_any_integers_and_gives_new_arrays_of_the_stated_types():
    plain = np.array([START] * 3, np.uint8)
    expected = step_batch(Kalah(2, 2), plain, [1, 1, 1])
    assert isinstance(expected, Transition)
    assert [(part.dtype.name, part.shape) for part in expected] == [
        ("uint8", (3, 2, 3)),
        ("bool", (3, 2)),
        ("bool", (3,)),
        ("bool", (3,)),
        ("int16", (3,)),
    ]
    forms = [plain.astype(dtype) for dtype in ("i1", ">i2", "u8", object)]
    forms += [np.asfortranarray(plain), np.broadcast_to(plain[0], plain.shape), [START] * 3]
    forms += [list(plain), np.ma.array(plain), memoryview(plain)]
    for boards in forms:
        for pits in (1, np.uint64(1), np.ones(6, ">u2")[::2]):
            assert all(map(np.array_equal, step_batch(Kalah(2, 2), boards, pits), expected))
    assert not np.shares_memory(step_batch(Kalah(2, 2), plain, -1).boards, plain)
    assert step_batch(Oware(), [], []).boards.shape == (0, 2, 7)


def test_frames_and_series():
    pandas, expected = needs("pandas"), step_batch(Kalah(2, 2), [START] * 3, 1)
    found = step_batch(Kalah(2, 2), [pandas.DataFrame(START)] * 3, pandas.Series([1, 1, 1]))
    assert all(map(np.array_equal, found, expected))


def test_plain_arrays_are_not_copied():
    boards, pits = np.tile(np.uint8(START), (100_000, 1, 1)), np.zeros(100_000, np.int64)
    tracemalloc.start()
    found = step_batch(Kalah(2, 2), boards, pits)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < sum(part.nbytes for part in found) + len(boards)


def with_count(count):
    return [START, [[2, 2, 0], [2, count, 0]], [[0, 0, 0], [0, 0, 999]]]


@pytest.mark.parametrize(
    ("boards", "pits", "error", "message"),
    [
        ([START] * 2, [0, 2], IllegalMoveError, "row 1: .* pit 2: the pits are 0 to 1"),
        ([START] * 2, [0, -2], IllegalMoveError, "row 1: .* pit -2"),
        ([START], np.uint8([255]), IllegalMoveError, "row 0: .* pit 255"),
        ([START], np.uint64([2**64 - 1]), IllegalMoveError, f"pit {2**64 - 1}"),
        ([START] * 2, [-1, -(2**70)], IllegalMoveError, "row 1"),
        ([START, [[0, 0, 4], [0, 0, 4]]], 0, IllegalMoveError, "row 1: .* the game is over"),
        (with_count(-1), [5, 0, 0], IllegalMoveError, "row 0"),
        (with_count(-1), 0, ValueError, r"row 1: boards\[1\]\[1\]\[1\] .* not -1"),
        (np.array(with_count(258)), 0, ValueError, "row 1: .* not 258"),
        (with_count(2**70), -1, ValueError, "row 1: .* must be from 0 to 255"),
        (with_count(250), -1, ValueError, "row 1: .* holds 256 seeds"),
        (with_count(1.0), 0, TypeError, r"boards\[1, 1, 1\] must be an integer"),
        ([START, [[2, 2, 0], [2, 2]]], 0, ValueError, r"row 1: boards\[1\] must have shape"),
        ([START, [[2, 2, 0], range(10**12)]], 0, ValueError, r"boards\[1\]\[1\] must hold 3"),
        ([START, range(10**12)], 0, ValueError, r"boards\[1\] must hold 2"),
        ([START, [[2, 2, 0], {0, 1, 2}]], 0, TypeError, r"boards\[1\]\[1\]"),
        ([Position(Kalah(2, 2))], 0, TypeError, "pass its .board"),
        ([np.ones((2, 3), bool)], 0, TypeError, r"boards\[0\] .* not bool"),
        (START, 0, ValueError, "row 0"),
        (np.ones((2, 2, 7), int), 0, ValueError, r"row 0: .* shape \(n, 2, 3\)"),
        (np.ones((2, 2, 3)), 0, TypeError, "boards must hold integers"),
        (np.ma.masked_equal(with_count(7), 7), 0, ValueError, r"boards\[1\] is masked"),
        ([START] * 3, [0, 0], ValueError, r"row 2: pits must .* \(3,\)"),
        ([START], [0.0], TypeError, "pits"),
    ],
)
def test_names_the_first_bad_row(boards, pits, error, message):
    with pytest.raises(error, match=message):
        step_batch(Kalah(2, 2), boards, pits)


@pytest.mark.parametrize(
    ("board", "pit", "message"),
    [
        *((START, pit, f"pit {pit}") for pit in (-2, 2, 7, 8, 256, 2**62)),
        ([[0, 2, 0], [2, 2, 0]], 0, "empty"),
        ([[2, 2, 0], [0, 0, 4]], 0, "the game is over"),
        ([[2, 2, 0], [2, 250, 0]], 0, "holds 256 seeds"),
        ([[255] * 3] * 2, -1, "holds 1530 seeds"),
    ],
)
def test_names_the_first_bad_row_among_many(board, pit, message):
    for row in (0, 63, 64, 100, 128, 149):
        boards, pits = np.tile(START, (150, 1, 1)), np.zeros(150, np.int64)
        boards[[row, -1]], pits[[row, -1]] = board, pit
        with pytest.raises(ValueError, match=f"row {row}: .*{message}"):
            step_batch(Kalah(2, 2), boards, pits)


def test_bad_rules():
    with pytest.raises(TypeError, match="rules"):
        step_batch("Kalah", [START], 0)


def test_threads_and_forks():
    boards = np.tile(np.uint8(START), (200_000, 1, 1))
    assert in_forked_child(lambda: step_batch(Kalah(2, 2), boards, 0).replay.all())
    assert releases_the_gil(lambda: step_batch(Kalah(2, 2), boards, 0))
