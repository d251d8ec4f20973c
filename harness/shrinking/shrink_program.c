/* Each attempt costs a build, so edits are tried in batches that grow while they succeed. */
#include "shrinking/shrink.h"

enum {
    FIRST_BATCH = 2
};

/* NULL if the edit does not apply, or leaves no valid program. */
static Specimen *edited(const Search *search, const Specimen *specimen, const char *edit)
{
    const char *id = specimen->plan->id;
    g_autofree char *longer = g_strconcat(id, strstr(id, ",edits=") ? "" : ",edits=", edit, NULL);
    return search_plan(search, longer, specimen->seed, NULL);
}

/* One pass over the edits that the best program offers, but for those that were `refused`. */
static bool shrink_once(Search *search, GHashTable *refused)
{
    const Specimen *start = search_best(search);
    const char **edits = start->plan->generated->edits;
    size_t batch = FIRST_BATCH;

    while (*edits && search_has_time(search)) {
        const char **first = NULL;
        Specimen *trial = NULL;
        size_t taken = 0;

        for (; *edits && taken < batch; edits++) {
            Specimen *further = g_hash_table_contains(refused, *edits)
                                    ? NULL
                                    : edited(search, trial ? trial : search_best(search), *edits);
            if (!further)
                continue;
            specimen_free(trial);
            trial = further;
            first = taken++ ? first : edits;
        }
        if (trial && search_try_program(search, trial)) {
            batch *= 2;
        } else if (taken > 1) {
            edits = first;
            batch = (taken + 2) / 3;
        } else if (taken) {
            g_hash_table_add(refused, (void *)*first);
        }
    }
    return search_best(search) != start;
}

void shrink_program(Search *search)
{
    g_autoptr(GHashTable) refused = g_hash_table_new(g_str_hash, g_str_equal);

    /* An edit that was refused once may do after others. */
    for (bool shrinks = true; shrinks; g_hash_table_remove_all(refused)) {
        shrinks = false;
        while (shrink_once(search, refused))
            shrinks = true;
    }
}
