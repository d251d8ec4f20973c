"""Audits tables of small kernels, for the tests of the engines."""


def audit_bodies(clvet, bodies, *words, launch="global: 8, local: 4", top="", keys=""):
    """Audits kernels' bodies, by default in two groups of four items, and returns their cases.

    `bodies` maps names to the text of each. Whatever comes before a `---` in it goes before the
    kernel. The body starts on line 3 of kN.cl, and sees `out` (64 zeros), `in` (0 to 63), `fresh`
    (64 unwritten ints), `cells` (8 local ints), and its local, group and global ids as `t`, `g`
    and `i`. `keys` are added to the suite. All the kernels go into one suite, to share a worker.
    """
    for number, body in enumerate(bodies.values()):
        helpers, _, code = body.rpartition("---")
        clvet.write(
            f"k{number}.cl",
            f"{top}{helpers} kernel void k(global int *out, global const int *in, "
            "global int *fresh, local int *cells)\n"
            "{ int t = get_local_id(0), g = get_group_id(0), i = get_global_id(0);"
            f"\n{code}\n}}\n".encode(),
        )
    keys = keys.replace("\n", "\n" + " " * 8)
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
    ran = clvet.audit("s.yaml", "--jobs", 1, *words)
    assert ran.cases, ran
    cases = {case["id"]: case for case in ran.cases}
    return {name: cases[f"s/g/n={number}"] for number, name in enumerate(bodies)}


def expect_verdicts(audit, name_faults, table, *words, **options):
    """Each row of the table has a body, and its verdict: its faults, `note`, or a status.

    `audit` takes the bodies, and `name_faults` makes a set of names from a case's findings.
    """
    cases = audit({name: body for name, (body, _) in table.items()}, *words, **options)
    wrong = []
    for name, case in cases.items():
        faults = " ".join(sorted(name_faults(case["findings"])))
        noted = case["status"] == "pass" and case.get("notes")
        if (faults or ("note" if noted else case["status"])) != table[name][1]:
            wrong.append(f"{name}: {case}")
    assert not wrong, "\n".join(wrong)
