#include "api/memory.h"

#include "api/check/mappings.h"
#include "api/check/mirror.h"
#include "api/check/shared_pages.h"
#include "api/check/stale_reads.h"
#include "api/order.h"
#include "api/platform.h"

static uint64_t bytes_in_use;

cl_int check_memory_flags(cl_mem_flags flags)
{
    REQUIRE(!(flags & ~(cl_mem_flags)(KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER)),
            CL_INVALID_VALUE, "a memory object has no such flag");
    REQUIRE(at_most_one_bit(flags & KERNEL_ACCESS) && at_most_one_bit(flags & HOST_ACCESS),
            CL_INVALID_VALUE, "the access flags exclude each other");
    REQUIRE(!(flags & CL_MEM_USE_HOST_PTR) || at_most_one_bit(flags & HOST_POINTER),
            CL_INVALID_VALUE, "CL_MEM_USE_HOST_PTR excludes the other flags for a host pointer");
    return CL_SUCCESS;
}

cl_int check_host_pointer(cl_mem_flags flags, const void *host_pointer)
{
    if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))
        REQUIRE(host_pointer, CL_INVALID_HOST_PTR, "the flags need a host pointer");
    else
        REQUIRE(!host_pointer, CL_INVALID_HOST_PTR, "no flag says what the host pointer is for");
    return CL_SUCCESS;
}

cl_int check_no_properties(const cl_mem_properties *properties)
{
    REQUIRE(!properties || !*properties, CL_INVALID_PROPERTY,
            "a memory object has no such property");
    return CL_SUCCESS;
}

cl_int check_host_access(cl_mem memory, bool reads, bool writes)
{
    REQUIRE(!reads || !(memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)),
            CL_INVALID_OPERATION, "the object's flags forbid the host to read it");
    REQUIRE(!writes || !(memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)),
            CL_INVALID_OPERATION, "the object's flags forbid the host to write it");
    return CL_SUCCESS;
}

cl_int check_buffer(cl_mem buffer, cl_context context)
{
    TRY(check_member(buffer, HANDLE_MEMORY, context));
    REQUIRE(buffer->type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT, "this is no buffer");
    return CL_SUCCESS;
}

cl_int inherit_flags(cl_mem parent, cl_mem_flags *flags)
{
    const cl_mem_flags kernel = *flags & KERNEL_ACCESS, host = *flags & HOST_ACCESS;
    const cl_mem_flags kernel_limit = parent->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    const cl_mem_flags host_limit = parent->flags & HOST_ACCESS;

    REQUIRE(!(*flags & HOST_POINTER), CL_INVALID_VALUE,
            "the flags for a host pointer come from the parent");
    REQUIRE(!kernel || !kernel_limit || kernel == kernel_limit, CL_INVALID_VALUE,
            "the flags let kernels do what the parent's forbid");
    REQUIRE(!host || !host_limit || host == host_limit || host == CL_MEM_HOST_NO_ACCESS,
            CL_INVALID_VALUE, "the flags let the host do what the parent's forbid");

    if (!kernel)
        *flags |= parent->flags & KERNEL_ACCESS;
    if (!host)
        *flags |= host_limit;
    *flags |= parent->flags & HOST_POINTER;
    return CL_SUCCESS;
}

static void destroy_memory(void *object)
{
    cl_mem memory = object;

    bytes_in_use -= memory->storage.size;
    memory->owner->map_count -= memory->mappings.count;
    mappings_forget(memory);
    stale_reads_forget(memory);
    mirror_free(memory->mirror);
    shared_pages_free(memory->shared_pages);
    free(memory->allocation);
    free(memory->storage.unwritten);
    free(memory->mappings.at);
    free(memory->properties.at);
    let_go(memory->parent);
}

static cl_mem new_buffer_object(cl_context context, cl_mem_flags flags, uint8_t *bytes, size_t size)
{
    cl_mem memory = new_object(HANDLE_MEMORY, sizeof *memory, context, destroy_memory);

    memory->type = CL_MEM_OBJECT_BUFFER;
    memory->flags = flags;
    memory->bytes = bytes;
    memory->size = size;
    memory->host_pointer = flags & CL_MEM_USE_HOST_PTR ? bytes : NULL;
    return memory;
}

cl_mem new_view(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size)
{
    cl_mem view = new_buffer_object(parent->object.context, flags, parent->bytes + origin, size);

    hold(parent);
    view->parent = parent;
    view->origin = origin;
    view->owner = parent->owner;
    if (parent->host_pointer)
        view->host_pointer = (uint8_t *)parent->host_pointer + origin;
    return view;
}

static cl_int make_room(size_t size)
{
    if (size > global_memory_size() - bytes_in_use)
        run_all_commands();
    REQUIRE(size <= global_memory_size() - bytes_in_use, CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "global memory is full");
    return CL_SUCCESS;
}

/* `bytes` is NULL if the host had no memory for them. */
static cl_mem new_owner(cl_context context, cl_mem_flags flags, uint8_t *bytes, size_t size)
{
    /* Large blocks from calloc() take no memory until they are written. */
    uint8_t *unwritten = bytes ? calloc(size, 1) : NULL;
    REQUIRE_OR_NULL(unwritten, CL_OUT_OF_HOST_MEMORY, "the host has no memory left");

    cl_mem memory = new_buffer_object(context, flags, bytes, size);
    memory->owner = memory;
    memory->storage = (Storage){.bytes = bytes, .unwritten = unwritten, .size = size};
    memory->is_blank = true;
    bytes_in_use += size;
    return memory;
}

cl_mem new_memory(cl_context context, cl_mem_flags flags, size_t size, size_t alignment,
                  void *host_pointer)
{
    TRY_OR_NULL(make_room(size));

    const bool is_in_place = host_pointer && !is_checking();
    void *allocation = is_in_place ? NULL : calloc(size + alignment, 1);
    void *bytes = is_in_place ? host_pointer : (void *)round_up((uintptr_t)allocation, alignment);
    cl_mem memory = new_owner(context, flags, bytes, size);
    if (!memory) {
        free(allocation);
        return NULL;
    }
    memory->allocation = allocation;
    memory->is_blank = !host_pointer;
    memory->host_pointer = host_pointer;
    if (host_pointer && !is_in_place)
        mirror_adopt(memory, host_pointer);
    return memory;
}

cl_mem new_shared_memory(cl_context context, cl_mem_flags flags, size_t size, size_t alignment)
{
    if (!is_checking())
        return new_memory(context, flags, size, alignment, NULL);
    TRY_OR_NULL(make_room(size));

    uint8_t *bytes = NULL;
    SharedPages *pages = shared_pages_new(size, alignment, &bytes);
    cl_mem memory = new_owner(context, flags, bytes, size);
    if (!memory) {
        shared_pages_free(pages);
        return NULL;
    }
    memory->shared_pages = pages;
    return memory;
}

Storage *storage_of(cl_mem memory)
{
    cl_mem owner = memory->owner;

    if (owner->is_blank)
        memset(owner->storage.unwritten, 0xff, owner->storage.size);
    owner->is_blank = false;
    return &owner->storage;
}

static cl_mem buffer_in_shared_memory(cl_mem shared, cl_mem_flags flags, size_t size,
                                      const uint8_t *start)
{
    size_t origin = offset_in_storage(shared, start);

    REQUIRE_OR_NULL(size <= shared->size - origin, CL_INVALID_BUFFER_SIZE,
                    "the buffer is larger than the shared memory that it lies in");
    return new_view(shared, flags, origin, size);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_pointer,
                      cl_int *error)
{
    ENTER_WITH(error);
    TRY_OR_NULL(check_handle(context, HANDLE_CONTEXT));
    TRY_OR_NULL(check_memory_flags(flags));
    REQUIRE_OR_NULL(size, CL_INVALID_BUFFER_SIZE, "the size is 0");
    REQUIRE_OR_NULL(size <= largest_allocation(), CL_INVALID_BUFFER_SIZE,
                    "the size is past CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    TRY_OR_NULL(check_host_pointer(flags, host_pointer));

    void *in_place = flags & CL_MEM_USE_HOST_PTR ? host_pointer : NULL;
    cl_mem shared = shared_memory_at(in_place);
    if (shared && shared->object.context == context)
        return buffer_in_shared_memory(shared, flags, size, in_place);

    cl_mem buffer = new_memory(context, flags, size, the_device()->alignment, in_place);
    if (buffer && flags & CL_MEM_COPY_HOST_PTR) {
        Region to = linear_region(buffer, buffer->bytes, size);
        Region from = linear_region(NULL, host_pointer, size);
        copy_region(&to, &from);
    }
    return buffer;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_pointer,
                                    cl_int *error)
{
    ENTER_WITH(error);
    TRY_OR_NULL(check_no_properties(properties));

    cl_mem buffer = clCreateBuffer(context, flags, size, host_pointer, error);
    if (buffer)
        buffer->properties = copy_properties(properties);
    return buffer;
}

/* The parent that the application knows of: shared virtual memory has no handle. */
static cl_mem visible_parent(cl_mem memory)
{
    return memory->parent && !memory->parent->is_shared ? memory->parent : NULL;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *description, cl_int *error)
{
    const cl_buffer_region *part = description;

    ENTER_WITH(error);
    TRY_OR_NULL(check_handle(buffer, HANDLE_MEMORY));
    TRY_OR_NULL(check_buffer(buffer, buffer->object.context));
    REQUIRE_OR_NULL(!visible_parent(buffer), CL_INVALID_MEM_OBJECT, "it is a sub-buffer itself");
    TRY_OR_NULL(check_memory_flags(flags));
    TRY_OR_NULL(inherit_flags(buffer, &flags));
    REQUIRE_OR_NULL(type == CL_BUFFER_CREATE_TYPE_REGION && part, CL_INVALID_VALUE,
                    "no region is given");
    REQUIRE_OR_NULL(part->size, CL_INVALID_BUFFER_SIZE, "the size is 0");
    REQUIRE_OR_NULL(capped_sum(part->origin, part->size) <= buffer->size, CL_INVALID_VALUE,
                    "the region reaches past the end of the buffer");
    REQUIRE_OR_NULL(part->origin % the_device()->alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                    "the origin is not aligned to CL_DEVICE_MEM_BASE_ADDR_ALIGN");
    return new_view(buffer, flags, part->origin, part->size);
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, QUERY_PARAMETERS)
{
    Query query = QUERY;

    ENTER();
    TRY(check_handle(memory, HANDLE_MEMORY));
    switch (name) {
        ANSWER(CL_MEM_TYPE, cl_mem_object_type, memory->type);
        ANSWER(CL_MEM_FLAGS, cl_mem_flags, memory->flags);
        ANSWER(CL_MEM_SIZE, size_t, memory->size);
        ANSWER(CL_MEM_HOST_PTR, void *, memory->host_pointer);
        ANSWER(CL_MEM_MAP_COUNT, cl_uint, (cl_uint)memory->mappings.count);
        ANSWER(CL_MEM_REFERENCE_COUNT, cl_uint, memory->object.references);
        ANSWER(CL_MEM_CONTEXT, cl_context, memory->object.context);
        ANSWER(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, visible_parent(memory));
        ANSWER(CL_MEM_OFFSET, size_t, visible_parent(memory) ? memory->origin : 0);
        ANSWER(CL_MEM_USES_SVM_POINTER, cl_bool, memory->owner->is_shared);
        ANSWER_LIST(CL_MEM_PROPERTIES, memory->properties);
    default:
        return refuse_query();
    }
}

cl_int clRetainMemObject(cl_mem memory)
{
    ENTER();
    return retain(memory, HANDLE_MEMORY);
}

cl_int clReleaseMemObject(cl_mem memory)
{
    ENTER();
    TRY(release(memory, HANDLE_MEMORY));
    if (memory->object.serial && !memory->object.references)
        add_to_backlog(memory->storage.size);
    return CL_SUCCESS;
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void (*function)(cl_mem, void *), void *data)
{
    ENTER();
    return add_destructor(memory, HANDLE_MEMORY, (void (*)(void *, void *))function, data);
}
