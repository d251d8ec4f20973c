/* Finds the family that a call belongs to. */
#include "builtins/demangle.h"
#include "builtins/family.h"

#include <stdio.h>

static Family *const families[] = {
    bind_work_item,
    bind_barrier,
    bind_integer,
};

bool skip(const char **text, const char *prefix)
{
    if (!starts_with(*text, prefix))
        return false;
    *text += strlen(prefix);
    return true;
}

void *new_call(const Builtin *draft, Run *run, size_t size)
{
    Builtin *call = allocate(1, size);

    *call = *draft;
    call->run = run;
    return call;
}

Builtin *bind_from(const Builtin *draft, const Function *table, size_t count)
{
    for (const Function *row = table; row < table + count; row++) {
        if (row->operand_count != draft->operand_count || strcmp(row->name, draft->name) != 0)
            continue;
        Builtin *call = new_call(draft, row->run, sizeof *call);
        call->variant = row->variant;
        call->effects = row->effects;
        return call;
    }
    return NULL;
}

static Type type_of(Shape shape)
{
    return (Type){
        .kind = shape.is_float ? KIND_FLOAT : KIND_UNSIGNED,
        .lanes = shape.lanes,
        .size = shape.lane_size,
    };
}

Builtin *builtin_bind(const CallSite *site)
{
    Builtin draft = {.site = site->site, .types = {type_of(site->result)}};

    if (!starts_with(site->symbol, "_Z")) {
        snprintf(draft.name, sizeof draft.name, "%s", site->symbol);
        draft.operand_count = site->operand_count;
        for (unsigned i = 0; i < LESSER(site->operand_count, MOST_OPERANDS); i++)
            draft.types[1 + i] = type_of(site->operands[i]);
    } else if (!demangle(site->symbol, &draft) || draft.operand_count != site->operand_count) {
        return NULL;
    }

    for (size_t i = 0; i < COUNT_OF(families); i++) {
        Builtin *call = families[i](&draft, site);
        if (call)
            return call;
    }
    return NULL;
}
