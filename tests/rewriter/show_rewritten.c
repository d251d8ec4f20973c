/* Usage: show_rewritten FILE OPTIONS
 * Prints what the rewriter makes of a program: its text, and then what the engine is told. */
#include "engines/rewriter/rewrite.h"

#include <inttypes.h>
#include <stdio.h>

static void print_kernel(const CheckedKernel *kernel)
{
    printf("// kernel %s: needs_local %d, doubt %d, poll %d, synchronization %u\n", kernel->name,
           kernel->needs_local, kernel->doubt, kernel->poll, kernel->synchronization);
    if (kernel->obstacle)
        printf("//   obstacle: %s\n", kernel->obstacle);
    for (guint i = 0; i < kernel->slots->len; i++) {
        const Slot *slot = &g_array_index(kernel->slots, Slot, i);
        printf("//   %s%s %s: parameter %d, %" PRIu64 " bytes in elements of %u\n",
               slot->is_const ? "const " : "", space_keywords[slot->space], slot->declaration->name,
               slot->parameter, slot->bytes, slot->element_size);
    }
}

static void print_rewritten(const Rewritten *rewritten)
{
    printf("%s", rewritten->text);
    printf("// sub-group barriers %d, async copies %d, generic pointers %d, searched %u\n// sites:",
           rewritten->has_sub_group_barriers, rewritten->has_async_copies,
           rewritten->has_generic_pointers, rewritten->searched);
    for (guint i = 0; i < rewritten->sites->len; i++) {
        const Site *site = &g_array_index(rewritten->sites, Site, i);
        printf(" %" PRId64 ":%s", tree_place(rewritten->tree, site->at).line,
               site->doubt  ? "?"
               : site->name ? site->name
                            : "");
    }
    printf("\n");
    for (guint i = 0; i < rewritten->kernels->len; i++)
        print_kernel(rewritten->kernels->pdata[i]);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *source = NULL;

    if (argc != 3 || !g_file_get_contents(argv[1], &source, NULL, NULL))
        return 2;
    g_auto(SourceLanguage) language = language_of_options(argv[2]);
    language.is_of_device = true;
    Tree *tree = tree_read(source, &language, 0, &error);
    if (!tree) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    Rewritten *rewritten = rewrite(tree);
    print_rewritten(rewritten);
    rewritten_free(rewritten);
    return 0;
}
