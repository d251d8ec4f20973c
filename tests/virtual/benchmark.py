"""Times the virtual GPU against Oclgrind on five kernels, and fails if a target is missed.

    benchmark.py [--without-oclgrind]

A case's time is all of it but clang's part of the build: making the input, translating the kernel,
running it and checking the results. Oclgrind takes several minutes in all.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAM = os.environ.get("CLVET", HERE.parents[1] / "build" / "clvet")
CASES = ["sort/n=131072", "multiply/n=256", "blur/n=768", "count/n=1048576", "attract/n=2048"]
SMALL_CASE = "sort/n=512"
LARGE_CASE, LARGE_BYTES = "blur/n=4096", 2 * 4 * 4096**2


def audit(engine, case):
    """The seconds of the case and of the whole command, and the most bytes that a process had."""
    with tempfile.NamedTemporaryFile() as results:
        command = [PROGRAM, "audit", HERE / "benchmark" / "suite.yaml", "--engine", engine]
        command += ["--case", f"speed/{case}", "--timeout", "3600", "--results", results.name]
        start = time.monotonic()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.monotonic() - start
        records = map(json.loads, Path(results.name).read_text().splitlines())
        (record,) = (record for record in records if record["type"] == "case")
    assert (status, record["status"]) == (0, "pass"), record
    return record["seconds"], wall, usage.ru_maxrss * 1024


def median_audit(case, runs=5):
    return map(statistics.median, zip(*(audit("virtual", case) for _ in range(runs)), strict=True))


def main():
    ratios = []
    for case in CASES:
        own, wall, _ = median_audit(case)
        line = f"{case:18} {own:6.3f} s, {wall:5.2f} s for the command"
        if "--without-oclgrind" not in sys.argv:
            peer, peer_wall, _ = audit("oclgrind", case)
            ratios.append(peer / own)
            line += f"; Oclgrind {peer:5.1f} s: {peer / own:4.0f} and {peer_wall / wall:4.0f} times"
        print(line, flush=True)

    _, small, _ = median_audit(SMALL_CASE)
    memory = audit("virtual", LARGE_CASE)[2] / LARGE_BYTES
    print(f"one small case, the whole command: {small:.2f} s (at most 0.5)")
    print(f"memory: {memory:.1f} times the buffers (at most 12)")
    missed = small > 0.5 or memory > 12
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(
            f"against Oclgrind: median {statistics.median(ratios):.0f} times, worst "
            f"{min(ratios):.0f}, geometric mean {mean:.0f} (at least 300)"
        )
        missed |= mean < 300
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
