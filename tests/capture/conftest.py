"""Captures small PyOpenCL programs."""

import sys
import textwrap

import pytest

PRELUDE = """
import os, sys, threading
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


@pytest.fixture
def capture(clvet):
    """Runs a script under `clvet capture --out c`."""

    def run(script, *options):
        clvet.write("app.py", PRELUDE + textwrap.dedent(script) + "\nqueue.finish()\n")
        return clvet("capture", "--out", "c", *options, "--", sys.executable, "app.py", timeout=120)

    return run


@pytest.fixture
def replay(clvet):
    """The groups of the captured suite, all of which must pass."""

    def run(folder="c"):
        ran = clvet.run(f"{folder}/suite.yaml")
        assert (ran.status, ran.statuses) == (0, {"pass"}), ran
        return sorted(case["id"].split("/")[1] for case in ran.cases)

    return run
