/* Works out integer expressions as the compiler would. */
#include "program/tree.h"

static bool is_unsigned(const Ast *node)
{
    return node->type->number && node->type->number->kind == TYPE_UNSIGNED;
}

/* Negative, zero or positive. */
static int compare(const Ast *operand, int64_t left, int64_t right)
{
    if (is_unsigned(operand))
        return ((uint64_t)left > (uint64_t)right) - ((uint64_t)left < (uint64_t)right);
    return (left > right) - (left < right);
}

static bool divide(const Ast *node, int64_t left, int64_t right, uint64_t *result)
{
    bool is_remainder = node->op == OPERATOR_REMAINDER;

    if (right == 0 || (!is_unsigned(node) && left == INT64_MIN && right == -1))
        return false;
    if (is_unsigned(node))
        *result =
            is_remainder ? (uint64_t)left % (uint64_t)right : (uint64_t)left / (uint64_t)right;
    else
        *result = (uint64_t)(is_remainder ? left % right : left / right);
    return true;
}

/* Of the operators that are defined for all operands. Those with one ignore `right`. */
static uint64_t operate(const Ast *node, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left;
    uint64_t b = (uint64_t)right;
    /* In OpenCL C, a shift takes its count modulo the width of the type. */
    uint64_t count = b % (8 * MAX(ctype_size(node->type), 1));
    int order = compare(node->children[0], left, right);

    switch (node->op) {
    case OPERATOR_NEGATE:
        return -a;
    case OPERATOR_COMPLEMENT:
        return ~a;
    case OPERATOR_NOT:
        return !a;
    case OPERATOR_COMMA:
        return b;
    case OPERATOR_ADD:
        return a + b;
    case OPERATOR_SUBTRACT:
        return a - b;
    case OPERATOR_MULTIPLY:
        return a * b;
    case OPERATOR_SHIFT_LEFT:
        return a << count;
    case OPERATOR_SHIFT_RIGHT:
        return is_unsigned(node) ? a >> count : (uint64_t)(left >> count);
    case OPERATOR_BIT_AND:
        return a & b;
    case OPERATOR_BIT_OR:
        return a | b;
    case OPERATOR_BIT_XOR:
        return a ^ b;
    case OPERATOR_AND:
        return a && b;
    case OPERATOR_OR:
        return a || b;
    case OPERATOR_EQUAL:
        return order == 0;
    case OPERATOR_UNEQUAL:
        return order != 0;
    case OPERATOR_LESS:
        return order < 0;
    case OPERATOR_LESS_OR_EQUAL:
        return order <= 0;
    case OPERATOR_GREATER:
        return order > 0;
    case OPERATOR_GREATER_OR_EQUAL:
        return order >= 0;
    default:
        return a;
    }
}

/* The expression whose value a node passes on, or NULL. */
static const Ast *source_of(const Ast *node)
{
    const Ast *named = node->kind == AST_NAME ? node->declaration : NULL;
    int64_t condition = 0;

    if (ast_is(node, AST_PARENTHESES, AST_IMPLICIT_CAST, AST_CAST, AST_CONSTANT))
        return node->children[0];
    if (node->kind == AST_CONDITIONAL && ast_evaluate(node->children[0], &condition))
        return node->children[condition ? 1 : 2];
    if (ast_is(named, AST_ENUMERATOR))
        return named;
    /* A variable is in scope in its own initialiser. */
    if (named && named->initializer && node->begin >= named->end && !named->type->is_volatile &&
        (named->type->is_const || named->type->space == SPACE_CONSTANT))
        return named->initializer;
    return NULL;
}

static bool find_bits(const Ast *node, uint64_t *bits)
{
    const Ast *source = source_of(node);
    int64_t left = node->value;
    int64_t right = 0;

    if (node->has_value || (source && ast_evaluate(source, &left))) {
        *bits = (uint64_t)left;
        return true;
    }
    if (!ast_is(node, AST_UNARY, AST_BINARY) || ast_changes_operand(node) ||
        node->op == OPERATOR_OTHER || !ast_evaluate(node->children[0], &left) ||
        (node->count > 1 && !ast_evaluate(node->children[1], &right)))
        return false;
    if (node->op == OPERATOR_DIVIDE || node->op == OPERATOR_REMAINDER)
        return divide(node, left, right, bits);
    *bits = operate(node, left, right);
    return true;
}

bool ast_evaluate(const Ast *node, int64_t *value)
{
    const CType *type = node->type;
    bool is_integer = (type->kind == CTYPE_NUMBER || type->kind == CTYPE_ENUM) &&
                      type->number->kind != TYPE_FLOAT;
    uint64_t bits = 0;

    if ((!is_integer && type->kind != CTYPE_BOOL) || !find_bits(node, &bits))
        return false;
    *value = is_integer ? type_to_int(type->number, bits & type_mask(type->number)) : bits != 0;
    return true;
}
