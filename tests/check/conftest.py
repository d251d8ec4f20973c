"""Runs small programs under `clvet check`."""

import sys
import textwrap

import pytest

PRELUDE = """
import os, signal, sys, time
import numpy as np, pyopencl as cl
context = cl.create_some_context()
queue = cl.CommandQueue(context)
def build(source, options=""):
    return cl.Program(context, source).build(options)
def empty(count):
    return cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * count)
def read(buffer):
    values = np.empty(buffer.size // 4, np.int32)
    cl.enqueue_copy(queue, values, buffer)
    return values.tolist()
def put(items, name="put"):
    source = "kernel void " + name + "(global int *a)" + "\\n{ a[get_global_id(0)] = 7; }"
    getattr(build(source), name)(queue, (items,), None, empty(8))
"""


@pytest.fixture
def check(clvet):
    def run(*words):
        cache = {"XDG_CACHE_HOME": str(clvet.folder / "cache")}
        ran = clvet("check", "--results", "results.jsonl", *words, env=cache, timeout=120)
        ran.records = clvet.read_records("results.jsonl")
        return ran

    return run


@pytest.fixture
def check_script(clvet, check):
    def run(script, *options):
        clvet.write("app.py", PRELUDE + textwrap.dedent(script))
        return check(*options, "--", sys.executable, "app.py")

    return run


@pytest.fixture
def host_code(clvet):
    return clvet.program.parent / "tests" / "check" / "check_host_code"
