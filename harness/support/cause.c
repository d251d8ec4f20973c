#include "support/cause.h"

#include <glib.h>
#include <inttypes.h>

static char *name_line(const Place *place)
{
    return g_strdup_printf("%s:%" PRId64, place->file ? place->file : "", place->line);
}

bool finding_has_line(const Finding *finding)
{
    return finding->places[0].file && finding->places[0].line;
}

char *finding_cause(const Finding *finding)
{
    if (finding_has_line(finding)) {
        g_autofree char *a = name_line(&finding->places[0]);
        if (!finding->places[1].line)
            return g_strjoin("; ", kind_names[finding->kind], a, NULL);

        g_autofree char *b = name_line(&finding->places[1]);
        bool is_sorted = strcmp(a, b) < 0;
        return g_strjoin("; ", kind_names[finding->kind], is_sorted ? a : b, is_sorted ? b : a,
                         NULL);
    }
    const Facts *facts = &finding->facts;
    const char *const parts[] = {facts->kernel, facts->object, facts->space,
                                 facts->access, facts->what,   facts->condition};
    char *cause =
        g_strdup(finding->rule ? rule_table[finding->rule].id : kind_names[finding->kind]);

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i])
            text_append(&cause, "; %s", parts[i]);
    }
    if (facts->code)
        text_append(&cause, "; %" PRId64, facts->code);
    return cause;
}
