#!/usr/bin/env python3
"""Times `clvet init` on files with many kernels, and prints a table of the times.

Usage: benchmark_init.py CLVET

Exits 1 if four times the kernels take more than six times as long.
"""

import subprocess
import sys
import tempfile
import time

COUNTS = (1000, 4000)
MOST_GROWTH = 6
KERNELS = {
    "alike": "kernel void k@(global uint *a, int n) { local uint t[64]; BODY }",
    "each with its own struct and macro": (
        "#define SIZE@ 64\ntypedef struct { int x; } Pair@;\n"
        "kernel void k@(global uint *a, Pair@ p) { local uint t[SIZE@]; BODY }"
    ),
    "each with a size that only its body knows": (
        "kernel void k@(global uint *a) { enum { SIZE@ = 64 }; local uint t[SIZE@]; BODY }"
    ),
}
BODY = "t[get_local_id(0)] = a[get_global_id(0)];"


def measure(clvet: str, kernel: str, count: int) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".cl") as file:
        for number in range(count):
            print(kernel.replace("@", str(number)).replace("BODY", BODY), file=file)
        file.flush()
        start = time.monotonic()
        subprocess.run([clvet, "init", file.name], stdout=subprocess.DEVNULL, check=True)
        return time.monotonic() - start


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(f"| Kernels | {COUNTS[0]:,} of them | {COUNTS[1]:,} of them |\n|---|--:|--:|")
    is_linear = True
    for name, kernel in KERNELS.items():
        few, many = (measure(sys.argv[1], kernel, count) for count in COUNTS)
        print(f"| {name} | {few:.1f} s | {many:.1f} s |", flush=True)
        is_linear &= many <= MOST_GROWTH * few
    return 0 if is_linear else 1


if __name__ == "__main__":
    sys.exit(main())
