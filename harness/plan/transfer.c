/* Reads a `transfer` step. */
#include "plan/planner.h"

const char *const transfer_methods[] = {"copy",           "rectangle", "host",           "map",
                                        "map-invalidate", "fill",      "host-rectangle", NULL};

static size_t read_offset(Planner *planner, const Node *node, const char *key, const Buffer *buffer,
                          size_t size)
{
    size_t offset = (size_t)planner_number(planner, node_get(node, key), 0, MAX_BUFFER_BYTES, 0);
    planner_require(planner, offset + size <= buffer_bytes(buffer), node,
                    "the transfer ends at byte %zu, but '%s' has %zu", offset + size, buffer->name,
                    (size_t)buffer_bytes(buffer));
    return offset;
}

static Pitch read_pitch(Planner *planner, const Node *node, const Transfer *transfer)
{
    int64_t numbers[2] = {0};

    if (!node || !planner_require(planner, planner_numbers(planner, node, 1, numbers, 2) == 2, node,
                                  "expected the pitch of a row and that of a slice"))
        return (Pitch){0};
    Pitch pitch = {(size_t)numbers[0], (size_t)numbers[1]};
    size_t slices = transfer->size / transfer->unit / transfer->rows;
    bool fits = pitch.row >= transfer->unit && pitch.slice / pitch.row >= transfer->rows &&
                pitch.slice % pitch.row == 0 && slices <= MAX_BUFFER_BYTES / pitch.slice;
    planner_require(
        planner, fits, node,
        "a row's pitch is at least 'unit', and a slice's is a multiple of it with room for 'rows'");
    return fits ? pitch : (Pitch){0};
}

static void read_rectangle(Planner *planner, const Node *node, Transfer *transfer)
{
    const Node *rows = node_get(node, "rows");
    const Node *from_pitch = node_get(node, "from-pitch");
    const Node *to_pitch = node_get(node, "to-pitch");
    size_t all_rows = MAX(transfer->size / transfer->unit, 1);

    if (transfer->method != TRANSFER_RECTANGLE && transfer->method != TRANSFER_HOST_RECTANGLE) {
        planner_require(planner, !rows && !from_pitch && !to_pitch, node,
                        "only a rectangle has rows and pitches");
        return;
    }
    transfer->rows = (size_t)planner_number(planner, rows, 1, INT32_MAX, (int64_t)all_rows);
    if (!planner_require(planner, all_rows % transfer->rows == 0, node,
                         "'bytes' must be a multiple of 'unit' times 'rows'"))
        return;
    transfer->from_pitch = read_pitch(planner, from_pitch, transfer);
    transfer->to_pitch = read_pitch(planner, to_pitch, transfer);
}

void planner_transfer(Planner *planner, const Node *node, Step *step)
{
    Transfer *transfer = &step->transfer;

    step->kind = STEP_TRANSFER;
    step->from = planner_buffer(planner, node_get(node, "from"))->named;
    step->to = planner_use(planner, node_get(node, "to"));
    *transfer = (Transfer){
        (TransferMethod)planner_word(planner, node_get(node, "transfer"), transfer_methods),
        .from = step->from->index, .to = step->to->index};
    transfer->size =
        (size_t)planner_number(planner, node_get(node, "bytes"), 1, MAX_BUFFER_BYTES, 1);
    transfer->unit = (size_t)planner_number(planner, node_get(node, "unit"), 1, INT32_MAX, 1);

    planner_require(planner, transfer->size % transfer->unit == 0, node,
                    "'bytes' must be a multiple of 'unit'");
    read_rectangle(planner, node, transfer);

    bool fills = transfer->method == TRANSFER_FILL;
    transfer->from_offset =
        read_offset(planner, node, "from-offset", step->from,
                    fills ? transfer->unit : transfer_span(transfer, transfer->from_pitch));
    transfer->to_offset = read_offset(planner, node, "to-offset", step->to,
                                      transfer_span(transfer, transfer->to_pitch));
    if (planner_flag(planner, node_get(node, "sub-buffers"), false))
        transfer->alignment = MAX(planner->device->limits[LIMIT_ALIGNMENT], 1);

    planner_require(planner, step->from != step->to, node, "a transfer needs two buffers");
    planner_require(planner,
                    !fills || (step->from->fill && 128 % transfer->unit == 0 &&
                               transfer->to_offset % transfer->unit == 0),
                    node,
                    "a fill needs a source with a 'fill', and a 'unit' that is a power of two up "
                    "to 128 and divides 'to-offset'");
    planner->plan->transfers = true;
    planner->plan->cost += transfer->size / 64;
}
