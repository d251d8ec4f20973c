#include "api/check/hazards.h"

#include "api/check/ranges.h"

Trace *trace_of_call(void)
{
    static uint64_t last_number;
    Trace *trace = NEW(Trace, 1);

    *trace = (Trace){.origin = origin_of_call(), .number = ++last_number, .holds = 1};
    return trace;
}

void trace_let_go(Trace *trace)
{
    if (--trace->holds)
        return;
    footprint_clear(&trace->footprint);
    free(trace);
}

bool may_race(const Claims *a, const Claims *b)
{
    for (size_t i = 0; i < a->count; i++) {
        for (size_t k = 0; k < b->count; k++) {
            if (claims_conflict(&a->at[i], &b->at[k]))
                return true;
        }
    }
    return false;
}

/* Atomics of two launches on one device work as those of two groups do. */
static ByteRange racing_bytes(const Touched *a, const Touched *b)
{
    if (!(a->writes || b->writes) || (a->is_atomic && b->is_atomic))
        return (ByteRange){0};
    return first_common_bytes(a, b);
}

bool check_for_race(const Trace *earlier, const Trace *later, const Claims *claims)
{
    const Trace *first = earlier->number < later->number ? earlier : later;
    const Trace *second = first == earlier ? later : earlier;

    for (size_t i = 0; i < first->footprint.count; i++) {
        for (size_t k = 0; k < second->footprint.count; k++) {
            const Touched *a = &first->footprint.at[i], *b = &second->footprint.at[k];
            const ByteRange bytes = racing_bytes(a, b);
            if (is_empty(bytes))
                continue;
            report_host(&(HostFinding){.fault = HOST_UNORDERED,
                                       .parties = {{&first->origin, a->name, a->writes},
                                                   {&second->origin, b->name, b->writes}},
                                       .bytes = describe_bytes(bytes, claims)});
            return true;
        }
    }
    return false;
}
