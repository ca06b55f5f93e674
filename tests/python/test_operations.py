"""matmul, reductions, FFTs and convolution against NumPy and SciPy."""

import numpy as np
import pytest
import scipy.fft
import scipy.ndimage
from support import assert_close, assert_same, values, wide

import troika


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.complex64])
@pytest.mark.parametrize(
    "shapes", [((33, 20), (20, 7)), ((3, 1, 5, 4), (2, 4, 6)), ((9,), (9, 2)), ((2, 0), (0, 3))]
)
def test_matmul(device, dtype, shapes):
    a, b = values(shapes[0], dtype), values(shapes[1], dtype, 2)
    result = troika.matmul(a, b, device=device)
    assert type(result) is np.ndarray
    assert_close(result, wide(a) @ wide(b), dtype)


def test_matmul_scales_and_adds_to_out(device):
    a, c = values((6, 6)), values((6, 6), seed=2)
    expected = 2 * wide(a.T) @ wide(a[::-1]) + 0.5 * c
    assert troika.matmul(a.T, a[::-1], alpha=2, beta=0.5, out=c, device=device) is c
    assert_close(c, expected, np.float32)


def test_matmul_promotes_as_numpy_does(device):
    assert_same(
        troika.matmul(np.eye(2, dtype=np.float32), [[1.0, 2], [3, 4]], device=device), [[1.0, 2], [3, 4]]
    )


@pytest.mark.parametrize("name", ["sum", "min", "max", "mean", "var", "argmin", "argmax"])
@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
@pytest.mark.parametrize("axis", [None, 0, -1])
def test_reductions(device, name, dtype, axis):
    x = values((19, 5, 33), dtype) + 1
    for keepdims in (False, True):
        result = getattr(troika, name)(x, axis, keepdims=keepdims, device=device)
        expected = getattr(np, name)(x, axis, keepdims=keepdims)
        assert type(result) is type(expected)
        if expected.dtype.kind == "f":
            assert_close(result, getattr(np, name)(wide(x), axis, keepdims=keepdims), expected.dtype)
        else:
            assert_same(result, expected)


def test_norm_dot_and_ddof(device):
    a, b = values((7, 50), np.complex64), values(50, np.complex64, 2)
    assert_close(troika.norm(a.real, 1, device=device), np.linalg.norm(wide(a.real), axis=1), np.float32)
    assert_close(troika.dot(a, b, -1, conjugate=True, device=device), np.vecdot(wide(a), b), np.complex64)
    assert_close(troika.var(a.real, ddof=1, device=device), np.var(wide(a.real), ddof=1), np.float32)


@pytest.mark.parametrize("norm", ["backward", "ortho", "forward"])
@pytest.mark.parametrize("axes", [(-1,), (0,), (0, 1)])
def test_ffts(device, norm, axes):
    z, options = values((12, 15), np.complex64), {"axes": axes, "norm": norm}
    assert_close(troika.fft(z, **options, device=device), scipy.fft.fftn(wide(z), **options), np.complex64)
    assert_close(troika.ifft(z, **options, device=device), scipy.fft.ifftn(wide(z), **options), np.complex64)
    half = troika.rfft(z.real, **options, device=device)
    assert_close(half, scipy.fft.rfftn(wide(z.real), **options), np.complex64)
    assert_close(troika.irfft(half, z.shape[axes[-1]], **options, device=device), z.real, np.float32)


def test_fft_of_integers_is_double(device):
    x = values(12, np.int32)
    assert_close(troika.fft(x, device=device), np.fft.fft(wide(x)), np.complex128)


def test_spectral_filter(device):
    x, response = values((3, 12)), values(7, seed=2)
    expected = np.fft.irfft(response * np.fft.rfft(wide(x)))
    assert_close(troika.spectral_filter(x, response, device=device), expected, np.float32)


@pytest.mark.parametrize("name", ["convolve", "correlate"])
@pytest.mark.parametrize("border", ["reflect", "constant", "nearest", "mirror", "wrap"])
def test_convolution(device, name, border):
    image, weights = values((20, 31)), values((4, 3), np.float64)
    result = getattr(troika, name)(image, weights, border=border, border_value=2, device=device)
    assert_close(result, getattr(scipy.ndimage, name)(image, weights, np.float64, border, 2), np.float32)


def test_named_filters(device):
    image = values((20, 31, 3), np.uint8)
    exact = image.astype(np.float64)
    blurred = scipy.ndimage.gaussian_filter(exact, (1.5, 1.5, 0))
    gaussian = troika.Filter.gaussian(1.5)
    assert_close(troika.convolve(image, gaussian, dtype=np.float32, device=device), blurred, np.float32)
    rounded = troika.convolve(image, gaussian, device=device)
    assert rounded.dtype == np.uint8 and np.abs(rounded - blurred).max() < 0.501
    grey = exact[..., 0]
    assert_same(troika.convolve(grey, troika.Filter.sobel_x(), device=device), scipy.ndimage.sobel(grey, 1))
    assert_same(troika.convolve(grey, troika.Filter.laplacian(), device=device), scipy.ndimage.laplace(grey))


def test_reproducible_results_are_the_cpus(device):
    x = values((70, 70))
    for operation in (troika.sum, troika.scan, lambda x, **options: troika.matmul(x, x, **options)):
        assert_same(
            operation(x, reproducible=True, device=device), operation(x, reproducible=True, device="cpu")
        )


def test_a_list_of_devices_shares_the_work(device):
    group = "cpu," if device == "cpu:0" else f"{device},cpu"
    x = values((60, 12))
    assert_close(troika.matmul(x, x.T, device=group), wide(x) @ wide(x.T), np.float32)
    assert_same(troika.argmax(x, device=group), np.argmax(x))
    assert_close(troika.rfft(x, device=group), np.fft.rfft(wide(x)), np.complex64)
    assert_same(troika.convolve(x, [[2]], device=group), 2 * x)
    with pytest.raises(ValueError, match="shared among"):
        troika.sort(x, device=group)
