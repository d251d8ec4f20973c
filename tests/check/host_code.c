/* Host code with one mistake each, and its right twin.
 *
 *     host_code wrong NAME      makes that mistake
 *     host_code right [NAME]    runs that twin, or all of them
 *     host_code launches N      makes so many small launches, for the benchmark */
#include <CL/cl.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ITEMS = 4096,
    BYTES = ITEMS * sizeof(int),
    LARGE = 64 << 20, /* free() gives such a block back to the system */
};

static const char *source =
    "kernel void put(global int *to, int step) { to[get_global_id(0) * step] = 7; }\n"
    "kernel void put_odd(global char *to, int at) { to[get_global_id(0) * 2 + at] = 1; }\n"
    "kernel void copy(global int *to, global const int *from)\n"
    "{ to[get_global_id(0)] = from[get_global_id(0)]; }\n"
    "typedef long Count; kernel void add(global int *to, Count more) { *to += more; }\n"
    "kernel void count(global int *sum) { atomic_inc(sum); }\n"
    "kernel void paint(write_only image1d_buffer_t to) { write_imagei(to, get_global_id(0), 7); }";

static bool wrong;
static cl_device_id device;
static cl_context context;
static cl_program program;
static cl_command_queue one, two, unordered;
static cl_mem a, b;
static int zeros[ITEMS], host[ITEMS];

static void expect(bool holds)
{
    if (!holds && !wrong)
        abort();
}

static cl_mem buffer(cl_mem_flags flags, void *contents)
{
    return clCreateBuffer(context, flags, BYTES, contents, NULL);
}

static cl_kernel kernel(const char *name, cl_mem first, size_t size, const void *second)
{
    cl_kernel made = clCreateKernel(program, name, NULL);
    clSetKernelArg(made, 0, sizeof(cl_mem), &first);
    if (second)
        clSetKernelArg(made, 1, size, second);
    return made;
}

static cl_kernel put(cl_mem to)
{
    return kernel("put", to, sizeof(int), &(int){1});
}

static cl_kernel copy(cl_mem to, cl_mem from)
{
    return kernel("copy", to, sizeof(cl_mem), &from);
}

/* `after` may be NULL. */
static cl_event launch(cl_command_queue queue, cl_kernel what, size_t items, cl_event after)
{
    cl_event event = NULL;
    clEnqueueNDRangeKernel(queue, what, 1, NULL, &items, NULL, after != NULL, after ? &after : NULL,
                           &event);
    return event;
}

static int first_of(cl_command_queue queue, cl_mem from)
{
    int first = 0;
    clEnqueueReadBuffer(queue, from, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL);
    return first;
}

static int *map(cl_mem memory, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size)
{
    return clEnqueueMapBuffer(one, memory, blocks, flags, offset, size, 0, NULL, NULL, NULL);
}

static void unmap(cl_mem memory, void *pointer)
{
    clEnqueueUnmapMemObject(one, memory, pointer, 0, NULL, NULL);
}

/* ---- What orders commands ---- */

static void two_queues(void)
{
    cl_event made = launch(one, put(a), ITEMS, NULL);
    clFlush(one);
    launch(two, copy(b, a), ITEMS, wrong ? NULL : made);
    expect(first_of(two, b) == 7);
}

static void late_wait(void)
{
    launch(one, put(a), ITEMS, NULL);
    if (!wrong)
        clFinish(one);
    launch(two, copy(b, a), ITEMS, NULL);
    clFinish(one);
}

static void marker_for_barrier(void)
{
    launch(unordered, put(a), ITEMS, NULL);
    (wrong ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(unordered, 0, NULL, NULL);
    launch(unordered, copy(b, a), ITEMS, NULL);
}

static void narrow_marker(void)
{
    cl_event other = launch(unordered, put(b), ITEMS, NULL), marker;
    launch(unordered, put(a), ITEMS, NULL);
    clEnqueueMarkerWithWaitList(unordered, 0 + wrong, wrong ? &other : NULL, &marker);
    launch(one, copy(b, a), ITEMS, marker);
}

static void blocking_read_out_of_order(void)
{
    cl_event made = launch(unordered, put(a), ITEMS, NULL);
    clEnqueueReadBuffer(unordered, a, CL_TRUE, 0, BYTES, host, !wrong, wrong ? NULL : &made, NULL);
}

static void interleaved_bytes(void)
{
    launch(one, kernel("put_odd", a, sizeof(int), &(int){0}), ITEMS, NULL);
    launch(two, kernel("put_odd", a, sizeof(int), &(int){wrong ? 8190 : 1}), ITEMS, NULL);
}

static void sub_buffers(void)
{
    const cl_buffer_region half = {BYTES / 2, BYTES / 2};
    cl_mem upper = clCreateSubBuffer(a, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, NULL);
    launch(one, put(upper), ITEMS / 2, NULL);
    launch(two, copy(b, a), ITEMS / 2 + wrong, NULL);
}

static void image_of_buffer(void)
{
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = ITEMS, .buffer = a};
    launch(one, kernel("paint", clCreateImage(context, 0, &format, &shape, NULL, NULL), 0, NULL), 8,
           NULL);
    clEnqueueFillBuffer(two, a, zeros, sizeof(int), wrong ? 28 : 32, 64, 0, NULL, NULL);
}

/* By then its code reads by itself what it never writes. */
static void optimised_reader(void)
{
    cl_kernel reader = copy(b, a);
    for (int i = 0; i < 500; i++)
        launch(one, reader, ITEMS, NULL);
    clFinish(one);
    launch(one, reader, ITEMS, NULL);
    launch(wrong ? two : one, put(a), 1, NULL);
}

static void atomics(void)
{
    launch(one, kernel("count", a, 0, NULL), ITEMS, NULL);
    launch(two, wrong ? put(a) : kernel("count", a, 0, NULL), 1, NULL);
}

static void shared_memory(void)
{
    int *shared = clSVMAlloc(context, 0, BYTES, 0);
    cl_kernel writer = put(NULL);
    clSetKernelArgSVMPointer(writer, 0, shared);
    launch(one, writer, ITEMS / 2 + wrong, NULL);
    clEnqueueSVMMemFill(two, shared + ITEMS / 2, zeros, sizeof(int), BYTES / 2, 0, NULL, NULL);
}

static void one_destination(void)
{
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, 8, host, 0, NULL, NULL);
    clEnqueueReadBuffer(two, b, CL_FALSE, 0, 8, host + (wrong ? 1 : 2), 0, NULL, NULL);
}

static void user_event(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(two, copy(b, a), ITEMS, gate);
    launch(one, put(a), ITEMS, NULL);
    if (!wrong)
        clFinish(one);
    clSetUserEventStatus(gate, CL_COMPLETE);
}

static void polling(void)
{
    cl_event made = launch(one, put(a), ITEMS, NULL);
    cl_int status = CL_QUEUED;
    clFlush(one);
    do
        clGetEventInfo(made, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    while (status != CL_COMPLETE && !wrong);
    expect(first_of(two, a) == 7);
}

static void raise_flag(cl_event event, cl_int status, void *flag)
{
    *(atomic_bool *)flag = event && status == CL_COMPLETE;
}

static void callback(void)
{
    static atomic_bool is_done;
    cl_event made = launch(one, put(a), ITEMS, NULL);
    if (!wrong)
        clSetEventCallback(made, CL_COMPLETE, raise_flag, &is_done);
    clFlush(one);
    do
        usleep(20000);
    while (!is_done && !wrong);
    expect(first_of(two, a) == 7);
}

static void *produce(void *nothing)
{
    launch(two, put(a), ITEMS, NULL);
    (wrong ? clFlush : clFinish)(two);
    return nothing;
}

static void threads(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, produce, NULL);
    pthread_join(thread, NULL);
    expect(first_of(one, a) == 7);
}

static void endless_wait(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(one, put(a), ITEMS, gate);
    if (!wrong)
        clSetUserEventStatus(gate, CL_COMPLETE);
}

/* ---- The host's memory ---- */

static void changed_source(void)
{
    clEnqueueWriteBuffer(one, a, !wrong, 0, BYTES, host, 0, NULL, NULL);
    host[ITEMS - 1]++;
}

static void write_and_free(size_t size, size_t offset)
{
    char *block = calloc(size, 1);
    clEnqueueWriteBuffer(one, a, CL_FALSE, 0, 64, block + offset, 0, NULL, NULL);
    if (!wrong)
        clFinish(one);
    free(block);
}

static void freed_source(void)
{
    write_and_free(BYTES, BYTES / 2);
}

static void unmapped_source(void)
{
    write_and_free(LARGE, 0);
}

static void freed_destination(void)
{
    char *block = malloc(LARGE);
    clEnqueueReadBuffer(one, a, !wrong, 0, 64, block, 0, NULL, NULL);
    free(block);
}

static void early_use(void)
{
    launch(one, put(a), ITEMS, NULL);
    clEnqueueReadBuffer(one, a, !wrong, 0, BYTES, host, 0, NULL, NULL);
    expect(host[ITEMS / 2] == 7);
}

static void early_use_on_stack(void)
{
    int own[ITEMS] = {0};
    launch(one, put(a), ITEMS, NULL);
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, BYTES, own, 0, NULL, NULL);
    if (!wrong)
        clFinish(one);
    expect(own[ITEMS / 2] == 7);
    clFinish(one);
}

static void unawaited_read(void)
{
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, 4, host, 0, NULL, NULL);
    if (wrong)
        exit(0);
}

/* The data goes through the host's memory, with only the queue to order that. */
static void relay(void)
{
    launch(one, put(a), ITEMS, NULL);
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, BYTES, host, 0, NULL, NULL);
    clEnqueueWriteBuffer(wrong ? two : one, b, CL_FALSE, 0, BYTES, host, 0, NULL, NULL);
    expect(first_of(one, b) == 7);
}

static void source_behind_user_event(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueWriteBuffer(one, a, CL_FALSE, 0, BYTES, host, 1, &gate, NULL);
    host[0] = 5;
    clSetUserEventStatus(gate, CL_COMPLETE);
    host[1] += wrong;
    expect(first_of(one, a) == 5);
}

static void freed_shared_memory(void)
{
    int *shared = clSVMAlloc(context, 0, BYTES, 0);
    clEnqueueSVMMemFill(one, shared, zeros, sizeof(int), BYTES, 0, NULL, NULL);
    if (wrong)
        clSVMFree(context, shared);
    else
        clEnqueueSVMFree(one, 1, (void **)&shared, NULL, NULL, 0, NULL, NULL);
}

/* ---- Reads into memory that shares its pages ---- */

static void small_result_on_stack(void)
{
    int result = 0, sum = 0;
    launch(one, put(a), ITEMS, NULL);
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, sizeof result, &result, 0, NULL, NULL);
    clFlush(one);
    for (int i = 0; i < 7; i++)
        sum++;
    usleep(5000);
    if (!wrong)
        clFinish(one);
    expect(result == sum);
    clFinish(one);
}

static void small_result_copied(void)
{
    char *block = calloc(64, 1), copied[8];
    volatile size_t size = sizeof copied;
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, 9, block + 11, 0, NULL, NULL);
    memcpy(copied, block + 3 + (wrong ? 8 : 0), size);
    expect(strlen(block) == 0 && block[20] == 0);
    clFinish(one);
    free(block);
}

static void small_result_written_out(void)
{
    const int sink = open("/dev/null", O_WRONLY);
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, sizeof(int), host, 0, NULL, NULL);
    expect(write(sink, host + !wrong, sizeof(int)) == sizeof(int));
    close(sink);
}

static void end_of_large_result(void)
{
    int *block = aligned_alloc(BYTES, BYTES);
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, BYTES - sizeof(int), block, 0, NULL, NULL);
    block[ITEMS - 1] = 0;
    expect(block[ITEMS - 1 - wrong] == 0);
    clFinish(one);
    free(block);
}

static void result_in_rows(void)
{
    static int rows[4][8];
    const size_t origin[3] = {0}, extent[3] = {2 * sizeof(int), 4, 1};
    clEnqueueReadBufferRect(one, a, CL_FALSE, origin, origin, extent, 0, 0, sizeof *rows, 0, rows,
                            0, NULL, NULL);
    expect(rows[2][wrong ? 1 : 2] == 0);
}

static void failed_read(void)
{
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, BYTES, host, 1, &gate, NULL);
    clSetUserEventStatus(gate, -1);
    if (!wrong)
        clFinish(one);
    expect(host[ITEMS / 2] >= 0);
}

/* ---- Maps ---- */

static void mapped_half(void)
{
    int *upper = map(a, CL_TRUE, CL_MAP_WRITE, BYTES / 2, BYTES / 2);
    *upper = 5;
    launch(one, copy(b, a), ITEMS / 2 + wrong, NULL);
    unmap(a, upper);
}

static void mapped_for_reading(void)
{
    int *mapped = map(a, CL_TRUE, CL_MAP_READ, 0, BYTES);
    clEnqueueCopyBuffer(one, wrong ? b : a, wrong ? a : b, 0, 0, BYTES, 0, NULL, NULL);
    clFinish(one);
    unmap(a, mapped);
}

static void early_map(void)
{
    int *mapped = map(a, !wrong, CL_MAP_READ, 0, 4);
    expect(*mapped == 0);
    unmap(a, mapped);
}

static void stale_pointer(void)
{
    int *mapped = map(a, CL_TRUE, CL_MAP_WRITE, 0, BYTES);
    *mapped = 5;
    unmap(a, mapped);
    if (wrong)
        *mapped = 6;
    expect(first_of(one, a) == 5);
}

static void write_to_read_map(void)
{
    int *mapped = map(a, CL_TRUE, wrong ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE, 0, BYTES);
    mapped[3] = 5;
    unmap(a, mapped);
}

static void pinned_memory(void)
{
    cl_mem pinned = buffer(CL_MEM_ALLOC_HOST_PTR, NULL);
    int *staging = map(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES);
    launch(one, put(a), ITEMS, NULL);
    clEnqueueReadBuffer(one, a, CL_FALSE, 0, BYTES, staging, 0, NULL, NULL);
    if (!wrong)
        clFinish(one);
    expect(*staging == 7);
    unmap(pinned, staging);
}

static void host_pointer(void)
{
    static int own[ITEMS];
    cl_mem wrapped = buffer(CL_MEM_USE_HOST_PTR, own);
    int *mapped = wrong ? own : map(wrapped, CL_TRUE, CL_MAP_WRITE, 0, BYTES);
    expect(mapped == own);
    *mapped = 5;
    if (!wrong)
        unmap(wrapped, mapped);
    launch(one, copy(b, wrapped), ITEMS, NULL);
    expect(first_of(one, b) == 5);
}

static void overwritten_host_pointer(void)
{
    static int own[ITEMS];
    cl_mem wrapped = buffer(CL_MEM_USE_HOST_PTR, own);
    memset(own, 1, BYTES);
    launch(one, put(wrapped), ITEMS - wrong, NULL);
    clEnqueueReadBuffer(one, wrapped, CL_TRUE, 0, BYTES, own, 0, NULL, NULL);
    expect(own[ITEMS - 1] == 7);
    launch(one, copy(b, wrapped), ITEMS, NULL);
}

static void stale_host_pointer(void)
{
    static int own[ITEMS];
    cl_mem wrapped = buffer(CL_MEM_USE_HOST_PTR, own);
    launch(one, put(wrapped), ITEMS / 2, NULL);
    clFinish(one);
    expect(own[ITEMS / 2] == 0);
    int *mapped = wrong ? own : map(wrapped, CL_TRUE, CL_MAP_READ, 0, BYTES);
    expect(mapped[5] == 7);
    if (!wrong)
        unmap(wrapped, mapped);
    expect(own[5] == 7);
}

static void host_pointer_during_launch(void)
{
    static int own[ITEMS];
    cl_mem wrapped = buffer(CL_MEM_USE_HOST_PTR, own);
    launch(one, put(wrapped), ITEMS, NULL);
    int *mapped = map(wrapped, !wrong, CL_MAP_READ, 0, BYTES);
    expect(mapped[5] == 7);
    clFinish(one);
    unmap(wrapped, mapped);
}

static void shared_without_map(void)
{
    int *shared = clSVMAlloc(context, 0, sizeof(int), 0);
    clEnqueueSVMMemFill(one, shared, zeros, sizeof(int), sizeof(int), 0, NULL, NULL);
    clFinish(one);
    if (!wrong)
        clEnqueueSVMMap(one, CL_TRUE, CL_MAP_READ, shared, sizeof(int), 0, NULL, NULL);
    expect(*shared == 0);
}

static void shared_during_launch(void)
{
    int *shared = clSVMAlloc(context, 0, BYTES, 0);
    cl_kernel writer = put(NULL);
    clEnqueueSVMMap(one, CL_TRUE, CL_MAP_WRITE, shared, BYTES, 0, NULL, NULL);
    *shared = 5;
    clEnqueueSVMUnmap(one, shared, 0, NULL, NULL);
    clSetKernelArgSVMPointer(writer, 0, shared);
    launch(one, writer, ITEMS, NULL);
    if (!wrong)
        clEnqueueSVMMap(one, CL_TRUE, CL_MAP_READ, shared, BYTES, 0, NULL, NULL);
    expect(*shared == 7);
}

static void early_shared_map(void)
{
    int *shared = clSVMAlloc(context, 0, BYTES, 0);
    clEnqueueSVMMap(one, !wrong, CL_MAP_WRITE, shared, BYTES, 0, NULL, NULL);
    *shared = 5;
}

static void shared_beyond_map(void)
{
    int *shared = clSVMAlloc(context, 0, BYTES, 0), *middle = shared + ITEMS / 2;
    cl_kernel writer = put(NULL);
    clEnqueueSVMMap(one, CL_TRUE, CL_MAP_WRITE, middle, 2 * sizeof(int), 0, NULL, NULL);
    clSetKernelArgSVMPointer(writer, 0, shared);
    launch(one, writer, ITEMS / 2, NULL);
    clFinish(one);
    middle[1] = 5;
    if (wrong)
        *shared = 5;
}

static void write_to_shared_read_map(void)
{
    int *shared = clSVMAlloc(context, 0, BYTES, 0);
    clEnqueueSVMMap(one, CL_TRUE, wrong ? CL_MAP_READ : CL_MAP_WRITE, shared, 8, 0, NULL, NULL);
    shared[1] = 5;
    clEnqueueSVMUnmap(one, shared, 0, NULL, NULL);
}

static void unmap_behind_user_event(void)
{
    int *shared = clSVMAlloc(context, 0, BYTES, 0), *upper = shared + ITEMS / 2;
    cl_event gate = clCreateUserEvent(context, NULL);
    clEnqueueSVMMap(one, CL_TRUE, CL_MAP_WRITE, shared, BYTES / 2, 0, NULL, NULL);
    clEnqueueSVMMap(one, CL_TRUE, CL_MAP_WRITE, upper, BYTES / 2, 0, NULL, NULL);
    clEnqueueSVMUnmap(two, upper, 1, &gate, NULL);
    clEnqueueSVMUnmap(one, shared, 0, NULL, NULL);
    *upper = 5;
    clSetUserEventStatus(gate, CL_COMPLETE);
    if (wrong)
        *upper = 6;
}

/* ---- Calls ---- */

static void argument_size(void)
{
    kernel("put", a, wrong ? sizeof(long) : sizeof(int), &(long){1});
}

static void released_argument(void)
{
    cl_mem own = buffer(0, NULL);
    cl_kernel writer = put(own);
    launch(one, writer, ITEMS, NULL);
    clReleaseMemObject(own);
    if (wrong)
        launch(one, writer, ITEMS, NULL);
}

static void released_twice(void)
{
    cl_event made = launch(one, put(a), ITEMS, NULL);
    clReleaseEvent(made);
    clReleaseEvent(wrong ? made : NULL);
}

static void probes(void)
{
    const char *broken = "kernel void k(void) { no such thing; }";
    clBuildProgram(clCreateProgramWithSource(context, 1, &broken, NULL, NULL), 0, NULL, "", NULL,
                   NULL);
    clCreateKernel(program, "absent", NULL);
    clGetDeviceInfo(device, 0x7777, 0, NULL, NULL);
    clEnqueueReadBuffer(one, a, CL_TRUE, wrong, BYTES, host, 0, NULL, NULL);
}

static void handle_for_number(void)
{
    kernel("add", a, sizeof(cl_long), wrong ? (void *)&b : &(cl_long){1});
}

static void number_for_handle(void)
{
    kernel("copy", a, sizeof(cl_mem), wrong ? (void *)&(cl_long){1} : &b);
}

#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {
    CASE(two_queues),
    CASE(late_wait),
    CASE(marker_for_barrier),
    CASE(narrow_marker),
    CASE(blocking_read_out_of_order),
    CASE(interleaved_bytes),
    CASE(sub_buffers),
    CASE(image_of_buffer),
    CASE(optimised_reader),
    CASE(atomics),
    CASE(shared_memory),
    CASE(one_destination),
    CASE(user_event),
    CASE(polling),
    CASE(callback),
    CASE(threads),
    CASE(endless_wait),
    CASE(changed_source),
    CASE(freed_source),
    CASE(unmapped_source),
    CASE(freed_destination),
    CASE(early_use),
    CASE(early_use_on_stack),
    CASE(unawaited_read),
    CASE(relay),
    CASE(source_behind_user_event),
    CASE(freed_shared_memory),
    CASE(mapped_half),
    CASE(mapped_for_reading),
    CASE(early_map),
    CASE(stale_pointer),
    CASE(write_to_read_map),
    CASE(pinned_memory),
    CASE(host_pointer),
    CASE(overwritten_host_pointer),
    CASE(argument_size),
    CASE(released_argument),
    CASE(released_twice),
    CASE(probes),
    CASE(small_result_on_stack),
    CASE(small_result_copied),
    CASE(small_result_written_out),
    CASE(end_of_large_result),
    CASE(result_in_rows),
    CASE(failed_read),
    CASE(stale_host_pointer),
    CASE(host_pointer_during_launch),
    CASE(shared_without_map),
    CASE(shared_during_launch),
    CASE(early_shared_map),
    CASE(shared_beyond_map),
    CASE(write_to_shared_read_map),
    CASE(unmap_behind_user_event),
    CASE(handle_for_number),
    CASE(number_for_handle),
};

static void finish_all(void)
{
    clFinish(one);
    clFinish(two);
    clFinish(unordered);
}

static void launch_many(long count)
{
    cl_kernel writer = put(a);
    for (long i = 0; i < count; i++)
        clReleaseEvent(launch(one, writer, 64, NULL));
}

int main(int argc, char **argv)
{
    const cl_queue_properties any_order[] = {CL_QUEUE_PROPERTIES,
                                             CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_platform_id platform;

    if (argc < 2 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS)
        return 1;
    wrong = strcmp(argv[1], "wrong") == 0;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    one = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    two = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    unordered = clCreateCommandQueueWithProperties(context, device, any_order, NULL);

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        a = buffer(CL_MEM_COPY_HOST_PTR, zeros);
        b = buffer(CL_MEM_COPY_HOST_PTR, zeros);
        if (argc > 2 && strcmp(argv[2], cases[i].name) != 0)
            continue;
        puts(cases[i].name);
        fflush(stdout);
        cases[i].run();
        finish_all();
    }
    if (argc > 2 && strcmp(argv[1], "launches") == 0)
        launch_many(strtol(argv[2], NULL, 10));
    finish_all();
    return 0;
}
