"""What clvet prints and writes harms neither a terminal nor an earlier file."""

import os
import re

import pytest

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@pytest.mark.parametrize("streams", [[1], [2], [0, 1, 2]])
def test_a_closed_stream_leaves_the_results_whole(clvet, suite, streams):
    ran = clvet.run(suite(), preexec_fn=lambda: [os.close(stream) for stream in streams])
    assert (ran.status, [record["type"] for record in ran.records]) == (0, ["run", "case", "end"])


def test_control_characters_do_not_reach_the_terminal(clvet, suite):
    named = ("name: g", 'name: "g\\u009b2J"')
    failing = suite(named, kernel="#error \x1b[2J \x9b2J\n")
    for ran in [clvet("run", failing), clvet("list", failing), clvet("list", failing, "--groups")]:
        assert "2J" in ran.out
        assert not CONTROL.search(ran.out + ran.err)
    mistaken = clvet("run", suite(("matrix:", '"\\e[2J\\u009b":')))
    assert "2J" in mistaken.err
    assert not CONTROL.search(mistaken.err)


def test_an_unfinished_run_is_kept_and_that_is_said(clvet, suite):
    clvet.run(suite(("[4]", "[1..3]")))
    results = clvet.folder / "results.jsonl"
    unfinished = "".join(results.read_text().splitlines(keepends=True)[:2])
    results.write_text(unfinished)

    ran = clvet.run("s.yaml")
    assert (ran.status, "--resume" in ran.err) == (0, True)
    assert (clvet.folder / "results.jsonl.unfinished").read_text() == unfinished
    assert clvet.run("s.yaml").err == ""


def test_one_unfinished_run_does_not_replace_another(clvet, suite):
    clvet.run(suite())
    results = clvet.folder / "results.jsonl"
    start = results.read_text().splitlines(keepends=True)[0]
    clvet.write("results.jsonl.unfinished", start + "\n")
    results.write_text(start)

    assert "results.jsonl.unfinished.2" in clvet.run("s.yaml").err
    assert (clvet.folder / "results.jsonl.unfinished").read_text() == start + "\n"
    assert (clvet.folder / "results.jsonl.unfinished.2").read_text() == start


def test_results_never_go_into_a_file_that_the_run_reads(clvet, suite):
    clvet.write("empty.h", "")
    path = suite(("source: k.cl", "source: [empty.h, k.cl]"))
    for name in (path, "k.cl", "./empty.h"):
        before = (clvet.folder / name).read_text()
        assert clvet("run", path, "--results", name).status == 2
        assert (clvet.folder / name).read_text() == before
