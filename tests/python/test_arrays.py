"""Arrays that stay on a device, and the host operands that people pass."""

import numpy as np
import pytest
from support import assert_close, assert_same, values, wide

import troika


def test_results_stay_on_the_device(device):
    x = values((8, 8))
    a = troika.asarray(x, device=device)
    result = troika.sum(abs(2 * (a @ x) - 1) / 3, 0)
    assert isinstance(result, troika.Array) and result.device == troika.Device(device)
    assert_close(result.numpy(), np.sum(abs(2 * (wide(x) @ x) - 1) / 3, 0), np.float32)
    assert troika.asarray(a).device == a.device
    assert isinstance(x + a, troika.Array)
    assert float(troika.max(a)) == x.max()


def test_asarray_copies_host_data(device):
    x = np.arange(4.0)
    a = troika.asarray(x, device=device)
    x[:] = 0
    assert_same(a, np.arange(4.0))
    assert_same(troika.asarray(a, np.int32, device="cpu"), np.arange(4, dtype=np.int32))


def test_random_indexing_is_numpys(device):
    random = np.random.default_rng(4)
    x = values((5, 6, 7))
    a = troika.asarray(x, device=device)
    bounds = [None, -9, -2, 0, 1, 4, 9]
    for _ in range(60):
        slices = [slice(*random.choice(bounds, 2), random.choice([None, 2, -1, -3])) for _ in range(3)]
        key = tuple([item, item, -2, None][random.integers(4)] for item in slices)
        assert_same(a[key], x[key])
    assert_same(a[..., 1].T, x[..., 1].T)
    assert_same(a.reshape((-1, 7)), x.reshape((-1, 7)))
    for key in (5, (0, 0, 0, 0), [1]):
        with pytest.raises(IndexError):
            a[key]


def test_views_write_through(device):
    a, x = troika.full((3, 4), 1.0, np.float32, device=device), np.ones((3, 4), np.float32)
    for array in (a, x):
        array[1] = 5
        array[:, ::2] += np.float32([1, 2])
    assert_same(a, x)


@pytest.mark.parametrize(
    "x",
    [
        [1.5, 2, 3],
        np.arange(3, dtype=">f4"),
        np.broadcast_to(np.float32(2), (3, 2)),
        np.frombuffer(bytes(13), np.float32, 3, 1),
        np.ones(3, [("a", "u1"), ("b", "f4")])["b"],
        np.array([True, False, True]),
    ],
    ids=["list", "swapped", "broadcast", "unaligned", "field", "bool"],
)
def test_awkward_operands(device, x):
    assert troika.sum(x, device=device) == np.sum(x)


def test_out_may_be_a_strided_view(device):
    x, around = values((3, 4)), np.full((4, 8), np.nan, np.float32)
    expected = around.copy()
    expected[:, 5:0:-2] = 2 * x.T
    troika.add(x.T, x.T, out=around[:, 5:0:-2], device=device)
    assert_same(around, expected)


def test_bfloat16_has_a_name(device):
    a = troika.asarray([[1.0, 2], [3, 4]], "bfloat16", device=device)
    assert a.dtype == "bfloat16"
    assert_same((a @ a).numpy(), np.float32([[7, 10], [15, 22]]))


def test_memory_returns(device):
    handle = troika.Device(device)
    handle.finish()
    before = handle.used_bytes
    a = troika.full(1 << 20, 1.0, device=device)
    assert handle.used_bytes >= before + (8 << 20)
    del a
    handle.finish()
    assert handle.used_bytes <= before
