/* Puts a check around each access to memory, and passes origins along with pointers. */
#include "engines/rewriter/rewriter.h"

#include <inttypes.h>
#include <string.h>

/* ---- Lvalues ---- */

/* A struct's last member may stand for as many elements as the buffer has room for. */
static bool is_open_ended(const Ast *array)
{
    return spelt_length(array->type) == 0 ||
           (spelt_length(array->type) == 1 && ast_is(array, "MemberExpr") &&
            !ast_is(lvalue_root(array), "DeclRefExpr"));
}

static void walk_index(Rewriter *rewriter, const Ast *subscript, uint64_t length, bool kept)
{
    const Ast *index = subscript->children[1];
    const Ast *array = ast_bare(subscript->children[0]);
    g_autofree char *text = tree_text(rewriter->tree, index);

    if (ast_is(ast_bare(index), "IntegerLiteral") && g_ascii_isdigit(*text) &&
        g_ascii_strtoull(text, NULL, 0) < length)
        return;
    emit_before(
        rewriter, index, "clv_index(clv_item, %u, %" PRIu64 ", %d, (",
        add_site(rewriter, subscript, *array->name ? array->name : lvalue_root(array)->name),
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
    const Ast *array = ast_is(node, "ArraySubscriptExpr") ? array_behind(node->children[0]) : NULL;

    if (!ast_is(node, "MemberExpr ExtVectorElementExpr ArraySubscriptExpr") &&
        !ast_is_op(node, "UnaryOperator", "*")) {
        walk_children(rewriter, node);
        return;
    }
    for (size_t i = 0; i < node->count; i++) {
        const Ast *child = node->children[i];
        unsigned lanes = spelt_lanes(node->children[0]->type);
        if (i == 0 && (array || child->is_lvalue))
            walk_parts(rewriter, array ? array : child, use);
        else if (spelt_pointer(child->type))
            walk_pointer(rewriter, child);
        else if (i == 1 && use != ONLY_NAMED && (lanes || (array && !is_open_ended(array))))
            walk_index(rewriter, node, array ? spelt_length(array->type) : lanes,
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
static unsigned find_lanes(const Rewriter *rewriter, const Ast *node, const Ast **vector,
                           unsigned lanes[16])
{
    if (!ast_is(node, "ExtVectorElementExpr")) {
        g_autofree char *pointee = tree_pointee(rewriter->tree, node);
        for (unsigned i = 0; i < 16; i++)
            lanes[i] = i;
        *vector = node;
        return spelt_lanes(spelt_pointer(node->type) ? pointee : node->type);
    }
    const Ast *base = node->children[0];
    unsigned inner[16];
    unsigned count = find_lanes(
        rewriter, spelt_pointer(base->type) ? base : ast_without_parentheses(base), vector, inner);
    int start = node->end;
    while (start > 0 && g_ascii_isalnum(rewriter->tree->text[start - 1]))
        start--;
    g_autofree char *name =
        g_strndup(rewriter->tree->text + MAX(start, 0), (gsize)MAX(node->end - start, 0));

    count = read_swizzle(name, count, lanes);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = inner[lanes[i] % 16];
    return count;
}

static unsigned site_of(Rewriter *rewriter, const Ast *lvalue)
{
    const Ast *root = lvalue_root(lvalue);
    const Ast *named = root->count ? ast_bare(root->children[0]) : root;
    return add_site(rewriter, lvalue, *named->name ? named->name : NULL);
}

static void walk_lanes(Rewriter *rewriter, const Ast *swizzle, unsigned how)
{
    const Ast *vector = NULL;
    unsigned lanes[16];
    unsigned count = find_lanes(rewriter, swizzle, &vector, lanes);
    bool is_pointer = spelt_pointer(vector->type);
    g_autofree char *type =
        is_pointer ? tree_pointee(rewriter->tree, vector) : g_strdup(vector->type);
    unsigned mask = 0;

    for (unsigned i = 0; i < count; i++)
        mask |= lanes[i] < spelt_lanes(type) ? 1U << lanes[i] : 0;
    emit_before(rewriter, vector, "(%sCLV_LANES(%s, %u, %u, %s, %#x, %u, %s(",
                is_pointer ? "&" : "", space_keywords[spelt_space(type)],
                site_of(rewriter, swizzle), how, origin_of_lvalue(rewriter, swizzle), mask,
                spelt_lanes(type) == 3 ? 4 : spelt_lanes(type), is_pointer ? "*" : "");
    if (is_pointer)
        walk_pointer(rewriter, vector);
    else
        walk_parts(rewriter, vector, CHECKED);
    emit_after(rewriter, vector, ")))");
}

static bool is_packed(const Rewriter *rewriter, const Ast *node)
{
    while (rewriter->has_packing && ast_is(node, "ArraySubscriptExpr") &&
           array_behind(node->children[0]))
        node = array_behind(node->children[0]);
    return rewriter->has_packing && ast_is(node, "MemberExpr");
}

static void walk_checked(Rewriter *rewriter, const Ast *node, unsigned how)
{
    const Ast *vector = ast_is(node, "ArraySubscriptExpr") && spelt_lanes(node->children[0]->type)
                            ? node->children[0]
                            : NULL;
    const char *space = space_keywords[spelt_space(node->type)];
    bool is_struct = !spelt_scalar(node->type) && !spelt_lanes(node->type);

    if (vector && ast_is(ast_without_parentheses(vector), "ExtVectorElementExpr"))
        add_obstacle(rewriter, node, "an index into a swizzle");
    emit_before(rewriter, node, "%s(%s, %u, %u, %s, %d, (",
                is_packed(rewriter, node) ? "CLV_PACKED" : "CLV_AT", space, site_of(rewriter, node),
                how | (is_struct ? CLV_STRUCT : 0), origin_of_lvalue(rewriter, node),
                spelt_lanes(node->type) == 3 ? 3 : 4);
    if (vector) {
        /* A lane has no address, but its place in memory has. */
        g_autofree char *number = spelt_number(node->type);
        emit(rewriter, "((%s %s *)&(", space, number);
        walk_parts(rewriter, vector, CHECKED);
        emit_after(rewriter, vector, "))");
        walk_index(rewriter, node, spelt_lanes(vector->type), false);
    } else {
        walk_parts(rewriter, node, CHECKED);
    }
    emit_after(rewriter, node, "))");
}

void walk_access(Rewriter *rewriter, const Ast *lvalue, unsigned how)
{
    const Ast *node = ast_without_parentheses(lvalue);
    const Ast *root = lvalue_root(node);
    const Variable *variable = variable_named(rewriter, root);
    bool by_pointer =
        ast_is(root, "MemberExpr ExtVectorElementExpr ArraySubscriptExpr UnaryOperator");

    rewriter->result->has_generic_pointers |= spelt_space(node->type) == SPACE_GENERIC;
    if (how == CLV_READ && by_pointer && seeds_compare_and_swap(rewriter, node))
        how = CLV_ATOMIC_READ;
    if (rewriter->unevaluated) {
        walk_parts(rewriter, node, ONLY_NAMED);
    } else if (variable && variable->is_flagged && spelt_scalar(variable->declaration->type) &&
               !variable->escapes) {
        emit_before(rewriter, node, "CLV_SCALAR(%u, %u, clv_written%u, ", site_of(rewriter, node),
                    how, variable->number);
        emit_after(rewriter, node, ")");
    } else if (!by_pointer && !(variable && (variable->is_flagged || variable->slot >= 0))) {
        walk_parts(rewriter, node, ACCESSED);
    } else if (ast_is(node, "ExtVectorElementExpr")) {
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
    Space space = spelt_space(left->type);
    bool is_shared = space != SPACE_PRIVATE || ast_is(lvalue_root(left), "ExtVectorElementExpr");
    const Ast *stored = ast_bare(right);

    if (variable && variable->is_followed && !rewriter->unevaluated) {
        emit_before(rewriter, node, "(");
        walk_access(rewriter, left, CLV_WRITE);
        walk_pointer(rewriter, right);
        copy_to(rewriter, node->end);
        emit(rewriter, ", clv_from%u = %s, %s)", variable->number,
             origin_of_pointer(rewriter, right), variable->declaration->name);
        return;
    }
    walk_access(rewriter, left, CLV_WRITE);
    if (!is_shared || spelt_pointer(left->type) ||
        !(spelt_scalar(stored->type) || spelt_lanes(stored->type)) || right->begin < 0 ||
        right->end < 0) {
        walk(rewriter, right);
        return;
    }
    emit_before(rewriter, right, "CLV_VALUE(%d, (", spelt_lanes(stored->type) == 3 ? 3 : 4);
    walk(rewriter, right);
    emit_after(rewriter, right, "))");
}

static void walk_call(Rewriter *rewriter, const Ast *call, const Function *callee)
{
    const Ast *name = ast_bare(call->children[0]);
    int callee_end = call->children[0]->end;

    if (callee->is_kernel)
        emit_before(rewriter, name, "clv_called_");
    copy_to(rewriter, callee_end + (int)strcspn(rewriter->tree->text + callee_end, "(") + 1);
    emit(rewriter, "clv_item");
    for (size_t i = 1; i < call->count; i++) {
        if (spelt_pointer(call->children[i]->type))
            emit(rewriter, ", %s", origin_of_pointer(rewriter, call->children[i]));
    }
    emit(rewriter, "%s", call->count > 1 ? ", " : "");
    for (size_t i = 1; i < call->count; i++)
        (spelt_pointer(call->children[i]->type) ? walk_pointer : walk)(rewriter, call->children[i]);
}

static bool changes_operand(const Ast *node)
{
    return ast_is(node, "CompoundAssignOperator") || ast_is_op(node, "UnaryOperator", "++") ||
           ast_is_op(node, "UnaryOperator", "--");
}

static void walk_operation(Rewriter *rewriter, const Ast *node)
{
    bool was_unevaluated = rewriter->unevaluated;

    if (ast_is_op(node, "BinaryOperator", "=")) {
        walk_assignment(rewriter, node);
    } else if (changes_operand(node)) {
        walk_access(rewriter, node->children[0], CLV_READ | CLV_WRITE);
        if (node->count > 1)
            walk(rewriter, node->children[1]);
    } else if (ast_is_op(node, "UnaryOperator", "&") ||
               ast_is_op(node, "ImplicitCastExpr", "ArrayToPointerDecay")) {
        walk_parts(rewriter, node->children[0], ONLY_NAMED);
    } else if (function_called(rewriter, node)) {
        walk_call(rewriter, node, function_called(rewriter, node));
    } else if (ast_is(node, "CallExpr")) {
        walk_builtin(rewriter, node, builtin_called(rewriter, node));
    } else if (ast_is(node, "BlockExpr AtomicExpr VAArgExpr AddrLabelExpr")) {
        add_obstacle(rewriter, node, "a block, or one of the compiler's own atomic functions");
    } else {
        rewriter->unevaluated |= ast_is(node, "UnaryExprOrTypeTraitExpr ConstantExpr");
        walk_children(rewriter, node);
        rewriter->unevaluated = was_unevaluated;
    }
}

void walk_pointer(Rewriter *rewriter, const Ast *node)
{
    const Ast *operand = origin_operand(rewriter, node);
    if (!operand || g_hash_table_contains(rewriter->guards, node)) {
        walk_operation(rewriter, node);
        return;
    }
    for (size_t i = 0; i < node->count; i++)
        (spelt_pointer(node->children[i]->type) ? walk_pointer : walk)(rewriter, node->children[i]);
}

/* Whether nothing keeps the pointer that a node gives, to write through it later. */
static bool is_dropped(const Ast *node)
{
    const Ast *user = node->parent;
    while (ast_is(user, "ParenExpr") || ast_is_op(user, "BinaryOperator", ","))
        user = user->parent;
    if (ast_is(user, "BinaryOperator"))
        return !spelt_pointer(user->type);
    return ast_is(user, "IfStmt " LOOPS) || ast_is_op(user, "UnaryOperator", "!") ||
           (ast_is(user, "CompoundStmt") && !ast_is(user->parent, "StmtExpr"));
}

void walk_expression(Rewriter *rewriter, const Ast *node)
{
    if (node->is_lvalue) {
        walk_access(rewriter, node, CLV_READ);
        return;
    }
    if (!spelt_pointer(node->type) ||
        ast_is_op(node, "ImplicitCastExpr", "FunctionToPointerDecay")) {
        walk_operation(rewriter, node);
        return;
    }
    bool may_be_flagged = pointer_space(rewriter, node) >= SPACE_PRIVATE && !is_dropped(node) &&
                          !rewriter->unevaluated;
    const char *origin = may_be_flagged ? origin_of_pointer(rewriter, node) : "";
    bool escapes = strstr(origin, "clv_from") || strstr(origin, "clv_written");
    if (escapes)
        emit_before(rewriter, node, "(clv_escape(%s), ", origin);
    walk_pointer(rewriter, node);
    if (escapes)
        emit_after(rewriter, node, ")");
}
