/* Reads an image's shape and format, and samplers. */
#include "plan/planner.h"

#include "plan/suite_text.h"

static const char *const words[] = {"1d", "1d-buffer", "2d", "2d-array", "3d", NULL};
static const cl_mem_object_type kinds[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                           CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                           CL_MEM_OBJECT_IMAGE3D};
static const size_t dims[] = {1, 1, 2, 3, 3};

static const char *const sampler_edges[] = {"none",   "clamp-to-edge",   "clamp",
                                            "repeat", "mirrored-repeat", NULL};

static cl_channel_type channel_type(const Type *type, bool normalized)
{
    static const struct {
        const Type *type;
        cl_channel_type plain, normalized;
    } rows[] = {
        {&type_char, CL_SIGNED_INT8, CL_SNORM_INT8},
        {&type_uchar, CL_UNSIGNED_INT8, CL_UNORM_INT8},
        {&type_short, CL_SIGNED_INT16, CL_SNORM_INT16},
        {&type_ushort, CL_UNSIGNED_INT16, CL_UNORM_INT16},
        {&type_int, CL_SIGNED_INT32, 0},
        {&type_uint, CL_UNSIGNED_INT32, 0},
        {&type_half, CL_HALF_FLOAT, 0},
        {&type_float, CL_FLOAT, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (rows[i].type == type)
            return normalized ? rows[i].normalized : rows[i].plain;
    }
    return 0;
}

uint64_t planner_image(Planner *planner, const Node *node, VectorType type, Image *image)
{
    static const char *const orders[] = {"rgba", "bgra", NULL};
    const Node *size = node_get(node, "size");
    size_t kind = planner_word(planner, node_get(node, "image"), words);
    bool reversed = planner_word(planner, node_get(node, "order"), orders);
    int64_t sizes[3] = {1, 1, 1};
    uint64_t pixels = 1;

    planner_require(planner, size && planner_numbers(planner, size, 1, sizes, 3) == dims[kind],
                    size ? size : node, "a %s image needs a 'size' of %zu number%s", words[kind],
                    dims[kind], kind > 1 ? "s" : "");
    *image = (Image){kinds[kind],
                     .format.image_channel_data_type = channel_type(
                         type.scalar, planner_flag(planner, node_get(node, "normalized"), false))};
    image->format.image_channel_order = type.lanes == 1   ? CL_R
                                        : type.lanes == 2 ? CL_RG
                                        : reversed        ? CL_BGRA
                                                          : CL_RGBA;
    planner_require(planner, image->format.image_channel_data_type && 4 % type.lanes == 0,
                    node_get(node, "type"),
                    "a pixel has 1, 2 or 4 lanes of up to 32 bits, and only those of 8 or 16 can "
                    "be normalized");
    planner_require(planner, !node_get(node, "count") && !node_get(node, "on-device"), node,
                    "an image has a 'size', and no 'count' or 'on-device'");
    planner_need_extension(planner, "__opencl_c_images");
    for (size_t d = 0; d < 3; d++) {
        image->size[d] = (size_t)sizes[d];
        if (__builtin_mul_overflow(pixels, image->size[d], &pixels))
            pixels = UINT64_MAX;
    }
    return pixels;
}

static size_t find_kind(const Image *image)
{
    size_t kind = 0;
    while (words[kind] && kinds[kind] != image->kind)
        kind++;
    return kind;
}

bool image_find_pixel(const Image *image, VectorType *type)
{
    cl_channel_order order = image->format.image_channel_order;

    *type = (VectorType){NULL, order == CL_R ? 1 : order == CL_RG ? 2 : 4};
    for (size_t i = 0; scalar_type_at(i / 2); i++) {
        if (channel_type(scalar_type_at(i / 2), i % 2) == image->format.image_channel_data_type)
            type->scalar = scalar_type_at(i / 2);
    }
    return words[find_kind(image)] && type->scalar &&
           (type->lanes < 4 || order == CL_RGBA || order == CL_BGRA);
}

void image_put_keys(GString *out, const Image *image, const Type *type)
{
    size_t kind = find_kind(image);
    bool normalized = image->format.image_channel_data_type != channel_type(type, false);

    g_string_append_printf(out, ", image: %s, size: [", words[kind]);
    for (size_t d = 0; d < dims[kind]; d++)
        g_string_append_printf(out, "%s%zu", d ? ", " : "", image->size[d]);
    g_string_append_printf(out, "]%s%s", normalized ? ", normalized: true" : "",
                           image->format.image_channel_order == CL_BGRA ? ", order: bgra" : "");
}

void sampler_put(GString *out, Sampler sampler)
{
    g_string_append_printf(out, "{sampler: %s%s%s}",
                           sampler_edges[(sampler.addressing - CL_ADDRESS_NONE) % 5],
                           sampler.filter == CL_FILTER_LINEAR ? ", filter: linear" : "",
                           sampler.normalized ? ", normalized: true" : "");
}

Sampler planner_sampler(Planner *planner, const Node *node)
{
    static const char *const filters[] = {"nearest", "linear", NULL};
    Sampler sampler = {.normalized = planner_flag(planner, node_get(node, "normalized"), false)};

    sampler.addressing =
        CL_ADDRESS_NONE + (cl_uint)planner_word(planner, node_get(node, "sampler"), sampler_edges);
    sampler.filter =
        CL_FILTER_NEAREST + (cl_uint)planner_word(planner, node_get(node, "filter"), filters);
    planner_require(planner, sampler.normalized || sampler.addressing < CL_ADDRESS_REPEAT, node,
                    "a sampler repeats only with 'normalized' coordinates");
    planner_need_extension(planner, "__opencl_c_images");
    return sampler;
}
