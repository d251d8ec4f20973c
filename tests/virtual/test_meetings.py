"""Barriers and collectives that work-items do not come to together."""

BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
DIVERGENT = "divergent-call"


def test_barriers(expect):
    function = f"void sync(void) {{ {BARRIER} }} ---"
    expect(
        {
            "by group": (f"if (g) {BARRIER}", "pass"),
            "by item": (f"if (t) {BARRIER}", DIVERGENT),
            "after a return": (f"if (i == 7) return; {BARRIER}", DIVERGENT),
            "in two arms": (f"if (t) {BARRIER} else {BARRIER}", DIVERGENT),
            "through two calls": (function + "if (t) sync(); else sync();", DIVERGENT),
            "in other turns": (f"for (int n = 0; n < 4; n++) if (n == t) {BARRIER}", DIVERGENT),
            "after other turns": (
                f"for (int n = 0; n < 2; n++) {{ for (int k = t; k--;) out[i]++; {BARRIER} }}",
                "pass",
            ),
            "other flags": ("barrier(t ? 1 : 2);", "divergent-arguments"),
            "in a loop made of goto": (
                f"int n = 0; if (g) goto b; a: n++; b: {BARRIER} if (n < 3) goto a;",
                "pass",
            ),
        }
    )


def test_collectives(expect):
    pairs = "__attribute__((intel_reqd_sub_group_size(2))) ---"
    expect(
        {
            "by sub-group": (pairs + "if (t < 2) out[i] = sub_group_reduce_add(i);", "pass"),
            "by lane": (pairs + "if (t < 3) out[i] = sub_group_reduce_add(i);", DIVERGENT),
            "of a group": ("if (t) out[i] = work_group_reduce_add(i);", DIVERGENT),
            "other ids": ("out[i] = work_group_broadcast(i, t);", "divergent-arguments"),
            "they order no memory": (
                "cells[t] = t; out[i] = work_group_any(t) + cells[3 - t];",
                "missing-local-barrier",
            ),
        },
        keys="options: -cl-std=CL3.0",
    )


def test_lanes_part_and_come_together_as_on_a_gpu(expect):
    def count(expected):
        return f"if (sub_group_non_uniform_reduce_add(1) != {expected}) out[-1] = 0;"

    expect(
        {
            "branches": (f"if (t) {{ {count(3)} }} else {{ {count(1)} }} {count(4)}", "pass"),
            "loops": (f"for (int n = 0; n <= t; n++) {{ {count('4 - n')} }} {count(4)}", "pass"),
            "turns": (
                f"for (int n = 0; n < 2; n++) {{ {count(4)} if (t == n) {{ {count(1)} }} }}",
                "pass",
            ),
            "a wrong count shows": (count(3), "overrun"),
        },
        keys="options: -cl-std=CL3.0",
    )


def test_what_it_lacks_is_named(audit):
    cases = audit(
        {
            "inline assembly": 'int v; __asm__("mov.u32 %0, %%laneid;" : "=r"(v)); out[i] = v;',
            "recursion": "int f(int n) { return n ? f(n - 1) + f(0) : 1; } --- out[i] = f(i);",
        }
    )
    for what, case in cases.items():
        assert case["status"] == "error"
        assert what in case["reason"]
