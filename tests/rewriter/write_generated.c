/* Usage: write_generated SEED
 * Writes the generated program of this seed into the current folder, as whole.cl, with a file for
 * each of its buffers. racy.cl is the same less a barrier, if the interpreter misses one. Prints
 * the launch as JSON. */
#include "core/random.h"
#include "generator/generator.h"
#include "generator/term.h"
#include "support/json.h"

/* The tree from which generator_make() starts. */
static Tree draw(Arena *arena, uint64_t seed)
{
    Interpretation run;
    for (uint64_t draft = 0;; draft++) {
        Tree tree = {.arena = arena};
        tree_draw(&tree, random_at(seed, draft));
        if (tree_interpret(&tree, &run))
            return tree;
    }
}

/* Takes out the first barrier that the program needs. The interpreter runs the items in step, so no
 * value changes with that, and a program that it now refuses has a race. */
static bool remove_needed_barrier(const Tree *tree, Term **link)
{
    Interpretation run;

    for (; *link; link = &(*link)->next) {
        Term *term = *link;
        if (term->kind == TERM_BARRIER) {
            *link = term->next;
            if (!tree_interpret(tree, &run))
                return true;
            *link = term;
        }
        for (size_t i = 0; i < PARTS; i++) {
            if (remove_needed_barrier(tree, &term->parts[i]))
                return true;
        }
    }
    return false;
}

static json_t *describe_argument(const GeneratedArgument *argument)
{
    static const char *const kinds[] = {
        [GENERATED_BUFFER] = "buffer", [GENERATED_LOCAL] = "local", [GENERATED_VALUE] = "value"};

    if (argument->kind != GENERATED_LOCAL)
        g_file_set_contents(argument->name, argument->before,
                            (gssize)(argument->count * argument->type->size), NULL);
    return json_pack("{sssssssI}", "kind", kinds[argument->kind], "name", argument->name, "type",
                     argument->type->name, "count", (json_int_t)argument->count);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    uint64_t seed = g_ascii_strtoull(argv[1], NULL, 10);
    Arena arena;
    arena_init(&arena);

    const Generated *program = generator_make(&arena, seed, 0, "");
    g_file_set_contents("whole.cl", program->source, -1, NULL);

    Tree tree = draw(&arena, seed);
    if (remove_needed_barrier(&tree, &tree.body)) {
        const Uses uses = uses_of_list(tree.body);
        const char *names[MOST_VARIABLES];
        g_autofree char *source = tree_print(&tree, &uses, names);
        g_file_set_contents("racy.cl", source, -1, NULL);
    }

    g_autoptr(json_t) launch =
        json_pack("{sss[]s[]s[]}", "kernel", program->kernel, "global", "local", "args");
    for (size_t d = 0; d < program->range.dims; d++) {
        json_array_append_new(json_object_get(launch, "global"),
                              json_integer((json_int_t)program->range.global[d]));
        json_array_append_new(json_object_get(launch, "local"),
                              json_integer((json_int_t)program->range.local[d]));
    }
    for (size_t i = 0; i < program->argument_count; i++)
        json_array_append_new(json_object_get(launch, "args"),
                              describe_argument(&program->arguments[i]));
    json_dumpf(launch, stdout, 0);
    arena_clear(&arena);
    return 0;
}
