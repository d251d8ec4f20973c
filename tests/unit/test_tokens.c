#include "program/branches.h"
#include "program/uses.h"
#include "stage.h"

static void test_tokens__are_found_whatever_lies_between_them(G_GNUC_UNUSED void **state)
{
    static const char *const words[] = {"x",  "größe", "a$b", "0x1fUL",     "1.5e+3f", ".5", "<<=",
                                        "->", "-",     "/",   "\"/*\\\"\"", "'{'",     "##", "..."};
    static const char *const gaps[] = {
        " ", "\t", "\r\n", " \\\n", " \\ \r\n", " /**/", " /* ' \n */", " // \"\n", " // \\\n x\n"};
    for (uint64_t seed = 0; seed < 200; seed++) {
        g_autoptr(GString) source = g_string_new(NULL);
        for (uint64_t i = 0; i < 30; i++)
            g_string_append_printf(source, "%s%s",
                                   words[random_at(seed, 2 * i) % G_N_ELEMENTS(words)],
                                   gaps[random_at(seed, 2 * i + 1) % G_N_ELEMENTS(gaps)]);

        g_autoptr(Tokens) tokens = tokens_read(source->str);
        assert_int_equal(tokens->count, 30);
        for (int i = 0; i < tokens->count; i++) {
            const Token *token = token_at(tokens, i);
            assert_string_equal(token->text,
                                words[random_at(seed, 2 * (uint64_t)i) % G_N_ELEMENTS(words)]);
            assert_memory_equal(source->str + token->begin, token->text, strlen(token->text));
            assert_int_equal(token_from(tokens, token->end), i + 1);
        }
    }
}

static void test_tokens__any_bytes_give_tokens_within_the_source(G_GNUC_UNUSED void **state)
{
    static const char bytes[] = "\\\n\"'/*#(){}[]e+.1 ";
    for (uint64_t seed = 0; seed < 5000; seed++) {
        int length = (int)(seed % 12);
        g_autofree char *source = g_malloc0((size_t)length + 1);
        for (int i = 0; i < length; i++)
            source[i] = bytes[random_at(seed, (uint64_t)i) % strlen(bytes)];

        g_autoptr(Tokens) tokens = tokens_read(source);
        for (int i = 0; i < tokens->count; i++) {
            const Token *token = token_at(tokens, i);
            assert_in_range(token->end, token->begin + 1, length);
            assert_true(token->partner < 0 || token_at(tokens, token->partner)->partner == i);
        }
    }
}

static void test_tokens__a_directive_keeps_its_brackets_to_itself(G_GNUC_UNUSED void **state)
{
    g_autoptr(Tokens) tokens = tokens_read("{\n#define END \\\n}\n'}' }");
    assert_int_equal(token_at(tokens, 0)->partner, 6);
    assert_int_equal(token_at(tokens, 4)->partner, -1);
    assert_string_equal(token_directive(tokens, 1), "define");
    assert_int_equal(token_ending_line(tokens, 1), 4);
}

static void test_uses__only_names_count(G_GNUC_UNUSED void **state)
{
    assert_true(source_may_use("#define ADD(op) atomic_##op", USE_ATOMICS));
    assert_true(source_may_use("asm(\"atom.add\");", USE_ATOMICS));
    assert_false(source_may_use("int atoms; // atomic_inc", USE_ATOMICS));
    assert_true(source_may_use("while (atom_xchg(p, 1));", USE_POLLING));
    assert_false(source_may_use("atomic_inc(p);", USE_POLLING));
    assert_true(source_may_use("get_num_groups(0)", USE_GROUPS));
    assert_false(source_may_use("int locality = get_global_id(0);", USE_GROUPS));
    assert_true(source_may_use("get_num_sub_groups()", USE_SUB_GROUPS));
    assert_false(source_may_use("work_group_scan_inclusive_add(1)", USE_SUB_GROUPS));
    assert_true(source_may_use("atomic_xchg(a, 1)", USE_EXCHANGES));
    assert_false(source_may_use("printf(\"atomic_xchg\")", USE_EXCHANGES));
}

static void test_branches__what_stays_keeps_its_place(G_GNUC_UNUSED void **state)
{
    const char *source = "a\n#if X\nb\n#else\nc\n#endif\nd";
    g_autofree char *probe = branches_probe(source);
    g_autofree char *settled = branches_settle(source, strstr(probe, "#else"));

    assert_string_equal(settled, "a\n     \n \n     \nc\n      \nd");
    assert_null(branches_probe("#define X\n// #if X"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tokens__are_found_whatever_lies_between_them),
        cmocka_unit_test(test_tokens__any_bytes_give_tokens_within_the_source),
        cmocka_unit_test(test_tokens__a_directive_keeps_its_brackets_to_itself),
        cmocka_unit_test(test_uses__only_names_count),
        cmocka_unit_test(test_branches__what_stays_keeps_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
