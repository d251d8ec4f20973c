/* Finds the family that a call belongs to. */
#include "builtins/demangle.h"
#include "builtins/family.h"

#include <stdio.h>

static Family *const families[] = {
    bind_work_item, bind_integer,    bind_math,          bind_geometric,
    bind_selection, bind_conversion, bind_vector_access, bind_pointer_function,
    bind_barrier,   bind_atomic,     bind_printf,        bind_image,
    bind_reduction, bind_exchange,   bind_ballot,        bind_block_access,
};

/* clang mangles all others. A plain "sin" is a function that the program declares and lacks. */
static bool is_plain_builtin(const char *symbol)
{
    return strcmp(symbol, "printf") == 0 || starts_with(symbol, "__");
}

Builtin *builtin_bind(const CallSite *site)
{
    Builtin draft = {.site = site->site, .types = {type_of(site->result)}};

    if (is_plain_builtin(site->symbol)) {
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
