/* The model of a program, held against clang's own answers. */
#include "program/edits.h"
#include "program/tree.h"
#include "stage.h"

static Tree *read_program(const char *source, ReadFlags flags)
{
    g_auto(SourceLanguage) language = language_of_options("-cl-std=CL2.0 -DSIDE=4");
    g_autoptr(GError) error = NULL;
    Tree *tree = tree_read(source, &language, flags, &error);
    if (!tree)
        fail_msg("%s", error->message);
    return tree;
}

/* Each annotation has an expression, and clang's value for it. Returns how many there are. */
static unsigned check_annotations(const Tree *tree, const Ast *node)
{
    unsigned count = 0;
    if (node->kind == AST_ANNOTATION) {
        const Ast *argument = node->children[0];
        int64_t value = 0;
        assert_true(argument->kind == AST_CONSTANT && argument->has_value);
        if (!ast_evaluate(argument->children[0], &value) || value != argument->value)
            fail_msg("%s is not worked out as clang does", tree_text(tree, argument));
        count++;
    }
    for (size_t i = 0; i < node->count; i++)
        count += check_annotations(tree, node->children[i]);
    return count;
}

static void append_record(GString *text, uint64_t *counter, unsigned number)
{
    static const char *const types[] = {
        "char",         "ushort",     "float3",
        "long",         "uchar16",    "bool",
        "global int *", "enum shade", "struct { char a; double b; }",
        "atomic_int"};
    static const char *const shapes[] = {"", "", "[3]", "[2][5]", " __attribute__((aligned(32)))"};
    static const char *const attributes[] = {"", "", "__attribute__((packed))",
                                             "__attribute__((aligned(8 * 8)))"};
    bool is_packed = draw(counter, 4) == 0;

    g_string_append_printf(text, "%s\ntypedef %s {", is_packed ? "#pragma pack(push, 2)" : "",
                           draw(counter, 4) ? "struct" : "union");
    for (unsigned i = 0, count = 1 + (unsigned)draw(counter, 4); i < count; i++) {
        if (number && draw(counter, 4) == 0)
            g_string_append_printf(text, " T%u", (unsigned)draw(counter, number));
        else
            g_string_append_printf(text, " %s", PICK(counter, types));
        g_string_append_printf(text, " m%u%s;", i, PICK(counter, shapes));
    }
    g_string_append_printf(text, " } %s T%u;\n%s\n", PICK(counter, attributes), number,
                           is_packed ? "#pragma pack(pop)" : "");
}

static void test_program__random_structs_have_clangs_sizes(G_GNUC_UNUSED void **state)
{
    const unsigned count = 100;
    g_autoptr(GString) text = g_string_new("enum shade { DARK };\n");
    uint64_t counter = 0;

    for (unsigned i = 0; i < count; i++) {
        append_record(text, &counter, i);
        g_string_append_printf(text,
                               "void f%u(void) __attribute__((annotate(\"\", sizeof(T%u) * 1000 + "
                               "__alignof(T%u))));\n",
                               i, i, i);
    }
    g_autoptr(Tree) tree = read_program(text->str, 0);
    assert_int_equal(check_annotations(tree, tree->root), count);
}

static void append_expression(GString *text, uint64_t *counter, unsigned depth)
{
    static const char *const leaves[] = {"3",     "7u",           "'a'",  "true",
                                         "LATER", "4000000000UL", "five", "vec_step(int3)"};
    static const char *const prefixes[] = {"",       "",         "~",       "!",
                                           "(char)", "(ushort)", "(ulong)", "-(uint)"};
    static const char *const signs[] = {"+ 1u +", "- 1u -", "* 1u *", "&",      "|",
                                        "^",      "<",      ">=",     "==",     "&&",
                                        "||",     "/ 3 ^",  "% 5 |",  ">> 3 |", "? 2 :"};

    g_string_append_printf(text, "%s(", PICK(counter, prefixes));
    if (depth) {
        append_expression(text, counter, depth - 1);
        g_string_append_printf(text, " %s ", PICK(counter, signs));
        append_expression(text, counter, depth - 1);
    } else {
        g_string_append(text, PICK(counter, leaves));
    }
    g_string_append_c(text, ')');
}

static void test_program__random_constants_have_clangs_values(G_GNUC_UNUSED void **state)
{
    const unsigned count = 200;
    g_autoptr(GString) text =
        g_string_new("enum { FIRST = -9, LATER };\nvoid f(void) { const int five = 5;\n");
    uint64_t counter = 0;

    for (unsigned i = 0; i < count; i++) {
        g_string_append(text, "{ int v __attribute__((annotate(\"\", (long)");
        append_expression(text, &counter, 2);
        g_string_append(text, "))); }\n");
    }
    g_string_append(text, "}");
    g_autoptr(Tree) tree = read_program(text->str, 0);
    assert_int_equal(check_annotations(tree, tree->root), count);
}

static void test_program__a_kernel_has_its_signature_and_place(G_GNUC_UNUSED void **state)
{
    static const char source[] = "typedef float2 pair;\n#line 40 \"k.cl\"\nvoid helper(void) {}\n"
                                 "  __attribute__((reqd_work_group_size(2 * SIDE, SIDE, 1))) "
                                 "__attribute__((intel_reqd_sub_group_size(16)))\n"
                                 "  kernel void k(global const pair *in, local int (*rows)[SIDE], "
                                 "write_only image2d_t out) {}\n";

    for (ReadFlags flags = 0; flags <= READ_AS_WRITTEN; flags++) {
        g_autoptr(Tree) tree = read_program(source, flags);
        assert_int_equal(tree->kernels->len, 1);
        const Signature *kernel = tree->kernels->pdata[0];
        const Ast **parameters = kernel->definition->children;
        const CType *pair = parameters[0]->type->element;
        const CType *row = parameters[1]->type->element;
        SourcePlace place = tree_place(tree, kernel->definition->name_at);

        assert_int_equal(kernel->parameter_count, 3);
        assert_memory_equal(kernel->required_size, ((uint64_t[]){8, 4, 1}),
                            sizeof kernel->required_size);
        assert_int_equal(kernel->required_sub_group_size, 16);
        assert_string_equal(pair->name, "pair");
        assert_true(pair->number == &type_float && pair->lanes == 2);
        assert_true(pair->space == SPACE_GLOBAL && pair->is_const);
        assert_true(row->space == SPACE_LOCAL && ctype_size(row) == 16);
        assert_true(parameters[2]->type->kind == CTYPE_IMAGE);
        assert_string_equal(place.file, "k.cl");
        assert_true(place.line == 42);
    }
}

static void
test_program__an_error_names_the_users_line_unless_it_is_forgiven(G_GNUC_UNUSED void **state)
{
    static const char source[] = "#line 7 \"k.cl\"\n\nkernel void k(int n) { n = missing; }\n";
    g_auto(SourceLanguage) language = language_of_options("");
    g_autoptr(GError) error = NULL;

    assert_null(tree_read(source, &language, 0, &error));
    assert_non_null(strstr(error->message, "k.cl:8: use of undeclared identifier 'missing'"));
    g_autoptr(Tree) tree = read_program(source, READ_FORGIVING);
    assert_true(tree->errors && tree_function(tree, "k"));
}

static void test_program__edits_apply_by_place_and_then_by_age(G_GNUC_UNUSED void **state)
{
    g_autoptr(TextEdits) edits = text_edits_new("a = b + c;");

    text_edits_replace(edits, 8, 9, "d");
    text_edits_replace(edits, 4, 4, "f(");
    text_edits_replace(edits, 9, 9, "))");
    text_edits_replace(edits, 4, 4, "g(");
    g_autofree char *text = text_edits_print(edits, 0, 10);
    assert_string_equal(text, "a = f(g(b + d));");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_program__random_structs_have_clangs_sizes),
        cmocka_unit_test(test_program__random_constants_have_clangs_values),
        cmocka_unit_test(test_program__a_kernel_has_its_signature_and_place),
        cmocka_unit_test(test_program__an_error_names_the_users_line_unless_it_is_forgiven),
        cmocka_unit_test(test_program__edits_apply_by_place_and_then_by_age),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
