/* Reads a `transfer` step. */
#include "plan/planner.h"

const char *const transfer_methods[] = {"copy",           "rectangle", "host", "map",
                                        "map-invalidate", "fill",      NULL};

static size_t read_offset(Planner *planner, const Node *node, const char *key, const Buffer *buffer,
                          size_t size)
{
    size_t offset = (size_t)planner_number(planner, node_get(node, key), 0, MAX_BUFFER_BYTES, 0);
    planner_require(planner, offset + size <= buffer_bytes(buffer), node,
                    "the transfer ends at byte %zu, but '%s' has %zu", offset + size, buffer->name,
                    (size_t)buffer_bytes(buffer));
    return offset;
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

    bool fills = transfer->method == TRANSFER_FILL;
    transfer->from_offset = read_offset(planner, node, "from-offset", step->from,
                                        fills ? transfer->unit : transfer->size);
    transfer->to_offset = read_offset(planner, node, "to-offset", step->to, transfer->size);
    if (planner_flag(planner, node_get(node, "sub-buffers"), false))
        transfer->alignment = MAX(planner->device->limits[LIMIT_ALIGNMENT], 1);

    planner_require(planner, step->from != step->to, node, "a transfer needs two buffers");
    planner_require(planner, transfer->size % transfer->unit == 0, node,
                    "'bytes' must be a multiple of 'unit'");
    planner_require(planner,
                    !fills || (step->from->fill && 128 % transfer->unit == 0 &&
                               transfer->to_offset % transfer->unit == 0),
                    node,
                    "a fill needs a source with a 'fill', and a 'unit' that is a power of two up "
                    "to 128 and divides 'to-offset'");
    planner->plan->transfers = true;
    planner->plan->cost += transfer->size / 64;
}
