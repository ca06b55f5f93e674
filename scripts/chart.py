"""Draws the README's chart from the H100's table: python3 scripts/chart.py > docs/speed.svg"""

import math
import re
from pathlib import Path

CASES = [
    "matmul/f32-4096",
    "matmul/bf16-4096",
    "matmul/bf16-4095x4097x4093",
    "reduce/sum-f32-2^28",
    "convolve/f32-3x3-8192",
    "convolve/f32-7x7-8192",
    "fft/c32-1024-batch65536",
    "fft/c32-1048576-batch64",
    "fft/c32-1009-batch65536",
    "scan/i32-2^28",
    "sort/u32-2^25",
    "sparse/spmv-f64-laplace2d-4096",
    "histogram/u8-2^28",
]
COLOURS = {"CUDA": "#0072b2", "OpenCL": "#e69f00"}
LEVEL, OCTAVE, TOP, ROW = 420, 95, 58, 34  # In pixels. A bar starts where Troika is level with the peer.


def row_of(page: str, case: str) -> tuple[str, list[float]]:
    """The peer, and the speeds of CUDA and perhaps OpenCL."""
    line = next(line for line in page.splitlines() if line.startswith(f"| `{case}` |"))
    peer = line.split(" | ")[1]
    return peer, [float(speed) for speed in re.findall(r"\| ([\d.]+)x", line)]


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = "#222") -> None:
    print(f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>')


def main() -> None:
    page = (Path(__file__).parents[1] / "docs/performance.md").read_text()
    bottom = TOP + ROW * len(CASES)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {bottom + 26}" width="760"')
    print('font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="#fff"/>')
    text(12, 24, "Speed over NVIDIA's own library on an H100 80GB HBM3; to the right, Troika is faster")
    for i, (name, colour) in enumerate(COLOURS.items()):
        text(12 + 50 * i, 44, name, colour=colour)
    for octave in range(-1, 4):
        x = LEVEL + OCTAVE * octave
        print(f'<path d="M{x} {TOP - 6}V{bottom}" stroke="{"#ddd" if octave else "#222"}"/>')
        text(x, bottom + 16, f"{2**octave:g}x", "middle")
    for row, case in enumerate(CASES):
        peer, speeds = row_of(page, case)
        text(12, TOP + ROW * row + 15, f"{case} ({peer})")
        for i, (speed, colour) in enumerate(zip(speeds, COLOURS.values(), strict=False)):
            length, y = OCTAVE * math.log2(speed), TOP + ROW * row + 13 * i
            print(f'<path d="M{LEVEL} {y}h{length:.0f}v11H{LEVEL}z" fill="{colour}"/>')
            text(LEVEL + max(length, 0) + 5, y + 10, f"{speed:.2f}x", colour=colour)
    print("</svg>")


if __name__ == "__main__":
    main()
