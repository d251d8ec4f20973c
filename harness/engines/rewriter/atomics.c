/* What a program's atomic operations mean for its other accesses. */
#include "engines/rewriter/rewriter.h"

/* ---- Memory orders ---- */

/* As clang's header numbers them. */
enum {
    ORDER_RELEASE = 3, /* acq_rel and seq_cst follow it */
    SCOPE_OF_DEVICE = 2,
    SCOPE_OF_ALL_DEVICES = 3,
};

bool releases(Rewriter *rewriter, const Ast *call)
{
    /* Orders and the scope are the only enums among the arguments, and the scope comes last. */
    size_t orders = call->builtin->traits & TRAIT_ORDERED ? 1 : 0;
    size_t seen = 0;
    bool is_known = true;

    if (call->builtin->effect == EFFECT_ATOMIC_COMPARE_EXCHANGE)
        orders = 2; /* the second is for a failure, which stores nothing */
    for (size_t i = 1; i < call->count; i++) {
        if (call->children[i]->type->kind != CTYPE_ENUM)
            continue;
        size_t place = seen++;
        int64_t value = 0;
        if (place > 0 && place < orders)
            continue;
        if (!ast_evaluate(call->children[i], &value))
            is_known = false;
        else if (place < orders ? value < ORDER_RELEASE
                                : value != SCOPE_OF_DEVICE && value != SCOPE_OF_ALL_DEVICES)
            return false;
    }
    if (!is_known)
        add_obstacle(rewriter, call, "a memory order or scope that is not a constant");
    return true;
}

/* ---- Loops of compare-and-swaps ---- */

/* An element of what a pointer points to, or else an lvalue such as a member. */
typedef struct {
    const Ast *pointer, *index; /* the index is NULL for the first element */
    const Ast *lvalue;
} Address;

static Address address_in(const Ast *pointer);

static Address element_of(const Ast *pointer, const Ast *index)
{
    int64_t value = 0;
    if (ast_evaluate(index, &value) && value == 0)
        return address_in(pointer);
    return (Address){.pointer = pointer, .index = index};
}

static Address address_of(const Ast *lvalue)
{
    lvalue = ast_without_parentheses(lvalue);
    if (lvalue->op == OPERATOR_DEREFERENCE)
        return address_in(lvalue->children[0]);
    if (lvalue->kind == AST_SUBSCRIPT)
        return element_of(lvalue->children[0], lvalue->children[1]);
    return (Address){.lvalue = lvalue};
}

static Address address_in(const Ast *pointer)
{
    while (ast_is(pointer, AST_PARENTHESES, AST_IMPLICIT_CAST, AST_CAST))
        pointer = pointer->children[0];
    if (pointer->op == OPERATOR_ADDRESS)
        return address_of(pointer->children[0]);
    if (pointer->kind == AST_BINARY && pointer->op == OPERATOR_ADD)
        return element_of(pointer->children[0], pointer->children[1]);
    return (Address){.pointer = pointer};
}

static bool same_part(const Ast *left, const Ast *right)
{
    return left && right ? ast_equal(left, right) : left == right;
}

static bool same_address(Address left, Address right)
{
    return same_part(left.pointer, right.pointer) && same_part(left.index, right.index) &&
           same_part(left.lvalue, right.lvalue);
}

/* The declaration of the private variable to which a node gives a value, or NULL. */
static const Ast *receiver(const Ast *node)
{
    const Ast *named = ast_changes_operand(node) ? ast_lvalue_root(node->children[0]) : node;
    bool receives = node->kind == AST_VARIABLE || (named != node && named->kind == AST_NAME);
    return receives && named->type->space == SPACE_PRIVATE ? named->declaration : NULL;
}

/* Whether the value of `node` goes into a swap, through at most `copies` variables. */
static bool feeds(const Ast *node, const Ast *swap, const Ast *loop, unsigned copies);

static bool any_use_feeds(const Ast *node, const Ast *variable, const Ast *swap, const Ast *loop,
                          unsigned copies)
{
    if (node->kind == AST_NAME)
        return node->declaration == variable && feeds(node, swap, loop, copies);
    for (size_t i = node->op == OPERATOR_ASSIGN ? 1 : 0; i < node->count; i++) {
        if (any_use_feeds(node->children[i], variable, swap, loop, copies))
            return true;
    }
    return false;
}

/* The swap, assignment, declaration or statement at which a value ends up. */
static const Ast *consumer(const Ast *node, const Ast *swap)
{
    do {
        node = node->parent;
    } while (node != swap && ast_is_expression(node) && !ast_changes_operand(node));
    return node;
}

static bool feeds(const Ast *node, const Ast *swap, const Ast *loop, unsigned copies)
{
    const Ast *user = consumer(node, swap);
    return user == swap || (copies > 0 && receiver(user) &&
                            any_use_feeds(loop->parent, receiver(user), swap, loop, copies - 1));
}

bool seeds_compare_and_swap(const Rewriter *rewriter, const Ast *lvalue)
{
    const unsigned most_copies = 3;
    const GPtrArray *calls = rewriter->function->calls;

    for (guint i = 0; i < calls->len; i++) {
        const Ast *swap = calls->pdata[i];
        if (!swap->builtin || swap->builtin->effect != EFFECT_ATOMIC_CMPXCHG)
            continue;
        const Ast *loop = swap;
        while (loop && !ast_is(loop, AST_LOOPS))
            loop = loop->parent;
        if (!loop || lvalue->begin > loop->end ||
            !same_address(address_of(lvalue), address_in(swap->children[1])))
            continue;
        /* A read in one of the loop's conditions only decides whether to try. */
        bool is_test = lvalue->begin > loop->begin && ast_is_statement(consumer(lvalue, swap));
        if (is_test || feeds(lvalue, swap, loop, most_copies))
            return true;
    }
    return false;
}
