"""An audit of a capture passes only if it has checked every kind of launch, as it really was."""

import pytest

pytestmark = pytest.mark.slow

RIGHT = "build(TWICE).twice(queue, (3,), None, filled([1, 2, 3]))\n"
OTHER = 'other = build(TWICE.replace("twice", "other") + PADDING).other\n'
LEFT_OUT = {
    "size": ("", "other(queue, (1,), None, filled(range(1 << 20)))", "--max-size"),
    "svm": ("", "other(queue, (1,), None, cl.SVM(cl.csvm_empty(context, 2, 'i')))", "SVM"),
    "source": ("// 0123456789\n" * 320000, "other(queue, (1,), None, filled([1]))", "4 MiB"),
    "kinds": (
        "",
        "for n in range(101): other(queue, (1,), None, filled([0] * (n + 1)))",
        "--launches",
    ),
    "disk": (
        "",
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))\n"
        "other(queue, (1,), None, filled(range(9000)))",
        "disk full",
    ),
    "log": (
        "",
        "log = open('c/recording/log', 'a'); log.write('\\n' * 20000); log.close()\n"
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))\n"
        "other(queue, (1,), None, filled([1]))",
        "disk full",
    ),
}


def audit_of(clvet):
    return {r["id"]: r for r in clvet.read_records("r.jsonl") if r["type"] == "case"}


@pytest.mark.parametrize("why", LEFT_OUT)
def test_a_kernel_that_was_left_out_is_an_error(capture, clvet, why):
    padding, launch, reason = LEFT_OUT[why]
    # The driver compiles at the first launch, which must not meet the limit on files.
    warm = "other(queue, (1,), None, filled([5]))\nqueue.finish()\n" * (reason == "disk full")
    script = f"PADDING = {padding!r}\n" + RIGHT + OTHER + warm + launch
    limits = ["--max-size", 1] * (why == "size") + ["--launches", 1] * (why == "kinds")
    ran = capture(script, *limits, "--audit", "--results", "r.jsonl")
    assert ran.status == 2, ran

    cases = audit_of(clvet)
    missing = cases["app/other-unrecorded/default"]
    assert (cases["app/twice/default"]["status"], missing["status"]) == ("pass", "error")
    assert "of other: " in missing["reason"]
    assert reason in missing["reason"]
    assert clvet("report", "r.jsonl").status == 2
    assert clvet.run("c/suite.yaml").statuses == {"pass", "skip"}


@pytest.mark.usefixtures("quick_device")
def test_a_kernel_that_the_user_left_out_is_none(capture):
    script = 'PADDING = ""\n' + RIGHT + OTHER + "other(queue, (1,), None, filled([1]))"
    assert capture(script, "--kernel", "twice", "--audit").status == 0


def test_the_results_name_the_kernels_even_if_none_was_recorded(capture, clvet):
    script = "build(TWICE).twice(queue, (1,), None, cl.SVM(cl.csvm_empty(context, 2, 'i')))"
    assert capture(script, "--audit", "--results", "r.jsonl").status == 2
    assert [name.split("/")[1] for name in audit_of(clvet)] == ["twice-unrecorded"]


def test_a_launch_that_the_device_cannot_run_is_an_error(capture, clvet):
    script = RIGHT + 'build(TWICE.replace("twice", "wide")).wide(queue, (2048,), (2048,), a)'
    clvet.env["POCL_MAX_WORK_GROUP_SIZE"] = "1024"
    clvet.write("sitecustomize.py", "import os; del os.environ['POCL_MAX_WORK_GROUP_SIZE']")
    clvet.env["PYTHONPATH"] = str(clvet.folder)
    ran = capture("a = filled(range(2048))\n" + script, "--audit", "--engine", "native")
    assert (ran.status, "ERROR app/wide/default" in ran.out) == (2, True), ran


@pytest.mark.parametrize(
    "last",
    [
        "rows(queue, (8,), (8,), a, np.int32(40))",
        "rows(queue, (8,), (8,), filled(range(7)), np.int32(0))",
        "rows(queue, (8,), (8,), a, np.int32(0), global_offset=(320,))",
    ],
    ids=["scalar", "buffer size", "offset"],
)
@pytest.mark.usefixtures("quick_device")
def test_a_late_launch_that_differs_is_audited(capture, last):
    script = f"""
        text = "kernel void rows(global int *a, int r) {{ a[8 * r + get_global_id(0)] = r; }}"
        rows = build(text).rows
        a = filled(range(324))
        for row in [0, 0, 0, *range(20)]:
            rows(queue, (8,), (8,), a, np.int32(row))
        {last}
        """
    ran = capture(script, "--audit")
    assert (ran.status, "out-of-bounds" in ran.out) == (1, True), ran


@pytest.mark.parametrize(
    ("include", "options"),
    [
        ('#include "inc/outer.h"', ""),
        ("#include <outer.h>", "-I inc"),
        ("#define TEXT(x) #x\n#define NAME(x) TEXT(x)\n#include NAME(DIR/outer.h)", "-DDIR=inc"),
    ],
    ids=["quoted", "on the path", "named by a macro"],
)
@pytest.mark.usefixtures("quick_device")
def test_headers_are_saved_as_they_were_at_the_build(capture, clvet, include, options):
    clvet.write("inc/outer.h", '#define INNER "inner.h"\n#include INNER /* a\ncomment */\n')
    script = f"""
        import shutil
        source = {include!r} + "\\nkernel void k(global int *a) {{ a[AT] = 1; }}"
        for at in (1, 2):
            open("inc/inner.h", "w").write(f"#define AT {{at}}")
            build(source, "-I . {options}").k(queue, (1,), None, filled([0, 0]))
        shutil.rmtree("inc")
        """
    ran = capture(script, "--audit", "--results", "r.jsonl")
    statuses = {name: case["status"] for name, case in audit_of(clvet).items()}
    assert statuses == {"app/k/default": "pass", "app/k-2/default": "fail"}, ran


@pytest.mark.parametrize(
    "engine",
    ["virtual", pytest.param("oclgrind", marks=pytest.mark.oclgrind), "native"],
)
@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("READ_ONLY", "WRITE_ONLY", 0),
        ("WRITE_ONLY", "WRITE_ONLY", 1),
        ("READ_ONLY", "READ_ONLY", 1),
    ],
)
def test_access_flags_are_kept(capture, engine, first, second, status):
    script = f"""
        copy = build("kernel void copy(global int *a, global int *b) {{ *b = *a; }}").copy
        part = filled([3, 4]).get_sub_region(0, 4, cl.mem_flags.{second})
        copy(queue, (1,), None, filled([1], flags=cl.mem_flags.{first}), part)
        """
    ran = capture(script, "--audit", "--engine", engine)
    assert ran.status == status, ran


@pytest.mark.parametrize(("second", "status"), [("WRITE_ONLY", 0), ("READ_ONLY", 1)])
@pytest.mark.usefixtures("quick_device")
def test_two_parts_of_one_buffer_keep_their_own_flags(capture, clvet, second, status):
    script = f"""
        text = "kernel void k(global int *a, global int *b, global int *c) {{ *b = *c = *a; }}"
        k = build(text).k
        whole, flags = filled(range(1024)), cl.mem_flags
        first = whole.get_sub_region(0, 4, flags.READ_ONLY)
        second = whole.get_sub_region(1024, 4, flags.{second})
        k(queue, (1,), None, first, second, whole.get_sub_region(2048, 4))
        """
    ran = capture(script, "--audit")
    assert ran.status == status, ran
    assert "offset: 0, count: 1, access: read-only}" in (clvet.folder / "c/suite.yaml").read_text()


def test_a_program_that_does_not_build_as_one_file_is_not_blamed(capture):
    script = """
        own = "static int own(int x) { return x + %d; }\\n"
        helper = cl.Program(context, own % 1 + "int more(int x) { return own(x); }").compile()
        main = own % 2 + "int more(int); kernel void k(global int *a) { *a = more(own(*a)); }"
        linked = cl.link_program(context, [helper, cl.Program(context, main).compile()])
        linked.k(queue, (1,), None, filled([4]))
        """
    ran = capture(script, "--audit")
    assert (ran.status, "does not build again" in ran.out) == (2, True), ran


@pytest.mark.usefixtures("quick_device")
def test_waivers_jobs_and_timeout_reach_the_audit(capture, clvet):
    clvet.write("w.yaml", "- {case: 'app/*', kind: out-of-bounds, reason: known}")
    source = "kernel void k(global int *a) { a[get_global_id(0)] = 1; }"
    script = f"build({source!r}).k(queue, (4,), None, filled([1, 2, 3]))"
    ran = capture(script, "--audit", "--waivers", "w.yaml", "--jobs", 1, "--timeout", 100)
    assert (ran.status, "1 xfail" in ran.out) == (0, True), ran


def test_more_launches_than_a_suite_can_hold(capture, clvet):
    script = """
        names = ", ".join(f"int a_parameter_with_a_long_name_{i}" for i in range(100))
        many = build("kernel void many(global int *a, %s) { *a = 1; }" % names).many
        a = filled([0])
        for n in range(700):
            many(queue, (1,), None, a, *[np.int32(n)] * 100)
        build(TWICE).twice(queue, (1,), None, a)
        """
    ran = capture(script, "--launches", 10)
    assert (ran.status, "no room" in ran.err) == (0, True), ran
    listed = clvet("list", "c/suite.yaml").out.split()
    assert {"app/many-400/default", "app/twice/default", "app/many-unrecorded/default"} <= {*listed}
