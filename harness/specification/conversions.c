/* Conversions, and the loads and stores of halves. */
#include "specification/function.h"

#include <math.h>

static Real same(Real x)
{
    return x;
}

/* Without saturation, an integer keeps its low bits. */
static Real of_conversion(const Operands *o)
{
    if (o->type->kind == TYPE_FLOAT || o->result->kind == TYPE_FLOAT)
        return o->x;
    uint64_t bits = (uint64_t)type_to_int(o->type, o->bits[0][o->lane]);
    return type_to_real(o->result, bits & type_mask(o->result));
}

/* Without saturation, a float must be within the integer's range. */
static bool is_in_range(const Operands *o)
{
    if (o->type->kind != TYPE_FLOAT || o->result->kind == TYPE_FLOAT)
        return true;
    return o->x >= type_to_real(o->result, type_lowest(o->result)) &&
           o->x <= type_to_real(o->result, type_highest(o->result));
}

static void add_conversions(Arena *arena, const Type *to, bool saturates, GArray *functions)
{
    const struct {
        const char *suffix;
        Rounding rounding;
    } modes[] = {{"", to->kind == TYPE_FLOAT ? ROUND_NEAREST : ROUND_TO_ZERO},
                 {"_rte", ROUND_NEAREST},
                 {"_rtz", ROUND_TO_ZERO},
                 {"_rtp", ROUND_UP},
                 {"_rtn", ROUND_DOWN}};
    const char *sat = saturates ? "_sat" : "";

    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        const char *suffix = modes[i].suffix;
        Function function = {
            .name = arena_keep(arena, g_strconcat("convert_", to->name, sat, suffix, NULL)),
            .signature = "DT",
            .reference = saturates ? NULL : of_conversion,
            .unary = saturates ? same : NULL,
            .rounding = modes[i].rounding,
            .is_defined = saturates ? NULL : is_in_range,
            .code =
                arena_keep(arena, g_strconcat("convert_", to->name, "#", sat, suffix, "(x)", NULL)),
            .converts_to = to,
        };
        g_array_append_val(functions, function);
    }
}

Family family_conversions(Arena *arena)
{
    GArray *functions = g_array_new(TRUE, TRUE, sizeof(Function));

    for (size_t i = 0; scalar_type_at(i); i++) {
        const Type *to = scalar_type_at(i);
        if (to != &type_half)
            add_conversions(arena, to, false, functions);
        if (to->kind != TYPE_FLOAT)
            add_conversions(arena, to, true, functions);
    }
    void *table = arena_keep(arena, g_array_free(functions, FALSE));
    /* Mesa takes minutes over one kernel with all the conversions of a long vector. */
    return (Family){table, TAKES_INTEGERS | TAKES_REALS, .most_lanes = 180};
}

/* The aligned forms give three lanes the room of four, and a probe packs them. */
static bool is_packed_when_aligned(VectorType type)
{
    return type.lanes == 2 || type.lanes >= 4;
}

#define COPIES .unary = same, .code = "x"
#define ALIGNED .exists = is_packed_when_aligned

static const Function half_storage[] = {
    {"vload_half", "TH", COPIES, .load = "vload_half#", .takes = TAKES_FLOAT},
    {"vloada_half", "TH", COPIES, .load = "vloada_half#", .takes = TAKES_FLOAT, ALIGNED},
    {"vstore_half", "HT", COPIES, .store = "vstore_half#"},
    {"vstore_half_rte", "HT", COPIES, .store = "vstore_half#_rte"},
    {"vstore_half_rtz", "HT", COPIES, .store = "vstore_half#_rtz", .rounding = ROUND_TO_ZERO},
    {"vstore_half_rtp", "HT", COPIES, .store = "vstore_half#_rtp", .rounding = ROUND_UP},
    {"vstore_half_rtn", "HT", COPIES, .store = "vstore_half#_rtn", .rounding = ROUND_DOWN},
    {"vstorea_half", "HT", COPIES, .store = "vstorea_half#", ALIGNED},
    {"vstorea_half_rte", "HT", COPIES, .store = "vstorea_half#_rte", ALIGNED},
    {"vstorea_half_rtz", "HT", COPIES, .store = "vstorea_half#_rtz", .rounding = ROUND_TO_ZERO,
     ALIGNED},
    {"vstorea_half_rtp", "HT", COPIES, .store = "vstorea_half#_rtp", .rounding = ROUND_UP, ALIGNED},
    {"vstorea_half_rtn", "HT", COPIES, .store = "vstorea_half#_rtn", .rounding = ROUND_DOWN,
     ALIGNED},
    {0},
};

const Family family_half_storage = {half_storage, TAKES_REALS};
