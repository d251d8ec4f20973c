"""Each mistake of host_code.c is found, and none in its right twin."""

import platform
import shutil
import subprocess

import pytest

MISTAKES = {
    "two_queues": "unordered-commands",
    "late_wait": "unordered-commands",
    "marker_for_barrier": "unordered-commands",
    "narrow_marker": "unordered-commands",
    "blocking_read_out_of_order": "unordered-commands",
    "interleaved_bytes": "unordered-commands",
    "sub_buffers": "unordered-commands",
    "image_of_buffer": "unordered-commands",
    "optimised_reader": "unordered-commands",
    "atomics": "unordered-commands",
    "shared_memory": "unordered-commands",
    "one_destination": "unordered-commands",
    "user_event": "unordered-commands",
    "polling": "unordered-commands",
    "callback": "unordered-commands",
    "threads": "unordered-commands",
    "endless_wait": "endless-wait",
    "changed_source": "changed-source",
    "freed_source": "changed-source",
    "unmapped_source": "changed-source",
    "freed_destination": "changed-destination",
    "early_use": "early-use",
    "early_use_on_stack": "early-use",
    "unawaited_read": "unawaited-read",
    "relay": "unordered-commands",
    "source_behind_user_event": "changed-source",
    "freed_shared_memory": "freed-in-use",
    "mapped_half": "use-while-mapped",
    "mapped_for_reading": "use-while-mapped",
    "early_map": "early-use",
    "stale_pointer": "use-after-unmap",
    "write_to_read_map": "write-to-read-map",
    "pinned_memory": "early-use",
    "host_pointer": "unmapped-write",
    "overwritten_host_pointer": "unmapped-write",
    "argument_size": "refused-call",
    "released_argument": "use-after-release",
    "released_twice": "use-after-release",
    "probes": "refused-call",
    "small_result_on_stack": "early-use",
    "small_result_copied": "early-use",
    "small_result_written_out": "early-use",
    "end_of_large_result": "early-use",
    "result_in_rows": "early-use",
    "failed_read": "early-use",
    "stale_host_pointer": "use-without-map",
    "host_pointer_during_launch": "use-without-map",
    "shared_without_map": "use-without-map",
    "shared_during_launch": "use-after-unmap",
    "early_shared_map": "early-use",
    "shared_beyond_map": "use-without-map",
    "write_to_shared_read_map": "write-to-read-map",
    "unmap_behind_user_event": "use-after-unmap",
    "handle_for_number": "handle-as-value",
    "number_for_handle": "refused-call",
}


# These are found by stepping through the application.
STEPPED = {
    "small_result_on_stack",
    "small_result_copied",
    "small_result_written_out",
    "end_of_large_result",
    "result_in_rows",
    "stale_host_pointer",
    "host_pointer_during_launch",
}
needs_stepping = pytest.mark.skipif(platform.machine() != "x86_64", reason="it needs x86-64")


@pytest.mark.parametrize(
    "name", [pytest.param(it, marks=[needs_stepping] * (it in STEPPED)) for it in MISTAKES]
)
def test_a_mistake_is_found(check, host_code, name):
    ran = check("--", host_code, "wrong", name)
    assert (ran.status, ran.out) == (1, name + "\n"), ran
    assert {finding["rule"] for finding in ran.findings} == {MISTAKES[name]}, ran


def test_the_right_twins_pass(check, host_code):
    ran = check("--", host_code, "right")
    assert (ran.status, ran.out.split()) == (0, list(MISTAKES)), ran
    for note in ("clBuildProgram gave", "clGetDeviceInfo gave", "'absent'", "never released"):
        assert note in ran.err


def test_a_race_names_its_bytes_and_both_calls(check, host_code):
    [race] = check("--", host_code, "wrong", "sub_buffers").findings
    assert (race["kind"], race["facts"]["offset"], race["facts"]["size"]) == ("host-race", 8192, 4)
    assert (race["who"], race["action"]) == ("the launch of put", "writes it as 'to'")
    assert "put(upper)" in race["caller"]["source"]
    assert "copy(b, a)" in race["other"]["caller"]["source"]


def test_an_early_use_has_its_line(check, host_code):
    [use] = check("--", host_code, "wrong", "early_use").findings
    assert "host[ITEMS / 2] == 7" in use["source"]
    assert "clEnqueueReadBuffer" in use["other"]["source"]


@needs_stepping
def test_neighbours_of_a_pending_read_are_undisturbed_and_the_read_stays_watched(check, host_code):
    program = host_code.with_name("check_neighbours")
    right = check("--", program, "right")
    assert (right.status, right.out) == (0, "done\n"), right

    wrong = check("--", program, "wrong")
    assert (wrong.status, wrong.out) == (1, "done\n"), wrong
    assert [it["rule"] for it in wrong.findings] == ["early-use"] * 3
    assert all("sink = page->result" in it["source"] for it in wrong.findings)
    # In each of three places, after each deed but the one that waits for the read.
    assert wrong.err.count("7 times") == 3, wrong


def test_without_debug_information_a_call_has_its_function(check, clvet, host_code):
    shutil.copy(host_code, clvet.folder / "bare")
    subprocess.run(["strip", "--strip-debug", clvet.folder / "bare"], check=True)
    [change] = check("--", "./bare", "wrong", "changed_source").findings
    assert "file" not in change
    assert change["action"].startswith("from changed_source (bare+0x")
