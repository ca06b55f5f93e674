"""Seeded operands, and comparisons that include the type."""

import numpy as np


def values(shape, dtype=np.float32, seed=1):
    random = np.random.default_rng(seed)
    kind = np.dtype(dtype).kind
    if kind in "iu":
        return random.integers(0, 100, shape).astype(dtype)
    real = random.uniform(-1, 1, shape)
    return (real + 1j * random.uniform(-1, 1, shape) if kind == "c" else real).astype(dtype)


def wide(x):
    return x.astype(np.clongdouble if x.dtype.kind == "c" else np.longdouble)


def assert_same(result, expected):
    np.testing.assert_array_equal(np.asarray(result), expected, strict=True)


def assert_close(result, expected, dtype, roundings=8):
    """Within some roundings of the largest expected value."""
    result = np.asarray(result)
    assert (result.dtype, result.shape) == (dtype, np.shape(expected))
    bound = roundings * float(np.finfo(dtype).eps) * np.max(np.abs(expected), initial=0)
    assert np.max(np.abs(result - expected), initial=0) <= bound
