#include "stage.h"

#include "engines/oclgrind/log.h"

#define ACCESS(label, item, group, line)                                                           \
    "\t" label " Global(9,0,0) Local(" item ",0,0) Group(" group ",0,0)\n"                         \
    "\t  store i32 %0, i32 addrspace(3)* %p\n"                                                     \
    "\tAt line " line " (column 8) of my dir/k.cl:\n\t  At line 99 (column 1) of quoted:\n\t\n"
#define RACE(first, second, group)                                                                 \
    "Read-write data race at local memory address 0x1000000000004\n\tKernel: k\n\t\n" ACCESS(      \
        "First entity: ", "1", "0", first) ACCESS("Second entity:", "0", group, second) "\n"

static void test_log__a_race_has_both_lines_once_per_site(G_GNUC_UNUSED void **state)
{
    g_auto(Outcome) outcome = {0};
    g_autoptr(Files) files = files_new();
    files_put(files, "my dir/k.cl", "one\n  two\r\nthree", 16);

    LogSummary summary =
        log_read(RACE("2", "3", "0") RACE("3", "2", "0") RACE("1", "1", "4"), files, &outcome);
    const Place *race = &outcome.findings->places[0];
    const Place *other = &outcome.findings->places[1];

    assert_int_equal(summary.messages, 3);
    assert_int_equal(outcome.finding_count, 2);
    assert_string_equal(race->file, "my dir/k.cl");
    assert_string_equal(race->source, "two");
    assert_string_equal(race->who, "item (1,0,0) of group (0,0,0)");
    assert_int_equal(other->line, 3);
    assert_string_equal(other->who, "item (0,0,0) of group (0,0,0)");
    assert_non_null(strstr(outcome.findings->message, "CLK_LOCAL_MEM_FENCE"));
    assert_non_null(strstr(outcome.findings[1].message, "two groups"));
}

static void test_log__what_cannot_be_judged_is_an_error(G_GNUC_UNUSED void **state)
{
    static const char *const logs[] = {
        "\nOCLGRIND FATAL ERROR (a.cpp:1)\nUnsupported instruction: freeze\n\tKernel: k\n",
        "\nOclgrind: 1000 errors generated - suppressing further errors\n",
        "A message from a later version\n\tKernel: k\n",
        "\tKernel: a message that lost its head\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_auto(Outcome) outcome = {0};
        assert_int_equal(log_read(logs[i], NULL, &outcome).aborted, i == 0);
        assert_int_equal(outcome.gap, GAP_ERROR);
        assert_true(i > 0 || strstr(outcome.reason, "freeze"));
    }
}

static void test_log__no_part_of_a_message_is_a_pass(G_GNUC_UNUSED void **state)
{
    const char *log = RACE("2", "3", "0");
    for (size_t length = 0; length <= strlen(log); length++) {
        g_autofree char *part = g_strndup(log, length);
        g_auto(Outcome) outcome = {0};
        log_read(part, NULL, &outcome);
        assert_int_equal(!outcome.gap && !outcome.finding_count, length == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_log__a_race_has_both_lines_once_per_site),
        cmocka_unit_test(test_log__what_cannot_be_judged_is_an_error),
        cmocka_unit_test(test_log__no_part_of_a_message_is_a_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
