"""driver-builtins and driver-images pass on the virtual GPU, and fail where a fault is planted."""

import re
import subprocess

import pytest

pytestmark = pytest.mark.slow

BUILTINS, IMAGES = "driver-builtins", "driver-images"


@pytest.mark.parametrize("suite", [BUILTINS, IMAGES])
def test_the_virtual_gpu_passes_every_quick_case(clvet, suite):
    ran = clvet.audit(suite, "--engine", "virtual")
    assert (ran.status, ran.statuses) == (0, {"pass"}), ran
    assert len(ran.cases) > 900


def plant(clvet, macro):
    """The options of an audit in which a built-in name is this macro."""
    name = re.match(r"\w+", macro)[0]
    clvet.write("fault.h", f"#undef {name}\n#define {macro}\n")
    return ["--engine", "virtual", "--build-options", f"-include {clvet.folder}/fault.h"]


# Each macro puts a near miss in place of the right function or sampler.
@pytest.mark.parametrize(
    ("suite", "case", "macro"),
    [
        (BUILTINS, "math/function=round,type=double", "round=rint"),
        (BUILTINS, "math/function=powr,type=float4", "powr=pow"),
        (BUILTINS, "math/function=fmod,type=float", "fmod=remainder"),
        (BUILTINS, "common/function=sign,type=float", "sign=normalize"),
        (BUILTINS, "geometric/function=dot,type=float4", "dot=distance"),
        (BUILTINS, "relational/function=isnormal,type=double3", "isnormal=isfinite"),
        (BUILTINS, "relational/function=any,type=char16", "any=all"),
        (BUILTINS, "integer/function=rhadd,type=ulong", "rhadd=hadd"),
        (BUILTINS, "*=convert_float,type=long", "convert_float=convert_float_rtz"),
        (BUILTINS, "*=convert_char_sat,type=int", "convert_char_sat=convert_char"),
        (BUILTINS, "*=vstore_half_rtp,type=double", "vstore_half_rtp=vstore_half_rte"),
        (BUILTINS, "*=get_num_groups,dims=2,dimension=3,*", "get_num_groups=get_global_offset"),
        (BUILTINS, "struct-layout/type=float4", "packed=unused"),
        (BUILTINS, "constant-tables/*", "short3=ushort3"),
        (IMAGES, "literal-samplers/*filter=linear*", "CLK_FILTER_LINEAR=CLK_FILTER_NEAREST"),
        (IMAGES, "queries/function=get_image_height,*", "get_image_height=get_image_width"),
    ],
)
def test_a_planted_fault_fails_its_case(clvet, suite, case, macro):
    ran = clvet.audit(suite, "--case", f"{suite}/{case}", *plant(clvet, macro.replace("=", " ")))
    assert (ran.statuses, "mismatch" in ran.kinds) == ({"fail"}, True), ran


def test_an_error_just_past_the_bound_fails_and_is_explained(clvet):
    def off_by(steps):
        moved = f"as_float(as_int(cbrt(x)) + (isnormal(x) && fabs(x) > 3 ? {steps} : 0))"
        case = f"{BUILTINS}/math/function=cbrt,type=float"
        return clvet.audit(BUILTINS, "--case", case, *plant(clvet, f"cbrt(x) {moved}"))

    assert off_by(1).statuses == {"pass"}
    row = r"cbrt\[\d+\] of x = .*: expected .*, got .*; off by 2\.\d+ ULP, where 2 are allowed"
    assert re.search(row, off_by(2).findings[0]["detail"])


@pytest.mark.parametrize(
    ("case", "macro"),
    [
        (
            "math/function=pow,type=float",
            "pow(x, y) (x == 3 && y == 0 ? 1 + FLT_EPSILON : pow(x, y))",
        ),
        ("math/function=atanpi,type=float", "atanpi(x) (atanpi(x) * (1 + isinf(x) * FLT_EPSILON))"),
        (
            "math/function=hypot,type=float",
            "hypot(x, y) (y == 0 && x == 3 ? 3.0000002f : hypot(x, y))",
        ),
        (
            "geometric/function=cross,type=float4",
            "cross(x, y) (cross(x, y) + (float4)(0, 0, 0, x.x * x.x * 1e-8f))",
        ),
    ],
)
def test_a_prescribed_result_has_no_tolerance(clvet, case, macro):
    ran = clvet.audit(BUILTINS, "--case", f"{BUILTINS}/{case}", *plant(clvet, macro))
    assert ran.statuses == {"fail"}, ran
    assert "where it must be exact" in ran.findings[0]["detail"]


def test_a_result_of_one_that_is_not_prescribed_has_its_tolerance(clvet):
    macro = "erfc(x) (x == 0 ? 1 + FLT_EPSILON : erfc(x))"
    ran = clvet.audit(BUILTINS, "--case", "*=erfc,type=float", *plant(clvet, macro))
    assert ran.statuses == {"pass"}, ran


@pytest.mark.parametrize(
    ("case", "macro"),
    [
        (
            "formats/function=read_imagef,image=2d,order=srgba,*",
            "read_imagef(i, s, at) (read_imagef(i, s, at) + (float4)(0.003f, 0, 0, 0))",
        ),
        (
            "queries/function=get_image_dim,image=3d",
            "get_image_dim(i) (get_image_dim(i).xyww)",
        ),
        (
            "formats/function=read_imageui,image=2d,order=r,*",
            "read_imageui(i, s, at) (read_imageui(i, s, at) * (uint4)(1, 1, 1, 0))",
        ),
        (
            "writes/function=write_imagef,image=3d,order=bgra,*",
            "write_imagef(i, at, color) write_imagef(i, at, color.zyxw)",
        ),
    ],
)
def test_a_wrong_channel_fails(clvet, case, macro):
    ran = clvet.audit(IMAGES, "--case", f"{IMAGES}/{case}", *plant(clvet, macro))
    assert (ran.statuses, ran.kinds) == ({"fail"}, {"mismatch"}), ran


@pytest.mark.parametrize(
    ("suite", "case"),
    [
        (IMAGES, "fills/*image=3d,*"),
        (IMAGES, "copies/*image=2d,to=3d,*"),
        ("driver-memory", "pitched-rectangles/method=rectangle,width=7,rows=5,slices=3,*"),
    ],
)
def test_a_box_in_the_wrong_place_fails(clvet, wrong_origins, suite, case):
    words = [suite, "--case", f"{suite}/{case}", "--engine", "virtual"]
    assert clvet.audit(*words).statuses == {"pass"}
    assert clvet.audit(*words, env=wrong_origins).statuses == {"fail"}


def test_a_failure_has_a_reproducer_and_can_be_waived(clvet, wrong_origins):
    case = f"{IMAGES}/copies/function=copy_image,image=2d,to=2d,order=rgba,channel=uint8"
    clvet.write("w.yaml", f"- {{reason: planted, kind: mismatch, case: '{case}'}}")
    waived = clvet.run(IMAGES, "--case", case, "--waivers", "w.yaml", env=wrong_origins)
    assert waived.statuses == {"xfail"}, waived

    clvet("repro", IMAGES, "--case", case, "--out", "r", env=wrong_origins)
    folder = clvet.folder / "r"
    subprocess.run("cc -Wall -Werror *.c -lOpenCL -lm", shell=True, cwd=folder, check=True)
    statuses = [
        subprocess.run("./a.out", cwd=folder, env={**clvet.env, **fault}, check=False).returncode
        for fault in (wrong_origins, {})
    ]
    assert statuses == [1, 0]


def test_the_virtual_gpu_keeps_the_sign_of_a_remainder_of_zero(clvet):
    case = f"{BUILTINS}/math-in-full/function=remainder,type=double16"
    ran = clvet.audit(BUILTINS, "--tier", "full", "--case", case, "--engine", "virtual")
    assert ran.statuses == {"pass"}, ran


def test_the_embedded_profile_is_not_held_to_the_full_ones_bounds(clvet, small_device):
    def status(case, *words):
        env = {**small_device, "HABIT": "embedded"}
        [ran] = clvet.audit(BUILTINS, "--case", f"{BUILTINS}/{case}", *words, env=env).cases
        return ran["status"], "embedded profile" in ran.get("reason", "")

    rounding, halving = "math/function=round,type=float", "integer/function=rhadd,type=int"
    assert status(rounding) == ("pass", False)
    assert status(rounding, *plant(clvet, "round rint")) == ("error", True)
    assert status(halving, *plant(clvet, "rhadd hadd")) == ("fail", False)


def test_a_right_struct_that_a_driver_refuses_is_its_failure(clvet, small_device):
    env = {**small_device, "HABIT": "no-struct"}
    ran = clvet.audit(BUILTINS, "--case", "*/struct-argument/type=char", env=env)
    assert (ran.status, ran.kinds) == (1, {"api-error"}), ran


def test_only_an_image_that_the_device_does_not_offer_is_skipped(clvet, quick_device, small_device):
    def run(size, env=None):
        kernel = "kernel void k(read_only image2d_t a, global int *b) { *b = get_image_height(a); }"
        clvet.write(
            "s.yaml",
            f"""
            format: 1
            suite: s
            source: [text: '{kernel}']
            buffers:
              a: {{type: uchar4, image: 2d, size: [{size}, 1], fill: zero}}
              b: {{type: int, count: 1}}
            steps: [{{kernel: k, global: 1, args: [a, b]}}]
            check: [equals: {{output: b, expected: [1]}}]
            """,
        )
        return clvet.run("s.yaml", env=env)

    assert run(4).statuses == {"pass"}
    assert "no images of the size of 'a'" in run(1 << 20).cases[0]["reason"]
    for habit in ("no-image-format", "no-image-size"):
        refused = run(4, {**small_device, "HABIT": habit})
        assert (refused.status, refused.kinds) == (1, {"api-error"}), refused


@pytest.mark.parametrize(
    ("probe", "said"),
    [
        ("cross, type: float2", "no such function takes this type"),
        ("write_imagef, image: 2d, order: srgba, channel: unorm8", "stored as sRGB"),
    ],
)
def test_a_probe_that_has_no_oracle_is_a_mistake(clvet, probe, said):
    clvet.write("s.yaml", f"{{format: 1, suite: s, steps: [{{probe: {probe}}}]}}")
    ran = clvet.run("s.yaml")
    assert (ran.status, said in ran.out + ran.err) == (2, True), ran
