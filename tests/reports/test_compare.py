"""`clvet compare`."""

import pytest

from builder import RACE, bench, case, encode, mutant, passes, section


def run(status, **fields):
    """A run in which `a/b` has a status, or is absent."""
    return section(passes(1) + ([case("a/b", status)] if status else []), **fields)


@pytest.mark.parametrize(
    ("old", "new", "exit_status", "heading"),
    [
        *(("pass", new, 1, "New failures") for new in ("fail", "crash", "timeout", "flaky")),
        *((old, "fail", 1, "New failures") for old in (None, "skip", "error", "xfail", "xpass")),
        *((old, None, 1, "Vanished") for old in ("pass", "fail", "skip")),
        *((old, "skip", 1, "Now skipped") for old in ("pass", "fail", "xfail")),
        ("xfail", "xpass", 1, "Waived, but now passing"),
        ("pass", "error", 2, "Could not be checked"),
        ("fail", "fail", 0, "Still failing"),
        ("fail", "crash", 0, "Failing differently"),
        ("fail", "xfail", 0, "Now waived"),
        ("fail", "pass", 0, "Fixed"),
        ("xfail", "pass", 0, "Fixed"),
        (None, "pass", 0, "Added or now checked"),
        ("skip", "pass", 0, "Added or now checked"),
    ],
)
def test_each_change_of_status(clvet, old, new, exit_status, heading):
    status, out, _ = clvet("compare", run(old), run(new))
    assert status == exit_status
    assert f"  {heading} (1)\n    a/b: {old or 'absent'} -> {new or 'absent'}" in out


def test_equal_runs(clvet):
    assert clvet("compare", run("skip"), run("skip")) == (
        0,
        "Nothing regressed (unchanged: 2)\n\nTest GPU\n  No case changed\n",
        "",
    )


def test_a_regression_says_what_else_changed_and_how_to_rerun(clvet):
    new = run("fail", driver="2.0", sources={"kernels/sort.cl": "d" * 64})
    assert clvet("compare", run("pass"), new).out.splitlines() == [
        "Regressed (new failures: 1; unchanged: 1)",
        "",
        "Test GPU",
        "  driver: 1.0 -> 2.0",
        "  sources changed: kernels/sort.cl",
        "  New failures (1)",
        "    a/b: pass -> fail: keys[3] is 7, expected 5",
        "    rerun the first: clvet run --case 'a/b'",
    ]


def test_another_kind_of_finding_is_a_different_failure(clvet):
    racy = section([*passes(1), case("a/b", "fail", RACE)])
    assert "Failing differently (1)" in clvet("compare", run("fail"), racy).out


@pytest.mark.parametrize(
    "fields", [{"end": None}, {"end": {"stopped": "fail-fast"}}, {"shard": (1, 2)}]
)
def test_a_case_that_a_run_did_not_get_to_is_unanswered(clvet, fields):
    status, out, _ = clvet("compare", run("pass"), run(None, **fields))
    assert status == 2
    assert "Not reached (1)" in out


@pytest.mark.parametrize(
    "new",
    [
        run("pass", sections=2),
        run("pass") + section([], device="CPU", sources={}) + run(None, device="CPU", end=None),
    ],
    ids=["before the device", "in its second suite"],
)
def test_a_device_that_a_run_did_not_finish_is_unanswered(clvet, new):
    status, out, _ = clvet("compare", run("pass") + run("pass", device="CPU"), new)
    assert status == 2
    assert "a/b: pass -> absent" in out.partition("Not reached")[2]


def test_a_case_lost_from_a_finished_run_has_vanished(clvet):
    lost = [record for record in run("pass") if record.get("id") != "a/b"]
    status, out, _ = clvet("compare", run("pass"), lost)
    assert status == 1
    assert "Vanished (1)" in out


def test_a_new_failure_outranks_an_unfinished_run(clvet):
    assert clvet("compare", run("pass"), run("fail", end=None)).status == 1


def test_an_incomplete_baseline_answers_nothing(clvet):
    status, out, _ = clvet("compare", encode(run("pass", end=None)) + b"?\n", run("pass"))
    assert status == 2
    assert "OLD: 1.jsonl:4: not JSON" in out


def test_shards_compare_with_a_whole_run(clvet):
    shards = section(passes(1), shard=(1, 2)) + section([case("a/b")], shard=(2, 2))
    assert clvet("compare", run("pass"), shards).out.startswith("Nothing regressed (unchanged: 2)")


@pytest.mark.parametrize(
    "other", [{"device": "CPU"}, {"index": 1}, {"seed": 2}, {"settings": {"limits": "small"}}]
)
def test_runs_are_paired_by_likeness_and_not_by_order(clvet, other):
    old = run("pass") + run("fail", **other)
    assert clvet("compare", old, run("fail", **other) + run("pass")).status == 0
    assert clvet("compare", old, run("pass", **other) + run("fail")).status == 1


def test_a_lone_device_may_change_its_name(clvet):
    status, out, _ = clvet("compare", run("pass"), run("pass", device="Test GPU 2"))
    assert status == 0
    assert "device: Test GPU -> Test GPU 2" in out


def test_a_device_that_is_gone_has_vanished(clvet):
    status, out, _ = clvet("compare", run("pass") + run("pass", device="CPU"), run("pass"))
    assert status == 1
    assert "CPU: only in OLD\n  Vanished (2)" in out


def test_a_run_is_not_compared_with_an_audit(clvet):
    status, out, _ = clvet("compare", run("pass"), run("pass", command="audit"))
    assert status == 2
    assert "no run in common" in out


def timed(median_ms, spread_ms):
    return section([bench(median_ms=median_ms, spread_ms=spread_ms)], command="bench")


@pytest.mark.parametrize(
    ("median_ms", "spread_ms", "totals"),
    [
        (11.0, 0.5, "unchanged: 1"),
        (11.1, 0.5, "slower: 1; unchanged: 0"),
        (8.9, 0.5, "faster: 1; unchanged: 0"),
        (13.0, 2.0, "unchanged: 1"),
        (10.9, None, "unchanged: 1"),
        (11.2, None, "slower: 1; unchanged: 0"),
    ],
)
def test_only_a_difference_beyond_the_spread_is_flagged(clvet, median_ms, spread_ms, totals):
    status, out, _ = clvet("compare", timed(10.0, spread_ms), timed(median_ms, spread_ms))
    assert (status, out.splitlines()[0]) == (0, f"Nothing regressed ({totals})")


def test_a_slowdown_fails_on_request(clvet):
    status, out, _ = clvet("compare", timed(10, 0.5), timed(15, 0.5), "--fail-if-slower")
    assert status == 1
    assert "bench/scan/n=1024: 10 -> 15 ms (+50%, spread 1 ms)" in out


def test_mutation_scores_are_set_side_by_side(clvet):
    old = section([mutant(1), mutant(2)], command="mutate")
    new = section([mutant(1), mutant(2, "survived")], command="mutate")
    assert "reduce: 100.0% raw, 100.0% adjusted -> 50.0% raw" in clvet("compare", old, new).out


def test_a_long_list_starts_with_the_smallest_and_is_clipped(clvet):
    old, new = section(passes(31)), section(passes(1))
    lines = clvet("compare", old, new).out.splitlines()[4:]
    assert lines[:-1] == [f"    sort/edges/n={n}: pass -> absent" for n in range(1, 21)]
    assert lines[-1] == "    ... and 10 more; --all lists them"
    assert clvet("compare", old, new, "--all").out.count("-> absent") == 30


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ({"A": "0"}, {"A": "1"}, ["A: 0 -> 1"]),
        ({"A": "0"}, {"B": ""}, ["A: 0 -> unset", 'B: unset -> ""']),
        (None, {"A": "1"}, ["A: unset -> 1 (not recorded in OLD)"]),
        (None, {"POCL_WORK_GROUP_SPECIALIZATION": "0"}, []),
        (None, {}, []),
    ],
)
def test_a_change_of_environment_is_mentioned(clvet, old, new, lines):
    out = clvet("compare", run("pass", environment=old), run("pass", environment=new)).out
    assert out.splitlines()[3:-1] == [f"  environment {line}" for line in lines]


def test_runs_are_paired_by_environment(clvet):
    a, b = run("pass", environment={"A": "0"}), run("fail", environment={"A": "1"})
    assert clvet("compare", a + b, b + a).status == 0


@pytest.mark.parametrize(
    ("status", "headline"),
    [("fail", f"{RACE['message']}; not fully checked: no oracle"), ("error", "no oracle")],
)
def test_a_case_with_both_findings_and_a_reason(clvet, status, headline):
    new = section([*passes(1), case("a/b", status, RACE, reason="no oracle")])
    assert f"a/b: pass -> {status}: {headline}\n" in clvet("compare", run("pass"), new).out
