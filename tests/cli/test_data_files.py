"""A file that is plainly no raw elements is never read as such."""

import bz2
import gzip
import io
import lzma
import pickle

import numpy as np
import pytest

INDICES = np.arange(4, dtype="u4")


def saved(save, array=INDICES):
    file = io.BytesIO()
    save(file, array)
    return file.getvalue()


def whole_elements(content):
    return content + b"\n" * (-len(content) % 4)


def with_input(suite, name):
    changes = [("count: n}", f"fill: {{file: {name}}}}}"), ("n, args", "1, args")]
    return suite(*changes, ("output: out,", "output: {buffer: out, length: 1},"))


CONTAINERS = {
    "z.npz": (saved(np.savez), ".npz"),
    "Z.NPZ": (saved(np.savez_compressed), ".npz"),
    "zip.bin": (saved(np.savez), ".npz"),
    "zip.npy": (saved(np.savez), ".npz"),
    "a.npy.gz": (gzip.compress(saved(np.save)), "gzip"),
    "gzip.bin": (gzip.compress(INDICES.tobytes()), "gzip"),
    "bzip.bin": (bz2.compress(INDICES.tobytes()), "bzip2"),
    "xz.bin": (lzma.compress(INDICES.tobytes()), "xz"),
    "pickled.bin": (pickle.dumps(INDICES, 4), "pickle"),
    "a.csv": (b"0,1,2,3\n", "text"),
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_a_container_is_refused(clvet, suite, name):
    content, what = CONTAINERS[name]
    ran = clvet("run", with_input(suite, clvet.write(name, whole_elements(content))))
    assert (ran.status, what in ran.err, "not raw" in ran.err) == (2, True, True), ran


@pytest.mark.parametrize("name", ["a.raw", "data/0123456789abcdef.bin"])
def test_a_buffer_may_still_hold_an_archive(clvet, suite, name):
    clvet.write(name, whole_elements(saved(np.savez)))
    assert clvet.run(with_input(suite, name)).status == 0


@pytest.mark.parametrize("name", ["A.NPY", "a.bin", "a.npy.bak", "a.npz", "a"])
def test_a_npy_file_is_known_under_any_name(clvet, suite, name):
    path = suite(("expected: index", f"expected: {{file: {name}}}"))
    clvet.write(name, saved(np.save))
    assert clvet.run(path).status == 0
    clvet.write(name, saved(np.save, INDICES + 1))
    assert clvet.run(path).status == 1


@pytest.mark.parametrize(("ignored", "status"), [(2, 0), (1, 1)])
def test_a_mask_may_be_of_bools(clvet, suite, ignored, status):
    np.save(clvet.folder / "mask.npy", np.arange(4) == ignored)
    path = suite(("expected: index", "expected: [0, 1, 9, 3], ignore: {file: mask.npy}"))
    assert clvet.run(path).status == status


def test_bools_are_no_wider_elements(clvet, suite):
    np.save(clvet.folder / "a.npy", np.ones(4, dtype=bool))
    ran = clvet("run", with_input(suite, "a.npy"))
    assert (ran.status, "holds bool, not uint" in ran.err) == (2, True), ran
