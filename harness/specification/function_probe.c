/* Draws the calls of a function, and works out what each may give. */
#include "specification/function_kernel.h"
#include "specification/probe.h"

#include <errno.h>
#include <math.h>

enum {
    FLUSHINGS = 3 * 3 * 3,  /* each operand stays, or becomes one of the two zeros */
    ATTEMPTS_IN_PLACE = 16, /* after so many, the lanes' shared scalars are drawn again too */
};

typedef struct {
    const ProbeRequest *request;
    const Function *function;
    size_t count;
    VectorType types[MAX_OPERANDS], result;
    Operands operands;
} Call;

/* ---- What is allowed ---- */

static Real exact_result(const Function *function, const Operands *o)
{
    if (function->unary)
        return function->unary(o->x);
    return function->binary ? function->binary(o->x, o->y) : function->reference(o);
}

/* C's Annex F and OpenCL C's edge cases prescribe these results, whatever the ULP bound. */
static bool is_prescribed(const Function *function, const Operands *o, Real exact, bool underflowed)
{
    if (exact == 0 && !underflowed)
        return true;
    if (function->is_prescribed)
        return function->is_prescribed(o);
    return fabsl(exact) == 1 && (o->x == 0 || isinf(o->x));
}

static Allowed allowed_for(const Call *call, const Operands *o)
{
    const Function *function = call->function;
    const Type *type = call->result.scalar;
    bool has_ulps = function->ulps > 0 && !(function->exact_in_double && type == &type_double);

    errno = 0;
    Real exact = exact_result(function, o);
    bool underflowed = errno == ERANGE;
    Allowed allowed = allow_bits(type, round_to_type(type, exact, function->rounding));

    if (function->error)
        allowed = allow_within(type, exact, function->error(o, exact));
    else if (has_ulps && (function->tame || !is_prescribed(function, o, exact, underflowed)))
        allowed = allow_ulps(type, exact, function->ulps);
    if (function->either_zero)
        allow_zeros_below(&allowed, type, 0);

    /* A result is flushed if it is denormal before it is rounded. */
    if (call->request->flushes && type == &type_float && exact != 0) {
        Real least_normal = type_least_normal(type);
        allow_zeros_below(&allowed, type, fabsl(exact) < least_normal ? INFINITY : least_normal);
    }
    return allowed;
}

static bool may_flush(const Call *call, size_t index, unsigned lane)
{
    return call->request->flushes && index < call->count &&
           call->types[index].scalar == &type_float &&
           type_is_denormal(&type_float, call->operands.bits[index][lane]);
}

/* Whether a device without denormals is held to nothing simple for this call. */
static bool is_blurred(const Call *call, const Allowed *allowed)
{
    const Function *function = call->function;

    if (!function->mixes_lanes && !function->avoids_flushing)
        return false;
    for (size_t index = 0; index < call->count; index++) {
        unsigned first = function->mixes_lanes ? 0 : call->operands.lane;
        unsigned last = function->mixes_lanes ? call->operands.lanes - 1 : first;
        for (unsigned lane = first; lane <= last; lane++) {
            if (may_flush(call, index, lane))
                return true;
        }
    }
    return call->request->flushes && call->result.scalar == &type_float &&
           type_is_denormal(&type_float, allowed->due);
}

/* Adds the results for operands that are flushed. False if one of those is undefined. */
static bool allow_flushing(const Call *call, Allowed *allowed)
{
    unsigned lane = call->operands.lane;

    if (!may_flush(call, 0, lane) && !may_flush(call, 1, lane) && !may_flush(call, 2, lane))
        return true;
    for (unsigned flushing = 1; flushing < FLUSHINGS; flushing++) {
        Operands flushed = call->operands;
        Real *const values[] = {&flushed.x, &flushed.y, &flushed.z};

        for (unsigned index = 0, rest = flushing; index < MAX_OPERANDS; index++, rest /= 3) {
            if (rest % 3 && may_flush(call, index, lane))
                *values[index] = rest % 3 == 1 ? 0.0L : -0.0L;
        }
        if (call->function->is_defined && !call->function->is_defined(&flushed))
            return false;
        allow_also(allowed, allowed_for(call, &flushed));
    }
    allow_zeros_below(allowed, call->result.scalar, 0);
    return true;
}

/* False if OpenCL leaves this lane of the result open. */
static bool judge_lane(Call *call, unsigned lane, Allowed *allowed)
{
    Operands *o = &call->operands;

    o->lane = lane;
    o->x = o->vectors[0][lane];
    o->y = o->vectors[1][lane];
    o->z = o->vectors[2][lane];
    if (call->function->is_defined && !call->function->is_defined(o))
        return false;
    *allowed = allowed_for(call, o);
    return !is_blurred(call, allowed) && allow_flushing(call, allowed);
}

/* ---- Drawing ---- */

static void draw_lane(Call *call, uint64_t number, unsigned lane, unsigned attempt)
{
    Operands *o = &call->operands;
    Draw draw = {call->request->seed, number * o->lanes + lane, attempt, call->function->tame};

    for (unsigned index = 0; index < call->count; index++) {
        const Type *type = call->types[index].scalar;
        bool is_shared = call->types[index].lanes == 1;
        if (is_shared && lane > 0)
            continue;
        uint64_t bits = draw_operand(draw, type, index);
        for (unsigned to = lane; to < (is_shared ? o->lanes : lane + 1); to++) {
            o->bits[index][to] = bits;
            o->vectors[index][to] = type_to_real(type, bits);
        }
    }
}

/* Draws again until OpenCL defines each lane of the result. */
static void draw_call(Call *call, uint64_t number, Allowed *allowed)
{
    unsigned lanes = call->operands.lanes;
    bool is_open = true;

    for (unsigned lane = 0; lane < lanes; lane++)
        draw_lane(call, number, lane, 0);
    for (unsigned attempt = 1; is_open; attempt++) {
        is_open = false;
        for (unsigned lane = 0; lane < call->result.lanes; lane++) {
            if (judge_lane(call, lane, &allowed[lane]))
                continue;
            is_open = true;
            draw_lane(call, number, lane, attempt);
            if (call->function->mixes_lanes)
                draw_lane(call, number, attempt % lanes, attempt);
            else if (attempt % ATTEMPTS_IN_PLACE == 0 && strpbrk(call->function->signature, "ti"))
                draw_lane(call, number, 0, attempt);
        }
    }
}

static void draw_calls(Call *call, Probe *probe)
{
    static const char *const names[] = {"x", "y", "z"};
    Arena *arena = call->request->arena;
    uint64_t calls = probe->output.count;
    void *elements[MAX_OPERANDS] = {0};

    for (size_t index = 0; index < call->count; index++) {
        VectorType type = call->types[index];
        elements[index] = arena_alloc(arena, calls * type.lanes, type.scalar->size);
        probe->inputs[index] = (ProbeBuffer){names[index], type, calls, elements[index]};
    }
    probe->allowed = ARENA_NEW(arena, Allowed, calls * call->result.lanes);
    for (uint64_t number = 0; number < calls; number++) {
        draw_call(call, number, &probe->allowed[number * call->result.lanes]);
        for (size_t index = 0; index < call->count; index++) {
            VectorType type = call->types[index];
            for (unsigned lane = 0; lane < type.lanes; lane++)
                type_store(type.scalar, elements[index], number * type.lanes + lane,
                           call->operands.bits[index][lane]);
        }
    }
}

static void make_probe(const ProbeRequest *request, const Family *family, const Function *function,
                       Probe *probe)
{
    VectorType type = request->type;
    uint64_t calls = (request->samples + type.lanes - 1) / type.lanes;
    Call call = {request, function, strlen(function->signature) - 1,
                 .result = function_type(function, type, 0)};

    call.operands = (Operands){type.scalar, call.result.scalar, type.lanes};
    for (size_t index = 0; index < call.count; index++)
        call.types[index] = function_type(function, type, index + 1);
    *probe = (Probe){
        .source =
            arena_keep(request->arena, function_kernel(family, function, request->alone, type)),
        .extension = call.result.scalar == &type_double ? "cl_khr_fp64" : NULL,
        .needs_c_2 = family->needs_c_2,
        .range = probe_range(calls),
        .output = {function->name, call.result, calls},
        .input_count = MAX_OPERANDS,
        .operand_count = call.count,
        .by_lane = !function->mixes_lanes,
        .numbers = {(uint32_t)calls, (uint32_t)(function - family->functions)},
        .number_count = 2,
    };
    draw_calls(&call, probe);
}

const char *probe_function(const ProbeRequest *request, Probe *probe)
{
    const Family families[] = {family_math,
                               family_exact_math,
                               family_half_math,
                               family_common,
                               family_geometric,
                               family_relational,
                               family_selection,
                               family_integer,
                               family_integer_2,
                               family_half_storage,
                               family_conversions(request->arena)};

    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        for (const Function *function = families[i].functions; function->name; function++) {
            if (g_str_equal(function->name, request->name) &&
                function_takes(&families[i], function, request->type)) {
                make_probe(request, &families[i], function, probe);
                return NULL;
            }
        }
    }
    return "no such function takes this type";
}
