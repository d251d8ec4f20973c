"""A right kernel is never blamed, nor is any kernel for the faults of the host or the simulator."""

import resource
import shutil

import pytest

OUT = "out: {type: uint, count: n}"
CHECK = "equals: {output: out, expected: index}"
COUNT = "kernel void count(global uint *out) { out[get_global_id(0)] = VALUE; }\n"


@pytest.mark.parametrize("command", ["run", "audit"])
@pytest.mark.parametrize(("z", "status"), [(3, "pass"), (4, "fail")])
def test_the_padding_of_3_vectors_is_not_judged(clvet, suite, command, z, status):
    path = suite(
        ("[4]", "[2]"),
        ("type: uint", "type: int3"),
        ("expected: index", "expected: [1, 2, 3, 77, 1, 2, 3, 77]"),
        kernel="kernel void count(global int3 *out)\n"
        f"{{ out[get_global_id(0)] = (int3)(1, 2, {z}); }}",
    )
    assert clvet.recorded(command, path).statuses == {status}


def sum_of_tiny(clvet, suite, values, result, *words):
    buffers = f"in: {{type: float, fill: {values}}}\n  out: {{type: float, count: 1}}"
    path = suite(
        (OUT, buffers),
        ("global: n", "global: 1"),
        (CHECK, "reduce: {op: sum, input: in, result: out}"),
        kernel=f"kernel void count(global float *out) {{ *out = {result}; }}\n",
    )
    return clvet.run(path, *words).statuses


def test_denormals_may_be_flushed_only_where_the_build_allows_it(clvet, suite):
    values, flushed = "[0x1p-120, 0x1p-130]", "0x1p-120f"
    flush = ("--build-options", "-cl-denorms-are-zero")
    assert sum_of_tiny(clvet, suite, values, flushed) == {"fail"}
    assert sum_of_tiny(clvet, suite, values, flushed, *flush) == {"pass"}
    assert sum_of_tiny(clvet, suite, values, "0x1p-121f", *flush) == {"fail"}


def test_products_may_underflow(clvet, suite):
    buffers = (
        "in: {type: float, fill: [0x1p-70, 0x1.8p-76, 0x1.8p-76]}\n  out: {type: float, count: 1}"
    )
    path = suite(
        (OUT, buffers),
        ("global: n, args: [out]", "global: 1, args: [in, out]"),
        (CHECK, "reduce: {op: sum, input: in, times: in, result: out}"),
        kernel="kernel void count(global float *in, global float *out)\n"
        "{ *out = 0; for (int i = 0; i < 3; i++) *out += in[i] * in[i]; }\n",
    )
    assert clvet.run(path).statuses == {"pass"}


@pytest.mark.oclgrind
@pytest.mark.parametrize(
    "attribute", ["reqd_work_group_size(2, 2, 1)", "__reqd_work_group_size__ (2, 2, 1)"]
)
@pytest.mark.usefixtures("under_oclgrind")
def test_every_id_function_in_a_group_that_is_launched_as_a_row(clvet, suite, attribute):
    path = suite(
        ("[4]", "[16]"),
        ("global: n,", "global: [4, 4], local: [2, 2], offset: [3, 5],"),
        ("source: k.cl", "source: k.cl\noptions: -cl-std=CL2.0"),
        kernel=f"""
        __attribute__(({attribute})) kernel void count(global uint *out)
        {{
            size_t x = get_global_id(0) - 3, y = get_global_id(1) - get_global_offset(1);
            bool right = get_enqueued_local_size(1) == 2 && get_local_size(0) == 2 &&
                         get_local_linear_id() == y % 2 * 2 + x % 2 && get_local_id(1) == y % 2 &&
                         get_group_id(1) == y / 2 && get_global_size(0) == 4 &&
                         get_num_groups(0) == 2 && get_global_offset(0) == 3 && get_work_dim() == 2;
            out[get_global_linear_id()] = right ? y * 4 + x : 99;
        }}
        """,
    )
    assert clvet.audit(path).statuses == {"pass"}


SELF_INCLUDING = {
    "two passes": '#ifndef AGAIN\n#define AGAIN\n#define VALUE get_global_id(0)\n#include "k.cl"\n'
    f"#else\n{COUNT}#endif\n",
    "guarded": '#ifndef K\n#define K\n#include "k.cl"\n'
    f"#define VALUE get_global_id(0)\n{COUNT}#endif\n",
    "three passes": '#if !defined A\n#define A\n#include "k.cl"\n#elif !defined VALUE\n'
    f'#define VALUE get_global_id(0)\n#include "k.cl"\n#else\n{COUNT}#endif\n',
}


@pytest.mark.parametrize("name", SELF_INCLUDING)
def test_a_file_may_include_itself(clvet, suite, name):
    assert clvet.run(suite(kernel=SELF_INCLUDING[name])).statuses == {"pass"}


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
def test_a_crash_of_oclgrind_is_an_error(clvet, suite, failing_driver):
    """This Oclgrind has the mock in front of it, which aborts after a launch of 13 items."""
    worker = f'LD_PRELOAD={failing_driver["LD_PRELOAD"]}:$LD_PRELOAD exec "$@"'
    real = shutil.which("oclgrind")
    script = f'#!/bin/bash\nexec {real} "${{@:1:$#-2}}" sh -c \'{worker}\' sh "${{@: -2}}"\n'
    (clvet.folder / clvet.write("bin/oclgrind", script)).chmod(0o755)
    crashing = {"PATH": f"{clvet.folder}/bin:{clvet.env['PATH']}", "FAULT_CRASHES": "1"}

    ran = clvet.audit(suite(("[4]", "[4, 13]")), "--jobs", 1, env=crashing)
    cases = {case["id"]: case for case in ran.cases}
    assert (ran.status, ran.findings, cases["s/g/n=4"]["status"]) == (2, [], "pass"), ran
    assert "Oclgrind itself was killed by signal 6" in cases["s/g/n=13"]["reason"]


def test_what_a_kernel_prints_does_not_excuse_its_crash(clvet, suite, failing_driver):
    kernel = COUNT.replace("VALUE;", 'get_global_id(0); printf("out of memory\\n");')
    path = suite(("[4]", "[13]"), kernel=kernel)
    ran = clvet.run(path, env={**failing_driver, "FAULT_CRASHES": "1"})
    assert (ran.status, ran.statuses) == (1, {"crash"}), ran
    assert "out of memory" in ran.cases[0]["output"]


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
def test_constant_memory_past_the_limit_is_no_finding(clvet, suite):
    path = suite(
        (OUT, OUT + "\n  table: {type: uint, count: 16385, fill: index}"),
        ("args: [out]", "args: [table, out]"),
        kernel="kernel void count(constant uint *table, global uint *out)\n"
        "{ out[get_global_id(0)] = table[get_global_id(0)]; }\n",
    )
    ran = clvet.audit(path, "--case", "s/g/n=4")
    assert (ran.statuses, "constant memory" in ran.out) == ({"error"}, True)


@pytest.mark.oclgrind
@pytest.mark.usefixtures("under_oclgrind")
def test_a_kernel_is_not_charged_for_the_local_memory_of_another(clvet, suite):
    body = "(global uint *out) { local uint t[5000]; int i = get_global_id(0); out[i] = t[i] = i; }"
    source = f"kernel void count{body}\nkernel void count_more{body}\n"
    assert clvet.audit(suite(kernel=source)).statuses == {"pass"}


def test_a_host_out_of_room_is_an_error_that_resume_retries(clvet, suite):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    uncached = {"POCL_KERNEL_CACHE": "0"}
    ran = clvet.run(suite(), env=uncached, preexec_fn=limit_files)
    assert (ran.status, ran.statuses, ran.findings) == (2, {"error"}, [])
    resumed = clvet.run("s.yaml", "--resume", env=uncached)
    assert (resumed.status, [case["status"] for case in resumed.cases]) == (0, ["pass"])


def test_compiling_at_the_first_launch_is_not_charged_to_the_timeout(clvet, suite):
    """PoCL runs its linker at each compilation, and this one takes longer than the timeout."""
    linker = clvet.folder / clvet.write("bin/ld", '#!/bin/sh\nsleep 3\nexec /usr/bin/ld "$@"\n')
    linker.chmod(0o755)
    slow = {
        "POCL_WORK_GROUP_SPECIALIZATION": "1",
        "POCL_CACHE_DIR": str(clvet.folder / "cache"),
        "COMPILER_PATH": str(linker.parent),
    }
    assert clvet.run(suite(), "--timeout", 2, env=slow).statuses == {"pass"}
