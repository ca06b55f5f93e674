"""Sharing memory with NumPy, PyTorch and CuPy."""

import enum
import gc
import weakref

import numpy as np
import pytest
from support import assert_same, values

import troika

SIZE = 1 << 22


def test_numpy_and_troika_share_memory():
    x = values((4, 6))
    a = troika.from_dlpack(x[::-1, ::2])
    a *= 0
    assert not x[:, ::2].any() and x[:, 1::2].all()
    assert np.shares_memory(np.from_dlpack(a), x)


def test_each_keeps_the_others_memory_alive():
    x = np.arange(5.0)
    alive = weakref.ref(x)
    back = np.from_dlpack(troika.from_dlpack(x))
    del x
    gc.collect()
    assert alive() is not None
    del back
    gc.collect()
    assert alive() is None


def test_a_producer_may_name_its_device_by_an_enumerator():
    class Producer:
        def __dlpack_device__(self):
            return enum.IntEnum("Type", "cpu").cpu, 0

        def __dlpack__(self, **options):
            return np.arange(3.0).__dlpack__(**options)

    assert_same(troika.from_dlpack(Producer()), [0.0, 1.0, 2.0])


def test_read_only_memory_stays_so():
    x = np.arange(3.0)
    x.flags.writeable = False
    a = troika.from_dlpack(x)
    with pytest.raises(ValueError, match="read-only"):
        a += 1
    assert not np.from_dlpack(a).flags.writeable


def test_the_host_gets_a_copy_if_it_asks(device):
    a = troika.asarray([1.0, 2.0], device=device) * 2
    assert_same(np.from_dlpack(a, device="cpu"), [2.0, 4.0])
    if device.startswith("opencl"):
        with pytest.raises(BufferError, match="OpenCL"):
            a.__dlpack__()


class Torch:
    def __init__(self):
        self.module = torch = pytest.importorskip("torch")
        self.stream = lambda: torch.cuda.stream(torch.cuda.Stream())
        self.zeros = lambda shape: torch.zeros(shape, device="cuda")
        self.address = lambda tensor: tensor.data_ptr()


class CuPy:
    def __init__(self):
        self.module = cupy = pytest.importorskip("cupy")
        self.stream = lambda: cupy.cuda.Stream(non_blocking=True)
        self.zeros = lambda shape: cupy.zeros(shape, np.float32)
        self.address = lambda array: array.data.ptr


@pytest.fixture(params=[Torch, CuPy])
def other(cuda, request):
    return request.param()


def delay(device):
    """Keeps the device's queue busy for tens of milliseconds."""
    a = troika.full((4096, 4096), 0, np.float32, device=device)
    for _ in range(20):
        troika.matmul(a, a)


def test_cuda_memory_is_not_copied(other):
    tensor = other.zeros((4, 6))
    a = troika.from_dlpack(tensor[:, 1::2].T)
    a += 3
    assert float(tensor.sum()) == 36
    assert other.address(other.module.from_dlpack(a)) == other.address(tensor) + 4
    assert_same(troika.matmul(tensor, tensor.T), np.full((4, 4), 27, np.float32))


def test_troika_waits_for_the_producers_stream(other):
    with other.stream():
        for _ in range(2):  # The first round loads the kernels, which waits.
            tensor, slow = other.zeros(SIZE), other.zeros((4096, 4096))
            for _ in range(20):
                slow = slow @ slow
            tensor += 1
            assert float(troika.sum(troika.from_dlpack(tensor))) == SIZE


def test_the_consumers_stream_waits_for_troika(cuda, other):
    with other.stream():
        for value in (1, 2):
            a = troika.full(SIZE, 0, np.float32, device=cuda)
            delay(cuda)
            a += value
            assert float(other.module.from_dlpack(a).sum()) == value * SIZE


def test_a_dropped_tensor_lives_until_troika_has_read_it(cuda, other):
    with other.stream():
        for _ in range(2):
            tensor = other.zeros(SIZE)
            tensor += 1
            delay(cuda)
            total = troika.sum(tensor)
            del tensor
            reused = [other.zeros(SIZE) for _ in range(4)]
            assert float(total) == SIZE and float(reused[0].sum()) == 0


def test_pytorchs_host_tensors_are_operands():
    torch = pytest.importorskip("torch")
    assert troika.sum(torch.ones(5), device="cpu") == 5
    tensor = torch.zeros(4, 6)
    troika.from_dlpack(tensor[:, 1::2].T)[...] = 3
    assert tensor.sum() == 36
    assert torch.from_dlpack(troika.full(3, 2, "bfloat16", device="cpu")).dtype == torch.bfloat16
