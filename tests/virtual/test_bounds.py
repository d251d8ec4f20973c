"""Accesses outside the object that a pointer came from."""

import pytest

STRUCT = "typedef struct { int a[2], b[2]; } Pair; ---"


def test_each_address_space(expect):
    expect(
        {
            "last": ("out[i] = in[56 + i];", "pass"),
            "past the end": ("out[i] = in[57 + i];", "overrun"),
            "before the start": ("out[i - 1] = 1;", "overrun"),
            "far away": ("out[(uint)(i - 1)] = 1;", "overrun"),
            "half a vector": ("vstore4((int4)1, 0, out + 8 * i + 5);", "overrun"),
            "local": ("cells[t + 5] = 1;", "overrun"),
            "private": ("int a[4] = {0}; out[i] = a[t + 1];", "overrun"),
            "private store": ("int a[4] = {0}; a[t + 1] = 1; out[i] = a[0];", "overrun"),
            "constant": ("constant int c[3] = {1, 2, 3}; --- out[i] = c[t];", "overrun"),
            "a pointer that strays and comes back": ("(out - 1000)[1000 + i] = 1;", "pass"),
        }
    )


def test_pointers_keep_their_origin(expect):
    arrays = "int a[4] = {0}, b[4] = {0};"
    expect(
        {
            "chosen": (arrays + "out[i] = (g ? a : b)[t];", "pass"),
            "chosen, past": (arrays + "out[i] = (g ? a : b)[t + 1];", "overrun"),
            "in a struct": (
                "typedef struct { int *p; } Span; int at(Span s, int k) { return s.p[k]; } ---"
                + arrays
                + "Span s = {a}; out[i] = at(s, t + 1);",
                "overrun",
            ),
            "through an integer": ("*(global int *)((size_t)out + 4 * i) = 1;", "pass"),
            "through an integer, past": (
                "*(global int *)((size_t)(out + i) + 228) = 1;",
                "overrun",
            ),
            "in a table": (
                "constant int x[2] = {1, 2}, y[4] = {0}; constant int *constant rows[] = {y, x};"
                "--- out[i] = rows[g][t];",
                "overrun",
            ),
        }
    )


def test_inner_arrays(expect):
    expect(
        {
            "a row": ("int m[2][3] = {0}; out[i] = m[0][t];", "bad-index"),
            "walked by a pointer": ("int m[2][3] = {0}; out[i] = (&m[0][0])[t];", "pass"),
            "a member": (STRUCT + "out[i] = ((global const Pair *)in)->a[t];", "bad-index"),
            "of unions": (
                "typedef union { char c; int n; } U; --- U m[2][3] = {0}; out[i] = m[0][t].c;",
                "bad-index",
            ),
            "within a member": (STRUCT + "out[i] = ((global const Pair *)in)->b[g];", "pass"),
        }
    )


def test_each_kind_of_access_keeps_to_its_subscripts(expect):
    vectors = "global int4 *v = (global int4 *)out;"
    expect(
        {
            "the first row": ("local int m[2][3]; m[0][t] = 1;", "bad-index"),
            "the first member": ("local Pair p; p.a[t] = 1;", "bad-index"),
            "in a function": (
                "void set(Pair *p, int k) { p->a[k] = 1; } --- Pair p; set(&p, t);",
                "bad-index",
            ),
            "a component": ("local int4 m[2][3]; m[0][t].x = 1;", "bad-index"),
            "a lane": (vectors + "v[2 * i][t + 1] = 1;", "bad-index"),
            "the last lane": (vectors + "v[2 * i][t] = 1;", "pass"),
            "a struct": ("Pair m[2][3], p = {0}; m[0][t] = p;", "bad-index"),
            "an atomic": ("atomic_inc(&((global Pair *)out)->a[t]);", "bad-index"),
        },
        top=STRUCT.removesuffix("---"),
    )


def test_a_pointer_keeps_to_its_member(expect):
    swap = """int *p = s.b, *q = s.a;
        for (int n = 0; n < {}; n++) {{ p[t] = 1; int *r = p; p = q; q = r; }}"""
    table = {
        "within": ("set(s.b, t);", "pass"),
        "past its end": ("set(s.a, t);", "bad-index"),
        "before its start": ("set(s.b, t - 1);", "bad-index"),
        "past the variable": ("set(s.b, t + 1);", "overrun"),
        "in a loop": ("for (int *p = s.a; p <= s.a + 3; p++) *p = 0;", "bad-index"),
        "chosen": ("int other[9]; (g ? other : s.b)[t + 5 * g] = 1;", "pass"),
        "before a swap": (swap.format(1), "pass"),
        "after a swap": (swap.format(2), "bad-index"),
        "half a vector": ("vstore4((int4)1, 0, s.a);", "bad-index"),
        "halves": ("vstore_half2((float2)1, 2, (half *)s.a);", "pass"),
        "a half too many": ("vstore_half(1.0f, 3 + t, (half *)s.a);", "bad-index"),
        "loaded halves": ("s = (S){0}; out[i] = vload_half4(1, (half *)s.a).x;", "bad-index"),
        "a second result": ("frexp(1.0f, s.b + t);", "pass"),
        "a second result too far": ("frexp(1.0f, s.a + t);", "bad-index"),
        "local": ("local S l; local int *p = l.a; p[t] = 1;", "bad-index"),
        "a cast of the struct": ("local S l; ((local int *)&l + 1)[t] = 1;", "pass"),
        "to the next struct": ("out[i] = (((global const S *)in)->a + 8 * t)[2];", "pass"),
        "past the next's": ("out[i] = (((global const S *)in)->a + 8)[t];", "bad-index"),
    }
    top = "typedef struct { int n, a[3], b[4]; } S; void set(int *p, int k) { p[k] = 1; }"
    expect({name: ("S s;" + body, verdict) for name, (body, verdict) in table.items()}, top=top)


def test_a_stored_pointer_keeps_to_its_member(expect):
    top = """typedef struct { int n, a[3], b[4]; } S; typedef struct { int n, *p; } Span;
        void set(Span s, int k) { s.p[k] = 1; } Span span(int *p) { Span s = {0, p}; return s; }"""
    table = {
        "within": ("set(span(s.b), t);", "pass"),
        "past its end": ("set(span(s.a), t);", "bad-index"),
        "in a table": ("int *rows[] = {s.a, s.b}; rows[g][t] = 1;", "bad-index"),
        "another row": ("int *rows[] = {s.a, s.b}; rows[1][t] = 1;", "pass"),
        "the end of one, the start of the next": (
            "int *ends[] = {s.a + 3, s.b}; ends[0][-1] = ends[1][t] = 1;",
            "pass",
        ),
        "replaced by the whole struct": (
            "Span v = span(s.a); v.p = (int *)&s + 1; set(v, t);",
            "pass",
        ),
        "replaced by a copy": ("Span v = span(s.a); v = span((int *)&s + 1); set(v, t);", "pass"),
        "another work-item's": (
            "Span v = span(t ? (int *)&s + 1 : s.a); barrier(CLK_LOCAL_MEM_FENCE); set(v, t);",
            "pass",
        ),
        "local": ("local S l; local int *rows[] = {l.a, l.b}; rows[0][t] = 1;", "bad-index"),
    }
    expect({name: ("S s;" + body, verdict) for name, (body, verdict) in table.items()}, top=top)


def test_a_pointer_keeps_to_a_first_member(expect):
    expect(
        {
            "local": ("local Pair l; local int *p = l.a; p[t] = 1;", "bad-index"),
            "within": ("local Pair l; local int *p = l.a; if (t < 2) p[t] = 1;", "pass"),
            "in a function": (
                "void set(local int *p, int k) { p[k] = 1; } --- local Pair l[2]; set(l[1].a, t);",
                "bad-index",
            ),
            "constant": ("constant int *p = pair.a; out[i] = p[t];", "bad-index"),
            "of a cast": ("local int l[8]; (((local Pair *)l)->a + 1)[t] = 1;", "bad-index"),
            "a cast of the struct": ("local Pair l; ((local int *)&l)[t] = 1;", "pass"),
            "to the next struct": ("local Pair l[4]; (l[0].a + 4 * t)[1] = 1;", "pass"),
        },
        top=STRUCT.removesuffix("---") + "constant Pair pair = {{1, 2}, {3, 4}};",
    )


@pytest.mark.parametrize("options", ["", "-w"])
def test_constant_subscripts(expect, options):
    table = {
        "a row": ("m[0][3] = 1;", "bad-index"),
        "before a row": ("m[1][-1] = 1;", "bad-index"),
        "the last of a row": ("m[0][2] = 1;", "pass"),
        "not reached": ("if (in[0]) m[0][3] = 1; else m[1][0] = 1;", "pass"),
        "walked by a pointer": ("(&m[0][0])[4] = 1;", "pass"),
        "the end of a row": ("for (local int *p = m[0]; p < &m[0][3]; p++) *p = 1;", "pass"),
        "a member": ("p.a[2] = 1;", "bad-index"),
        "a plane": ("cube[0][2][g] = 1;", "bad-index"),
        "a component": ("v[0][2].x = 1;", "bad-index"),
        "an atomic": ("m[1][0] = 0; atomic_add(&m[0][3], t);", "bad-index"),
        "an atomic after the end's address": (
            "m[1][0] = 0; local int *end = &m[0][3]; atomic_inc(&m[1][0]);",
            "pass",
        ),
        "after the end's address": ("local int4 *end = &v[0][2]; v[1][0].x = end - v[0];", "pass"),
        "a table": (
            "constant int c[2][2] = {{1}}; int f() { return c[0][2]; } --- out[i] = f();",
            "bad-index",
        ),
        "past the variable": ("m[1][3] = 1;", "overrun"),
    }
    start = "local int m[2][3], cube[2][2][2]; local Pair p; local int4 v[2][2]; if (i) return;"
    expect(
        {
            name: (body if "---" in body else start + body, verdict)
            for name, (body, verdict) in table.items()
        },
        top=STRUCT.removesuffix("---"),
        keys=f"options: '{options}'",
    )


def test_a_constant_subscript_is_named(findings):
    (finding,) = findings("local int m[2][3]; if (!i) m[0][4] = 1;")
    assert "index 4 is outside an array of 3 elements in 'm'" in finding["message"]


def test_bad_pointers(expect):
    expect(
        {
            "null": ("global int *p = g ? out : 0; p[i] = 1;", "null-pointer"),
            "wild": ("*(global int *)(0x123456789abcUL * (i + 1)) = 1;", "wild-pointer"),
            "dangling": (
                "int *f(int v) { int a[2] = {v, v}; return a; } --- out[i] = f(i)[1];",
                "dangling-pointer",
            ),
            "dangling, after a call": (
                "int *f(int *a) { return a; } --- int *p; { int a[2] = {0}; p = f(a); } *p = 1;",
                "dangling-pointer",
            ),
            "wild, with an unwritten value": ("int v, a[2]; a[1L << 50 + t] = v;", "wild-pointer"),
            "misaligned": (
                "out[i] = *(global const int *)((global const char *)in + 2);",
                "misaligned-access",
            ),
            "a misaligned vector": (
                "out[i] = ((global const int4 *)(in + 1))[i].x;",
                "misaligned-access",
            ),
            "vload needs no more than its lanes do": ("out[i] = vload4(i, in + 1).x;", "pass"),
            "a private store that would hit the stack": (
                "int a[2] = {0}; for (int k = -99; k < 999; k++) a[k] = -1; out[i] = a[0];",
                "overrun",
            ),
        }
    )


def test_an_overrun_still_reads_and_writes_what_is_inside(findings):
    body = """if (i) return; vstore2((int2)(vload2(0, in + 63).x, 1), 0, out + 63);
        if (out[63] != 63) out[0] = 1 / out[0];"""
    assert {finding["rule"] for finding in findings(body)} == {"overrun"}


def test_large_private_arrays_do_not_overlap(expect):
    body = """int a[200000]; a[0] = a[199999] = i; barrier(CLK_LOCAL_MEM_FENCE);
        if (a[0] != i || a[199999] != i) out[-1] = 0;"""
    expect({"large": (body, "pass")})


def test_a_finding_names_the_element_and_the_calls(findings):
    (finding,) = findings(
        "int at(global const int *p, int k) { return p[k]; } --- out[i] = at(in, 57 + i);"
    )
    assert "in[64]" in finding["message"]
    assert finding["line"] == 1
    assert finding["caller"]["line"] == 3
