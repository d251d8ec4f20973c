/* Coarse-grained shared virtual memory. Each allocation is a buffer that only the driver sees. */
#include "api/check/inspection.h"
#include "api/check/progress.h"
#include "api/platform.h"

enum {
    MOST_ALIGNMENT = 1 << 16
};

static LIST(cl_mem) allocations; /* held, in the order of their addresses */

/* How many allocations start at or before the address. */
static size_t count_up_to(const void *address)
{
    size_t low = 0, high = allocations.count;

    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)allocations.at[middle]->bytes <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

cl_mem shared_memory_at(const void *address)
{
    size_t count = count_up_to(address);

    if (!count)
        return NULL;
    cl_mem shared = allocations.at[count - 1];
    return (uintptr_t)address - (uintptr_t)shared->bytes < shared->size ? shared : NULL;
}

Storage *const *shared_storages(size_t *count)
{
    static LIST(Storage *) storages;

    storages.count = 0;
    for (size_t i = 0; i < allocations.count; i++)
        APPEND(storages, storage_of(allocations.at[i]));
    *count = storages.count;
    return storages.at;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    ENTER();
    TRY_OR_NULL(check_handle(context, HANDLE_CONTEXT));
    REQUIRE_OR_NULL(!(flags & ~(cl_svm_mem_flags)KERNEL_ACCESS) && at_most_one_bit(flags),
                    CL_INVALID_VALUE, "coarse-grained memory cannot have these flags");
    REQUIRE_OR_NULL(size && size <= largest_allocation(), CL_INVALID_BUFFER_SIZE,
                    "the size is 0, or past CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    REQUIRE_OR_NULL(at_most_one_bit(alignment) && alignment <= MOST_ALIGNMENT, CL_INVALID_VALUE,
                    "the alignment is too large, or no power of two");

    cl_mem shared =
        new_shared_memory(context, flags, size, GREATER(alignment, the_device()->alignment));
    if (!shared)
        return NULL;
    keep_to_driver(shared);
    shared->is_shared = true;

    size_t place = count_up_to(shared->bytes), later = allocations.count - place;
    APPEND(allocations, NULL);
    memmove(&allocations.at[place + 1], &allocations.at[place], later * sizeof(cl_mem));
    allocations.at[place] = shared;
    return shared->bytes;
}

void free_shared_memory(void *pointer)
{
    cl_mem shared = shared_memory_at(pointer);

    if (!pointer)
        return;
    if (!shared || shared->bytes != pointer) {
        refuse(CL_INVALID_VALUE, "the pointer is not from clSVMAlloc(), or has been freed");
        return;
    }
    size_t next = count_up_to(pointer), later = allocations.count - next;
    memmove(&allocations.at[next - 1], &allocations.at[next], later * sizeof(cl_mem));
    allocations.count--;
    let_go(shared);
}

void clSVMFree(cl_context context, void *pointer)
{
    ENTER();
    if (check_handle(context, HANDLE_CONTEXT) != CL_SUCCESS)
        return;
    if (shared_memory_at(pointer))
        check_free_of(shared_memory_at(pointer));
    free_shared_memory(pointer);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void **pointers,
                        void (*function)(cl_command_queue, cl_uint, void **, void *), void *data,
                        EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_SVM_FREE);
    TRY(check_command(&command));
    REQUIRE(!count == !pointers, CL_INVALID_VALUE, "the list of pointers and its length disagree");

    command.work = WORK_FREE;
    command.freeing = (Callback){
        .of_pointers = function,
        .handle = queue,
        .holds_handle = true,
        .data = data,
        .pointers = NEW(void *, count),
        .pointer_count = count,
    };
    for (cl_uint i = 0; i < count; i++)
        command.freeing.pointers[i] = pointers[i];
    TRY(submit(&command));
    if (function)
        expect_progress();
    return CL_SUCCESS;
}

static cl_int region_at(const Command *command, const void *start, size_t size, Region *region)
{
    *region = linear_region(NULL, start, size);
    TRY(place_on_host(region));
    REQUIRE(!region->memory || region->memory->object.context == context_of(command),
            CL_INVALID_CONTEXT, "the shared memory belongs to another context");
    return CL_SUCCESS;
}

static cl_int shared_region(const Command *command, const void *start, size_t size, Region *region)
{
    TRY(region_at(command, start, size, region));
    REQUIRE(region->memory, CL_INVALID_VALUE, "the pointer is not into shared virtual memory");
    return CL_SUCCESS;
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void *to, const void *from,
                          size_t size, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_SVM_MEMCPY);
    command.request.blocks = blocks;
    TRY(check_command(&command));
    TRY(region_at(&command, to, size, &command.to));
    TRY(region_at(&command, from, size, &command.from));
    return submit_disjoint_copy(&command);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *to, const void *pattern,
                           size_t pattern_size, size_t size, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_SVM_MEMFILL);
    TRY(check_command(&command));
    TRY(region_at(&command, to, size, &command.to));
    TRY(set_pattern(&command, pattern, pattern_size));
    REQUIRE((uintptr_t)to % pattern_size == 0, CL_INVALID_VALUE,
            "the pointer is not aligned to the pattern's size");
    return submit(&command);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *pointer,
                       size_t size, EVENT_PARAMETERS)
{
    Region region;

    ENTER();
    NEW_COMMAND(command, CL_COMMAND_SVM_MAP);
    command.request.blocks = blocks;
    TRY(check_command(&command));
    TRY(shared_region(&command, pointer, size, &region));
    return submit_map(&command, &region, flags);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, EVENT_PARAMETERS)
{
    Region region;

    ENTER();
    NEW_COMMAND(command, CL_COMMAND_SVM_UNMAP);
    TRY(check_command(&command));
    TRY(shared_region(&command, pointer, 0, &region));
    return submit_unmap(&command, region.memory, pointer);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    Region region;

    ENTER();
    NEW_COMMAND(command, CL_COMMAND_SVM_MIGRATE_MEM);
    TRY(check_command(&command));
    REQUIRE(count && pointers, CL_INVALID_VALUE, "the list of pointers is empty");
    for (cl_uint i = 0; i < count; i++)
        TRY(shared_region(&command, pointers[i], sizes ? sizes[i] : 0, &region));
    TRY(check_migration_flags(flags));
    return submit(&command);
}
