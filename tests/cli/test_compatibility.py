"""Opens the suites, waivers and results in format-1/, which clvet wrote at commit 544b742.

Those files must never be changed.
"""

import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("format-1")
OCLGRIND = ["--engine", "oclgrind"]  # which was then the default
# Each results file, the command that wrote it, and its exit status.
RUNS = {
    "run": (["run", "sums.yaml"], 1),
    "waived": (["run", "sums.yaml", "--waivers", "run-waivers.yaml"], 0),
    "audit": (["audit", "sums.yaml", *OCLGRIND], 1),
    "audit-waived": (["audit", "sums.yaml", *OCLGRIND, "--waivers", "audit-waivers.yaml"], 0),
    "starter": (["audit", "starter.yaml"], 0),
    "built-in": (["run", "radix", "lib-scan", "--case", "*/lengths/*n=0*", "--case", "*n=17,*"], 0),
}


@pytest.fixture(autouse=True)
def stored(clvet):
    shutil.copytree(STORED, clvet.folder, dirs_exist_ok=True)


def verdicts(records):
    return {
        record["id"]: (record["status"], {finding["kind"] for finding in record["findings"]})
        for record in records
        if record["type"] == "case"
    }


def as_if_here(clvet, name):
    """Puts this machine's device in the stored results and waivers."""
    old = clvet.read_records(f"{name}.jsonl")[0]
    words = RUNS[name][0]
    now = clvet.recorded(*words[: 4 if "--engine" in words else 2], results="here.jsonl").records[0]
    for path in [*clvet.folder.glob("*-waivers.yaml"), clvet.folder / f"{name}.jsonl"]:
        text = path.read_text()
        for key in ["device", "driver"]:
            text = text.replace(json.dumps(old[key]), json.dumps(now[key]))
        path.write_text(text)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.oclgrind] * name.startswith("audit")) for name in RUNS],
)
def test_suites_and_waivers_give_the_same_verdicts(clvet, name):
    words, status = RUNS[name]
    if "--waivers" in words:
        as_if_here(clvet, name)
    ran = clvet.recorded(*words)
    assert ran.status == status, ran
    assert verdicts(ran.records) == verdicts(clvet.read_records(f"{name}.jsonl"))


@pytest.mark.parametrize("name", [*RUNS, "bench", "mutate"])
def test_results_are_reported_whole(clvet, name):
    outputs = ["--html", "r.html", "--junit", "r.xml", "--sarif", "r.sarif", "--markdown", "r.md"]
    ran = clvet("report", f"{name}.jsonl", *outputs)
    assert ran.status == (RUNS[name][1] if name in RUNS else 0), ran
    if name in RUNS:
        cases = verdicts(clvet.read_records(f"{name}.jsonl"))
        assert (clvet.folder / "r.xml").read_text().count("<testcase ") == len(cases)


def test_old_results_compare_with_new_ones(clvet):
    as_if_here(clvet, "run")
    assert clvet("compare", "run.jsonl", "here.jsonl").status == 0


def test_an_unfinished_run_resumes(clvet):
    as_if_here(clvet, "run")
    whole = clvet.read_records("run.jsonl")
    clvet.write("results.jsonl", "".join(json.dumps(record) + "\n" for record in whole[:3]))
    ran = clvet.run("sums.yaml", "--resume")
    assert "2 of them are done" in ran.out
    assert (ran.records[1:3], verdicts(ran.records)) == (whole[1:3], verdicts(whole))


@pytest.mark.oclgrind
def test_waivers_are_written_from_old_results(clvet):
    as_if_here(clvet, "audit")
    clvet.write("w.yaml", clvet("waivers", "audit.jsonl").out)
    assert clvet("audit", "sums.yaml", *OCLGRIND, "--waivers", "w.yaml").status == 0
