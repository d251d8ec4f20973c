"""What the suite format can express. Each feature is also shown to make a difference."""

import random
import struct

import pytest

GROUP = "    matrix: {n: [4]}\n"


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("matrix: {n: [2..4, 3, 1 << 3, 0x10]}", "n=2 n=3 n=4 n=8 n=16"),
        ("matrix: {n: {from: 4, to: 9, times: 2, around: 1}}", "n=3 n=4 n=5 n=7 n=8 n=9"),
        ("matrix: {n: {from: 1, to: 8, step: 3}}", "n=1 n=4 n=7"),
        ("matrix: {n: 1..6}\n    where: n % 3 == 0", "n=3 n=6"),
        ("matrix: {n: [1, 2], t: [a, b]}\n    exclude: [{n: 2, t: a}]", "n=1,t=a n=1,t=b n=2,t=b"),
        ("matrix: {n: 1, t: a}\n    include: [{t: a, n: [1, 5]}]", "n=1,t=a n=5,t=a"),
        ("matrix: {n: 1, t: 'a,b/c'}", "n=1,t=a%2Cb%2Fc"),
        ("defaults: {n: 3}", "default"),
    ],
)
def test_matrix(clvet, suite, group, expected):
    ran = clvet("list", suite((GROUP, f"    {group}\n")))
    assert ran.out.split() == [f"s/g/{case}" for case in expected.split()], ran


def passes_until(clvet, text, old, new):
    """The suite passes, and fails once `old` is changed to `new`."""
    for command in ("run", "audit"):
        ran = clvet(command, clvet.write("s.yaml", text))
        assert ran.status == 0, ran
    assert old in text
    ran = clvet.run(clvet.write("s.yaml", text.replace(old, new, 1)))
    assert ran.status == 1, ran
    assert ran.kinds == {"mismatch"}


def test_arguments_of_every_kind_by_name(clvet):
    clvet.write(
        "k.cl",
        """
        typedef struct { char c; long l; float3 v; short s[2]; } Mixed;
        kernel void take(global float *out, global const int *part, constant Mixed *kept,
                         Mixed given, int4 lanes, float real, local int *room, global int *none)
        {
            room[2] = part[1];
            float all[] = {room[2], kept->v.z, kept->s[1], given.c, given.l, lanes.w, real, !none};
            for (int i = 0; i < 8; i++)
                out[i] = all[i];
        }
        """,
    )
    text = """
        format: 1
        suite: s
        source: k.cl
        defaults: {half: 0.5}
        let: {skip: device.alignment / 4, shorts: [8, 9]}
        buffers:
          out: {type: float, count: 8}
          whole: {type: int, count: skip + 2, fill: {pattern: index, start: -skip}}
          kept:
            struct: &members [{char: -3}, {long: 1 << 33}, {float3: [5, 6, 7]}, {short: shorts}]
        steps:
          - kernel: take
            global: 1
            args:
              none: null
              real: {float: half}
              lanes: {int4: [1, 2, 3, 4]}
              room: {local: int, count: 3}
              given: {struct: *members}
              kept: kept
              part: {buffer: whole, offset: skip, count: 2}
              out: out
        check:
          - equals: {output: out, expected: [1, 7, 9, -3, 8589934592, 4, 0.5, 1]}
        """
    passes_until(clvet, text, "offset: skip", "offset: 0")


@pytest.mark.parametrize(
    ("old", "new"),
    [("- refill: a", "- refill: b"), ("to: c", "to: b"), ("i == 1", "i == 2"), ("m * 10", "m")],
)
def test_loops_conditions_swaps_and_copies(clvet, old, new):
    clvet.write(
        "k.cl", "kernel void add(global int *to, global int *from, int x) { *to = *from + x; }"
    )
    text = """
        format: 1
        suite: s
        source: k.cl
        let: {twice: 2 * m}
        buffers:
          a: {type: int, fill: [0]}
          b: {type: int, fill: [7]}
          c: {type: int, count: 1}
        steps:
          - set: {m: 1}
          - for: {var: i, from: 0, while: i < 3, next: i + 1}
            steps:
              - if: i == 1
                steps: [{kernel: add, global: 1, args: [b, a, {int: twice}]}]
                else: [{kernel: add, global: 1, args: [b, a, {int: m}]}]
              - swap: [a, b]
              - set: {m: m * 10}
          - {copy: a, to: c}
          - refill: a
        check:
          - equals: {output: c, expected: [121]}
          - equals: {output: a, expected: [7]}
          - equals: {output: b, expected: {value: 21}}
        """
    passes_until(clvet, text, old, new)


def test_three_dimensions_with_an_offset(clvet):
    clvet.write(
        "k.cl",
        """
        kernel __attribute__((reqd_work_group_size(2, 3, 2))) void place(global uint *out)
        {
            size_t x = get_global_id(0) - 5;
            size_t y = get_group_id(1) * get_local_size(1) + get_local_id(1);
            size_t i = x + get_global_size(0) * (y + get_global_size(1) * get_global_id(2));
            out[i] = i + get_global_offset(1);
        }
        """,
    )
    text = """
        format: 1
        suite: s
        source: k.cl
        buffers: {out: {type: uint, count: 4 * 6 * 4}}
        steps:
          - {kernel: place, global: [4, 6, 4], local: [2, 3, 2], offset: [5, 0, 0], args: [out]}
        check: [equals: {output: out, expected: index}]
        """
    passes_until(clvet, text, "[5, 0, 0]", "[5, 1, 0]")


def test_sources_include_paths_options_and_raw_files(clvet):
    clvet.write("lib/first.cl", '#include "scale.h"\n#include <scale.h>\n')
    clvet.write("lib/inc/scale.h", "#pragma once\nT scale(T x) { return x * BY; }\n")
    clvet.write("k.cl", "kernel void k(global T *x) { *x = scale(*x); }\n")
    clvet.write("in.bin", struct.pack("<h", -21))
    clvet.write("out-3.bin", struct.pack("<h", -126))
    text = """
        format: 1
        suite: s
        source: [lib/first.cl, k.cl]
        include-paths: lib/inc
        options: [-DT=$type, "-DBY=${2 * by}"]
        cases: [{name: g, matrix: {type: short, by: 3}}]
        buffers: {x: {type: $type, count: 1, fill: {file: in.bin}}}
        steps: [{kernel: k, global: 1, args: [x]}]
        check: [equals: {output: x, expected: {file: out-$by.bin}}]
        """
    passes_until(clvet, text, "2 * by", "by")


REFERENCE = "reference: {outputs: out, steps: [{kernel: plain, global: n, args: [out]}]}"
WITH_REFERENCE = ("equals: {output: out, expected: index}", REFERENCE)


def both_kernels(count, plain):
    return (
        f"kernel void count(global uint *out) {{ {count} }}\n"
        f"kernel void plain(global uint *out) {{ {plain} }}\n"
    )


def test_the_reference_never_comes_from_the_file_under_test(clvet, suite):
    one, two = "out[get_global_id(0)] = 1;", "out[get_global_id(0)] = 2;"
    assert clvet.run(suite(WITH_REFERENCE, kernel=both_kernels(one, one))).status == 0
    clvet.write("other.cl", both_kernels(two, two))
    assert clvet.run("s.yaml", "--source", "other.cl").kinds == {"mismatch"}


def test_a_reference_that_writes_nothing_is_no_pass(clvet, suite):
    ran = clvet.run(suite(WITH_REFERENCE, kernel=both_kernels("", "")))
    assert (ran.status, ran.statuses) == (2, {"error"})


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (("buffers:", "extensions: cl_no_such\nbuffers:"), "the device lacks cl_no_such"),
        (("buffers:", "needs: [{that: n > 4, because: n is $n}]\nbuffers:"), "n is 4"),
        (("global: n", "global: 1 << 20, local: 1 << 20"), "1048576 work-items in a group"),
        (("[out]", "[out, {local: int, count: 1 << 25}]"), "bytes of local memory"),
        (("[out]", "[{buffer: out, offset: 1}]"), "a sub-buffer starts at byte 4"),
        (("count: n}", "count: 1 << 35}"), "MiB in one buffer"),
    ],
)
def test_what_the_device_cannot_do_is_skipped_and_is_no_pass(clvet, suite, change, reason):
    ran = clvet.run(suite(change))
    assert (ran.status, ran.statuses) == (2, {"skip"})
    assert reason in ran.cases[0]["reason"]
    assert reason in ran.out


@pytest.mark.parametrize("index", ["4", "-1", "1000"])
def test_guard_zones(clvet, suite, index):
    kernel = f"""
        kernel void count(global uint *out)
        {{ out[get_global_id(0)] = get_global_id(0); out[{index}] = 0; }}
        """
    ran = clvet.run(suite(kernel=kernel))
    assert ran.kinds == {"out-of-bounds"}
    assert f"out[{index}] was set to 0" in ran.out


@pytest.mark.parametrize("command", ["run", "audit"])
def test_files_as_people_save_them(clvet, suite, command):
    """CRLF, a BOM, blank lines, and a path with a space, an accent and quotes."""
    suite(("k.cl", "'k \"é\".cl'"))
    kernel = "#define AT \\\n get_global_id(0)\n\nkernel void count(global uint *out)\n{ BODY }"

    def save(name, text):
        return clvet.write(name, b"\xef\xbb\xbf" + ("\n" + text).replace("\n", "\r\n").encode())

    path = save("dossier d'été/s.YAML", (clvet.folder / "s.yaml").read_text())
    source = save('dossier d\'été/k "é".cl', kernel.replace("BODY", "out[AT] = AT;"))
    assert clvet(command, path, env={"LC_ALL": "C"}).status == 0

    save(source, kernel.replace("BODY", "out[AT] = oops;"))
    [finding] = clvet.recorded(command, path, env={"LC_ALL": "C"}).findings
    assert (finding["file"], finding["line"]) == (source, 6)


@pytest.mark.parametrize("seed", range(8))
def test_exclude_leaves_out_just_what_its_rules_match(clvet, suite, seed):
    draw = random.Random(seed)
    axes = {"n": range(1, 6), "a": range(4), "b": range(3)}
    rules = [
        {name: draw.sample(range(6), draw.randint(1, 2)) for name in draw.sample(list(axes), size)}
        for size in (1, 2, 2, 3, 3, 3)
    ]
    matrix = {name: list(values) for name, values in axes.items()}
    listed = clvet("list", suite(("{n: [4]}", f"{matrix}\n    exclude: {rules}"))).out.split()
    assert listed == [
        f"s/g/n={n},a={a},b={b}"
        for n in axes["n"]
        for a in axes["a"]
        for b in axes["b"]
        if not any(all({"n": n, "a": a, "b": b}[k] in rule[k] for k in rule) for rule in rules)
    ]
