"""The native engine with the other commands, and what it says when it cannot check."""

import subprocess

import pytest

NATIVE = ["--engine", "native"]
SUITE = """
    format: 1
    suite: s
    source: k.cl
    cases: [{name: g, matrix: {n: [4, 64]}}]
    buffers:
      out: {type: int, count: n + 2, fill: zero, scratch: true}
      in: {type: int, count: n, fill: index}
    steps: [{kernel: k, global: n, local: 2, args: [out, in, {int: n}]}]
    check: [unchanged: in]
    """
START = "kernel void k(global int *out, global int *in, int n) {\nint i = get_global_id(0);\n"
RACY = START + "out[i] = i;\nout[i + 1] += 1;\n}\n"
RIGHT = START + "out[i] = i;\n}\n"
HAND_OFF = START + (
    "out[i + 2] = i; mem_fence(CLK_GLOBAL_MEM_FENCE);\n"
    "if (atomic_inc(out) == n - 1) out[1] = out[2] + out[n + 1];\n}\n"
)
# Oclgrind takes this for one barrier.
TWO_TURNS = START + "for (int k = 0; k < 2; k++) if (k == i % 2) barrier(CLK_LOCAL_MEM_FENCE);\n}\n"


def suite(clvet, kernel):
    clvet.write("k.cl", kernel)
    return clvet.write("s.yaml", SUITE)


def test_waivers_reruns_and_reports(clvet):
    ran = clvet.audit(suite(clvet, RACY), *NATIVE)
    assert (ran.kinds, ran.records[0]["settings"]) == ({"data-race"}, {"engine": "native"})
    assert "--engine native" in ran.cases[0]["rerun"]
    assert clvet("report", "results.jsonl", "--sarif", "r.sarif").status == 1
    assert clvet.audit("s.yaml", "--engine", "oclgrind", "--resume").status == 2

    clvet.write("w.yaml", clvet("waivers", "results.jsonl").out)
    assert clvet.audit("s.yaml", *NATIVE, "--waivers", "w.yaml").statuses == {"xfail"}


@pytest.mark.oclgrind
@pytest.mark.parametrize(
    ("kernel", "status", "note"),
    [
        (RIGHT, 0, None),
        (RACY, 1, None),
        (HAND_OFF, 1, "Oclgrind finds data-race, and the native engine does not"),
        (TWO_TURNS, 1, "the native engine finds barrier-divergence, and Oclgrind does not"),
    ],
)
def test_the_engines_say_where_they_disagree(clvet, kernel, status, note):
    ran = clvet.audit(suite(clvet, kernel), "--engine", "all", "--jobs", 1)
    assert ran.status == status, ran
    disagreements = [note for note in ran.cases[0].get("notes", []) if "disagree" in note]
    assert disagreements[-1:] == ([f"the engines disagree: {note}"] if note else [])


def test_the_virtual_gpu_points_here_when_it_cannot_run_a_kernel(clvet):
    ran = clvet.audit(suite(clvet, START + 'asm("mov.u32 %0, %%laneid;" : "=r"(i));\n}\n'))
    assert (ran.status, "--engine native" in ran.cases[0]["reason"]) == (2, True), ran


@pytest.mark.parametrize(
    ("kernel", "needs_clvet"),
    [pytest.param(RACY, False, marks=pytest.mark.oclgrind), (TWO_TURNS, True)],
)
def test_a_reproducer(clvet, kernel, needs_clvet):
    ran = clvet(
        "repro", suite(clvet, kernel), "--case", "s/g/n=64", "--audit", *NATIVE, "--out", "bug"
    )
    assert (ran.status, "Shrunk to s/g/n=4" in ran.out) == (0, True), ran
    folder = clvet.folder / "bug"
    assert (folder / "suite.yaml").exists() == needs_clvet

    clvet.write("bug/fixed.cl", RIGHT)
    subprocess.run("cc -Wall -Wextra -Werror *.c -lOpenCL -lm", shell=True, cwd=folder, check=True)
    exits = [
        subprocess.run(["./a.out", *words], cwd=folder, check=False).returncode
        for words in [[], ["fixed.cl"]]
    ]
    assert exits == [1, 0]


@pytest.mark.slow
def test_mutants_that_only_an_audit_kills(clvet):
    words = [
        "reduce",
        "--operator",
        "barrier",
        "--case",
        "reduce/lengths/op=sum,n=13,wg=4",
        *NATIVE,
    ]
    ran = clvet.recorded("mutate", *words)
    mutants = [record for record in ran.records if record["type"] == "mutant"]
    assert {mutant["status"] for mutant in mutants} == {"killed"}
    assert "data-race" in {mutant["kind"] for mutant in mutants}


def test_without_clang_nothing_passes(clvet):
    ran = clvet.audit(suite(clvet, RIGHT), *NATIVE, env={"CLVET_CLANG": "no-such-clang"})
    assert (ran.status, "CLVET_CLANG" in ran.out) == (2, True)


def test_the_canary_exposes_a_checker_that_does_not_look(clvet):
    """This clang hides each store from the rewriter."""
    script = """#!/bin/sh\nclang "$@" | sed 's/"opcode": "="/"opcode": ","/'\n"""
    (clvet.folder / clvet.write("blind", script)).chmod(0o755)
    ran = clvet.audit(
        suite(clvet, RIGHT), *NATIVE, env={"CLVET_CLANG": str(clvet.folder / "blind")}
    )
    assert (ran.status, "planted in clvet's canary" in ran.out) == (2, True), ran


def test_mistaken_options(clvet):
    assert "virtual, oclgrind, native or all" in clvet("audit", "--engine", "plain").err
    assert "needs --engine virtual" in clvet("audit", *NATIVE, "--max-group-size", 8).err
