"""Users' own kernels."""

import ctypes

import numpy as np
import pytest
from support import assert_same

import troika

CUDA = """extern "C" __global__ void scale(float* x, float by, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = by * x[i] + SHIFT;
}"""
OPENCL = """kernel void scale(global float* x, float by, int n) {
  const int i = get_global_id(0);
  if (i < n) x[i] = by * x[i] + SHIFT;
}"""


def scale(block, x, by, n):
    part = x[block.index.x * block.size.x : n][: block.size.x]
    part[:] = by * part + 1


def kernel_on(device):
    program = troika.Program(
        cuda=CUDA, opencl=OPENCL, cpu={"scale": scale}, defines={"SHIFT": "1"}, device=device
    )
    return program.kernel("scale")


def test_one_program_serves_every_backend(device):
    x = np.arange(100, dtype=np.float32)
    a = troika.asarray(x, device=device)
    kernel_on(device).launch(4, 32, a, np.float32(2), np.int32(99))
    assert_same(a, np.append(2 * x[:99] + 1, x[99]))


def test_a_compiled_cpu_function_is_called_by_its_address():
    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(ctypes.c_void_p), ctypes.c_void_p)
    def store(block, arguments, context):
        ctypes.c_int32.from_address(arguments[0]).value = ctypes.c_int32.from_address(arguments[1]).value
        return 0

    a = troika.full(1, 0, np.int32, device="cpu")
    program = troika.Program(cpu={"store": ctypes.cast(store, ctypes.c_void_p).value}, device="cpu")
    program.kernel("store").launch(1, 1, a, np.int32(7))
    assert_same(a, np.int32([7]))


def test_bad_launches_name_their_cause(device):
    a = troika.full(8, 0, np.float32, device=device)
    with pytest.raises(TypeError, match="argument 2 .* numpy.int32"):
        kernel_on(device).launch(1, 8, a, 2.0, 8)
    with pytest.raises(ValueError, match="is a view"):
        kernel_on(device).launch(1, 8, a[1:], np.float32(2), np.int32(7))


def test_a_compilers_log_is_in_the_exception(device):
    with pytest.raises(troika.Error, match="nonsense"):
        troika.Program(cuda="nonsense x;", opencl="nonsense x;", device=device).kernel("nonsense")
