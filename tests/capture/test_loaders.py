"""Capture works under any loader, and with the less usual ways to launch a kernel."""

import ctypes
import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def cc(clvet):
    def build(name, source, *options):
        macros = ["-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=300"]
        command = ["cc", *macros, clvet.root / "tests" / source, "-o", name, *options]
        subprocess.run(command, cwd=clvet.folder, check=True)
        return str(clvet.folder / name)

    return build


@pytest.fixture
def app(clvet, cc):
    cc("app", "capture/app.c", "-lOpenCL")

    def run(way, *options, **settings):
        words = ["capture", "--out", "c", *options, "--", "./app", way]
        return clvet(*words, timeout=120, **settings)

    return run


@pytest.mark.parametrize("way", ["plain", "parent"])
def test_a_loader_without_layers(clvet, cc, replay, way):
    loader = cc("libloader.so", "mocks/plain_loader.c", "-shared", "-fPIC")
    cc("app", "capture/app.c", "-DPLAIN_CALLS_ONLY", loader)
    pocl = Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip()
    ran = clvet("capture", "--out", "c", "--", "./app", way, env={"OCL_ICD_FILENAMES": pocl})
    assert (ran.status, ran.out) == (0, "8\n"), ran
    assert replay() == ["twice"]


def test_a_release_of_ocl_icd_without_layers(clvet, app, replay):
    folder = os.environ.get("CLVET_OLD_LOADER")
    if not folder:
        pytest.skip("CLVET_OLD_LOADER names no folder with ocl-icd 2.2")
    clvet.env |= {"LD_LIBRARY_PATH": folder, "OPENCL_VENDOR_PATH": "/etc/OpenCL/vendors"}
    ran = app("parent")
    assert (ran.status, ran.out) == (0, "8\n"), ran
    assert replay() == ["twice"]


def test_the_layer_starts_as_khronos_loader_starts_it(clvet):
    layer = ctypes.CDLL(str(clvet.program.parent / "libclvet_capture.so"))
    below = (ctypes.c_size_t * 3)(8, 16, 24)
    count, table = ctypes.c_uint(), ctypes.POINTER(ctypes.c_size_t)()
    code = layer.clInitLayerWithProperties(3, below, ctypes.byref(count), ctypes.byref(table), None)
    assert (code, table[: count.value]) == (0, [8, 16, 24])


def test_a_child_process_keeps_both_layers(app, cc, replay):
    other = cc("other.so", "mocks/idle_layer.c", "-shared", "-fPIC")
    ran = app("parent", env={"OPENCL_LAYERS": other})
    assert (ran.status, ran.out) == (0, "idle layer\n8\n"), ran
    assert replay() == ["twice"]


def test_a_launch_from_a_callback(app, replay):
    ran = app("callback")
    assert (ran.status, ran.out) == (0, "8\n"), ran
    assert replay() == ["twice"]


def test_a_launch_from_a_callback_that_holds_up_the_queue(app, replay, modern_device):
    ran = app("callback")
    assert (ran.status, ran.out) == (0, "8\n"), ran
    assert replay() == ["twice"]


def test_unified_memory_is_named_and_not_blamed(app, modern_device):
    ran = app("usm", "--audit", "--engine", "native")
    assert (ran.status, ran.out[:2]) == (2, "8\n"), ran
    assert "of twice: it takes an SVM or USM pointer" in ran.out, ran


def test_a_command_buffer_is_named_and_its_writes_count(app, clvet):
    ran = app("command-buffer", "--audit", "--results", "r.jsonl")
    assert (ran.status, ran.out[:3]) == (2, "16\n"), ran
    cases = [record for record in clvet.read_records("r.jsonl") if record["type"] == "case"]
    assert {case["id"]: case["status"] for case in cases} == {
        "app/twice/default": "pass",
        "app/twice-unrecorded/default": "error",
    }


def test_a_buffer_that_was_written_through_an_image(app):
    ran = app("image", "--audit")
    assert (ran.status, ran.out[:2]) == (0, "8\n"), ran
