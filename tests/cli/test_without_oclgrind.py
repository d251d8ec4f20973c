"""Where Oclgrind is not installed, the native engine stands in, unless Oclgrind is asked for."""

import sys

import pytest

pytestmark = pytest.mark.usefixtures("without_oclgrind")

WARNING = "Oclgrind is not on the PATH, so the native engine audits"
RACY = """
    kernel void count(global uint *out)
    {
        local uint cells[4];
        cells[get_local_id(0)] = get_local_id(0);
        out[get_global_id(0)] = cells[3 - get_local_id(0)] * 0 + get_global_id(0);
    }
    """
IN_ONE_GROUP = ("global: n,", "global: n, local: n,")


def test_an_audit_says_which_engine_ran(clvet, suite):
    ran = clvet.audit(suite(IN_ONE_GROUP, kernel=RACY))
    assert (ran.status, ran.kinds) == (1, {"data-race"}), ran
    assert WARNING in ran.err
    assert ran.out.startswith("Auditing 1 case with the native engine on ")
    assert ran.records[0]["settings"] == {"engine": "native"}
    assert ran.cases[0]["rerun"].endswith("--engine native")


@pytest.mark.parametrize(
    ("words", "settings"),
    [
        (["run"], {}),
        (["audit", "--engine", "native"], {"engine": "native"}),
        (["mutate", "--no-audit", "--sample", 1], {"audit": False}),
    ],
)
def test_there_is_no_warning_if_nothing_stands_in(clvet, suite, words, settings):
    ran = clvet.recorded(*words, suite())
    assert (ran.status, ran.err, ran.records[0].get("settings", {})) == (0, "", settings)


@pytest.mark.parametrize(
    "words",
    [
        ["audit", "--engine", "oclgrind"],
        ["audit", "--engine", "all"],
        ["audit", "--max-group-size", 8],
        ["audit", "--local-memory", 1024],
        ["mutate", "--engine", "oclgrind"],
        ["repro", "--case", "*", "--out", "out", "--engine", "oclgrind"],
        ["capture", "--audit", "--out", "out", "--engine", "oclgrind", "--", "true"],
    ],
)
def test_asking_for_oclgrind_is_unanswered(clvet, suite, words):
    ran = clvet(*words, suite())
    assert (ran.status, ran.out) == (2, ""), ran
    assert "needs Oclgrind" in ran.err
    assert "--engine native" in ran.err
    assert not (clvet.folder / "out").exists()


def test_without_clang_either_nothing_passes(clvet, suite):
    ran = clvet.audit(suite(), env={"CLVET_CLANG": "no-such-clang"})
    assert (ran.status, ran.statuses, WARNING in ran.err) == (2, {"error"}, True), ran


def test_list_shows_what_the_audit_would_take(clvet, suite):
    listed = clvet("list", "--audit", suite(("[4]", "[4, 20000]")))
    assert listed.out.split() == ["s/g/n=4", "s/g/n=20000"]


@pytest.mark.slow
def test_mutate(clvet, suite):
    ordered = RACY.replace("out[get", "barrier(CLK_LOCAL_MEM_FENCE); out[get")
    ran = clvet.recorded("mutate", suite(IN_ONE_GROUP, kernel=ordered), "--operator", "barrier")
    mutants = [record for record in ran.records if record["type"] == "mutant"]
    assert {mutant["kind"] for mutant in mutants} == {"data-race"}, ran
    assert WARNING in ran.err


@pytest.mark.slow
def test_repro(clvet, suite):
    path = suite(IN_ONE_GROUP, kernel=RACY)
    ran = clvet("repro", path, "--case", "*", "--out", "bug", "--shrink-time", 0)
    assert (ran.status, "Found data-race" in ran.out, WARNING in ran.err) == (0, True, True), ran
    assert clvet.audit("bug/suite.yaml").kinds == {"data-race"}


@pytest.mark.slow
def test_capture(clvet):
    clvet.write(
        "app.py",
        f"""
        import pyopencl as cl
        queue = cl.CommandQueue(cl.create_some_context(interactive=False))
        out = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 16)
        cl.Program(queue.context, {RACY!r}).build().count(queue, (4,), (4,), out).wait()
        """,
    )
    ran = clvet("capture", "--out", "c", "--audit", "--", sys.executable, "app.py")
    assert (ran.status, "data-race" in ran.out, WARNING in ran.err) == (1, True, True), ran


@pytest.mark.slow
def test_qualify_still_catches_and_shrinks_a_compilers_bug(clvet, wrong_compiler):
    clvet.env.update(wrong_compiler)
    ran = clvet("qualify", "driver-generated", "--case", "*/program=3", "--out", "q")
    [case] = [record for record in clvet.read_records("q/results.jsonl") if record.get("suspect")]
    assert (ran.status, case["suspect"]) == (1, "driver"), ran
    assert len(case["shrunk_kernel"].splitlines()) <= 25
    assert (clvet.folder / case["reproducer"] / "repro.c").exists()
