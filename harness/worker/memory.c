#include "worker/memory.h"

enum {
    GUARD_BYTES = 4096
};

size_t memory_guard(const Runtime *runtime)
{
    return runtime->engine->simulates ? 0 : MAX(GUARD_BYTES, runtime->info.limits[LIMIT_ALIGNMENT]);
}

cl_mem memory_part(const Memory *memory, size_t offset, size_t size, Outcome *outcome)
{
    cl_buffer_region region = {memory->image->guard + offset, size};
    cl_int code = CL_SUCCESS;
    cl_mem part = clCreateSubBuffer(memory->whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                    &region, &code);
    return api_check(outcome, code, "clCreateSubBuffer of '%s'", memory->image->name) ? part : NULL;
}

Memory *memory_new(const Runtime *runtime, const HostBuffer *image, bool initialized,
                   Outcome *outcome)
{
    Memory *memory = g_new0(Memory, 1);
    cl_int code = CL_SUCCESS;

    /* Oclgrind takes memory that it is lent for uninitialized, so it can hold poison and be so. */
    memory->image = image;
    memory->host = runtime->engine->simulates && !initialized
                       ? g_memdup2(image->block, host_buffer_size(image))
                       : NULL;
    cl_mem_flags flags = memory->host ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
    memory->whole =
        clCreateBuffer(runtime->context, CL_MEM_READ_WRITE | flags, host_buffer_size(image),
                       memory->host ? memory->host : image->block, &code);

    if (api_check(outcome, code, "clCreateBuffer for '%s'", image->name))
        memory->inner =
            image->guard ? memory_part(memory, 0, image->bytes, outcome) : memory->whole;
    if (!memory->inner)
        g_clear_pointer(&memory, memory_free);
    return memory;
}

void memory_free(Memory *memory)
{
    if (!memory)
        return;
    if (memory->inner && memory->inner != memory->whole)
        clReleaseMemObject(memory->inner);
    g_clear_pointer(&memory->whole, clReleaseMemObject);
    g_free(memory->host);
    g_free(memory);
}

HostBuffer *memory_read(const Runtime *runtime, const Memory *memory, Outcome *outcome)
{
    const HostBuffer *before = memory->image;
    g_autoptr(HostBuffer) after =
        host_buffer_new(before->name, before->type, before->bytes, before->guard);
    if (!after) {
        outcome_stop(outcome, GAP_ERROR, "the host has no memory to read '%s' back", before->name);
        return NULL;
    }

    cl_int code = clEnqueueReadBuffer(runtime->queue, memory->whole, CL_TRUE, 0,
                                      host_buffer_size(after), after->block, 0, NULL, NULL);
    if (!api_check(outcome, code, "reading '%s' back", before->name))
        return NULL;
    host_buffer_check_guards(before, after, outcome);
    return g_steal_pointer(&after);
}
