/* Reads, writes, copies and fills of buffers. */
#include "api/command.h"

/* One side of a transfer of a rectangle, as the application gives it. */
typedef struct {
    const size_t *origin, *extent;
    size_t row_pitch, slice_pitch;
} Rectangle;

cl_int submit_copy(Command *command)
{
    command->work = WORK_COPY;
    return submit(command);
}

cl_int submit_disjoint_copy(Command *command)
{
    REQUIRE(!regions_overlap(&command->to, &command->from), CL_MEM_COPY_OVERLAP,
            "the source and the destination overlap");
    return submit_copy(command);
}

cl_int set_pattern(Command *command, const void *pattern, size_t size)
{
    REQUIRE(pattern, CL_INVALID_VALUE, "the pattern is null");
    REQUIRE(size && size <= MOST_PATTERN_BYTES && at_most_one_bit(size), CL_INVALID_VALUE,
            "the pattern's size is not that of an OpenCL type");
    REQUIRE(command->to.width % size == 0, CL_INVALID_VALUE,
            "the size is no multiple of the pattern's");
    memcpy(command->pattern, pattern, size);
    command->pattern_size = size;
    command->work = WORK_FILL;
    return CL_SUCCESS;
}

static cl_int check_transfer(Command *command, cl_mem buffer, cl_bool blocks, bool reads)
{
    command->request.blocks = blocks;
    TRY(check_command(command));
    TRY(check_buffer(buffer, context_of(command)));
    return check_host_access(buffer, reads, !reads);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *to, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_READ_BUFFER);
    TRY(check_transfer(&command, buffer, blocks, true));
    TRY(buffer_region(buffer, offset, size, &command.from));
    command.to = linear_region(NULL, to, size);
    TRY(place_on_host(&command.to));
    return submit_copy(&command);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void *from, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_WRITE_BUFFER);
    TRY(check_transfer(&command, buffer, blocks, false));
    TRY(buffer_region(buffer, offset, size, &command.to));
    command.from = linear_region(NULL, from, size);
    TRY(place_on_host(&command.from));
    return submit_copy(&command);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_COPY_BUFFER);
    TRY(check_command(&command));
    TRY(check_buffer(from, context_of(&command)));
    TRY(check_buffer(to, context_of(&command)));
    REQUIRE(size, CL_INVALID_VALUE, "the size is 0");
    TRY(buffer_region(from, from_offset, size, &command.from));
    TRY(buffer_region(to, to_offset, size, &command.to));
    return submit_disjoint_copy(&command);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_FILL_BUFFER);
    TRY(check_command(&command));
    TRY(check_buffer(buffer, context_of(&command)));
    TRY(buffer_region(buffer, offset, size, &command.to));
    TRY(set_pattern(&command, pattern, pattern_size));
    REQUIRE(offset % pattern_size == 0, CL_INVALID_VALUE,
            "the offset is no multiple of the pattern's size");
    return submit(&command);
}

/* Gives the region its shape, and finds how far from the base it starts. */
static cl_int lay_out(Rectangle rectangle, Region *region, size_t *offset)
{
    const size_t *origin = rectangle.origin, *extent = rectangle.extent;

    REQUIRE(origin && extent, CL_INVALID_VALUE, "the origin or the region is null");
    REQUIRE(extent[0] && extent[1] && extent[2], CL_INVALID_VALUE, "the region is empty");

    size_t row_pitch = rectangle.row_pitch ? rectangle.row_pitch : extent[0];
    size_t slice = capped_product(extent[1], row_pitch);
    size_t slice_pitch = rectangle.slice_pitch ? rectangle.slice_pitch : slice;
    REQUIRE(row_pitch >= extent[0], CL_INVALID_VALUE, "the row pitch is less than a row");
    REQUIRE(slice_pitch >= slice, CL_INVALID_VALUE, "the slice pitch is less than a slice");

    *region = (Region){
        .width = extent[0],
        .rows = extent[1],
        .slices = extent[2],
        .row_pitch = row_pitch,
        .slice_pitch = slice_pitch,
    };
    *offset = capped_sum(capped_product(origin[2], slice_pitch),
                         capped_sum(capped_product(origin[1], row_pitch), origin[0]));
    return CL_SUCCESS;
}

static cl_int buffer_rectangle(cl_mem buffer, Rectangle rectangle, Region *region)
{
    size_t offset = 0;

    TRY(lay_out(rectangle, region, &offset));
    REQUIRE(capped_sum(offset, region_span(region)) <= buffer->size, CL_INVALID_VALUE,
            "the region reaches past the end of the buffer");
    region->memory = buffer;
    region->start = buffer->bytes + offset;
    return CL_SUCCESS;
}

static cl_int host_rectangle(const void *base, Rectangle rectangle, Region *region)
{
    size_t offset = 0;

    REQUIRE(base, CL_INVALID_VALUE, "the pointer is null");
    TRY(lay_out(rectangle, region, &offset));
    region->start = (uint8_t *)capped_sum((uintptr_t)base, offset);
    return place_on_host(region);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *extent, size_t row_pitch, size_t slice_pitch,
                               size_t host_row_pitch, size_t host_slice_pitch, void *to,
                               EVENT_PARAMETERS)
{
    Rectangle in_buffer = {origin, extent, row_pitch, slice_pitch};
    Rectangle on_host = {host_origin, extent, host_row_pitch, host_slice_pitch};

    ENTER();
    NEW_COMMAND(command, CL_COMMAND_READ_BUFFER_RECT);
    TRY(check_transfer(&command, buffer, blocks, true));
    TRY(buffer_rectangle(buffer, in_buffer, &command.from));
    TRY(host_rectangle(to, on_host, &command.to));
    return submit_copy(&command);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *extent, size_t row_pitch, size_t slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *from,
                                EVENT_PARAMETERS)
{
    Rectangle in_buffer = {origin, extent, row_pitch, slice_pitch};
    Rectangle on_host = {host_origin, extent, host_row_pitch, host_slice_pitch};

    ENTER();
    NEW_COMMAND(command, CL_COMMAND_WRITE_BUFFER_RECT);
    TRY(check_transfer(&command, buffer, blocks, false));
    TRY(buffer_rectangle(buffer, in_buffer, &command.to));
    TRY(host_rectangle(from, on_host, &command.from));
    return submit_copy(&command);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin, const size_t *to_origin,
                               const size_t *extent, size_t from_row_pitch, size_t from_slice_pitch,
                               size_t to_row_pitch, size_t to_slice_pitch, EVENT_PARAMETERS)
{
    Rectangle source = {from_origin, extent, from_row_pitch, from_slice_pitch};
    Rectangle destination = {to_origin, extent, to_row_pitch, to_slice_pitch};

    ENTER();
    NEW_COMMAND(command, CL_COMMAND_COPY_BUFFER_RECT);
    TRY(check_command(&command));
    TRY(check_buffer(from, context_of(&command)));
    TRY(check_buffer(to, context_of(&command)));
    TRY(buffer_rectangle(from, source, &command.from));
    TRY(buffer_rectangle(to, destination, &command.to));
    REQUIRE(from != to || command.from.row_pitch == command.to.row_pitch ||
                command.from.slice_pitch == command.to.slice_pitch,
            CL_INVALID_VALUE, "both pitches differ within one buffer");
    return submit_disjoint_copy(&command);
}
