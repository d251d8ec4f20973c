#include "plan/scope.h"

#include "suite/case_id.h"
#include "support/error.h"

#include <string.h>

#define DEVICE_PREFIX "device."

typedef struct {
    const char *name;
    int64_t number;
} Variable;

struct Scope {
    Planner *planner;
    Environment environment;
    GArray *parameters;
    GArray *variables;
    size_t hidden;      /* so many of the first variables are out of sight */
    size_t oldest_read; /* the first variable that the let being worked out has used */
    GHashTable *known;  /* lets that use no variable, to their Value */
    GPtrArray *open;    /* lets being worked out, outermost first */
};

static Variable *find_variable(const Scope *scope, const char *name)
{
    for (size_t i = scope->variables->len; i-- > scope->hidden;) {
        Variable *variable = &g_array_index(scope->variables, Variable, i);
        if (strcmp(variable->name, name) == 0)
            return variable;
    }
    return NULL;
}

static Value evaluate_list(Scope *scope, const Node *node)
{
    Planner *planner = scope->planner;
    const Node *each = node_get(node, "each");
    size_t count = node->count;
    if (each)
        count = (size_t)planner_number(planner, node_get(node, "below"), 0, MAX_LIST_ITEMS, 0);
    int64_t *items = PLANNER_NEW(planner, int64_t, count);

    size_t mark = scope_enter(scope);
    if (each)
        scope_declare(scope, each, 0);
    for (size_t i = 0; i < count && planner_going(planner); i++) {
        if (each)
            scope_set(scope, each, (int64_t)i);
        items[i] = planner_number(planner, each ? node_get(node, "value") : node->items[i],
                                  INT64_MIN, INT64_MAX, 0);
    }
    scope_leave(scope, mark);
    return (Value){.kind = VALUE_LIST, .items = items, .count = count};
}

static Value evaluate_let(Scope *scope, const Node *node, const char *name)
{
    Planner *planner = scope->planner;
    if (!planner_require(planner, !g_ptr_array_find(scope->open, node, NULL), node,
                         "'%s' depends on itself", name) ||
        !planner_require(planner, scope->open->len < MAX_NESTING, node,
                         "lets are nested deeper than the limit of %d", MAX_NESTING))
        return (Value){0};

    size_t outer_read = scope->oldest_read;
    scope->environment.operations += COST_OF_LET;
    scope->oldest_read = SIZE_MAX;
    g_ptr_array_add(scope->open, (void *)node);
    Value value = node->kind == NODE_SCALAR ? scope_evaluate(scope, node->expr, node)
                                            : evaluate_list(scope, node);
    g_ptr_array_remove_index(scope->open, scope->open->len - 1);

    if (scope->oldest_read >= scope->variables->len)
        g_hash_table_insert(scope->known, (void *)name, g_memdup2(&value, sizeof value));
    scope->oldest_read = MIN(scope->oldest_read, outer_read);
    return value;
}

static bool unknown_name(const Scope *scope, const char *name, GError **error)
{
    const Group *group = scope->planner->plan->group;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) limits = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = scope->hidden; i < scope->variables->len; i++)
        g_ptr_array_add(names, (void *)g_array_index(scope->variables, Variable, i).name);
    for (guint i = 0; i < scope->parameters->len; i++)
        g_ptr_array_add(names, (void *)g_array_index(scope->parameters, Parameter, i).name);
    group_add_names(group, "defaults", names);
    group_add_names(group, "let", names);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        g_ptr_array_add(limits, g_strconcat(DEVICE_PREFIX, limit_names[limit], NULL));

    g_autofree char *hint = suggest(name, strchr(name, '.') ? limits : names);
    return fail(error, "unknown name '%s'; %s", name, hint);
}

static size_t cost_of_name(const Scope *scope, const char *name)
{
    return cost_of_search(name, scope->variables->len + scope->parameters->len);
}

static bool look_up(void *context, const char *name, Value *value, GError **error)
{
    Scope *scope = context;
    Plan *plan = scope->planner->plan;

    scope->environment.operations += cost_of_name(scope, name);
    const Variable *variable = find_variable(scope, name);
    if (variable) {
        size_t index = (size_t)(variable - &g_array_index(scope->variables, Variable, 0));
        scope->oldest_read = MIN(scope->oldest_read, index);
        *value = (Value){.number = variable->number};
        return true;
    }

    const Value *known = g_hash_table_lookup(scope->known, name);
    const char *text = known ? NULL : parameter_find(scope->parameters, name);
    for (guint i = 0; text && i < scope->parameters->len; i++)
        plan->is_read[i] |= g_array_index(scope->parameters, Parameter, i).value == text;
    if (known || text) {
        *value = known ? *known : value_of_text(text);
        return true;
    }

    /* What a group says itself comes before what its suite says. */
    const Node *levels[] = {plan->group->node, plan->group->suite->root};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        const Node *given = node_get(node_get(levels[i], "defaults"), name);
        const Node *let = node_get(node_get(levels[i], "let"), name);
        if (given || let) {
            *value = given ? value_of_text(given->text) : evaluate_let(scope, let, name);
            return planner_going(scope->planner);
        }
    }

    for (Limit limit = 0; g_str_has_prefix(name, DEVICE_PREFIX) && limit < LIMIT_COUNT; limit++) {
        if (strcmp(name + strlen(DEVICE_PREFIX), limit_names[limit]) == 0) {
            *value = (Value){.number = (int64_t)scope->planner->device->limits[limit]};
            plan->reads_limits = true;
            plan->reads_width |=
                limit == LIMIT_LEAST_SUB_GROUP || limit == LIMIT_GREATEST_SUB_GROUP;
            return true;
        }
    }
    return unknown_name(scope, name, error);
}

Scope *scope_new(Planner *planner)
{
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){
        .planner = planner,
        .environment = {.lookup = look_up, .context = scope},
        .parameters = planner->plan->parameters,
        .variables = g_array_new(FALSE, FALSE, sizeof(Variable)),
        .known = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .open = g_ptr_array_new(),
    };
    return scope;
}

void scope_free(Scope *scope)
{
    g_array_unref(scope->variables);
    g_hash_table_unref(scope->known);
    g_ptr_array_unref(scope->open);
    g_free(scope);
}

bool scope_spend(Scope *scope, size_t operations, const Node *where)
{
    Planner *planner = scope->planner;

    scope->environment.operations += operations;
    planner_require(planner, scope->environment.operations <= MAX_OPERATIONS, where,
                    "planning one case takes more than the limit of %d operations", MAX_OPERATIONS);
    return planner_require(planner, planner->plan->arena.bytes < MAX_PLAN_BYTES, where,
                           "planning one case takes more than the limit of %d MiB",
                           (int)(MAX_PLAN_BYTES >> 20));
}

Value scope_evaluate(Scope *scope, const Expr *expr, const Node *where)
{
    Planner *planner = scope->planner;
    g_autoptr(GError) cause = NULL;
    Value value = {0};

    if (!scope_spend(scope, 1, where))
        return value;
    if (expr_evaluate(expr, &scope->environment, &value, &cause))
        return value;
    if (cause)
        planner_require(planner, false, where, "%s", cause->message);
    return (Value){0};
}

static bool is_constant(const Scope *scope, const char *name)
{
    const Group *group = scope->planner->plan->group;
    return parameter_find(scope->parameters, name) || group_entry(group, "defaults", name) ||
           group_entry(group, "let", name);
}

bool scope_knows(const Scope *scope, const char *name)
{
    return is_constant(scope, name) || find_variable(scope, name);
}

void scope_declare(Scope *scope, const Node *name, int64_t number)
{
    /* A let's own counter may repeat a variable's name, since the let can be used anywhere. */
    bool taken = scope->open->len ? is_constant(scope, name->text) : scope_knows(scope, name->text);
    planner_require(scope->planner, !taken, name, "'%s' is in use; give the variable another name",
                    name->text);

    Variable variable = {name->text, number};
    g_array_append_val(scope->variables, variable);
}

void scope_set(Scope *scope, const Node *name, int64_t number)
{
    if (!scope_spend(scope, cost_of_name(scope, name->text), name))
        return;
    Variable *variable = find_variable(scope, name->text);
    if (variable)
        variable->number = number;
    else
        scope_declare(scope, name, number);
}

size_t scope_enter(const Scope *scope)
{
    return scope->variables->len;
}

void scope_leave(Scope *scope, size_t mark)
{
    g_array_set_size(scope->variables, (guint)mark);
}

size_t scope_hide(Scope *scope)
{
    size_t mark = scope->hidden;
    scope->hidden = scope->variables->len;
    return mark;
}

void scope_reveal(Scope *scope, size_t mark)
{
    scope->hidden = mark;
}
