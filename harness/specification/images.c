/* Chooses the probe of an image. Those of writes and of queries are here too. */
#include "specification/images.h"

static const ImageKind kinds[] = {
    {CL_MEM_OBJECT_IMAGE1D, "image1d_t", 1, false, "x"},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t", 1, false, "x"},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", 1, true, "xy"},
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t", 2, false, "xy"},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", 2, true, "xyzw"},
    {CL_MEM_OBJECT_IMAGE3D, "image3d_t", 3, false, "xyzw"},
};

const ImageKind *image_kind(cl_mem_object_type kind)
{
    const ImageKind *found = kinds;
    while (found->kind != kind)
        found++;
    return found;
}

const char *format_suffix(const Format *format)
{
    if (format->component == &type_float)
        return "f";
    return format->component == &type_int ? "i" : "ui";
}

static const char *probe_write(const ProbeRequest *request, const Format *format, Probe *probe)
{
    const ImageKind *kind = image_kind(request->image);
    ProbeBuffer image = image_new(request->name, request->image, format);
    const char *colors = colors_draw(request->arena, request->seed, format, image.count);
    bool is_3d = request->image == CL_MEM_OBJECT_IMAGE3D;

    if (!g_str_equal(request->name + strlen("write_image"), format_suffix(format)))
        return "this function does not write that channel type";
    image.access = CL_MEM_WRITE_ONLY;
    *probe = (Probe){
        .source = arena_keep(
            request->arena,
            g_strdup_printf("%skernel void " PROBE_KERNEL
                            "(global const %s4 *colors, write_only %s image, uint pixels)\n"
                            "{\n"
                            "    int i = get_global_id(0);\n"
                            "    int4 at = (int4)(i %% %zu, i / %zu %% %zu, i / %zu, 0);\n\n"
                            "    if (i < pixels)\n"
                            "        %s(image, at.%s, colors[i]);\n"
                            "}\n",
                            is_3d ? "#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable\n\n"
                                  : "",
                            format->component->name, kind->type_name, image.image.size[0],
                            image.image.size[0], image.image.size[1],
                            image.image.size[0] * image.image.size[1], request->name, kind->lanes)),
        .extension = is_3d ? "cl_khr_3d_image_writes" : NULL,
        .range = probe_range(image.count),
        .inputs = {{"color", {format->component, COMPONENTS}, image.count, colors}},
        .input_count = 1,
        .operand_count = 1,
        .output = image,
        .numbers = {(uint32_t)image.count},
        .number_count = 1,
        .allowed = ARENA_NEW(request->arena, Allowed, image.count * format->pixel.lanes),
    };
    for (uint64_t i = 0; i < image.count; i++)
        allow_write(format, colors + i * COMPONENTS * format->component->size,
                    &probe->allowed[i * format->pixel.lanes]);
    return NULL;
}

/* One kernel answers all the queries that its kind of image has. */
static const char *probe_query(const ProbeRequest *request, const Format *format, Probe *probe)
{
    static const char *const types[] = {[1] = "int", [2] = "int2", [4] = "int4"};
    const ImageKind *kind = image_kind(request->image);
    ProbeBuffer image = image_new("image", request->image, format);
    const size_t *size = image.image.size;
    const struct {
        const char *name;
        bool exists;
        unsigned lanes;
        size_t answer[COMPONENTS];
    } queries[] = {
        {"get_image_width", true, 1, {size[0]}},
        {"get_image_height", kind->axes >= 2, 1, {size[1]}},
        {"get_image_depth", kind->axes == 3, 1, {size[2]}},
        {"get_image_dim", kind->axes >= 2, kind->axes == 3 ? 4 : 2, {size[0], size[1], size[2], 0}},
        {"get_image_array_size", kind->is_array, 1, {size[kind->axes % 3]}},
        {"get_image_channel_order", true, 1, {format->order->order}},
        {"get_image_channel_data_type", true, 1, {format->channel->channel_type}},
    };
    GString *source = g_string_new(NULL);

    image.access = CL_MEM_READ_ONLY;
    image.elements = pixels_draw(request->arena, request->seed, format, image.count);
    *probe = (Probe){.range = {1, .global = {1, 1, 1}, .local = {1, 1, 1}},
                     .inputs = {image},
                     .input_count = 1,
                     .number_count = 1};
    g_string_printf(source,
                    "kernel void " PROBE_KERNEL
                    "(read_only %s image, global void *answer, uint query)\n{\n",
                    kind->type_name);
    for (uint32_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        unsigned lanes = queries[i].lanes;
        if (!queries[i].exists)
            continue;
        g_string_append_printf(source,
                               "    if (query == %u)\n        *(global %s *)answer = %s(image);\n",
                               i, types[lanes], queries[i].name);
        if (!g_str_equal(queries[i].name, request->name))
            continue;
        probe->numbers[0] = i;
        probe->output = (ProbeBuffer){request->name, {&type_int, lanes}, 1};
        probe->allowed = ARENA_NEW(request->arena, Allowed, lanes);
        for (unsigned lane = 0; lane < lanes; lane++)
            probe->allowed[lane] = allow_bits(&type_int, queries[i].answer[lane]);
    }
    g_string_append(source, "}\n");
    probe->source = arena_keep(request->arena, g_string_free(source, FALSE));
    return probe->allowed ? NULL : "this kind of image has no such query";
}

const char *probe_image(const ProbeRequest *request, Probe *probe)
{
    Format format;
    const char *mistake = format_find(request, &format);

    if (mistake)
        return mistake;
    if (g_str_has_prefix(request->name, "read_image"))
        return probe_image_read(request, &format, probe);
    if (format.order->order == ORDER_SRGBA && (g_str_has_prefix(request->name, "write_image") ||
                                               g_str_equal(request->name, "fill_image")))
        return "clvet does not know how a colour is stored as sRGB";
    if (g_str_has_prefix(request->name, "write_image"))
        return probe_write(request, &format, probe);
    if (g_str_has_prefix(request->name, "get_image"))
        return probe_query(request, &format, probe);
    return probe_image_transfer(request, &format, probe);
}
