"""Shrinking gets as far as it can, and no further than the contract allows."""

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("untried_reproducers")]

# It copies right, except for what the case's `fault` picks. That is an argument, so that every test
# runs the same build.
KERNEL = """
kernel void copy(global const int *in, global int *out, int n, int m, int fault)
{
    for (int i = 0; i < n; i++) {
        bool wrong = fault == 1 || (fault == 2 && i == 36) || (fault == 3 && n == 3 * m) ||
                     (fault == 4 && in[i] >= 0x60000000) || (fault == 5 && n % 2) ||
                     (fault == 6 && in[i] % 32 == 7);
        out[i] = (i ? out[i - 1] : 0) + (uint)in[i] + wrong;
    }
    if (fault == 7 && n > 20)
        out[n] = 0;
    if (fault == 7)
        out[0]++;
}
"""
ALWAYS, AT_36, IN_RATIO, ON_LARGE_VALUE, ON_ODD, ON_RARE_VALUE, TWO_KINDS = range(1, 8)


@pytest.fixture
def shrink(clvet, repro):
    def run(group, case, *words, fault=ALWAYS, more="", pattern="random", check=None):
        clvet.write("k.cl", KERNEL)
        clvet.write(
            "s.yaml",
            f"""
            format: 1
            suite: s
            source: k.cl
            defaults: {{m: 1, rows: 1}}
            buffers:
              in: {{type: int, count: n * rows, fill: {pattern}}}
              out: {{type: int, count: n * rows}}
            steps:
              - kernel: copy
                global: 1
                args: [in, out, {{int: n * rows}}, {{int: m}}, {{int: {fault}}}]
            check:
              - {check or "scan: {op: sum, input: in, output: out}"}
            cases: [{{name: g, {group}}}, {more}]
            """,
        )
        return repro("s.yaml", f"s/g/{case}", *words)

    return run


@pytest.mark.parametrize(
    ("group", "least"),
    [
        ("matrix: {n: [7, 96]}", 1),
        ("matrix: {n: [40, 96]}", 8),
        ("matrix: {n: [7, 96]}, assert: [n >= 5]", 5),
        ("matrix: {n: [7, 96]}, where: n % 3 != 1 && n != 2", 3),
        ("matrix: {n: [7, 96]}, exclude: [{n: 1..3}]", 4),
        ("matrix: {n: [7, 96]}, needs: [n > 1]", 2),
        ("matrix: {n: [0, 7, 96]}", 1),
    ],
)
def test_it_keeps_to_the_rules_of_the_table(shrink, group, least):
    assert shrink(group, "n=96").elements == least


def test_powers_of_two_stay_so(shrink):
    assert shrink("matrix: {n: [1, 256]}", "n=256", fault=AT_36).elements == 64


def test_it_finds_the_exact_threshold(shrink):
    assert shrink("matrix: {n: [7, 5000]}", "n=5000", fault=AT_36).elements == 37


@pytest.mark.parametrize(
    ("other", "least"),
    [
        ("{name: h, matrix: {n: 3}}", 1),
        ("{name: h, matrix: {n: 3}, options: -DOTHER}", 32),
        ("{name: h, matrix: {n: 3}, property: any-length}", 32),
        ("{name: h, matrix: {n: 3}, variant: true}", 32),
    ],
)
def test_only_groups_of_the_same_contract_lend_their_values(shrink, other, least):
    assert shrink("matrix: {n: 96}", "n=96", more=other).elements == least


def test_a_default_shrinks_if_a_table_varies_it(shrink):
    group = "matrix: {n: 3}, defaults: {rows: 5}"
    assert shrink(group + ", include: [{n: 3, rows: 9}]", "n=3").elements == 1


def test_a_default_that_nothing_varies_is_a_constant(shrink):
    assert shrink("matrix: {n: 3}, defaults: {rows: 5}", "n=3").elements == 5


def test_two_sizes_shrink_together(shrink):
    shrunk = shrink("matrix: {n: [1, 96], m: [1, 32]}", "n=96,m=32", fault=IN_RATIO)
    assert shrunk.parameters == {"n": "3", "m": "1"}


def test_a_rare_value_is_drawn_again(shrink):
    assert shrink("matrix: {n: [1, 999]}", "n=999", fault=ON_RARE_VALUE).elements <= 4


def test_the_kind_of_finding_stays(shrink):
    shrunk = shrink("matrix: {n: [1, 99]}", "n=99", fault=TWO_KINDS)
    assert (shrunk.kind, shrunk.elements) == ("out-of-bounds", 21)


def test_the_suites_own_source_must_pass_the_result(clvet, shrink):
    clvet.write("mine.cl", KERNEL.replace("fault == 1", "true"))
    shrunk = shrink("matrix: {n: [7, 96]}", "n=96", "--source", "mine.cl", fault=ON_ODD)
    assert shrunk.elements == 2


def test_values_become_small_and_keep_their_order(shrink):
    values = shrink("matrix: {n: 8}", "n=8", pattern="descending").data("in")
    assert values == ["4", "3", "2", "1", "-1", "-2", "-3", "-4"]


def test_only_the_value_that_matters_stays(shrink):
    shrunk = shrink("matrix: {n: 16}", "n=16", fault=ON_LARGE_VALUE, pattern="positive")
    values = sorted(int(word) for word in shrunk.data("in"))
    assert values[-1] >= 0x60000000
    assert values[:-1] == list(range(1, 16))


def test_values_that_mean_something_stay(shrink):
    values = shrink("matrix: {n: 4}", "n=4", pattern="{pattern: index, start: 50}").data("in")
    assert values == ["50", "51", "52", "53"]


def test_values_stay_if_the_expected_output_is_given(shrink):
    check = "equals: {output: out, expected: [2147483647]}"
    shrunk = shrink("matrix: {n: 1}", "n=1", pattern="all-max", check=check)
    assert shrunk.data("in") == ["2147483647"]


def test_no_time_keeps_the_case(shrink):
    shrunk = shrink("matrix: {n: [7, 96]}", "n=96", "--shrink-time", 0)
    assert (shrunk.id, len(shrunk.data("in"))) == ("s/g/n=96", 96)


@pytest.mark.usefixtures("quick_device")
def test_a_parameter_with_one_value_is_named_or_shrunk(clvet, repro):
    kernel = "kernel void k(global int *out) {{ out[get_global_id(0)] = {}; }}\n"
    clvet.write("right.cl", kernel.format(0))
    clvet.write("wrong.cl", kernel.format(1))
    suite = """
        format: 1
        suite: s
        source: {}
        cases: [{{name: g, matrix: {{n: 1024}}}}]
        buffers: {{out: {{type: int, count: n}}}}
        steps: [{{kernel: k, global: n, args: [out]}}]
        check: [equals: {{output: out, expected: zero}}]
        """
    alone = repro(clvet.write("s.yaml", suite.format("wrong.cl")), "s/g/n=1024")
    assert "only one value for n=1024" in alone.ran.out

    clvet.write("s.yaml", suite.format("right.cl"))
    assert repro("s.yaml", "s/g/n=1024", "--source", "wrong.cl", out="other").elements == 1
