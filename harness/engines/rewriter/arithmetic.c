/* Arithmetic that has no result for some operands: see kernels/checker/arithmetic.cl. */
#include "engines/rewriter/rewriter.h"

#include <math.h>
#include <string.h>

static const char no_result[] = "an operation that may have no defined result";

static bool has_kind(const CType *type, TypeKind kind)
{
    return (type->kind == CTYPE_NUMBER || type->kind == CTYPE_VECTOR) && type->number->kind == kind;
}

static bool is_integer(const CType *type)
{
    return has_kind(type, TYPE_SIGNED) || has_kind(type, TYPE_UNSIGNED);
}

static const char *every_for(const CType *type)
{
    return type->lanes ? "all" : "";
}

static char *name_of(const CType *type)
{
    return type->lanes ? g_strdup_printf("%s%u", type->number->name, type->lanes)
                       : g_strdup(type->number->name);
}

/* ---- Operators ---- */

static bool is_safe_divisor(const Ast *node)
{
    int64_t value = 0;
    return ast_evaluate(ast_bare(node), &value) && value != 0 && value != -1;
}

/* A constant expression may have to stay one, so it gets no check unless it overflows. */
static bool is_sound_constant(const Ast *node)
{
    int64_t left = 0;
    int64_t right = 0;
    int64_t exact = 0;
    bool wraps = false;

    if (!ast_evaluate(node, &exact))
        return false;
    ast_evaluate(node->children[0], &left);
    ast_evaluate(node->children[node->count - 1], &right);
    if (!has_kind(node->type, TYPE_SIGNED))
        return true;
    if (node->op == OPERATOR_ADD)
        wraps = __builtin_add_overflow(left, right, &exact);
    else if (node->op == OPERATOR_SUBTRACT)
        wraps = __builtin_sub_overflow(left, right, &exact);
    else if (node->op == OPERATOR_MULTIPLY)
        wraps = __builtin_mul_overflow(left, right, &exact);
    else if (node->op == OPERATOR_NEGATE || right == -1)
        wraps = __builtin_sub_overflow(0, left, &exact);
    return !wraps && type_holds(node->type->number, exact);
}

/* The name of the checked operation, or NULL. `type` is the one in which it is worked out. */
static const char *operation_of(const Ast *node, const CType *type)
{
    /* Narrow integers wrap when they are stepped, and in vectors. */
    bool may_overflow = has_kind(type, TYPE_SIGNED) && type->number->size >= 4;

    switch (node->op) {
    case OPERATOR_ADD:
    case OPERATOR_INCREMENT:
        return may_overflow ? "add" : NULL;
    case OPERATOR_SUBTRACT:
    case OPERATOR_DECREMENT:
    case OPERATOR_NEGATE:
        return may_overflow ? "subtract" : NULL;
    case OPERATOR_MULTIPLY:
        return may_overflow ? "multiply" : NULL;
    case OPERATOR_DIVIDE:
        return is_integer(type) && !is_safe_divisor(node->children[1]) ? "divide" : NULL;
    case OPERATOR_REMAINDER:
        return is_integer(type) && !is_safe_divisor(node->children[1]) ? "remainder" : NULL;
    default:
        return NULL;
    }
}

/* Writes an operand in parentheses, in place of any operator before it. */
static void walk_bare_operand(Rewriter *rewriter, const Ast *operand, bool is_updated)
{
    skip_to(rewriter, operand->begin);
    emit(rewriter, "(");
    if (is_updated)
        walk_access(rewriter, operand, CLV_READ | CLV_WRITE);
    else
        walk(rewriter, operand);
    emit_after(rewriter, operand, ")");
}

static bool is_lane(const Ast *lvalue)
{
    lvalue = ast_without_parentheses(lvalue);
    return ast_is(lvalue, AST_SWIZZLE) ||
           (ast_is(lvalue, AST_SUBSCRIPT) && lvalue->children[0]->type->lanes);
}

static bool walk_operator(Rewriter *rewriter, const Ast *node)
{
    const Ast *left = node->children[0];
    const Ast *right = node->count > 1 ? node->children[1] : NULL;
    const CType *type = right ? right->type : node->type;
    bool updates = ast_changes_operand(node);
    const char *operation = is_integer(left->type) ? operation_of(node, type) : NULL;
    bool converts = updates && is_integer(left->type) && has_kind(type, TYPE_FLOAT);
    bool divides = node->op == OPERATOR_DIVIDE || node->op == OPERATOR_REMAINDER;

    if (converts || (operation && ((divides && type->lanes) || (updates && is_lane(left))))) {
        add_doubt(rewriter, node, no_result);
        return false;
    }
    if (!operation || is_sound_constant(node))
        return false;

    g_autofree char *name = name_of(type);
    unsigned site = add_doubtful_site(
        rewriter, node, divides ? "a division with no defined result" : "a signed overflow");
    if (updates)
        emit_before(rewriter, node, "CLV_UPDATE(clv_%s_%s, %u, %s, ", operation, name, site,
                    !right && left->begin == node->begin ? "clv_old" : "clv_new");
    else
        emit_before(rewriter, node, "clv_%s_%s(clv_item, %u, %s", operation, name, site,
                    right ? "" : "0, ");
    walk_bare_operand(rewriter, left, updates);
    if (right) {
        emit(rewriter, ", ");
        walk_bare_operand(rewriter, right, false);
    }
    skip_to(rewriter, node->end);
    emit(rewriter, updates && !right ? ", 1)" : ")");
    return true;
}

/* ---- Ranges ---- */

/* Checks that an integer or a float fits into so many bits. */
static void walk_within(Rewriter *rewriter, const Ast *value, bool is_signed, unsigned bits)
{
    const char *type = value->type->number->name;
    unsigned site = add_doubtful_site(rewriter, value, "an operand that is out of range");
    unsigned power = bits - is_signed;

    emit_before(rewriter, value, "CLV_WITHIN(%u, %s, (%s)%s0x%dp%uf, (%s)0x1p%uf, (", site,
                every_for(value->type), type, is_signed ? "-" : "", is_signed, power, type, power);
    walk(rewriter, value);
    emit_after(rewriter, value, "))");
}

/* Whether it is a literal, perhaps negated, whose whole part fits the integer type. */
static bool is_literal_within(const Ast *value, const Type *type)
{
    bool is_negated = ast_bare(value)->op == OPERATOR_NEGATE;

    value = is_negated ? ast_bare(ast_bare(value)->children[0]) : ast_bare(value);
    long double whole = truncl(is_negated ? -value->real : value->real);
    return ast_is(value, AST_REAL) && whole >= type_to_real(type, type_lowest(type)) &&
           whole <= type_to_real(type, type_highest(type));
}

static bool walk_conversion(Rewriter *rewriter, const Ast *node, const Ast *value)
{
    if (!is_integer(node->type) || !has_kind(value->type, TYPE_FLOAT) ||
        is_literal_within(value, node->type->number))
        return false;
    walk_within(rewriter, value, has_kind(node->type, TYPE_SIGNED), 8 * node->type->number->size);
    return true;
}

/* ---- Built-in functions ---- */

static bool walk_clamp(Rewriter *rewriter, const Ast *call)
{
    const CType *type = call->type;

    if (!type->number)
        return false;
    g_autofree char *name = name_of(type);
    emit_before(rewriter, call, "CLV_CLAMP(%u, %s, %s, ",
                add_doubtful_site(rewriter, call, "a clamp() whose range is empty"),
                every_for(type), name);
    skip_to(rewriter, call->children[1]->begin);
    for (size_t i = 1; i < call->count; i++)
        walk_argument(rewriter, call->children[i]);
    copy_to(rewriter, call->end);
    return true;
}

static bool walk_function(Rewriter *rewriter, const Ast *call)
{
    const unsigned factor_bits = 24;
    unsigned traits = call->builtin->traits;
    const Ast *first = call->count > 1 ? call->children[1] : NULL;

    if (traits & TRAIT_PARTIAL)
        add_doubt(rewriter, call, no_result);
    if (!first)
        return false;
    /* Rounding can take a value out of range that its truncation is in. */
    bool rounds = traits & TRAIT_CONVERTS && strstr(ast_bare(call->children[0])->name, "_rt") &&
                  is_integer(call->type) && has_kind(first->type, TYPE_FLOAT);
    if (rounds)
        add_doubt(rewriter, call, no_result);
    if (traits & TRAIT_CONVERTS)
        return walk_conversion(rewriter, call, first);
    if (traits & TRAIT_CLAMPS)
        return walk_clamp(rewriter, call);
    for (size_t i = 1; traits & TRAIT_24_BITS && i < call->count; i++) {
        if (i <= 2)
            walk_within(rewriter, call->children[i], has_kind(call->type, TYPE_SIGNED),
                        factor_bits);
        else
            walk(rewriter, call->children[i]);
    }
    return traits & TRAIT_24_BITS;
}

bool walk_arithmetic(Rewriter *rewriter, const Ast *node)
{
    if (node->builtin)
        return walk_function(rewriter, node);
    if (ast_is(node, AST_CAST, AST_IMPLICIT_CAST) && !node->children[0]->is_lvalue)
        return !node->type->lanes && walk_conversion(rewriter, node, node->children[0]);
    if (ast_is(node, AST_UNARY, AST_BINARY, AST_COMPOUND_ASSIGNMENT))
        return walk_operator(rewriter, node);
    return false;
}
