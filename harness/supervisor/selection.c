#include "supervisor/selection.h"

#include "plan/plan.h"
#include "suite/case_id.h"
#include "suite/matrix.h"
#include "supervisor/suites.h"
#include "support/error.h"

#include "source/headers.h"
#include "suite/expr.h"
#include "supervisor/oversights.h"
#include "supervisor/simulator_choice.h"
#include <string.h>

typedef struct {
    bool taken;
    Tier later; /* the first tier above the one asked for in which it matched; else 0 */
} Hits;

typedef struct {
    const Query *query;
    Selection *selection;
    GHashTable *options;     /* so that equal options are one pointer */
    Hits *hits;              /* by glob */
    GHashTable *builds;      /* those whose headers have been read */
    Oversights *oversights;  /* of the group at hand */
    SimulatorChoice *choice; /* of the suite at hand */
    GError **error;
} Selector;

typedef enum {
    NO_MATCH,
    BY_PATTERN,
    BY_ID /* a case named in full is taken whatever its tier, and audited whatever its size */
} Match;

static bool is_small_only(const Query *query)
{
    return query->engine && query->engine->flaws.small_cases_only;
}

static Match match(Selector *selector, const Group *group, const char *id)
{
    char **globs = selector->query->globs;
    bool in_tier = group->tier <= selector->query->tier;
    Match best = !globs && in_tier ? BY_PATTERN : NO_MATCH;

    for (size_t i = 0; globs && globs[i]; i++) {
        if (!case_id_matches(globs[i], id))
            continue;
        Match found = in_tier ? BY_PATTERN : NO_MATCH;
        found = strcmp(globs[i], id) == 0 ? BY_ID : found;
        Hits *hits = &selector->hits[i];
        hits->taken = hits->taken || found;
        if (!found && (!hits->later || group->tier < hits->later))
            hits->later = group->tier;
        best = MAX(best, found);
    }
    return best;
}

static const char *intern(Selector *selector, const char *options)
{
    char *known = options ? g_hash_table_lookup(selector->options, options) : NULL;
    if (options && !known) {
        known = arena_keep(&selector->selection->arena, g_strdup(options));
        g_hash_table_add(selector->options, known);
    }
    return known;
}

static bool is_checked(const Selector *selector, const Plan *plan)
{
    const Node *where = plan->group->node ? plan->group->node : plan->group->suite->root;
    return !selector->query->need_check || plan->checks->len || plan->skip ||
           node_fail(selector->error, where,
                     "%s has no 'check', so a run would prove nothing; add one, or use clvet audit",
                     plan->id);
}

static bool has_images(const Plan *plan)
{
    for (guint i = 0; plan->script.source && i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->image.kind)
            return true;
    }
    return false;
}

static void read_headers(Selector *selector, const Suite *suite, const Script *script)
{
    if (!script->source || (suite->origin == EMBEDDED && !suite->sources) ||
        !g_hash_table_add(selector->builds,
                          g_strdup_printf("%p %s", (const void *)script->source, script->options)))
        return;
    g_autofree char *options = g_strjoin(" ", script->options, suite->options, NULL);
    g_strfreev(headers_read(suite->files, script->source, options));
}

Case case_of_plan(const Plan *plan)
{
    return (Case){
        .group = plan->group,
        .id = plan->id,
        .plain_id = plan->id,
        .source = plan->script.source,
        .options = plan->script.options,
        .cost = plan->cost,
        .bytes = plan->bytes,
        .timeout = plan->timeout,
        .audited = plan->audited,
        .reads_limits = plan->reads_limits,
        .has_lock_step = plan->lock_step > 1,
        .has_images = has_images(plan),
    };
}

static Case *add_case(Selector *selector, const Plan *plan, const Compiler *compiler,
                      const char *id)
{
    Arena *arena = &selector->selection->arena;
    Case *subject = ARENA_NEW(arena, Case, 1);
    g_autofree char *kernels = script_list_kernels(&plan->script, ", ");

    *subject = case_of_plan(plan);
    subject->id = arena_keep(arena, g_strdup(id));
    subject->compiler = compiler;
    subject->options = intern(selector, plan->script.options);
    subject->kernels = intern(selector, kernels);
    subject->plain_id = compiler ? arena_keep(arena, g_strdup(plan->id)) : subject->id;
    g_ptr_array_add(selector->selection->cases, subject);
    read_headers(selector, plan->group->suite, &plan->script);
    read_headers(selector, plan->group->suite, &plan->reference);
    if (is_small_only(selector->query))
        simulator_choice_take(selector->choice, plan);
    return subject;
}

static void leave_out(Selector *selector, const Plan *plan)
{
    const char *obstacle = simulator_choice_obstacle(plan);
    if (obstacle) {
        add_case(selector, plan, NULL, plan->id)->left_out = obstacle;
    } else {
        simulator_choice_leave(selector->choice, plan);
        selector->selection->unaudited++;
    }
}

/* One case stands for each kernel that the suite's choice would keep from the audit altogether. */
static bool add_missed_kernels(Selector *selector, const Suite *suite)
{
    for (char *next; (next = simulator_choice_next_missed(selector->choice));) {
        g_autofree char *id = next;
        g_autoptr(Plan) plan = plan_without_device(suite_group_of(suite, id), id, selector->error);
        if (!plan)
            return false;
        add_case(selector, plan, NULL, id)->left_out =
            "'audit:' leaves out this case, and with it a kernel that no other selected case "
            "launches";
        selector->selection->unaudited--;
    }
    return true;
}

/* Takes the case as it is, and then built with each compiler of the sweep. */
static bool select_id(void *context, const Group *group, const char *plain_id)
{
    Selector *selector = context;
    g_autoptr(Plan) plan = NULL;

    for (size_t i = 0; i == 0 || (selector->query->sweep && compiler_at(i - 1)); i++) {
        const Compiler *compiler = i ? compiler_at(i - 1) : NULL;
        g_autofree char *swept = compiler ? compiler_case_id(compiler, plain_id) : NULL;
        Match found = match(selector, group, swept ? swept : plain_id);
        if (!found)
            continue;

        plan = plan ? plan : plan_without_device(group, plain_id, selector->error);
        if (plan)
            oversights_add(selector->oversights, plan);
        if (!plan || plan->excluded)
            return plan != NULL;
        if (!is_checked(selector, plan))
            return false;
        if (compiler && !compiler_suits(compiler, plan))
            continue;
        if (is_small_only(selector->query) && !plan->audited && found != BY_ID)
            leave_out(selector, plan);
        else
            add_case(selector, plan, compiler, swept ? swept : plain_id);
    }
    return true;
}

/* The whole id of any program is taken, however high its number. */
static bool select_programs(Selector *selector, const Group *group, const Node *counts)
{
    const Query *query = selector->query;
    g_autofree char *start = g_strconcat(group->suite->name, "/", group->name, "/program=", NULL);
    int64_t count = 0;

    if (counts->count != TIER_COUNT || !expr_constant(counts->items[query->tier]->text, &count) ||
        count > MAX_CASES)
        return node_fail(selector->error, counts, "expected three numbers of at most %d",
                         MAX_CASES);
    /* `--programs N` alone means N cases, which any device can run. */
    if (query->programs && !query->globs && group_get(group, "sub-group-sizes"))
        return true;
    for (int64_t k = 1; k <= (query->programs ? (int64_t)query->programs : count); k++) {
        g_autofree char *id = g_strdup_printf("%s%" G_GINT64_FORMAT, start, k);
        if (!select_id(selector, group, id))
            return false;
    }
    for (size_t i = 0; query->globs && query->globs[i]; i++) {
        const char *glob = query->globs[i];
        const char *swept = strstr(glob, ",compiler=");
        g_autofree char *id = g_strndup(glob, swept ? (size_t)(swept - glob) : strlen(glob));
        if (!selector->hits[i].taken && g_str_has_prefix(id, start) && !strpbrk(id, "*?[") &&
            !select_id(selector, group, id))
            return false;
    }
    return true;
}

static bool select_group(Selector *selector, const Group *group)
{
    const Query *query = selector->query;
    if (!group_applies(group, query->properties) || (group->tier > query->tier && !query->globs))
        return true;
    g_auto(Oversights) oversights = {0};
    selector->oversights = &oversights;
    if (node_get(group->node, "programs"))
        return select_programs(selector, group, node_get(group->node, "programs"));
    const Selection *selection = selector->selection;
    guint taken = selection->cases->len;
    size_t unaudited = selection->unaudited;
    if (!matrix_visit(group, select_id, selector, selector->error))
        return false;
    if (selection->cases->len == taken && selection->unaudited > unaudited)
        simulator_choice_warn_of_group(group, query->engine);
    if (!query->globs && group->suite->origin == ON_DISK)
        oversights_warn(&oversights, group);
    return true;
}

/* Cases that only call libclvet would pass whatever --source holds. */
static bool select_suite(Selector *selector, const Suite *suite)
{
    const GPtrArray *cases = selector->selection->cases;
    guint first = cases->len;
    g_auto(SimulatorChoice) choice = {0};

    selector->choice = &choice;
    for (guint i = 0; i < suite->groups->len; i++) {
        if (!select_group(selector, suite->groups->pdata[i]))
            return false;
    }
    if (!add_missed_kernels(selector, suite))
        return false;
    bool tests_source = !suite->sources || first == cases->len;
    for (guint i = first; i < cases->len && !tests_source; i++)
        tests_source = ((const Case *)cases->pdata[i])->source != NULL;
    return tests_source ||
           fail(selector->error, "the cases of %s launch no kernel, so %s would not be tested",
                suite->name, suite->sources[0]);
}

/* A pattern that matches nothing is most likely misspelt, even if another one matches. */
static bool check_found(const Selector *selector)
{
    const Query *query = selector->query;
    const Selection *selection = selector->selection;

    for (size_t i = 0; query->globs && query->globs[i]; i++) {
        if (selector->hits[i].taken)
            continue;
        if (selector->hits[i].later)
            return fail(selector->error, "no case of the %s tier matches '%s'; try --tier %s",
                        tier_name(query->tier), query->globs[i],
                        tier_name(selector->hits[i].later));
        return fail(selector->error, "no case matches '%s'; clvet list shows the ids",
                    query->globs[i]);
    }
    if (selection->cases->len == 0 && selection->unaudited)
        return fail(selector->error,
                    "audit takes none of these %zu cases: they are too large for %s, or "
                    "'audit:' leaves them out; --case with a whole id audits one anyway, and "
                    "--engine %s takes all",
                    selection->unaudited, query->engine->title,
                    engine_alternative(query->engine)->name);
    return selection->cases->len > 0 ||
           fail(selector->error, "no case is selected in the %s tier", tier_name(query->tier));
}

Selection *selection_make(const Query *query, GError **error)
{
    g_autoptr(GPtrArray) suites =
        suites_open(query->suites, query->sources, query->properties, error);
    if (!suites)
        return NULL;

    g_autoptr(Selection) selection = g_new0(Selection, 1);
    g_autoptr(GHashTable) options = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree Hits *hits = g_new0(Hits, query->globs ? g_strv_length(query->globs) : 0);
    g_autoptr(GHashTable) builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Selector selector = {query, selection, options, hits, builds, .error = error};
    arena_init(&selection->arena);
    selection->suites = g_steal_pointer(&suites);
    selection->cases = g_ptr_array_new();

    for (guint i = 0; i < selection->suites->len; i++) {
        Suite *suite = selection->suites->pdata[i];
        suite->options = query->options;
        if (!select_suite(&selector, suite))
            return NULL;
    }
    return check_found(&selector) ? g_steal_pointer(&selection) : NULL;
}

void selection_free(Selection *selection)
{
    if (!selection)
        return;
    g_ptr_array_unref(selection->cases);
    g_ptr_array_unref(selection->suites);
    arena_clear(&selection->arena);
    g_free(selection);
}

bool selection_is_for_drivers(const Selection *selection)
{
    for (guint i = 0; i < selection->suites->len; i++) {
        if (suite_is_for_drivers(selection->suites->pdata[i]))
            return true;
    }
    return false;
}

json_t *selection_digests(const Selection *selection, GError **error)
{
    g_autoptr(json_t) digests = json_object();
    for (guint i = 0; i < selection->suites->len; i++) {
        if (!suite_add_digests(selection->suites->pdata[i], digests, error))
            return NULL;
    }
    return g_steal_pointer(&digests);
}

static ShardItem describe_case(const void *item)
{
    const Case *subject = item;
    return (ShardItem){subject->id, subject->cost};
}

/* Suites' names, each mapped to how many of the cases are its own. */
static json_t *count_by_suite(const GPtrArray *cases)
{
    json_t *counts = json_object();
    for (guint i = 0; i < cases->len; i++) {
        const Case *subject = cases->pdata[i];
        json_tally(counts, subject->group->suite->name);
    }
    return counts;
}

GPtrArray *selection_shard(const Selection *selection, const DeviceInfo *device, Shard shard,
                           json_t *run, GError **error)
{
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    for (guint i = 0; i < selection->cases->len; i++) {
        Case *subject = selection->cases->pdata[i];
        if (!device || !subject->compiler || compiler_is_offered(subject->compiler, device))
            g_ptr_array_add(offered, subject);
    }

    g_autoptr(GPtrArray) part = shard_take(offered, describe_case, shard, run);
    if (run)
        json_object_set_new(run, "suites", count_by_suite(offered));
    if (part->len)
        return g_steal_pointer(&part);
    if (offered->len)
        fail(error, "shard %u/%u is empty: there are only %u cases", shard.index, shard.count,
             offered->len);
    else
        fail(error, "%s does not offer that version of OpenCL C or size of sub-group",
             device->name);
    return NULL;
}
