"""The virtual GPU as an engine: how it is loaded, and what becomes of its findings."""

import json
import os
import shutil
import subprocess

import pytest

RACE = "cells[t] = i; barrier(CLK_GLOBAL_MEM_FENCE);\nout[i] = cells[t ^ 1];"
IN_HELPERS = """\
int load(global const int *from, int at) { return from[at]; }
int last(global const int *from) { return load(from, 64); }
---out[i] = last(in);"""
SUITE = """
    format: 1
    suite: s
    source: k.cl
    buffers:
      data: {type: int, count: 8, fill: index, layout: LAYOUT}
      out: {type: int, count: 8}
    steps: [{kernel: k, global: 8, local: 8, args: [data, out]}]
    check: [equals: {output: out, expected: index}]
    """


def write(clvet, body, layout="{length: 8}"):
    start = "kernel void k(global const int *data, global int *out) { int i = get_global_id(0);"
    clvet.write("k.cl", f"{start}\n{body}\n}}\n")
    return clvet.write("s.yaml", SUITE.replace("LAYOUT", layout))


def test_a_race_names_its_element_its_sides_and_its_cure(findings):
    race = findings(RACE)[0]
    assert race["rule"] == "weak-barrier"
    assert (race["facts"]["space"], race["facts"]["what"]) == ("local", "CLK_LOCAL_MEM_FENCE")
    assert race["facts"]["object"] in {f"cells[{t}]" for t in range(4)}
    sides = [(side["line"], side["action"]) for side in (race, race["other"])]
    assert sides == [(3, "writes it"), (4, "reads it")]
    assert race["who"] != race["other"]["who"]
    assert "flag" in race["cure"]


def test_the_calls_reach_the_terminal_and_each_report(clvet, findings):
    [overrun] = findings(IN_HELPERS)
    assert (overrun["rule"], overrun["facts"]["object"]) == ("overrun", "in[64]")
    lines = [overrun["line"], overrun["caller"]["line"], overrun["caller"]["caller"]["line"]]
    assert lines == [1, 2, 5]
    assert "called from k0.cl:5: out[i] = last(in);" in clvet("audit", "s.yaml").out

    clvet("report", "results.jsonl", "--sarif", "r.sarif", "--html", "r.html")
    [result] = json.loads((clvet.folder / "r.sarif").read_text())["runs"][0]["results"]
    frames = [frame["location"]["physicalLocation"] for frame in result["stacks"][0]["frames"]]
    assert [frame["region"]["startLine"] for frame in frames] == lines
    assert "called from <b>k0.cl:2</b>" in (clvet.folder / "r.html").read_text()


def test_an_endless_kernel_times_out_at_its_line(audit):
    bodies = {"endless": "out[i] = 1;\nfor (uint k = 0; k != 1; k += 2) {}", "next": "out[i] = 1;"}
    cases = audit(bodies, "--timeout", 0.3)
    [finding] = cases["endless"]["findings"]
    assert (finding["rule"], finding["line"]) == ("endless-launch", 4)
    assert cases["endless"]["status"] == "timeout"
    assert cases["next"]["status"] == "pass"


@pytest.mark.parametrize(
    ("layout", "read", "is_gap"),
    [
        ("{length: 4, stride: 2}", 2, False),
        ("{length: 4, stride: 2}", 3, True),
        ("{length: 4, offset: 2}", 1, True),
        ("{length: 4, offset: 2}", 5, False),
        ("{length: 4, offset: 2}", 6, True),
    ],
)
def test_the_gaps_of_a_layout_are_unwritten(clvet, layout, read, is_gap):
    ran = clvet.audit(write(clvet, f"out[i] = i; if (data[{read}] == 77) out[i] = 0;", layout))
    assert [it["facts"]["object"] for it in ran.findings] == [f"data[{read}]"] * is_gap, ran
    assert ran.status == is_gap


def test_a_waiver_may_name_where_a_value_is_used_or_where_it_comes_from(clvet, audit):
    body = {"body": "int x = fresh[i];\nout[i] = x;"}
    for line, status in ((3, "xfail"), (4, "xfail"), (2, "fail")):
        clvet.write("w.yaml", f"- {{case: '*', at: ['k0.cl:{line}'], reason: known}}\n")
        assert audit(body, "--waivers", "w.yaml")["body"]["status"] == status


def test_a_waived_fault_that_ends_its_launch_is_no_pass(clvet, audit):
    clvet.write("w.yaml", "- {case: '*', reason: known}\n")
    case = audit({"body": "if (t) barrier(CLK_LOCAL_MEM_FENCE);"}, "--waivers", "w.yaml")["body"]
    assert (case["status"], case["findings"][0]["kind"]) == ("error", "barrier-divergence")


def test_it_needs_no_driver_and_ignores_the_users_settings(clvet):
    env = {
        "OCL_ICD_VENDORS": os.devnull,
        "OCL_ICD_FILENAMES": "",
        "CLVET_VIRTUAL_GROUP_SIZE": "2",
        "OPENCL_LAYERS": str(clvet.program.parent / "libclvet_capture.so"),
    }
    assert clvet.audit(write(clvet, "out[i] = data[i];"), env=env).statuses == {"pass"}
    assert clvet.audit(write(clvet, "out[i] = data[i]"), env=env).kinds == {"build-error"}


def test_a_program_that_was_copied_alone_says_what_it_lacks(clvet):
    clvet.program = shutil.copy(clvet.program, clvet.folder)
    ran = clvet.audit(write(clvet, "out[i] = i;"))
    assert (ran.status, "lacks libclvet_virtual.so" in ran.err) == (2, True), ran


def test_the_canary_exposes_a_compiler_that_adds_no_checks(clvet):
    script = f"""\
        #!/bin/bash
        exec {shutil.which("clang")} "${{@/-ftrapv/-fwrapv}}"
        """
    (clvet.folder / clvet.write("blind", script)).chmod(0o755)
    env = {"CLVET_CLANG": str(clvet.folder / "blind")}
    ran = clvet.audit(write(clvet, "out[i] = i;"), env=env)
    assert (ran.status, "missed the undefined-arithmetic" in ran.out) == (2, True), ran


@pytest.mark.parametrize(
    "body",
    [
        "out[i] = i; if (data[i] + INT_MAX == 5) out[i] = 0;",
        "\n#ifdef cl_khr_subgroup_ballot\nout[i] = 7;\n#else\nout[i] = i;\n#endif",
    ],
    ids=["a finding", "a wrong result"],
)
def test_a_reproducer_of_what_only_it_shows(clvet, body):
    ran = clvet("repro", write(clvet, body), "--case", "*", "--out", "bug", "--shrink-time", 0)
    assert (ran.status, "it reproduces the fault" in ran.out) == (0, True), ran
    write(clvet, "out[i] = i;")
    folder = clvet.folder / "bug"
    subprocess.run("cc *.c -lOpenCL -lm", shell=True, cwd=folder, check=True)
    exits = [
        subprocess.run(["./a.out", *words], cwd=folder, check=False).returncode
        for words in [[], ["../k.cl"]]
    ]
    assert exits == [1, 0]


@pytest.mark.usefixtures("quick_device")
def test_as_a_plain_driver_a_launch_that_is_given_up_is_an_error(clvet):
    suite = write(clvet, "if (data[i] == 3) __builtin_unreachable();\nout[i] = i;")
    ran = clvet("run", suite)
    assert (ran.status, "gave up the launch of k (unreachable)" in ran.out) == (2, True), ran

    suite = write(clvet, "if (data[i] == 9) __builtin_unreachable();\nout[i] = i;")
    assert clvet("run", suite).status == 0
