"""clvet init writes a suite that audit takes as it is."""

import os
import re
import shutil
from pathlib import Path

import pytest
import yaml

KERNELS = Path(__file__).with_name("init_kernels.cl")
COPY = "kernel void copy(global const int *a, global int *b) { b[get_global_id(0)] = *a; }\n"


def starter(clvet, *words, **options):
    """Saves what init prints as s.yaml, and returns it parsed."""
    ran = clvet("init", *words, **options)
    assert (ran.status, ran.err) == (0, "")
    clvet.write("s.yaml", ran.out.encode())
    return yaml.safe_load(ran.out)


def assert_clean(clvet, suite="s.yaml", **options):
    ran = clvet.audit(suite, "--jobs", 1, **options)
    assert (ran.status, ran.statuses) == (0, {"pass"}), ran
    assert "too large" not in ran.out
    return ran


def assert_refused(ran, cause):
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_correct_kernels_raise_no_alarm(clvet):
    starter(clvet, KERNELS)
    audited = {case["id"].split("/")[1] for case in assert_clean(clvet).cases}
    kernels = set(re.findall(r"^kernel .*?void\s(\w+)\(", KERNELS.read_text(), re.M))
    assert audited == kernels


def test_guesses(clvet):
    groups = {group["name"]: group for group in starter(clvet, KERNELS)["cases"]}
    args = {name: group["steps"][0].get("args") for name, group in groups.items()}

    assert args["axpy"] == [{"int": "n"}, {"float": 1}, "x", {"int": 1}, "y", {"int": 0}]
    assert args["reverse_in_one_group"][1] == {"local": "uint2", "count": "wg"}
    assert args["records"][1:4] == [
        {"struct": [{"uint": [1] * 12}]},
        {"struct": [{"ushort": [1, 1]}]},
        {"uint": 0},
    ]
    assert groups["records"]["buffers"]["all"]["count"] == "12 * n"
    assert groups["records"]["buffers"]["sound"]["type"] == "short"
    assert groups["fixed_tree"]["matrix"] == {"n": [256, 512], "wg": [128]}
    assert groups["required"]["matrix"] == {"n": [12, 24], "wg": [6], "wg_y": [2]}


@pytest.mark.parametrize(
    ("kernel", "flags"),
    [
        ("examples/block-sum/block_sum.cl", "-DT=float"),
        ("examples/global-bitonic/merge_step.cl", ""),
        ("examples/scan/scan.cl", "-DT=uint"),
        ("examples/reduce-passes/reduce_pass.cl", "-DT=int -DOP=min"),
        ("examples/matmul/matmul.cl", "-DTILE=4"),
        ("kernels/reduce/reduce.cl", ""),
    ],
)
def test_our_own_kernels_raise_no_alarm(clvet, kernel, flags):
    starter(clvet, clvet.root / kernel, f"--build-options={flags}")
    assert_clean(clvet)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("c[get_local_id(0)] = 1; a[get_global_id(0)] = c[0];", "data-race"),
        ("a[0] = a[0] + 1;", "data-race"),
        ("a[get_local_id(0)] = get_group_id(0);", "data-race"),
        ("if (get_local_id(0) < 3) barrier(CLK_LOCAL_MEM_FENCE);", "barrier-divergence"),
        ("a[get_global_id(0)] = a[(int)get_global_id(0) - 1];", "out-of-bounds"),
    ],
)
def test_faults_show_at_once(clvet, body, kind):
    starter(clvet, clvet.write("k.cl", f"kernel void k(global int *a, local int *c) {{ {body} }}"))
    ran = clvet.audit("s.yaml")
    assert kind in ran.kinds
    assert "still holds the guesses" in ran.out


def test_one_kernel_takes_about_25_lines_and_needs_a_check_to_run(clvet):
    starter(clvet, clvet.root / "examples/block-sum/block_sum.cl", "--build-options=-DT=int")
    text = (clvet.folder / "s.yaml").read_text()
    assert len(text.splitlines()) <= 28
    assert "has no 'check'" in clvet("run", "s.yaml").err


def test_the_commented_check_works_once_filled_in(clvet):
    starter(
        clvet,
        clvet.root / "examples/reduce-passes/reduce_pass.cl",
        "--build-options",
        "-DT=int -DOP=sum",
    )
    text = (clvet.folder / "s.yaml").read_text().replace("# check:", "check:")
    text = text.replace("INPUT", "{buffer: from, length: n}")
    clvet.write("s.yaml", text.replace("OUTPUT", "{buffer: to, length: groups}"))
    assert_clean(clvet)


@pytest.mark.parametrize(
    "name",
    [
        "a b: #é'\".cl",
        "$n ${x}.cl",
        "null",
        "<k>.cl",
        "- [x], {y}\\.cl",
        "a\nb\u2028\x85😀.cl",
        "x" * 250,
    ],
    ids=range(7),
)
def test_odd_file_names(clvet, name):
    suite = starter(clvet, "--", clvet.write(name, COPY))
    assert suite["source"].replace("$$", "$").removeprefix("./") == name
    assert_clean(clvet)


def test_odd_kernel_and_parameter_names(clvet):
    source = """
        kernel void null(global int *null, global int *n, global int *wg, global int *room) {}
        kernel void cost$n(global int *a$b, global int *arg1, global int *größe, int no) {}
        kernel void été(global int *off, global int *True) {}
        """
    groups = starter(clvet, clvet.write("k.cl", source))["cases"]
    assert [(group["name"], list(group["buffers"])) for group in groups] == [
        ("null", ["null", "n", "wg", "room"]),
        ("cost$n", ["arg1_", "arg1", "arg3"]),
        ("été", ["off", "True"]),
    ]
    assert_clean(clvet)


def test_a_file_as_windows_saves_it(clvet):
    clean = starter(clvet, clvet.write("k.cl", KERNELS.read_bytes()))
    saved = b"\xef\xbb\xbf// caf\xe9\r\n" + KERNELS.read_bytes().replace(b"\n", b"\r\n")
    assert starter(clvet, clvet.write("k.cl", saved)) == clean


@pytest.mark.parametrize(
    ("out", "source", "headers"),
    [
        ("s.yaml", "src/k.cl", "my headers"),
        ("src/s.yaml", "k.cl", "../my headers"),
        ("my headers/s.yaml", "../src/k.cl", "."),
        ("link/s.yaml", "../../src/k.cl", "../../my headers"),
    ],
)
def test_out_has_paths_that_lead_from_it(clvet, out, source, headers):
    clvet.write("src/k.cl", '#include "copy.h"\n')
    clvet.write("my headers/copy.h", COPY)
    (clvet.folder / "deep/down").mkdir(parents=True)
    (clvet.folder / "link").symlink_to("deep/down")

    ran = clvet("init", clvet.folder / "src/k.cl", "--include-path", "my headers/", "--out", out)
    assert (ran.status, ran.out, ran.err) == (0, "", "")
    suite = yaml.safe_load((clvet.folder / out).read_text())
    assert (suite["source"], suite["include-paths"]) == (source, [headers])
    assert_clean(clvet, out)


def test_out_replaces_nothing(clvet):
    assert_refused(clvet("init", clvet.write("k.cl", COPY), "--out", "k.cl"), "exists already")
    assert (clvet.folder / "k.cl").read_text() == COPY


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\nkernel void k(global real *a) {}", "k.cl:2:"),
        ("kernel void k(global real *a) {}", "--build-options"),
        ("int helper(void) { return 1; }", "has no kernel"),
        ("", "has no kernel"),
        ("kernel void k(image1d_array_t s) {}", "cannot pass its image1d_array_t"),
        ("kernel void k(void) {}".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_file_without_a_usable_kernel_leaves_no_suite(clvet, source, cause):
    assert_refused(clvet("init", clvet.write("k.cl", source), "--out", "s.yaml"), cause)
    assert not (clvet.folder / "s.yaml").exists()


def test_bad_usage(clvet):
    clvet.write("k.cl", COPY)
    assert_refused(clvet("init"), "takes one kernel file")
    assert_refused(clvet("init", "k.cl", "k.cl"), "takes one kernel file")
    assert_refused(clvet("init", "absent.cl"), "cannot read absent.cl")
    assert_refused(clvet("init", "k.cl", "--out", "absent/s.yaml"), "cannot find the folder")
    assert_refused(clvet("init", "k.cl", "--device", "abacus"), "no device matches 'abacus'")
    assert_refused(clvet("init", clvet.write(os.fsdecode(b"\xe9.cl"), COPY)), "is not UTF-8")


def test_with_no_driver(clvet):
    (clvet.folder / "vendors").mkdir()
    env = {"OCL_ICD_VENDORS": str(clvet.folder / "vendors"), "OCL_ICD_FILENAMES": ""}
    assert clvet("devices", env=env).status == 2
    starter(clvet, clvet.write("k.cl", COPY), env=env)
    assert_clean(clvet, env=env)


def test_it_needs_only_clang(clvet):
    source = "typedef half2 T; typedef struct { long a; } S; kernel void k(global T *t, S s) {}"
    source = f"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{source}"
    for folder in ("bin", "vendors"):
        (clvet.folder / folder).mkdir()
    (clvet.folder / "bin/clang").symlink_to(shutil.which("clang"))
    env = {"PATH": str(clvet.folder / "bin"), "OCL_ICD_VENDORS": str(clvet.folder / "vendors")}
    suite = starter(clvet, clvet.write("k.cl", source), env=env)
    assert suite["cases"][0]["buffers"]["t"]["type"] == "half2"
    assert suite["extensions"] == ["cl_khr_fp16"]


def test_it_names_the_macros_and_the_language_that_a_file_needs(clvet):
    source = """
        int elsewhere(int x);
        kernel void k(global T *a) { local T tile[SIDE]; a[0] = work_group_reduce_add(tile[0]); }
        """
    suite = starter(clvet, clvet.write("k.cl", source))
    assert suite["options"][0] == "-DT=float -DSIDE=32"
    assert suite["options"][1].startswith("-cl-std=CL")
    assert suite["extensions"] == ["__opencl_c_work_group_collective_functions"]


def test_a_body_that_clang_cannot_compile_costs_only_a_warning(clvet):
    ran = clvet("init", clvet.write("k.cl", "kernel void k(global int *a) { vendor_only(a); }"))
    assert (ran.status, "kernel: k" in ran.out, "vendor_only" in ran.err) == (0, True, True)


def test_offsets_and_padded_arrays_cause_no_findings(clvet):
    source = """
        kernel void k(global char *a, ulong offsetd) {
            local int tile[65];
            int t = get_local_id(0);
            tile[t + 1] = t;
            ((global int *)(a + offsetd))[get_global_id(0)] = tile[t + 1];
        }
        """
    assert starter(clvet, clvet.write("k.cl", source))["cases"][0]["matrix"]["wg"] == [64]
    assert_clean(clvet)


def test_an_array_gives_the_group(clvet):
    kernel = "kernel void {0}(global int *a) {{ {1} local int t[{2}]; t[get_local_id(0)] = *a; }}\n"
    kernels = [("a", "", "FEW"), ("b", "enum { OWN = 8 };", "OWN"), ("c", "", "MANY + 1")]
    source = "#define FEW 16\n#define MANY 128\n" + "".join(kernel.format(*it) for it in kernels)
    ran = clvet("init", clvet.write("k.cl", source))
    assert re.findall(r"wg: \[(\d+)\]", ran.out) == ["16", "8", "128"]


def test_only_what_is_called_gives_clues(clvet):
    source = """
        #define ROW 1
        int work_group_size(void) { return 8; }
        kernel void k(global int *a) {
            int sub_group_count = work_group_size(); // get_global_id(2)
        #if 0
            local int unused[16];
        #endif
            local int cells[4][4];
            a[get_global_id(ROW) * 8 + get_global_id(0)] = sub_group_count;
        }
        """
    suite = starter(clvet, clvet.write("k.cl", source))
    assert suite["cases"][0]["matrix"] == {"n": [8, 16], "wg": [4], "wg_y": [4]}
    assert "extensions" not in suite
    assert "options" not in suite
