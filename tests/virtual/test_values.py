"""Unwritten bits, and arithmetic that OpenCL C leaves undefined."""

import operator
import random

import pytest

UNWRITTEN = "unwritten-value"
PADDED = "typedef struct { char c; int n; float3 v; } Padded; ---"
STORE_PADDED = "if (!i) *(global Padded *)out = p;"


def test_uses_of_unwritten_values(expect):
    expect(
        {
            "stored": ("out[i] = fresh[i];", UNWRITTEN),
            "branched on": ("if (cells[t]) out[i] = 1;", UNWRITTEN),
            "an index": ("int k; out[i] = in[k & 7];", UNWRITTEN),
            "computed on and dropped": ("int v = fresh[i] * 3 + 1; out[i] = 1;", "pass"),
            "not chosen": ("out[i] = select(fresh[i], 1, 1);", "pass"),
            "through local memory": ("int v; cells[t] = v; out[i] = cells[t];", UNWRITTEN),
            "left in local memory": ("int v; cells[t] = v; out[i] = 1;", "pass"),
            "by the group before": ("if (!g) cells[t] = 1; out[i] = cells[t];", UNWRITTEN),
            "by the turn before": (
                "for (int n = 0; n < 2; n++) { int v; if (!n) v = 1; out[i] = v; }",
                UNWRITTEN,
            ),
            "an array, by the turn before": (
                "for (int n = 0; n < 2; n++) { int v[2]; if (!n) v[g] = 1; out[i] = v[g]; }",
                UNWRITTEN,
            ),
            "an atomic": ("atomic_inc(fresh);", UNWRITTEN),
            "no return": ("int f(int v) { if (v) return 1; } --- out[i] = f(i);", "missing-return"),
        }
    )


def test_a_struct_that_is_not_returned(expect):
    named = "S f(int v) { S s = {1, 2}; if (v) return s; } ---"
    literal = "S f(int v) { if (v) return (S){1, 2}; } ---"
    missing = "missing-return"
    expect(
        {
            "a variable": (named + "out[i] = f(i).a;", missing),
            "assigned": (named + "S s = {0}; s = f(i); out[i] = s.b;", missing),
            "left by the turn before": (
                literal + "for (int n = 1; n >= 0; n--) out[i] = f(n).a;",
                missing,
            ),
            "on a path that is not taken": (named + "out[i] = f(i + 1).a;", "pass"),
            "not used": (named + "S s = f(i); out[i] = i ? s.a : 0;", "pass"),
            "beside another": (literal + "S s[2] = {f(1), f(0)}; out[i] = s[0].b;", "pass"),
            "returned half written": (
                "S f(int v) { S s; s.a = 1; if (v) return s; } --- out[i] = f(1).b;",
                UNWRITTEN,
            ),
        },
        top="typedef struct { int a, b; } S;",
    )


def test_bits_are_followed_exactly(expect):
    expect(
        {
            "masked off": ("out[i] = (fresh[i] & ~255 | 7) & 255;", "pass"),
            "one bit left": ("out[i] = (fresh[i] & ~255 | 7) & 511;", UNWRITTEN),
            "shifted out": ("out[i] = fresh[i] << 16 << 16;", "pass"),
            "carried up": ("out[i] = (uchar)fresh[i] * 77 >> 8;", UNWRITTEN),
            "times zero": ("out[i] = fresh[i] * in[0];", "pass"),
            "lanes": ("int4 v; v.xy = 1; out[i] = (v + v).y;", "pass"),
            "a lane left out": ("int4 v; v.xyz = 1; vstore4(v, i, out);", UNWRITTEN),
            "three lanes": ("int3 v; v.x = v.y = v.z = 1; ((global int3 *)out)[i] = v;", "pass"),
            "padding": (PADDED + "Padded p; p.c = 1; p.n = 2; p.v = 3;" + STORE_PADDED, "pass"),
            "a member": (PADDED + "Padded p; p.c = 1; p.v = 3;" + STORE_PADDED, UNWRITTEN),
        }
    )


def test_padding_need_not_be_written(expect):
    def copied(members, then=""):
        return (
            f"typedef struct {{ int x, {members}; }} S; --- S s; s.x = 1;"
            f"global S *all = (global S *)out; all[i] = s; {then}"
        )

    expect(
        {
            "by its name": (copied("pad[2], _Reserved1"), "pass"),
            "another member": (copied("y, pad"), UNWRITTEN),
            "a name that starts alike": (copied("pad_left"), UNWRITTEN),
            "another struct's": (
                "struct A { int x, pad; }; constant struct A a = {0};" + copied("y"),
                UNWRITTEN,
            ),
            "it stays unwritten": (copied("pad", "fresh[i] = all[i].pad;"), UNWRITTEN),
            "between two parameters": (
                "typedef struct { int3 v; } S; --- global S *s = (global S *)fresh;"
                "if (!i) { s->v.x = s->v.y = s->v.z = 1; *(global S *)out = *s; }",
                "pass",
            ),
            "in an asynchronous copy": (
                "local int3 v[4]; v[t].x = v[t].y = v[t].z = 1; barrier(CLK_LOCAL_MEM_FENCE);"
                "event_t e = async_work_group_copy((global int3 *)out + 4 * g, v, 4, 0);"
                "wait_group_events(1, &e);",
                "pass",
            ),
        }
    )


def test_inlining_folds_no_fault_away(expect):
    def call(function, arguments, result="int"):
        return f"{result} f{function} --- out[i] = f({arguments})"

    unspecified = "unspecified-value"
    add = "(int a, int b) { return a + b; }"
    divide = "(int a, int b) { return a / b; }"
    vectors = call("(int2 a, int2 b) { return a / b; }", "(int2)i, (int2)(1, 0)", "int2")
    table = "constant int c[3] = {1, 2, 3}, zeros[3] = {0};"
    expect(
        {
            "overflow": (call(add, "INT_MAX, 1") + ";", "signed-overflow"),
            "that is not reached": (call(add, "1, 1") + "; if (in[0]) f(INT_MAX, 1);", "pass"),
            "by zero": (call(divide, "i, 0") + ";", unspecified),
            "of zero": (call(divide, "0, i") + ";", unspecified),
            "by itself": (call(divide, "i, i") + ";", unspecified),
            "in a lane": (vectors + ".y;", unspecified),
            "in another lane": (vectors + ".x; if (out[i] != i) out[-1] = 0;", "pass"),
            "a conversion": (call("(float x) { return x; }", "1e20f") + ";", unspecified),
            "a lane": (call("(int4 v, int k) { return v[k]; }", "(int4)i, 4") + ";", unspecified),
            "a table": (table + call("(int k) { return c[k]; }", "3") + ";", "overrun"),
            "of zeros": (table + call("(int k) { return zeros[k]; }", "t") + ";", "overrun"),
        }
    )


def test_a_flood_of_one_fault_hides_no_other(findings):
    found = findings("out[-1] = 0;\n" * 120 + "out[i] = fresh[i];")
    assert {finding["rule"] for finding in found} == {"overrun", UNWRITTEN}


def test_arithmetic(expect):
    unspecified = "unspecified-value"
    expect(
        {
            "the largest sum": ("out[i] = INT_MAX - 7 + i;", "pass"),
            "overflow": ("out[i] = INT_MAX - 6 + i;", "signed-overflow"),
            "a product": ("long v = 1L << 62; v *= i; out[i] = 1;", "signed-overflow"),
            "negation": ("out[i] = -(INT_MIN + i);", "signed-overflow"),
            "unsigned wraps": ("out[i] = UINT_MAX * (uint)i;", "pass"),
            "shifts are masked": ("out[i] = 1 << (40 + i);", "pass"),
            "division by zero": ("out[i] = 7 / i;", unspecified),
            "of constants": ("out[i] = 7 / 0;", unspecified),
            "of constants, not chosen": ("out[i] = in[1] ? 1 : 7 / 0;", "pass"),
            "a constant that does not fit": ("int v = 1e20f; out[i] = v;", unspecified),
            "that is dropped": ("int q = 7 % i; out[i] = i ? q : 0;", "pass"),
            "in a vector": ("out[i] = ((int2)7 / (int2)(1, i)).y;", unspecified),
            "in another lane": ("out[i] = ((int2)7 / (int2)(1, i)).x;", "pass"),
            "the lowest by -1": ("out[i] = (INT_MIN + i) / -in[1];", unspecified),
            "through local memory": ("cells[t] = 7 / i; out[i] = cells[t];", unspecified),
            "a float that fits": ("out[i] = -2147483648.0f + i;", "pass"),
            "one that does not": ("out[i] = 2147483648.0f + i;", unspecified),
            "a small negative one": ("out[i] = (uint)(-0.1f * i);", "pass"),
            "not a number": ("out[i] = NAN * i;", unspecified),
        }
    )


def test_vectors_overflow_as_their_scalars_do(expect):
    overflow = "signed-overflow"
    table = {
        "the largest sum": ("v + 0", "pass"),
        "a sum": ("v + 1", overflow),
        "a difference": ("-2 - v", overflow),
        "a product": ("v * 2", overflow),
        "negation": ("-~v", overflow),
        "assigned": ("v += 1", overflow),
        "incremented": ("v++", overflow),
        "three lanes": ("(int4)(v.xyz + 1, 0)", "pass"),
        "the third of three": ("(int4)(v.xyw + 1, 0)", overflow),
        "long": ("convert_int4(convert_long4(v) * LONG_MAX)", overflow),
        "in a function": ("twice((int4)INT_MAX)", overflow),
        "unsigned": ("as_int4(as_uint4(v) + as_uint4(v))", "pass"),
        "through a cast pointer": ("as_int4(*(uint4 *)&v * 3)", "pass"),
        "short": ("convert_int4(convert_short4_sat(v) + (short)1)", "pass"),
        "both signs in one macro": ("BOTH(v, 0)", "pass"),
        "the signed one of those": ("BOTH(v, 1)", overflow),
        "an unwritten lane": ("(int4)((part + 1).x)", "pass"),
    }
    start = "int4 v = (int4)(0, 1, 2, INT_MAX - 7 + i), part; part.x = 1; part.y |= INT_MAX - 1;"
    expect(
        {name: (f"{start} vstore4({e}, i, out);", result) for name, (e, result) in table.items()},
        top="""int4 twice(int4 v) { return v + v; }
            #undef M_PI
            constant char M_PI[] = "a ' b", quote = '"';
            #define BOTH(v, n) (as_int4(as_uint4(v) + 9) ^ (v + n))
            """,
    )


def draw_lanes(draw, depth):
    """An expression of type int2, its value, and whether its signed arithmetic overflows."""
    if not depth:
        value = draw.choice([3, -7, 40000, 2**30, -(2**30)])
        return f"((int2)({value} * in[1]))", value, False
    (a, x, first), (b, y, second) = (draw_lanes(draw, draw.randrange(depth)) for _ in "ab")
    sign, apply = draw.choice([("+", operator.add), ("-", operator.sub), ("*", operator.mul)])
    wrapped = (apply(x, y) + 2**31) % 2**32 - 2**31
    if draw.random() < 0.6:
        return f"UNSIGNED({a},{sign},{b})", wrapped, first or second
    text = draw.choice([f"SIGNED({a},{sign},{b})", f"({a} {sign} {b})"])
    return text, wrapped, first or second or wrapped != apply(x, y)


def test_signed_and_unsigned_vectors_are_told_apart_in_any_mix(findings):
    draw = random.Random(1)
    drawn = [draw_lanes(draw, 4) for _ in range(60)]
    macros = """#define SIGNED(a, sign, b) (a sign b)
        #define UNSIGNED(a, sign, b) as_int2(as_uint2(a) sign as_uint2(b))
        """
    found = findings("\n".join(f"out[i] = {text}.y;" for text, _, _ in drawn), top=macros)
    wrong = {line for line, (_, _, overflows) in enumerate(drawn, 5) if overflows}
    assert 10 < len(wrong) < 50
    assert {finding["line"] for finding in found} == wrong


def test_an_overflow_names_its_lane(findings):
    (finding,) = findings("vstore2((int2)(1, in[2]) * (int2)(5, INT_MAX), i, out);")
    assert "2 * 2147483647" in finding["message"]


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("int sum1, v = 1; for (int n = 0; n < 2; n++) sum1 += v; out[i] = sum1;", "'sum1'"),
        ("int a[4] = {0}, b[4]; out[i] = a[t] + b[t + 0];", "b[0]"),
        ("int dropped = fresh[i]; out[i] = cells[5];", "cells[5]"),
        ("cells[t] = fresh[9]; barrier(CLK_LOCAL_MEM_FENCE); out[i] = cells[3 - t];", "fresh[9]"),
    ],
)
def test_a_finding_names_the_origin(findings, body, name):
    (finding,) = findings(body)
    assert name in finding["message"]


def test_a_kernel_that_is_compiled_again_is_still_checked(expect):
    """Only the last groups are at fault, and by then the kernel has run long enough."""
    busy = (
        "uint h = i; for (int n = 0; n < 30000; n++) h = h * h + in[n & 63]; bool late = i == 1999;"
    )
    pair = "typedef struct { int a, b; } P; ---" + busy + "P p, q; p.a = h; if ({}) p.b = 1; q = p;"
    expect(
        {
            "right": (
                pair.replace("{})", "1)") + "if (late) out[0] = q.b; atomic_inc(out + 1);",
                "pass",
            ),
            "a copy": (pair.replace("{})", "!late)") + "if (late) out[0] = q.b;", UNWRITTEN),
            "an input": (busy + "if (in[63 + late] == h) out[0] = 1;", "overrun"),
            "an unwritten input": (busy + "if (late) out[0] = fresh[h & 1];", UNWRITTEN),
            "a counter": (busy + "atomic_inc(late ? fresh : out); cells[t] = h;", UNWRITTEN),
        },
        launch="global: 2000, local: 4",
    )
