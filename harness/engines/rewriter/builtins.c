/* The driver's functions that touch memory or synchronise, and inline assembly. */
#include "engines/rewriter/rewriter.h"

#include <string.h>

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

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
    Space space = pointer_space(as_written(pointer));
    rewriter->result->has_generic_pointers |= space == SPACE_GENERIC;
    return space_keywords[space];
}

static void walk_argument(Rewriter *rewriter, const Ast *node)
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

static void walk_atomic(Rewriter *rewriter, const Ast *call, const char *name)
{
    const Ast *pointer = argument(call, 0);
    const char *space = space_of(rewriter, pointer);
    const char *origin = origin_of_pointer(rewriter, pointer);
    unsigned site = add_site(rewriter, call, NULL);
    bool is_global = pointer_space(as_written(pointer)) != SPACE_LOCAL;
    BuiltinEffect effect = call->builtin->effect;
    bool fences = call->builtin->traits & TRAIT_ORDERED && effect != EFFECT_ATOMIC_LOAD &&
                  releases(rewriter, call);

    rewriter->has_atomics |= is_global;
    rewriter->has_fences |= is_global && fences;
    if (effect == EFFECT_ATOMIC_CMPXCHG) {
        emit_before(rewriter, call, "CLV_CMPXCHG(%s, %s, %u, %s, %d, ", name, space, site, origin,
                    is_global);
        walk_as_macro(rewriter, call);
        return;
    }
    emit_before(rewriter, pointer, "CLV_ATOMIC_AT(%s, %u, %u, %s, %d, %d, ", space, site,
                atomic_access(effect), origin, is_global, fences);
    walk_argument(rewriter, pointer);
    emit(rewriter, ")");
    for (size_t i = 2; i < call->count; i++) {
        if (i == 2 && effect == EFFECT_ATOMIC_COMPARE_EXCHANGE)
            walk_pointer_to(rewriter, call->children[i], CLV_READ | CLV_WRITE);
        else
            walk(rewriter, call->children[i]);
    }
}

/* The checker sees the flags on their way to the driver's function. */
static void walk_flags(Rewriter *rewriter, const Ast *call, const char *observer)
{
    emit_before(rewriter, argument(call, 0), "%s(clv_item, ", observer);
    walk_argument(rewriter, argument(call, 0));
    emit(rewriter, ")");
    for (size_t i = 2; i < call->count; i++)
        walk(rewriter, call->children[i]);
}

static void walk_fence(Rewriter *rewriter, const Ast *call)
{
    if (!releases(rewriter, call)) {
        walk_children(rewriter, call);
        return;
    }
    rewriter->has_fences = true;
    walk_flags(rewriter, call, "clv_mem_fence");
}

/* ---- Barriers ---- */

static void walk_barrier(Rewriter *rewriter, const Ast *call)
{
    bool of_sub_group = call->builtin->scope == CALLED_BY_SUB_GROUP;
    bool is_wide = !of_sub_group && call->count > 2 && releases(rewriter, call);

    rewriter->result->has_sub_group_barriers |= of_sub_group;
    rewriter->has_fences |= is_wide;
    walk_flags(rewriter, call,
               of_sub_group ? "clv_sub_group_barrier"
               : is_wide    ? "clv_wide_barrier"
                            : "clv_barrier");
}

static void walk_async(Rewriter *rewriter, const Ast *call)
{
    unsigned site = add_site(rewriter, call, NULL);

    rewriter->function->takes_ballots = true;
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

static void add_unseen(Rewriter *rewriter, const Ast *node, const char *what)
{
    guint site = add_site(rewriter, node, what);
    g_array_append_val(rewriter->function->unseen, site);
}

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
        walk_fence(rewriter, call);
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
    case EFFECT_IMAGE_WRITE:
        add_unseen(rewriter, call, "a write to an image");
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

    if (asks)
        emit_before(rewriter, call, "(clv_together(clv_item, %u) ? ",
                    add_site(rewriter, call, NULL));
    walk_effect(rewriter, call);
    if (asks)
        emit_after(rewriter, call, call->type->kind == CTYPE_VOID ? " : (void)0)" : " : 0)");
}

void walk_assembly(Rewriter *rewriter, const Ast *statement)
{
    g_autofree char *text = tree_text(rewriter->tree, statement);
    bool has_address = matches("^[^:]*(\\[|\\(%)|\"[=+]?m\"", text);
    bool is_local = strstr(text, ".shared");
    bool is_barrier = matches("\\b(bar|barrier)(\\.cta)?\\.sync", text);

    for (size_t i = 0; i < statement->count; i++) {
        const Ast *operand = statement->children[i];
        has_address |= ast_is_pointer(operand);
        is_local |= ast_is_pointer(operand) && pointer_space(operand) == SPACE_LOCAL;
    }
    if (has_address)
        add_unseen(rewriter, statement, "an access in inline assembly");
    if (has_address &&
        (!matches("\\b(ld|prefetch)\\.", text) || matches("\\b(st|atom|red|cp)\\.", text)))
        rewriter->function->writes_unseen[is_local ? SPACE_LOCAL : SPACE_GLOBAL] = true;

    bool is_fence = matches("\\b(membar\\.(gl|sys)|fence\\.[\\w.]*(gpu|sys))", text);
    bool is_warp_barrier = matches("\\bbar\\.warp\\.sync", text);
    rewriter->has_fences |= is_fence;
    rewriter->result->has_sub_group_barriers |= is_warp_barrier;
    emit_before(rewriter, statement, "{ %s",
                is_barrier ? "clv_barrier(clv_item, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
                : is_warp_barrier
                    ? "clv_sub_group_barrier(clv_item, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
                : is_fence ? "clv_fence(clv_item, CLK_GLOBAL_MEM_FENCE);"
                           : "");
    for (size_t i = 0; i < statement->count; i++) {
        if (statement->children[i]->is_lvalue)
            walk_access(rewriter, statement->children[i], CLV_WRITE);
        else
            walk(rewriter, statement->children[i]);
    }
    copy_to(rewriter, tree_statement_end(rewriter->tree, statement));
    emit(rewriter, " }");
}
