"""Elementwise operations, scans, sorts, histograms, take and random numbers against NumPy and SciPy."""

import numpy as np
import pytest
import scipy.stats
from support import assert_close, assert_same, values, wide

import troika

UNARY = ["abs", "sqrt", "exp", "log", "tanh"]
BINARY = ["add", "subtract", "multiply", "divide", "minimum", "maximum", "hypot"]
COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]


@pytest.mark.parametrize("name", UNARY + BINARY)
def test_arithmetic(device, name):
    operands = [values((4, 1, 9)) + 1.5, values((5, 9), seed=2) + 2][: 1 if name in UNARY else 2]
    expected = getattr(np, name)(*map(wide, operands))
    assert_close(getattr(troika, name)(*operands, device=device), expected, np.float32)


@pytest.mark.parametrize("name", COMPARISONS)
def test_comparisons(device, name):
    a = np.array([1, 2, 3, np.nan], np.float32)
    assert_same(getattr(troika, name)(a, 2, device=device), getattr(np, name)(a, 2))


def test_other_elementwise_operations(device):
    x, z = values(40), values(40, np.complex64)
    assert_same(troika.where(x > 0, x, 7, device=device), np.where(x > 0, x, 7))
    assert_same(troika.fma(x, x, 1, device=device), (wide(x) * x + 1).astype(np.float32))
    assert_same(troika.conjugate(z, device=device), np.conj(z))
    assert_close(troika.unit_phase(z, device=device), wide(z) / abs(wide(z)), np.complex64)


@pytest.mark.parametrize("other", [3, 2.5, 1j, np.float64(2), np.ones(1, np.int8), np.ones(1, np.float32)])
@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.uint64, np.float16, np.float32, np.complex64])
def test_types_are_numpys(dtype, other):
    x = values(5, dtype) + 1
    for name in ("add", "divide"):
        assert getattr(troika, name)(x, other, device="cpu").dtype == getattr(np, name)(x, other).dtype


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_scan(device, axis):
    x = values((13, 40), np.int32)
    assert_same(troika.scan(x, axis, device=device), np.cumsum(x, axis))
    own = x.ravel() if axis is None else x
    assert_same(troika.scan(x, axis, exclusive=True, device=device), np.cumsum(x, axis) - own)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
def test_sorts(device, dtype):
    x, tags = values((3, 200), dtype), values((3, 200), np.float32, 2)
    order = np.argsort(x, kind="stable")
    assert_same(troika.sort(x, device=device), np.sort(x))
    assert_same(troika.sort(x, 0, descending=True, device=device), np.sort(x, 0)[::-1])
    assert_same(troika.argsort(x, device=device), order)
    keys, moved = troika.sort_pairs(x, tags, device=device)
    assert_same(keys, np.sort(x))
    assert_same(moved, np.take_along_axis(tags, order, -1))


@pytest.mark.parametrize("options", [{}, {"bins": 7, "range": (-0.5, 0.5)}, {"bins": [-1, 0, 0.1, 2]}])
def test_histogram(device, options):
    x = values(3000, np.float64)
    for result, expected in zip(
        troika.histogram(x, **options, device=device), np.histogram(x, **options), strict=True
    ):
        assert_same(result, expected)


def test_take(device):
    x, places = values((5, 6)), np.array([[0, -1], [4, 4]])
    for axis in (None, 0, 1):
        assert_same(troika.take(x, places, axis, device=device), np.take(x, places, axis))
    assert_same(troika.take(x, [40], mode="wrap", device=device), np.take(x, [40], mode="wrap"))
    with pytest.raises(ValueError, match="40"):
        troika.take(x, [40], device=device)


def test_random_numbers_have_their_distributions_and_the_cpus_bits(device):
    for make, distribution in [
        (lambda **where: troika.random_uniform(5000, 2, 5, seed=3, **where), scipy.stats.uniform(2, 3)),
        (lambda **where: troika.random_normal(5000, 1, 2, seed=3, **where), scipy.stats.norm(1, 2)),
        (lambda **where: troika.random_bits(5000, seed=3, **where), scipy.stats.uniform(0, 2**32)),
    ]:
        drawn = make(device=device).numpy()
        assert scipy.stats.kstest(drawn, distribution.cdf).pvalue > 0.01
        assert_same(make(device="cpu"), drawn)
    assert set(troika.random_integers(500, -2, 2, device=device).numpy()) == {-2, -1, 0, 1}
