"""A reproducer shows a fault that needs some width of sub-group, or some schedule."""

import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "look-back"
CASE = "look-back/many-tiles/wg=64,n=20000"

FAULTS = {
    "mismatch": ("min(unread, window)", "min(unread, 32u)"),
    "deadlock": ("atomic_fetch_add(next_tile, 1)", "get_group_id(0)"),
}


@pytest.mark.parametrize("kind", FAULTS)
def test_a_look_back_shrinks_and_is_reproduced(clvet, repro, kind):
    shutil.copytree(EXAMPLE, clvet.folder, dirs_exist_ok=True)
    clvet.write("wrong.cl", (EXAMPLE / "look_back.cl").read_text().replace(*FAULTS[kind]))
    made = repro("look-back.yaml", CASE, "--audit", "--source", "wrong.cl", "--shrink-time", 4)
    assert made.kind == kind
    assert made.elements < 20000
    assert "when " in made.read("README.md")
    assert made(env={"CLVET": str(clvet.program)}) == 1, made.output
    assert made(EXAMPLE / "look_back.cl", env={"CLVET": str(clvet.program)}) == 0, made.output


def write_suite(clvet, kernel, rest):
    clvet.write("k.cl", kernel)
    return clvet.write("s.yaml", f"format: 1\nsuite: s\nsource: k.cl\n{rest}")


def test_a_plan_keeps_the_width_that_it_was_made_for(clvet, repro):
    kernel = "kernel void k(global int *out) { *out = get_sub_group_size() == W && W < 64; }"
    suite = write_suite(
        clvet,
        kernel.replace("*out =", "if (!get_local_id(0)) *out ="),
        "options: -cl-std=CL3.0 -DW=${device.min_sub_group_size}\n"
        "buffers: {out: {type: int, count: 1}}\n"
        "steps: [{kernel: k, global: 64, local: 64, args: [out]}]\n"
        "check: [{equals: {output: out, expected: [1]}}]\n",
    )
    made = repro(suite, "*", "--audit")
    assert made() == 1, made.output
    clvet.write("right.cl", made.read("kernel.cl").replace("W < 64", "W == 64"))
    assert made(clvet.folder / "right.cl") == 0, made.output


def test_a_reproducer_compares_two_schedules(clvet, repro):
    kernel = "kernel void k(global int *out) { atomic_xchg(out, get_global_id(0)); }"
    suite = write_suite(
        clvet,
        kernel,
        "buffers: {out: {type: int, count: 1}}\n"
        "steps: [{kernel: k, global: 8, local: 2, args: [out]}]\n"
        "check: [{reproducible: out}]\n",
    )
    made = repro(suite, "*", "--audit")
    assert made() == 1, made.output
    assert "is not reproducible" in made.output
    clvet.write("right.cl", kernel.replace("get_global_id(0)", "5"))
    assert made(clvet.folder / "right.cl") == 0, made.output
