#include "builtins/family.h"

#include <stdarg.h>
#include <stdio.h>

bool skip(const char **text, const char *prefix)
{
    if (!starts_with(*text, prefix))
        return false;
    *text += strlen(prefix);
    return true;
}

void skip_digits(const char **text)
{
    *text += strspn(*text, "0123456789");
}

Type type_of(Shape shape)
{
    return (Type){
        .kind = shape.is_float ? KIND_FLOAT : KIND_UNSIGNED,
        .lanes = shape.lanes,
        .size = shape.lane_size,
    };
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

void report_invalid(const Builtin *call, Pointer object, const char *format, ...)
{
    char rest[VIRTUAL_TEXT];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(rest, sizeof rest, format, arguments);
    va_end(arguments);
    machine_report(call->site, FAULT_INVALID_CALL, ACTION_CALL, object, "%s() %s", call->name,
                   rest);
}
