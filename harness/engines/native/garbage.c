/* Real kernels often compute on unwritten memory and drop the result. So an unwritten read counts
 * only if other values in that memory change an output, or lead an access astray. */
#include "engines/native/checker.h"

#include "core/random.h"

/* As integers and as floats: small, a NaN, huge, and hugely negative. */
static const uint32_t usual_values[] = {1, UINT32_MAX, 0x7f7f7f7f, 0xfefefefe, 0x80808080, 0};

static uint64_t digest_view(uint64_t digest, const View *view, const HostBuffer *buffer)
{
    for (uint64_t slice = 0; slice < view->slices; slice++) {
        Slice elements = view_slice(view, buffer->data, slice);
        for (uint64_t i = 0; i < view->length; i++) {
            if (!host_buffer_is_padding(buffer, elements.start + i * elements.stride))
                digest = random_at(digest, slice_at(&elements, i));
        }
    }
    return digest;
}

static uint64_t digest_outputs(const Checker *checker, const HostBuffer *after)
{
    const GArray *outputs = checker->watched.outputs;
    uint64_t digest = 0;

    for (guint i = 0; outputs && i < outputs->len; i++) {
        const View *view = &g_array_index(outputs, View, i);
        digest = digest_view(digest, view, &after[view->buffer]);
    }
    for (const HostBuffer *buffer = after; !outputs && buffer->name; buffer++) {
        View whole = view_whole(buffer->index, buffer->type, buffer->bytes / buffer->type->size);
        digest = digest_view(digest, &whole, buffer);
    }
    return digest;
}

/* A read that races with its write is that race's fault. */
static bool is_suspect(const Checker *checker, const Sighting *read)
{
    const GArray *const lists[] = {checker->sightings, checker->partners};
    bool suspect = read->report.problem == CLV_UNWRITTEN;

    for (size_t k = 0; k < G_N_ELEMENTS(lists); k++) {
        for (guint i = 0; suspect && i < lists[k]->len; i++) {
            const Sighting *other = SIGHTING(lists[k], i);
            bool races = other->report.problem == CLV_RACE ||
                         other->report.problem == CLV_LOCK_STEP_RACE ||
                         other->report.problem == CLV_PARTNER;
            suspect = !races || other->program != read->program ||
                      other->report.site != read->report.site;
        }
    }
    return suspect;
}

static Sighting *next_suspect(const Checker *checker, guint *at)
{
    while (*at < checker->sightings->len) {
        Sighting *read = SIGHTING(checker->sightings, (*at)++);
        if (is_suspect(checker, read))
            return read;
    }
    return NULL;
}

static bool try_next_value(Checker *checker)
{
    const GArray *constants = next_suspect(checker, &(guint){0})->program->rewritten->constants;
    guint at = checker->garbage.next++;
    guint usual = G_N_ELEMENTS(usual_values);

    if (at < usual + constants->len)
        checker->garbage_value =
            at < usual ? usual_values[at] : g_array_index(constants, guint, at - usual);
    return at < usual + constants->len;
}

bool garbage_begin(Checker *checker, const HostBuffer *after)
{
    if (!next_suspect(checker, &(guint){0}))
        return false;
    checker->garbage.digest = digest_outputs(checker, after);
    return try_next_value(checker);
}

/* If no read is to blame alone, they all are. */
static void blame_all_unless_one(const Checker *checker)
{
    Sighting *read = NULL;
    for (guint at = 0; (read = next_suspect(checker, &at));) {
        if (read->matters)
            return;
    }
    for (guint at = 0; (read = next_suspect(checker, &at));)
        read->matters = true;
}

bool garbage_go_on(Checker *checker, const HostBuffer *after)
{
    const unsigned confirmations = 3;
    bool changed =
        !after || checker->went_astray || digest_outputs(checker, after) != checker->garbage.digest;

    if (checker->garbage.stage == TRYING_VALUES) {
        if (!changed)
            return try_next_value(checker);
        /* The outputs may differ from run to run anyway. */
        checker->garbage.stage = CONFIRMING;
        checker->garbage.next = 0;
        checker->garbage.is_off = true;
        return true;
    }
    if (checker->garbage.stage == CONFIRMING) {
        checker->garbage.is_unsteady = changed;
        if (changed || ++checker->garbage.next < confirmations)
            return !changed;
        checker->garbage.stage = BLAMING;
        checker->garbage.next = 0;
        checker->garbage.is_off = false;
    } else {
        checker->garbage_at->matters = changed;
    }
    checker->garbage_at = next_suspect(checker, &checker->garbage.next);
    if (!checker->garbage_at)
        blame_all_unless_one(checker);
    return checker->garbage_at;
}
