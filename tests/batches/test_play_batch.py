from array import array as c_array
from collections import UserDict, deque

import numpy as np
import pytest

from awale import play, play_batch
from helpers import in_forked_child, needs, releases_the_gil

NO_BOOL_INDEX = pytest.mark.skipif(
    hasattr(np.True_, "__index__"), reason="this NumPy's booleans are integers, also to play"
)
DTYPES = [f"{order}{kind}{size}" for order in "<>" for kind in "iu" for size in (1, 2, 4, 8)]


def boards(size=50, most=20):
    rng = np.random.default_rng(0)
    return *rng.integers(0, most, (2, size, 7), endpoint=True), rng.integers(0, 6, size)


def assert_equals_play(result, op, my, num):
    expected = [play(*turn) for turn in zip(op, my, np.broadcast_to(num, len(op)), strict=True)]
    assert list(zip(*(part.tolist() for part in result), strict=True)) == expected


@pytest.mark.parametrize("dtype", DTYPES)
def test_equals_play_in_every_dtype(dtype):
    largest = min(np.iinfo(dtype).max, 2**63 // 14)
    op, my, num = boards(3001)
    for rows, large in zip((op, my), boards(3001, largest // 14 * 13), strict=False):
        rows[::11] = large[::11]
    op, my = op.astype(dtype), my.astype(dtype)
    before = op.copy(), my.copy()
    for bowls in (num, num.astype(dtype), 5, np.uint8(0)):
        result = play_batch(op, my, bowls)
        assert [part.dtype for part in result] == [np.dtype(dtype).newbyteorder("=")] * 2 + [bool]
        assert_equals_play(result, op, my, bowls)
    assert np.array_equal(before, (op, my))


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def in_pandas(data, **options):
    pandas = needs("pandas")
    return (pandas.DataFrame if np.ndim(data) == 2 else pandas.Series)(data, **options)


@pytest.mark.parametrize(
    "form",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        np.ma.array,
        read_only,
        lambda array: np.repeat(array[::-1], 2, axis=0)[::-2],
        lambda array: np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(
            array.shape
        ),
        lambda array: array.astype(object),
        lambda array: in_pandas(array, index=range(50, 0, -1)),
        lambda array: in_pandas(array, dtype="Int64"),
        lambda array: in_pandas(array).astype("Sparse[uint8, 0]"),
        list,
        deque,
        lambda array: list(np.ma.array(array)),
        lambda array: [c_array("q", row) for row in array] if array.ndim == 2 else array,
    ],
)
def test_any_layout(form):
    assert_equals_play(play_batch(*map(form, boards())), *boards())


@pytest.mark.parametrize(
    ("first", "second", "common"), [("u1", "i1", "i2"), ("u1", "u4", "u4"), ("u8", "i1", "i8")]
)
def test_the_common_dtype(first, second, common):
    op, my, num = boards()
    result = play_batch(op.astype(first), my.astype(second), num)
    assert result[0].dtype == result[1].dtype == common
    assert_equals_play(result, op, my, num)


def test_frames_keep_their_columns_common_dtype():
    op, my, num = boards()
    nullable = in_pandas(op, dtype="UInt8")
    for kinds, common in [({}, "u1"), ({0: "i1"}, "i2"), ({0: "i1", 1: "u8"}, "i8")]:
        result = play_batch(nullable.astype(kinds), my.astype("u1"), num)
        assert result[0].dtype == common
        assert_equals_play(result, op, my, num)
    full = in_pandas([[255] * 7], dtype="UInt8")
    with pytest.raises(ValueError, match="overflows uint8"):
        play_batch(full, full, 0)


def test_a_frame_may_mix_uint64_with_signed_columns():
    op, my, num = boards()
    assert_equals_play(play_batch(in_pandas(op).astype({6: "u8"}), my, num), op, my, num)


def test_pythons_booleans_are_integers_as_in_play():
    rows = [[True] * 7] * 2
    for num in (True, [True, False]):
        assert_equals_play(play_batch(rows, rows, num), rows, rows, np.array(num, int))


@pytest.mark.parametrize("size", range(20))
def test_every_short_batch(size):
    op, my, num = (array.astype("u1") for array in boards(size))
    assert_equals_play(play_batch(op, my, num), op, my, num)


def test_empty_lists():
    assert [part.shape for part in play_batch([], [], [])] == [(0, 7), (0, 7), (0,)]


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4"])
def test_nothing_wraps(dtype):
    largest = np.iinfo(dtype).max
    op, my = np.ones((2, 40, 7), dtype)
    my[[20, 30], 1] = largest - 1
    assert play_batch(op, my, 0)[1][20, 1] == largest
    my[[20, 30], 1] = largest
    with pytest.raises(ValueError, match=rf"row 20: my_bowls\[1\] would reach {largest + 1}"):
        play_batch(op, my, 0)


@pytest.mark.parametrize(
    ("part", "dtype", "value", "message"),
    [
        *((0, dtype, -1, r"op_bowls\[0\] .* not -1") for dtype in ("i1", "i2", "i4", "i8")),
        (1, "i1", -128, r"my_bowls\[0\] .* not -128"),
        (1, "u8", 2**63, rf"my_bowls\[0\] .* not {2**63}"),
        (0, "i8", 2**63 - 1, r"op_bowls\[1\] .* past 2\*\*63 - 1"),
        (0, object, 2**64 + 1, rf"op_bowls\[0\] .* not {2**64 + 1}"),
        *((2, dtype, 6, "num .* not 6") for dtype in ("u1", "i8")),
        (2, "i1", -1, "num .* not -1"),
        (2, "i2", 256, "num .* not 256"),
        (2, object, -(2**64), "num"),
    ],
)
def test_names_the_first_bad_row(part, dtype, value, message):
    arrays = [array.astype(dtype) for array in boards()]
    arrays[part][[17, 33]] = value
    with pytest.raises(ValueError, match=f"row 17: {message}"):
        play_batch(*arrays)


@pytest.mark.parametrize(
    ("part", "value", "error", "message"),
    [
        (0, np.ones((2, 6), int), ValueError, r"op_bowls must have shape \(n, 7\), not \(2, 6\)"),
        (0, [1] * 7, ValueError, r"not \(7,\)"),
        (1, [[1] * 7, [1] * 8], ValueError, r"row 1: my_bowls\[1\] must have shape \(7,\)"),
        (1, [[1] * 7, [1] * 6 + [[1]]], TypeError, r"my_bowls\[1, 6\] must be an integer"),
        (1, [[1] * 7, [-1] * 6 + [[1]]], TypeError, r"my_bowls\[1, 6\] must be an integer"),
        (1, [[-1] * 7, [1] * 8], ValueError, "row 1: my_bowls.* shape"),
        (1, [[1] * 7, range(3)], ValueError, "row 1: my_bowls.* shape"),
        (1, [range(10**12)] * 2, ValueError, r"my_bowls\[0\] must hold 7"),
        (1, [[1] * 7, range(10**30)], ValueError, r"my_bowls\[1\] must hold 7"),
        (
            1,
            [[1] * 7, np.ma.masked_equal(range(7), 3)],
            ValueError,
            r"my_bowls\[1\]\[3\] is masked",
        ),
        (1, [[[1]] * 7] * 2, ValueError, r"not \(2, 7, 1\)"),
        (1, np.ones((0, 6), int), ValueError, r"^my_bowls must have shape"),
        (1, [[1] * 7] * 3, ValueError, "row 2: op_bowls has 2 rows, but my_bowls has 3"),
        (1, [[1] * 7, [2**63] + [1] * 6], ValueError, rf"row 1: my_bowls\[0\] .* {2**63}"),
        (1, np.ma.masked_equal([[1] * 7, [2] * 7], 2), ValueError, r"my_bowls\[1\] is masked"),
        (2, [0], ValueError, r"num must be one integer or have shape \(2,\)"),
        (2, 6, ValueError, "num must be from 0 to 5, not 6"),
        (0, np.ones((2, 7)), TypeError, "op_bowls must hold integers, not float64"),
        (0, np.ones((2, 7), bool), TypeError, "not bool"),
        (1, [[1] * 7, [1] * 6 + [1.0]], TypeError, r"my_bowls\[1, 6\] must be an integer, not 1.0"),
        (1, [[1] * 7, ["1"] + [1] * 6], TypeError, r"my_bowls\[1, 0\] .* not '1'"),
        (1, None, TypeError, "my_bowls"),
        (2, 1.0, TypeError, "num"),
        (2, "1", TypeError, "num"),
        (2, [2, [1]], TypeError, r"num\[1\] must be an integer"),
        (2, UserDict({0: 3, 1: 3}), TypeError, "num must hold integers"),
    ],
)
def test_bad_arguments(part, value, error, message):
    arguments = list(boards(2))
    arguments[part] = value
    with pytest.raises(error, match=message):
        play_batch(*arguments)


@pytest.mark.parametrize(
    ("rows", "dtype", "message"),
    [
        (np.ones((2, 7)), None, r"my_bowls.iloc\[:, 0\] .* float64"),
        ([[1] * 7, [None] * 7], "Int8", r"\[:, 0\]\[1\] .*NA"),
        ([[1] * 6 + [True]] * 2, None, r"iloc\[:, 6\] .* bool"),
    ],
)
def test_bad_frames(rows, dtype, message):
    test_bad_arguments(1, in_pandas(rows, dtype=dtype), TypeError, message)


@pytest.mark.parametrize("part", [0, 1])
@pytest.mark.parametrize(
    "row",
    [
        pytest.param(np.ones(7, bool), marks=NO_BOOL_INDEX),
        np.ones(7, "datetime64[ns]"),
        np.ones(7, "timedelta64[ns]"),
        bytes(7),
        "1234567",
        UserDict.fromkeys(range(7), 1),
        dict.fromkeys(range(7), 1),
        set(range(7)),
        np.array(3),
        3,
        None,
    ],
    ids=lambda row: type(row).__name__,
)
def test_a_row_in_a_list_is_refused_as_in_play(part, row):
    turn, batch = [[1] * 7, [1] * 7, 0], list(boards(2))
    turn[part], batch[part] = row, [[1] * 7, row]
    name = ("op_bowls", "my_bowls")[part]
    with pytest.raises(TypeError, match=name):
        play(*turn)
    with pytest.raises(TypeError, match=rf"{name}\[1\]"):
        play_batch(*batch)


def test_lists_name_the_first_bad_row_of_any_argument():
    op, my, num = boards()
    op[30, 0] = my[20, 0] = -1
    with pytest.raises(ValueError, match="row 20: my_bowls"):
        play_batch(op.tolist(), my.tolist(), num)


def test_threads_and_forks():
    op, my, num = boards(200_000)
    assert (
        in_forked_child(lambda: play_batch(op, my, num)[2].sum())
        == play_batch(op, my, num)[2].sum()
    )
    assert releases_the_gil(lambda: play_batch(op, my, num))
