"""Capture touches only its own files, loses no launch, and stores nothing but OpenCL's data."""

import signal
import subprocess
import sys
import time

import pytest

ONE_LAUNCH = "a = filled([1, 2, 3]); build(TWICE).twice(queue, (3,), None, a); read(a)\n"
KILL_CLVET = "os.kill(os.getppid(), 9)\n"


def wait_for(path):
    deadline = time.monotonic() + 100
    while not path.exists():
        assert time.monotonic() < deadline, path
        time.sleep(0.005)


@pytest.mark.parametrize("name", ["take.wav", "log", "0123456789abcdef0123456789abcdef"])
def test_a_folder_of_the_users_is_no_recording(clvet, name):
    clvet.write(f"recording/{name}", "mine")
    assert clvet("capture", "--out", ".").status == 2
    assert (clvet.folder / "recording" / name).read_text() == "mine"


def test_finishing_spares_what_the_user_has_added(capture, clvet, finish):
    capture(ONE_LAUNCH + KILL_CLVET)
    clvet.write("c/recording/notes.txt", "mine")
    suite = clvet.folder / clvet.write("c/suite.yaml", "mine")
    assert (finish().status, suite.read_text()) == (2, "mine")
    suite.unlink()
    assert finish().status == 0
    assert [path.name for path in (clvet.folder / "c/recording").iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("orphaned", [False, True])
def test_a_live_capture_cannot_be_finished(start_capture, clvet, finish, replay, orphaned):
    pause = """
open("paused", "w").close()
while not os.path.exists("go"):
    time.sleep(0.01)
build(TWICE.replace("twice", "later")).later(queue, (3,), None, a)
"""
    process = start_capture(ONE_LAUNCH + (KILL_CLVET if orphaned else "") + pause)
    wait_for(clvet.folder / "paused")
    ran = clvet("capture", "--out", "c")
    clvet.write("go", "")
    process.communicate()
    assert (ran.status, "still recording" in ran.err) == (2, True), ran
    assert (finish().status if orphaned else process.returncode) == 0
    assert replay() == ["later", "twice"]


def test_a_process_that_outlives_the_command_is_waited_for(capture, replay):
    ran = capture("""
        import subprocess
        if sys.argv[1:]:
            print(flush=True)
            time.sleep(0.5)
            build(TWICE).twice(queue, (3,), None, filled([1, 2, 3]))
        else:
            child = subprocess.Popen([sys.executable, "app.py", "child"], stdout=subprocess.PIPE)
            child.stdout.readline()
        """)
    assert ran.status == 0, ran
    assert replay() == ["twice"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_a_signal_during_the_replay_leaves_no_suite(start_capture, clvet, finish, replay, number):
    process = start_capture("""
        a, twice = filled([1, 2, 3]), build(TWICE).twice
        for n in range(60):
            twice(queue, (3,), None, filled(range(3 + n)))
        """)
    wait_for(clvet.folder / "c/recording/draft.yaml")
    process.send_signal(number)
    _, said = process.communicate()
    assert not (clvet.folder / "c/suite.yaml").exists()
    assert (b"finishes it" in said) == (number != signal.SIGKILL)
    assert finish().status == 0
    assert len(replay()) == 60


def test_freed_heap_is_not_stored(capture, clvet, replay):
    ran = capture("""
        program = build(TWICE + "kernel void part(global int *a) { a[get_global_id(0)] = 7; }")
        secrets = [bytearray(b"password=canary " * 2500) for _ in range(400)]
        del secrets[:-1]
        a, b = empty(32768), empty(32768)
        assert a.flags == a.get_sub_region(0, 64).flags == cl.mem_flags.READ_WRITE
        program.part(queue, (64,), None, a)
        program.twice(queue, (64,), None, a)
        for offset in (0, 32000):
            cl.enqueue_copy(queue, b, np.arange(4, dtype=np.int32), device_offset=offset)
        program.twice(queue, (4,), None, b)
        """)
    assert ran.status == 0, ran
    for path in (clvet.folder / "c").rglob("*.*"):
        assert b"canary" not in path.read_bytes(), path
    assert replay() == ["part", "twice", "twice-2"]


def test_the_suite_is_named_after_the_application_and_none_of_its_arguments(capture, clvet):
    capture(ONE_LAUNCH)
    assert clvet("list", "c/suite.yaml").out == "app/twice/default\n"
    code = "exec(open('app.py').read())"
    clvet("capture", "--out", "d", "--", "env", sys.executable, "-Bc", code, "canary")
    assert clvet("list", "d/suite.yaml").out.startswith("python3")
    clvet("capture", "--out", "e", "--name", "mine", "--", sys.executable, "app.py")
    assert clvet("list", "e/suite.yaml").out == "mine/twice/default\n"


def test_a_mistaken_option_is_refused_before_the_application_runs(clvet):
    for options in (["--waivers", "missing.yaml"], ["--name", "a/b"], ["--jobs", "0"]):
        assert clvet("capture", "--out", "c", *options, "--", "touch", "ran").status == 2
    assert list(clvet.folder.iterdir()) == []


def test_a_raw_recording_of_an_earlier_release_can_be_finished(clvet, finish, replay):
    source = clvet.root / "tests/cli/format-1/recording"
    (clvet.folder / "c").mkdir()
    subprocess.run(["cp", "-r", source, "c"], cwd=clvet.folder, check=True)
    assert finish().status == 0
    assert replay() == ["twice"]
