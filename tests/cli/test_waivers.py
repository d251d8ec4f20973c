import json

import pytest

ZEROS = "kernel void count(global uint *out) { out[get_global_id(0)] = 0; }\n"


@pytest.fixture
def failing(suite):
    """n=1 passes, and n=2 has a mismatch."""
    return suite(("[4]", "[1, 2]"), kernel=ZEROS)


def statuses(clvet, path, waiver, **options):
    clvet.write("w.yaml", f"- {{reason: known, {waiver}}}\n")
    ran = clvet.run(path, "--waivers", "w.yaml", "--jobs", 1, **options)
    return ran.status, [case["status"] for case in ran.cases]


@pytest.mark.parametrize(
    ("waiver", "expected"),
    [
        ("case: '*n=2'", (0, ["pass", "xfail"])),
        ("case: ['*n=7', s/g/n=2], kind: [crash, mismatch]", (0, ["pass", "xfail"])),
        ("case: '*n=2', kind: crash", (1, ["pass", "fail"])),
        ("case: '*n=2', device: no such", (1, ["pass", "fail"])),
        ("case: '*n=2', device: '*'", (1, ["pass", "fail"])),
        ("case: '*n=2', at: count", (1, ["pass", "fail"])),
        ("case: '*n=2', driver: '0.0'", (1, ["pass", "fail"])),
        ("case: '*'", (1, ["xpass", "xfail"])),
        ("case: '*', flaky: true", (0, ["pass", "xfail"])),
        ("case: '*n=1', kind: data-race", (1, ["pass", "fail"])),
    ],
)
def test_matching(clvet, failing, waiver, expected):
    assert statuses(clvet, failing, waiver) == expected


def test_device_and_driver(clvet, failing):
    [device] = json.loads(clvet("devices", "--json", "--device", "cpu").out)
    name, version = device["platform"].upper()[2:9], device["driver"].split(".")[0]
    assert statuses(clvet, failing, f"case: '*2', device: {name}, driver: '{version}'")[0] == 0
    assert statuses(clvet, failing, f"case: '*2', driver: '{version}.*'")[0] == 0


def test_every_finding_must_be_waived(clvet, suite):
    path = suite(kernel="kernel void count(global uint *out) { out[4] = 0; }\n")
    assert statuses(clvet, path, "case: '*', kind: mismatch") == (1, ["fail"])
    assert statuses(clvet, path, "case: '*', kind: [mismatch, out-of-bounds]") == (0, ["xfail"])


def test_an_error_cannot_be_waived(clvet, suite):
    assert statuses(clvet, suite(("kernel: count", "kernel: gone")), "case: '*'") == (2, ["error"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- {case: x}", "w.yaml:1:3: missing key 'reason'"),
        ("- {case: x, reason: ' '}", "needs a reason"),
        ("- {case: x, reason: y, kind: mismach}", "did you mean 'mismatch'?"),
        ("- {case: x, reason: y, drivr: z}", "did you mean 'driver'?"),
        ("case: x", "expected a list"),
        ("- {case: x, reason: y, device: ''}", "'device' is blank"),
        ("- {case: x, reason: y, at: []}", "'at' is empty"),
        ("- {case: x, reason: y, at: [k.cl:1, ' ']}", "'at' is blank"),
    ],
)
def test_mistakes(clvet, failing, text, cause):
    ran = clvet("run", failing, "--waivers", clvet.write("w.yaml", text))
    assert ran.status == 2
    assert cause in ran.err


def test_a_written_list_waives_just_what_failed(clvet, suite):
    odd = ("{n: [4]}", "{n: [1, 2], word: ['a: \"b\" #c [d]', 'e*']}")
    path = suite(odd, kernel=ZEROS)
    assert clvet.run(path).status == 1
    written = clvet("waivers", "results.jsonl")
    assert written.status == 0

    ran = clvet.run(path, "--waivers", clvet.write("w.yaml", written.out))
    assert (ran.status, ran.records[-1]["totals"]) == (0, {"pass": 2, "xfail": 2})
    assert clvet.run(suite(odd), "--waivers", "w.yaml").statuses == {"pass", "xpass"}


def test_the_built_in_list_is_sound(clvet, suite):
    ran = clvet.run(suite(), "--waivers", "known")
    assert ran.status == 0
    assert ran.records[0]["settings"]["waivers"]


TWO_RACES = """\
kernel void count(global uint *out) {
    local uint a, b;
    size_t i = get_global_id(0);
    a = i; // on purpose
    if (SECOND) b = i;
    out[i] = i;
}
"""


def audit_with(clvet, second, waivers):
    return clvet.audit("s.yaml", "--build-options", f"-DSECOND={second}", "--waivers", waivers)


@pytest.mark.parametrize("at", ["k.cl:4", "on purpose", "[k.cl:9, ./k.cl:4]"])
def test_at_waives_one_race_and_not_the_next(clvet, suite, at):
    suite(("global: n,", "global: n, local: 2,"), kernel=TWO_RACES)
    clvet.write("w.yaml", f"- case: '*'\n  reason: known\n  at: {at}\n")
    assert audit_with(clvet, 0, "w.yaml").statuses == {"xfail"}
    assert audit_with(clvet, 1, "w.yaml").statuses == {"fail"}


def test_a_written_waiver_names_its_lines(clvet, suite):
    suite(("global: n,", "global: n, local: 2,"), kernel=TWO_RACES)
    clvet.audit("s.yaml", "--build-options", "-DSECOND=0")
    clvet.write("w.yaml", clvet("waivers", "results.jsonl").out)
    assert audit_with(clvet, 0, "w.yaml").statuses == {"xfail"}
    assert audit_with(clvet, 1, "w.yaml").statuses == {"fail"}


def test_a_waived_finding_does_not_hide_an_abort(clvet, suite):
    step = "  - {kernel: count, global: n, args: [out]}\n"
    steps = step.replace("n,", "n, local: 2,") + "  - {kernel: stop, global: 1}\n"
    suite((step, steps), kernel=TWO_RACES + 'kernel void stop() { __asm__("nop"); }\n')
    clvet.write("w.yaml", "- {case: '*', reason: known}\n")
    ran = audit_with(clvet, 0, "w.yaml")
    assert (ran.status, ran.statuses, ran.kinds) == (2, {"error"}, {"data-race"})
