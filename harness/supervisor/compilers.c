#include "supervisor/compilers.h"

#include "plan/widths.h"
#include "program/uses.h"

#include <string.h>

#define AT_WIDTH(width) "sub-group-" #width, WIDTH_OPTIONS(#width), LANGUAGE_COUNT, width

const Compiler *compiler_at(size_t index)
{
    static const Compiler compilers[] = {
        {"opt-disable", "-cl-opt-disable", LANGUAGE_COUNT, 0},
        {"CL1.2", "-cl-std=CL1.2", LANGUAGE_1_2, 0},
        {"CL2.0", "-cl-std=CL2.0", LANGUAGE_2_0, 0},
        {"CL3.0", "-cl-std=CL3.0", LANGUAGE_3_0, 0},
        {AT_WIDTH(4)},
        {AT_WIDTH(8)},
        {AT_WIDTH(16)},
        {AT_WIDTH(32)},
        {AT_WIDTH(64)},
        {AT_WIDTH(128)},
    };
    return index < G_N_ELEMENTS(compilers) ? &compilers[index] : NULL;
}

bool compiler_is_offered(const Compiler *compiler, const DeviceInfo *device)
{
    if (compiler->width)
        return device_takes_width(device, compiler->width);
    return compiler->language == LANGUAGE_COUNT || device->languages[compiler->language];
}

bool compiler_suits(const Compiler *compiler, const Plan *plan)
{
    if (!compiler->width)
        return true;
    if (plan->widths && !(plan->widths & compiler->width))
        return false;
    return plan->script.source && source_leaves_width_open(plan->script.source);
}

char *compiler_case_id(const Compiler *compiler, const char *id)
{
    const char *parameters = strrchr(id, '/') + 1;
    if (!strchr(parameters, '='))
        return g_strdup_printf("%.*scompiler=%s", (int)(parameters - id), id, compiler->name);
    return g_strdup_printf("%s,compiler=%s", id, compiler->name);
}

char *compiler_options(const Compiler *compiler, const char *others)
{
    return g_strjoin(" ", others ? others : "", compiler ? compiler->options : NULL, NULL);
}
