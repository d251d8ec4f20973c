#include "stage.h"

#include "support/records.h"

static bool is_fact(const FactField *field, const char *name)
{
    while (field->name && !g_str_equal(field->name, name))
        field++;
    return field->name;
}

static void test_rules__each_has_its_own_id_and_names_only_facts(G_GNUC_UNUSED void **state)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);

    for (Rule rule = RULE_NONE + 1; rule < RULE_COUNT; rule++) {
        assert_non_null(rule_table[rule].id);
        assert_true(g_hash_table_add(ids, (void *)rule_table[rule].id));
        for (const char *at = rule_table[rule].wording; (at = strchr(at, '{'));) {
            at++;
            g_autofree char *name = g_strndup(at, strcspn(at, ":}"));
            assert_true(is_fact(fact_texts, name) || is_fact(fact_numbers, name));
        }
    }
}

static void test_rules__a_finding_comes_back_from_its_record(G_GNUC_UNUSED void **state)
{
    for (Rule rule = RULE_NONE + 1; rule < RULE_COUNT; rule++) {
        g_auto(Outcome) sent = {0};
        g_auto(Outcome) received = {0};
        g_autoptr(json_t) record = json_object();

        outcome_add(&sent, rule, (Facts){.object = "a[{size}]", .offset = -3});
        outcome_to_json(&sent, record);
        outcome_from_json(record, &received);
        assert_int_equal(received.findings->rule, rule);
        assert_int_equal(received.findings->kind, rule_table[rule].kind);
        assert_int_equal(received.findings->facts.offset, -3);
        assert_string_equal(received.findings->facts.object, "a[{size}]");
        assert_null(received.findings->facts.kernel);
        assert_string_equal(received.findings->message, sent.findings->message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_rules__each_has_its_own_id_and_names_only_facts),
        cmocka_unit_test(test_rules__a_finding_comes_back_from_its_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
