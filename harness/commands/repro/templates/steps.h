#pragma once

#include "device.h"
#include "inputs.h"

/* ---- Running the steps ---- */

/* A buffer on the device. Kernels get `inner`, which lies between the guard zones. */
typedef struct {
    cl_mem whole, inner;
} Memory;

static cl_mem part_of(const Run *run, cl_mem whole, size_t offset, size_t size)
{
    cl_buffer_region region = {run->guard + offset, size};
    cl_int code = CL_SUCCESS;
    cl_mem part =
        clCreateSubBuffer(whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    must(run, code, "clCreateSubBuffer");
    return part;
}

static Memory upload(const Run *run, const Image *image)
{
    size_t bytes = bytes_in(image->buffer);
    size_t size = bytes + 2 * run->guard;
    void *block = image->data - run->guard;
    cl_int code = CL_SUCCESS;

    /* Oclgrind takes memory that it is lent for uninitialized, as an output should be. */
    bool lent = run->simulated && !image->buffer->file;
    cl_mem whole = clCreateBuffer(
        run->context, CL_MEM_READ_WRITE | (lent ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR), size,
        lent ? memcpy(allocate(size, 1), block, size) : block, &code);
    must(run, code, "clCreateBuffer");
    return (Memory){whole, run->guard ? part_of(run, whole, 0, bytes) : whole};
}

static cl_uint position_of(cl_kernel kernel, const char *name)
{
    char known[512] = "";
    for (cl_uint i = 0;; i++) {
        if (clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof known, known, NULL))
            stop(CANNOT_TELL, "the kernel has no parameter '%s'", name);
        if (strcmp(known, name) == 0)
            return i;
    }
}

static void set_arguments(const Run *run, const Step *step, cl_kernel kernel, const Memory *memory)
{
    for (cl_uint i = 0; i < step->argument_count; i++) {
        const Argument *argument = &step->arguments[i];
        cl_uint position = argument->name ? position_of(kernel, argument->name) : i;
        cl_mem buffer = NULL;

        if (argument->kind == BUFFER)
            buffer = memory[argument->buffer].inner;
        if (argument->kind == SUB_BUFFER)
            buffer = part_of(run, memory[argument->buffer].whole, argument->offset, argument->size);
        cl_int code = buffer ? clSetKernelArg(kernel, position, sizeof(cl_mem), &buffer)
                             : clSetKernelArg(kernel, position, argument->size, argument->value);
        must(run, code, "clSetKernelArg");
    }
}

static void launch(const Run *run, const Step *step, cl_kernel kernel)
{
    Step sent = *step;
    for (cl_uint d = 0; is_flattened(run, step) && d < step->dims; d++) {
        sent.local[d] = d ? 1 : step->local[0] * step->local[1] * step->local[2];
        sent.global[d] = step->global[d] / step->local[d] * sent.local[d];
    }
    sent.offset[0] *= is_flattened(run, step) ? sent.local[0] : 1;
    cl_int code = clEnqueueNDRangeKernel(run->queue, kernel, sent.dims, sent.offset, sent.global,
                                         sent.local[0] ? sent.local : NULL, 0, NULL, NULL);
    must(run, code, "clEnqueueNDRangeKernel");
}

static void run_step(const Run *run, const Step *step, cl_kernel kernel, const Memory *memory)
{
    if (step->kind == LAUNCH) {
        set_arguments(run, step, kernel, memory);
        launch(run, step, kernel);
        return;
    }
    const Image *start = &run->before[step->to];
    cl_mem to = memory[step->to].inner;
    cl_int code = step->kind == COPY
                      ? clEnqueueCopyBuffer(run->queue, memory[step->from].inner, to, 0, 0,
                                            bytes_in(start->buffer), 0, NULL, NULL)
                      : clEnqueueWriteBuffer(run->queue, to, CL_TRUE, 0, bytes_in(start->buffer),
                                             start->data, 0, NULL, NULL);
    must(run, code, step->kind == COPY ? "clEnqueueCopyBuffer" : "clEnqueueWriteBuffer");
}

/* SIGALRM ends the process if it is still at this after so many seconds. */
static void begin(const Run *run, const char *doing, double seconds)
{
    long long microseconds = 1 + (long long)(fmin(seconds, 1e8) * 1e6);
    struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    run->trace->doing = doing;
    setitimer(ITIMER_REAL, &timer, NULL);
}

/* Returns what the buffers hold after the program's steps. */
static Image *run_program(Run *run, const Program *program)
{
    const double patience = fmax(1800, run->subject->timeout);
    size_t count = run->subject->buffer_count;
    Memory *memory = allocate(count, sizeof *memory);
    Image *after = new_images(run);

    begin(run, "building", patience);
    cl_kernel *kernels = make_kernels(run, program);
    for (size_t b = 0; b < count; b++)
        memory[b] = upload(run, &run->before[b]);

    begin(run, "running the kernels", run->subject->timeout);
    for (size_t s = 0; s < program->step_count; s++)
        run_step(run, &program->steps[s], kernels[s], memory);
    must(run, clFinish(run->queue), "clFinish");

    begin(run, "reading and checking the results", patience);
    for (size_t b = 0; b < count; b++) {
        cl_int code = clEnqueueReadBuffer(run->queue, memory[b].whole, CL_TRUE, 0,
                                          bytes_in(after[b].buffer) + 2 * run->guard,
                                          after[b].data - run->guard, 0, NULL, NULL);
        must(run, code, "clEnqueueReadBuffer");
        check_guards(run, &run->before[b], &after[b]);
    }
    free(kernels);
    free(memory);
    return after;
}

static void execute(Run *run)
{
    open_device(run);
    run->before = new_images(run);
    for (size_t b = 0; b < run->subject->buffer_count; b++)
        fill(run, b, &run->before[b]);
    if (run->subject->reference.step_count)
        run->reference = run_program(run, &run->subject->reference);
    run->after = run_program(run, &run->program);
}

static Verdict judge(Run *run)
{
    if (run->subject->check)
        run->subject->check(run);
    if (run->faults > MOST_SHOWN)
        printf("and %zu more\n", run->faults - MOST_SHOWN);
    return run->faults ? FAULTY : FIXED;
}
