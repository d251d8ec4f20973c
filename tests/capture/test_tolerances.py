"""A captured tolerance lets a float's last bits differ wherever it lies, and nothing more."""

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quick_device")]

STRUCTS = """
typedef float real;
struct Inner { char tag; real x[2]; };
typedef struct { int id; struct Inner inner[2]; float3 at; double far; } Outer;
typedef struct __attribute__((packed)) { short a, b; float x; char c[4]; } Packed;
void put(global char *to, float x) { *(global real *)to = x; }
"""
PLACES = {
    "float": ("float *a", "a[i] = X"),
    "struct": ("Outer *a", "a[i].id = ID; a[i].inner[1].x[1] = X"),
    "vector in a struct": ("Outer *a", "a[i].id = ID; a[i].at.z = X"),
    "packed": ("Packed *a", "a[i].b = ID; a[i].x = X"),
    "void": ("void *a", "global float *f = a; f[i] = X"),
    "bytes, in a function": ("char *a", "global char *at = a + 4 * i; put(at, X)"),
    "int": ("int *a", "((global float *)a)[i] = X"),
    "void, as two types": ("void *a", "((global float *)a)[i] = X; ((global int *)a)[64 + i] = ID"),
}


@pytest.fixture
def judge(clvet):
    """The status of a run in which the captured kernel has this text changed."""

    def run(old, new):
        [path] = (clvet.folder / "c/kernels").iterdir()
        assert old in path.read_text()
        clvet.write("changed.cl", path.read_text().replace(old, new))
        return clvet("run", "c/suite.yaml", "--source", "changed.cl").status

    return run


@pytest.mark.parametrize("place", PLACES)
def test_floats_may_round_and_integers_may_not(capture, judge, place):
    parameter, body = PLACES[place]
    body = body.replace("X", "(i + 1) * 0.37f").replace("ID", "i + 1000")
    source = f"{STRUCTS}kernel void k(global {parameter}) {{ int i = get_global_id(0); {body}; }}"
    ran = capture(f"build({source!r}).k(queue, (32,), (32,), filled([0] * 1024))")
    assert ran.status == 0, ran
    assert judge("0.37f", "0.3700001f") == 0
    assert judge("0.37f", "0.371f") == 1
    if "1000" in body:
        assert judge("1000", "1001") == 1


@pytest.mark.parametrize(("sentinel", "count"), [("FLT_MAX", 1), ("1e30f", 60), ("-1e9f", 30)])
def test_a_sentinel_does_not_widen_the_tolerance(capture, judge, sentinel, count):
    body = f"int i = get_global_id(0); a[i] = i < {count} ? {sentinel} : i + 0.5f;"
    source = f"kernel void k(global float *a) {{ {body} }}"
    capture(f"build({source!r}).k(queue, (64,), (64,), filled([{'3e38, ' * 64}], 'f'))")
    assert judge("0.5f", "0.50001f") == 0
    assert judge("0.5f", "0.6f") == 1


def test_a_result_that_cancels_is_judged_by_its_neighbours(capture, judge):
    source = "kernel void k(global float *a) { a[get_global_id(0)] -= 3.0f; }"
    capture(f"build({source!r}).k(queue, (64,), (64,), filled(range(64), 'f'))")
    assert judge("3.0f", "3.000001f") == 0


def test_an_ignored_element_does_not_widen_the_tolerance(capture, judge):
    body = "int i = get_global_id(0); a[i] = i < 60 ? (atomic_inc(n) + 1) * 1e3f : i + 0.5f;"
    source = f"kernel void k(global float *a, global int *n) {{ {body} }}"
    capture(f"build({source!r}).k(queue, (64,), (64,), empty(512), filled([0]))")
    assert judge("0.5f", "0.50001f") == 0
    assert judge("0.5f", "0.6f") == 1


def test_a_normalized_pixel_may_round_either_way(capture, judge):
    capture("""
        k = build('''kernel void k(write_only image2d_t out) { int x = get_global_id(0);
            write_imagef(out, (int2)(x, 0), (float4)((x + 0.4f) / 255)); }''').k
        form = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8)
        k(queue, (64,), (64,), cl.Image(context, cl.mem_flags.WRITE_ONLY, form, shape=(64, 1)))
        """)
    assert judge("0.4f", "0.6f") == 0
    assert judge("0.4f", "2.4f") == 1


def test_a_result_that_depends_on_the_drivers_group_size_is_not_judged(capture):
    source = "kernel void k(global int2 *a) { a[get_global_id(0)] = (int2)(get_local_size(0), 5); }"
    ran = capture(f"build({source!r}).k(queue, (48,), None, filled([0] * 96))", "--audit")
    assert ran.status == 0, ran
