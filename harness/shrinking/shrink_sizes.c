/* A case is its id, so a smaller case is another id. Its input is drawn anew, and may need several
 * draws to fail again. */
#include "shrinking/knobs.h"
#include "shrinking/shrink.h"
#include "suite/case_id.h"
#include "suite/matrix.h"

#include <string.h>

enum {
    SMALL_ENOUGH = 16,     /* elements; slow ways of running stop trying hard here */
    WORTH_MANY_DRAWS = 64, /* elements */
    CHEAP_COST = 100000,   /* a plan that takes milliseconds on a device */
    FEW_DRAWS = 3,
    MANY_DRAWS = 40,
    MOST_OTHER_INPUTS = 12, /* for each parameter */
};

typedef struct {
    Search *search;
    GPtrArray *knobs;
    bool thorough;
} Sizer;

typedef struct {
    const Knob *knob;
    const char *value;
} Turn;

static const char *value_in(const Specimen *specimen, const Knob *knob)
{
    const char *value = parameter_find(specimen->plan->parameters, knob->name);
    return value ? value : knob->fallback;
}

static void set_parameter(GArray *parameters, Turn turn)
{
    guint at = 0;
    while (at < parameters->len &&
           strcmp(g_array_index(parameters, Parameter, at).name, turn.knob->name) != 0)
        at++;
    g_array_set_size(parameters, MAX(parameters->len, at + 1));
    g_array_index(parameters, Parameter, at) = (Parameter){turn.knob->name, turn.value};
}

/* NULL if an `exclude` rule forbids the case. */
static char *turned_id(const Plan *plan, const Turn *turns, size_t count)
{
    const Group *group = plan->group;
    g_autoptr(GArray) parameters = g_array_copy(plan->parameters);

    for (size_t i = 0; i < count; i++)
        set_parameter(parameters, turns[i]);
    if (matrix_excludes(group, parameters))
        return NULL;
    return case_id_format(group->suite->name, group->name, parameters);
}

static bool launches(const Script *script, const char *kernel)
{
    for (guint i = 0; i < script->steps->len; i++) {
        if (g_strcmp0(script_step(script, i)->launch.kernel, kernel) == 0)
            return true;
    }
    return false;
}

/* A contract need not cover empty input, even where the parameters that lead to it look fine. */
static size_t count_empty_buffers(const Plan *plan)
{
    size_t count = 0;
    for (guint i = 0; i < plan->buffers->len; i++)
        count += view_count(&buffer_at(plan, i)->layout) == 0;
    return count;
}

/* Whether a failure of `plan` would be one of the same code. */
static bool is_kin(const Plan *plan, const Plan *old)
{
    if (plan->excluded || plan->skip || plan->script.source != old->script.source ||
        count_empty_buffers(plan) > count_empty_buffers(old))
        return false;
    for (guint i = 0; i < plan->script.steps->len; i++) {
        const Step *step = script_step(&plan->script, i);
        if (step->kind == STEP_CALL ||
            (step->kind == STEP_LAUNCH && !launches(&old->script, step->launch.kernel)))
            return false;
    }
    return true;
}

static bool builds_alike(const Specimen *a, const Specimen *b)
{
    return strcmp(a->plan->script.options, b->plan->script.options) == 0;
}

/* The case `from` with other values, or NULL if that is no case of the same contract. Only a
 * number, such as a tile's size, may change how the kernel is built. */
static Specimen *turn(const Sizer *sizer, const Specimen *from, const Turn *turns, size_t count)
{
    g_autofree char *id = turned_id(from->plan, turns, count);
    g_autoptr(Specimen) specimen = id ? search_plan(sizer->search, id, from->seed, NULL) : NULL;
    bool fits = specimen && is_kin(specimen->plan, from->plan) &&
                (turns->knob->numeric || builds_alike(specimen, from));
    return fits ? g_steal_pointer(&specimen) : NULL;
}

static bool is_drawn(const Plan *plan)
{
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Content *fill = buffer_at(plan, i)->fill;
        if (fill && fill->kind == CONTENT_PATTERN)
            return true;
    }
    return false;
}

static bool is_cheap(const Search *search, const Specimen *specimen)
{
    return !search_failure(search)->how.setup.engine->watches && specimen->plan->cost <= CHEAP_COST;
}

static bool try_draws(const Sizer *sizer, const Specimen *specimen, unsigned draws)
{
    const Failure *failure = search_failure(sizer->search);
    /* Shuffled ids follow the seed, so each would need a build of its own. */
    if (!is_drawn(specimen->plan) || failure->how.attempt.shake == SHAKE_SEEDED)
        draws = 1;
    for (unsigned draw = 0; draw < draws; draw++) {
        uint64_t seed = (failure->original->seed + draw) & INT64_MAX;
        if (search_try(sizer->search, specimen->plan->id, seed, NULL))
            return true;
    }
    return false;
}

/* Turns each parameter that changes the input but not its size: a pattern, or a peak's place. */
static bool try_other_inputs(const Sizer *sizer, const Specimen *specimen)
{
    for (guint k = 0; k < sizer->knobs->len; k++) {
        const Knob *knob = sizer->knobs->pdata[k];
        for (guint i = 0; knob->listed->len > 1 && i < MIN(knob->listed->len, MOST_OTHER_INPUTS);
             i++) {
            g_autoptr(Specimen) other =
                turn(sizer, specimen, &(Turn){knob, knob->listed->pdata[i]}, 1);
            if (other && specimen_compare(other, specimen) == 0 && builds_alike(other, specimen) &&
                try_draws(sizer, other, FEW_DRAWS))
                return true;
        }
    }
    return false;
}

static bool try_turns(const Sizer *sizer, const Turn *turns, size_t count)
{
    const Specimen *best = search_best(sizer->search);
    g_autoptr(Specimen) smaller =
        search_has_time(sizer->search) ? turn(sizer, best, turns, count) : NULL;
    if (!smaller || specimen_compare(smaller, best) >= 0)
        return false;
    bool cheap = is_cheap(sizer->search, smaller);
    if (!sizer->thorough)
        return try_draws(sizer, smaller, cheap ? FEW_DRAWS : 1);

    uint64_t elements = specimen_elements(smaller);
    if (elements == specimen_elements(best) || elements > WORTH_MANY_DRAWS ||
        (!cheap && specimen_elements(best) <= SMALL_ENOUGH))
        return false;
    return try_draws(sizer, smaller, cheap ? MANY_DRAWS : FEW_DRAWS) ||
           try_other_inputs(sizer, smaller);
}

/* Small values come first: they run fastest, and a pass is cheaper than a crash or a hang. */
static bool turn_each(const Sizer *sizer, bool numeric)
{
    bool shrunk = false;
    for (guint k = 0; k < sizer->knobs->len; k++) {
        const Knob *knob = sizer->knobs->pdata[k];
        const char *value = value_in(search_best(sizer->search), knob);
        g_autoptr(GPtrArray) choices = knob_choices(knob, value);
        bool turned = false;
        for (guint i = 0; knob->numeric == numeric && i < choices->len && !turned; i++)
            turned = try_turns(sizer, &(Turn){knob, choices->pdata[i]}, 1);
        shrunk = shrunk || turned;
    }
    return shrunk;
}

/* For faults that need two sizes to keep their ratio. */
static bool halve_a_pair(const Sizer *sizer)
{
    const Specimen *best = search_best(sizer->search);
    g_autoptr(GPtrArray) halves = g_ptr_array_new_with_free_func(g_free);

    for (guint a = 0; a < sizer->knobs->len; a++) {
        const char *value = value_in(best, sizer->knobs->pdata[a]);
        g_ptr_array_add(halves, knob_half(sizer->knobs->pdata[a], value));
        for (guint b = 0; halves->pdata[a] && b < a; b++) {
            const Turn turns[] = {{sizer->knobs->pdata[a], halves->pdata[a]},
                                  {sizer->knobs->pdata[b], halves->pdata[b]}};
            if (halves->pdata[b] && try_turns(sizer, turns, G_N_ELEMENTS(turns)))
                return true;
        }
    }
    return false;
}

static bool turn_knobs(Search *search)
{
    const Plan *plan = search_best(search)->plan;
    bool trusting = plan->group->suite->origin == EMBEDDED || search_has_witness(search);
    g_autoptr(GPtrArray) knobs = knobs_find(plan, trusting);
    /* One value says nothing of which others are fair, but the suite's own kernel does. */
    for (guint i = 0; search_has_witness(search) && i < knobs->len; i++) {
        Knob *knob = knobs->pdata[i];
        if (knob->used->len == 1) {
            knob->factor = 1;
            knob->powers_of_two = false;
        }
    }

    const Sizer quick = {search, knobs, false};
    const Sizer thorough = {search, knobs, true};

    return turn_each(&quick, true) || turn_each(&quick, false) || halve_a_pair(&quick) ||
           turn_each(&thorough, true);
}

/* A MatrixVisitor, which goes on until a case fails. */
static bool passes_by(void *search, G_GNUC_UNUSED const Group *group, const char *id)
{
    const Specimen *best = search_best(search);
    g_autoptr(Specimen) listed = search_plan(search, id, best->seed, NULL);
    bool promising = listed && specimen_elements(listed) < specimen_elements(best) &&
                     specimen_elements(listed) <= WORTH_MANY_DRAWS && is_cheap(search, listed) &&
                     is_kin(listed->plan, best->plan) && builds_alike(listed, best);
    return search_has_time(search) && !(promising && search_try(search, id, best->seed, NULL));
}

/* A group can tie its sizes together, as one that tries every input of a length does. Another
 * group of the same contract may have a case that fails too, and that shrinks further. */
static bool move_to_listed_case(Search *search)
{
    const Specimen *best = search_best(search);
    const Group *own = best->plan->group;
    const GPtrArray *groups = own->suite->groups;

    if (specimen_elements(best) <= SMALL_ENOUGH ||
        search_failure(search)->how.setup.engine->flaws.small_cases_only)
        return false;
    for (guint i = 0; i < groups->len && search_best(search) == best; i++) {
        const Group *group = groups->pdata[i];
        if (group->tier == TIER_QUICK && shares_contract(group, own))
            matrix_visit(group, passes_by, search, NULL);
    }
    return search_best(search) != best;
}

void shrink_sizes(Search *search)
{
    /* Each success makes the best specimen strictly smaller, so this ends. */
    while (turn_knobs(search) || move_to_listed_case(search))
        continue;
}

char *shrink_list_fixed(const Search *search)
{
    const Specimen *best = search_best(search);
    g_autoptr(GPtrArray) knobs = knobs_find(best->plan, true);
    GString *list = g_string_new(NULL);

    for (guint i = 0; !search_has_witness(search) && i < knobs->len; i++) {
        const Knob *knob = knobs->pdata[i];
        const char *value = value_in(best, knob);
        if (knob->numeric && knob->used->len == 1 && g_ascii_strtoull(value, NULL, 10) > 1 &&
            (knob->factor > 1 || knob->fallback))
            g_string_append_printf(list, "%s%s=%s", list->len ? ", " : "", knob->name, value);
    }
    return g_string_free(list, FALSE);
}
