"""Times the native audit against the unchecked kernel and its peers, on the bitonic sort.

    benchmark.py --device cpu|nvidia

A launch's time is the slope over the number of launches in a case, so it leaves out builds, making
the input, and the one clearing of the shadow. The whole case is given beside it.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("CLVET", ROOT / "build" / "clvet")
SUITE = f"""
format: 1
suite: s
source: {ROOT}/kernels/bitonic/bitonic.cl
audit: true
cases: [{{name: g, matrix: {{n: [1], launches: [1]}}}}]
let: {{slices: n / 512}}
buffers:
  info: {{struct: [{{uint: slices}}, {{uint: 512}}, {{uint: 0}}, {{int: 1}}]}}
  input: {{type: float, count: n, fill: random}}
  keys: {{type: float, count: n, fill: zero, scratch: true}}
  values: {{type: float, count: n, fill: index, scratch: true}}
steps:
  - for: {{var: k, from: 0, while: k < launches, next: k + 1}}
    steps:
      - {{copy: input, to: keys}}
      - kernel: bitonicSortKVInPlace
        global: slices * 256
        local: 256
        args: [info, keys, {{uint: slices}}, {{uint: 512}}, {{uint: 1}}, {{int: 512}}, info, values,
               {{uint: 1}}, {{local: float, count: 512}}, {{local: float, count: 512}},
               {{local: int, count: 512}}]
check: [unchanged: info]
"""


def seconds(folder, words, n, counts, env=None):
    """The time of a case with each of these numbers of launches, and the rest of the wall time."""
    groups = [{"name": f"g{i}", "matrix": {"n": n, "launches": k}} for i, k in enumerate(counts)]
    (folder / "s.yaml").write_text(re.sub("cases: .*", f"cases: {groups}", SUITE))
    start = time.monotonic()
    command = [PROGRAM, *words, "s.yaml", "--jobs", "1", "--results", "r.jsonl"]
    subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **(env or {})},
        check=True,
        stdout=subprocess.DEVNULL,
    )
    records = map(json.loads, (folder / "r.jsonl").read_text().splitlines())
    times = [record["seconds"] for record in records if record["type"] == "case"]
    return times, time.monotonic() - start - sum(times)


def launch_and_case(folder, words, n, more):
    times, _ = seconds(folder, words, n, [1, *[1, 1 + more] * 3])
    return (min(times[2::2]) - min(times[1::2])) / more, min(times[1::2])


def racecheck(folder, n):
    source = ROOT / "ci" / "peers" / "bitonic.cu"
    subprocess.run(["nvcc", "-O2", "-arch=native", source, "-o", folder / "peer"], check=True)
    command = ["compute-sanitizer", "--tool", "racecheck", folder / "peer", str(n)]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return float(re.search(r"([\d.]+) ms", said)[1]) / 1000


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--without-peers", action="store_true")
    options = parser.parse_args()
    on_cpu = options.device == "cpu"
    plain = ["run", "--device", options.device]
    native = ["audit", "--engine", "native", "--device", options.device]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for label, words in [("unchecked", plain), ("native", native)]:
            cold = {"POCL_CACHE_DIR": str(folder / label), "CUDA_CACHE_DISABLE": "1"}
            print(
                f"start and cold builds, {label}: {seconds(folder, words, 512, [1], cold)[1]:.1f} s"
            )
        for power in [16, 18] if on_cpu else [20, 24]:
            n = 1 << power
            unchecked, _ = launch_and_case(folder, plain, n, 10 if on_cpu else 200)
            checked, case = launch_and_case(folder, native, n, 3 if on_cpu else 20)
            print(
                f"2^{power} pairs: unchecked {unchecked * 1e3:.2f} ms, "
                f"native {checked * 1e3:.1f} ms ({checked / unchecked:.1f} times), "
                f"whole case {case * 1e3:.0f} ms"
            )
            if options.without_peers or power > (16 if on_cpu else 20):
                continue
            if on_cpu and shutil.which("oclgrind"):
                [peer], _ = seconds(folder, ["audit", "--engine", "oclgrind"], n, [1])
                print(f"  Oclgrind: whole case {peer:.1f} s ({peer / case:.0f} times)")
            if not on_cpu:
                peer = racecheck(folder, n)
                print(f"  racecheck: {peer * 1e3:.0f} ms ({peer / checked:.0f} times)")


if __name__ == "__main__":
    main()
