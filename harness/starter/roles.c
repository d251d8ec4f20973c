#include "starter/roles.h"

#include <string.h>

/* Two further bits among a value's sources. */
#define FROM_ID (UINT64_C(1) << FOLLOWED_PARAMETERS)
#define FROM_NEIGHBOUR (FROM_ID << 1) /* an id that counts along the first dimension */

enum {
    MOST_PASSES = 6
};

/* Where a value comes from. */
typedef struct {
    Parameters sources;  /* for a pointer, those of its offset */
    Parameters contents; /* the sources of what a pointer points to, or an array holds */
    Parameters itself;   /* it is this parameter, but for a constant factor or term */
    Parameters products; /* it is a sum of products, of which these are factors */
    Parameters limits;   /* a variable is compared with these */
} Flow;

typedef struct {
    const Tree *tree;
    Roles *roles;
    GHashTable *flows; /* of each variable, and of each function's result */
    const Ast *function;
    bool has_changed;
} Tracer;

static Flow joined(Flow a, Flow b)
{
    return (Flow){.sources = a.sources | b.sources,
                  .contents = a.contents | b.contents,
                  .itself = a.itself | b.itself,
                  .products = a.products | b.products,
                  .limits = a.limits | b.limits};
}

static Flow flow_of(const Tracer *tracer, const Ast *declaration)
{
    const Flow *flow = g_hash_table_lookup(tracer->flows, declaration);
    return flow ? *flow : (Flow){0};
}

static void pour(Tracer *tracer, const Ast *declaration, Flow flow)
{
    Flow old = flow_of(tracer, declaration);
    Flow new = joined(old, flow);

    if (declaration && memcmp(&old, &new, sizeof new) != 0) {
        g_hash_table_insert(tracer->flows, (void *)declaration, g_memdup2(&new, sizeof new));
        tracer->has_changed = true;
    }
}

static const Ast *without_casts(const Ast *node)
{
    node = ast_bare(node);
    return node->kind == AST_CAST ? without_casts(node->children[node->count - 1]) : node;
}

static const Ast *variable_named(const Ast *node)
{
    node = without_casts(node);
    return node->kind == AST_NAME ? node->declaration : NULL;
}

static bool is_constant(const Ast *node)
{
    int64_t value = 0;
    return ast_evaluate(node, &value);
}

static Flow trace(Tracer *tracer, const Ast *node);

/* ---- Operators ---- */

/* Notes what `own` is to `other`, which is spelt as `other_node`. */
static void note_comparison(Tracer *tracer, Flow own, Flow other, const Ast *other_node)
{
    if (is_constant(other_node))
        return;
    tracer->roles->bounds |= own.itself | (own.sources & FROM_ID ? 0 : own.products);
    if (other.sources & FROM_NEIGHBOUR)
        tracer->roles->guards |= own.itself;
    pour(tracer, variable_named(other_node), (Flow){.limits = own.itself});
}

static Flow product(Roles *roles, Flow left, Flow right)
{
    roles->factors |= left.itself | right.itself;
    roles->per_item |= (right.sources & FROM_NEIGHBOUR ? left.itself : 0) |
                       (left.sources & FROM_NEIGHBOUR ? right.itself : 0);
    return (Flow){.sources = left.sources | right.sources,
                  .products = left.itself | right.itself | left.products | right.products};
}

static Flow sum(Roles *roles, Flow left, Flow right)
{
    Flow flow = joined(left, right);

    roles->addends |= left.itself | right.itself;
    if (right.sources && !right.itself)
        roles->pitches |= left.products;
    if (left.sources && !left.itself)
        roles->pitches |= right.products;
    for (size_t i = 0; i < FOLLOWED_PARAMETERS; i++)
        roles->beside[i] |= flow.products & parameter_bit(i) ? flow.products : 0;
    flow.itself = flow.limits = 0;
    return flow;
}

static Flow trace_operator(Tracer *tracer, const Ast *node, Flow left, Flow right)
{
    Roles *roles = tracer->roles;
    Flow both = {.sources = left.sources | right.sources,
                 .contents = left.contents | right.contents};

    if (node->op >= OPERATOR_EQUAL && node->op <= OPERATOR_GREATER_OR_EQUAL) {
        note_comparison(tracer, left, right, node->children[1]);
        note_comparison(tracer, right, left, node->children[0]);
        return both;
    }
    if (is_constant(node->children[1])) {
        roles->nonzero |= node->op == OPERATOR_SUBTRACT ? left.itself : 0;
        return left;
    }
    if (is_constant(node->children[0]) && node->op <= OPERATOR_MULTIPLY)
        return right;

    switch (node->op) {
    case OPERATOR_MULTIPLY:
        return product(roles, left, right);
    case OPERATOR_ADD:
        return sum(roles, left, right);
    case OPERATOR_SUBTRACT:
        roles->bounds |= right.sources & FROM_ID ? left.itself : 0;
        roles->nonzero |= right.itself;
        roles->distances |= left.sources & FROM_ID ? right.itself : 0;
        return both;
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        roles->nonzero |= right.itself;
        roles->bounds |= left.sources & FROM_NEIGHBOUR ? right.itself : 0;
        both.itself = node->op == OPERATOR_DIVIDE ? left.itself : 0;
        return both;
    default:
        return both;
    }
}

/* ---- Memory ---- */

/* The pointer through which an lvalue lies, or NULL if it is a variable or a part of one. */
static const Ast *pointer_behind(const Ast *lvalue)
{
    lvalue = ast_without_parentheses(lvalue);
    if (lvalue->kind == AST_SUBSCRIPT || lvalue->op == OPERATOR_DEREFERENCE)
        return lvalue->children[0];
    if (!ast_is(lvalue, AST_MEMBER, AST_SWIZZLE))
        return NULL;
    return ast_is_pointer(lvalue->children[0]) ? lvalue->children[0]
                                               : pointer_behind(lvalue->children[0]);
}

static bool is_to_buffer(const Ast *pointer)
{
    return pointer && ast_is_pointer(pointer) &&
           (pointer->type->element->space == SPACE_GLOBAL ||
            pointer->type->element->space == SPACE_CONSTANT);
}

/* As a pointer to the element. */
static Flow trace_element(Tracer *tracer, const Ast *node)
{
    Roles *roles = tracer->roles;
    Flow pointer = trace(tracer, node->children[0]);
    Flow index = node->kind == AST_SUBSCRIPT ? trace(tracer, node->children[1]) : (Flow){0};

    const Ast *buffer = variable_named(node->children[0]);
    if (buffer && buffer->kind == AST_PARAMETER && is_to_buffer(buffer)) {
        for (size_t i = 0; i < FOLLOWED_PARAMETERS; i++)
            roles->bounded_by[i] |= pointer.contents & parameter_bit(i) ? index.limits : 0;
    }
    roles->steering |= pointer.sources | index.sources;
    return (Flow){.sources = pointer.sources | index.sources, .contents = pointer.contents};
}

static Flow trace_load(Tracer *tracer, const Ast *node)
{
    Flow element = trace_element(tracer, node);
    const Ast *parent = node->parent;

    if (parent->op == OPERATOR_ADDRESS || node->type->kind == CTYPE_ARRAY)
        return element;
    if (ast_changes_operand(parent) && parent->op != OPERATOR_ASSIGN && parent->children[0] == node)
        tracer->roles->binning |= element.sources;
    return (Flow){.sources = element.contents};
}

static Flow trace_assignment(Tracer *tracer, const Ast *node, Flow target, Flow value)
{
    const Ast *pointer = pointer_behind(node->children[0]);
    const Ast *root = ast_lvalue_root(node->children[0]);

    if (node->kind == AST_COMPOUND_ASSIGNMENT) {
        if (node->op == OPERATOR_ADD && node->parent->kind == AST_FOR)
            tracer->roles->nonzero |= value.itself;
        value = trace_operator(tracer, node, target, value);
        value.itself = 0;
    }
    value.limits = 0;
    if (!pointer)
        pour(tracer, variable_named(root), value);
    else if (!is_to_buffer(pointer))
        pour(tracer, variable_named(root) ? variable_named(root) : variable_named(pointer),
             (Flow){.contents = value.sources});
    return joined(target, value);
}

static Flow trace_cast(Tracer *tracer, const Ast *node, Flow flow)
{
    const Ast *from = node->children[node->count - 1];

    if (ast_is_pointer(node) && ast_is_pointer(from) && ctype_size(from->type->element) <= 1 &&
        ctype_size(node->type->element) > 1) {
        tracer->roles->in_bytes |= flow.sources;
        tracer->roles->recast |= flow.contents;
    }
    return flow;
}

/* ---- Calls ---- */

static Flow trace_builtin(Tracer *tracer, const Ast *call, const Flow *arguments, size_t count)
{
    const char *name = ast_bare(call->children[0])->name;
    BuiltinEffect effect = call->builtin->effect;
    Roles *roles = tracer->roles;
    Flow all = {0};
    bool has_address = effect == EFFECT_IMAGE_READ || effect == EFFECT_IMAGE_WRITE;

    if (effect == EFFECT_GROUP_ID)
        return (Flow){.sources = FROM_ID};
    if (effect == EFFECT_LOCAL_ID || effect == EFFECT_GLOBAL_ID)
        return (Flow){.sources = FROM_ID | (clues_dimensions(call) & 1 ? FROM_NEIGHBOUR : 0)};
    if (g_str_equal(name, "mul24") && count == 2)
        return product(roles, arguments[0], arguments[1]);
    if (g_str_equal(name, "mad24") && count == 3)
        return sum(roles, product(roles, arguments[0], arguments[1]), arguments[2]);

    for (size_t i = 0; i < count; i++) {
        has_address |= ast_is_pointer(call->children[i + 1]);
        all = joined(all, arguments[i]);
    }
    if (g_strv_contains((const char *const[]){"min", "max", "clamp", NULL}, name))
        roles->bounds |= all.sources & FROM_ID ? all.itself : 0;
    if (builtin_is_atomic(call->builtin) && count) {
        roles->counters |= is_to_buffer(call->children[1]) ? arguments[0].contents : 0;
        roles->binning |= arguments[0].sources;
    }
    /* What is stored comes first, or for an image last, and is no part of the address. */
    size_t first = effect == EFFECT_VECTOR_STORE;
    size_t end = builtin_is_atomic(call->builtin) ? 1 : count - (effect == EFFECT_IMAGE_WRITE);
    for (size_t i = first; has_address && i < end && i < count; i++)
        roles->steering |= arguments[i].sources;
    return (Flow){.sources = has_address ? all.contents : all.sources};
}

static Flow trace_call(Tracer *tracer, const Ast *call)
{
    const Ast *callee = ast_callee(call);
    size_t count = call->count - 1;
    g_autofree Flow *arguments = g_new0(Flow, count + 1);

    for (size_t i = 0; i < count; i++) {
        arguments[i] = trace(tracer, call->children[i + 1]);
        if (callee && i < callee->count)
            pour(tracer, callee->children[i], arguments[i]);
    }
    return call->builtin ? trace_builtin(tracer, call, arguments, count) : flow_of(tracer, callee);
}

/* ---- The walk ---- */

static Flow trace_parts(Tracer *tracer, const Ast *node)
{
    Flow flow = {0};

    for (size_t i = 0; i < node->count; i++) {
        Flow part = trace(tracer, node->children[i]);
        if (node->children[i] == ast_condition(node)) {
            tracer->roles->controlling |= part.sources;
            tracer->roles->steering |= ast_is(node, AST_LOOPS) ? part.sources : 0;
            part = (Flow){.sources = part.sources};
        }
        flow = joined(flow, part);
    }
    if (node->kind == AST_VARIABLE)
        pour(tracer, node, flow);
    if (node->kind == AST_RETURN)
        pour(tracer, tracer->function, flow);
    return node->kind == AST_CAST ? trace_cast(tracer, node, flow) : flow;
}

static Flow trace(Tracer *tracer, const Ast *node)
{
    Flow flow = {0};

    if (node->kind == AST_NAME) {
        flow = flow_of(tracer, node->declaration);
    } else if (node->kind == AST_CALL) {
        flow = trace_call(tracer, node);
    } else if (node->count && pointer_behind(node) == node->children[0]) {
        flow = trace_load(tracer, node);
    } else if (ast_is(node, AST_BINARY, AST_COMPOUND_ASSIGNMENT)) {
        Flow left = trace(tracer, node->children[0]);
        Flow right = trace(tracer, node->children[1]);
        flow = ast_changes_operand(node) ? trace_assignment(tracer, node, left, right)
                                         : trace_operator(tracer, node, left, right);
    } else {
        flow = trace_parts(tracer, node);
    }
    if (node->kind == AST_NAME && node->begin >= 0) {
        unsigned line = (unsigned)tree_place(tracer->tree, node->begin).line;
        Parameters all = flow.sources | flow.contents;
        tracer->roles->used |= all;
        g_hash_table_insert(tracer->roles->on_line, GUINT_TO_POINTER(line),
                            GSIZE_TO_POINTER(roles_on_line(tracer->roles, line) | all));
    }
    return flow;
}

static void list_statements(const Tree *tree, const Ast *node, GArray *statements)
{
    if (!ast_is_expression(node)) {
        for (size_t i = 0; i < node->count; i++)
            list_statements(tree, node->children[i], statements);
    } else if (node->begin >= 0 && (ast_changes_operand(node) || node->kind == AST_CALL)) {
        LineSpan span = {(unsigned)tree_place(tree, node->begin).line,
                         (unsigned)tree_place(tree, node->end).line};
        const Ast *owner = node->parent->kind == AST_BLOCK ? node->parent->parent : node->parent;
        span.follows_condition = ast_is(owner, AST_IF, AST_FOR, AST_WHILE) &&
                                 tree_place(tree, owner->begin).line == span.first;
        g_array_append_val(statements, span);
    }
}

Roles roles_read(const Tree *tree, const Signature *kernel, const Clues *clues)
{
    Roles roles = {.on_line = g_hash_table_new(NULL, NULL),
                   .statements = g_array_new(FALSE, FALSE, sizeof(LineSpan))};
    g_autoptr(GHashTable) flows = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Tracer tracer = {.tree = tree, .roles = &roles, .flows = flows};

    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const Ast *parameter = kernel->definition->children[i];
        Parameters bit = parameter_bit(i);
        if (ast_is_pointer(parameter) || parameter->type->kind == CTYPE_IMAGE)
            pour(&tracer, parameter, (Flow){.contents = bit});
        else
            pour(&tracer, parameter, (Flow){.sources = bit, .itself = bit});
    }
    for (int pass = 0; pass < MOST_PASSES && (!pass || tracer.has_changed); pass++) {
        tracer.has_changed = false;
        for (guint i = 0; i < clues->functions->len; i++) {
            tracer.function = clues->functions->pdata[i];
            trace(&tracer, tracer.function);
        }
    }
    for (guint i = 0; i < clues->functions->len; i++)
        list_statements(tree, clues->functions->pdata[i], roles.statements);
    return roles;
}

void roles_clear(Roles *roles)
{
    g_hash_table_unref(roles->on_line);
    g_array_unref(roles->statements);
}

Parameters roles_on_line(const Roles *roles, unsigned line)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(roles->on_line, GUINT_TO_POINTER(line)));
}
