"""The cases for sub-groups are right, and can fail."""

import hashlib

import pytest


def test_the_virtual_gpu_agrees_with_the_interpreter_at_each_width(clvet):
    ran = clvet.audit("driver-generated", "--case", "*/sub-groups/*", "--programs", 12, "--seed", 3)
    assert (len(ran.cases), ran.statuses) == (12, {"pass"}), ran


def test_programs_without_sub_groups_keep_their_numbers(clvet):
    text = clvet("list", "driver-generated", "--programs", 20, "--print-programs").out
    assert hashlib.sha256(text.encode()).hexdigest().startswith("bb78bea6807c916a")


def test_a_width_that_the_device_lacks_is_a_skip(clvet, modern_device):
    cases = ["--case", "*/sub-groups/program=5", "--case", "*/sub-group-sums/*width=128*"]
    assert clvet.run("driver-generated", "driver-shapes", *cases).statuses == {"skip"}


@pytest.mark.parametrize(
    ("case", "fault"),
    [
        (
            "driver-shapes/sub-group-sums/shape=last_ends,width=8,wg=256",
            "-Dsub_group_reduce_add=sub_group_reduce_max",
        ),
        (
            "driver-shapes/sub-group-shuffles/shape=live_lanes_shuffle,width=8",
            "-Dsub_group_shuffle_xor(x,mask)=x",
        ),
        (
            "driver-collectives/sub-group/function=scan_exclusive,op=max",
            "-Dsub_group_scan_exclusive_max(x)=max(sub_group_scan_exclusive_max(x),-99)",
        ),
        (
            "driver-collectives/sub-group-edges/function=float_identities",
            "-Dsub_group_scan_exclusive_min(x)=fmin(sub_group_scan_exclusive_min(x),x-x+99)",
        ),
    ],
)
def test_a_planted_fault_fails_its_case(clvet, case, fault):
    words = [case.split("/")[0], "--case", case]
    assert clvet.audit(*words).statuses == {"pass"}
    assert clvet.audit(*words, "--build-options", fault).kinds == {"mismatch"}
