"""The HTML report in headless Chromium, on results that the clvet program has just written."""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from chromium import Page
from clvet_reports.cli import main

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quiet_console")]

PROGRAM = Path(os.environ.get("CLVET", Path(__file__).parents[2] / "build" / "clvet")).resolve()

SUITE = """\
format: 1
suite: {name}
source: {name}.cl
cases: {cases}
buffers:
  out: {{type: uint, count: n}}
steps:
  - {{kernel: count, global: n, local: n, args: [out]}}
check:
  - equals: {{output: out, expected: index}}
"""

# What goes wrong depends on the size. The mock driver spoils the first launch of 13 items.
MOODY = """\
kernel void count(volatile global uint *out)
{
    size_t i = get_global_id(0), n = get_global_size(0);
    out[i] = n == 2 || n == 3 ? 0 : i;
    if (n == 4)
        out[n << 40] = 0;
    while (n == 5)
        out[0] = 0;
}
"""
MOODY_CASES = """
  - {name: g, matrix: {n: [13, 1..6]}}
  - {name: lost, matrix: {n: 1}, steps: [{kernel: gone, global: 1}]}
  - {name: picky, matrix: {n: [1, 2]}, needs: [{that: n > 2, because: it wants three}]}"""
WAIVERS = """\
- {reason: ticket 12, case: moody/g/n=3}
- {reason: ticket 34, case: moody/g/n=6}
"""

MIRROR = """\
kernel void count(global uint *out)
{
    local uint shared[64];
    uint i = get_local_id(0), last = get_local_size(0) - 1;
    shared[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[i] = last - i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = shared[last - i];
}
"""
RACY = MIRROR.replace("    barrier(CLK_LOCAL_MEM_FENCE);\n    out", "    out")

# Its second launch overruns the buffer, and nothing orders its two queues.
APPLICATION = """\
import pyopencl as cl
context = cl.create_some_context()
one, other = cl.CommandQueue(context), cl.CommandQueue(context)
data = cl.Buffer(context, cl.mem_flags.READ_WRITE, 32)
program = cl.Program(context, '''
kernel void put(global int *a) { a[get_global_id(0)] = 7; /* <b> */ }
kernel void clear(global int *a) { a[0] = 0; }
''').build()
program.put(one, (8,), None, data)
program.put(one, (9,), None, data)
program.clear(other, (1,), None, data)
one.finish()
other.finish()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    files = {
        "moody.yaml": SUITE.format(name="moody", cases=MOODY_CASES),
        "moody.cl": MOODY,
        "waivers.yaml": WAIVERS,
        "mirror.yaml": SUITE.format(name="mirror", cases="[{name: g, matrix: {n: [1, 8, 64]}}]"),
        "mirror.cl": MIRROR,
        "racy.cl": RACY,
        "app.py": APPLICATION,
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def record(folder):
    """Runs a command, and returns the results file that it wrote under this name."""

    def record(name, command, **env):
        results = folder / f"{name}.jsonl"
        verb, *words = command.split()
        done = subprocess.run(
            [PROGRAM, verb, "--results", results, *words],
            cwd=folder,
            env={"CLVET_DEVICE": "cpu", **os.environ, **env},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode in (0, 1), done.stdout + done.stderr
        return results

    return record


@pytest.fixture
def show(browser, tmp_path):
    def show(*results):
        main(["report", *map(str, results), f"--html={tmp_path}/report.html"])
        return Page(browser, tmp_path / "report.html")

    return show


def test_every_status(record, show, failing_driver):
    command = "run moody.yaml --waivers waivers.yaml --timeout 1 --repeat 2 --jobs 1"
    page = show(record("moody", command, **failing_driver, FAULT_ONCE="once"))
    assert page[".summary"].text.startswith("5 of 10 cases failed in moody, on ")
    assert page.words(".totals button") == [
        *("1 crash", "1 timeout", "1 flaky", "1 fail", "1 xpass (waived, but passes)"),
        *("1 error (not checked)", "1 xfail (waived)", "2 skip", "1 pass"),
    ]
    cards = dict(zip(page.words(".cause h3"), page.words(".cause"), strict=True))
    for title, words in {
        "Crash in moody": "moody/g/n=4 crash",
        "Timeout in moody": "raise --timeout",
        "OpenCL call failed in moody": "it failed 1 of 2 times",
        "Waived, but passes in moody": "ticket 34",
        "Could not be checked in moody": "gone",
        "Wrong result in moody": "ticket 12",
    }.items():
        assert words in cards[title]
    assert "both passed and failed" in cards["OpenCL call failed in moody"]
    assert page.texts(".cause > summary .tag") == [
        *("failed-call", "flaky", "wrong-elements", "wrong-elements", "waived")
    ]

    assert page.texts("#skips td")[0] == "it wants three"
    page["#skips .link"].click()
    assert page.ids == ["moody/picky/n=1", "moody/picky/n=2"]
    page["#clear"].click()
    for status, n in {"crash": 4, "timeout": 5, "flaky": 13, "xfail": 3, "xpass": 6}.items():
        page.choose("status", status)
        assert page.ids == [f"moody/g/n={n}"]
        assert f"moody/g/n={n}" in page["#case-list .command"].text


def test_an_unfinished_run_shows_what_is_missing(record, show):
    results = record("unfinished", "run mirror.yaml moody.yaml --case */g/n=1 --case *n=8 --jobs 1")
    results.write_text("".join(results.read_text().splitlines(keepends=True)[:2]))
    page = show(results)
    assert page[".summary"].text.startswith(
        "1 case passed and 2 have no result, in mirror and moody"
    )
    assert page.texts(".grid thead th") == ["Device", "mirror", "moody"]
    assert page.words(".grid td") == ["1 passed so far 1 missing", "not started 1 missing"]
    assert page.texts(".grid .pass") == []
    assert page[".bar .unreached"].rect["width"] > 1.9 * page[".bar .pass"].rect["width"]
    assert "not known: the run is unfinished" in page["#drivers"].text


def test_a_race_takes_the_wrong_results_of_its_own_kernel(record, show):
    page = show(
        record("own", "run mirror.yaml"),
        record("racy", "run mirror.yaml --source racy.cl"),
        record("audit", "audit mirror.yaml --source ./racy.cl --engine native"),
    )
    assert (
        "failed in mirror (--source ./racy.cl) and mirror (--source racy.cl),"
        in page[".summary"].text
    )
    device = page[".grid a"].text
    assert page[".summary"].text.endswith(f" on {device} (run and native audit).")
    assert page.texts(".given") == ["--source racy.cl", "--source ./racy.cl"]
    assert page.texts(".engine")[1:] == [
        "results checked, no audit",
        "audited by the native engine",
    ]
    [title] = page.texts(".cause h3")
    assert title.startswith("Data race at ")
    assert "(run with --source racy.cl and native audit)" in page[".effects"].text
    assert ": expected " in page[".effects .log"].text
    page[".cause .link"].click()
    assert page.ids == ["mirror/g/n=8"] * 2 + ["mirror/g/n=64"] * 2


def test_triage_names_the_suspect_and_its_evidence(record, show):
    page = show(record("triaged", "run mirror.yaml --source racy.cl --case *=8 --triage"))
    assert page.texts(".cause > summary .tag") == ["wrong-elements", "suspect: kernel"]
    assert page[".triage"].text.startswith("The suspect is the kernel: an audit finds a fault")
    assert page[".triage div .tag"].text == "fail"


def test_survivors_and_their_score(record, show):
    results = record("mutants", "mutate mirror.yaml --operator barrier --no-audit --case *=8")
    statuses = [json.loads(line).get("status") for line in results.read_text().splitlines()]
    killed, survived = statuses.count("killed"), statuses.count("survived")
    assert killed > 0 < survived
    page = show(results)
    score = page.texts("#mutation > div td.number")[1]
    assert float(score[:-1]) == pytest.approx(100 * killed / (killed + survived), abs=0.1)
    assert page["h1"].text.endswith(f"mutation score {score}")
    assert f"{killed} of {killed + survived} mutants killed" in page[".summary"].text
    assert page.texts(".mutant del") == ["barrier(CLK_LOCAL_MEM_FENCE);"] * survived


def test_a_benchmark(record, show):
    results = record("bench", "bench reduce --n 4096")
    timing = json.loads(results.read_text().splitlines()[1])
    page = show(results)
    assert page["h1"].text == "Measured"
    assert page[".summary"].text.startswith("1 timing of reduce on ")
    _, path, n, median = page.texts("#benchmarks td")[:4]
    assert (path, n) == (timing["path"], "4,096")
    assert float(median) == pytest.approx(timing["median_ms"], rel=0.01)


def test_a_checked_application(browser, folder, record, show, tmp_path):
    cache = {"XDG_CACHE_HOME": str(folder / "cache")}
    page = show(record("check", f"check -- {sys.executable} app.py", **cache))
    assert page["h1"].text.split() == ["Failed", "2", "causes"]
    assert page.words(".cause h3") == [
        "Race in the host's code in app",
        "Out-of-bounds access at app.py:6",
    ]
    first, second = page.texts(".unplaced li")
    assert first.startswith("the launch of put writes it")
    assert second.startswith("the launch of clear writes it")
    assert page[".places code"].text.endswith("/* <b> */ }")
    assert dict(zip(page.ids, page.texts("#case-list [data-field=extent]"), strict=True)) == {
        "app/host-code/default": "",
        "app/put/default": "2 launches",
        "app/clear/default": "1 launch",
    }
    page = Page(browser, tmp_path / "report.html", "dark", width=390)
    assert (page.faint_texts, page.scrolls_sideways) == ([], False)


def test_the_page_of_qualify_leads_to_the_reproducer(browser, show, tmp_path, wrong_compiler):
    words = ["qualify", "driver-generated", "--case", "*/random/program=3", "--shrink-time", "1"]
    env = {"CLVET_DEVICE": "cpu", **os.environ, **wrong_compiler}
    done = subprocess.run([PROGRAM, *words, "--out", "out/q"], cwd=tmp_path, env=env, check=False)
    assert done.returncode == 1
    moved = (tmp_path / "out" / "q").rename(tmp_path / "moved #1 50%")
    [reproducer] = (moved / "reproducers").iterdir()
    files = [reproducer / name for name in ("README.md", "kernel.cl", "repro.c")]
    assert all(file.is_file() for file in files)

    def targets(page):
        links = page.evaluate(
            "[...document.querySelectorAll('.reproducer a, #case-list a')].map((it) => it.href)"
        )
        return [Path(unquote(urlsplit(link).path)) for link in links]

    page = Page(browser, moved / "report.html", "dark", width=390)
    assert page["h1"].text.endswith("1 suspected driver bug")
    assert (page.faint_texts, page.scrolls_sideways) == ([], False)
    kernel = json.loads((moved / "results.jsonl").read_text().splitlines()[1])["shrunk_kernel"]
    assert page.copy(".listing [data-copy]") == kernel.rstrip("\n")
    assert targets(page) == [reproducer, *files, reproducer]
    page[".reproducer a"].click()
    page.wait_for("document.body.innerText.includes('repro.c') && !document.querySelector('nav')")
    # Chromium's own listing of the folder writes to the console.
    assert not [it for it in browser.get_log("browser") if "report.html" in it["message"]]

    assert targets(show(moved / "results.jsonl")) == [reproducer, *files, reproducer]
