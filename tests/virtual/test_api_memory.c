/* Memory objects: their bytes, their unwritten bits, and what is refused. */
#include "api_fixture.h"

enum {
    SIZE = 512,
    PART = 128, /* where the sub-buffer starts */
};

static const size_t corner[3] = {0};

/* Whether a kernel that uses this byte is told that it is unwritten. */
static bool is_unwritten(cl_mem buffer, cl_int offset)
{
    static cl_kernel kernel;
    static cl_mem out;

    if (!kernel) {
        kernel = new_kernel(
            "kernel void k(global uchar *in, int i, global int *out) { *out = in[i]; }", "");
        out = new_buffer(0, 4, NULL);
    }
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    OK(clSetKernelArg(kernel, 1, sizeof offset, &offset));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &out));
    OK(launch(kernel, 1, 1));
    return take_fault() == FAULT_UNWRITTEN;
}

static size_t below(size_t limit)
{
    static uint64_t state = 1;

    state = state * 6364136223846793005 + 1442695040888963407;
    return (state >> 33) % limit;
}

/* A buffer, and what it should hold: each byte's value, or UNWRITTEN. */
enum {
    UNWRITTEN = 256
};
typedef struct {
    cl_mem buffer;
    size_t size;
    int *model;
} Twin;

static void write_somehow(const Twin *to)
{
    const size_t offset = below(4) ? below(to->size) : 0;
    const size_t size = below(4) ? 1 + below(to->size - offset) : to->size - offset;
    const size_t way = below(4);
    const int value = way == 3 ? UNWRITTEN : (int)below(256);
    uint8_t bytes[SIZE];

    memset(bytes, value, size);
    if (way == 0) {
        OK(clEnqueueWriteBuffer(queue, to->buffer, CL_TRUE, offset, size, bytes, NO_EVENTS));
    } else if (way == 1) {
        OK(clEnqueueFillBuffer(queue, to->buffer, bytes, 1, offset, size, NO_EVENTS));
    } else if (way == 2) {
        void *mapped = clEnqueueMapBuffer(queue, to->buffer, CL_TRUE, CL_MAP_WRITE, offset, size,
                                          NO_EVENTS, &error);
        OK(error);
        memcpy(mapped, bytes, size);
        OK(clEnqueueUnmapMemObject(queue, to->buffer, mapped, NO_EVENTS));
    } else {
        OK(gpu->mark_unwritten(to->buffer, offset, size));
    }
    for (size_t i = 0; i < size; i++)
        to->model[offset + i] = value;
}

static void copy_rectangle(const Twin *to, const Twin *from)
{
    const size_t extent[3] = {1 + below(8), 1 + below(4), 1 + below(2)}, row = 12, slice = 60;
    const size_t source[3] = {below(12), below(3), below(2)};
    const size_t target[3] = {below(12), below(3), below(2)};
    int *reads[64], *writes[64];
    size_t count = 0;
    bool overlaps = false;

    for (; count < extent[0] * extent[1] * extent[2]; count++) {
        size_t at = count % extent[0] + count / extent[0] % extent[1] * row +
                    count / extent[0] / extent[1] * slice;
        reads[count] = from->model + at + source[0] + source[1] * row + source[2] * slice;
        writes[count] = to->model + at + target[0] + target[1] * row + target[2] * slice;
    }
    for (size_t i = 0; i < count * count; i++)
        overlaps |= reads[i / count] == writes[i % count];

    assert_int_equal(clEnqueueCopyBufferRect(queue, from->buffer, to->buffer, source, target,
                                             extent, row, slice, row, slice, NO_EVENTS),
                     overlaps ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
    for (size_t i = 0; i < count && !overlaps; i++)
        *writes[i] = *reads[i];
}

static void compare(const Twin *twin)
{
    uint8_t bytes[SIZE];

    OK(clEnqueueReadBuffer(queue, twin->buffer, CL_TRUE, 0, twin->size, bytes, NO_EVENTS));
    for (size_t i = 0; i < twin->size; i++) {
        if (twin->model[i] != UNWRITTEN)
            assert_int_equal(bytes[i], twin->model[i]);
        if (!below(16))
            assert_int_equal(is_unwritten(twin->buffer, (cl_int)i), twin->model[i] == UNWRITTEN);
    }
}

TEST(random_transfers_agree_with_a_model)
{
    for (int round = 0; round < 100; round++) {
        const cl_buffer_region part = {PART, SIZE - PART};
        int models[2][SIZE];
        Twin twins[3] = {{new_buffer(0, SIZE, NULL), SIZE, models[0]},
                         {new_buffer(0, SIZE, NULL), SIZE, models[1]},
                         {NULL, part.size, models[1] + PART}};

        twins[2].buffer =
            clCreateSubBuffer(twins[1].buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &part, NULL);
        for (int i = 0; i < SIZE; i++)
            models[0][i] = models[1][i] = UNWRITTEN;
        for (size_t steps = below(12); steps > 0; steps--) {
            const size_t way = below(5), to = below(3), from = below(3);
            if (way < 2) {
                write_somehow(&twins[to]);
            } else if (way < 4) {
                copy_rectangle(&twins[to], &twins[from]);
            } else {
                OK(clEnqueueCopyBuffer(queue, twins[1].buffer, twins[0].buffer, 0, 0, SIZE,
                                       NO_EVENTS));
                memcpy(models[0], models[1], sizeof models[0]);
            }
        }
        for (int i = 0; i < 3; i++) {
            compare(&twins[i]);
            OK(clReleaseMemObject(twins[i].buffer));
        }
    }
}

TEST(only_contents_make_a_buffer_written)
{
    uint8_t host[8] = {0};
    cl_mem fresh = new_buffer(CL_MEM_ALLOC_HOST_PTR, 8, NULL);
    void *mapped = clEnqueueMapBuffer(queue, fresh, CL_TRUE, CL_MAP_READ, 0, 8, NO_EVENTS, NULL);

    assert_memory_equal(mapped, host, 8);
    OK(clEnqueueUnmapMemObject(queue, fresh, mapped, NO_EVENTS));
    REFUSED(clEnqueueUnmapMemObject(queue, fresh, mapped, NO_EVENTS), CL_INVALID_VALUE);
    assert_true(is_unwritten(fresh, 7));
    assert_false(is_unwritten(new_buffer(CL_MEM_COPY_HOST_PTR, 8, host), 7));
    assert_false(is_unwritten(new_buffer(CL_MEM_USE_HOST_PTR, 8, host), 7));
}

TEST(sizes_that_wrap_are_refused)
{
    const size_t huge[3] = {0, SIZE_MAX / 4 + 1, 0}, extent[3] = {4, 1, 1};
    cl_mem buffer = new_buffer(0, 16, NULL);
    uint8_t host[16];

    NOT_MADE(clCreateBuffer(context, 0, SIZE_MAX, NULL, &error), CL_INVALID_BUFFER_SIZE);
    assert_null(clSVMAlloc(context, 0, SIZE_MAX, 0));
    REFUSED(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, host, NO_EVENTS),
            CL_INVALID_VALUE);
    REFUSED(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, huge, corner, extent, 4, 0, 0, 0, host,
                                    NO_EVENTS),
            CL_INVALID_VALUE);
}

TEST(global_memory_runs_out_and_comes_back)
{
    cl_mem buffers[1024];
    cl_ulong most, total;
    size_t count = 0;

    OK(clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL));
    OK(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof total, &total, NULL));
    do
        buffers[count] = clCreateBuffer(context, 0, most, NULL, &error);
    while (buffers[count] && ++count < 1024);
    assert_int_equal(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_in_range(count, 1, total / most);
    while (count)
        OK(clReleaseMemObject(buffers[--count]));
    OK(clReleaseMemObject(new_buffer(0, most, NULL)));
}

TEST(the_layers_of_a_1d_array_copy_to_rows)
{
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT8};
    const cl_image_desc layers = {CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, .image_array_size = 3,
                                  .image_row_pitch = 4, .image_slice_pitch = 8};
    const cl_image_desc rows = {CL_MEM_OBJECT_IMAGE2D, 3, 3, .image_row_pitch = 4,
                                .buffer = new_buffer(0, 12, NULL)};
    const size_t middle[3] = {1, 1, 0}, extent[3] = {2, 2, 1}, too_deep[3] = {2, 1, 2};
    char pixels[] = "abc.....def.....ghi.....", out[6] = "-----";
    cl_mem from = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &layers, pixels, NULL);
    cl_mem to = clCreateImage(context, 0, &format, &rows, NULL, NULL);

    OK(clEnqueueCopyImage(queue, from, to, middle, corner, extent, NO_EVENTS));
    OK(clEnqueueReadImage(queue, to, CL_TRUE, corner, extent, 3, 0, out, NO_EVENTS));
    assert_string_equal(out, "ef-hi");
    assert_false(is_unwritten(rows.buffer, 5));
    assert_true(is_unwritten(rows.buffer, 6));
    REFUSED(clEnqueueReadImage(queue, from, CL_TRUE, corner, too_deep, 0, 0, out, NO_EVENTS),
            CL_INVALID_VALUE);
}

TEST(a_fill_converts_its_color)
{
    const cl_float reals[4] = {1, 0.5f, -1, 0.25f};
    const cl_int integers[4] = {-200, 5, 0, 0};
    const struct {
        cl_image_format format;
        const void *color;
        uint32_t pixel;
    } fills[] = {
        {{CL_BGRA, CL_UNORM_INT8}, reals, 0x40ff8000},
        {{CL_RG, CL_HALF_FLOAT}, reals, 0x38003c00},
        {{CL_RGB, CL_UNORM_SHORT_565}, reals, 0xfc00},
        {{CL_RG, CL_SIGNED_INT8}, integers, 0x0580},
        {{CL_RG, CL_UNSIGNED_INT16}, integers, 0x0005ffff},
    };
    const cl_image_desc cube = {CL_MEM_OBJECT_IMAGE3D, 3, 3, 3};
    const size_t all[3] = {3, 3, 3}, last[3] = {2, 2, 2}, one[3] = {1, 1, 1};

    for (size_t i = 0; i < sizeof fills / sizeof *fills; i++) {
        cl_mem image = clCreateImage(context, 0, &fills[i].format, &cube, NULL, NULL);
        uint32_t pixel = 0;
        OK(clEnqueueFillImage(queue, image, fills[i].color, corner, all, NO_EVENTS));
        OK(clEnqueueReadImage(queue, image, CL_TRUE, last, one, 0, 0, &pixel, NO_EVENTS));
        assert_int_equal(pixel, fills[i].pixel);
    }
}

TEST(kernels_follow_pointers_in_shared_memory)
{
    cl_kernel kernel = new_kernel("typedef struct { global int *to; } Link;"
                                  "kernel void k(global Link *link) { link->to[1] = link->to[0]; }",
                                  "-cl-std=CL2.0");
    int *numbers = clSVMAlloc(context, 0, 2 * sizeof(int), 0), seven = 7, result = 0;
    int **links = clSVMAlloc(context, 0, 2 * sizeof(int *), 0);

    OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, links + 1, sizeof(int *), NO_EVENTS));
    links[1] = numbers;
    OK(clEnqueueSVMUnmap(queue, links + 1, NO_EVENTS));
    OK(clSetKernelArgSVMPointer(kernel, 0, links + 1));
    OK(launch(kernel, 1, 1));
    assert_int_equal(take_fault(), FAULT_UNWRITTEN);

    OK(clEnqueueSVMMemFill(queue, numbers, &seven, sizeof seven, sizeof seven, NO_EVENTS));
    OK(launch(kernel, 1, 1));
    assert_int_equal(take_fault(), FAULT_COUNT);
    OK(clEnqueueSVMMemcpy(queue, CL_TRUE, &result, numbers + 1, sizeof result, NO_EVENTS));
    assert_int_equal(result, 7);
    REFUSED(clEnqueueSVMMemcpy(queue, CL_TRUE, &result, numbers + 1, 5, NO_EVENTS),
            CL_INVALID_VALUE);

    clSVMFree(context, numbers);
    OK(launch(kernel, 1, 1));
    assert_int_not_equal(take_fault(), FAULT_COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_transfers_agree_with_a_model),
        cmocka_unit_test(only_contents_make_a_buffer_written),
        cmocka_unit_test(sizes_that_wrap_are_refused),
        cmocka_unit_test(global_memory_runs_out_and_comes_back),
        cmocka_unit_test(the_layers_of_a_1d_array_copy_to_rows),
        cmocka_unit_test(a_fill_converts_its_color),
        cmocka_unit_test(kernels_follow_pointers_in_shared_memory),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
