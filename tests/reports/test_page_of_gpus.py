"""The reports on an audit of several GPUs that the clvet program has just written."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from builder import case, section
from chromium import Page
from clvet_reports.cli import main

PROGRAM = Path(os.environ.get("CLVET", Path(__file__).parents[2] / "build" / "clvet")).resolve()

KERNEL = """\
kernel void count(global uint *out)
{
    uint i = get_global_id(0); // <script>alert(1)</script>
    out[i] = i;
    if (i > 9999)
        out[i] = 0;
    for (uint k = i; k < get_global_size(0); k += 4096)
        out[k] = k;
}
"""
SUITE = """\
format: 1
suite: s
source: k.cl
cases: [{name: g, matrix: {n: [1, 2, 512]}}]
buffers: {out: {type: uint, count: n}}
steps: [{kernel: count, global: n, local: n, args: [out]}]
check: [equals: {output: out, expected: index}]
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gpus")
    (folder / "k.cl").write_text(KERNEL)
    (folder / "s.yaml").write_text(SUITE)
    words = ["audit", "s.yaml", "--gpu", "amd", "--gpu", "intel", "--results", "r.jsonl"]
    assert subprocess.run([PROGRAM, *words], cwd=folder, check=False).returncode == 1
    return folder / "r.jsonl"


@pytest.fixture
def open_page(browser, results, quiet_console):
    main(["report", str(results), f"--html={results.with_suffix('.html')}"])
    return lambda **how: Page(browser, results.with_suffix(".html"), **how)


def test_the_page_shows_gpus_against_cases(open_page):
    page = open_page()
    assert page.words(".gpus thead th") == ["Cases", "amd", "intel"]
    assert page.words(".gpus tbody th") == ["s/g/n=512", "s/g 2 cases, with n < 512"]
    assert page.words(".gpus button") == ["fail over-limit", "pass", "pass", "pass"]
    page[".gpus button.fail"].click()
    assert page.ids == ["s/g/n=512"]
    page[".gpus button.fail"].send_keys(Keys.DOWN, Keys.RIGHT, Keys.ENTER)
    assert page.ids == ["s/g/n=1", "s/g/n=2"]
    assert page.texts("#case-list [data-field=run]") == ["clvet virtual GPU (intel)"] * 2


def test_cases_that_fail_in_different_ways_have_rows_of_their_own(browser, write_page):
    def audit(gpu, kinds):
        cases = [case(f"s/g/n={n}", "fail", {"kind": it}) for n, it in enumerate(kinds)]
        return section(cases, command="audit", device=f"V ({gpu})", settings={"gpu": gpu})

    records = audit("amd", ["data-race", "over-limit"]) + audit("mali", ["data-race"] * 2)
    page = Page(browser, write_page(records))
    assert page[".summary"].text == "4 of 4 cases failed in s, on V (amd and mali)."
    assert page.texts(".gpus button small") == ["over-limit", *["data-race"] * 3]


def test_the_page_shows_the_source_with_the_counts_of_all_gpus(open_page):
    page = open_page()
    assert page.texts(".source tbody tr:nth-child(3) td") == ["3", "518", KERNEL.split("\n")[2]]
    assert page.texts(".source .fail td:first-child") == ["6"]
    assert page.texts(".source em") == [
        "the condition at column 11 was never true",
        "never reached",
        "the loop never took a second turn",
    ]
    assert page.words(".jumps") == [
        "Never reached: line 6",
        "A branch or loop fell short: line 5, 7",
    ]
    page[".jumps a"].click()
    assert page.texts(":target em") == ["never reached"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_new_sections_are_legible_and_fit_a_phone(open_page, scheme):
    page = open_page(scheme=scheme, width=375)
    assert (page.faint_texts, page.scrolls_sideways) == ([], False)
    remarks = "[...document.querySelectorAll('.source em')]"
    assert page.evaluate(f"{remarks}.every((it) => it.getBoundingClientRect().right < 375)")


def test_the_other_formats_know_the_gpu_and_the_coverage(render, results):
    assert 'classname="s on clvet virtual GPU (amd)"' in render("junit", str(results))
    (found,) = json.loads(render("sarif", str(results)))["runs"][0]["results"]
    assert found["ruleId"] == "over-limit"
    assert found["properties"]["devices"] == ["clvet virtual GPU (amd)"]
    assert "1 of 4 branches were never reached; 1 of 1 loop" in render("markdown", str(results))


@pytest.mark.parametrize(("skipped", "status"), [({"amd"}, 0), ({"amd", "intel"}, 2)])
def test_a_suite_may_skip_some_gpus_but_not_all(clvet, results, skipped, status):
    records = [json.loads(line) for line in results.read_text().splitlines()]
    for record in records:
        if record["type"] == "run":
            is_skipped = record["settings"]["gpu"] in skipped
        elif record["type"] == "case":
            record.update(status="skip" if is_skipped else "pass", findings=[])
        else:
            del record["totals"]
    assert clvet("report", records).status == status


def test_damaged_counts_are_named(clvet, results):
    damaged = results.read_bytes().replace(b'"lines":[[', b'"lines":[["x",', 1)
    outcome = clvet("report", damaged)
    assert "`coverage[0].lines` must be a list of lists" in outcome.out + outcome.err
