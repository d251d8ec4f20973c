"""Input past a limit is refused with the limit's name. benchmark_limits.py times the refusals."""

import re

import pytest
from past_limits import EXCESSES, MIB, group, launch, loop, series, suite

WITHIN = {
    "suite size": lambda: suite().ljust(4 * MIB, "#"),
    "id length": lambda: group(f"a: {'x' * (1024 - len('s/g/a='))}"),
    "buffer memory": lambda: suite("buffers: {a: {type: int, count: 64 << 30}}", launch("a")),
    "launches with their arguments": lambda: suite(
        "let: {n: 1000}\nbuffers: {a: {type: int, count: n}}",
        loop(launch("a, {int: i * n}, {uint: n}"), "i < 100000"),
    ),
    "literal data": lambda: suite(
        f"buffers: {{a: {{type: float, fill: [{series(400000, '0.5')}]}}}}", launch("a")
    ),
    "many names": lambda: suite(
        f"let: {{{series(1000, 'a#: #')}}}\nassert: [{series(1000, 'a# == #')}]"
    ),
}


@pytest.mark.parametrize("name", EXCESSES)
def test_past_a_limit(clvet, name):
    EXCESSES[name].write(clvet.folder)
    ran = clvet("list", "s.yaml")
    assert (ran.status, ran.out) == (2, "")
    assert EXCESSES[name].message in ran.err
    assert re.match(r"clvet: s\.yaml(:\d+:\d+:| is)", ran.err)


@pytest.mark.parametrize("name", WITHIN)
def test_within_a_limit(clvet, name):
    clvet.write("k.cl", "")
    ran = clvet("list", clvet.write("s.yaml", WITHIN[name]()))
    assert ran.status == 0, ran
    assert len(ran.out.splitlines()) == 1
