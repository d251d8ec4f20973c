#include "supervisor/compilers.h"

#include <string.h>

const Compiler *compiler_at(size_t index)
{
    static const Compiler compilers[] = {
        {"opt-disable", "-cl-opt-disable", NULL},
        {"CL1.2", "-cl-std=CL1.2", "1.2"},
        {"CL2.0", "-cl-std=CL2.0", "2.0"},
        {"CL3.0", "-cl-std=CL3.0", "3.0"},
    };
    return index < G_N_ELEMENTS(compilers) ? &compilers[index] : NULL;
}

bool compiler_is_offered(const Compiler *compiler, const json_t *device)
{
    const json_t *languages = json_object_get(device, "c_versions");
    for (size_t i = 0; compiler->language && i < json_array_size(languages); i++) {
        if (g_strcmp0(json_string_value(json_array_get(languages, i)), compiler->language) == 0)
            return true;
    }
    return !compiler->language;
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
