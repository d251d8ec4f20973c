/* Puts a check around each access to memory, and passes origins along with pointers. */
#include "engines/rewriter/rewriter.h"

#include <inttypes.h>
#include <string.h>

/* ---- Lvalues ---- */

/* A struct's last member may stand for as many elements as the buffer has room for. */
static bool is_open_ended(const Ast *array)
{
    return array->type->length == 0 || (array->type->length == 1 && ast_is(array, AST_MEMBER) &&
                                        !ast_is(ast_lvalue_root(array), AST_NAME));
}

static void walk_index(Rewriter *rewriter, const Ast *subscript, uint64_t length, bool kept)
{
    const Ast *index = subscript->children[1];
    const Ast *array = ast_bare(subscript->children[0]);

    if (ast_is(ast_bare(index), AST_INTEGER) && (uint64_t)ast_bare(index)->value < length)
        return;
    emit_before(
        rewriter, index, "clv_index(clv_item, %u, %" PRIu64 ", %d, (",
        add_site(rewriter, subscript, *array->name ? array->name : ast_lvalue_root(array)->name),
        length, kept);
    walk(rewriter, index);
    emit_after(rewriter, index, "))");
}

typedef enum {
    ONLY_NAMED, /* its address is taken, which may be one past the end */
    ACCESSED,
    CHECKED, /* accessed, with a check of its address */
} Use;

static void walk_parts(Rewriter *rewriter, const Ast *lvalue, Use use)
{
    const Ast *node = ast_without_parentheses(lvalue);
    const Ast *array = ast_is(node, AST_SUBSCRIPT) ? ast_array_behind(node->children[0]) : NULL;

    if (!ast_is(node, AST_MEMBER, AST_SWIZZLE, AST_SUBSCRIPT) && node->op != OPERATOR_DEREFERENCE) {
        walk_children(rewriter, node);
        return;
    }
    for (size_t i = 0; i < node->count; i++) {
        const Ast *child = node->children[i];
        unsigned lanes = node->children[0]->type->lanes;
        if (i == 0 && (array || child->is_lvalue))
            walk_parts(rewriter, array ? array : child, use);
        else if (ast_is_pointer(child))
            walk_pointer(rewriter, child);
        else if (i == 1 && use != ONLY_NAMED && (lanes || (array && !is_open_ended(array))))
            walk_index(rewriter, node, array ? array->type->length : lanes,
                       use == CHECKED && !lanes);
        else
            walk(rewriter, child);
    }
}

/* The lanes that a swizzle picks out of `count`, in order. Returns how many. */
static unsigned read_swizzle(const char *name, unsigned count, unsigned picked[16])
{
    unsigned half = (count + 1) / 2;
    unsigned found = 0;
    bool by_number = g_ascii_tolower(*name) == 's';

    if (g_strv_contains((const char *const[]){"lo", "hi", "even", "odd", NULL}, name)) {
        for (; found < half; found++)
            picked[found] =
                name[2] ? 2 * found + (*name == 'o') : found + (*name == 'h' ? half : 0);
        return found;
    }
    for (name += by_number; *name && found < 16; name++)
        picked[found++] = by_number ? (unsigned)g_ascii_xdigit_value(*name)
                                    : (unsigned)strcspn("xyzwrgba", (char[]){*name, 0}) % 4;
    return found;
}

/* Sets `*vector` to the whole vector, or the pointer to it, and `lanes` to the places in it. */
static unsigned find_lanes(const Ast *node, const Ast **vector, unsigned lanes[16])
{
    if (!ast_is(node, AST_SWIZZLE)) {
        for (unsigned i = 0; i < 16; i++)
            lanes[i] = i;
        *vector = node;
        return ast_is_pointer(node) ? node->type->element->lanes : node->type->lanes;
    }
    const Ast *base = node->children[0];
    unsigned inner[16];
    unsigned count =
        find_lanes(ast_is_pointer(base) ? base : ast_without_parentheses(base), vector, inner);

    count = read_swizzle(node->swizzle ? node->swizzle : "", count, lanes);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = inner[lanes[i] % 16];
    return count;
}

static unsigned site_of(Rewriter *rewriter, const Ast *lvalue)
{
    const Ast *root = ast_lvalue_root(lvalue);
    const Ast *named = root->count ? ast_bare(root->children[0]) : root;
    return add_site(rewriter, lvalue, *named->name ? named->name : NULL);
}

static void walk_lanes(Rewriter *rewriter, const Ast *swizzle, unsigned how)
{
    const Ast *vector = NULL;
    unsigned lanes[16];
    unsigned count = find_lanes(swizzle, &vector, lanes);
    bool is_pointer = ast_is_pointer(vector);
    const CType *type = is_pointer ? vector->type->element : vector->type;
    unsigned mask = 0;

    for (unsigned i = 0; i < count; i++)
        mask |= lanes[i] < type->lanes ? 1U << lanes[i] : 0;
    emit_before(rewriter, vector, "(%sCLV_LANES(%s, %u, %u, %s, %#x, %u, %s(",
                is_pointer ? "&" : "", space_keywords[type->space], site_of(rewriter, swizzle), how,
                origin_of_lvalue(rewriter, swizzle), mask, type->lanes == 3 ? 4 : type->lanes,
                is_pointer ? "*" : "");
    if (is_pointer)
        walk_pointer(rewriter, vector);
    else
        walk_parts(rewriter, vector, CHECKED);
    emit_after(rewriter, vector, ")))");
}

static bool is_packed(const Rewriter *rewriter, const Ast *node)
{
    while (rewriter->has_packing && ast_is(node, AST_SUBSCRIPT) &&
           ast_array_behind(node->children[0]))
        node = ast_array_behind(node->children[0]);
    return rewriter->has_packing && ast_is(node, AST_MEMBER);
}

static void walk_checked(Rewriter *rewriter, const Ast *node, unsigned how)
{
    const Ast *vector =
        ast_is(node, AST_SUBSCRIPT) && node->children[0]->type->lanes ? node->children[0] : NULL;
    const char *space = space_keywords[node->type->space];

    if (vector && ast_is(ast_without_parentheses(vector), AST_SWIZZLE))
        add_obstacle(rewriter, node, "an index into a swizzle");
    emit_before(rewriter, node, "%s(%s, %u, %u, %s, %d, (",
                is_packed(rewriter, node) ? "CLV_PACKED" : "CLV_AT", space, site_of(rewriter, node),
                how, origin_of_lvalue(rewriter, node), node->type->lanes == 3 ? 3 : 4);
    if (vector) {
        /* A lane has no address, but its place in memory has. */
        emit(rewriter, "((%s %s *)&(", space, node->type->number->name);
        walk_parts(rewriter, vector, CHECKED);
        emit_after(rewriter, vector, "))");
        walk_index(rewriter, node, vector->type->lanes, false);
    } else {
        walk_parts(rewriter, node, CHECKED);
    }
    emit_after(rewriter, node, "))");
}

void walk_access(Rewriter *rewriter, const Ast *lvalue, unsigned how)
{
    const Ast *node = ast_without_parentheses(lvalue);
    const Ast *root = ast_lvalue_root(node);
    const Variable *variable = variable_named(rewriter, root);
    bool by_pointer = ast_is(root, AST_MEMBER, AST_SWIZZLE, AST_SUBSCRIPT, AST_UNARY);

    rewriter->result->has_generic_pointers |= node->type->space == SPACE_GENERIC;
    if (how == CLV_READ && node->type->is_volatile && node->type->space == SPACE_GLOBAL)
        add_poll(rewriter, node);
    if (rewriter->unevaluated) {
        walk_parts(rewriter, node, ONLY_NAMED);
    } else if (variable && variable->is_flagged && has_single_flag(variable)) {
        emit_before(rewriter, node, "CLV_SCALAR(%u, %u, clv_written%u, ", site_of(rewriter, node),
                    how, variable->number);
        emit_after(rewriter, node, ")");
    } else if (!by_pointer && !(variable && (variable->is_flagged || variable->slot >= 0))) {
        walk_parts(rewriter, node, ACCESSED);
    } else if (ast_is(node, AST_SWIZZLE)) {
        walk_lanes(rewriter, node, how);
    } else {
        walk_checked(rewriter, node, how);
    }
}

/* ---- Operators and calls ---- */

static void walk_assignment(Rewriter *rewriter, const Ast *node)
{
    const Ast *left = node->children[0];
    const Ast *right = node->children[1];
    const Variable *variable = variable_named(rewriter, left);

    if (!variable || !variable->is_followed || rewriter->unevaluated) {
        walk_access(rewriter, left, CLV_WRITE);
        walk(rewriter, right);
        return;
    }
    if (may_dangle(rewriter, node))
        add_doubt(rewriter, node, "a pointer that may outlive what it points to");
    emit_before(rewriter, node, "(");
    walk_access(rewriter, left, CLV_WRITE);
    walk_pointer(rewriter, right);
    copy_to(rewriter, node->end);
    emit(rewriter, ", clv_from%u = %s, %s)", variable->number, origin_of_pointer(rewriter, right),
         variable->declaration->name);
}

static void walk_call(Rewriter *rewriter, const Ast *call, const Function *callee)
{
    if (callee->is_kernel)
        emit_before(rewriter, ast_bare(call->children[0]), "clv_called_");
    for (size_t i = 1; i < call->count; i++)
        walk_operand(rewriter, call->children[i]);
    copy_to(rewriter, call->end - 1);
    emit(rewriter, "%sclv_item", call->count > 1 ? ", " : "");
    for (size_t i = 1; i < call->count; i++) {
        if (ast_is_pointer(call->children[i]))
            emit(rewriter, ", %s", origin_of_pointer(rewriter, call->children[i]));
    }
}

static void walk_operation(Rewriter *rewriter, const Ast *node)
{
    bool was_unevaluated = rewriter->unevaluated;

    if (!rewriter->unevaluated && walk_arithmetic(rewriter, node))
        return;
    if (node->op == OPERATOR_ASSIGN) {
        walk_assignment(rewriter, node);
    } else if (ast_changes_operand(node)) {
        walk_access(rewriter, node->children[0], CLV_READ | CLV_WRITE);
        if (node->count > 1)
            walk(rewriter, node->children[1]);
    } else if (node->op == OPERATOR_ADDRESS || node->op == CAST_ARRAY_TO_POINTER) {
        walk_parts(rewriter, node->children[0], ONLY_NAMED);
    } else if (function_called(rewriter, node)) {
        walk_call(rewriter, node, function_called(rewriter, node));
    } else if (ast_is(node, AST_CALL)) {
        walk_builtin(rewriter, node);
    } else {
        rewriter->unevaluated |= ast_is(node, AST_SIZEOF, AST_CONSTANT);
        walk_children(rewriter, node);
        rewriter->unevaluated = was_unevaluated;
    }
}

/* ---- Pointers ---- */

/* Each side of a `?:` puts its own origin aside. */
static void walk_choice(Rewriter *rewriter, const Ast *choice)
{
    walk(rewriter, choice->children[0]);
    for (size_t i = 1; i < choice->count; i++) {
        const Ast *side = choice->children[i];
        emit_before(rewriter, side, "CLV_KEEP(%s, %s, (", origin_of_pointer(rewriter, choice),
                    origin_of_pointer(rewriter, side));
        walk_pointer(rewriter, side);
        emit_after(rewriter, side, "))");
    }
}

/* A pointer that comes out of memory or a call has the origin in which it lies. */
static void walk_found(Rewriter *rewriter, const Ast *node)
{
    if (ast_is(node, AST_CAST, AST_IMPLICIT_CAST) && node->op != CAST_LOAD)
        add_doubt(rewriter, node, "a pointer that is made from a number");
    if (ast_changes_operand(node) && node->op != OPERATOR_ASSIGN)
        add_doubt(rewriter, node, "a pointer that moves while it lies in memory");
    rewriter->searches |= pointer_space(node) != SPACE_PRIVATE;
    emit_before(rewriter, node, "CLV_FIND(%s, %s, (", origin_of_pointer(rewriter, node),
                checked_space(rewriter, node));
    walk_operation(rewriter, node);
    emit_after(rewriter, node, "))");
}

void walk_pointer(Rewriter *rewriter, const Ast *node)
{
    bool is_source = !rewriter->unevaluated && find_origin(rewriter, node).source == node;

    if (is_source && ast_is(node, AST_CONDITIONAL)) {
        walk_choice(rewriter, node);
    } else if (is_source) {
        walk_found(rewriter, node);
    } else if (origin_operand(rewriter, node) && !g_hash_table_contains(rewriter->guards, node)) {
        for (size_t i = 0; i < node->count; i++)
            walk_operand(rewriter, node->children[i]);
    } else {
        walk_operation(rewriter, node);
    }
}

void walk_operand(Rewriter *rewriter, const Ast *node)
{
    if (ast_is_pointer(node))
        walk_pointer(rewriter, node);
    else
        walk(rewriter, node);
}

/* Whether the pointer that a node gives goes on without its origin. */
static bool parts_from_origin(const Ast *node)
{
    const Ast *user = node->parent;

    if (ast_is(user, AST_CALL))
        return ast_is_pointer(user);
    if (ast_is(user, AST_BLOCK))
        return ast_is(user->parent, AST_STATEMENT_EXPRESSION);
    return ast_is(user, AST_RETURN, AST_INITIALIZERS, AST_VARIABLE) || user->op == OPERATOR_ASSIGN;
}

void walk_expression(Rewriter *rewriter, const Ast *node)
{
    if (node->is_lvalue) {
        walk_access(rewriter, node, CLV_READ);
        return;
    }
    if (!ast_is_pointer(node) || node->op == CAST_FUNCTION_TO_POINTER) {
        walk_operation(rewriter, node);
        return;
    }
    Origin origin = find_origin(rewriter, node);
    bool parts = !rewriter->unevaluated && (origin.variable || origin.source) &&
                 pointer_space(node) != SPACE_PRIVATE && parts_from_origin(node);
    if (parts)
        emit_before(
            rewriter, node, "CLV_PART(%u, %s, %s, (",
            add_doubtful_site(rewriter, node, "a pointer that has strayed into another array"),
            origin_of_pointer(rewriter, node), checked_space(rewriter, node));
    walk_pointer(rewriter, node);
    if (parts)
        emit_after(rewriter, node, "))");
}
