"""Images and samplers, against NumPy."""

import numpy as np
import pytest
from lanewise import assert_same, draw, launch

UNNAMED_ORDERS = {"ARGB": 0x10B7, "DEPTH": 0x10BD}  # PyOpenCL lacks them
NEAREST = "CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP"


def make_image(context, order, channel_type, pixels, is_array=False):
    """The last axis of `pixels` has the channels."""
    import pyopencl as cl

    number = UNNAMED_ORDERS.get(order) or getattr(cl.channel_order, order)
    image_format = cl.ImageFormat(number, getattr(cl.channel_type, channel_type))
    flags = cl.mem_flags.COPY_HOST_PTR | (cl.mem_flags.READ_ONLY if order[0] == "s" else 0)
    shape = pixels.shape[-2::-1]
    return cl.Image(context, flags, image_format, shape, hostbuf=pixels, is_array=is_array)


def pixels_of(context, image, like):
    import pyopencl as cl

    pixels = np.zeros_like(like)
    region = like.shape[-2::-1]
    cl.enqueue_copy(cl.CommandQueue(context), pixels, image, origin=(0, 0), region=region)
    return pixels


@pytest.mark.parametrize(
    ("order", "channel_type", "stored", "colour"),
    [
        ("RGBA", "UNORM_INT8", "uchar", "float"),
        ("BGRA", "SNORM_INT8", "char", "float"),
        ("ARGB", "UNSIGNED_INT8", "uchar", "uint"),
        ("RG", "UNORM_INT16", "ushort", "float"),
        ("RA", "SIGNED_INT16", "short", "int"),
        ("R", "UNSIGNED_INT32", "uint", "uint"),
        ("A", "HALF_FLOAT", "half", "float"),
        ("R", "FLOAT", "float", "float"),
    ],
)
def test_formats(context, order, channel_type, stored, colour):
    pixels = draw(stored, 12 * len(order), 0).reshape(3, 4, len(order))
    is_normalized = "NORM" in channel_type
    one = np.iinfo(pixels.dtype).max if is_normalized else 1
    written = draw(colour, 48, 1).reshape(3, 4, 4)
    read = np.zeros((3, 5, 4), written.dtype)  # the last column is the border
    suffix = {"float": "f", "int": "i", "uint": "ui"}[colour]
    source = f"""constant sampler_t sampler = {NEAREST};
        kernel void k(read_only image2d_t from, write_only image2d_t to, global {colour}4 *read,
                      global {colour}4 *written) {{
            int2 at = (int2)(get_global_id(0), get_global_id(1));
            read[at.y * 5 + at.x] = read_image{suffix}(from, sampler, at);
            if (at.x < get_image_width(to))
                write_image{suffix}(to, at, written[at.y * get_image_dim(to).x + at.x]);
        }}"""
    images = [make_image(context, order, channel_type, pixels) for _ in range(2)]
    launch(context, source, (5, 3), None, *images, read, written)

    places = ["RGBA".index(letter) for letter in order]
    wanted = np.zeros_like(read)
    wanted[..., 3] = "A" not in order
    wanted[:, :4, places] = np.maximum(pixels / one, -1) if is_normalized else pixels
    assert_same(read, wanted, "read")

    levels = written[..., places].astype(float)
    if is_normalized:
        levels = np.rint(np.nan_to_num(levels * one))
    if np.issubdtype(pixels.dtype, np.integer):
        levels = np.clip(levels, np.iinfo(pixels.dtype).min, np.iinfo(pixels.dtype).max)
    with np.errstate(over="ignore"):
        assert_same(pixels_of(context, images[1], pixels), levels.astype(pixels.dtype), "written")


def test_colours_of_one_channel_and_of_srgb(context):
    source = """kernel void k(image2d_t intensity, image2d_t luminance, image2d_depth_t depth,
                              image2d_t srgb, global float4 *out) {
        out[0] = read_imagef(intensity, (int2)0);
        out[1] = read_imagef(luminance, (int2)0);
        out[2] = read_imagef(depth, (int2)0);
        out[3] = read_imagef(srgb, (int2)0);
    }"""
    grey = np.float32([[[0.25]]])
    images = [
        make_image(context, each, "FLOAT", grey) for each in ("INTENSITY", "LUMINANCE", "DEPTH")
    ]
    images.append(make_image(context, "sRGBA", "UNORM_INT8", np.uint8([[[10, 128, 255, 51]]])))
    out = np.zeros((4, 4), np.float32)
    launch(context, source, (1,), None, *images, out)
    wanted = [[0.25] * 4, [0.25] * 3 + [1], [0.25] * 4, [0.00303527, 0.2158605, 1, 0.2]]
    np.testing.assert_allclose(out, wanted, rtol=1e-6)


PADDINGS = {
    "CLAMP_TO_EDGE": "edge",
    "CLAMP": "constant",
    "REPEAT": "wrap",
    "MIRRORED_REPEAT": "symmetric",
}


def resample(pixels, point, padding, is_linear):
    """Pads the image, and then filters it along one axis after another."""
    margin = 40
    for u in point[::-1]:
        pixels = np.pad(pixels, [(margin, margin)] + [(0, 0)] * (pixels.ndim - 1), padding)
        centres = np.arange(len(pixels)) - margin + 0.5
        distances = np.abs(centres - u)
        weights = np.maximum(1 - distances, 0) if is_linear else distances < 0.5
        pixels = np.tensordot(weights, pixels, 1)
    return pixels


@pytest.fixture
def arrays_of_rows(context, monkeypatch):
    """PyOpenCL takes the number of layers from the third size, even where there are only two."""
    import pyopencl as cl

    class Descriptor(cl.ImageDescriptor):
        def __setattr__(self, name, value):
            super().__setattr__(name, value)
            if name == "shape":
                self.array_size = value[-1]

    monkeypatch.setattr(cl, "ImageDescriptor", Descriptor)


@pytest.mark.usefixtures("arrays_of_rows")
@pytest.mark.parametrize("kind", ["1d", "1d_array", "2d", "2d_array", "3d"])
def test_samplers(context, kind):
    random = np.random.default_rng(0)
    filtered, is_array = int(kind[0]), "array" in kind
    sizes = np.array([5, 3, 4][: filtered + is_array])
    pixels = random.random((*sizes[::-1], 4), np.float32)
    points = random.uniform(-1.5, 2.5, (24, 4)).astype(np.float32)
    swizzle = ["x", "xy", "xyzw"][len(sizes) - 1]
    samplers = [(mode, each) for mode in PADDINGS for each in ("NEAREST", "LINEAR")]
    reads = "".join(
        f"""{{ const sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_{mode} |
                                   CLK_FILTER_{each};
               out[i * 8 + {n}] = read_imagef(image, s, points[i].{swizzle}); }}"""
        for n, (mode, each) in enumerate(samplers)
    )
    source = f"""kernel void k(image{kind}_t image, global float4 *points, global float4 *out)
                 {{ size_t i = get_global_id(0); {reads} }}"""
    out = np.zeros((len(points), len(samplers), 4), np.float32)
    image = make_image(context, "RGBA", "FLOAT", pixels, is_array)
    launch(context, source, (len(points),), None, image, points, out)

    for point, got in zip(points, out, strict=True):
        layer = pixels[max(round(point[filtered]), 0)] if is_array else pixels
        scaled = point[:filtered] * sizes[:filtered]
        wanted = [resample(layer, scaled, PADDINGS[m], each == "LINEAR") for m, each in samplers]
        np.testing.assert_allclose(got, wanted, atol=1e-5)


def test_blocks_of_an_image_clamp_reads_and_drop_writes(context):
    source = """kernel void k(read_only image2d_t from, write_only image2d_t to) {
        uint2 rows = intel_sub_group_block_read2(from, (int2)(-8, 2));
        intel_sub_group_block_write2(to, (int2)(16, 1), rows);
    }"""
    pixels = draw("uchar", 3 * 32 * 4, 0).reshape(3, 32, 4)
    images = [make_image(context, "RGBA", "UNORM_INT8", each) for each in (pixels, 0 * pixels)]
    launch(context, source, (32,), (32,), *images)
    wanted = 0 * pixels
    wanted[1:, 4:] = pixels[2, np.maximum(np.arange(28) - 2, 0)]
    assert_same(pixels_of(context, images[1], pixels), wanted, "block")
