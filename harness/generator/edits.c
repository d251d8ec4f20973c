/* The steps by which a program shrinks. An edit is a letter and a number. The interpreter says
 * whether what is left is still a valid program. */
#include "generator/term.h"

/* These name a term by its place in a walk through the program as it was drawn. */
enum {
    DELETE = 'x',
    TAKE_PART = 'a', /* and the next three letters: one of its parts takes its place */
    MAKE_ONE = 'o',
    SIMPLIFY = 's', /* a compound assignment becomes plain, and a barrier has a local fence */
};

/* These change the whole program. */
enum {
    GROUP_SIZE = 'w', /* makes the launch a row of groups of this size */
    ONE_GROUP = 'g',
    PLAIN_STYLE = 'p', /* takes a bit for each choice of style that goes back to the plainest */
    MAKE_INT = 't',    /* takes a variable's index */
};

enum {
    STYLE_UNOPTIMISED = 1,
    STYLE_ATTRIBUTES = 2,
    STYLE_IDS = 4,
    STYLE_INPUT = 8,
    STYLE_LOCAL_ARGUMENTS = 16,
};

/* ---- Applying ---- */

/* The pointer that leads to the term. */
static Term **find(Term **link, unsigned serial)
{
    for (; *link; link = &(*link)->next) {
        if ((*link)->serial == serial)
            return link;
        for (size_t i = 0; i < PARTS; i++) {
            Term **found = find(&(*link)->parts[i], serial);
            if (found)
                return found;
        }
    }
    return NULL;
}

static bool can_take_part(const Tree *tree, const Term *term, size_t i)
{
    const Term *part = term->parts[i];
    if (!part || term->kind == TERM_PLACE || term->kind == TERM_SWITCH || term->kind == TERM_CASE)
        return false;
    if (is_statement(term))
        return is_statement(part);
    return !is_real(term_type(tree, part)) || is_real(term_type(tree, term));
}

static void take_part(Tree *tree, Term **link, Term *part)
{
    Term *term = *link;
    Term *last = part;

    while (last->next)
        last = last->next;
    last->next = term->next;
    *link = part;
    if (term->kind == TERM_LOOP) {
        Term *counter = term_new(tree, (Term){TERM_PLACE, .variable = term->variable});
        term->variable->is_counter = false;
        *term =
            (Term){TERM_ASSIGNMENT, term->serial, .parts = {counter, term->parts[0]}, .next = part};
        *link = term;
    }
}

static bool edit_term(Tree *tree, char letter, unsigned serial)
{
    Term **link = find(&tree->body, serial);
    Term *term = link ? *link : NULL;
    size_t part = (size_t)(letter - TAKE_PART);

    if (term && letter == DELETE && is_statement(term))
        *link = term->next;
    else if (term && letter == MAKE_ONE && !is_statement(term))
        *term = (Term){TERM_NUMBER, serial, .number = 1};
    else if (term && letter == SIMPLIFY && term->kind == TERM_ASSIGNMENT)
        term->op = ASSIGN;
    else if (term && letter == SIMPLIFY && term->kind == TERM_BARRIER)
        term->number = 1U << SPACE_LOCAL;
    else if (term && part < PARTS && can_take_part(tree, term, part))
        take_part(tree, link, term->parts[part]);
    else
        return false;
    return true;
}

static void make_plain(Tree *tree, unsigned styles)
{
    tree->unoptimised &= !(styles & STYLE_UNOPTIMISED);
    tree->restricted &= !(styles & STYLE_ATTRIBUTES);
    tree->requires_size &= !(styles & STYLE_ATTRIBUTES);
    tree->inline_ids &= !(styles & STYLE_IDS);
    tree->id_type = styles & STYLE_IDS ? &type_int : tree->id_type;
    tree->input_seed = styles & STYLE_INPUT ? 0 : tree->input_seed;
    for (unsigned i = 0; i < tree->variable_count; i++)
        tree->variables[i]->is_argument &= !(styles & STYLE_LOCAL_ARGUMENTS);
}

static bool apply(Tree *tree, char letter, unsigned number)
{
    if (letter == GROUP_SIZE && number >= 1 && number < tree_items(tree) + (tree->dims > 1)) {
        tree->groups[0] = tree_groups(tree);
        tree->local[0] = number;
        tree->local[1] = tree->local[2] = tree->groups[1] = tree->groups[2] = tree->dims = 1;
    } else if (letter == ONE_GROUP) {
        tree->groups[0] = tree->groups[1] = tree->groups[2] = 1;
    } else if (letter == PLAIN_STYLE) {
        make_plain(tree, number);
    } else if (letter == MAKE_INT && number < tree->variable_count) {
        for (size_t i = 0; i < MEMBERS; i++)
            tree->variables[number]->types[i] = &type_int;
    } else {
        return edit_term(tree, letter, number);
    }
    return true;
}

/* Whether it would compile: each jump has a target, and each store a place. */
static bool is_well_formed(const Term *term, bool can_break, bool can_continue)
{
    for (; term; term = term->next) {
        bool loops = term->kind == TERM_LOOP;
        bool passes = term->kind != TERM_HELPER;
        if ((term->kind == TERM_BREAK && !can_break) ||
            (term->kind == TERM_CONTINUE && !can_continue) ||
            (is_store(term) && term->parts[0]->kind != TERM_PLACE))
            return false;
        for (size_t i = 0; i < PARTS; i++) {
            if (!is_well_formed(term->parts[i],
                                loops || term->kind == TERM_SWITCH || (passes && can_break),
                                loops || (passes && can_continue)))
                return false;
        }
    }
    return true;
}

static void renumber(Tree *tree, Term *term)
{
    for (; term; term = term->next) {
        term->serial = ++tree->terms;
        for (size_t i = 0; i < PARTS; i++)
            renumber(tree, term->parts[i]);
    }
}

bool tree_edit(Tree *tree, const char *edits)
{
    tree->terms = 0;
    renumber(tree, tree->body);
    while (*edits) {
        char *end = NULL;
        char letter = *edits++;
        if (!g_ascii_isdigit(*edits) ||
            !apply(tree, letter, (unsigned)g_ascii_strtoull(edits, &end, 10)))
            return false;
        edits = end;
    }
    return is_well_formed(tree->body, false, false);
}

/* ---- Listing ---- */

typedef struct {
    const Tree *tree;
    GPtrArray *edits;
} Listing;

static void offer(const Listing *listing, int letter, size_t number)
{
    g_ptr_array_add(listing->edits,
                    arena_keep(listing->tree->arena, g_strdup_printf("%c%zu", letter, number)));
}

/* Later statements go first, since they may be all that needs the earlier ones. */
static void offer_statements(const Listing *listing, const Term *term, bool deleting)
{
    if (!term || !is_statement(term))
        return;
    offer_statements(listing, term->next, deleting);
    if (deleting)
        offer(listing, DELETE, term->serial);
    for (size_t i = 0; i < PARTS; i++) {
        if (!deleting && can_take_part(listing->tree, term, i))
            offer(listing, TAKE_PART + (int)i, term->serial);
        offer_statements(listing, term->parts[i], deleting);
    }
}

static void offer_expressions(const Listing *listing, const Term *term)
{
    for (; term; term = term->next) {
        bool is_compound = !is_statement(term) && term->kind >= TERM_OPERATION;
        for (size_t i = 0; is_compound && i < PARTS; i++) {
            if (can_take_part(listing->tree, term, i) && term->parts[i]->kind != TERM_NUMBER)
                offer(listing, TAKE_PART + (int)i, term->serial);
        }
        if (is_compound || (term->kind == TERM_PLACE && term->variable->space != SPACE_PARAMETER))
            offer(listing, MAKE_ONE, term->serial);
        if ((term->kind == TERM_ASSIGNMENT && term->op != ASSIGN) ||
            (term->kind == TERM_BARRIER && term->number != 1U << SPACE_LOCAL))
            offer(listing, SIMPLIFY, term->serial);
        for (size_t i = 0; i < PARTS; i++)
            offer_expressions(listing, term->parts[i]);
    }
}

static void offer_styles(const Listing *listing)
{
    const Tree *tree = listing->tree;
    const Uses uses = uses_of_list(tree->body);
    unsigned styles = (tree->unoptimised ? STYLE_UNOPTIMISED : 0) |
                      (tree->restricted || tree->requires_size ? STYLE_ATTRIBUTES : 0) |
                      (tree->inline_ids || tree->id_type != &type_int ? STYLE_IDS : 0) |
                      (tree->input_seed ? STYLE_INPUT : 0);

    for (unsigned i = 0; i < uses.count; i++) {
        const Type *type = uses.in_order[i]->types[0];
        styles |= uses.in_order[i]->is_argument ? STYLE_LOCAL_ARGUMENTS : 0;
        if (type != &type_int && type != &type_uint)
            offer(listing, MAKE_INT, uses.in_order[i]->index);
    }
    for (unsigned style = 1; style <= styles; style *= 2) {
        if (styles & style)
            offer(listing, PLAIN_STYLE, style);
    }
}

const char **tree_list_edits(const Tree *tree)
{
    static const size_t sizes[] = {4, 2, 8, 16, 32, 64};
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    const Listing listing = {tree, edits};

    if (tree_groups(tree) > 1)
        offer(&listing, ONE_GROUP, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        /* A short sub-group could bring in another bug. */
        if (tree->width && sizes[i] % tree->width)
            continue;
        if (sizes[i] < tree_items(tree) && (i != 1 || tree_items(tree) <= 4))
            offer(&listing, GROUP_SIZE, sizes[i]);
    }
    if (tree->dims > 1)
        offer(&listing, GROUP_SIZE, tree_items(tree));
    offer_statements(&listing, tree->body, true);
    offer_statements(&listing, tree->body, false);
    offer_styles(&listing);
    offer_expressions(&listing, tree->body);

    const char **list = ARENA_NEW(tree->arena, const char *, edits->len + 1);
    return memcpy(list, edits->pdata, edits->len * sizeof *list);
}
