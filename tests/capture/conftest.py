"""Captures small PyOpenCL programs."""

import subprocess
import sys
import textwrap
import time

import pytest

PRELUDE = """
import os, sys, threading, time
import numpy as np, pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
def build(source, options=""):
    return cl.Program(context, source).build(options)
def filled(values, dtype=np.int32, flags=0):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR | flags, hostbuf=np.array(values, dtype))
def empty(size):
    return cl.Buffer(context, cl.mem_flags.READ_WRITE, size)
def read(buffer, dtype=np.int32):
    values = np.empty(buffer.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(queue, values, buffer)
    return values.tolist()
TWICE = "kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }"
"""


def command_for(clvet, script, options):
    clvet.write("app.py", PRELUDE + textwrap.dedent(script) + "\nqueue.finish()\n")
    return ["capture", "--out", "c", *options, "--", sys.executable, "app.py"]


@pytest.fixture
def capture(clvet):
    """Runs a script under `clvet capture --out c`."""

    def run(script, *options):
        return clvet(*command_for(clvet, script, options), timeout=300)

    return run


@pytest.fixture
def start_capture(clvet):
    """Likewise, without waiting for it."""

    def start(script):
        words = [clvet.program, *command_for(clvet, script, [])]
        return subprocess.Popen(words, cwd=clvet.folder, env=clvet.env, stderr=subprocess.PIPE)

    return start


@pytest.fixture
def finish(clvet):
    """Finishes the capture in c, once the application has let go of it."""

    def run():
        for _ in range(100):
            ran = clvet("capture", "--out", "c")
            if "still recording" not in ran.err:
                break
            time.sleep(0.1)
        return ran

    return run


@pytest.fixture
def replay(clvet):
    """The recorded groups of the captured suite, all of which must pass."""

    def run(folder="c"):
        ran = clvet.run(f"{folder}/suite.yaml")
        recorded = [case for case in ran.cases if "-unrecorded" not in case["id"]]
        assert (ran.status, {case["status"] for case in recorded}) == (0, {"pass"}), ran
        return sorted(case["id"].split("/")[1] for case in recorded)

    return run
