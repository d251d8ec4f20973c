import textwrap

import pytest

COUNT = "kernel void count(global uint *out) { out[get_global_id(0)] = get_global_id(0); }\n"

SUITE = """\
format: 1
suite: s
source: k.cl
cases:
  - name: g
    matrix: {n: [4]}
buffers:
  out: {type: uint, count: n}
steps:
  - {kernel: count, global: n, args: [out]}
check:
  - equals: {output: out, expected: index}
"""


@pytest.fixture
def suite(clvet):
    """Writes s.yaml and k.cl: a small suite that passes, with the (old, new) changes given."""

    def write(*changes, kernel=COUNT):
        text = SUITE
        for old, new in changes:
            assert old in text
            text = text.replace(old, new, 1)
        clvet.write("k.cl", textwrap.dedent(kernel))
        return clvet.write("s.yaml", text)

    return write
