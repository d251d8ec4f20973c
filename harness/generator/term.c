#include "generator/term.h"

Term *term_new(Tree *tree, Term term)
{
    Term *copy = ARENA_NEW(tree->arena, Term, 1);
    *copy = term;
    copy->serial = ++tree->terms;
    return copy;
}

const Type *type_promoted(const Type *type)
{
    return type->size < 4 ? &type_int : type;
}

const Type *type_common(const Type *a, const Type *b)
{
    a = type_promoted(a);
    b = type_promoted(b);
    if (is_real(a) != is_real(b))
        return is_real(a) ? a : b;
    if (a->size != b->size)
        return a->size > b->size ? a : b;
    return a->kind == TYPE_UNSIGNED ? a : b;
}

const Type *place_type(const Term *place)
{
    return place->variable->types[place->number];
}

const Type *term_type(const Tree *tree, const Term *term)
{
    Term *const *parts = term->parts;

    if (term->type)
        return term->type;
    switch (term->kind) {
    case TERM_ID:
        return term->number == ID_LITERAL_SIZE ? &type_int : tree->id_type;
    case TERM_PLACE:
        return place_type(term);
    case TERM_NEGATION:
        return type_promoted(term_type(tree, parts[0]));
    case TERM_CHOICE:
        return type_common(term_type(tree, parts[1]), term_type(tree, parts[2]));
    default:
        if (term->kind == TERM_NUMBER || term->op >= LESS)
            return &type_int;
        if (term->op >= SHIFT_LEFT)
            return type_promoted(term_type(tree, parts[0]));
        return type_common(term_type(tree, parts[0]), term_type(tree, parts[1]));
    }
}

void uses_add(Uses *uses, const Term *term)
{
    Variable *variable = term->variable;

    if (variable && !uses->used[variable->index]) {
        uses->used[variable->index] = true;
        uses->in_order[uses->count++] = variable;
        for (size_t i = 0; i < MEMBERS; i++)
            uses->uses_doubles |= variable->types[i] == &type_double;
    }
    if (is_store(term))
        uses->written[term->parts[0]->variable->index] = true;
    if (term->kind == TERM_SWIZZLE)
        uses->written[variable->index] = true;
    if (term->kind == TERM_LOOP)
        uses->counted[variable->index] = true;
    if (term->kind == TERM_ID)
        uses->ids |= 1U << term->number;
    uses->uses_shuffles |= term->kind == TERM_COLLECTIVE && term->number == COLLECTIVE_SHUFFLE;
    uses->kinds |= 1U << term->kind;
    uses->uses_doubles |= term->type == &type_double;

    for (size_t i = 0; i < PARTS; i++) {
        for (const Term *part = term->parts[i]; part; part = part->next)
            uses_add(uses, part);
    }
}

Uses uses_of_list(const Term *first)
{
    Uses uses = {0};
    for (; first; first = first->next)
        uses_add(&uses, first);
    return uses;
}
