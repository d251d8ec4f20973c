"""A reproducer launches a kernel in the groups in which the audit found its race."""

import pytest

pytestmark = pytest.mark.oclgrind

FAULTS = {
    "global: [8, 8]": "cells[t] = 1; out[i] = cells[t % get_local_size(0)];",
    "global: 64": "cells[t] = 1; out[i] = cells[0];",
    "global: 64, local: 32, offset: 32": (
        "out[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); if (i == 63) out[i] = out[0];"
    ),
}
KERNEL = """\
kernel void k(global int *out) {{
    local int cells[64];
    int t = get_local_id(0) + get_local_size(0) * get_local_id(1);
    int i = get_global_id(0) - get_global_offset(0) + 8 * get_global_id(1);
    {}
}}
"""


@pytest.mark.parametrize("launch", FAULTS)
def test_the_race_shows_until_it_is_fixed(clvet, repro, launch):
    clvet.write("k.cl", KERNEL.format(FAULTS[launch]))
    clvet.write("fixed.cl", KERNEL.format("out[i] = 1;"))
    clvet.write(
        "s.yaml",
        f"""
        format: 1
        suite: s
        source: k.cl
        buffers: {{out: {{type: int, count: 64, fill: zero}}}}
        steps: [{{kernel: k, {launch}, args: [out]}}]
        """,
    )
    made = repro("s.yaml", "s/main/default")
    assert made() == 1, made.output
    assert "race" in made.output
    assert made("../fixed.cl") == 0, made.output


@pytest.mark.oclgrind
@pytest.mark.parametrize(("sizes", "required"), [("64", "64, 1, 1"), ("[8, 8]", "8, 2, 1")])
def test_a_launch_without_groups_gets_those_that_its_kernel_requires(clvet, repro, sizes, required):
    kernel = f"__attribute__((reqd_work_group_size({required})))\n{KERNEL}"
    race = f"if (get_local_size(0) == {required.split(',')[0]}) cells[0] = t; out[i] = cells[0];"
    clvet.write("k.cl", kernel.format(race))
    clvet.write("fixed.cl", kernel.format("out[i] = 1;"))
    clvet.write(
        "s.yaml",
        f"""
        format: 1
        suite: s
        source: k.cl
        buffers: {{out: {{type: int, count: 64, fill: zero}}}}
        steps: [{{kernel: k, global: {sizes}, args: [out]}}]
        """,
    )
    made = repro("s.yaml", "s/main/default", "--audit")
    assert (made(), made("../fixed.cl")) == (1, 0), made.output
    assert "data race" in made.simulate()
