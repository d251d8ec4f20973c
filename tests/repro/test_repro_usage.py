"""What clvet repro and its reproducers do with mistakes, odd text and other machines."""

import os
import resource
import subprocess

import pytest

KERNEL = "kernel void k(global int *out) { out[get_global_id(0)] = 1; }\n"
SUITE = """
format: 1
suite: s
source: k.cl
cases:
  - {name: g, matrix: {wanted: [1, 2]}}
buffers:
  out: {type: int, count: 2}
steps:
  - {kernel: k, global: 2, args: [out]}
check:
  - equals: {output: out, expected: {value: wanted}}
"""
PASSES, FAILS = "s/g/wanted=1", "s/g/wanted=2"


@pytest.fixture(autouse=True)
def _suite(clvet):
    clvet.write("k.cl", KERNEL)
    clvet.write("s.yaml", SUITE)


def contents(clvet):
    return {path: path.is_file() and path.read_bytes() for path in clvet.folder.rglob("*")}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["s.yaml", "--case", PASSES, "--out", "a/b"], "does not fail"),
        (["s.yaml", "--case", PASSES, "--out", "a"], "the virtual GPU: pass"),
        (["s.yaml", "--case", "s/g/*", "--out", "a"], "matches 2"),
        (["s.yaml", "--case", "s/g/wanted=3", "--out", "a"], "no case matches"),
        (["s.yaml", "--case", FAILS], "needs --case and --out"),
        (["s.yaml", "--out", "a"], "needs --case and --out"),
        (["s.yaml", "--case", FAILS, "--out", "."], "no empty folder"),
        (["s.yaml", "--case", FAILS, "--out", "k.cl"], "no empty folder"),
        (["s.yaml", "--case", FAILS, "--out", "k.cl/a"], "cannot make the folder k.cl"),
        (["s.yaml", "--case", FAILS, "--out", "a", "--shrink-time", "soon"], "--shrink-time"),
        (["s.yaml", "--case", FAILS, "--out", "a", "--device", "abacus"], "abacus"),
    ],
)
def test_it_says_why_and_changes_nothing(clvet, words, said):
    before = contents(clvet)
    ran = clvet("repro", *words)
    assert ran.status == 2, ran
    assert said in ran.err
    assert contents(clvet) == before


def test_library_calls_are_refused(clvet):
    case = clvet("list", "lib-scan").out.splitlines()[0]
    ran = clvet("repro", "lib-scan", "--case", case, "--out", "a")
    assert ran.status == 2, ran
    assert "calls libclvet" in ran.err


@pytest.mark.oclgrind
def test_a_folder_that_cannot_be_finished_is_removed(clvet):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))

    before = contents(clvet)
    ran = clvet(
        "repro",
        "s.yaml",
        "--case",
        FAILS,
        "--out",
        "a",
        "--audit",
        "--engine",
        "oclgrind",
        preexec_fn=limit_files,
    )
    assert ran.status == 2, ran
    assert "cannot write a/repro.c" in ran.err
    assert contents(clvet) == before


def test_the_reproducer_says_when_it_cannot_tell(clvet, repro):
    (clvet.folder / "out").mkdir()
    program = repro("s.yaml", FAILS)
    assert program() == 1
    driver = program.output.split("(driver ")[1].split(")\n")[0]
    assert f"Driver:    {driver}\n" in program.read("README.md")

    assert program(env={"REPRO_DEVICE": "abacus"}) == 2
    assert "Here is " in program.output
    assert program(env={"OCL_ICD_VENDORS": os.devnull, "OCL_ICD_FILENAMES": ""}) == 2
    assert program("missing.cl") == 2
    assert program("--help") == 2
    assert program(clvet.folder / clvet.write("other.cl", KERNEL.replace(" k(", " j("))) == 2
    for text in ("2", "2 2 2", "2 two"):
        (program.folder / "data" / "expected-1.txt").write_text(text)
        assert program() == 2, text


@pytest.mark.parametrize("engine", [pytest.param("oclgrind", marks=pytest.mark.oclgrind), "native"])
def test_odd_text_stays_text(clvet, repro, engine):
    clvet.write("s.yaml", SUITE.replace("name: g", "name: 'a b*\"'"))
    clvet.write('ké "??".cl', KERNEL.replace("= 1", "= AFTER"))
    options = r'-DTEXT="\\??/%s${kind}*/`x`é" -DAFTER=17'
    words = ["--source", 'ké "??".cl', "--build-options", options, "--audit", "--engine", engine]
    program = repro("s.yaml", 's/a b*"/wanted=2', *words, out="-é '")

    assert "got 17 " in program.ran.out
    assert program() == 1, program.output
    assert "got 17 " in program.output
    assert engine == "native" or "out[0] = 17\n" in program.simulate()
    assert f"Options:   {options} " in program.read("README.md")
    line = program.ran.out.splitlines()[-1]
    assert subprocess.run(line, shell=True, cwd=clvet.folder, capture_output=True).returncode == 1


def test_a_parameter_may_be_called_like_a_built_in_function(clvet, repro):
    """PoCL renames such a parameter."""
    clvet.write("k.cl", KERNEL.replace("out", "step"))
    clvet.write("s.yaml", SUITE.replace("args: [out]", "args: {step: out}"))
    assert clvet.run("s.yaml", "--case", PASSES).statuses == {"pass"}
    program = repro("s.yaml", FAILS)
    assert (program.kind, program()) == ("mismatch", 1), program.output
