"""Long runs lose nothing, double nothing, and leave no worker behind."""

import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CASES = 1500
MANY = ("[4]", f"[1..{CASES}]")
ENDLESS = "kernel void count(volatile global uint *out) { while (*out) *out = 1; }\n"


@pytest.fixture(autouse=True)
def compile_once(clvet):
    """PoCL would compile the kernel again for each of the many sizes."""
    clvet.env["POCL_WORK_GROUP_SPECIALIZATION"] = "0"


def start(clvet, *words, **options):
    return subprocess.Popen(
        [clvet.program, "run", "s.yaml", "--results", "results.jsonl", *words],
        cwd=clvet.folder,
        env=clvet.env,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def workers(clvet):
    """The processes that run in this test's folder."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if link.readlink() == clvet.folder:
                found.append(link.parent.name)
        except OSError:
            continue
    return found


def assert_complete(ran, count=CASES):
    assert ran.status == 0, ran
    assert sorted(case["id"] for case in ran.cases) == sorted(
        f"s/g/n={n}" for n in range(1, count + 1)
    )
    assert [record["type"] for record in ran.records] == ["run", *["case"] * count, "end"]
    assert ran.records[-1]["totals"] == {"pass": count}


def test_twenty_kills_at_random_moments(clvet, suite):
    suite(MANY)
    results = clvet.folder / clvet.write("results.jsonl", "")
    moments = random.Random(20)

    for turn in range(20):
        size = results.stat().st_size + moments.randrange(1, 3000)
        with start(clvet, "--resume", "--repeat", "2") as process:
            if turn % 4:
                wait_until(lambda size=size: results.stat().st_size >= size)
            else:
                time.sleep(moments.random() / 5)
            process.send_signal(moments.choice([signal.SIGKILL, signal.SIGINT]))
        assert process.returncode < 0, "the run ended before it was killed"
        wait_until(lambda: not workers(clvet))
    assert_complete(clvet.run("s.yaml", "--resume", "--repeat", 2))


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_hung_worker_dies_with_its_supervisor(clvet, suite, number):
    suite(kernel=ENDLESS)
    clvet("run", "s.yaml", "--timeout", 0.1)
    with start(clvet) as process:
        wait_until(lambda: (clvet.folder / "results.jsonl").exists() and len(workers(clvet)) > 1)
        time.sleep(0.5)
        process.send_signal(number)
    wait_until(lambda: not workers(clvet))


def test_a_full_disk(clvet, suite):
    path = suite(MANY)
    results = clvet.folder / clvet.write("results.jsonl", "")
    with start(clvet, "--jobs", "1", stderr=subprocess.PIPE) as process:
        wait_until(lambda: b'"case"' in results.read_bytes())
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (20000, 20000))
        assert b"cannot write results.jsonl" in process.stderr.read()
    assert process.returncode == 2
    assert not workers(clvet)
    assert_complete(clvet.run(path, "--resume"))
    assert clvet("run", path, "--results", "/dev/full").status == 2


def test_every_cut_of_a_file_can_be_resumed(clvet, suite):
    path = suite(("[4]", "[1..3]"))
    clvet.run(path)
    whole = (clvet.folder / "results.jsonl").read_bytes()
    ends = [i for i, byte in enumerate(whole) if byte == ord("\n")]

    for cut in [0, 5, 100, *[end + step for end in ends for step in (-9, 0, 1)]]:
        clvet.write("results.jsonl", whole[:cut])
        assert_complete(clvet.run(path, "--resume"), 3)
        kept = whole[: whole.rfind(b"\n", 0, cut + 1) + 1]
        assert (clvet.folder / "results.jsonl").read_bytes().startswith(kept)


def test_a_file_that_an_editor_has_saved(clvet, suite):
    path = suite(("[4]", "[1..3]"))
    clvet.run(path)
    lines = (clvet.folder / "results.jsonl").read_bytes().splitlines()
    clvet.write("results.jsonl", b"\xef\xbb\xbf" + b"\r\n\r\n".join(lines[:3]) + b"\r\n")
    ran = clvet("run", path, "--results", "results.jsonl", "--resume")
    assert ran.status == 0
    assert "2 of them are done" in ran.out


def test_earlier_failures_still_count_and_fail_fast_can_go_on(clvet, suite):
    path = suite(("[4]", "[2, 1]"), ("expected: index", "expected: zero"))
    assert len(clvet.run(path, "--fail-fast", "--jobs", 1).cases) == 1
    ran = clvet.run(path, "--resume")
    assert (ran.status, ran.records[-1]["totals"]) == (1, {"fail": 1, "pass": 1})
    assert len(ran.records) == 4


@pytest.mark.parametrize(
    ("words", "edit", "cause"),
    [
        (["--seed", 2], None, "seed"),
        (["--case", "s/g/n=1"], None, "selection"),
        (["--shake"], None, "shake"),
        ([], ("k.cl", "kernel", "// new\nkernel"), "k.cl differs"),
        ([], ("results.jsonl", '"driver":"', '"driver":"0.'), "driver"),
        ([], ("results.jsonl", '"format":1', '"format":2'), "format 1 only"),
        ([], ("results.jsonl", '"type":"case"', "?"), "results.jsonl:2: the line is damaged"),
    ],
)
def test_another_run_is_refused_and_left_alone(clvet, suite, words, edit, cause):
    path = suite(("[4]", "[1..3]"))
    clvet.run(path)
    if edit:
        name, old, new = edit
        clvet.write(name, (clvet.folder / name).read_text().replace(old, new, 1))
    results = clvet.folder / "results.jsonl"
    os.truncate(results, results.stat().st_size - 5)
    before = results.read_bytes()

    ran = clvet("run", path, "--results", results.name, "--resume", *words)
    assert ran.status == 2
    assert cause in ran.err
    assert results.read_bytes() == before


@pytest.mark.parametrize("resume", [[], ["--resume"]])
@pytest.mark.parametrize("text", [b"notes", b'{"type":"other"}\n', b"\0\1", b"\n\nx\n"])
def test_any_other_file_is_never_overwritten(clvet, suite, text, resume):
    ran = clvet("run", suite(), "--results", clvet.write("precious", text), *resume)
    assert ran.status == 2
    assert "not a results file" in ran.err
    assert (clvet.folder / "precious").read_bytes() == text


def test_two_runs_cannot_share_a_file(clvet, suite):
    suite(kernel=ENDLESS)
    results = clvet.folder / clvet.write("results.jsonl", "")
    with start(clvet) as process:
        wait_until(lambda: results.stat().st_size)
        ran = clvet("run", "s.yaml", "--results", results.name)
        process.kill()
    assert ran.status == 2
    assert "another clvet" in ran.err
