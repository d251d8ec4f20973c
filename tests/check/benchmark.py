"""Times many small launches under `clvet check`, and fails if a target is missed."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("CLVET", ROOT / "build" / "clvet"))
APPLICATION = PROGRAM.parent / "tests" / "check" / "check_host_code"
LAUNCHES, MOST_SECONDS, MOST_GROWTH = 100_000, 10, 1.1


def check(launches):
    """The seconds, and the most KiB that a process had."""
    start = time.monotonic()
    child = subprocess.Popen([PROGRAM, "check", "--", APPLICATION, "launches", str(launches)])
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.monotonic() - start
    if status:
        sys.exit("the check did not pass")
    print(f"{launches} launches: {seconds:.1f} s, {usage.ru_maxrss >> 10} MiB", flush=True)
    return seconds, usage.ru_maxrss


if __name__ == "__main__":
    seconds, memory = check(LAUNCHES)
    _, later_memory = check(10 * LAUNCHES)
    if seconds > MOST_SECONDS or later_memory > MOST_GROWTH * memory:
        sys.exit("a target is missed")
