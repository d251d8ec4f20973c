"""Measures the time and peak memory of `clvet report` and `clvet compare` on 100,000 results.

Exits 1 if any scenario takes more than 10 s or 500 MB. Not part of the test suite, since its
figures depend on the machine and on its load.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from builder import RACE, case, encode, mismatch, section

RESULTS = 100_000
DEVICES = 4
MOST_SECONDS = 10
MOST_MB = 500

SUITES = ["bitonic", "fill", "radix", "reduce", "scan"]
PATTERNS = ["ascending", "constant", "descending", "few-distinct", "random"]
TYPES = ["int", "uint", "long", "float", "double"]


def failure(case_id, number, race_sites):
    """Each mismatch has its own message and dump, so that little text can be shared."""
    if number % 4 == 0:
        return case(case_id, "fail", {**RACE, "line": 1 + number // 4 % race_sites})
    dump = "\n".join(f"[{i}] {i * 7} (0x{i * 7:08x}), not {i}" for i in range(number, number + 8))
    return case(case_id, "fail", mismatch(f"keys[{number}] is out of order", detail=dump))


def write_results(path, percent_failing, race_sites):
    numbers = itertools.count()
    with path.open("wb") as out:
        for device in range(DEVICES):
            records = []
            matrix = (
                (n, *rest)
                for n in itertools.count(1)
                for rest in itertools.product(SUITES, PATTERNS, TYPES)
            )
            for n, suite, pattern, kind in itertools.islice(matrix, RESULTS // DEVICES):
                case_id = f"{suite}/edges/n={n},pattern={pattern},type={kind},wg=64"
                number = next(numbers)
                fails = number % 100 < percent_failing
                records.append(failure(case_id, number, race_sites) if fails else case(case_id))
            out.write(encode(section(records, device=f"Device {device}")))


SHAPES = {
    "distinct values": "s/g/n={i},m={j},p=x{i}",
    "distinct names": "s/g/n={i},p{i}=1",
    "distinct groups": "s/g{i}/default",
    "1,000 suites": "s{j}/g/n={i}",
}


def write_shape(path, shape):
    """Half of the cases fail, and each two of those have a race of their own."""
    ids = (shape.format(i=i, j=i * 7 % 1000) for i in range(RESULTS))
    records = [
        case(case_id) if i % 2 else case(case_id, "fail", {**RACE, "line": 1 + i // 4})
        for i, case_id in enumerate(ids)
    ]
    path.write_bytes(encode(section(records)))


def measure(arguments):
    """Returns the wall time in seconds and the peak resident memory in MB."""
    package = Path(__file__).resolve().parents[2] / "reports"
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "clvet_reports", *arguments],
        env={**os.environ, "PYTHONPATH": str(package)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    errors = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in errors:
        sys.exit(errors)
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def scenarios(folder):
    for percent, race_sites in ((0, 0), (10, 1), (100, 5000)):
        results = folder / f"{percent}.jsonl"
        write_results(results, percent, race_sites)
        formats = ("html", "junit", "sarif", "markdown")
        options = [f"--{name}={folder}/{percent}.{name}" for name in formats]
        yield f"report, {percent}% failing, all four formats", ["report", results, *options]
    yield "report, 100% failing, HTML only", ["report", results, options[0]]
    yield "compare, 0% with 100% failing", ["compare", folder / "0.jsonl", folder / "100.jsonl"]
    for name, shape in SHAPES.items():
        write_shape(folder / "shape.jsonl", shape)
        yield f"report, {name}, all four formats", ["report", folder / "shape.jsonl", *options]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the files in this folder")
    keep = parser.parse_args().keep
    within_limits = True
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name, arguments in scenarios(folder):
            seconds, megabytes = measure(arguments)
            print(f"{name:44} {seconds:5.1f} s {megabytes:5.0f} MB", flush=True)
            within_limits &= seconds <= MOST_SECONDS and megabytes <= MOST_MB
    return 0 if within_limits else 1


if __name__ == "__main__":
    sys.exit(main())
