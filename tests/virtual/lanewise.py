"""Evaluates expressions of OpenCL C on the virtual GPU, for the tests of its built-in functions."""

import numpy as np

TYPES = {
    "char": np.int8,
    "uchar": np.uint8,
    "short": np.int16,
    "ushort": np.uint16,
    "int": np.int32,
    "uint": np.uint32,
    "long": np.int64,
    "ulong": np.uint64,
    "half": np.float16,
    "float": np.float32,
    "double": np.float64,
}
NAMES = {np.dtype(dtype): name for name, dtype in TYPES.items()}
INTEGERS = list(TYPES)[:8]
REALS = list(TYPES)[8:]
HALVES = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"


def launch(context, source, size, group, *arguments, std="CL2.0"):
    """Runs the kernel k. Arrays go in as buffers, and are updated in place."""
    import pyopencl as cl

    queue = cl.CommandQueue(context)
    flags = cl.mem_flags.COPY_HOST_PTR
    given = [
        cl.Buffer(context, flags, hostbuf=each) if isinstance(each, np.ndarray) else each
        for each in arguments
    ]
    program = cl.Program(context, HALVES + source).build(f"-cl-std={std} -w")
    program.k(queue, size, group, *given)
    for array, buffer in zip(arguments, given, strict=True):
        if isinstance(array, np.ndarray):
            cl.enqueue_copy(queue, array, buffer)
    queue.finish()


def evaluate(context, expressions, lanes=1, group=None, top="", **operands):
    """Maps each expression to its values. `expressions` maps each to its type.

    The operands are arrays of one length, which each work-item sees `lanes` elements of. A `#` in
    an expression stands for that number, or for nothing if it is 1.
    """
    width = str(lanes) if lanes > 1 else ""
    count = len(next(iter(operands.values())))
    results = {text: np.zeros(count, TYPES[name]) for text, name in expressions.items()}
    parameters, body = [], ["size_t i = get_global_id(0);"]
    for name, array in operands.items():
        parameters.append(f"global {NAMES[array.dtype]} *{name}_")
        load = f"vload{width}(i, {name}_)" if width else f"{name}_[i]"
        body.append(f"{NAMES[array.dtype]}{width} {name} = {load};")
    for number, (text, name) in enumerate(expressions.items()):
        parameters.append(f"global {name} *r{number}")
        value = f"({text.replace('#', width)})"
        store = f"vstore{width}({value}, i, r{number})" if width else f"r{number}[i] = {value}"
        body.append(f"{store};")
    source = f"{top}\nkernel void k({', '.join(parameters)}) {{\n" + "\n".join(body) + "\n}"
    arrays = [*operands.values(), *results.values()]
    launch(context, source, (count // lanes,), group and (group,), *arrays)
    return results


def draw(name, count, seed):
    """Values of a type: its edge cases, small numbers and random bits, in a random order."""
    random = np.random.default_rng(seed)
    dtype = np.dtype(TYPES[name])
    values = np.frombuffer(random.bytes(count * dtype.itemsize), dtype).copy()
    if name in REALS:
        info = np.finfo(dtype)
        edges = [0, 0.5, 1, 1.5, 2, 2.5, 3, info.max, info.tiny, info.tiny / 4, np.inf, np.nan]
        edges = np.array(edges + [-edge for edge in edges], dtype)
        values[np.isnan(values)] = np.nan  # libm tells quiet NaNs from others, and OpenCL does not
        values[1::3] = random.normal(0, 3, len(values[1::3]))
    else:
        info = np.iinfo(dtype)
        edges = np.array([0, 1, 2, info.min, info.min + 1, info.max - 1, info.max], dtype)
        values[1::3] = random.integers(max(info.min, -100), 100, len(values[1::3]))
    values[::3] = random.choice(edges, len(values[::3]))
    return random.permutation(values)


def wrap(numbers, name):
    """Python's integers, cut to a type."""
    return np.array([int(number) % 2**64 for number in numbers], np.uint64).astype(TYPES[name])


def assert_same(got, wanted, label):
    """Zeros must agree in sign, and any NaN stands for any other."""
    np.testing.assert_array_equal(got, wanted, label)
    assert (np.signbit(got) == np.signbit(wanted))[got == 0].all(), label
