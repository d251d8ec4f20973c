"""A right kernel that is too large for a device is skipped, however the driver shows that."""

import pytest

ARRAYS = """\
typedef struct { int key; char tag; } Cell;
#define SHARED __local
#define USE(array) array[i * 4099 % CELLS].key = i; barrier(CLK_LOCAL_MEM_FENCE)
kernel void count(global uint *out, local int *given) {
    SHARED Cell first[CELLS], second[CELLS];
    size_t i = get_global_id(0);
    USE(first); USE(second);
    out[i] = (first[i * 4099 % CELLS].key + second[i * 4099 % CELLS].key) / 2;
}
kernel void count_more(global uint *out) {
    local uint huge[1 << 26];
    huge[*out] = 1; *out = huge[out[1]];
}
"""


def with_arrays(suite, eighths, given_eighths):
    """Each of the two arrays has so many eighths of the device's local memory."""
    options = f"options: -DCELLS=${{device.local_memory / 64 * {eighths}}}\nbuffers:"
    given = f"[out, {{local: uchar, count: 4 + device.local_memory / 8 * {given_eighths}}}]"
    return suite(("buffers:", options), ("[out]", given), kernel=ARRAYS)


@pytest.mark.parametrize(
    ("eighths", "given_eighths", "status"), [(3, 0, "pass"), (5, 0, "skip"), (3, 3, "skip")]
)
def test_local_arrays_that_the_driver_does_not_count(
    clvet, suite, small_device, eighths, given_eighths, status
):
    name = with_arrays(suite, eighths, given_eighths)
    ran = clvet.run(name, env={**small_device, "HABIT": "silent"})
    assert ran.statuses == {status}, ran
    assert status == "pass" or "bytes of local memory" in ran.out


def test_that_driver_needs_no_clang(clvet, suite, small_device):
    env = {**small_device, "HABIT": "silent", "CLVET_CLANG": "no-such-clang"}
    assert clvet.run(with_arrays(suite, 1, 0), env=env).status == 0


@pytest.mark.parametrize(
    ("log", "status"),
    [
        ("ptxas error   : Entry function 'k' uses too much shared data (0x10000 bytes)", "skip"),
        ("ptxas error   : File uses too much global constant data (0x20000 bytes)", "skip"),
        ("error: local memory (131072) exceeds limit (65536) in function 'k'", "skip"),
        ("ptxas error   : Unresolved extern function 'f'", "fail"),
    ],
)
def test_a_compiler_that_refuses_the_size(clvet, suite, small_device, log, status):
    ran = clvet.run(suite(), env={**small_device, "HABIT": log})
    assert ran.statuses == {status}, ran


@pytest.mark.parametrize(("local", "status"), [(16, "skip"), (32, "fail")])
def test_a_required_group_past_the_kernels_own_limit(clvet, suite, small_device, local, status):
    kernel = """__attribute__((reqd_work_group_size(16, 1, 1)))
        kernel void count(global uint *out) { out[get_global_id(0)] = get_global_id(0); }"""
    name = suite(("[4]", "[32]"), ("global: n", f"global: n, local: {local}"), kernel=kernel)
    assert clvet.run(name, env={**small_device, "HABIT": "narrow"}).statuses == {status}


@pytest.mark.usefixtures("modern_device")
def test_a_device_need_not_have_sub_groups_of_16(clvet, small_device):
    cases = ("--case", "*partial-sub-group/function=size*")
    assert clvet.run("driver-collectives", *cases).statuses == {"pass"}
    ran = clvet.run("driver-collectives", *cases, env={**small_device, "HABIT": "wide"})
    assert ran.statuses == {"skip"}
    assert "no sub-groups of 16" in ran.out


@pytest.mark.usefixtures("modern_device")
def test_a_device_that_does_not_list_its_widths_is_asked_about_the_launch(
    clvet, suite, small_device
):
    def run(width):
        kernel = f"""
            __attribute__((intel_reqd_sub_group_size(8))) kernel void count(global uint *out)
            {{
                out[get_global_id(0)] = get_sub_group_id() * {width} + get_sub_group_local_id();
            }}"""
        keys = f"options: -cl-std=CL2.0\nsub-group-sizes: [{width}]\ncases:"
        changes = ("[4]", "[32]"), ("global: n", "global: n, local: n"), ("cases:", keys)
        env = {**small_device, "HABIT": "unlisted"}
        [case] = clvet.run(suite(*changes, kernel=kernel), env=env).cases
        return case

    fitting, other = run(8), run(16)
    assert (fitting["status"], fitting.get("notes")) == ("pass", None)
    assert (other["status"], "sub-groups of 8" in other["reason"]) == ("skip", True)
