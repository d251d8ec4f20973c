"""An audit runs a kernel that uses sub-groups at several widths, and names those that fail."""

import json
import re

import pytest

LANES = "uint lane = get_sub_group_local_id(), width = get_sub_group_size();"

# Each body counts the 128 work-items of its group into `count`, which item 0 stores. Each fault is
# of a kind that has been reported in real kernels. The value has the widths at which it shows.
FAULTS = {
    "a ballot in 32 bits": (
        "uint votes = popcount(sub_group_ballot(1).x);"
        "if (lane == 0) parts[get_sub_group_id()] = votes; SUM(get_num_sub_groups())",
        "size 64, but not 8 or 32",
    ),
    "a butterfly that starts at 16": (
        "uint v = 1; for (uint d = 16; d; d /= 2) if (d < width) v += sub_group_shuffle_xor(v, d);"
        "if (lane == 0) parts[get_sub_group_id()] = v; SUM(get_num_sub_groups())",
        "size 64, but not 8 or 32",
    ),
    "a lane from the local id": (
        "uint v = sub_group_reduce_add(1); if (t % 32 == 0) parts[t / 32] = v; SUM(128 / 32)",
        "sizes 8 and 64, but not 32",
    ),
    "room for four sub-groups": (
        "local uint few[4]; if (lane == 0) few[get_sub_group_id()] = width; count = 128;",
        "size 8, but not 32 or 64",
    ),
    "no more sub-groups than lanes": (
        "if (lane == 0) parts[get_sub_group_id()] = width; barrier(CLK_LOCAL_MEM_FENCE);"
        "count = sub_group_reduce_add(lane < get_num_sub_groups() ? parts[lane] : 0);",
        "size 8, but not 32 or 64",
    ),
    "a sub-group's barrier for 32 items": (
        "if (t < 32) parts[t] = 128; sub_group_barrier(CLK_LOCAL_MEM_FENCE);"
        "if (t == 31) out[1] = parts[0] - 128; count = 128;",
        "size 8, but not 32 or 64",
    ),
    "a fault at every width": ("count = 127 + lane;", "sizes 8, 32 and 64"),
}
RIGHT = "if (lane == 0) parts[get_sub_group_id()] = width; SUM(get_num_sub_groups())"
ONLY_32 = FAULTS["a lane from the local id"][0]


@pytest.fixture
def suite(clvet):
    def write(body, keys="", top="", options=""):
        clvet.write(
            "k.cl",
            f"""
            #define SUM(n) barrier(CLK_LOCAL_MEM_FENCE); \\
                for (uint k = 0; k < n; k++) count += parts[k];
            {top} kernel void k(global uint *out)
            {{
                local uint parts[128];
                uint t = get_local_id(0), count = 0;
                {body if "sub_group" not in body and "lane" not in body else LANES + body}
                if (t == 0) out[0] = count;
            }}
            """,
        )
        return clvet.write(
            "s.yaml",
            f"""
            format: 1
            suite: s
            source: k.cl
            options: -cl-std=CL3.0 {options}
            {keys}
            buffers: {{out: {{type: uint, count: 2, fill: zero}}}}
            steps: [{{kernel: k, global: 128, local: 128, args: [out]}}]
            check: [{{equals: {{output: out, expected: [128, 0]}}}}]
            """,
        )

    return write


def widths_of(ran):
    (case,) = ran.cases
    return case["status"], case.get("sub_group_sizes")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_finding_names_the_widths_that_fail(clvet, suite, fault):
    body, widths = FAULTS[fault]
    ran = clvet.audit(suite(body))
    assert ran.status == 1, ran
    assert len(ran.findings) == 1, ran
    assert ran.findings[0]["message"].endswith(f"(at sub-group {widths})"), ran


def test_an_audit_says_which_widths_it_tried(clvet, suite):
    ran = clvet.audit(suite(RIGHT))
    assert widths_of(ran) == ("pass", [8, 32, 64]), ran
    assert "1  at sub-group sizes 8, 32 and 64" in ran.out


def test_a_kernel_without_sub_groups_runs_once(clvet, suite):
    ran = clvet.audit(suite("count = 128;"))
    assert widths_of(ran) == ("pass", None), ran
    assert "tried" not in ran.out


@pytest.mark.parametrize(("width", "status"), [(32, "pass"), (16, "fail")])
def test_the_attribute_sets_the_width(clvet, suite, width, status):
    top = f"__attribute__((intel_reqd_sub_group_size({width})))"
    assert widths_of(clvet.audit(suite(ONLY_32, top=top))) == (status, None)


@pytest.mark.parametrize(
    ("sizes", "verdict"), [("32", ("pass", [32])), ("[16, 32, 128]", ("fail", [16, 32, 128]))]
)
def test_the_suite_sets_the_widths(clvet, suite, sizes, verdict):
    assert widths_of(clvet.audit(suite(ONLY_32, f"sub-group-sizes: {sizes}"))) == verdict


@pytest.mark.parametrize("sizes", ["24", "256", "0", "[]"])
def test_a_size_that_no_sub_group_has_is_refused(clvet, suite, sizes):
    ran = clvet.audit(suite(RIGHT, f"sub-group-sizes: {sizes}"))
    assert (ran.status, ran.cases) == (2, []), ran
    assert "s.yaml:6" in ran.err


def test_a_suite_sees_the_width_at_which_it_runs(clvet, suite):
    path = suite(ONLY_32.replace("32", "W"), options="-DW=${device.max_sub_group_size}")
    assert widths_of(clvet.audit(path)) == ("pass", [8, 32, 64])


def test_needs_can_rule_widths_out(clvet, suite):
    body = FAULTS["a ballot in 32 bits"][0]
    narrow = clvet.audit(suite(body, "needs: [device.max_sub_group_size < 32]"))
    assert widths_of(narrow) == ("pass", [8]), narrow
    wide = clvet.audit(suite(body, "needs: [device.min_sub_group_size >= 32]"))
    assert widths_of(wide) == ("fail", [32, 64]), wide
    none = clvet.audit(suite(body, "needs: [device.min_sub_group_size == 2]"))
    assert (none.status, widths_of(none)) == (2, ("error", None)), none


def real_widths(clvet):
    (line,) = re.findall(r"sub-groups of (.*) work-items", clvet("devices").out)
    widths = [int(width) for width in re.findall(r"\d+", line)]
    (device,) = json.loads(clvet("devices", "--json").out)
    assert sum(widths) == device["limits"]["sub_group_sizes"]
    return widths


@pytest.mark.slow
def test_a_sweep_tries_each_width_of_a_real_device(clvet, suite, modern_device):
    ran = clvet.run(suite(ONLY_32), "--sweep", "--case", "*sub-group*")
    statuses = {int(case["id"].rpartition("-")[2]): case["status"] for case in ran.cases}
    assert statuses == {w: "pass" if w == 32 else "fail" for w in real_widths(clvet)}, ran


@pytest.mark.slow
def test_a_real_device_keeps_to_the_suites_widths(clvet, suite, modern_device):
    assert clvet.run(suite(ONLY_32, "sub-group-sizes: 32")).statuses == {"pass"}
    assert clvet.run(suite(ONLY_32, "sub-group-sizes: 2")).statuses == {"skip"}


def test_a_sweep_leaves_out_widths_that_cannot_matter(clvet, suite):
    def swept(path):
        return re.findall(r"sub-group-(\d+)", clvet("list", path, "--sweep").out)

    assert swept(suite(RIGHT, "sub-group-sizes: [8, 16]")) == ["8", "16"]
    assert not swept(suite("count = 128;"))
    assert not swept(suite(RIGHT, top="__attribute__((intel_reqd_sub_group_size(8)))"))
