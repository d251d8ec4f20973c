#include "engines/variation.h"

#include "virtual/extension.h"

#include <glib.h>
#include <inttypes.h>

const Schedule schedules[SCHEDULE_COUNT] = {
    [SCHEDULE_IN_ORDER] = {"in-order", "SCHEDULE_IN_ORDER", NULL},
    [SCHEDULE_REVERSED] = {"reversed", "SCHEDULE_REVERSED",
                           "when groups and work-items start last first, with one group in flight "
                           "for each compute unit"},
    [SCHEDULE_CROWDED] = {"crowded", "SCHEDULE_CROWDED",
                          "when many groups are in flight, and the earliest stalls after an atomic "
                          "while later ones overtake it"},
    [SCHEDULE_RANDOM] = {"random", "SCHEDULE_RANDOM",
                         "when many groups are in flight, and work-items take turns at random "
                         "between their atomics"},
    [SCHEDULE_LOCK_STEP] = {"lock-step", "SCHEDULE_LOCK_STEP",
                            "when the work-items of a sub-group leave a loop only together, as on "
                            "most GPUs"},
};

static uint64_t least_of(uint64_t widths)
{
    return widths & -widths;
}

unsigned widths_first(uint64_t widths)
{
    const unsigned commonest = 32;
    return widths & commonest ? commonest : (unsigned)least_of(widths);
}

char *widths_list(uint64_t widths, const char *conjunction)
{
    GString *text = g_string_new(NULL);

    while (widths) {
        uint64_t width = least_of(widths);
        widths -= width;
        if (text->len && widths)
            g_string_append(text, ", ");
        else if (text->len)
            g_string_append_printf(text, " %s ", conjunction);
        g_string_append_printf(text, "%" PRIu64, width);
    }
    return g_string_free(text, FALSE);
}
