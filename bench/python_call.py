"""What a call from Python costs beyond the same call from C++: python_call.py TROIKA_BENCH

Both are timed as a run of calls on tiny arrays that are on the device, and then one wait.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import troika

CALLS = 5000
ROUNDS = 7


def python_seconds(device: troika.Device, call: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        device.finish()
        times.append((time.perf_counter() - start) / CALLS)
    return statistics.median(times)


def cpp_seconds(bench: str, case: str, target: str) -> float:
    flags = [f"--case={case}", f"--benchmark_filter=/{target}/troika/", f"--benchmark_repetitions={ROUNDS}"]
    command = [bench, *flags, "--benchmark_min_time=0.02", "--benchmark_format=json"]
    rows = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["benchmarks"]
    return next(float(row["real_time"]) * 1e-6 for row in rows if row.get("aggregate_name") == "median")


def report(bench: str, backend: str) -> None:
    device = troika.Device(backend)
    a, b, c = (troika.full((8, 8), 1, "float32", device=device) for _ in range(3))
    total = troika.empty((), "float32", device=device)
    calls: dict[str, Callable[[], object]] = {
        "matmul/f32-8": lambda: troika.matmul(a, b, out=c),
        "reduce/sum-f32-64": lambda: troika.sum(a, out=total),
        "elementwise/add-f32-64": lambda: troika.add(a, b, out=c),
    }
    for case, call in calls.items():
        python, cpp = 1e6 * python_seconds(device, call), 1e6 * cpp_seconds(bench, case, backend)
        print(f"{case}/{backend}: Python {python:.2f} us, C++ {cpp:.2f} us, added {python - cpp:.2f} us")


if __name__ == "__main__":
    for name in sorted({info.backend for info in troika.devices()} - {"opencl"}):
        report(sys.argv[1], name)
