"""Runs kernels on the virtual GPU: through clvet audit, or through PyOpenCL."""

import os
from pathlib import Path

import pytest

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
    """Audits kernels' bodies, by default in two groups of four items, and returns their cases.

    `bodies` maps names to the text of each. Whatever comes before a `---` in it goes before the
    kernel. The body starts on line 3 of kN.cl, and sees `out` (64 zeros), `in` (0 to 63), `fresh`
    (64 unwritten ints), `cells` (8 local ints), and its local, group and global ids as `t`, `g`
    and `i`. `keys` are added to the suite. All the kernels go into one suite, to share a worker.
    """

    def run(bodies, *words, launch="global: 8, local: 4", top="", keys=""):
        for number, body in enumerate(bodies.values()):
            helpers, _, code = body.rpartition("---")
            clvet.write(
                f"k{number}.cl",
                f"{top}{helpers} kernel void k(global int *out, global const int *in, "
                "global int *fresh, local int *cells)\n"
                "{ int t = get_local_id(0), g = get_group_id(0), i = get_global_id(0);"
                f"\n{code}\n}}\n".encode(),
            )
        clvet.write(
            "s.yaml",
            f"""
            format: 1
            suite: s
            source: k${{n}}.cl
            {keys}
            cases: [{{name: g, matrix: {{n: 0..{len(bodies) - 1}}}}}]
            buffers:
              out: {{type: int, count: 64, fill: zero}}
              in: {{type: int, count: 64, fill: index}}
              fresh: {{type: int, count: 64}}
            steps: [{{kernel: k, {launch}, args: [out, in, fresh, {{local: int, count: 8}}]}}]
            """,
        )
        ran = clvet.audit("s.yaml", "--engine", "virtual", "--jobs", 1, *words)
        assert ran.cases, ran
        cases = {case["id"]: case for case in ran.cases}
        return {name: cases[f"s/g/n={number}"] for number, name in enumerate(bodies)}

    return run


@pytest.fixture
def findings(audit):
    """The findings of one body."""

    def run(body, *words, **options):
        case = audit({"body": body}, *words, **options)["body"]
        assert case["status"] not in ("error", "skip"), case
        return case["findings"]

    return run


@pytest.fixture
def expect(audit):
    """Each row of the table has a body, and its verdict: the rules broken, `note`, or a status."""

    def check(table, *words, **options):
        cases = audit({name: body for name, (body, _) in table.items()}, *words, **options)
        wrong = {}
        for name, case in cases.items():
            rules = " ".join(sorted({finding["rule"] for finding in case["findings"]}))
            noted = case["status"] == "pass" and case.get("notes")
            if (rules or ("note" if noted else case["status"])) != table[name][1]:
                wrong[name] = case
        assert not wrong, "\n".join(f"{name}: {case}" for name, case in wrong.items())

    return check
