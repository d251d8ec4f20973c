"""Overruns, divergent barriers and unwritten memory under the native engine."""

import pytest

pytestmark = pytest.mark.slow

BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
OUTSIDE = "out-of-bounds"
DIVERGES = "barrier-divergence"
UNWRITTEN = "uninitialized"


def test_bounds(expect):
    expect(
        {
            "far away": ("out[i + (1L << 40)] = 1;", OUTSIDE),
            "unused read": ("int x = in[i - 1];", OUTSIDE),
            "into the next array": (
                "local int a[4], b[4]; local int *p = a; p[t + 4] = b[t] = 1;",
                OUTSIDE,
            ),
            "local argument": ("cells[t + 5] = 1;", OUTSIDE),
            "constant": (
                "constant int c[] = {1, 2, 3}; --- constant int *p = c; out[i] = p[t];",
                OUTSIDE,
            ),
            "private": (
                "void set(int *p, int k) { p[k] = 1; } --- "
                "int a[3] = {0}; set(a, t); out[i] = a[0];",
                OUTSIDE,
            ),
            "row": ("int a[2][3] = {0}; out[i] = a[0][t];", OUTSIDE),
            "vload": ("out[i] = vload4(0, in + 54 + i).x;", OUTSIDE),
            "misaligned": ("out[i] = ((global int2 *)(in + 1))->x;", OUTSIDE),
            "out and back": (
                "global int *p = out - 100, *end = &out[64]; p[100 + i] = end[-1];",
                "pass",
            ),
            "packed": (
                "typedef struct __attribute__((packed)) { char c; int x; } P; --- "
                "((global P *)out)[i].x = i;",
                "pass",
            ),
        }
    )


def test_divergence(expect):
    helper = f"void wait(void) {{ {BARRIER} }} ---"
    expect(
        {
            "under if": (f"if (t < 3) {BARRIER}", DIVERGES),
            "early return": (f"if (i == 5) return; {BARRIER}", DIVERGES),
            "nested return": (f"if (t < 3) {{ if (in[i] == 5) return; }} {BARRIER}", DIVERGES),
            "one helper in both arms": (helper + "if (t) wait(); else wait();", DIVERGES),
            "other turns": (f"for (int k = 0; k < 2; k++) if (k == t % 2) {BARRIER}", DIVERGES),
            "more turns": (f"for (int k = t; k < 6; k += 4) {BARRIER}", DIVERGES),
            "break": (f"for (int k = 0; k < 4; k++) {{ {BARRIER} if (k == t) break; }}", DIVERGES),
            "flags": ("barrier(t ? CLK_LOCAL_MEM_FENCE : 0);", DIVERGES),
            "switch": (f"switch (t) {{ case 0: break; default: {BARRIER} }}", DIVERGES),
            "maybe after a continue": (
                f"for (int k = 0; k < 3; k++) {{ if (t == k) continue; if (in[1]) {BARRIER} }}",
                DIVERGES,
            ),
            "maybe after a break": (
                f"for (int k = 0; k < 3; k++) {{ if (in[k]) {BARRIER} if (t == 0) break; }}",
                DIVERGES,
            ),
            "maybe": (f"if (t) {{ if (in[1]) {BARRIER} }}", DIVERGES),
            "helper returns": (
                f"int f(int t) {{ if (t) return 1; {BARRIER} return 2; }} --- out[i] = f(t);",
                DIVERGES,
            ),
        }
    )


def test_barriers_that_only_look_divergent(expect):
    expect(
        {
            "whole groups return": (
                f"if (i >= 4) return; cells[t] = i; {BARRIER} out[i] = cells[3 - t];",
                "pass",
            ),
            "as many turns": (
                "for (int k = t; k < 8; k += 4) "
                f"{{ cells[k] = k; {BARRIER} out[i] += cells[k ^ 1]; }}",
                "pass",
            ),
            "never reached": (f"if (t) {{ if (in[0]) {BARRIER} }} {BARRIER}", "pass"),
            "never reached after a return": (f"if (t) return; if (in[0]) {BARRIER}", "pass"),
            "return never taken": (f"if (t < 3) {{ if (in[i] < 0) return; }} {BARRIER}", "pass"),
            "continue": (
                f"for (int k = 0; ; k++) {{ {BARRIER} if (k == 2) break; "
                "if (t) continue; out[i]++; }",
                "pass",
            ),
            "never reached after a continue": (
                f"for (int k = 0; k < 3; k++) {{ if (t == k + 2) continue; if (k > 1) {BARRIER} }}",
                "pass",
            ),
            "never reached after a break": (
                f"for (int k = 0; k < 3; k++) {{ if (t == k) break; if (in[0]) {BARRIER} }}"
                + BARRIER,
                "pass",
            ),
            "goto": (f"if (t) goto skip; out[i] = 1; skip: {BARRIER}", "pass"),
        }
    )


def test_unwritten_memory(expect):
    half = f"if (t < 2) cells[t] = 1; {BARRIER} int x = cells[t];"
    expect(
        {
            "reaches an output": (half + "out[i] = x;", UNWRITTEN),
            "dropped": (half + "if (t < 2) out[i] = x * 3;", "note"),
            "a branch": ("int x; if (x == 77) out[i] = 1;", UNWRITTEN),
            "an address": (half + "int y = in[x & 63];", UNWRITTEN),
            "a lane": ("int4 v; v.xyw = 1; out[i] = v.z;", UNWRITTEN),
            "a member": (
                "typedef struct { int a, b; } S; --- S s, c; s.a = 1; c = s; out[i] = c.b;",
                UNWRITTEN,
            ),
            "through a helper": (
                "void set(int *p) { p[0] = 1; } --- int a[2]; set(a); out[i] = a[t % 2];",
                UNWRITTEN,
            ),
            "written out of sight": (
                "int x; struct { int *p; } s = {&x}; *s.p = 1; out[i] = x;",
                "note",
            ),
            "a counter": ("local int n; atomic_inc(&n); " + BARRIER + "out[i] = n;", UNWRITTEN),
        }
    )


def test_unwritten_memory_is_followed_across_launches_and_copies(clvet):
    clvet.write(
        "k.cl",
        """
        kernel void half_of(global int *p) { if (get_global_id(0) < N) p[get_global_id(0)] = 1; }
        kernel void use(global int *p, global int *out)
        { out[get_global_id(0)] = p[get_global_id(0)]; }
        """,
    )
    suite = """
        format: 1
        suite: s
        source: k.cl
        options: -DN=$n
        cases: [{name: g, matrix: {n: [3, 4]}}]
        buffers: {a: {type: int, count: 4}, b: {type: int, count: 4}, out: {type: int, count: 4}}
        steps:
          - {kernel: half_of, global: 4, args: [a]}
          - {copy: a, to: b}
          - {kernel: use, global: 4, args: [b, out]}
        """
    ran = clvet.audit(clvet.write("s.yaml", suite), "--engine", "native", "--jobs", 1)
    assert [case["status"] for case in ran.cases] == ["fail", "pass"]
    assert "use stores a value" in ran.findings[0]["message"]


def test_the_devices_own_macros_choose_the_branch(expect):
    body = "#if __OPENCL_VERSION__ >= 120 && defined cl_khr_int64_base_atomics\nout[0] = i;\n#endif"
    expect({"": (body, "data-race")})
