"""Halves, images, structs, real numbers, and the ways to say what is right."""

import subprocess

import numpy as np
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("untried_reproducers")]

ENGINES = ["virtual", pytest.param("oclgrind", marks=pytest.mark.oclgrind), "native"]


@pytest.fixture
def case(clvet):
    """Writes a suite of one launch. The kernel has the given parameters, and `i` as its id."""

    def write(parameters, body, buffers, args, check, launch="global: 4", more=""):
        clvet.write(
            "k.cl", f"kernel void k({parameters})\n{{ int i = get_global_id(0);\n{body} }}\n"
        )
        steps = f"[{{kernel: k, {launch}, args: [{args}]}}]"
        keys = f"buffers: {{{buffers}}}\nsteps: {steps}\ncheck: [{check}]\n{more or 'source: k.cl'}"
        return clvet.write("s.yaml", f"format: 1\nsuite: s\n{keys}\n")

    return write


def reproduces(clvet):
    ran = clvet("repro", "s.yaml", "--case", "*", "--out", "bug", "--shrink-time", 2)
    assert ran.status == 0, ran
    subprocess.run(
        "cc -Wall -Werror *.c -lOpenCL -lm", shell=True, cwd=clvet.folder / "bug", check=True
    )
    return subprocess.run(
        "./a.out", cwd=clvet.folder / "bug", env=clvet.env, check=False
    ).returncode


def halves(case, body):
    buffers = "a: {type: half, fill: [1, -2.5, 0.125, 30000]}, b: {type: half, count: 4}"
    check = "equals: {output: b, expected: [2, -5, 0.25, 60000]}"
    return case("global const half *a, global half *b", body, buffers, "a, b", check)


@pytest.mark.parametrize("engine", ENGINES)
def test_halves_can_be_audited(clvet, case, engine):
    suite = halves(case, "vstore_half(2 * vload_half(i, a), i, b);")
    assert clvet.audit(suite, "--engine", engine).status == 0


def test_halves_are_storage_on_any_device(clvet, case):
    assert clvet.run(halves(case, "vstore_half(2 * vload_half(i, a), i, b);")).status == 0

    ran = clvet.run(halves(case, "if (i) vstore_half(2 * vload_half(i, a), i, b);"))
    assert "b[0]: expected 2 (0x4000), got nan" in ran.out
    assert "never written" in ran.out
    assert reproduces(clvet) == 1


def test_a_missing_feature_is_no_build_error(clvet, case):
    suite = halves(case, "b[i] = sub_group_reduce_add(1);")
    ran = clvet.audit(suite, "--engine", "native")
    assert (ran.status, ran.statuses) == (2, {"skip"})
    assert "the device lacks cl_khr_" in ran.cases[0]["reason"]
    assert clvet.audit(halves(case, "no_such_function();")).kinds == {"build-error"}


@pytest.mark.parametrize("mistake", ["sub_group_size", "my_work_group_any(i)", "work_group_sum(i)"])
def test_a_name_that_only_looks_built_in_is_a_build_error(clvet, case, mistake):
    ran = clvet.run(halves(case, f"vstore_half({mistake}, i, b);"))
    assert (ran.status, ran.kinds) == (1, {"build-error"}), ran


@pytest.mark.parametrize(
    ("kind", "size", "place"),
    [
        ("1d", "4", "i"),
        ("1d-buffer", "4", "i"),
        ("2d", "[2, 2]", "(int2)(i % 2, i / 2)"),
        ("3d", "[2, 1, 2]", "(int4)(i % 2, 0, i / 2, 0)"),
        ("2d-array", "[2, 1, 2]", "(int4)(i % 2, 0, i / 2, 0)"),
    ],
)
def test_images(clvet, case, kind, size, place):
    def run(kind_in_suite, added):
        parameters = f"read_only image{kind.replace('-', '_')}_t a, global uint4 *b, uint added"
        buffers = f"a: {{type: ushort4, image: {kind_in_suite}, fill: index}}, "
        buffers += "b: {type: uint4, count: 4}"
        body = f"b[i] = read_imageui(a, {place}) + added;"
        args = f"a, b, {{uint: {added}}}"
        return clvet.run(
            case(parameters, body, buffers, args, "equals: {output: b, expected: index}")
        )

    assert run(f"{kind}, size: {size}", 0).status == 0
    assert "but this is" in run("1d, size: 4" if kind == "2d" else "2d, size: [2, 2]", 0).out
    assert run(f"{kind}, size: {size}", 1).kinds == {"mismatch"}


def test_a_reproducer_has_images_and_samplers(clvet, case):
    parameters = "read_only image2d_t a, sampler_t s, write_only image2d_t b"
    image = "type: float4, image: 2d, size: [4, 1]"
    body = "write_imagef(b, (int2)(i, 0), read_imagef(a, s, (int2)(i + SHIFT, 0)));"
    check = "same: {output: b, expected: a}"
    buffers = f"a: {{{image}, fill: index}}, b: {{{image}}}"
    case(parameters, body.replace("SHIFT", "1"), buffers, "a, {sampler: clamp}, b", check)
    assert reproduces(clvet) == 1
    case(parameters, body.replace("SHIFT", "0"), buffers, "a, {sampler: clamp}, b", check)
    assert subprocess.run(["./a.out", "../k.cl"], cwd=clvet.folder / "bug").returncode == 0


@pytest.mark.parametrize(("extra", "status"), [("", 0), ("p[i].tag = 0;", 1), ("p[i].mass++;", 1)])
def test_arrays_of_structs(clvet, case, extra, status):
    members = (
        "tag: {type: char, fill: small}, at: {type: float3, fill: {value: 2}}, mass: {type: float}"
    )
    source = 'source: [text: "typedef struct { char tag; float3 at; float mass; } P;", k.cl]'
    body = f"P own = p[i]; own.mass = own.at.x + own.at.z; p[i] = own; {extra}"
    check = "equals: {output: {buffer: p, member: mass}, expected: {value: 4}}"
    suite = case(
        "global P *p", body, f"p: {{members: {{{members}}}, count: 4}}", "p", check, more=source
    )
    assert clvet.run(suite).status == clvet.run(suite, "--source", "k.cl").status == status


def test_an_error_in_inline_text_is_placed_in_the_suite(clvet, case):
    source = "source:\n  - k.cl\n  - text: |\n      int fine(void) { return 1; }\n      wrong;"
    ran = clvet.run(
        case("global int *a", "", "a: {type: int, fill: [1]}", "a", "unchanged: a", more=source)
    )
    assert (ran.findings[0]["file"], ran.findings[0]["source"]) == ("s.yaml", "wrong;")


def test_a_store_to_a_read_only_buffer_is_found(clvet, case):
    buffers = "a: {type: int, count: 4, fill: zero, access: read-only}"
    suite = case("global int *a", "a[i] = 0;", buffers, "a", "unchanged: a")
    assert "read-only" in clvet.audit(suite).findings[0]["message"]


def test_a_smaller_last_group(clvet, case, modern_device):
    check = "equals: {output: a, expected: [4, 4, 4, 4, 1]}"
    launch = "global: 5, local: 4, uneven: true"
    more = "source: k.cl\noptions: -cl-std=CL2.0"
    suite = case(
        "global int *a",
        "a[i] = get_local_size(0);",
        "a: {type: int, count: 5}",
        "a",
        check,
        launch,
        more,
    )
    assert clvet.run(suite, "--shake").statuses == {"pass"}
    assert clvet.audit(suite, "--engine", "native").statuses == {"pass"}
    assert clvet.audit(suite).statuses == {"pass"}


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ("1.0 / 4", ""),
        ("sqrt(16) / 16", ""),
        ("-(0.5 - 0.75)", ""),
        ("1 / 4", "got 0 "),
        ("1.0 / 0", "no finite number"),
        ("0.5 % 2", "whole numbers only"),
        ("1e30 * 1e30", "does not fit"),
    ],
)
@pytest.mark.usefixtures("quick_device")
def test_real_numbers(clvet, case, value, said):
    check = "equals: {output: a, expected: {value: 0.25}}"
    args = f"a, {{float: {value}}}"
    ran = clvet.run(
        case("global float *a, float x", "a[i] = x;", "a: {type: float, count: 4}", args, check)
    )
    assert (ran.status == 0, said in ran.out + ran.err) == (not said, True), ran


@pytest.mark.parametrize(
    ("kind", "low", "high"), [("char", -3, 4), ("float", -0.5, 10), ("ulong", 5, 5)]
)
@pytest.mark.usefixtures("quick_device")
def test_a_range_is_filled_from_end_to_end(clvet, case, kind, low, high):
    buffers = f"a: {{type: {kind}, count: 999, fill: {{from: {low}, to: {high}}}}}, "
    buffers += "b: {type: int, fill: [0, 0, 0]}"
    body = f"b[0] |= a[k] < {low} || a[k] > {high};"
    body += f"b[1] |= a[k] < {low + 0.5}; b[2] |= a[k] > {high - 0.5};"
    check = "equals: {output: b, expected: [0, 1, 1]}"
    loop = f"for (int k = 0; k < 999; k++) {{ {body} }}"
    assert (
        clvet.run(
            case(f"global {kind} *a, global int *b", loop, buffers, "a, b", check, "global: 1")
        ).status
        == 0
    )


@pytest.mark.parametrize(
    ("body", "check", "status"),
    [
        ("a[i] = 3 - i;", "equals: {output: a, expected: index, any-order: true}", 0),
        ("a[i] = i / 2 * 3;", "equals: {output: a, expected: index, any-order: true}", 1),
        ("if (i != 1) a[i] = i;", "equals: {output: a, expected: index, ignore: [0, 1, 0, 0]}", 0),
        ("if (i != 2) a[i] = i;", "equals: {output: a, expected: index, ignore: [0, 1, 0, 0]}", 1),
        ("a[i] = 9;", "equals: {output: a, expected: index, ignore: ones}", 2),
    ],
)
@pytest.mark.usefixtures("quick_device")
def test_order_and_elements_that_do_not_matter(clvet, case, body, check, status):
    assert (
        clvet.run(case("global int *a", body, "a: {type: int, count: 4}", "a", check)).status
        == status
    )
    if status == 1:
        assert reproduces(clvet) == 1


@pytest.mark.usefixtures("quick_device")
def test_anything_frees_only_its_own_elements(clvet, case):
    def run(free):
        check = "equals: {output: {buffer: a, length: 2}, expected: index}, "
        check += f"anything: {{buffer: a, offset: {free}}}"
        return clvet.run(
            case("global int *a", "a[i] = i;", "a: {type: int, count: 4, fill: zero}", "a", check)
        ).status

    assert (run(2), run(3)) == (0, 1)


def doubling(case, expected):
    buffers = "a: {type: float, fill: {file: a.npy}}, b: {type: float, count: 4}"
    check = f"equals: {{output: b, expected: {expected}}}"
    return case("global float *a, global float *b", "b[i] = 2 * a[i];", buffers, "a, b", check)


@pytest.mark.usefixtures("quick_device")
def test_npy_files(clvet, case):
    numbers = np.arange(4, dtype="f4").reshape(2, 2)
    np.save(clvet.folder / "a.npy", numbers)
    np.save(clvet.folder / "b.npy", 2 * numbers)
    suite = doubling(case, "{file: b.npy}")
    assert clvet.run(suite).status == 0

    whole = (clvet.folder / "b.npy").read_bytes()
    damaged = {
        "bytes of data": whole[:-1],
        "cut short": whole[:40],
        "no .npy file": b"0.0, 2.0, 4.0, 6.0",
        "holds int, not float": whole.replace(b"<f4", b"<i4"),
        "no little-endian": whole.replace(b"<f4", b">f4"),
        "Fortran": whole.replace(b"False", b"True "),
        "past the limit": whole.replace(b"(2, 2), }" + b" " * 20, b"(9999999999999, 999999999), }"),
    }
    for said, content in damaged.items():
        clvet.write("b.npy", content)
        ran = clvet("run", suite)
        assert (ran.status, "s.yaml:5:" in ran.err, said in ran.err) == (2, True, True), ran


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ("return 2 * a", "pass", ""),
        ("return 3 * a", "fail", "expected 3"),
        ("return a[:2]", "error", "2 elements"),
        ("return 1 / 0", "error", "ZeroDivisionError"),
        ("raise SystemExit(0)", "error", "wrote no expected.npy"),
    ],
)
@pytest.mark.usefixtures("quick_device")
def test_an_outside_program(clvet, case, body, status, said):
    np.save(clvet.folder / "a.npy", np.arange(4, dtype="f4"))
    clvet.write(
        "$(it) is.py", f"from clvet_reference import reference\n@reference\ndef f(a): {body}\n"
    )
    ran = clvet.run(doubling(case, "{program: [python3, '$$(it) is.py']}"))
    assert (ran.statuses, said in ran.out) == ({status}, True), ran
    assert "$(it) is.py" in ran.records[0]["sources"]
    if status == "fail":
        assert reproduces(clvet) == 1


def test_a_crash_names_its_launch(clvet):
    clvet.write("k.cl", "kernel void k(global int *a, int k) { a[(k == 2) * (1L << 44)] = 1; }")
    loop = "for: {var: k, from: 0, while: k < 4, next: k + 1}"
    step = "{kernel: k, global: k + 1, args: [a, {int: k}]}"
    keys = f"buffers: {{a: {{type: int, fill: [1]}}}}\nsteps: [{{{loop}, steps: [{step}]}}]"
    ran = clvet.run(
        clvet.write("s.yaml", f"format: 1\nsuite: s\nsource: k.cl\n{keys}\ncheck: [unchanged: a]")
    )
    assert "running k (step 3 of 4, 3 x 1 x 1 items)" in ran.findings[0]["message"]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_misaligned_access_is_called_that(clvet, case, engine):
    buffers = "a: {type: char, count: 64, fill: zero}"
    suite = case("global char *a", "((global int *)(a + 1))[i] = 0;", buffers, "a", "unchanged: a")
    assert "misaligned" in clvet.audit(suite, "--engine", engine).findings[0]["message"]
