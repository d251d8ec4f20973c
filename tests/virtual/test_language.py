"""Corners of OpenCL C. Each kernel checks its own result, and overruns `out` if it is wrong."""

import pytest

WANT = "#define WANT(right) if (!(right)) out[-1] = 0;\n"

RIGHT = {
    "a switch": "int v = 0; switch (t) { case 0: v = 5; case 1: v++; break; default: v = 9; }"
    "WANT(v == (t == 0 ? 6 : t == 1 ? 1 : 9))",
    "a struct by value": "typedef struct { char c; long n[2]; } S; S f(S s) { s.n[1]++; return s; }"
    "--- S a = {1, {2, i}}, b = f(a); WANT(a.n[1] == i && b.n[1] == i + 1)",
    "a kernel that calls a kernel": "kernel void set(global int *p) { p[get_global_id(0)] = 3; }"
    "--- set(out); WANT(out[i] == 3)",
    "halves": "half h = 2047 + (half)in[2]; half2 v = (half2)(h, 0.5h) * 2;"
    "WANT(h == 2048 && v.y == 1 && (int)v.x == 4096)",
    "doubles": "double d = 1e300 * in[2]; WANT(d == 2e300 && isinf((float)d))",
    "swizzles": "int8 v = (int8)(vload4(0, in), 4, 5, 6, 7); v.odd = v.lo.wzyx;"
    "WANT(v.s1 == 3 && v.s7 == 0 && v.s6 == 6)",
    "vector conditions": "int4 v = vload4(0, in); v = v > 1 ? -v : v; WANT(v.y == 1 && v.w == -3)",
    "a string": 'constant char *text = "abcd"; WANT(text[t] == 97 + t && !text[4])',
    "packed": "struct __attribute__((packed)) { char c; int n; } s[2] = {{1, 2}, {3, 4}};"
    "WANT(s[g].n == 2 + 2 * g)",
    "a difference of pointers": "WANT(&in[5 + i] - &in[i] == 5 && in + i < in + 9)",
    "clang's own functions": "WANT(__builtin_expect(__builtin_popcount(i | 8), 1) > 0)",
}

MODERN = {
    "generic pointers": "int get(const int *p) { return *p; } --- int own = i; cells[t] = t;"
    "WANT(get(&own) == i && get(cells + t) == t && get(in + i) == i)",
    "a program-scope variable": "global int slots[8] = {5}, *first = slots; ---"
    "slots[i] += i; WANT(first[i] == (i ? i : 5))",
    "a block": "int (^add)(int) = ^(int v) { return v + i; }; WANT(add(2) == i + 2)",
}


@pytest.mark.parametrize(("bodies", "version"), [(RIGHT, "1.2"), (MODERN, "2.0")])
def test_right_kernels_get_right_results(expect, bodies, version):
    table = {name: (body, "pass") for name, body in bodies.items()}
    table["a wrong one shows"] = ("WANT(i < 7)", "overrun")
    top = WANT + "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    expect(table, top=top, keys=f"options: -cl-std=CL{version}")


@pytest.mark.parametrize("end", ["/* no end", "void f(void) {", "#if 1"])
def test_a_source_that_ends_too_soon_has_only_its_own_errors(context, end):
    import pyopencl

    with pytest.raises(pyopencl.RuntimeError) as failure:
        pyopencl.Program(context, "kernel void k(void) {}\n" + end).build()
    assert "<stdin>:2:" in str(failure.value)
    assert "attribute" not in str(failure.value)


def test_warnings_can_be_silenced(context):
    import pyopencl

    source = "kernel void k(void) { local int m[2][3]; m[0][3] = 1; }"
    program = pyopencl.Program(context, source).build("-w -Werror")
    assert not program.get_build_info(context.devices[0], pyopencl.program_build_info.LOG)
    with pytest.raises(pyopencl.RuntimeError, match="array-bounds"):
        pyopencl.Program(context, source).build("-Werror")
