"""The `device` fixture, which runs a test on every device."""

import os

import pytest

import troika

BACKENDS = ("cpu", "cuda", "opencl")


def device_specs():
    """Every device's id, and the name of each backend that has none, so that its tests say so."""
    found = troika.devices()
    return [info.id for info in found] + [b for b in BACKENDS if all(info.backend != b for info in found)]


def require(backend):
    if any(info.backend == backend for info in troika.devices()):
        return
    if backend in os.environ.get("TROIKA_REQUIRE", "").split(","):
        pytest.fail(f"TROIKA_REQUIRE names {backend}, but there is no such device")
    pytest.skip(f"there is no {backend} device")


@pytest.fixture(params=device_specs())
def device(request):
    require(request.param.split(":")[0])
    return request.param


@pytest.fixture
def cuda():
    require("cuda")
    return "cuda:0"
