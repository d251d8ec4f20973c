"""The built-in functions through which work-items deal with each other, against NumPy."""

import numpy as np
import pytest
from lanewise import TYPES, assert_same, draw, evaluate, launch

WIDTH = 32  # of a sub-group
GROUP = 72  # so that the last sub-group is a smaller one
LANE = "#define lane get_sub_group_local_id()\n"
INDEX = np.arange(2 * GROUP)
LANES = INDEX % GROUP % WIDTH
GROUPS = INDEX // GROUP
SUB_GROUPS = INDEX - LANES


def among(teams, function, x):
    """Applies a function to the values of each team. Those of team -1 are not at the call."""
    result = np.zeros_like(x)
    for team in set(teams) - {-1}:
        result[teams == team] = function(x[teams == team])
    return result


@pytest.mark.parametrize("name", ["uchar", "int", "ulong", "half", "float"])
def test_reductions_and_scans(context, name):
    dtype = TYPES[name]
    if np.issubdtype(dtype, np.integer):
        x = draw(name, len(INDEX), 0)
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        others = {"mul": (np.multiply, 1), "and": (np.bitwise_and, ~dtype(0))}
        others |= {"or": (np.bitwise_or, 0), "xor": (np.bitwise_xor, 0)}
    else:
        x = np.random.default_rng(0).integers(-9, 9, len(INDEX)).astype(dtype)
        least, most, others = -np.inf, np.inf, {}
    basic = {"add": (np.add, 0), "min": (np.minimum, most), "max": (np.maximum, least)}

    wanted = {}
    for operation, (ufunc, identity) in (basic | others).items():
        modes = {
            "reduce": lambda v, f=ufunc: f.reduce(v, dtype=dtype),
            "scan_inclusive": lambda v, f=ufunc: f.accumulate(v, dtype=dtype),
            "scan_exclusive": lambda v, f=ufunc, first=identity: np.append(
                dtype(first), f.accumulate(v, dtype=dtype)[:-1]
            ),
        }
        scopes = {"i % 3 == 0 ? 0 : sub_group_non_uniform": np.where(INDEX % 3, SUB_GROUPS, -1)}
        if operation in basic:
            scopes["sub_group"] = SUB_GROUPS
            if name != "uchar":
                scopes["work_group"] = GROUPS
        for scope, teams in scopes.items():
            for mode, function in modes.items():
                wanted[f"{scope}_{mode}_{operation}(x)"] = among(teams, function, x)
        clustered = f"sub_group_clustered_reduce_{operation}(x, 4)"
        wanted[clustered] = among(INDEX // 4, modes["reduce"], x)

    got = evaluate(context, dict.fromkeys(wanted, name), group=GROUP, x=x)
    for text, values in wanted.items():
        assert_same(got[text], values, text)


def test_shuffles_and_broadcasts(context):
    x = draw("int", 2 * WIDTH, 0)
    i = np.arange(len(x))
    lane, first = i % WIDTH, i - i % WIDTH
    wanted = {
        "work_group_broadcast(x, 40)": x[0 * i + 40],
        "work_group_broadcast(x, 40, 0, 0)": x[0 * i + 40],
        "sub_group_broadcast((int3)(0, 0, x), 5).z": x[first + 5],
        "lane > 2 ? sub_group_broadcast_first(x) : x": x[first + np.minimum(lane, 3)],
        "lane > 2 ? sub_group_non_uniform_broadcast(x, 7) : x": x[np.where(lane > 2, first + 7, i)],
        "sub_group_shuffle(x, 31 - lane)": x[first + 31 - lane],
        "sub_group_shuffle_xor(x, 5)": x[i ^ 5],
        "select(x, sub_group_shuffle_up(x, 3), lane >= 3)": x[np.where(lane >= 3, i - 3, i)],
        "select(x, sub_group_shuffle_down(x, 3), lane < 29)": x[np.where(lane < 29, i + 3, i)],
        "sub_group_rotate(x, -3)": x[first + (lane - 3) % WIDTH],
        "sub_group_clustered_rotate(x, 3, 8)": x[i - i % 8 + (i + 3) % 8],
        "intel_sub_group_shuffle((int16)x, lane / 2).sf": x[first + lane // 2],
        "intel_sub_group_shuffle_down(x, ~x, 3)": x[first + (lane + 3) % 32] ^ -1 * (lane >= 29),
        "intel_sub_group_shuffle_up(~x, x, 3)": x[first + (lane - 3) % 32] ^ -1 * (lane < 3),
    }
    got = evaluate(context, dict.fromkeys(wanted, "int"), group=len(x), top=LANE, x=x)
    for text, values in wanted.items():
        assert_same(got[text], values, text)


def test_votes_and_ballots(context):
    x = np.random.default_rng(1).integers(0, 2, len(INDEX)) * 6
    x[:WIDTH] = 6
    own = 1 << LANES
    ballots = among(SUB_GROUPS, np.sum, own * (x != 0))
    odd = np.where(LANES % 2, SUB_GROUPS, -1)
    ballot = "(sub_group_ballot(x))"
    wanted = {
        "work_group_any(i == 3)": GROUPS == 0,
        "work_group_all(i != 3)": GROUPS == 1,
        "sub_group_all(x)": among(SUB_GROUPS, np.all, x),
        "lane % 2 && sub_group_non_uniform_any(i == 3 || i == 40)": odd == 0,
        "lane % 2 && sub_group_elect()": LANES == 1,
        "sub_group_non_uniform_all_equal(x)": among(SUB_GROUPS, lambda v: len(set(v)) == 1, x),
        "sub_group_non_uniform_reduce_logical_xor(x)": among(SUB_GROUPS, np.sum, x // 6) % 2,
        f"{ballot}.x": ballots,
        f"sub_group_inverse_ballot{ballot}": x != 0,
        f"sub_group_ballot_bit_extract({ballot}, 2)": ballots >> 2 & 1,
        f"sub_group_ballot_bit_count{ballot}": among(SUB_GROUPS, np.sum, x // 6),
        f"sub_group_ballot_inclusive_scan{ballot}": among(SUB_GROUPS, np.cumsum, x // 6),
        f"sub_group_ballot_exclusive_scan{ballot}": among(SUB_GROUPS, np.cumsum, x // 6) - x // 6,
        f"sub_group_ballot_find_lsb{ballot}": among(SUB_GROUPS, lambda v: v.nonzero()[0][0], x),
        f"sub_group_ballot_find_msb{ballot}": among(SUB_GROUPS, lambda v: v.nonzero()[0][-1], x),
        "get_sub_group_eq_mask().x": own,
        "get_sub_group_lt_mask().x": own - 1,
        "get_sub_group_le_mask().x": 2 * own - 1,
        "get_sub_group_ge_mask().x": 2**WIDTH - own,
        "get_sub_group_gt_mask().x": 2**WIDTH - 2 * own,
        "get_sub_group_ge_mask().y": 0 * own,
        "get_sub_group_size()": among(SUB_GROUPS, len, x),
        "get_sub_group_id() + 10 * get_num_sub_groups()": INDEX % GROUP // WIDTH + 30,
    }
    expressions = dict.fromkeys(wanted, "uint")
    got = evaluate(context, expressions, group=GROUP, top=LANE, x=x.astype(np.int32))
    for text, values in wanted.items():
        assert_same(got[text], values.astype(np.uint32), text)


@pytest.mark.parametrize("std", ["CL1.2", "CL2.0", "CL3.0"])
def test_block_reads_and_writes_are_strided_in_every_version(context, std):
    source = """kernel void k(global ushort *from, global uint *own, global uint *to) {
        uint4 rows = convert_uint4(intel_sub_group_block_read_us4(from + 2));
        sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
        vstore4(rows, get_sub_group_local_id(), own);
        intel_sub_group_block_write4(to, rows);
    }"""
    block = draw("ushort", 4 * WIDTH + 2, 0)
    own, to = np.zeros((WIDTH, 4), np.uint32), np.zeros(4 * WIDTH, np.uint32)
    launch(context, source, (WIDTH,), (WIDTH,), block, own, to, std=std)
    assert_same(own, block[2:].reshape(4, WIDTH).T, "read")
    assert_same(to, block[2:], "written")


@pytest.mark.parametrize("name", ["int", "uint", "long", "ulong"])
@pytest.mark.parametrize("call", ["atom_{}(words + {}", "atomic_fetch_{}(atoms + {}"])
def test_atomic_operations(context, name, call):
    ufuncs = {"add": np.add, "sub": np.subtract, "min": np.minimum, "max": np.maximum}
    ufuncs |= {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}
    x, words = draw(name, 4, 0), draw(name, len(ufuncs), 1)
    wanted = [
        ufunc.reduce(x, initial=word, dtype=x.dtype)
        for ufunc, word in zip(ufuncs.values(), words, strict=True)
    ]
    calls = "".join(
        call.format(each, n) + ", x[get_global_id(0)]);" for n, each in enumerate(ufuncs)
    )
    source = f"""#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
        #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
        kernel void k(global {name} *x, global {name} *words)
        {{ global atomic_{name} *atoms = (global void *)words; {calls} }}"""
    launch(context, source, (4,), (2,), x, words)
    assert words.tolist() == wanted


def test_what_atomics_and_pointer_functions_return(context):
    table = {
        "(old = 5, atomic_inc(&old) * 10 + old)": 56,
        "(old = 5, atomic_dec(&old) * 10 + old)": 54,
        "(old = 5, atomic_xchg(&old, 7) * 10 + old)": 57,
        "(old = 5, atomic_cmpxchg(&old, 5, 7) * 10 + old)": 57,
        "(old = 5, atomic_cmpxchg(&old, 4, 7) * 10 + old)": 55,
        "(atomic_init(&word, 5), atomic_exchange(&word, 7) * 10 + atomic_load(&word))": 57,
        "(old = 1, atomic_compare_exchange_strong(&word, &old, 9) * 10 + old)": 7,
        "atomic_compare_exchange_weak(&word, &old, 9) * 10 + atomic_load(&word)": 19,
        "(atomic_flag_clear(&flag), atomic_flag_test_and_set(&flag))": 0,
        "atomic_flag_test_and_set(&flag)": 1,
        "(atomic_store(&real, 1.5f), atomic_fetch_add(&real, 2.5f), atomic_load(&real))": 4,
        "to_global((int *)&old) == &old && !to_local((int *)&old) && !to_private((int *)&old)": 1,
        "to_private((int *)&x) == &x && get_fence((int *)&old) == CLK_GLOBAL_MEM_FENCE": 1,
    }
    top = (
        "global int old; global atomic_int word; global atomic_flag flag; global atomic_float real;"
    )
    got = evaluate(context, dict.fromkeys(table, "int"), top=top, x=np.zeros(1, np.int32))
    assert {text: values[0] for text, values in got.items()} == table


def test_strided_copies_gather_and_scatter(context):
    source = """kernel void k(global int3 *from, global int3 *to) {
        local int3 staged[4];
        event_t event = async_work_group_strided_copy(staged, from, 4, 3, 0);
        wait_group_events(1, &event);
        event = async_work_group_strided_copy(to, staged, 4, 2, 0);
        wait_group_events(1, &event);
    }"""
    vectors, to = np.arange(48, dtype=np.int32).reshape(12, 4), np.zeros((8, 4), np.int32)
    launch(context, source, (3,), (3,), vectors, to)
    assert_same(to[::2, :3], vectors[::3, :3], "copied")
    assert not to[1::2].any()
