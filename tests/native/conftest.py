import pytest


@pytest.fixture
def audit(clvet):
    """Audits a kernel's body natively, in two groups of four items.

    All the kernels of a table go into one suite, so that they share a worker and its canary.
    """

    def run(bodies, *words, launch="global: 8, local: 4", top="", keys=""):
        for number, body in enumerate(bodies.values()):
            helpers, _, code = body.rpartition("---")
            clvet.write(
                f"k{number}.cl",
                f"{top}{helpers} kernel void k(global int *out, "
                "global const int *in, local int *cells)\n"
                f"{{ int t = get_local_id(0), g = get_group_id(0), i = get_global_id(0);"
                f"\n{code}\n}}\n",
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
            steps: [{{kernel: k, {launch}, args: [out, in, {{local: int, count: 8}}]}}]
            """,
        )
        ran = clvet.audit("s.yaml", "--engine", "native", "--timeout", 30, *words)
        assert ran.cases, ran
        cases = {case["id"]: case for case in ran.cases}
        return {name: cases[f"s/g/n={number}"] for number, name in enumerate(bodies)}

    return run


@pytest.fixture
def expect(audit):
    """Each row of the table has a body, and its verdict: the kinds found, `note`, or a status."""

    def check(table, **options):
        cases = audit({name: body for name, (body, _) in table.items()}, **options)
        wrong = {}
        for name, case in cases.items():
            found = {finding["kind"] for finding in case["findings"]}
            # A read that races may well come before the write.
            kinds = " ".join(sorted(found - {"uninitialized"} if "data-race" in found else found))
            noted = case["status"] == "pass" and case.get("notes")
            if (kinds or ("note" if noted else case["status"])) != table[name][1]:
                wrong[name] = case
        assert not wrong, "\n".join(f"{name}: {case}" for name, case in wrong.items())

    return check
