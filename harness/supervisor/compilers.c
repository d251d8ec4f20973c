#include "supervisor/compilers.h"

#include <glib.h>
#include <string.h>

const Compiler *compiler_at(size_t index)
{
    static const Compiler compilers[] = {
        {"opt-disable", "-cl-opt-disable", LANGUAGE_COUNT},
        {"CL1.2", "-cl-std=CL1.2", LANGUAGE_1_2},
        {"CL2.0", "-cl-std=CL2.0", LANGUAGE_2_0},
        {"CL3.0", "-cl-std=CL3.0", LANGUAGE_3_0},
    };
    return index < G_N_ELEMENTS(compilers) ? &compilers[index] : NULL;
}

bool compiler_is_offered(const Compiler *compiler, const DeviceInfo *device)
{
    return compiler->language == LANGUAGE_COUNT || device->languages[compiler->language];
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
