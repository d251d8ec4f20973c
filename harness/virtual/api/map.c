/* Maps and migration. The host is handed the object's own bytes, unless it is being checked. */
#include "api/check/mirror.h"
#include "api/command.h"

static void *mapped_address(const Region *region)
{
    return is_checking() ? mirror_region(region).start : region->start;
}

cl_int check_map_flags(cl_map_flags flags)
{
    REQUIRE(flags == CL_MAP_WRITE_INVALIDATE_REGION ||
                !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)),
            CL_INVALID_VALUE, "the map flags are unknown or exclude each other");
    return CL_SUCCESS;
}

cl_int check_migration_flags(cl_mem_migration_flags flags)
{
    const cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;

    REQUIRE(!(flags & ~known), CL_INVALID_VALUE, "a migration has no such flag");
    return CL_SUCCESS;
}

/* Takes the latest mapping at this address out of the object's list. */
static bool take_mapping(cl_mem memory, const void *pointer, Mapping *taken)
{
    for (size_t i = memory->mappings.count; i-- > 0;) {
        Mapping *mapping = &memory->mappings.at[i];
        if (mapped_address(&mapping->region) == pointer) {
            memory->owner->map_count--;
            *taken = *mapping;
            memmove(mapping, mapping + 1, (--memory->mappings.count - i) * sizeof *mapping);
            return true;
        }
    }
    return false;
}

cl_int submit_map(Command *command, const Region *region, cl_map_flags flags)
{
    static uint64_t last_number;
    cl_mem memory = region->memory;
    Mapping mapping = {.region = *region, .flags = flags, .number = ++last_number};

    REQUIRE(region->width, CL_INVALID_VALUE, "the size is 0");
    TRY(check_map_flags(flags));
    TRY(check_host_access(memory, flags & CL_MAP_READ, flags & MAP_TO_WRITE));
    if (!flags)
        mapping.flags = CL_MAP_READ | CL_MAP_WRITE;
    const void *address = mapped_address(region);
    APPEND(memory->mappings, mapping);
    memory->owner->map_count++;
    command->mapping = mapping;
    command->work = WORK_MAP;

    hold(memory);
    cl_int status = submit(command);
    if (status != CL_SUCCESS)
        take_mapping(memory, address, &mapping);
    let_go(memory);
    return status;
}

cl_int submit_unmap(Command *command, cl_mem memory, const void *pointer)
{
    REQUIRE(take_mapping(memory, pointer, &command->mapping), CL_INVALID_VALUE,
            "nothing of the object is mapped at this address");
    command->work = WORK_UNMAP;
    return submit(command);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, EVENT_PARAMETERS, cl_int *error)
{
    Region region;

    ENTER_WITH(error);
    NEW_COMMAND(command, CL_COMMAND_MAP_BUFFER);
    command.request.blocks = blocks;
    TRY_OR_NULL(check_command(&command));
    TRY_OR_NULL(check_buffer(buffer, context_of(&command)));
    TRY_OR_NULL(buffer_region(buffer, offset, size, &region));
    TRY_OR_NULL(submit_map(&command, &region, flags));
    return mapped_address(&region);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                        const size_t *origin, const size_t *extent, size_t *row_pitch,
                        size_t *slice_pitch, EVENT_PARAMETERS, cl_int *error)
{
    Region region;

    ENTER_WITH(error);
    NEW_COMMAND(command, CL_COMMAND_MAP_IMAGE);
    command.request.blocks = blocks;
    TRY_OR_NULL(check_command(&command));
    TRY_OR_NULL(check_image(image, context_of(&command)));
    TRY_OR_NULL(image_region(image, origin, extent, &region));
    REQUIRE_OR_NULL(row_pitch && (slice_pitch || !has_slices(image->type)), CL_INVALID_VALUE,
                    "there is nowhere to put the pitch");

    *row_pitch = region.row_pitch;
    if (slice_pitch)
        *slice_pitch = has_slices(image->type) ? region.slice_pitch : 0;
    TRY_OR_NULL(submit_map(&command, &region, flags));
    return mapped_address(&region);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *pointer,
                               EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_UNMAP_MEM_OBJECT);
    TRY(check_command(&command));
    TRY(check_member(memory, HANDLE_MEMORY, context_of(&command)));
    return submit_unmap(&command, memory, pointer);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                  cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_MIGRATE_MEM_OBJECTS);
    TRY(check_command(&command));
    REQUIRE(count && objects, CL_INVALID_VALUE, "the list of objects is empty");
    for (cl_uint i = 0; i < count; i++)
        TRY(check_member(objects[i], HANDLE_MEMORY, context_of(&command)));
    TRY(check_migration_flags(flags));
    return submit(&command);
}
