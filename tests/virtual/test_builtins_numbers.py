"""The built-in functions that compute, against exact arithmetic and NumPy's long double."""

import math
from fractions import Fraction

import numpy as np
import pytest
from lanewise import INTEGERS, REALS, TYPES, assert_same, draw, evaluate, launch, wrap

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
PI = 4 * np.arctan(np.longdouble(1))


def clip(number, name):
    info = np.iinfo(TYPES[name])
    return min(max(number, info.min), info.max)


@pytest.mark.parametrize(("name", "lanes"), zip(INTEGERS, [16, 3, 8, 1, 1, 4, 2, 1], strict=True))
def test_integer_functions(context, name, lanes):
    width = np.iinfo(TYPES[name]).bits
    size = 2**width

    def bits(x):
        return f"{x % size:0{width}b}"

    references = {
        "min(x, y)": lambda x, y, z: min(x, y),
        "max(x, y)": lambda x, y, z: max(x, y),
        "clamp(x, min(y, z), max(y, z))": lambda x, y, z: sorted([x, y, z])[1],
        f"as_{name}#(abs(x))": lambda x, y, z: abs(x),
        f"as_{name}#(abs_diff(x, y))": lambda x, y, z: abs(x - y),
        "add_sat(x, y)": lambda x, y, z: clip(x + y, name),
        "sub_sat(x, y)": lambda x, y, z: clip(x - y, name),
        "mad_sat(x, y, z)": lambda x, y, z: clip(x * y + z, name),
        "hadd(x, y)": lambda x, y, z: (x + y) // 2,
        "rhadd(x, y)": lambda x, y, z: (x + y + 1) // 2,
        "mul_hi(x, y)": lambda x, y, z: x * y // size,
        "mad_hi(x, y, z)": lambda x, y, z: x * y // size + z,
        "clz(x)": lambda x, y, z: (bits(x) + "1").index("1"),
        "ctz(x)": lambda x, y, z: (bits(x)[::-1] + "1").index("1"),
        "popcount(x)": lambda x, y, z: bits(x).count("1"),
        "rotate(x, y)": lambda x, y, z: int(bits(x)[y % width :] + bits(x)[: y % width], 2),
        "bitselect(x, y, z)": lambda x, y, z: x & ~z | y & z,
        "select(x, y, z)": lambda x, y, z: y if (bits(z)[0] == "1" if lanes > 1 else z) else x,
        "bit_reverse(x)": lambda x, y, z: int(bits(x)[::-1], 2),
        "bitfield_insert(x, y, 2, 3)": lambda x, y, z: x & ~28 | y % 8 * 4,
        f"as_{name}#(bitfield_extract_unsigned(x, 2, 3))": lambda x, y, z: x // 4 % 8,
        f"as_{name}#(bitfield_extract_signed(x, 2, 3))": lambda x, y, z: (x // 4 + 4) % 8 - 4,
    }
    x, y, z = (draw(name, 480, seed) for seed in range(3))
    got = evaluate(context, dict.fromkeys(references, name), lanes, x=x, y=y, z=z)
    for text, reference in references.items():
        wanted = map(reference, x.tolist(), y.tolist(), z.tolist())
        assert_same(got[text], wrap(wanted, name), text)


def test_narrow_products(context):
    x, y = draw("int", 96, 0), draw("int", 96, 1)
    expressions = [
        "mad24(x >> 8, y >> 8, x)",
        "upsample((short)x, (ushort)y)",
        "dot(as_char4(x), as_uchar4(y))",
        "dot_acc_sat_4x8packed_su_int(x, y, x)",
    ]
    got = list(evaluate(context, dict.fromkeys(expressions, "int"), x=x, y=y).values())
    dots = (x.view(np.int8).astype(int) * y.view(np.uint8)).reshape(-1, 4).sum(axis=1)
    assert_same(got[0], (x >> 8) * (y >> 8) + x, "mad24")
    assert_same(got[1], x << 16 | y & 0xFFFF, "upsample")
    assert_same(got[2], dots, "dot")
    assert_same(got[3], np.clip(dots + x, -(2**31), 2**31 - 1), "dot_acc_sat")


def assert_within(got, exact, ulps, label):
    rounded = exact.astype(got.dtype)
    is_plain = np.isfinite(rounded) & (exact != 0)
    assert_same(got[~is_plain], rounded[~is_plain], label)
    ulp = np.abs(rounded - np.nextafter(rounded, got.dtype.type(0)))
    ulp = np.maximum(ulp, np.nan_to_num(np.spacing(np.abs(rounded)), posinf=0))
    errors = (np.abs(got - exact) / ulp)[is_plain]
    assert (errors <= ulps).all(), f"{label} is off by {errors.max()} ulps"


@pytest.mark.parametrize(("name", "lanes"), [("half", 4), ("float", 1), ("double", 3)])
def test_math_functions(context, name, lanes):
    operands = {"x": draw(name, 1200, 0), "y": draw(name, 1200, 1)}
    x, y = (array.astype(np.longdouble) for array in operands.values())
    unary = ["cos", "sin", "tan", "cosh", "sinh", "tanh", "cbrt"]
    unary += ["exp", "exp2", "expm1", "log", "log2", "log10", "log1p"]
    references = {f"{function}(x)": (getattr(np, function)(x), 2) for function in unary}
    for function in ["sqrt", "ceil", "floor", "trunc", "rint", "fabs"]:
        references[f"{function}(x)"] = (getattr(np, function)(x), 0.5)
    for function in ["cos", "sin", "tan"]:
        references[f"a{function}(x)"] = (getattr(np, f"arc{function}")(x), 2)
        references[f"a{function}h(x)"] = (getattr(np, f"arc{function}h")(x), 2)
        references[f"a{function}pi(x)"] = (getattr(np, f"arc{function}")(x) / PI, 2)
    references |= {
        "atan2(x, y)": (np.arctan2(x, y), 2),
        "atan2pi(x, y)": (np.arctan2(x, y) / PI, 2),
        "pow(x, y)": (x**y, 2),
        "exp10(x)": (10**x, 2),
        "hypot(x, y)": (np.hypot(x, y), 2),
        "rsqrt(x)": (1 / np.sqrt(x), 2),
        "degrees(x)": (x * 180 / PI, 2),
        "radians(x)": (x * PI / 180, 2),
        "fmod(x, y)": (np.fmod(x, y), 0),
        "fabs(fmax(x, y))": (np.abs(np.fmax(x, y)), 0),
        "fabs(fmin(x, y))": (np.abs(np.fmin(x, y)), 0),
        "copysign(x, y)": (np.copysign(x, y), 0),
        "ldexp(x, -7)": (np.ldexp(x, -7), 0.5),
        "pown(x, (int#)3)": (x**3, 2),
        "rootn(x, (int#)3)": (np.cbrt(x), 2),
        "step(x, y)": (np.where(y < x, 0.0, 1.0), 0),
        "nextafter(x, y)": (np.where(x == y, y, np.nextafter(*operands.values())), 0),
        f"({{ {name}# w; modf(x, &w); w; }})": (np.trunc(x), 0),
        f"({{ {name}# c; sincos(x, &c); c; }})": (np.cos(x), 2),
        "({ int# e; frexp(x, &e); })": (np.frexp(x)[0], 0),
    }
    got = evaluate(context, dict.fromkeys(references, name), lanes, **operands)
    for text, (exact, ulps) in references.items():
        assert_within(got[text], exact, ulps, text)


def test_edge_cases_that_opencl_adds_to_c(context):
    inf, nan = math.inf, math.nan
    table = {
        "sinpi(-3.0f)": -0.0,
        "sinpi(3.0f)": 0.0,
        "sinpi(-2.5f)": -1,
        "sinpi(INFINITY)": nan,
        "cospi(1.5f)": 0.0,
        "cospi(1e30f)": 1,
        "tanpi(3.0f)": -0.0,
        "tanpi(2.5f)": inf,
        "tanpi(-0.5f)": -inf,
        "tanpi(0.25f)": 1,
        "powr(0.0f, 0.0f)": nan,
        "powr(1.0f, INFINITY)": nan,
        "powr(-2.0f, 2.0f)": nan,
        "powr(-0.0f, -1.0f)": inf,
        "rootn(-0.0f, -3)": -inf,
        "rootn(-4.0f, 2)": nan,
        "rootn(4.0f, 0)": nan,
        "round(-2.5f)": -3,
        "sign(NAN)": 0.0,
        "sign(-0.0f)": -0.0,
        "maxmag(-3.0f, 2.0f)": -3,
        "minmag(-2.0f, 2.0f)": -2,
        "fmax(as_float(0x7f800001), 1.0f)": 1,
        "fract(-1e-30f, &whole)": 1 - 2**-24,
        "fract(-INFINITY, &whole)": -0.0,
        "(remquo(-1000.0f, 3.0f, &n), n)": -(333 % 128),
        "(frexp(INFINITY, &n), n)": 0,
        "(lgamma_r(-2.0f, &n), n)": 0,
        "(lgamma_r(-0.5f, &n), n)": -1,
        "ilogb(0.0f) == FP_ILOGB0 && ilogb(NAN) == FP_ILOGBNAN": 1,
        "fma(0x1.001p0f, 0x1.001p0f, 0x1p-80f)": 1 + 2**-11 + 2**-23,
        "isnormal(0x1p-127f) + 2 * isnormal(0x1p-127) + 4 * isnormal((half)0x1p-15f)": 2,
        "isless((float2)(1, NAN), (float2)2).x + 2 * isnotequal(NAN, NAN)": 1,
        "length((float2)(0x3p100f, 0x4p100f))": 5 * 2.0**100,
        "length((double2)(0x3p-1000, 0x4p-1000)) * 0x1p1000": 5,
        "distance((float3)(1, 2, 3), (float3)(3, 5, 9))": 7,
        "normalize((float2)(-INFINITY, 5)).x": -1,
        "normalize((float2)0).x": 0.0,
        "dot(cross((float4)(1, 2, 3, 9), (float4)(4, 5, 7, 9)), (float4)(100, 10, 1, 1))": -53,
        "smoothstep(0.0f, 4.0f, 1.0f)": 5 / 32,
        "mix(1.0f, 3.0f, 2.0f)": 5,
        "shuffle2((int2)(1, 2), (int2)(3, 4), (uint4)(0, 0, 0, 6)).w": 3,
    }
    top = "global float whole; global int n;"
    got = evaluate(context, dict.fromkeys(table, "float"), top=top, x=np.zeros(1, np.int32))
    for text, wanted in table.items():
        assert_same(got[text], np.float32([wanted]), text)


ROUNDINGS = {"_rte": round, "_rtz": math.trunc, "_rtp": math.ceil, "_rtn": math.floor}


def round_exactly(number, name, mode):
    if name in INTEGERS:
        if isinstance(number, float) and not math.isfinite(number):
            return 0 if math.isnan(number) else clip(number, name)
        return clip(ROUNDINGS[mode](number), name)
    if number == 0 or not math.isfinite(number):
        return number
    info = np.finfo(TYPES[name])
    exponent = abs(number).bit_length() if isinstance(number, int) else math.frexp(number)[1]
    ulp = Fraction(2) ** (max(exponent - 1, info.minexp) - info.nmant)
    size = abs(ROUNDINGS[mode](Fraction(number) / ulp) * ulp)
    if size > float(info.max):
        size = math.inf if mode in ("_rte", "_rtp" if number > 0 else "_rtn") else info.max
    return math.copysign(size, number)


@pytest.mark.parametrize("source", TYPES)
def test_conversions(context, source):
    x = draw(source, 240, 0)
    wanted = {}
    for name in TYPES:
        saturation = "_sat" if name in INTEGERS else ""
        for mode in ["", *ROUNDINGS]:
            meant = mode or ("_rtz" if name in INTEGERS else "_rte")
            numbers = [round_exactly(number, name, meant) for number in x.tolist()]
            wanted[f"convert_{name}#{saturation}{mode}(x)"] = (name, np.array(numbers, TYPES[name]))
        if name in INTEGERS and source in INTEGERS:
            wanted[f"convert_{name}#(x)"] = (name, wrap(x.tolist(), name))
    got = evaluate(context, {text: name for text, (name, _) in wanted.items()}, 3, x=x)
    for text, (_, numbers) in wanted.items():
        assert_same(got[text], numbers, text)


def test_every_half_is_loaded_and_every_tie_is_stored(context):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    ties = (halves.astype(np.float32) + np.nextafter(halves, np.float16(np.inf))) / 2
    loaded, stored = np.zeros_like(ties), np.zeros_like(halves)
    source = """kernel void k(global half *halves, global float16 *loaded, global float16 *ties,
                              global half *stored) {
        size_t i = get_global_id(0);
        loaded[i] = vload_half16(i, halves);
        vstore_half16(ties[i], i, stored);
    }"""
    launch(context, source, (2**12,), None, halves, loaded, ties, stored)
    assert_same(loaded, halves.astype(np.float32), "vload_half")
    assert_same(stored, ties.astype(np.float16), "vstore_half")


@pytest.mark.parametrize("name", REALS[1:])
def test_aligned_halves_come_in_fours_and_are_rounded_as_asked(context, name):
    x = draw(name, 240, 0)
    stored = np.full((4, 80, 4), 7, np.float16)
    stores = "".join(
        f"vstorea_half3{mode}(vload3(i, x), i + 80 * {row}, stored);"
        for row, mode in enumerate(ROUNDINGS)
    )
    source = f"""kernel void k(global {name} *x, global half *stored)
                 {{ size_t i = get_global_id(0); {stores} }}"""
    launch(context, source, (80,), None, x, stored)
    assert (stored[..., 3] == 7).all()
    for row, mode in enumerate(ROUNDINGS):
        wanted = np.float16([round_exactly(number, "half", mode) for number in x.tolist()])
        assert_same(stored[row, :, :3].ravel(), wanted, mode)


def test_printf(context, capfd):
    source = r"""kernel void k(global int *result) {
        *result = printf("%d|%5.2f|%-4s|%c|%#x|%lu|%hhd|%%|", -3, 2.5f, "ab", 'z', 255, -1L, 257);
        printf("%.1v3hlf|%v2hhu|%v4hd|%v2lg\n", (float3)(1, 2, 3), (uchar2)(200, 1),
               (short4)(-1, 2, 3, 4), (double2)(0.5, 1e100));
    }"""
    result = np.int32([9])
    launch(context, source, (1,), None, result)
    assert capfd.readouterr().out == (
        "-3| 2.50|ab  |z|0xff|18446744073709551615|1|%|1.0,2.0,3.0|200,1|-1,2,3,4|0.5,1e+100\n"
    )
    assert result[0] == 0
