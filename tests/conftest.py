"""Runs the clvet program as a user does. CLVET names it; the default is build/clvet."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("CLVET", ROOT / "build" / "clvet")).resolve()
ALL_SKIPPED = 77  # the SKIP_RETURN_CODE of tests/CMakeLists.txt


def pytest_runtest_setup(item):
    if item.get_closest_marker("oclgrind") and not shutil.which("oclgrind"):
        pytest.skip("Oclgrind is not on the PATH")


def pytest_sessionfinish(session, exitstatus):
    """CTest would show a run in which every test was skipped as passed."""
    counts = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == pytest.ExitCode.OK and "skipped" in counts and "passed" not in counts:
        session.exitstatus = ALL_SKIPPED


@dataclass
class Ran:
    status: int
    out: str
    err: str
    records: list

    @property
    def cases(self):
        return [record for record in self.records if record["type"] == "case"]

    @property
    def statuses(self):
        return {case["status"] for case in self.cases}

    @property
    def findings(self):
        return [finding for case in self.cases for finding in case["findings"]]

    @property
    def kinds(self):
        return {finding["kind"] for finding in self.findings}

    def __repr__(self):
        return f"exit {self.status}\n{self.out}{self.err}"


class Clvet:
    """Calls the program in a folder of its own."""

    root = ROOT
    program = PROGRAM

    def __init__(self, folder):
        self.folder = folder
        self.engine = []  # the words with which audit() chooses one
        self.env = {"CLVET_DEVICE": "cpu", **os.environ}
        # A suite's `python3` is the one that runs these tests, which has NumPy.
        self.env["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return name

    def read_records(self, name):
        return [json.loads(line) for line in (self.folder / name).read_bytes().splitlines()]

    def __call__(self, *words, env=None, **options):
        done = subprocess.run(
            [self.program, *map(str, words)],
            cwd=self.folder,
            env={**self.env, **(env or {})},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            **options,
        )
        assert "Sanitizer" not in done.stderr, done.stderr
        return Ran(done.returncode, done.stdout, done.stderr, [])

    def recorded(self, *words, results="results.jsonl", **options):
        """Also reads back the results file."""
        ran = self(*words, "--results", results, **options)
        if (self.folder / results).exists():
            ran.records = self.read_records(results)
        return ran

    def run(self, *words, **options):
        return self.recorded("run", *words, **options)

    def audit(self, *words, **options):
        return self.recorded("audit", *self.engine, *words, **options)


@pytest.fixture
def clvet(tmp_path):
    return Clvet(tmp_path)


@pytest.fixture
def under_oclgrind(clvet):
    """Makes Oclgrind the engine of clvet.audit()."""
    clvet.engine = ["--engine", "oclgrind"]


@pytest.fixture(params=["virtual", pytest.param("oclgrind", marks=pytest.mark.oclgrind)])
def each_simulator(request, clvet):
    """Runs a test with each engine that has a device of its own as that of clvet.audit()."""
    clvet.engine = ["--engine", request.param]


@pytest.fixture
def modern_device(modern_device_if_any):
    """Chooses a device that has sub-groups and OpenCL C 2.0, such as Intel's CPU runtime."""
    vendors = os.environ.get("CLVET_MODERN_VENDORS")
    if not vendors:
        pytest.skip("CLVET_MODERN_VENDORS names no runtime with sub-groups")
    assert Path(vendors).is_dir()


@pytest.fixture
def modern_device_if_any(clvet):
    """Prefers that device to PoCL, which is slower to start and miscompiles more."""
    if "CLVET_MODERN_VENDORS" in os.environ:
        clvet.env["OCL_ICD_VENDORS"] = os.environ["CLVET_MODERN_VENDORS"]


@pytest.fixture
def quick_device(clvet):
    """Makes the virtual GPU the only driver. Any driver would do, and PoCL builds far slower."""
    clvet.write("vendors/virtual.icd", f"{clvet.program.parent / 'libclvet_virtual.so'}\n")
    clvet.env |= {"OCL_ICD_VENDORS": str(clvet.folder / "vendors"), "CLVET_DEVICE": "gpu"}


@pytest.fixture
def without_oclgrind(clvet):
    """Leaves only the compilers on the PATH."""
    folder = clvet.folder / "compilers"
    folder.mkdir()
    for tool in ("clang", "ld"):
        (folder / tool).symlink_to(shutil.which(tool))
    clvet.env["PATH"] = str(folder)


@pytest.fixture
def untried_reproducers(clvet):
    """Spares clvet the build of a reproducer that the test builds itself, or does not need.

    This compiler's output, which is its last argument, exits as a reproducer of a fault does.
    """
    compiler = '#!/bin/sh\nfor output; do :; done\n/bin/cp /bin/false "$output"\n'
    (clvet.folder / clvet.write("no-compiler/cc", compiler)).chmod(0o755)
    clvet.env["PATH"] = f"{clvet.folder}/no-compiler:{clvet.env['PATH']}"


def preloading(name, folders):
    library = folders.mktemp("driver") / f"{name}.so"
    source = ROOT / "tests" / "mocks" / f"{name}.c"
    options = ["-shared", "-fPIC", "-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=120"]
    subprocess.run(["cc", *options, source, "-o", library], check=True)
    return {"LD_PRELOAD": str(library)}


@pytest.fixture(scope="session")
def failing_driver(tmp_path_factory):
    """The environment under which launches of 13 items lose the context."""
    return preloading("lost_context", tmp_path_factory)


@pytest.fixture(scope="session")
def small_device(tmp_path_factory):
    """The environment under which HABIT gives the driver the limits and habits of others."""
    return preloading("small_device", tmp_path_factory)


@pytest.fixture(scope="session")
def driver_without_fills(tmp_path_factory):
    """The environment under which clEnqueueFillBuffer does nothing."""
    return preloading("lost_fills", tmp_path_factory)


@pytest.fixture(scope="session")
def wrong_origins(tmp_path_factory):
    """The environment under which a driver fills or copies a box one place too far left."""
    return preloading("wrong_origins", tmp_path_factory)


@pytest.fixture(scope="session")
def wrong_compiler(tmp_path_factory):
    """The environment under which every real driver compiles `-=` as `+=`."""
    return preloading("wrong_compiler", tmp_path_factory)
