"""What clvet init infers from its trials, and the faults that it must leave in."""

import re

import pytest
import yaml

PRELUDE = """
    #define I get_global_id(0)
    #define L get_local_id(0)
    #define G get_group_id(0)
    #define WAIT barrier(CLK_LOCAL_MEM_FENCE)
    """
FLOATS = "global float *a, global float *b"

# Each is clean only under a launch that the first guess misses, or that needs a rule.
RIGHT = {
    "pairs": (f"{FLOATS}, int n", "if (I < n) b[I] = a[I] * 2;"),
    "halves": (FLOATS, "b[I] = a[2 * I] + a[2 * I + 1];"),
    "rows": (
        "global const int *starts, global const int *columns, global float *x, global float *y, "
        "int n",
        "int r = I; if (r < n) for (int j = starts[r]; j < starts[r + 1]; j++) "
        "y[r] += x[columns[j]];",
    ),
    "narrow": ("global int *a", "a[G * 16 + L] += 1;"),
    "planes": (
        "global char *t, int n, ulong p, ulong q, ulong r",
        "for (int i = L; i < n; i += get_local_size(0)) "
        "*(global float *)(t + i * r + G * q + get_group_id(1) * p) += 1;",
    ),
    "queue": ("global int *end, global int *slots", "slots[atomic_inc(end)] = I;"),
    "roots": ("global const float *a, global uint *b", "b[I] = (uint)(100 * a[I]);"),
    "blocks": (f"{FLOATS}, int k", "for (int j = 0; j < k / 256; j++) b[I] += a[j];"),
    "cube": (
        "global const int *at, global int *out",
        "int v = at[I]; out[at[I]] = v * v * v * v * v;",
    ),
}

FAULTY = {
    "no_guard": ("global float *a, int n", "a[I] *= 2;", "out-of-bounds"),
    "loose_guard": ("global float *a, int n", "int i = I; if (i <= n) a[i] = 1;", "out-of-bounds"),
    "half_a_guard": (
        f"{FLOATS}, int n",
        "int i = I; float x = a[i]; if (i < n) b[i] = x;",
        "out-of-bounds",
    ),
    "next": (f"{FLOATS}, int n", "int i = I; if (i < n) b[i] = a[i + 1];", "out-of-bounds"),
    "before": (f"{FLOATS}, int reach", "b[I] = a[(int)I - reach];", "out-of-bounds"),
    "short_array": (
        "global int *a",
        "local int t[64]; t[L + 1] = 1; a[I] = t[L + 1];",
        "out-of-bounds",
    ),
    "total": (f"{FLOATS}, int n", "if (I < n) *b += a[I];", "data-race"),
    "last_group": (f"{FLOATS}, int n", "if (L == 0 && I < n) *b = a[I];", "data-race"),
    "forgets_group": (f"{FLOATS}, int n", "if (I < n) b[L] = a[I];", "data-race"),
    "histogram": ("global const int *digits, global int *bins", "bins[digits[I]]++;", "data-race"),
    "if_positive": (FLOATS, "if (a[I] > 0) *b += 1;", "data-race"),
    "in_place": ("global float *a, int d", "int i = I; if (i >= d) a[i] += a[i - d];", "data-race"),
    "second_turn": (
        f"{FLOATS}, int turns",
        "local float t[64]; for (int k = 0; k < turns / 256; k++) "
        "{ t[L] = a[k]; WAIT; b[I] += t[63 - L]; }",
        "data-race",
    ),
    "in_a_mode": (
        f"{FLOATS}, int mode",
        "b[I] = 1;\n if (mode == 2)\n a[0] = I;\n",
        "data-race",
    ),
    "leaves_early": (
        "global float *a, int n",
        "int i = I; if (i >= n) return; WAIT; a[i] = 1;",
        "barrier-divergence",
    ),
    "by_data": ("global float *a", "if (a[I] > 0) WAIT;", "barrier-divergence"),
    "first_half": ("global float *a", "if (L < 32) WAIT; a[I] = 1;", "barrier-divergence"),
}


def start(clvet, kernels, **options):
    source = "".join(f"kernel void {name}({k[0]})\n{{\n{k[1]}\n}}\n" for name, k in kernels.items())
    ran = clvet("init", clvet.write("k.cl", PRELUDE + source), **options)
    assert (ran.status, ran.err) == (0, "")
    clvet.write("s.yaml", ran.out)
    return ran.out, {group["name"]: group for group in yaml.safe_load(ran.out)["cases"]}


def test_right_kernels_get_a_launch_that_suits_them(clvet):
    text, groups = start(clvet, RIGHT)
    ran = clvet.audit("s.yaml", "--coverage", "lines.info")
    assert (ran.status, ran.statuses) == (0, {"pass"}), ran
    assert not re.search(r"^DA:\d+,0$", (clvet.folder / "lines.info").read_text(), re.M)

    def counts(name):
        return [buffer["count"] for buffer in groups[name]["buffers"].values()]

    assert counts("halves") == ["2 * n", "n"]
    assert counts("rows")[0] == "n + 1"
    assert groups["pairs"]["matrix"]["n"] == [128, 256, 125]
    assert groups["narrow"]["matrix"]["wg"] == [16]
    assert groups["queue"]["buffers"]["end"] == {"type": "int", "count": 1, "fill": "zero"}
    assert groups["blocks"]["let"] == {"groups": "cdiv(n, 2 * wg)"}
    assert re.search(r"wg: \[16\] .* inferred: 64 gave data-race at line \d+", text)
    assert "reached less of the kernel" in text
    assert start(clvet, RIGHT)[0] == text


def test_faults_are_not_tuned_away(clvet):
    start(clvet, FAULTY)
    found = {name: set() for name in FAULTY}
    for case in clvet.audit("s.yaml").cases:
        found[case["id"].split("/")[1]] |= {f["kind"] for f in case.get("findings", [])}
    assert [name for name, kernel in FAULTY.items() if kernel[2] not in found[name]] == []


def test_a_kernel_that_never_ends_gets_a_suite(clvet):
    text, _ = start(clvet, {"k": ("volatile global int *a", "for (;;) a[I] ^= 1;")})
    assert "the trial did not end" in text


@pytest.mark.parametrize(
    ("kernels", "why"),
    [
        ({"k": ("global int *a", "int elsewhere(void); a[I] = elsewhere();")}, "does not build"),
        ({f"k{i}": ("global int *a", "a[I] = 1;") for i in range(101)}, "only the first 100"),
    ],
)
def test_without_trials_there_are_plain_guesses(clvet, kernels, why):
    text, groups = start(clvet, kernels)
    assert len(re.findall(f"all guesses, since .*{why}", text)) == 1
    assert groups[list(kernels)[-1]]["buffers"]["a"]["count"] == "16 * n"
