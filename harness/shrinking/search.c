#include "shrinking/search.h"

#include <inttypes.h>

/* In seconds. Each hang that shows costs its timeout, so a search makes do with a short one. */
enum {
    SUSPECTED_HANG = 1,
    CONFIRMED_HANG = 10,
    USUAL_TIMEOUT = 60,
};

struct Search {
    Failure *failure;
    const Suite *witness;
    Workers *witness_workers; /* its own, so that no crash of the subject restarts it */
    GPtrArray *accepted;      /* Specimen, the best last */
    GHashTable *tried;
    gint64 deadline;
    bool asks_simulator;
};

static bool witness_passes(const Search *search, const Specimen *specimen)
{
    double timeout = failure_timeout(search->failure, specimen, CONFIRMED_HANG);
    const char *id = specimen->plan->id;
    const Group *group = suite_group_of(search->witness, id);
    g_autoptr(Specimen) twin = group ? specimen_new(group, id, specimen->seed, specimen->inputs,
                                                    search->failure->device, NULL)
                                     : NULL;

    workers_set_timeout(search->witness_workers, timeout);
    if (twin)
        failure_run(search->failure, search->witness_workers, twin);
    return twin && twin->verdict.status == STATUS_PASS;
}

Search *search_new(Failure *failure, const Suite *witness, double seconds)
{
    Search *search = g_new(Search, 1);
    *search = (Search){
        .failure = failure,
        .witness = witness,
        .witness_workers = workers_new(&failure->settings),
        .accepted = g_ptr_array_new_with_free_func((GDestroyNotify)specimen_free),
        .tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    search_set_time(search, seconds);
    /* A user's suite may have no source of its own, or the very one that is at fault. */
    if (search->witness && witness->origin == ON_DISK &&
        !(seconds > 0 && witness_passes(search, failure->original)))
        search->witness = NULL;
    return search;
}

void search_ask_simulator(Search *search)
{
    search->asks_simulator = true;
}

void search_set_time(Search *search, double seconds)
{
    search->deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

void search_free(Search *search)
{
    if (!search)
        return;
    workers_free(search->witness_workers);
    g_ptr_array_unref(search->accepted);
    g_hash_table_unref(search->tried);
    g_free(search);
}

const Failure *search_failure(const Search *search)
{
    return search->failure;
}

const Specimen *search_best(const Search *search)
{
    const GPtrArray *accepted = search->accepted;
    return accepted->len ? accepted->pdata[accepted->len - 1] : search->failure->original;
}

bool search_has_witness(const Search *search)
{
    return search->witness || search->asks_simulator;
}

static double seconds_left(const Search *search)
{
    return (double)(search->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
}

bool search_has_time(const Search *search)
{
    return seconds_left(search) > 0;
}

size_t search_attempts(const Search *search)
{
    return g_hash_table_size(search->tried);
}

Specimen *search_plan(const Search *search, const char *id, uint64_t seed, json_t *inputs)
{
    const Failure *failure = search->failure;
    const Group *group = suite_group_of(failure->original->plan->group->suite, id);
    return specimen_new(group, id, seed, inputs, failure->device, NULL);
}

static bool shows(const Search *search, Specimen *specimen)
{
    const Failure *failure = search->failure;
    /* Beyond a few times the original's, a candidate is hanging, which is another failure. */
    double seconds =
        failure->kind == KIND_TIMEOUT
            ? SUSPECTED_HANG
            : 1 + MIN(4 * failure->original->verdict.report.seconds, seconds_left(search));

    workers_set_timeout(failure->workers, failure_timeout(failure, specimen, MAX(seconds, 1)));
    failure_run(failure, failure->workers, specimen);
    return failure_shows(failure, specimen);
}

/* On a device, results can depend on timing, and on what earlier launches left in local memory.
 * That can fake a failure; it can also hide one, above all when only the values have changed. */
static bool shows_reliably(const Search *search, Specimen *specimen)
{
    Failure *failure = search->failure;
    if (failure->how.setup.engine->watches ||
        (failure->kind != KIND_MISMATCH && failure->kind != KIND_UNSTABLE))
        return shows(search, specimen);
    if (!specimen->inputs && !shows(search, specimen))
        return false;
    workers_free(failure->workers);
    failure->workers = workers_new(&failure->settings);
    return shows(search, specimen);
}

Verdict search_simulate(const Search *search, const Specimen *specimen, Shake shake)
{
    workers_set_timeout(search->witness_workers,
                        2 + (double)specimen->plan->cost / engine_simulator()->cost_per_second);
    return failure_simulate(search->failure, search->witness_workers, specimen, shake);
}

static bool is_fair(const Search *search, const Specimen *specimen)
{
    if (!search->asks_simulator)
        return !search->witness || witness_passes(search, specimen);
    g_auto(Verdict) verdict = search_simulate(search, specimen, SHAKE_NONE);
    return verdict.status == STATUS_PASS;
}

bool search_try(Search *search, const char *id, uint64_t seed, json_t *inputs)
{
    g_autofree char *values = json_dumps(inputs, JSON_COMPACT | JSON_SORT_KEYS);
    if (!search_has_time(search) ||
        !g_hash_table_add(search->tried,
                          g_strdup_printf("%" PRIu64 " %s %s", seed, id, values ? values : "")))
        return false;

    g_autoptr(Specimen) specimen = search_plan(search, id, seed, inputs);
    if (!specimen || !shows_reliably(search, specimen) || !is_fair(search, specimen))
        return false;
    g_ptr_array_add(search->accepted, g_steal_pointer(&specimen));
    return true;
}

bool search_try_length(Search *search, uint64_t length)
{
    const Specimen *best = search_best(search);
    if (!search_has_time(search) ||
        !g_hash_table_add(search->tried, g_strdup_printf("length %" PRIu64, length)))
        return false;

    g_autoptr(Specimen) specimen = search_plan(search, best->plan->id, best->seed, best->inputs);
    specimen_shorten(specimen, length);
    if (!shows_reliably(search, specimen))
        return false;
    g_ptr_array_add(search->accepted, g_steal_pointer(&specimen));
    return true;
}

bool search_try_program(Search *search, Specimen *specimen)
{
    Failure *failure = search->failure;
    const Launch *launch = &script_step(&specimen->plan->script, 0)->launch;
    char *key = g_strdup_printf(
        "%zu %zu %" PRIu64 " %s %s", launch->range.global[0], launch->range.local[0],
        specimen->plan->generated ? specimen->plan->generated->input_seed : 0,
        specimen->plan->script.options, specimen->plan->script.source);

    failure->how.hasty = true;
    bool fails = g_hash_table_add(search->tried, key) && shows(search, specimen);
    failure->how.hasty = false;
    if (outcome_kinds(&specimen->verdict.report.outcome) & KIND_BIT(KIND_MISMATCH)) {
        failure->kind = KIND_MISMATCH;
        fails = true;
    }
    if (fails)
        g_ptr_array_add(search->accepted, specimen);
    else
        specimen_free(specimen);
    return fails;
}

double search_timeout(const Search *search)
{
    const Failure *failure = search->failure;
    if (failure->kind == KIND_TIMEOUT && search->accepted->len)
        return failure_timeout(failure, search_best(search), CONFIRMED_HANG);
    return failure->settings.timeout > 0
               ? failure->settings.timeout
               : failure_timeout(failure, search_best(search),
                                 search_best(search)->plan->timeout > 0 ? CONFIRMED_HANG
                                                                        : USUAL_TIMEOUT);
}

void search_confirm(Search *search)
{
    Failure *failure = search->failure;
    GPtrArray *accepted = search->accepted;

    /* Going back twice as far each time bounds the work. The original needs no second run. */
    for (guint back = 1; accepted->len; back *= 2) {
        g_autoptr(Workers) workers = workers_new(&failure->settings);
        Specimen *best = accepted->pdata[accepted->len - 1];
        failure->kind = kind_at_root(outcome_kinds(&best->verdict.report.outcome), failure->kind);
        workers_set_timeout(workers, search_timeout(search));
        failure_run(failure, workers, best);
        if (failure_shows(failure, best))
            return;
        g_ptr_array_set_size(accepted, (int)(accepted->len - MIN(back, accepted->len)));
    }
    failure->kind =
        kind_at_root(outcome_kinds(&failure->original->verdict.report.outcome), failure->kind);
}
