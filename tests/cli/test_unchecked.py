"""An audit exits with 0 only if it checked all that was asked of it."""

import xml.etree.ElementTree as ET

import pytest

pytestmark = pytest.mark.oclgrind

COUNT = "kernel void count(global uint *out) { out[get_global_id(0)] = get_global_id(0); }\n"
SIZES = ("[4]", "[4, 20000]")


def key(text):
    return ("buffers:", f"{text}\nbuffers:")


def statuses(ran):
    return {case["id"]: case["status"] for case in ran.cases}


@pytest.mark.usefixtures("under_oclgrind")
def test_a_case_too_large_for_oclgrind_is_an_error_everywhere(clvet, suite):
    ran = clvet.audit(suite(SIZES))
    assert (ran.status, statuses(ran)) == (2, {"s/g/n=4": "pass", "s/g/n=20000": "error"})
    assert "Oclgrind did not check count: the case is too large" in ran.out
    assert "--engine virtual" in ran.out

    report = clvet("report", "results.jsonl", "--junit", "junit.xml")
    assert report.status == 2
    assert report.err.startswith("Incomplete")
    error = ET.parse(clvet.folder / "junit.xml").find(".//testcase[@name='s/g/n=20000']/error")
    assert "did not check count" in error.get("message")

    assert "s/g/n=20000" in clvet("list", "s.yaml", "--audit", *clvet.engine).out
    assert clvet.audit("s.yaml", "--case", "s/g/n=20000").status == 0
    assert clvet("audit", "s.yaml").status == 0


@pytest.mark.usefixtures("under_oclgrind")
def test_a_suite_may_choose_its_cases(clvet, suite):
    ran = clvet.audit(suite(SIZES, key("audit: n < 100")))
    assert (ran.status, statuses(ran)) == (0, {"s/g/n=4": "pass"})
    assert "1 more" in ran.out


@pytest.mark.usefixtures("under_oclgrind")
def test_a_choice_that_misses_a_kernel_is_an_error(clvet, suite):
    second = "  - {if: n > 100, steps: [{kernel: other, global: n, args: [out]}]}\ncheck:"
    changes = ("[4]", "[4, 200, 300]"), key("audit: n < 100"), ("check:", second)
    ran = clvet.audit(suite(*changes, kernel=COUNT + COUNT.replace("count", "other")))
    assert (ran.status, statuses(ran)) == (2, {"s/g/n=4": "pass", "s/g/n=200": "error"}), ran
    assert "did not check count, other" in ran.out


@pytest.mark.usefixtures("under_oclgrind")
def test_a_choice_that_misses_a_group_names_it(clvet, suite):
    group = ("buffers:", "  - {name: large, matrix: {n: [200]}}\naudit: n < 100\nbuffers:")
    assert "takes no case of the group 'large'" in clvet.audit(suite(group)).err


BEYOND_OCLGRIND = {
    "extension": [key("extensions: [\"${if(n == 8, 'cl_khr_fp16', '')}\"]")],
    "needs": [key("needs: [n == 4 || device.max_group_size > 1024]")],
    "group": [("global: n,", "global: n * n * 32, local: n * n * 32,")],
    "language": [key("options: \"${if(n == 8, '-cl-std=CL3.0', '')}\"")],
    "transfer": [
        ("  out:", "  spare: {type: uint, count: n, scratch: true}\n  out:"),
        (
            "check:",
            "  - {if: n == 8, steps: [{transfer: copy, from: out, to: spare, bytes: 4}]}\ncheck:",
        ),
    ],
}


@pytest.mark.parametrize("name", BEYOND_OCLGRIND)
@pytest.mark.usefixtures("under_oclgrind")
def test_what_only_oclgrind_lacks_is_an_error(clvet, suite, name):
    kernel = COUNT.replace("{ ", "{ if (get_global_id(0) < 4 || get_global_size(0) != 512) ")
    ran = clvet.audit(suite(("[4]", "[4, 8]"), *BEYOND_OCLGRIND[name], kernel=kernel))
    assert (ran.status, statuses(ran)) == (2, {"s/g/n=4": "pass", "s/g/n=8": "error"}), ran
    assert "Oclgrind did not check count" in ran.out
    assert "--engine virtual" in ran.out


@pytest.mark.usefixtures("each_simulator")
def test_a_group_that_no_device_takes_is_a_skip(clvet, suite):
    ran = clvet.audit(suite(("[4]", "[4, 16384]"), ("global: n,", "global: n, local: n,")))
    assert (ran.status, ran.statuses) == (0, {"pass", "skip"}), ran


@pytest.mark.usefixtures("each_simulator")
def test_a_mistake_in_the_source_is_still_a_finding(clvet, suite):
    assert clvet.audit(suite(kernel=COUNT.replace(";", ""))).kinds == {"build-error"}


def test_what_a_real_device_lacks_is_a_skip(clvet, suite):
    needs = key("extensions: [\"${if(n == 8, 'cl_no_such_thing', '')}\"]")
    for engine in ("native", "all"):
        ran = clvet.audit(suite(("[4]", "[4, 8]"), needs), "--engine", engine)
        assert (ran.status, ran.statuses) == (0, {"pass", "skip"}), ran


@pytest.mark.usefixtures("each_simulator")
def test_a_limit_that_the_user_sets_is_a_devices(clvet, suite):
    changes = ("[4]", "[4, 8]"), ("global: n,", "global: n, local: n,")
    ran = clvet.audit(suite(*changes), "--max-group-size", 4)
    assert (ran.status, ran.statuses) == (0, {"pass", "skip"})


@pytest.mark.usefixtures("under_oclgrind")
def test_a_limit_that_the_user_leaves_is_the_simulators(clvet, suite):
    changes = ("[4]", "[4, 2048]"), ("global: n,", "global: n, local: n,")
    assert clvet.audit(suite(*changes), "--local-memory", 4096).status == 2


@pytest.mark.parametrize("engine", ["virtual", "oclgrind", "native", "all"])
def test_a_buffer_that_is_only_on_the_device_is_an_error(clvet, suite, engine):
    buffer = ("  out:", "  big: {type: uint, count: n, on-device: true}\n  out:")
    ran = clvet.audit(
        suite(buffer, ("check:", "  - {kernel: count, global: n, args: [big]}\ncheck:")),
        "--engine",
        engine,
    )
    assert (ran.status, ran.statuses) == (2, {"error"}), ran


def test_one_engine_answers_for_a_case_that_is_beyond_another(clvet, suite):
    """The kernel leaves the native engine no local memory."""
    argument = ("args: [out]", "args: [out, {local: uchar, count: device.local_memory}]")
    name = suite(argument, kernel=COUNT.replace("*out", "*out, local uchar *all"))

    native = clvet.audit(name, "--engine", "native")
    assert (native.status, native.statuses) == (0, {"pass"}), native
    assert "the virtual GPU decided this case: it needs 256 bytes" in native.out
    assert clvet.audit(name, "--engine", "all").status == 0
    assert clvet.audit(suite(SIZES), "--engine", "all").status == 0
