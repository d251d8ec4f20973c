"""qualify says which parts of a driver it has covered."""

CASES = [
    "--case",
    "*/sub-buffers/base=0,*",
    "--case",
    "*/sub-group-guards/function=non_uniform_reduce,guard=first_item,*",
]
WORDS = ["qualify", "driver-memory", "driver-shapes", *CASES, "--out", "q"]


def areas_of(clvet, path):
    return {area.pop("name"): area for area in clvet.read_records(path)[-1]["areas"]}


def test_the_terminal_the_results_and_the_report_name_the_areas(clvet):
    """PoCL has no reductions of only some lanes of a sub-group."""
    ran = clvet(*WORDS)
    assert "Covered:\n  buffer transfers: 4 checked\nNot covered:\n" in ran.out, ran
    assert "  sub-groups: every case was skipped\n" in ran.out
    assert "  images: no case was run\n" in ran.out

    areas = areas_of(clvet, "q/results.jsonl")
    assert areas["buffer transfers"] == {"checked": 4, "failed": 0, "unchecked": 0}
    assert areas["sub-groups"]["reason"] == "every case was skipped"
    assert areas["SPIR-V and program binaries"]["reason"] == "clvet has no cases"

    page = (clvet.folder / "q/report.html").read_text()
    for report in (page, clvet("report", "q/results.jsonl").out):
        assert "Covered: buffer transfers." in report
        assert "Not covered, as every case was skipped: sub-groups." in report
    assert "buffer transfers: 4 checked" in clvet(*WORDS, "--resume").out


def test_shards_cover_what_any_of_them_covers(clvet):
    words = ["qualify", "driver-memory", "driver-shapes", *CASES]
    for shard in (1, 2):
        clvet(*words, "--shard", f"{shard}/2", "--results", f"{shard}.jsonl")
    report = clvet("report", "1.jsonl", "2.jsonl").out
    assert "Covered: buffer transfers." in report
    assert "Not covered, as every case was skipped: sub-groups." in report


def test_a_plain_run_names_none(clvet):
    ran = clvet.run("driver-memory", *CASES[:2])
    assert (ran.status, "overed" in ran.out, "areas" in ran.records[-1]) == (0, False, False)
