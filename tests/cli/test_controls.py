"""Each faulty kernel is caught, as the right kind, by a case of the quick tier."""

from pathlib import Path

import pytest
import yaml

FAULTY = Path(__file__).resolve().parents[2] / "kernels" / "faulty"
CONTROLS = yaml.safe_load((FAULTY / "controls.yaml").read_text())


def selection(control, source):
    suite = FAULTY / control["suite"] if "." in control["suite"] else control["suite"]
    required = ["--require", control["require"]] if "require" in control else []
    return [suite, "--source", FAULTY / control[source], *required]


def test_every_faulty_kernel_is_listed():
    assert {path.name for path in FAULTY.glob("*.cl")} == {row["source"] for row in CONTROLS}


@pytest.mark.parametrize("control", CONTROLS, ids=lambda control: control["source"])
@pytest.mark.slow
@pytest.mark.usefixtures("modern_device_if_any")
def test_the_fault_is_found_and_its_absence_passes(clvet, control):
    command = control["command"]
    listed = clvet("list", *selection(control, "source"), *["--audit"] * (command == "audit"))
    assert control["case"] in listed.out.splitlines()

    timeout = ["--timeout", 1] * (control["kind"] == "timeout")
    case = ["--case", control["case"]]
    wrong = clvet.recorded(command, *selection(control, "source"), *case, *timeout)
    assert wrong.status == 1, wrong
    assert control["kind"] in wrong.kinds, wrong

    right = clvet.recorded(command, *selection(control, "right"), *case)
    assert right.status == 0, right
    assert right.statuses == {"pass"}


@pytest.mark.parametrize("engine", ["virtual", pytest.param("native", marks=pytest.mark.slow)])
@pytest.mark.parametrize("control", CONTROLS, ids=lambda control: control["source"])
@pytest.mark.usefixtures("modern_device_if_any")
def test_an_audit_finds_every_fault(clvet, control, engine):
    """The wild store that crashes a run is an overrun like any other here."""
    kind = "out-of-bounds" if control["kind"] == "crash" else control["kind"]
    words = ["--case", control["case"], "--engine", engine, *["--timeout", 1] * (kind == "timeout")]
    wrong = clvet.audit(*selection(control, "source"), *words)
    assert (wrong.status, kind in wrong.kinds) == (1, True), wrong


@pytest.mark.oclgrind
@pytest.mark.parametrize(
    "control",
    [control for control in CONTROLS if control["command"] == "audit"],
    ids=lambda control: control["source"],
)
def test_oclgrind_finds_those_that_need_an_audit(clvet, under_oclgrind, control):
    wrong = clvet.audit(*selection(control, "source"), "--case", control["case"])
    assert (wrong.status, control["kind"] in wrong.kinds) == (1, True), wrong


@pytest.mark.parametrize(
    ("source", "status"), [("fill_crash.cl", "crash"), ("fill_hang.cl", "timeout")]
)
def test_a_crash_or_a_hang_costs_one_case(clvet, source, status):
    cases = ["--case", "fill/lengths/n=1?,wg=32"]
    ran = clvet.run("fill", "--source", FAULTY / source, *cases, "--timeout", 1, "--jobs", 1)
    assert ran.status == 1, ran
    assert [case["status"] for case in ran.cases] == ["pass"] * 3 + [status] + ["pass"] * 6
    assert "fillSliceWithIndex" in ran.findings[0]["message"]


def test_an_unstable_sort_fails_only_when_stability_is_required(clvet):
    words = ["bitonic", "--source", FAULTY / "bitonic_ties_reversed.cl", "--case", "*/n=40,*"]
    assert clvet.run(*words).status == 0
    required = clvet.run(*words, "--require", "stable")
    assert required.status == 1
    assert required.kinds == {"unstable"}
