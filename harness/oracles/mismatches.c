#include "oracles/mismatches.h"

#include "core/poison.h"

#include <inttypes.h>

enum {
    SHOWN = 8
};

const char *view_name(const Evidence *evidence, const View *view)
{
    return ((const Buffer *)evidence->plan->buffers->pdata[view->buffer])->name;
}

bool mismatches_shown(const Mismatches *wrong)
{
    return wrong->count < SHOWN;
}

static void add_row(Mismatches *wrong, uint64_t slice, uint64_t i, const char *expected,
                    const char *remark)
{
    const View *view = wrong->view;
    uint64_t index = view_slice_start(view, slice) + i * view->stride;
    uint64_t got = type_load(view->type, wrong->evidence->after[view->buffer], index);
    g_autofree char *got_text = type_format(view->type, got);

    if (!wrong->rows)
        wrong->rows = g_string_new(NULL);
    g_string_append_printf(wrong->rows, "%s%s[%" PRIu64 "]", wrong->rows->len ? "\n" : "",
                           view_name(wrong->evidence, view), index);
    if (view->slices > 1 || index != i)
        g_string_append_printf(wrong->rows, " (slice %" PRIu64 ", element %" PRIu64 ")", slice, i);
    g_string_append_printf(wrong->rows, ": expected %s, got %s", expected, got_text);

    if (got == poison_at(view->type, view->buffer, index))
        remark = "never written";
    else if (poison_is_float(view->type, got))
        remark = "comes from memory that nothing wrote";
    if (remark)
        g_string_append_printf(wrong->rows, "; %s", remark);
}

void mismatches_add(Mismatches *wrong, uint64_t slice, uint64_t i, uint64_t expected,
                    const char *remark)
{
    if (mismatches_shown(wrong)) {
        g_autofree char *text = type_format(wrong->view->type, expected);
        add_row(wrong, slice, i, text, remark);
    }
    wrong->count++;
}

void mismatches_add_text(Mismatches *wrong, uint64_t slice, uint64_t i, const char *expected)
{
    if (mismatches_shown(wrong))
        add_row(wrong, slice, i, expected, NULL);
    wrong->count++;
}

void mismatches_report(Mismatches *wrong, Outcome *outcome, Kind kind, const char *what)
{
    if (wrong->count == 0)
        return;
    Finding *finding =
        outcome_add(outcome, kind, "'%s' %s: %" PRIu64 " of %" PRIu64 " elements %s wrong",
                    view_name(wrong->evidence, wrong->view), what, wrong->count,
                    view_count(wrong->view), wrong->count == 1 ? "is" : "are");
    g_autofree char *rows = g_string_free(g_steal_pointer(&wrong->rows), FALSE);
    finding->detail = g_strdup(rows);
}
