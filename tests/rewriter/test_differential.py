"""An engine must agree with the generator's interpreter on random programs.

It may find nothing in a whole program, and must find the race in one that lacks a barrier.
CLVET_PROGRAMS sets how many seeds are tried.
"""

import json
import os
import struct
import subprocess

import pytest

SEEDS = range(int(os.environ.get("CLVET_PROGRAMS", "6")))
FORMATS = {
    **{"char": "b", "short": "h", "int": "i", "long": "q", "float": "f", "double": "d"},
    **{"uchar": "B", "ushort": "H", "uint": "I", "ulong": "Q"},
}


def write_cases(clvet, seed):
    """The suite's groups for one seed: the whole program, and the racy one if there is one."""
    folder = clvet.folder / str(seed)
    folder.mkdir()
    tool = clvet.program.with_name("write_generated")
    launch = json.loads(subprocess.check_output([tool, str(seed)], cwd=folder))
    buffers, arguments = {}, []
    for argument in launch["args"]:
        name, type_name, count = argument["name"], argument["type"], argument["count"]
        if argument["kind"] == "buffer":
            buffers[name] = {"type": type_name, "count": count, "fill": {"file": f"{seed}/{name}"}}
            arguments.append(name)
        elif argument["kind"] == "local":
            arguments.append({"local": type_name, "count": count})
        else:
            (value,) = struct.unpack(f"<{FORMATS[type_name]}", (folder / name).read_bytes())
            arguments.append({type_name: value})
    return [
        {
            "name": f"{source.stem}-{seed}",
            "source": f"{seed}/{source.name}",
            "buffers": buffers,
            "steps": [{**launch, "args": arguments}],
        }
        for source in sorted(folder.glob("*.cl"))
    ]


def agrees(case):
    kinds = {finding["kind"] for finding in case["findings"]}
    if "/racy-" in case["id"]:
        return "data-race" in kinds
    return case["status"] == "pass" and not kinds


@pytest.mark.parametrize("engine", [pytest.param("native", marks=pytest.mark.slow), "virtual"])
@pytest.mark.usefixtures("modern_device_if_any")
def test_the_engine_agrees_with_the_interpreter(clvet, engine):
    """PoCL miscompiles some of these programs, so no result is checked."""
    cases = [case for seed in SEEDS for case in write_cases(clvet, seed)]
    assert len(cases) > len(SEEDS), "no program has a barrier that it needs"
    clvet.write("s.yaml", json.dumps({"format": 1, "suite": "s", "timeout": 60, "cases": cases}))

    ran = clvet.audit("s.yaml", "--engine", engine)
    assert len(ran.cases) == len(cases), ran
    assert not [case["id"] for case in ran.cases if not agrees(case)], ran
