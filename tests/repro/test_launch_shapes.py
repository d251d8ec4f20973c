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
