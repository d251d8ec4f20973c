/* The work-item functions. Each work-item stores its answer for one dimension, which may be one
 * that the launch lacks. */
#include "specification/bounds.h"
#include "specification/probe.h"

typedef enum {
    WORK_DIM,
    GLOBAL_SIZE,
    GLOBAL_ID,
    LOCAL_SIZE,
    LOCAL_ID,
    NUM_GROUPS,
    GROUP_ID,
    GLOBAL_OFFSET,
    ENQUEUED_LOCAL_SIZE, /* from here on, they came with OpenCL C 2.0 */
    GLOBAL_LINEAR_ID,
    LOCAL_LINEAR_ID,
    QUERY_COUNT
} Query;

static const char *const names[QUERY_COUNT] = {
    "get_work_dim",         "get_global_size",    "get_global_id",
    "get_local_size",       "get_local_id",       "get_num_groups",
    "get_group_id",         "get_global_offset",  "get_enqueued_local_size",
    "get_global_linear_id", "get_local_linear_id"};

/* No two sizes or offsets are alike, so that a mix-up shows. */
static Range range_of(unsigned dims)
{
    static const Range whole = {.global = {20, 6, 14}, .local = {4, 2, 7}, .offset = {9, 100, 11}};
    Range range = {dims, .global = {1, 1, 1}, .local = {1, 1, 1}};

    for (unsigned d = 0; d < dims; d++) {
        range.global[d] = whole.global[d];
        range.local[d] = whole.local[d];
        range.offset[d] = whole.offset[d];
    }
    return range;
}

static uint64_t answer(Query query, const Range *range, uint32_t d, size_t item)
{
    const size_t *global = range->global;
    const size_t *local = range->local;
    const size_t at[] = {item % global[0], item / global[0] % global[1],
                         item / global[0] / global[1]};
    bool exists = d < range->dims;

    switch (query) {
    case WORK_DIM:
        return range->dims;
    case GLOBAL_SIZE:
        return exists ? global[d] : 1;
    case GLOBAL_ID:
        return exists ? range->offset[d] + at[d] : 0;
    case LOCAL_ID:
        return exists ? at[d] % local[d] : 0;
    case NUM_GROUPS:
        return exists ? global[d] / local[d] : 1;
    case GROUP_ID:
        return exists ? at[d] / local[d] : 0;
    case GLOBAL_OFFSET:
        return exists ? range->offset[d] : 0;
    case GLOBAL_LINEAR_ID:
        return item;
    case LOCAL_LINEAR_ID:
        return (at[2] % local[2] * local[1] + at[1] % local[1]) * local[0] + at[0] % local[0];
    default:
        return exists ? local[d] : 1;
    }
}

/* A compiler that stumbles over a dimension past the third must not take other cases along. */
static bool is_alone(const ProbeRequest *request)
{
    return request->alone || (request->literal && request->dimension >= 3);
}

static void put_case(GString *out, const ProbeRequest *request, Query query)
{
    const char *name = names[query];

    g_string_append_printf(out, "    case %d:\n        answers[i] = ", query);
    if (query == WORK_DIM || query >= GLOBAL_LINEAR_ID)
        g_string_append_printf(out, "%s()", name);
    else if (!request->literal)
        g_string_append_printf(out, "%s(d)", name);
    else if (is_alone(request))
        g_string_append_printf(out, "%s(%uu)", name, request->dimension);
    else
        g_string_append_printf(out, "d == 0 ? %s(0) : d == 1 ? %s(1) : %s(2)", name, name, name);
    g_string_append(out, ";\n        break;\n");
}

static char *kernel_of(const ProbeRequest *request, Query asked)
{
    GString *out =
        g_string_new("size_t place(uint d)\n"
                     "{\n"
                     "    return get_group_id(d) * get_local_size(d) + get_local_id(d);\n"
                     "}\n\n"
                     "kernel void " PROBE_KERNEL "(global ulong *answers, uint function, uint d)\n"
                     "{\n"
                     "    size_t i = (place(2) * get_global_size(1) + place(1)) * "
                     "get_global_size(0) + place(0);\n\n"
                     "    switch (function) {\n");

    for (Query query = 0; query < QUERY_COUNT; query++) {
        bool is_of_same_version = (query < ENQUEUED_LOCAL_SIZE) == (asked < ENQUEUED_LOCAL_SIZE);
        if (is_alone(request) ? query == asked : is_of_same_version)
            put_case(out, request, query);
    }
    g_string_append(out, "    }\n}\n");
    return g_string_free(out, FALSE);
}

const char *probe_work_item(const ProbeRequest *request, Probe *probe)
{
    Range range = range_of(request->dims);
    size_t items = range.global[0] * range.global[1] * range.global[2];
    Query query = 0;

    while (query < QUERY_COUNT && !g_str_equal(names[query], request->name))
        query++;
    if (query == QUERY_COUNT)
        return "there is no such work-item function";

    *probe = (Probe){
        .source = arena_keep(request->arena, kernel_of(request, query)),
        .needs_c_2 = query >= ENQUEUED_LOCAL_SIZE,
        .range = range,
        .output = {names[query], {&type_ulong, 1}, items},
        .numbers = {query, request->dimension},
        .number_count = 2,
        .allowed = ARENA_NEW(request->arena, Allowed, items),
    };
    for (size_t item = 0; item < items; item++)
        probe->allowed[item] =
            allow_bits(&type_ulong, answer(query, &range, request->dimension, item));
    return NULL;
}
