"""The ways in which a simulator can give a false pass or a false alarm."""

import shutil

import pytest

IN_GROUPS = ("global: n,", "global: n, local: 2,")
UNCHECKED = ("check:\n  - equals: {output: out, expected: index}\n", "")


def kernel(body):
    return (
        "kernel void count(global uint *out) {\n"
        "local uint shared[2]; size_t i = get_global_id(0), t = get_local_id(0);\n"
        f"{body}\n}}\n"
    )


BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"

FAULTS = {
    "local scalar": ("shared[0] = i; out[i] = shared[0];", "data-race"),
    "between groups": ("out[i] = i; if (t == 0) out[0] = i;", "data-race"),
    "hidden by a first store": (
        f"shared[0] = 0; shared[0] = t; {BARRIER} out[i] = i + (shared[0] != 1);",
        "data-race",
    ),
    "barrier in both arms": (f"if (t) {BARRIER} else {BARRIER} out[i] = i;", "barrier-divergence"),
    "early return": (f"out[i] = i; if (t) return; {BARRIER}", "barrier-divergence"),
    "unused load": ("uint unused = out[i + 4]; out[i] = i;", "out-of-bounds"),
    "local overrun": ("shared[t + 1] = 0; out[i] = i;", "out-of-bounds"),
    "private variable": ("uint x; out[i] = i; if (x == 77) out[i] = 0;", "uninitialized"),
    "unwritten output": ("if (out[i] != 77) out[i] = i;", "uninitialized"),
}

HARMLESS = {
    "everyone stores 0": f"shared[0] = 0; {BARRIER} out[i] = i + shared[0];",
    "undefined local data moved": "if (t == 0) shared[0] = shared[1]; out[i] = i;",
    "fatal when optimised": "int x = -(int)i; out[i] = x < 0 ? -x : x;",
    "printf": 'printf("Invalid read of size 4\\n"); out[i] = i;',
}


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.usefixtures("each_simulator")
def test_fault(clvet, suite, name):
    body, kind = FAULTS[name]
    ran = clvet.audit(suite(IN_GROUPS, kernel=kernel(body)))
    assert ran.status == 1, ran
    [finding, *_] = [finding for finding in ran.findings if finding["kind"] == kind]
    assert (finding["file"], finding["line"], finding["source"]) == ("k.cl", 3, body)


@pytest.mark.usefixtures("each_simulator")
def test_an_unwritten_index_that_changes_no_output(clvet, suite):
    body = "uint4 v = i; int x; out[i] = v[x & 3];"
    [finding] = clvet.audit(suite(IN_GROUPS, kernel=kernel(body))).findings
    assert (finding["kind"], finding["line"], finding["source"]) == ("uninitialized", 3, body)


@pytest.mark.parametrize("name", HARMLESS)
@pytest.mark.usefixtures("each_simulator")
def test_no_false_alarm(clvet, suite, name):
    ran = clvet.audit(suite(IN_GROUPS, kernel=kernel(HARMLESS[name])))
    assert ran.status == 0, ran


@pytest.mark.usefixtures("each_simulator")
def test_a_race_shows_both_lines_and_items_once(clvet, suite):
    body = "shared[t] = i;\nout[i] = shared[1 - t] * 0 + i;"
    ran = clvet.audit(suite(IN_GROUPS, ("[4]", "[4, 6, 8]"), kernel=kernel(body)))
    races = [finding for finding in ran.findings if finding["kind"] == "data-race"]
    assert len(races) == len(ran.cases) == 3
    assert {races[0]["line"], races[0]["other"]["line"]} == {3, 4}
    assert {races[0]["who"], races[0]["other"]["who"]} == {
        "item (0,0,0) of group (0,0,0)",
        "item (1,0,0) of group (0,0,0)",
    }
    assert ran.out.count("data-race:") == 1
    assert ran.findings[0] == races[0], "the race comes before what follows from it"


@pytest.mark.usefixtures("each_simulator")
def test_a_race_between_groups_of_two_dimensions(clvet, suite):
    body = "if (t == 0 && get_local_id(1) == 0) out[0] = get_group_id(0);"
    launch = ("global: n,", "global: [8, 4], local: [4, 4],")
    assert clvet.audit(suite(launch, UNCHECKED, kernel=kernel(body))).kinds == {"data-race"}


@pytest.mark.usefixtures("each_simulator")
def test_results_are_checked_too(clvet, suite):
    assert clvet.audit(suite(kernel=kernel("out[i] = 1;"))).kinds == {"mismatch"}


def test_a_suite_without_a_check_can_be_audited(clvet, suite):
    assert clvet.audit(suite(UNCHECKED)).status == 0


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
def test_an_abort_is_an_error(clvet, suite):
    ran = clvet.audit(suite(kernel=kernel("out[i] = i; if (i == 3) __builtin_unreachable();")))
    assert (ran.status, ran.statuses) == (2, {"error"}), ran
    assert "Oclgrind gave up at k.cl:3" in ran.cases[0]["reason"]


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
def test_a_function_without_a_body_is_an_error(clvet, suite):
    source = "int nowhere(void);\n" + kernel("out[i] = i; out[i] += nowhere();")
    ran = clvet.audit(suite(kernel=source))
    assert (ran.status, ran.statuses) == (2, {"error"}), ran


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
def test_the_cap_on_messages_is_an_error_and_spares_the_next_case(clvet, suite):
    body = (
        "for (int k = 0; k < 100001 && get_global_size(0) == 1; k++) shared[0] = shared[1];\n"
        "out[i] = i; if (get_global_size(0) == 2) out[0] = out[1];"
    )
    ran = clvet.audit(suite(("[4]", "[1, 2, 3]"), kernel=kernel(body)), "--jobs", 1)
    assert [case["status"] for case in ran.cases] == ["error", "fail", "pass"]


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
def test_the_users_own_settings_cannot_turn_checks_off(clvet, suite):
    settings = {"OCLGRIND_MAX_ERRORS": "0", "OCLGRIND_QUICK": "1", "OCLGRIND_LOG": "/dev/null"}
    body = "out[i] = i; if (i == 2) out[9] = 0;"
    assert "out-of-bounds" in clvet.audit(suite(kernel=kernel(body)), env=settings).kinds


@pytest.mark.oclgrind
@pytest.mark.parametrize(
    ("command", "cause"),
    [('{oclgrind} --uninitialized "$@"', "missed the data-race"), ('"$@"', "did not take over")],
)
@pytest.mark.usefixtures("under_oclgrind")
def test_the_canary_exposes_an_oclgrind_that_does_not_look(clvet, suite, command, cause):
    command = command.format(oclgrind=shutil.which("oclgrind"))
    script = f"#!/bin/sh\nshift $(($# - 2))\nexec {command}\n"
    (clvet.folder / clvet.write("bin/oclgrind", script)).chmod(0o755)
    ran = clvet.audit(suite(), env={"PATH": f"{clvet.folder}/bin:{clvet.env['PATH']}"})
    assert (ran.status, ran.statuses) == (2, {"error"})
    assert cause in ran.out


@pytest.mark.usefixtures("each_simulator")
def test_a_case_that_reads_limits_also_runs_under_small_ones(clvet, suite):
    """The kernel takes a group to have 64 items, which holds on all but small devices."""
    launch = ("global: n,", "global: n, local: 'min(64, device.max_group_size)',")
    body = "if (get_group_id(0) * 64 + t < 128) out[get_group_id(0) * 64 + t] = i;"
    ran = clvet.audit(suite(launch, ("[4]", "[128]"), kernel=kernel(body)))
    assert ran.kinds == {"mismatch"}
    assert "with --max-group-size 32" in ran.findings[0]["message"]
    assert clvet.audit("s.yaml", "--max-group-size", 64).status == 0
    assert clvet.audit("s.yaml", "--max-group-size", 16).status == 1


def test_a_race_is_shown_once_and_named_where_it_spoils_later_results(clvet):
    source = clvet.root / "kernels/faulty/reduce_lock_step.cl"
    cases = "reduce/group-sizes/op=sum,wg=8,*"
    ran = clvet("audit", "reduce", "--source", source, "--case", cases, "--jobs", 1)
    assert ran.out.count("data-race: read-write race") == 1
    assert "data-race: as above\n  mismatch:" in ran.out


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
def test_equal_stores_stay_a_race_unless_the_reversed_run_happened(clvet, suite):
    source = "void my_sub_group_step(void) {}\n" + kernel(HARMLESS["everyone stores 0"])
    assert clvet.audit(suite(IN_GROUPS, kernel=source)).kinds == {"data-race"}


IMAGE = ("  out:", "  in: {type: uint, image: 2d, size: [4, 1], fill: index}\n  out:")
LOST_BY_OCLGRIND = {
    "images": "out[i] = read_imageui(in, (int2)(i, 0)).x + get_image_height(in) - 1;",
    "atomic exchanges": "atomic_xchg(&shared[t], i); out[i] = shared[t];",
    "strided copies": f"""
        out[i] = i; barrier(CLK_GLOBAL_MEM_FENCE);
        event_t copy = async_work_group_strided_copy(shared, out + i - t, 2, 1, 0);
        wait_group_events(1, &copy); {BARRIER} if (shared[t] != i) out[i] = 0;""",
}


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
@pytest.mark.parametrize("cause", LOST_BY_OCLGRIND)
def test_where_oclgrind_loses_track_of_unwritten_values(clvet, suite, cause):
    def write(body):
        if cause != "images":
            return suite(IN_GROUPS, kernel=kernel(body))
        source = kernel(body).replace("*out", "*out, read_only image2d_t in")
        return suite(IN_GROUPS, IMAGE, ("[out]", "[out, in]"), kernel=source)

    right = clvet.audit(write(LOST_BY_OCLGRIND[cause]))
    assert (right.status, f"in {cause}, so the virtual GPU" in right.out) == (0, True), right
    alone = clvet.audit("s.yaml", env={"CLVET_CLANG": "no-such-clang"})
    assert (alone.status, alone.findings) == (2, []), alone
    wrong = clvet.audit(write(LOST_BY_OCLGRIND[cause] + " uint x; if (x == 77) out[i] = 0;"))
    assert wrong.kinds == {"uninitialized"}, wrong


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
def test_opencl_c_3_is_beyond_oclgrind_with_no_driver_too(clvet, suite):
    path = suite(("buffers:", "options: -cl-std=CL3.0\nbuffers:"))
    ran = clvet.audit(path, env={"OCL_ICD_VENDORS": str(clvet.folder), "OCL_ICD_FILENAMES": ""})
    assert (ran.status, ran.findings, "use --engine virtual" in ran.out) == (2, [], True), ran
