#pragma once

#include "views.h"

/* ---- Check: nothing else has changed ---- */

/* Puts the old elements back, so that whatever still differs lies outside every such view. */
static void may_change(Run *run, const View *view)
{
    for (size_t k = 0; k < elements_in(view); k++)
        store(&run->after[view->buffer], place(view, k), element(run->before, view, k));
}

static void check_untouched(Run *run)
{
    for (size_t b = 0; b < run->subject->buffer_count; b++) {
        const View all = {.buffer = b, .length = run->subject->buffers[b].count, .stride = 1};
        for (size_t k = 0; k < all.length; k++) {
            uint64_t old = element(run->before, &all, k);
            if (element(run->after, &all, k) != old)
                wrong(run, &all, k, "it is no output, and was ",
                      show(type_in(run, &all), old).text);
        }
    }
}
