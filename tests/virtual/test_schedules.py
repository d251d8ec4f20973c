"""An audit runs a kernel whose atomics can tell under hostile schedules, and judges each run."""

import pytest

ALL = ["in-order", "reversed", "crowded", "random", "lock-step"]
SPELLING = """
#define LOAD(k) atomic_load(&words[k])
#define STORE(k, value) atomic_store(&words[k], value)
#define ADD(k, value) atomic_fetch_add(&words[k], value)
#define SWAP(k, old, value) atomic_compare_exchange_strong(&words[k], &old, value)
#define TICKET ADD(127, 1)
"""

# Each of 40 groups has one work-item, and words[0] must end as 40. Each row has a fault of a kind
# that has been reported in real kernels, and its mended twin.
KERNELS = {
    "a chain by the group's id": (
        "while (LOAD(0) != g); STORE(0, g + 1);",
        "uint mine = TICKET; while (LOAD(0) != mine); STORE(0, mine + 1);",
    ),
    "a barrier for more groups than can run": (
        "ADD(0, 1); while (LOAD(0) < 40);",
        "ADD(0, 1); ADD(1, 1); if (g < 0) while (LOAD(1) < 40);",
    ),
    "the last group by its id": (
        "ADD(1, 1); if (g == 39) STORE(0, LOAD(1));",
        "ADD(1, 1); if (TICKET == 39) STORE(0, LOAD(1));",
    ),
    "group 0 clears the sum": ("if (g == 0) STORE(0, 0); ADD(0, 1);", "STORE(1, 0); ADD(0, 1);"),
    "a load and then a store": ("STORE(0, LOAD(0) + 1);", "STORE(1, ADD(0, 1));"),
    "a swap that is tried once": (
        "uint old = LOAD(0); SWAP(0, old, old + 1);",
        "uint old = LOAD(0); while (!SWAP(0, old, old + 1));",
    ),
    "a swap that keeps its first sum": (
        "uint old = LOAD(0), sum = old + 1; while (!SWAP(0, old, sum));",
        "uint old = LOAD(0); while (!SWAP(0, old, old + 1));",
    ),
    "a slot that is read back": (
        "ADD(1, 1); uint slot = LOAD(1); if (!ADD(2 + slot, 1)) ADD(0, 1);",
        "uint slot = ADD(1, 1); if (!ADD(2 + slot, 1)) ADD(0, 1);",
    ),
    "the count before the sum": (
        "uint done = TICKET; ADD(1, 1); if (done == 39) STORE(0, LOAD(1));",
        "ADD(1, 1); uint done = TICKET; if (done == 39) STORE(0, LOAD(1));",
    ),
    "the flag before the value": (
        "uint m = TICKET; if (m) while (!LOAD(m)); uint sum = LOAD(50 + m) + 1;"
        "STORE(m + 1, 1); STORE(51 + m, sum); if (m == 39) STORE(0, sum);",
        "uint m = TICKET; if (m) while (!LOAD(m)); uint sum = LOAD(50 + m) + 1;"
        "STORE(51 + m, sum); STORE(m + 1, 1); if (m == 39) STORE(0, sum);",
    ),
    "the value read before the flag": (
        "uint m = TICKET, sum, flag; do { sum = LOAD(50 + m) + 1; flag = LOAD(m); }"
        "while (m && !flag); STORE(51 + m, sum); STORE(m + 1, 1); if (m == 39) STORE(0, sum);",
        "uint m = TICKET, sum, flag; do { flag = LOAD(m); sum = LOAD(50 + m) + 1; }"
        "while (m && !flag); STORE(51 + m, sum); STORE(m + 1, 1); if (m == 39) STORE(0, sum);",
    ),
    "a lock that is tested and then set": (
        "while (LOAD(1)); STORE(1, 1); STORE(0, LOAD(0) + 1); STORE(1, 0);",
        "while (atomic_exchange(&words[1], 1)); STORE(0, LOAD(0) + 1); STORE(1, 0);",
    ),
    "a wait that gives up": (
        "uint m = TICKET; for (int k = 0; k < 4 && LOAD(0) != m; k++); STORE(0, LOAD(0) + 1);",
        "uint m = TICKET; while (LOAD(0) != m); STORE(0, LOAD(0) + 1);",
    ),
    "a wait for a total that was overtaken": (
        "uint m = TICKET; STORE(2 + m, 1); if (m) while (LOAD(1 + m) != 1);"
        "ADD(0, 1); STORE(2 + m, 2);",
        "uint m = TICKET; STORE(2 + m, 1); if (m) while (LOAD(1 + m) == 0);"
        "ADD(0, 1); STORE(2 + m, 2);",
    ),
}


@pytest.fixture
def suite(clvet):
    def write(*bodies, launch="global: 40, local: 1"):
        for number, body in enumerate(bodies):
            clvet.write(
                f"k{number}.cl",
                f"{SPELLING}kernel void k(global atomic_uint *words)\n"
                f"{{\nint g = get_group_id(0);\n{body}\n}}\n",
            )
        return clvet.write(
            "s.yaml",
            f"""
            format: 1
            suite: s
            source: k${{n}}.cl
            options: -cl-std=CL3.0
            cases: [{{name: g, matrix: {{n: 0..{len(bodies) - 1}}}}}]
            buffers: {{words: {{type: uint, count: 128, fill: zero, scratch: true}}}}
            steps: [{{kernel: k, {launch}, args: [words]}}]
            check: [{{equals: {{output: {{buffer: words, length: 1}}, expected: [40]}}}}]
            """,
        )

    return write


def in_order(ran):
    return sorted(ran.cases, key=lambda case: int(case["id"].rpartition("=")[2]))


@pytest.mark.parametrize("seed", [1, 2])
def test_each_fault_is_found(clvet, suite, seed):
    ran = clvet.audit(suite(*(wrong for wrong, _ in KERNELS.values())), "--seed", seed)
    missed = [
        name for name, case in zip(KERNELS, in_order(ran), strict=True) if case["status"] != "fail"
    ]
    assert not missed, ran


def test_each_twin_passes_under_every_schedule(clvet, suite):
    ran = clvet.audit(suite(*(right for _, right in KERNELS.values())))
    assert ran.statuses == {"pass"}, ran
    assert all(case["schedules"] == ALL for case in ran.cases)
    assert f"{len(KERNELS)}  under hostile schedules" in ran.out


def test_work_items_of_one_group_take_turns_too(clvet, suite):
    ran = clvet.audit(suite(*KERNELS["a swap that is tried once"], launch="global: 40, local: 40"))
    assert [case["status"] for case in in_order(ran)] == ["fail", "pass"], ran


def test_neighbours_must_not_fight_over_a_spin_lock(clvet, suite):
    take, work = "!atomic_exchange(&words[1], 1)", "STORE(0, LOAD(0) + 1); STORE(1, 0);"
    wrong = [
        f"while (!{take}); {work}",
        f"for (;;) if ({take}) {{ {work} break; }}",
        "uint mine = TICKET; while (LOAD(0) != mine); STORE(0, mine + 1);",
    ]
    right = [
        f"for (bool done = false; !done;) if ({take}) {{ {work} done = true; }}",
        f"if (get_local_id(0) == 0) for (int k = 0; k < 20; k++) {{ while (!{take}); {work} }}",
        "ADD(1, 1); while (LOAD(1) < 40); ADD(1, 1); ADD(0, 1);",
        "for (int k = 1; k < 4; k++) { ADD(1, 1); while (LOAD(1) < 40 * k); } ADD(0, 1);",
    ]
    ran = clvet.audit(suite(*wrong, *right, launch="global: 40, local: 20"))
    rules = [[finding["rule"] for finding in case["findings"]] for case in in_order(ran)]
    assert rules == [["lock-step-deadlock"]] * len(wrong) + [[]] * len(right), ran
    assert ran.statuses == {"pass", "fail"}


def test_atomics_whose_order_cannot_show_run_once(clvet, suite):
    ran = clvet.audit(suite("ADD(0, 1);"))
    assert ran.status == 0, ran
    assert "schedules" not in ran.cases[0]


def test_a_deadlock_names_who_waits_for_whom(clvet, suite):
    ran = clvet.audit(suite("if (g) while (!LOAD(g));\nSTORE(g + 1, 1); ADD(0, 1);"))
    assert ran.kinds == {"deadlock"}, ran
    assert "start last first" in ran.findings[0]["message"]
    assert "of group (32,0,0) waits for it" in ran.out
    assert "of group (31,0,0) would change it, but cannot start" in ran.out


def test_the_seed_decides_the_schedule(clvet, suite):
    path = suite(KERNELS["a swap that is tried once"][0])
    details = [clvet.audit(path, "--seed", seed).findings[0]["detail"] for seed in range(1, 5)]
    assert len(set(details)) > 1

    ran = clvet.audit(path, "--seed", 3)
    assert "take turns at random" in ran.findings[0]["message"]
    again = clvet.recorded(*ran.cases[0]["rerun"].split()[1:])
    assert again.findings == ran.findings


# ---- The same bits under every schedule ----

SUMS = """
kernel void by_atomics(global const T *in, global ATOMIC *sum)
{
    atomic_fetch_add(sum, in[get_global_id(0)]);
}

kernel void in_turn(global const T *in, global ATOMIC *sum)
{
    for (size_t i = 0; get_global_id(0) == 0 && i < get_global_size(0); i++)
        atomic_fetch_add(sum, in[i]);
}
"""
SUM_SUITE = """
format: 1
suite: s
source: k.cl
options: -cl-std=CL3.0 -DT=$type -DATOMIC=atomic_$type
cases: [{name: g, matrix: {kernel: [by_atomics, in_turn], type: [float, uint]}}]
buffers:
  in: {type: $type, count: 512, fill: {from: 1, to: 1000}}
  sum: {type: $type, count: 1, fill: zero}
steps: [{kernel: $kernel, global: 512, local: 16, args: [in, sum]}]
check: [{reduce: {op: sum, input: in, result: sum}}, {reproducible: sum}]
"""


def test_a_sum_by_float_atomics_is_not_reproducible(clvet):
    clvet.write("k.cl", SUMS)
    ran = clvet.audit(clvet.write("s.yaml", SUM_SUITE))
    wrong = {case["id"]: case for case in ran.cases if case["status"] != "pass"}
    assert list(wrong) == ["s/g/kernel=by_atomics,type=float"], ran
    assert [finding["rule"] for finding in ran.findings] == ["unreproducible"]


# ---- Other commands ----


def test_mutate_weakens_orders_and_scopes(clvet):
    clvet.write(
        "k.cl",
        """
        kernel void k(global atomic_uint *words, global uint *cell, global uint *out)
        {
            if (atomic_fetch_add_explicit(&words[0], 1, memory_order_relaxed) == 0) {
                *cell = 7;
                atomic_store_explicit(&words[1], 1, memory_order_release, memory_scope_device);
            } else {
                while (!atomic_load(&words[1]));
                *out = *cell;
            }
        }
        """,
    )
    clvet.write(
        "s.yaml",
        """
        format: 1
        suite: s
        source: k.cl
        options: -cl-std=CL3.0
        buffers:
          words: {type: uint, count: 2, fill: zero, scratch: true}
          cell: {type: uint, count: 1}
          out: {type: uint, count: 1}
        steps: [{kernel: k, global: 2, local: 1, args: [words, cell, out]}]
        check: [{equals: {output: out, expected: [7]}}]
        """,
    )
    ran = clvet.recorded("mutate", "s.yaml", "--operator", "ordering")
    mutants = [record for record in ran.records if record["type"] == "mutant"]
    assert [mutant["status"] for mutant in mutants] == ["killed"] * 3, ran


@pytest.mark.slow
def test_a_real_device_shakes_the_groups_of_a_kernel_with_a_collective(clvet, suite, modern_device):
    scan = "uint one = work_group_scan_inclusive_add(1);"
    right = f"{scan} if (one != get_local_id(0) + 1) return; ADD(0, 1);"
    wrong = f"{scan} if (g == 0 && one == 1) STORE(0, 0); ADD(0, 1);"
    path = suite(right, wrong, launch="global: 40, local: 4")
    one_thread = {"CL_CONFIG_CPU_TBB_NUM_WORKERS": "1", "DPCPP_CPU_NUM_CUS": "1"}
    passing, failing = in_order(clvet.run(path, "--shake", env=one_thread))
    assert passing["status"] == "pass"
    assert "only the groups are shaken" in passing["notes"][0]
    assert failing["status"] == "fail"
