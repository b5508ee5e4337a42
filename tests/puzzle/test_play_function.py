import array
import sys
from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reference
from awale import play
from helpers import needs

OP, MY = [5, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 2, 2]
MOST = 2**63 - 1
rows = st.lists(st.integers(0, 20) | st.integers(0, 600), min_size=7, max_size=7)


@pytest.mark.parametrize(
    ("op", "my", "num", "expected"),
    [
        (OP, MY, 0, (OP, [0, 5, 1, 4, 3, 2, 2], False)),
        (OP, MY, 5, ([6, 1, 0, 6, 2, 2, 3], [3, 4, 0, 3, 3, 0, 3], False)),
        (OP, MY, 3, (OP, [3, 4, 0, 0, 4, 3, 3], True)),
        ([1] * 6 + [0], [0] * 5 + [14, 0], 5, ([2] * 6 + [0], [1] * 6 + [2], True)),
        (OP, MY, 2, (OP, MY, False)),
    ],
)
def test_known_turns(op, my, num, expected):
    assert play(op, my, num) == expected
    assert play(num=num, my_bowls=my, op_bowls=op) == expected


@given(rows, rows, st.integers(0, 5))
def test_matches_one_grain_at_a_time(op, my, num):
    assert play(op, my, num) == reference.play(op, my, num)


@given(rows, rows, st.integers(0, 5), st.integers(0, MOST // 13 - 1000))
def test_whole_laps_add_one_grain_everywhere(op, my, num, laps):
    my[num] += 13
    op_after, my_after, replay = reference.play(op, my, num)
    my[num] += 13 * laps
    expected = [n + laps for n in op_after[:6]] + op[6:], [n + laps for n in my_after], replay
    assert play(op, my, num) == expected


def test_the_largest_board():
    op, my, _ = play([0] * 7, [MOST, 0, 0, 0, 0, 0, 0], 0)
    assert sum(op + my) == MOST


def test_returns_new_plain_values():
    op, my = OP[:], MY[:]
    result = play(op, my, 2)
    assert [type(part) for part in (result, *result)] == [tuple, list, list, bool]
    assert result[0] is not op and result[1] is not my
    play(op, my, 5)
    assert (op, my) == (OP, MY)


def test_keeps_no_reference():
    big = 10**12
    row = [big, 201, 0, 0, 0, 0, 0]
    before = [sys.getrefcount(value) for value in (row, big, 201)]
    for _ in range(1000):
        play(row, row, 2)
    assert [sys.getrefcount(value) for value in (row, big, 201)] == before


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


@pytest.mark.parametrize(
    "kind",
    [
        tuple,
        deque,
        np.array,
        lambda row: array.array("b", row),
        lambda row: np.array(row, ">u8"),
        lambda row: np.array(row[::-1], np.int8)[::-1],
        lambda row: [np.uint8(count) for count in row],
        lambda row: [Index(count) for count in row],
        lambda row: needs("pandas").Series(row, index=range(6, -1, -1)),
        lambda row: needs("pandas").Series(row, index=list("abcdefg"), dtype="Int64"),
    ],
)
def test_any_row_of_integers(kind):
    result = play(kind(OP), kind(MY), np.int16(5))
    assert result == reference.play(OP, MY, 5)
    assert {type(count) for count in result[0] + result[1]} == {int}


@pytest.mark.parametrize(
    ("op", "my", "num", "message"),
    [
        (OP[:6], MY, 0, "op_bowls must hold 7 counts, not 6"),
        (OP, [*MY, 1], 0, "my_bowls must hold 7 counts, not 8"),
        (range(10**12), MY, 0, "op_bowls must hold 7 counts, not 1000000000000"),
        (range(10**30), MY, 0, "op_bowls must hold 7 counts"),
        (OP, [3, 4, -1, 3, 3, 2, 2], 0, r"my_bowls\[2\] .* not -1"),
        (np.array([0] * 6 + [-7]), MY, 0, r"op_bowls\[6\] .*-7"),
        ([2**63] + [0] * 6, MY, 0, rf"op_bowls\[0\] .*{2**63}"),
        ([2**64] + [0] * 6, MY, 0, rf"op_bowls\[0\] .*{2**64}"),
        ([10**5000] + [0] * 6, MY, 0, r"op_bowls\[0\]"),
        ([MOST] + [0] * 6, [0, 1] + [0] * 5, 0, r"my_bowls\[1\] is 1, .* past 2\*\*63 - 1"),
        ([MOST] * 7, [MOST] * 7, 0, r"op_bowls\[1\]"),
        (OP, MY, 6, "num must be from 0 to 5, not 6"),
        (OP, MY, -1, "num must be from 0 to 5, not -1"),
        (OP, MY, 2**70, f"num must be from 0 to 5, not {2**70}"),
    ],
)
def test_wrong_values(op, my, num, message):
    with pytest.raises(ValueError, match=message):
        play(op, my, num)


@pytest.mark.parametrize(
    "row",
    [
        None,
        7,
        "3403322",
        bytes(7),
        set(range(7)),
        dict.fromkeys(range(7), 1),
        iter(MY),
        np.array(3),
        np.ones((7, 1), int),
    ],
)
def test_not_a_row(row):
    with pytest.raises(TypeError, match="my_bowls must be a sequence of 7 integers"):
        play(OP, row, 0)


def test_a_frame_is_not_a_row():
    test_not_a_row(needs("pandas").DataFrame(np.ones((7, 7), int)))


@pytest.mark.parametrize("value", [3.0, np.float64(3), "3", None, {3}, [3]])
def test_not_an_integer(value):
    with pytest.raises(TypeError, match=r"op_bowls\[4\] must be an integer") as error:
        play([0, 0, 0, 0, value, 0, 0], MY, 0)
    assert repr(value) in str(error.value)
    with pytest.raises(TypeError, match="num must be an integer"):
        play(OP, MY, value)


def test_a_row_that_shrinks_while_it_is_read():
    class Shrinks:
        def __index__(self):
            row.clear()
            return 1

    row = [Shrinks(), 0, 0, 0, 0, 0, 0]
    with pytest.raises(ValueError, match="op_bowls must hold 7 counts, not 1"):
        play(row, MY, 0)
