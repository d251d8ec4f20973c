"""A finding has a rule and facts, by which it is grouped whatever its words."""

import json
import re

import pytest

RACY = """
    kernel void count(global uint *out)
    {
        local uint cells[4];
        cells[get_local_id(0)] = get_local_id(0);
        out[get_global_id(0)] = cells[3 - get_local_id(0)] * 0 + get_global_id(0);
    }
    """
ADVICE = "in local memory in count: no barrier(CLK_LOCAL_MEM_FENCE) orders these two accesses"


@pytest.mark.parametrize(
    "engine", ["virtual", "native", pytest.param("oclgrind", marks=pytest.mark.oclgrind)]
)
def test_engines_give_a_race_the_same_rule(clvet, suite, engine):
    path = suite(("global: n,", "global: n, local: n,"), kernel=RACY)
    race = clvet.audit(path, "--engine", engine).findings[0]
    assert (race["rule"], race["facts"]["space"]) == ("missing-local-barrier", "local")
    element = r" on cells\[\d\]" if engine != "oclgrind" else ""
    assert re.fullmatch(f"read-write race{element} {re.escape(ADVICE)}", race["message"])


def test_sizes_do_not_part_findings_but_names_do(clvet, suite):
    path = suite(
        ("[4]", "[1, 2, 30]"),
        (
            "  out: {type: uint, count: n}",
            "  a1: {type: uint, count: n}\n  a2: {type: uint, count: n}",
        ),
        ("args: [out]", "args: [a1, a2]"),
        ("{output: out,", "{output: a1, expected: index}\n  - equals: {output: a2,"),
        kernel="kernel void count(global uint *a, global uint *b)\n"
        "{ a[get_global_id(0)] = b[get_global_id(0)] = 99; }",
    )
    ran = clvet.run(path)
    assert {finding["symptom"] for finding in ran.findings} == {
        "wrong-elements; a1; is not as expected",
        "wrong-elements; a2; is not as expected",
    }
    assert {
        "'a1' is not as expected: 1 of 1 elements is wrong",
        "'a2' is not as expected: 30 of 30 elements are wrong",
    } <= {finding["message"] for finding in ran.findings}
    assert "1 more went wrong in the same ways" in ran.out

    clvet("report", "results.jsonl", "--sarif", "out.sarif")
    results = json.loads((clvet.folder / "out.sarif").read_text())["runs"][0]["results"]
    assert [(it["ruleId"], it["properties"]["rule"], it["occurrenceCount"]) for it in results] == [
        ("mismatch", "wrong-elements", 3)
    ] * 2


def test_results_with_and_without_symptoms_share_a_cause(clvet, suite):
    ran = clvet.audit(suite(("global: n,", "global: n, local: n,"), kernel=RACY))
    assert all(finding["symptom"] for finding in ran.findings)
    ran.records[0]["device"] = "another device"
    for finding in (it for record in ran.records for it in record.get("findings", [])):
        del finding["symptom"]
    clvet.write("older.jsonl", "".join(json.dumps(record) + "\n" for record in ran.records))

    report = clvet("report", "results.jsonl", "older.jsonl")
    assert (report.status, report.out.count("Data race")) == (1, 1), report
