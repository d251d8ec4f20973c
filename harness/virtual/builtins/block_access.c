/* intel_sub_group_block_{read|write}[_uc|_us|_ui|_ul][N](), of buffers and of images. The sub-group
 * moves N rows, and each lane has one element of each row. */
#include "builtins/collective.h"
#include "builtins/sampling.h"

enum {
    READ_ALIGNMENT = 4,
    WRITE_ALIGNMENT = 16,
    CHECKED_PIXEL_SIZE = 4, /* Intel's GPUs keep to the image's bounds only with such pixels */
};

static bool writes(const Builtin *call)
{
    return call->effects.written_operands;
}

static unsigned data_index(const Builtin *call)
{
    return writes(call) ? call->operand_count : 0;
}

/* Moves some bytes between memory and the call's data. */
static void move(const Builtin *call, Value *values, size_t at, Pointer address, size_t size,
                 size_t alignment)
{
    Value *data = &values[data_index(call)];

    if (writes(call))
        machine_write(call->site, address, size, alignment, data->bits + at, data->unwritten + at);
    else
        machine_read(call->site, address, size, alignment, data->bits + at, data->unwritten + at);
}

static void resolve(const Meeting *meeting UNUSED, void *const *members UNUSED,
                    unsigned count UNUSED)
{
}

/* All lanes must come, with the same first operand and the same coordinates. */
static void meet(const Builtin *call, Value *values, uint64_t coordinates)
{
    Meeting meeting = {
        .among = SCOPE_SUB_GROUP,
        .uniforms = {operand(call, values, 1).bits, coordinates},
        .resolve = resolve,
        .contribution = values,
    };

    machine_meet(call->site, &meeting);
    set_result(call, values, (Word){0});
    if (machine_position()->lane_count < full_sub_group()) {
        report_invalid(call, 0, "is called by a sub-group that has only %u of its %u work-items",
                       machine_position()->lane_count, full_sub_group());
    }
}

static void access_buffer(const Builtin *call, Value *values)
{
    Type type = call->types[data_index(call)];
    Word block = operand(call, values, 1);
    size_t block_alignment = writes(call) ? WRITE_ALIGNMENT : READ_ALIGNMENT;

    meet(call, values, 0);
    if (!check_address(call, block))
        return;
    for (unsigned row = 0; row < type.lanes; row++) {
        size_t element = row * full_sub_group() + machine_position()->lane;
        size_t alignment = element == 0 ? GREATER(block_alignment, type.size) : 1;
        move(call, values, row * type.size, block.bits + element * type.size, type.size, alignment);
    }
}

/* Moves the byte `at` of the data. Where the bounds hold, a read clamps and a write is dropped. */
static void move_image_byte(const Grid *grid, Value *values, size_t at, int64_t x, int64_t y)
{
    const Builtin *call = grid->call;
    int64_t pixel_size = (int64_t)grid->image->pixel_size;
    int64_t within = (x % pixel_size + pixel_size) % pixel_size;
    int64_t place[3] = {(x - within) / pixel_size, y};
    Pointer pixel;

    for (unsigned axis = 0; axis < 2 && pixel_size == CHECKED_PIXEL_SIZE; axis++) {
        int64_t inside = LESSER(GREATER(place[axis], 0), grid->sizes[axis] - 1);
        if (inside != place[axis] && writes(call))
            return;
        place[axis] = inside;
    }
    if (find_pixel(grid, place, writes(call) ? ACTION_WRITE : ACTION_READ, &pixel))
        move(call, values, at, pixel + within, 1, 1);
}

static void access_image(const Builtin *call, Value *values)
{
    Type type = call->types[data_index(call)];
    Word x = get_lane(&values[2], call->types[2], 0), y = get_lane(&values[2], call->types[2], 1);
    Grid grid;

    meet(call, values, x.bits | y.bits << 32);
    if (!grid_operand(call, values, &grid) || !check_address(call, x) || !check_address(call, y))
        return;
    if (grid.image->pixel_size > CHECKED_PIXEL_SIZE)
        report_invalid(call, grid.first, "is given an image with pixels of more than 4 bytes");
    if (writes(call) && x.bits % 4 != 0)
        report_invalid(call, grid.first, "starts at a byte that is no multiple of 4");

    int64_t left = (int32_t)x.bits + (int64_t)machine_position()->lane * type.size;
    int64_t top = (int32_t)y.bits;
    for (unsigned at = 0; at < type.lanes * type.size; at++)
        move_image_byte(&grid, values, at, left + at % type.size, top + at / type.size);
}

Builtin *bind_block_access(const Builtin *draft, const CallSite *site UNUSED)
{
    bool is_write = starts_with(draft->name, "intel_sub_group_block_write");
    bool is_image = draft->types[1].kind == KIND_IMAGE;

    if (!is_write && !starts_with(draft->name, "intel_sub_group_block_read"))
        return NULL;
    if (draft->operand_count != 1U + is_image + is_write)
        return NULL;

    Builtin *call = new_call(draft, is_image ? access_image : access_buffer, sizeof *call);
    call->effects = effects_of_meeting(SCOPE_SUB_GROUP);
    call->effects.written_operands = is_write ? WRITES(1) : 0;
    return call;
}
