"""A check that showed nothing never passes."""

import pytest

pytestmark = pytest.mark.usefixtures("quick_device")

STEP = "  - {kernel: count, global: n, args: [out]}\n"
CHECK = "equals: {output: out, expected: index}"
OUT = "out: {type: uint, count: n}"


def verdict(ran):
    [case] = ran.cases
    return ran.status, case["status"], case.get("reason", "")


def assert_withheld(ran, status, cause):
    assert verdict(ran)[:2] == (2, status), ran
    assert cause in verdict(ran)[2]


@pytest.mark.parametrize("command", ["run", "audit"])
@pytest.mark.parametrize(
    "steps",
    [
        "  []\n",
        STEP.replace("global: n", "global: n / 8"),
        "  - {if: n > 4, steps: [{kernel: count, global: n, args: [out]}]}\n",
        "  - {refill: out}\n",
    ],
)
def test_no_launch(clvet, suite, command, steps):
    filled = (OUT, "out: {type: uint, count: n, fill: index}")
    ran = clvet.recorded(command, suite((STEP, steps), filled))
    assert_withheld(ran, "skip", "no kernel is launched")


def test_no_launch_and_a_failed_check_is_the_suites_mistake(clvet, suite):
    assert_withheld(clvet.run(suite((STEP, "  []\n"))), "error", "no kernel is launched")


@pytest.mark.parametrize(
    "check",
    [
        "equals: {output: {buffer: out, length: 0}, expected: zero}",
        "sort: {keys: {buffer: out, length: 4, slices: 0}}",
        "scan: {op: sum, input: {buffer: out, length: 0}}",
    ],
)
def test_no_element_compared(clvet, suite, check):
    filled = (OUT, "out: {type: uint, count: n, fill: index}")
    assert_withheld(clvet.run(suite((CHECK, check), filled)), "skip", "compare no element")


def test_a_finding_counts_though_no_element_is_compared(clvet, suite):
    check = "equals: {output: {buffer: out, length: 0}, expected: zero}"
    assert clvet.run(suite((CHECK, check))).statuses == {"fail"}


def test_a_check_of_a_buffer_that_no_kernel_gets(clvet, suite):
    buffers = OUT + "\n  other: {type: uint, count: n, fill: index}"
    ran = clvet.run(suite((OUT, buffers), (CHECK, "sort: {keys: other}")))
    assert_withheld(ran, "skip", "no step is given")


def against_reference(clvet, suite, body, element="uint", out="", tolerance="", steps=None):
    """Both kernels are the same, so they always agree."""
    step = "[{kernel: k, global: n, args: [in, out]}]"
    path = suite(
        (OUT, f"in: {{type: {element}, count: n}}\n  out: {{type: {element}, count: n{out}}}"),
        (STEP, f"  {step}\n"),
        (CHECK, f"reference: {{outputs: out, steps: {steps or step}{tolerance}}}"),
        kernel=f"kernel void k(global {element} *in, global {element} *out)\n"
        f"{{ int i = get_global_id(0); {body} }}\n",
    )
    return clvet.run(path)


def test_a_sound_reference_passes(clvet, suite):
    assert against_reference(clvet, suite, "out[i] = i;").statuses == {"pass"}


def test_a_reference_without_steps(clvet, suite):
    ran = against_reference(clvet, suite, "out[i] = i;", steps="[]")
    assert ran.status == 2
    assert "the reference has no steps" in ran.err


def test_a_reference_that_changes_no_output(clvet, suite):
    ran = against_reference(clvet, suite, "", out=", fill: random")
    assert_withheld(ran, "skip", "changes none of its 'outputs'")


@pytest.mark.parametrize("tolerance", ["", ", abs: 3"])
@pytest.mark.parametrize("element", ["uchar", "int", "ulong", "float"])
def test_what_neither_kernel_wrote(clvet, suite, element, tolerance):
    ran = against_reference(clvet, suite, "if (i != 2) out[i] = 9 * i;", element, "", tolerance)
    assert_withheld(ran, "error", "never writes out[2]")


@pytest.mark.parametrize("element", ["short", "float"])
def test_a_reference_that_computes_from_unfilled_input(clvet, suite, element):
    ran = against_reference(clvet, suite, "out[i] = -(in[i] + 1);", element)
    assert_withheld(ran, "error", "no 'fill' has written in 'in'")


@pytest.mark.parametrize(("limit", "status"), [(400, "pass"), (399, "fail")])
def test_a_tolerance_does_not_cover_an_unwritten_integer(clvet, suite, limit, status):
    """Poison is within the tolerance here, and some written elements equal theirs by chance."""
    path = suite(
        ("[4]", "[400]"),
        ("type: uint", "type: uchar"),
        ("expected: index", "expected: {value: 176}, abs: 16"),
        kernel="kernel void count(global uchar *out)\n"
        f"{{ int i = get_global_id(0); if (i < {limit}) out[i] = 160 + i % 32; }}\n",
    )
    ran = clvet.run(path)
    assert ran.statuses == {status}
    assert status == "pass" or "out[399]: expected a result" in ran.findings[0]["detail"]


@pytest.mark.parametrize("tolerance", ["abs: 3", "rel: 1", "ulp: 1 << 31"])
def test_a_tolerance_that_lets_zeros_pass(clvet, suite, tolerance):
    path = suite(
        ("type: uint", "type: float"),
        ("expected: index", f"expected: index, {tolerance}"),
        kernel="kernel void count(global float *out) { out[get_global_id(0)] = 0; }\n",
    )
    assert_withheld(clvet.run(path), "skip", "stores only 0")


@pytest.mark.parametrize(("fill", "status"), [("random", "skip"), ("positive", "fail")])
def test_a_rounding_bound_that_lets_zero_pass(clvet, suite, fill, status):
    path = suite(
        (
            OUT,
            f"in: {{type: float, count: 1000000, fill: {fill}}}\n  out: {{type: float, count: 1}}",
        ),
        ("global: n", "global: 1"),
        (CHECK, "reduce: {op: sum, input: in, result: out}"),
        kernel="kernel void count(global float *out) { *out = 0; }\n",
    )
    assert clvet.run(path).statuses == {status}


def test_warnings_for_what_a_suite_may_mean(clvet, suite):
    groups = "matrix: {n: [4], typo: [1, 2]}\n  - {name: none, matrix: {n: [4]}, where: n > 4}"
    ran = clvet.run(suite(("matrix: {n: [4]}", groups)))
    assert ran.status == 0
    assert "s.yaml:5: the parameter 'typo'" in ran.err
    assert "s.yaml:7: the group 'none' has no case" in ran.err
    assert "'n'" not in ran.err
    assert clvet.run(suite()).err == ""
