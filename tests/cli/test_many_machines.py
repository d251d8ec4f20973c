"""The Slurm script and CTest's resource groups, with two of PoCL's devices standing in for GPUs."""

import json
import subprocess


def test_slurm_tasks_make_up_one_run(clvet, suite):
    path = suite(("[4]", "[1..9]"))

    def task(number):
        array = {"SLURM_ARRAY_TASK_ID": str(number), "SLURM_ARRAY_TASK_MAX": "3"}
        script = clvet.root / "ci/slurm/qualify.sbatch"
        words = ["bash", script, clvet.program, "out", path, "--device", "cpu"]
        subprocess.run(words, cwd=clvet.folder, env=clvet.env | array, check=True)
        return f"out/shard-{number}.jsonl"

    files = [task(1), task(3)]
    assert clvet("report", *files).status == 2
    task(1)
    assert clvet("report", *files, task(2)).status == 0


def test_parallel_ctest_tests_get_devices_of_their_own(clvet, suite):
    suite(("cases:", "cases:\n  - {name: h, matrix: {n: 1}}"))
    clvet.write(
        "CTestTestfile.cmake",
        f"""
        include("{clvet.root}/ci/cmake/DiscoverTests.cmake")
        clvet_discover_tests("{clvet.program}" s.yaml gpu "" "" "" "" "")
        """,
    )
    two = {"POCL_DEVICES": "pthread basic"}
    done = subprocess.run(
        ["ctest", "-V", "-j2", "--resource-spec-file", clvet.root / "ci/gpus.json"],
        cwd=clvet.folder,
        env=clvet.env | two,
        capture_output=True,
        text=True,
        check=True,
    )
    for device in json.loads(clvet("devices", "--json", env=two).out)[:2]:
        assert done.stdout.count(f"Running 1 case on {device['name']}") == 1
