/* The driver's functions that touch memory or synchronise. */
#include "engines/rewriter/rewriter.h"

/* As clang's header numbers them. */
enum {
    ORDER_RELAXED = 0,
    ORDER_SEQ_CST = 5,
    SCOPE_OF_GROUP = 1,
    SCOPE_OF_DEVICE = 2,
    SCOPE_OF_ALL_DEVICES = 3,
};

static const Ast *argument(const Ast *call, size_t i)
{
    return call->children[i + 1];
}

/* A pointer as it is written, before it is converted for the call. */
static const Ast *as_written(const Ast *pointer)
{
    while (ast_is(pointer, AST_IMPLICIT_CAST) && ast_is_pointer(pointer->children[0]) &&
           !pointer->children[0]->is_lvalue)
        pointer = pointer->children[0];
    return pointer;
}

static const char *space_of(Rewriter *rewriter, const Ast *pointer)
{
    return checked_space(rewriter, as_written(pointer));
}

void walk_argument(Rewriter *rewriter, const Ast *node)
{
    emit_before(rewriter, node, "(");
    walk_operand(rewriter, node);
    emit_after(rewriter, node, ")");
}

/* Writes the call's arguments, after the first ones of a macro that takes its place. */
static void walk_as_macro(Rewriter *rewriter, const Ast *call)
{
    skip_to(rewriter, argument(call, 0)->begin);
    for (size_t i = 1; i < call->count; i++)
        walk_argument(rewriter, call->children[i]);
    copy_to(rewriter, call->end);
}

/* ---- Loads and stores ---- */

static void walk_vector_access(Rewriter *rewriter, const Ast *call, const char *name)
{
    const Ast *pointer = call->children[call->count - 1];
    unsigned count = builtin_width(name);
    bool is_half = call->builtin->traits & TRAIT_HALVES;
    bool is_aligned = call->builtin->traits & TRAIT_ALIGNED;
    unsigned stride = is_aligned && count == 3 ? 4 : count;
    g_autofree char *alignment =
        is_half ? g_strdup_printf("%u", is_aligned ? 2 * stride : 2) : g_strdup("sizeof *clv_at");

    emit_before(rewriter, call, "%s(%s, %s, %u, %s, %s, %u, %u, %s, ",
                call->builtin->effect == EFFECT_VECTOR_LOAD ? "CLV_VLOAD" : "CLV_VSTORE", name,
                space_of(rewriter, pointer), add_site(rewriter, call, ast_bare(pointer)->name),
                origin_of_pointer(rewriter, pointer), is_half ? "2" : "sizeof *clv_at", count,
                stride, alignment);
    walk_as_macro(rewriter, call);
}

static void walk_pointer_to(Rewriter *rewriter, const Ast *pointer, unsigned how)
{
    emit_before(rewriter, pointer, "CLV_POINTER(%s, %u, %u, %s, %d, ", space_of(rewriter, pointer),
                add_site(rewriter, pointer, NULL), how, origin_of_pointer(rewriter, pointer),
                pointer->type->element->lanes == 3 ? 3 : 4);
    walk_argument(rewriter, pointer);
    emit(rewriter, ")");
}

/* Such as sincos(), which stores a second result through its last argument. */
static void walk_second_result(Rewriter *rewriter, const Ast *call)
{
    for (size_t i = 1; i + 1 < call->count; i++)
        walk(rewriter, call->children[i]);
    walk_pointer_to(rewriter, call->children[call->count - 1], CLV_WRITE);
}

/* ---- Atomics and fences ---- */

static unsigned atomic_access(BuiltinEffect effect)
{
    switch (effect) {
    case EFFECT_ATOMIC_INIT:
        return CLV_WRITE;
    case EFFECT_ATOMIC_LOAD:
        return CLV_ATOMIC_READ;
    case EFFECT_ATOMIC_STORE:
        /* It does not read unwritten memory, whatever else it races with. */
        return CLV_ATOMIC | CLV_ONLY_STORES;
    default:
        return CLV_ATOMIC;
    }
}

void add_poll(Rewriter *rewriter, const Ast *read)
{
    Function *function = rewriter->function;
    const Ast *loop = read;

    while (loop && !ast_is(loop, AST_LOOPS))
        loop = loop->parent;
    if (function->poll < 0 && (loop || !function->is_kernel || function->has_goto))
        function->poll = (int)add_doubtful_site(
            rewriter, read, "what may be a wait for a group that need not have started");
}

static bool polls(const Ast *call)
{
    int64_t operand = 0;
    bool changes_nothing = call->builtin->effect == EFFECT_ATOMIC_UPDATE && call->count > 2 &&
                           ast_evaluate(argument(call, 1), &operand) && operand == 0;
    bool is_dropped =
        ast_is(call->parent, AST_BLOCK, AST_IF, AST_LOOPS) && call != ast_condition(call->parent);
    return (call->builtin->traits & TRAIT_POLLS || changes_nothing) && !is_dropped;
}

/* Orders and the scope are the only enums among the arguments, and the scope comes last. The checks
 * take each atomic to reach all items that share its memory. */
static void read_orders(Rewriter *rewriter, const Ast *call, bool is_local)
{
    size_t orders = call->builtin->effect == EFFECT_ATOMIC_COMPARE_EXCHANGE ? 2 : 1;
    size_t seen = 0;

    for (size_t i = 1; i < call->count; i++) {
        if (call->children[i]->type->kind != CTYPE_ENUM)
            continue;
        int64_t value = 0;
        bool is_known = ast_evaluate(call->children[i], &value);
        bool is_order = seen++ < orders;
        bool is_wide = value == SCOPE_OF_DEVICE || value == SCOPE_OF_ALL_DEVICES ||
                       (value == SCOPE_OF_GROUP && is_local);
        if (is_order && !(is_known && (value == ORDER_RELAXED || value == ORDER_SEQ_CST)))
            add_doubt(rewriter, call, "an atomic that may acquire or release");
        if (!is_order && !(is_known && is_wide))
            add_doubt(rewriter, call, "an atomic whose scope may leave out a work-item");
    }
}

static void walk_atomic(Rewriter *rewriter, const Ast *call, const char *name)
{
    const Ast *pointer = argument(call, 0);
    bool is_local = pointer_space(as_written(pointer)) == SPACE_LOCAL;
    bool is_ordered = call->builtin->traits & TRAIT_ORDERED;
    BuiltinEffect effect = call->builtin->effect;

    rewriter->function->synchronization |= HAS_ATOMICS;
    if (is_ordered || effect == EFFECT_ATOMIC_CMPXCHG)
        rewriter->function->synchronization |= HAS_ORDERS;
    if (is_ordered)
        read_orders(rewriter, call, is_local);
    if (!is_local && polls(call))
        add_poll(rewriter, call);
    if (effect == EFFECT_ATOMIC_CMPXCHG) {
        emit_before(rewriter, call, "CLV_CMPXCHG(%s, %s, %u, %s, ", name,
                    space_of(rewriter, pointer), add_site(rewriter, call, NULL),
                    origin_of_pointer(rewriter, pointer));
        walk_as_macro(rewriter, call);
        return;
    }
    walk_pointer_to(rewriter, pointer, atomic_access(effect));
    for (size_t i = 2; i < call->count; i++) {
        if (i == 2 && effect == EFFECT_ATOMIC_COMPARE_EXCHANGE)
            walk_pointer_to(rewriter, call->children[i], CLV_READ | CLV_WRITE);
        else
            walk(rewriter, call->children[i]);
    }
}

/* ---- Barriers ---- */

/* The checker sees the flags on their way to the driver's function. */
static void walk_barrier(Rewriter *rewriter, const Ast *call)
{
    const Ast *flags = argument(call, 0);
    bool of_sub_group = call->builtin->scope == CALLED_BY_SUB_GROUP;
    bool needs_ballot = !of_sub_group && is_varying(rewriter, flags);

    rewriter->result->has_sub_group_barriers |= of_sub_group;
    rewriter->function->takes_ballots |= needs_ballot;
    emit_before(rewriter, flags, "clv_%sbarrier(clv_item, ", of_sub_group ? "sub_group_" : "");
    if (needs_ballot)
        emit(rewriter, "clv_agree(clv_item, %u,", add_site(rewriter, call, NULL));
    walk_argument(rewriter, flags);
    emit(rewriter, needs_ballot ? "))" : ")");
    if (call->count <= 2)
        return;

    int64_t scope = 0;
    rewriter->function->synchronization |= HAS_ORDERS;
    if (!ast_evaluate(argument(call, 1), &scope) || scope < SCOPE_OF_GROUP ||
        scope > SCOPE_OF_ALL_DEVICES)
        add_doubt(rewriter, call, "a barrier whose scope may leave out a work-item");
    walk(rewriter, argument(call, 1));
}

static void walk_async(Rewriter *rewriter, const Ast *call)
{
    unsigned site = add_site(rewriter, call, NULL);

    rewriter->function->takes_ballots = true;
    rewriter->function->synchronization |= HAS_COPIES;
    if (call->builtin->effect == EFFECT_ASYNC_WAIT)
        emit_before(rewriter, call, "clv_wait(clv_item, %u, ", site);
    else
        emit_before(rewriter, call, "CLV_%sCOPY(%s, %s, %u, %s, %s, ",
                    call->builtin->effect == EFFECT_ASYNC_STRIDED_COPY ? "STRIDED_" : "",
                    space_of(rewriter, argument(call, 0)), space_of(rewriter, argument(call, 1)),
                    site, origin_of_pointer(rewriter, argument(call, 0)),
                    origin_of_pointer(rewriter, argument(call, 1)));
    walk_as_macro(rewriter, call);
}

/* ---- What cannot be checked ---- */

static void walk_unknown(Rewriter *rewriter, const Ast *call, const char *name)
{
    g_autofree char *what = g_strdup_printf("a call of %s, whose accesses are not known", name);
    bool matters = call->builtin->effect == EFFECT_OTHER_BARRIER;

    for (size_t i = 1; i < call->count; i++)
        matters |= ast_is_pointer(call->children[i]);
    if (matters)
        add_obstacle(rewriter, call, what);
    walk_children(rewriter, call);
}

static void walk_effect(Rewriter *rewriter, const Ast *call)
{
    const char *name = ast_bare(call->children[0])->name;

    switch (call->builtin->effect) {
    case EFFECT_BARRIER:
        walk_barrier(rewriter, call);
        break;
    case EFFECT_FENCE:
    case EFFECT_READ_FENCE:
        rewriter->function->synchronization |= HAS_ORDERS;
        walk_children(rewriter, call);
        break;
    case EFFECT_ATOMIC_INIT:
    case EFFECT_ATOMIC_LOAD:
    case EFFECT_ATOMIC_STORE:
    case EFFECT_ATOMIC_UPDATE:
    case EFFECT_ATOMIC_CMPXCHG:
    case EFFECT_ATOMIC_COMPARE_EXCHANGE:
        walk_atomic(rewriter, call, name);
        break;
    case EFFECT_VECTOR_LOAD:
    case EFFECT_VECTOR_STORE:
        walk_vector_access(rewriter, call, name);
        break;
    case EFFECT_SECOND_RESULT:
        walk_second_result(rewriter, call);
        break;
    case EFFECT_ASYNC_COPY:
    case EFFECT_ASYNC_STRIDED_COPY:
    case EFFECT_ASYNC_WAIT:
        walk_async(rewriter, call);
        break;
    case EFFECT_IMAGE_READ:
    case EFFECT_IMAGE_WRITE:
        add_doubt(rewriter, call, "an access to an image");
        walk_children(rewriter, call);
        break;
    case EFFECT_NONE:
        walk_children(rewriter, call);
        break;
    default:
        walk_unknown(rewriter, call, name);
    }
}

void walk_builtin(Rewriter *rewriter, const Ast *call)
{
    bool asks = is_collective(call) && may_be_split(rewriter->function, call);

    if (call->builtin->scope == CALLED_BY_SUB_GROUP)
        add_doubt(rewriter, call, "a call that the items of a sub-group must make together");
    if (asks)
        emit_before(rewriter, call, "(clv_together(clv_item, %u) ? ",
                    add_site(rewriter, call, NULL));
    walk_effect(rewriter, call);
    if (asks)
        emit_after(rewriter, call, call->type->kind == CTYPE_VOID ? " : (void)0)" : " : 0)");
}
