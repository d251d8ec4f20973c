"""What the native engine cannot decide goes to the virtual GPU, or the case is an error."""

import pytest

pytestmark = pytest.mark.slow

HELPERS = """
typedef struct { global const int *far; int *near; } View;
typedef struct { float4 at; int id; } Body;
constant int three[3] = {1, 2, 1}, five[5] = {1, 4, 6, 4, 1};
global const int *row(global const int *p, int r) { return p + r; }
int *pair(int a) { int p[2] = {a, a}; return p; }
int sign_of(int x) { if (x > 5) return 1; if (x < 5) return -1; }
"""
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
ARITHMETIC = "undefined-arithmetic"
OUTSIDE = "out-of-bounds"
UNWRITTEN = "uninitialized"
RACE = "data-race"

# `alone` passes without the virtual GPU, and `decided` passes by its decision.
POINTERS = {
    "chosen": ("constant int *w = in[0] ? five : three; out[i] = w[t];", OUTSIDE),
    "chosen, right": ("constant int *w = in[1] ? five : three; out[i] = w[t];", "alone"),
    "chosen, private": ("int a[3] = {0}, b[4] = {0}; out[i] = (t % 2 ? a : b)[t];", OUTSIDE),
    "returned": ("out[i] = row(in, i)[57];", OUTSIDE),
    "returned, right": ("out[i] = row(in, i)[56];", "alone"),
    "in a struct": ("View v = {in + i, 0}; out[i] = v.far[57];", OUTSIDE),
    "in a struct, right": ("View v = {in + i, 0}; out[i] = v.far[56];", "alone"),
    "private in a struct": ("int a[3] = {0}; View v = {0, a}; out[i] = v.near[t];", OUTSIDE),
    "private in a struct, right": (
        "int a[4] = {0}; View v = {0, a}; out[i] = v.near[t];",
        "decided",
    ),
    "null": ("View v = {0, 0}; out[i] = *v.near;", OUTSIDE),
    "misaligned": ("int a[4] = {0}; out[i] = *(int *)((char *)a + in[1]);", OUTSIDE),
    "dangling": ("out[i] = pair(i)[1];", OUTSIDE),
    "out of its block": ("int *p; { int a[2] = {i, i}; p = a; } out[i] = p[in[1]];", OUTSIDE),
}
VALUES = {
    "overflow": ("out[i] = INT_MAX - 6 + i;", ARITHMETIC),
    "overflow in place": ("int x = in[2]; x *= 1 << 30; out[i] = x;", ARITHMETIC),
    "no overflow": ("int x = INT_MAX - 8 + i; x++; out[i] = -x / in[1] % in[2];", "alone"),
    "in a vector": ("out[i] = (1 + (int3)(0, i, INT_MAX - 7 + i)).x;", ARITHMETIC),
    "a vector in place": ("long2 v = in[4]; v *= 1L << 61; out[i] = v.y;", ARITHMETIC),
    "a negated vector": ("out[i] = (-(int2)(INT_MIN + i)).y;", ARITHMETIC),
    "vectors, right": (
        "int4 v = INT_MAX - 8 + i; v++; out[i] = (-v * in[1] - 1).w + (3 * as_uint4(v)).x;",
        "alone",
    ),
    "constant overflow": ("const int big = 1 << 30; out[i] = big * 4 / 2 + 1;", ARITHMETIC),
    "constant negation": ("out[i] = -INT_MIN;", ARITHMETIC),
    "constant division": ("out[i] = INT_MIN / -1;", ARITHMETIC),
    "constant conversion": ("out[i] = FLT_MAX;", ARITHMETIC),
    "constant, just too large": ("out[i] = 2147483647.0f;", ARITHMETIC),
    "constants, right": (
        "const int n = -INT_MAX / -1 - (INT_MAX - 2);"
        "int a[n] = {-0x1p31f, (uint)-0.5f}; out[i] = a[t % 2];",
        "alone",
    ),
    "by zero": ("out[i] = 7 / in[i];", ARITHMETIC),
    "by zero, dropped": ("int q = 7 / in[i]; out[i] = i ? q : 0;", "decided"),
    "large float": ("out[i] = in[i] * 1e9f;", ARITHMETIC),
    "small float": ("out[i] = convert_int2((float2)fmin(in[i] * 1e8f, INFINITY)).y;", "alone"),
    "mul24": ("out[i] = mul24(in[i] << 21, 1);", ARITHMETIC),
    "clamp": ("out[i] = clamp(i, in[i], 6);", ARITHMETIC),
    "both, right": ("out[i] = clamp(mad24(i, -3, 1), -9, in[i]);", "alone"),
    "no return": ("out[i] = sign_of(i);", UNWRITTEN),
    "a return": ("out[i] = sign_of(t);", "alone"),
    "a member": ("Body b, c; b.at = 0; c = b; out[i] = c.id;", UNWRITTEN),
    "padding": ("Body b, c; b.at = 0; b.id = i; c = b; out[i] = c.id;", "decided"),
    "a rare value": ("int a[2]; a[0] = 1; out[i] = a[t % 2] == in[7];", UNWRITTEN),
    "a gap": ("out[i] = gapped[i];", UNWRITTEN),
    "no gap": ("out[i] = gapped[2 * i];", "alone"),
}
ORDERS = {
    "equal stores": ("out[0] = 7;", "decided"),
    "stores that a hash confuses": ("out[0] = 4093 * g;", RACE),
    "hand-off": (
        "out[8 + i] = i; mem_fence(CLK_GLOBAL_MEM_FENCE);"
        "if (atomic_inc(out) == 7) out[1] = out[8] + out[15];",
        "decided",
    ),
    "hand-off that nobody waits for": (
        "out[8 + i] = i; mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_inc(out); out[16 + i] = out[8];",
        RACE,
    ),
    "a loop of no turns": (f"if (t) return; for (int k = 0; k < in[0]; k++) {BARRIER}", "decided"),
    "an attribute": (
        "__attribute__((opencl_unroll_hint(2)))"
        f"for (int k = t; k < 8; k += 4) if (in[0]) {BARRIER}",
        "alone",
    ),
    "a macro behind a macro": (
        "\n#define BITS (4 * CHAR_BIT)\n#if BITS == 32\nout[0] += i;\n#endif",
        RACE,
    ),
    "more reports than the log holds": ("int x, y;" + "\ny = x;" * 100, "decided"),
}


def audit_all(clvet, bodies, launch="global: 8, local: 4"):
    """The kernels share one program, which the driver has to build only once."""
    kernels = [
        f"kernel void k{n}(global int *out, global const int *in, global const int *gapped)\n"
        "{\n#pragma OPENCL FP_CONTRACT OFF\n"
        f"int t = get_local_id(0), g = get_group_id(0), i = get_global_id(0);\n{body}\n}}\n"
        for n, body in enumerate(bodies)
    ]
    clvet.write("k.cl", HELPERS + "".join(kernels))
    clvet.write(
        "s.yaml",
        f"""
        format: 1
        suite: s
        source: k.cl
        cases: [{{name: g, matrix: {{n: 0..{len(bodies) - 1}}}}}]
        buffers:
          out: {{type: int, count: 64, fill: zero}}
          in: {{type: int, count: 64, fill: index}}
          gapped: {{type: int, layout: {{length: 8, stride: 2}}, fill: index}}
        steps: [{{kernel: "k${{n}}", {launch}, args: [out, in, gapped]}}]
        """,
    )
    ran = clvet.audit("s.yaml", "--engine", "native", "--jobs", 1)
    assert len(ran.cases) == len(bodies), ran
    return sorted(ran.cases, key=lambda case: int(case["id"].split("=")[1]))


def verdict(case):
    if case["status"] != "pass":
        return " ".join(sorted({finding["kind"] for finding in case["findings"]})) or case["status"]
    return "decided" if "the virtual GPU decided" in "".join(case.get("notes", [])) else "alone"


@pytest.mark.usefixtures("modern_device")
def test_faults_and_their_right_twins(clvet):
    table = POINTERS | VALUES | ORDERS
    cases = audit_all(clvet, [body for body, _ in table.values()])
    wrong = {
        name: case
        for name, case in zip(table, cases, strict=True)
        if verdict(case) != table[name][1]
    }
    assert not wrong, "\n".join(f"{name}: {case}"[:600] for name, case in wrong.items())


def test_what_neither_can_decide_is_an_error(clvet):
    [case] = audit_all(clvet, ["out[0] = 7;"], launch="global: 1 << 24, local: 256")
    assert (case["status"], case["findings"]) == ("error", [])
    assert "both may store the same value; the case is too large" in case["reason"]


@pytest.mark.usefixtures("modern_device")
def test_assembly_is_understood_or_the_case_is_an_error(clvet):
    """To a CPU's assembler, each of these is a comment."""
    store = '__asm__ volatile("# st{}.global.u32 [%0], %1;" : : "r"({}), "r"(i) : "memory");'
    bodies = {
        '__asm__ volatile("# add.u32 %0, %0, 1;" : "+r"(i)); out[i] = 1;': "alone",
        store.format(".relaxed.gpu", "out"): "alone",
        store.format(".relaxed.gpu", "out + 57 + i"): OUTSIDE,
        store.format("", "out + i") + "out[8 + i] = out[0];": RACE,
        store.format(".relaxed.cta", "out"): "error",
    }
    cases = audit_all(clvet, list(bodies))
    assert [verdict(case) for case in cases] == list(bodies.values()), cases
    assert "inline assembly that it does not understand" in cases[-1]["reason"]


@pytest.mark.usefixtures("modern_device")
def test_a_launch_that_the_driver_refuses_is_a_skip_but_hides_no_fault(clvet, small_device):
    clvet.env |= {**small_device, "HABIT": "narrow"}
    cases = audit_all(clvet, ["out[i] = i;", "out[i / 2] = i;"], launch="global: 32, local: 16")
    assert [verdict(case) for case in cases] == ["skip", RACE], cases
    assert "the device refuses it" in cases[1]["notes"][0]


def test_a_wrong_result_of_the_device_outlasts_the_virtual_gpus_decision(clvet, wrong_compiler):
    clvet.write(
        "k.cl",
        "kernel void k(global int *p, global int *flag)\n"
        "{ *flag = 1; uint x = 3; x -= 3; p[get_global_id(0)] += x; }",
    )
    suite = """
        format: 1
        suite: s
        source: k.cl
        buffers:
          p: {type: int, count: 4, fill: index}
          flag: {type: int, count: 1, scratch: true}
        steps: [{kernel: k, global: 4, local: 2, args: [p, flag]}]
        check: [unchanged: p]
        """
    ran = clvet.audit(clvet.write("s.yaml", suite), "--engine", "native", env=wrong_compiler)
    assert (ran.status, ran.kinds) == (1, {"mismatch"}), ran
    assert "the virtual GPU decided" in ran.cases[0]["notes"][0]
