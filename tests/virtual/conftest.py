"""Runs kernels on the virtual GPU: through clvet audit, or through PyOpenCL."""

import os
from functools import partial
from pathlib import Path

import pytest
from kernel_bodies import audit_bodies, expect_verdicts

ROOT = Path(__file__).resolve().parents[2]
DRIVER = Path(os.environ.get("CLVET", ROOT / "build" / "clvet")).resolve().parent / (
    "libclvet_virtual.so"
)


@pytest.fixture(scope="session")
def context():
    """A PyOpenCL context on the virtual GPU."""
    # The loader reads these at the first OpenCL call, and the tests' children must not see them.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OCL_ICD_VENDORS", str(DRIVER))
        patch.setenv("OCL_ICD_FILENAMES", str(DRIVER))
        patch.setenv("PYOPENCL_NO_CACHE", "1")
        import pyopencl

        (device,) = pyopencl.get_platforms()[0].get_devices()
    assert device.name == "clvet virtual GPU"
    return pyopencl.Context([device])


@pytest.fixture
def audit(clvet):
    """Audits kernels' bodies on the virtual GPU."""

    def run(bodies, *words, **options):
        return audit_bodies(clvet, bodies, "--engine", "virtual", *words, **options)

    return run


@pytest.fixture
def findings(audit):
    """The findings of one body."""

    def run(body, *words, **options):
        case = audit({"body": body}, *words, **options)["body"]
        assert case["status"] not in ("error", "skip"), case
        return case["findings"]

    return run


def rules_of(findings):
    return {finding["rule"] for finding in findings}


@pytest.fixture
def expect(audit):
    """Checks a table whose verdicts name the rules broken."""
    return partial(expect_verdicts, audit, rules_of)
