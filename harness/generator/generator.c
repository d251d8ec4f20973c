#include "generator/generator.h"

#include "core/random.h"
#include "generator/term.h"

/* Says who could go different ways at a statement: items, whole sub-groups, or none. */
static const char *divergence_of(const Term *term)
{
    const unsigned of_group = 1U << ID_SIZE | 1U << ID_GROUP | 1U << ID_LITERAL_SIZE;
    const unsigned of_sub_group = 1U << ID_SUB_GROUP | 1U << ID_LANES;
    Uses uses = {0};

    if (term->kind == TERM_IF || term->kind == TERM_LOOP || term->kind == TERM_SWITCH)
        uses_add(&uses, term->parts[0]);
    if (term->kind == TERM_LOOP)
        uses_add(&uses, term->parts[1]);
    for (unsigned i = 0; i < uses.count; i++) {
        if (uses.in_order[i]->space != SPACE_PARAMETER && !uses.in_order[i]->is_counter)
            return "item-";
    }
    if (uses.ids & ~(of_group | of_sub_group))
        return "item-";
    return uses.ids & of_sub_group ? "sub-group-" : "";
}

/* As in `loop(barrier item-if(return))`. Plain statements and repeats are left out. */
static char *describe_form(const Term *term)
{
    static const char *const words[] = {[TERM_BARRIER] = "barrier",
                                        [TERM_IF] = "if",
                                        [TERM_LOOP] = "loop",
                                        [TERM_SWITCH] = "switch",
                                        [TERM_CASE] = "case",
                                        [TERM_HELPER] = "helper",
                                        [TERM_BREAK] = "break",
                                        [TERM_RETURN] = "return",
                                        [TERM_CONTINUE] = "continue",
                                        [TERM_COLLECTIVE] = "collective",
                                        [TERM_SUB_GROUP_BARRIER] = "sub-group-barrier"};
    GString *form = g_string_new(NULL);

    for (; term; term = term->next) {
        if (!words[term->kind])
            continue;
        g_autoptr(GString) own = g_string_new(NULL);
        g_string_printf(own, " %s%s", divergence_of(term), words[term->kind]);
        for (size_t i = 0; i < PARTS; i++) {
            g_autofree char *inner = describe_form(term->parts[i]);
            if (*inner)
                g_string_append_printf(own, "(%s)", inner);
        }
        if (!g_str_has_suffix(form->str, own->str))
            g_string_append(form, own->str);
    }
    return g_strchug(g_string_free(form, FALSE));
}

static char *form_of(const Tree *tree, const Uses *uses)
{
    g_autofree char *flow = describe_form(tree->body);
    bool has_reals = uses->uses_doubles;
    bool has_members = false;

    for (unsigned i = 0; i < uses->count; i++) {
        const Variable *variable = uses->in_order[i];
        has_reals |= is_real(variable->types[0]);
        has_members |= variable->space == SPACE_PRIVATE && variable->aggregate != AS_SCALAR;
    }
    return g_strconcat(*flow ? flow : "straight-line code", has_reals ? ", with floats" : "",
                       has_members ? ", with aggregates" : "",
                       uses->kinds >> TERM_ATOMIC & 1 && !strchr(flow, '(') ? ", with atomics" : "",
                       tree->width && tree_items(tree) % tree->width ? ", with a short sub-group"
                                                                     : "",
                       tree->unoptimised ? ", unoptimised" : "", NULL);
}

static const Generated *describe(const Tree *tree, const Interpretation *run)
{
    Generated *program = ARENA_NEW(tree->arena, Generated, 1);
    const Uses uses = uses_of_list(tree->body);
    const char *names[MOST_VARIABLES];

    *program = (Generated){
        .source = arena_keep(tree->arena, tree_print(tree, &uses, names)),
        .kernel = "test",
        .options = tree->unoptimised ? "-cl-opt-disable" : "",
        .range = {.dims = tree->dims},
        .arguments = ARENA_NEW(tree->arena, GeneratedArgument, uses.count),
        .uses_doubles = uses.uses_doubles,
        .uses_shuffles = uses.uses_shuffles,
        .input_seed = tree->input_seed,
        .operations = run->operations,
        .form = arena_keep(tree->arena, form_of(tree, &uses)),
        .edits = tree_list_edits(tree),
    };
    for (size_t d = 0; d < 3; d++) {
        program->range.local[d] = tree->local[d];
        program->range.global[d] = tree->local[d] * tree->groups[d];
    }
    for (unsigned i = 0; i < uses.count; i++) {
        const Variable *variable = uses.in_order[i];
        unsigned index = variable->index;
        if (variable_is_kernel_argument(variable))
            program->arguments[program->argument_count++] =
                (GeneratedArgument){variable->is_argument ? GENERATED_LOCAL
                                    : variable->value     ? GENERATED_VALUE
                                                          : GENERATED_BUFFER,
                                    names[index],
                                    variable->types[0],
                                    variable->is_argument ? tree_items(tree) : run->counts[index],
                                    run->before[index],
                                    uses.written[index] ? run->after[index] : NULL};
    }
    return program;
}

const Generated *generator_make(Arena *arena, uint64_t seed, unsigned width, const char *edits)
{
    Interpretation run;
    Tree tree;
    uint64_t draft = 0;

    /* A few drafts overflow a float, leave a loop past its barrier, or store nothing. */
    do {
        tree = (Tree){.arena = arena, .width = width};
        tree_draw(&tree, random_at(seed, draft++));
    } while (!tree_interpret(&tree, &run));

    if (!tree_edit(&tree, edits) || (*edits && !tree_interpret(&tree, &run)))
        return NULL;
    return describe(&tree, &run);
}
