#pragma once

#include "elements.h"

/* ---- What the checks share ---- */

static Type type_in(const Run *run, const View *view)
{
    return run->subject->buffers[view->buffer].type;
}

static uint64_t element(const Image *images, const View *view, size_t k)
{
    return load(&images[view->buffer], place(view, k));
}

/* Reports element `k` of an output. */
static void wrong(Run *run, const View *view, size_t k, const char *why, const char *expected)
{
    fault(run, "%s[%" PRId64 "] is %s: %s%s", run->subject->buffers[view->buffer].name,
          place(view, k), show(type_in(run, view), element(run->after, view, k)).text, why,
          expected);
}
