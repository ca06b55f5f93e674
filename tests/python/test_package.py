"""Exceptions, threads, docstrings and stubs."""

import concurrent.futures
import inspect
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from support import assert_same

import troika


def test_bad_arguments_raise_value_errors(device):
    x = np.ones((2, 3), np.float32)
    for words, call in [
        (r"\(2, 3\)", lambda: troika.matmul(x, x, device=device)),
        ("axis", lambda: troika.sum(x, 2, device=device)),
        ("'reflect'|reflect,", lambda: troika.convolve(x, x, border="bounce", device=device)),
        ("shape", lambda: troika.add(x, x, out=np.ones(5, np.float32), device=device)),
        ("writable", lambda: troika.abs(x, out=np.broadcast_to(x, (2, 3)), device=device)),
        ("no type for str", lambda: troika.sum(np.array(["a"]), device=device)),
        ("abacus", lambda: troika.sum(x, device="abacus")),
    ]:
        with pytest.raises(troika.InvalidArgumentError, match=words) as caught:
            call()
        assert isinstance(caught.value, ValueError) and caught.value.code == "invalid_argument"


def test_nothing_moves_between_devices_unasked(device):
    if device == "cpu:0":
        pytest.skip("it needs two devices")
    with pytest.raises(ValueError, match="asarray"):
        troika.add(troika.full(2, 1.0, device=device), troika.full(2, 1.0, device="cpu"))


def test_a_full_device_raises_memory_error_and_goes_on(device):
    handle = troika.Device(device)
    handle.set_memory_limit(handle.used_bytes + (1 << 20))
    try:
        with pytest.raises(MemoryError):
            troika.empty(1 << 24, device=handle)
        assert troika.sum([1.0, 2.0], device=handle) == 3
    finally:
        handle.set_memory_limit(None)


def test_the_environment_names_the_default_device(device, monkeypatch):
    monkeypatch.setenv("TROIKA_BACKEND", device)
    assert troika.empty(1).device.info.id == device


def test_the_gil_is_released_during_work(device):
    """With no switching by the clock, the other thread runs only if the call lets it."""
    x = np.ones((1000, 1000), np.float32)
    troika.matmul(x, x, device=device)
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        assert any(
            troika.matmul(x, x, out=x.view(), alpha=1e-3, device=device) is not None and ran
            for _ in range(50)
        )
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_share_a_device(device):
    def total(value):
        return float(troika.sum(troika.asarray(np.full(5000, value, np.float32), device=device) * 2))

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert_same(list(pool.map(total, range(200))), 10000.0 * np.arange(200))


def test_python_exits_cleanly_with_work_queued(device):
    code = f"import troika; a = troika.full((500, 500), 1.0, 'float32', device='{device}'); b = a @ a @ a"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")


def test_everything_public_is_described_and_tested():
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("*.py"))
    for name, value in inspect.getmembers(troika, callable):
        if name.startswith("_"):
            continue
        assert value.__doc__ and (inspect.isclass(value) or "\n\n" in value.__doc__), name
        assert inspect.isclass(value) or f"troika.{name}" in tests or f'"{name}"' in tests, name


def test_the_stubs_satisfy_mypy(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "user.py").write_text(
        "import numpy as np, troika\n"
        "x = np.ones((2, 2))\n"
        "reveal_type(troika.matmul(x, x, device='cpu'))\n"
        "reveal_type(troika.fft(troika.asarray(x)))\n"
        "troika.sort(x, descending='no')\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "user.py"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(Path(troika.__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    host, resident, error, _ = done.stdout.splitlines()
    assert "ndarray" in host and "troika._core.Array" in resident and "user.py:5: error" in error
