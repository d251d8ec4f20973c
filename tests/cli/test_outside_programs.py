"""A suite's program is named before it runs, leaves nothing behind, and has its result rounded."""

import signal
import subprocess
import time
from pathlib import Path

import pytest

NAMED = "clvet: running the suite's program: python3 ref.py"

# It starts a child that leaves its group, and makes a folder in the case's.
SPAWNS = """
    import os, pathlib, subprocess, time
    child = subprocess.Popen(["sleep", "100"], start_new_session=True)
    pathlib.Path(os.environ["CLVET_CASE"], "deep/er").mkdir(parents=True)
    pathlib.Path(os.environ["CLVET_CASE"], "link").symlink_to(os.getcwd())
    pathlib.Path("pids.part").write_text(f"{os.getpid()} {child.pid}")
    os.rename("pids.part", "pids")
"""


@pytest.fixture
def with_program(clvet, suite):
    def write(result, *changes, before=""):
        function = f"\n    @reference\n    def f(n): return {result}\n"
        imports = "\n    import numpy as np\n    from clvet_reference import reference\n"
        clvet.write("ref.py", imports + before + function)
        (clvet.folder / "tmp").mkdir(exist_ok=True)
        clvet.env["TMPDIR"] = str(clvet.folder / "tmp")
        return suite(("expected: index", "expected: {program: [python3, ref.py, $n]}"), *changes)

    return write


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def nothing_is_left(clvet):
    pids = (clvet.folder / "pids").read_text().split()
    alive = any(Path("/proc", pid).exists() for pid in pids)
    return not alive and not any((clvet.folder / "tmp").glob("clvet*"))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_a_program_and_its_children_end_with_clvet(clvet, with_program, number):
    path = with_program("time.sleep(100)", before=SPAWNS)
    command = [clvet.program, "run", path]
    with subprocess.Popen(
        command,
        cwd=clvet.folder,
        env=clvet.env,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually((clvet.folder / "pids").exists)
        assert not nothing_is_left(clvet)
        process.send_signal(number)
    assert eventually(lambda: nothing_is_left(clvet))
    assert (clvet.folder / path).exists()


@pytest.mark.slow
def test_they_end_with_a_case_that_takes_too_long(clvet, with_program):
    path = with_program("time.sleep(100)", ("cases:", "timeout: 1\ncases:"), before=SPAWNS)
    assert "no end after" in clvet.run(path).out
    assert eventually(lambda: nothing_is_left(clvet))


def test_a_program_that_ends_leaves_no_child(clvet, with_program):
    assert clvet.run(with_program("range(n)", before=SPAWNS)).status == 0
    assert nothing_is_left(clvet)


def test_a_program_that_is_not_there_is_an_error(clvet, suite):
    ran = clvet.run(suite(("expected: index", "expected: {program: [./gone]}")))
    assert (ran.status, "cannot start ./gone: No such file" in ran.out) == (2, True), ran


@pytest.mark.parametrize(
    "words",
    [
        ["run"],
        ["audit"],
        ["qualify", "--shrink-time", "0"],
        ["mutate"],
        ["repro", "--case", "s/g/n=4", "--out", "bug", "--shrink-time", "0"],
    ],
)
def test_a_program_is_named_once_before_it_runs(clvet, with_program, words):
    check = f"\n    assert {NAMED!r} in open('log').read()\n    open('ran', 'w')\n"
    path = with_program("np.arange(n) + 1", ("[4]", "[4, 5]"), before=check)
    with (clvet.folder / "log").open("w") as log:
        command = [clvet.program, *words, path]
        subprocess.run(command, cwd=clvet.folder, env=clvet.env, stderr=log, check=False)
    assert (clvet.folder / "log").read_text().count(NAMED) == 1
    assert (clvet.folder / "ran").exists()


@pytest.mark.parametrize(
    ("result", "status", "said"),
    [
        ("np.arange(n) - 1e-7", 0, ""),
        ("np.arange(n) + 0.4", 0, ""),
        ("[0.5, 1, 1.5, 3]", 0, ""),
        ("(np.arange(n) + 2**32).astype(np.uint32)", 0, ""),
        ("np.arange(n) + 0.6", 1, "expected 1"),
        ("np.arange(n) + 2**32", 2, "4294967296, which uint32 cannot hold"),
        ("np.arange(n) - 1.0", 2, "-1, which uint32 cannot hold"),
        ("[0, 1, 2, 2**70 + 3]", 2, "cannot hold"),
        ("[np.nan, 1, 2, 3]", 2, "NaN"),
        ("np.arange(n) + 1j", 2, "complex"),
    ],
)
def test_a_result_is_rounded_and_never_wrapped(clvet, with_program, result, status, said):
    ran = clvet.run(with_program(result))
    assert (ran.status, said in ran.out) == (status, True), ran
