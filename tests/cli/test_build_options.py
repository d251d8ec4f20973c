"""Only OpenCL's and drivers' own options reach a compiler."""

import json
import random

import pytest

ACCEPTED = [
    "-DA -D B=1 -UC -U D -Iinc -I inc -iquote inc -isystem inc -include v.h",
    '-DSUM="a + b" -DLESS="a - 1" -DMINUS="(a -1)" -DNEG=-x -I "my - folder" -DAT=a@b',
    "-cl-std=CL3.0 -cl-std=CLC++2021 -cl-mad-enable -cl-fp32-correctly-rounded-divide-sqrt",
    "-w -Werror -Wall -Wno-unused-value -Werror=shadow -g -O0 -O2 -O5 -x clc++",
    "-cl-nv-verbose -cl-nv-maxrregcount=64 -cl-nv-opt-level 3 -cl-nv-arch sm_80 -nv-line-info",
    "-cl-intel-greater-than-4GB-buffer-required -cl-intel-num-thread-per-eu 4",
    "-ze-opt-large-register-file -fno-bin-llvmir -mwavefrontsize64 -legacy",
    "-qcom-accelerate-16-bit=true -cl-arm-non-uniform-work-group-size -fregister-allocation=64",
]

# Options, and the word that the message must name.
REFUSED = [
    ("-dependency-file notes.txt -MT x", "-dependency-file"),
    ("-DA -o notes.txt", "-o"),
    ("-MD -MF notes.txt", "-MD"),
    ("-Xclang -load -Xclang x.so", "-Xclang"),
    ("-mllvm -stats", "-mllvm"),
    ("-Wp,-MD,notes.txt", "-Wp,-MD,notes.txt"),
    ("-fplugin=x.so", "-fplugin=x.so"),
    ("-save-temps", "-save-temps"),
    ("-dump-opt-asm=notes.txt", "-dump-opt-asm=notes.txt"),
    ("-cl-intel-output=notes.txt", "-cl-intel-output=notes.txt"),
    ("-igc_opts 'DumpToCustomDir=.'", "-igc_opts"),
    ("-s notes.txt", "-s"),
    ("-include-pch notes.txt", "-include-pch"),
    ("--output=notes.txt", "--output=notes.txt"),
    ("notes.txt", "notes.txt"),
    ("@more", "@more"),
    ("-D@more", "-D@more"),
    ("-I @more", "@more"),
    ("-I -o", "-o"),
    ("-DA -D", "-D"),
    ('-DA="1 -dependency-file notes.txt -MT x"', "-dependency-file"),
    ("-DA='1 @more'", "@more"),
    ("-DA=1\\ -o\\ notes.txt", "-o"),
    ('-DA="1\v-o notes.txt', "-o"),
    ('-DA # "-o" notes.txt', "-o"),
]


def with_options(suite, options, key="options"):
    return suite(("source: k.cl", f"source: k.cl\n{key}: {json.dumps(options)}"))


@pytest.mark.parametrize("options", [*ACCEPTED, ["-D", "A", "-I", "inc"]])
def test_drivers_own_options_are_accepted(clvet, suite, options):
    ran = clvet("list", with_options(suite, options))
    assert ran.status == 0, ran


@pytest.mark.parametrize("key", ["options", "own-options"])
@pytest.mark.parametrize(("options", "named"), REFUSED)
def test_any_other_option_is_refused_by_name(clvet, suite, key, options, named):
    ran = clvet("run", with_options(suite, options, key))
    assert (ran.status, f"'{named}'" in ran.err, "s.yaml:4:" in ran.err) == (2, True, True), ran


def test_no_quoting_hides_an_option(clvet, suite):
    draw = random.Random(1)
    for _ in range(60):
        start = draw.choice(["-DA=", "-I x", "-D A=", "-Wall", "-cl-nv-verbose", "-include v"])
        before, after, end = (draw.choice(["", "'", '"', "\\", '""']) for _ in range(3))
        hidden = draw.choice(["-o", "@more", "-MF", "-Xclang", "--output"])
        space = draw.choice(" \t\n\r\f")
        options = f"{start}{before}{space}{after}{hidden} notes.txt{end}"
        assert clvet("list", with_options(suite, options)).status == 2, options


@pytest.mark.parametrize(
    "words",
    [
        pytest.param(["audit", "s.yaml", "--engine", "oclgrind"], marks=pytest.mark.oclgrind),
        ["audit", "s.yaml", "--engine", "native"],
        ["audit", "s.yaml"],
        ["run", "s.yaml"],
        ["mutate", "s.yaml"],
        ["repro", "s.yaml", "--case", "s/g/n=4", "--out", "bug"],
    ],
)
def test_the_command_line_is_held_to_the_same(clvet, suite, words):
    suite()
    clvet.write("notes.txt", "precious")
    ran = clvet(*words, "--build-options=-dependency-file notes.txt -MT x")
    assert (ran.status, "'-dependency-file'" in ran.out + ran.err) == (2, True), ran
    assert (clvet.folder / "notes.txt").read_text() == "precious"


def test_libclvet_gets_no_other_option(clvet):
    case = clvet("list", "lib-scan").out.split()[0]
    ran = clvet("run", "lib-scan", "--case", case, "--build-options=-o notes.txt")
    assert (ran.status, "'-o'" in ran.out + ran.err) == (2, True), ran


def test_clang_reads_no_file_of_options_while_it_looks_for_headers(clvet, suite):
    clvet.write("more", "A -header-include-file notes.txt")
    clvet.write("v.h", "\n")
    suite(kernel='#define H "v.h"\n#include H\nkernel void count(global uint *out) {}\n')
    assert clvet("run", "s.yaml", "--build-options=-D@more").status == 2
    assert not (clvet.folder / "notes.txt").exists()


def test_init_writes_no_suite_that_would_be_refused(clvet, suite):
    suite()
    ran = clvet("init", "k.cl", "--build-options=-o notes.txt")
    assert (ran.status, "'-o'" in ran.err) == (2, True), ran
