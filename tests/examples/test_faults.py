"""Each worked example notices a fault planted in its kernel."""

import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"

# Most of these need a width or a schedule that a CPU does not give.
LOOK_BACK = [
    ("window = get_sub_group_size()", "window = 32", "mismatch"),
    ("if (last_lane != UINT_MAX)", "", "mismatch"),  # only one window is read
    ("memory_order_acquire", "memory_order_relaxed", "data-race"),
    ("atomic_fetch_add(next_tile, 1)", "get_group_id(0)", "deadlock"),
    ("release, memory_scope_device", "release, memory_scope_work_group", "data-race"),
    ("lane <= last_lane ? value : 0", "value", "mismatch"),
    ("sum += sub_group_reduce_add(lane", "sum = sub_group_reduce_add(lane", "mismatch"),
    ("is_prefix ? prefixes[other] : totals[other]", "prefixes[other]", "data-race"),
    ("posted == POSTED_NOTHING", "posted != POSTED_TOTAL", "deadlock"),
    ("start < count;", "start < 1;", "mismatch"),  # no more sub-groups than lanes
    ("* get_max_sub_group_size()", "* get_sub_group_size()", "data-race"),
]

# The kernel file, its right text, the wrong text, the cases to audit and the kind of finding.
FAULTS = [
    ("block-sum/block_sum.cl", BARRIER, "", "*n=129,*", "data-race"),
    ("block-sum/block_sum.cl", "second < n", "second <= n", "*n=127,*", "out-of-bounds"),
    ("global-bitonic/merge_step.cl", "vals[low] = high_pair.y;", "", "*n=64,*", "mismatch"),
    ("scan/scan.cl", f"{BARRIER} // before the next", "//", "*/sums/*", "data-race"),
    ("scan/scan.cl", "JOIN(carry, cells[size - 1])", "cells[size - 1]", "*n=70,*", "mismatch"),
    ("reduce-passes/reduce_pass.cl", " && item + reach < filled", "", "*", "uninitialized"),
    ("reduce-passes/reduce_pass.cl", "reach > 0", "reach > 1", "*", "mismatch"),
    ("argsort-rows/argsort_rows.cl", "other < column ?", "other > column ?", "*", "unstable"),
    ("argsort-rows/argsort_rows.cl", "order + order_offset", "order", "*", "out-of-bounds"),
    ("matmul/matmul.cl", f"{BARRIER} // before the next", "//", "*", "data-race"),
    ("matmul/matmul.cl", "b_tile[i][x]", "b_tile[x][i]", "*", "mismatch"),
    ("blur/blur.cl", BARRIER, "", "*=8,*", "data-race"),
    ("blur/blur.cl", "column - 1, row - 1", "column, row - 1", "*=21,*", "mismatch"),
    ("blur/blur.cl", "x + k % 3]", "x + k % 4]", "*=8,*", "out-of-bounds"),
    ("softmax/softmax.cl", f"{BARRIER} // before the next", "//", "*=16,n=300", "data-race"),
    ("softmax/softmax.cl", "uint part = 1", "uint part = 2", "*=16,n=300", "mismatch"),
    (
        "softmax/softmax.cl",
        "highest = fold_group(highest, false, parts)",
        "highest = 0",
        "*=16,n=300",
        "mismatch",
    ),
    *(("look-back/look_back.cl", right, wrong, "*", kind) for right, wrong, kind in LOOK_BACK),
]


def plant(clvet, kernel, right, wrong):
    """Copies the example with the change made, and returns its suite."""
    name = Path(kernel).parent.name
    shutil.copytree(EXAMPLES / name, clvet.folder / name)
    text = (EXAMPLES / kernel).read_text()
    assert text.count(right) == 1
    (clvet.folder / kernel).write_text(text.replace(right, wrong))
    return f"{name}/{name}.yaml"


def test_every_example_has_a_fault():
    examples = {suite.parent.name for suite in EXAMPLES.glob("*/*.yaml")}
    assert examples == {Path(fault[0]).parent.name for fault in FAULTS}


@pytest.mark.parametrize(("kernel", "right", "wrong", "cases", "kind"), FAULTS)
def test_audit_finds_the_fault(clvet, kernel, right, wrong, cases, kind):
    ran = clvet.audit(plant(clvet, kernel, right, wrong), "--case", cases, "--jobs", 1)
    assert ran.status == 1, ran
    assert kind in ran.kinds, ran


def test_only_intervals_show_operands_in_the_wrong_order(clvet):
    suite = plant(clvet, "scan/scan.cl", "totals[block - 1], out[i]", "out[i], totals[block - 1]")
    assert clvet.audit(suite, "--case", "*/sums/*").statuses == {"pass"}
    assert clvet.audit(suite, "--case", "*/any-operator/n=?0,*").statuses == {"fail"}


def test_the_look_back_is_right_on_each_gpu_that_has_sub_groups(clvet):
    ran = clvet("audit", EXAMPLES / "look-back/look-back.yaml", "--gpu", "all")
    assert ran.status == 0, ran
    assert "PASSED on 4 of 5 GPUs" in ran.out


def test_the_softmax_is_right_at_each_width(clvet, modern_device):
    ran = clvet.audit(EXAMPLES / "softmax/softmax.yaml", "--engine", "native")
    assert (ran.statuses, len(ran.cases)) == ({"pass"}, 9), ran
