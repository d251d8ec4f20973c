"""A captured suite replays what the application did, and can fail."""

import pytest

pytestmark = pytest.mark.slow


def edit_kernels(clvet, old, new):
    for path in (clvet.folder / "c/kernels").iterdir():
        path.write_text(path.read_text().replace(old, new))


@pytest.mark.usefixtures("quick_device")
def test_a_moved_suite_replays_and_a_wrong_kernel_fails(capture, clvet, replay):
    clvet.write("include/factor.h", "#define FACTOR 2\n")
    capture("""
        source = '#include "factor.h"\\n' + TWICE.replace("2", "FACTOR")
        program = build(source, "-I " + os.path.abspath("include"))
        program.twice(queue, (99,), None, filled(range(99)))
        """)
    (clvet.folder / "include/factor.h").unlink()
    moved = (clvet.folder / "c").rename(clvet.folder / "moved")
    assert replay("moved") == ["twice"]
    for path in moved.rglob("*.*"):
        assert bytes(clvet.folder) not in path.read_bytes(), path

    moved.rename(clvet.folder / "c")
    edit_kernels(clvet, "*= FACTOR", "+= FACTOR")
    assert clvet.run("c/suite.yaml").kinds == {"mismatch"}


def test_sub_buffers_aliases_host_pointers_and_maps(capture, replay):
    ran = capture("""
        def add(name, to, source):
            text = "kernel void %s(global int *to, global const int *dot) { to[0] += dot[1]; }"
            cl.Kernel(build(text % name), name)(queue, (1,), None, to, source)
        whole = filled(range(1024))
        add("parts", whole.get_sub_region(1024, 64), whole.get_sub_region(2048, 64))
        add("alias", whole, whole)
        host = np.arange(8, dtype=np.int32)
        add("pointer", cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=host), whole)
        add("hidden", filled([1, 2], flags=cl.mem_flags.HOST_NO_ACCESS), whole)
        mapped = empty(32)
        view, _ = cl.enqueue_map_buffer(queue, mapped, cl.map_flags.WRITE, 0, (8,), np.int32)
        view[:] = 3
        view.base.release(queue)
        add("mapped", whole, mapped)
        """)
    assert ran.status == 0, ran
    assert replay() == ["alias", "hidden", "mapped", "parts", "pointer"]


def test_images_and_samplers(capture, clvet, replay):
    capture("""
        copy = build('''kernel void copy(read_only image2d_t in, sampler_t how, global float4 *out)
            { int x = get_global_id(0); out[x] = read_imagef(in, how, (int2)(x, 1)); }''').copy
        image = cl.image_from_array(context, np.arange(48, dtype=np.float32).reshape(3, 4, 4), 4)
        how = cl.Sampler(context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
        copy(queue, (4,), None, image, how, empty(64))
        """)
    assert replay() == ["copy"]
    edit_kernels(clvet, "(x, 1)", "(x, 2)")
    assert clvet.run("c/suite.yaml").kinds == {"mismatch"}


def test_a_linked_program(capture, replay):
    ran = capture("""
        helper = cl.Program(context, "int more(int x) { return x + STEP; }").compile("-DSTEP=3")
        main = cl.Program(context, "int more(int); kernel void k(global int *a) { *a = more(*a); }")
        cl.link_program(context, [helper, main.compile()]).k(queue, (1,), None, filled([4]))
        """)
    assert ran.status == 0, ran
    assert replay() == ["k"]


@pytest.mark.usefixtures("quick_device")
def test_garbage_and_the_order_of_atomics_do_not_fail_a_replay(capture, clvet, replay):
    capture("""
        draw = build('''kernel void draw(global int *next, global int *order, global int *half_of)
            { int i = get_global_id(0); order[atomic_inc(next)] = i; half_of[2 * i] = i; }''').draw
        draw(queue, (256,), (16,), filled([0]), empty(1024), empty(2048))
        """)
    assert replay() == ["draw"]
    assert clvet.run("c/suite.yaml", "--shake").status == 0
    edit_kernels(clvet, "] = i; }", "] = i + 1; }")
    assert clvet.run("c/suite.yaml").kinds == {"mismatch"}


@pytest.mark.usefixtures("quick_device")
def test_floats_behind_a_typedef_get_a_tolerance(capture, clvet, replay):
    capture("""
        source = "typedef float real; kernel void k(global real *a) { a[get_global_id(0)] /= 3; }"
        build(source).k(queue, (20,), None, filled(range(1, 21), np.float32))
        """)
    edit_kernels(clvet, "/= 3", "*= 0.3333333f")
    assert replay() == ["k"]
    edit_kernels(clvet, "0.3333333f", "0.33f")
    assert clvet.run("c/suite.yaml").kinds == {"mismatch"}


@pytest.mark.parametrize(
    "engine", ["virtual", pytest.param("oclgrind", marks=pytest.mark.oclgrind), "native"]
)
def test_a_buffer_that_was_never_written_stays_so(capture, engine):
    script = """
        copy = build("kernel void copy(global const int *a, global int *b) { *b = *a; }").copy
        copy(queue, (1,), None, empty(4), filled([1]))
        """
    ran = capture(script, "--audit", "--engine", engine)
    assert (ran.status, "uninitialized" in ran.out) == (1, True), ran


@pytest.mark.parametrize("space", ["global const", "constant"])
def test_the_unwritten_part_of_a_buffer_stays_so_for_the_native_engine(capture, space):
    script = """
        pick = build("kernel void pick(SPACE int *a, global int *b, int i) { *b = a[i]; }").pick
        a = empty(64)
        cl.enqueue_copy(queue, a, np.arange(8, dtype=np.int32))
        for i in (7, 8):
            pick(queue, (1,), None, a, empty(4), np.int32(i))
        """
    ran = capture(script.replace("SPACE", space), "--audit", "--engine", "native")
    assert ran.status == 1, ran
    assert "FAIL app/pick-2/default\n  uninitialized" in ran.out, ran
    assert "FAIL app/pick/" not in ran.out, ran


@pytest.mark.usefixtures("quick_device")
def test_repro_shortens_a_launch_and_keeps_the_factor_of_its_length(capture, clvet):
    capture("""
        k = build('''kernel void k(global int *a, uint n)
            { int i = get_global_id(0); if (i < n) a[i] = a[i ^ 1]; }''').k
        k(queue, (320,), (64,), filled(range(300)), np.uint32(300))
        """)
    ran = clvet("repro", "c/suite.yaml", "--case", "app/k/default", "--audit", "--out", "bug")
    assert "Shrunk to app/k/default, of 4 elements" in ran.out, ran
    assert "data-race" in ran.out, ran
