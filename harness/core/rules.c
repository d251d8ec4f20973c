#include "core/rules.h"

#include "core/text.h"

#include <string.h>

const char *const kind_names[KIND_COUNT] = {
    "mismatch",      "unstable",    "out-of-bounds", "data-race", "barrier-divergence",
    "uninitialized", "build-error", "api-error",     "crash",     "timeout"};

Kind kind_at_root(unsigned kinds, Kind preferred)
{
    static const Kind causes_first[] = {KIND_BUILD_ERROR, KIND_BARRIER_DIVERGENCE,
                                        KIND_OUT_OF_BOUNDS, KIND_DATA_RACE, KIND_UNINITIALIZED};

    if (kinds & KIND_BIT(preferred))
        return preferred;
    for (size_t i = 0; i < sizeof causes_first / sizeof *causes_first; i++) {
        if (kinds & KIND_BIT(causes_first[i]))
            return causes_first[i];
    }
    return (Kind)__builtin_ctz(kinds | KIND_BIT(KIND_COUNT - 1));
}

#define WRONG_ELEMENTS "'{object}' {what}: {count} of {total} elements {count:is|are} wrong"
#define RACE "{access} race[ on {object}] in {space} memory in {kernel}: "

const RuleInfo rule_table[RULE_COUNT] = {
    [RULE_WRONG_ELEMENTS] = {"wrong-elements", KIND_MISMATCH, WRONG_ELEMENTS},
    [RULE_WRONG_FOLD] = {"wrong-fold", KIND_MISMATCH, "'{object}' does not fold to the {what}"},
    [RULE_REORDERED_TIES] = {"reordered-ties", KIND_UNSTABLE, WRONG_ELEMENTS},
    [RULE_CHANGED_GAP] = {"changed-gap", KIND_OUT_OF_BOUNDS, WRONG_ELEMENTS},
    [RULE_CHANGED_GUARD] =
        {"changed-guard", KIND_OUT_OF_BOUNDS,
         "'{object}' has {total} elements, and {count} outside it {count:was|were} written"},
    [RULE_SCRATCH_OVERRUN] =
        {"scratch-overrun", KIND_OUT_OF_BOUNDS,
         "libclvet changed {count} bytes {what} a scratch buffer of {total} bytes"},
    [RULE_OVERRUN] = {"overrun", KIND_OUT_OF_BOUNDS,
                      "{access} of {size} bytes at {object} in {kernel}, which is byte {offset} of "
                      "an array of {total} bytes in {space} memory"},
    [RULE_BAD_INDEX] =
        {"bad-index", KIND_OUT_OF_BOUNDS,
         "index {offset} is outside {object}, which has {total} elements, in {kernel}"},
    [RULE_WILD_POINTER] =
        {"wild-pointer", KIND_OUT_OF_BOUNDS,
         "{access} through {object} in {kernel}, which is null or points into no buffer or array"},
    [RULE_MISALIGNED_ACCESS] = {"misaligned-access", KIND_OUT_OF_BOUNDS,
                                "misaligned {access} of {object} in {kernel}: its type needs an "
                                "address that is a multiple of {size}"},
    [RULE_FORBIDDEN_ACCESS] = {"forbidden-access", KIND_OUT_OF_BOUNDS,
                               "{kernel} {access} {object}, but that buffer is {what}"},
    [RULE_MISSING_LOCAL_BARRIER] = {"missing-local-barrier", KIND_DATA_RACE,
                                    RACE
                                    "no barrier(CLK_LOCAL_MEM_FENCE) orders these two accesses"},
    [RULE_MISSING_GLOBAL_BARRIER] = {"missing-global-barrier", KIND_DATA_RACE,
                                     RACE
                                     "no barrier(CLK_GLOBAL_MEM_FENCE) orders these two accesses"},
    [RULE_RACE_BETWEEN_GROUPS] =
        {"race-between-groups", KIND_DATA_RACE,
         RACE "two groups touch one address, and nothing orders groups within a launch"},
    [RULE_MISSING_HAND_OFF] =
        {"missing-hand-off", KIND_DATA_RACE,
         RACE "two groups touch one address, and no fence with an atomic after it hands it over"},
    [RULE_DIVERGENT_BARRIER] =
        {"divergent-barrier", KIND_BARRIER_DIVERGENCE,
         "only some work-items of a group reach this barrier in {kernel}, as they differ over the "
         "condition at the second place; every work-item of a group must reach the same one"},
    [RULE_DIVERGENT_ARGUMENTS] = {"divergent-arguments", KIND_BARRIER_DIVERGENCE,
                                  "work-items of a group give this call different arguments in "
                                  "{kernel}; all must give the same"},
    [RULE_UNWAITED_COPY] =
        {"unwaited-copy", KIND_BARRIER_DIVERGENCE,
         "a work-item of {kernel} ends without waiting for this copy; call wait_group_events"},
    [RULE_UNWRITTEN_READ] = {"unwritten-read", KIND_UNINITIALIZED,
                             "{object} is read in {kernel} before anything has written it, and its "
                             "value changes the results"},
    [RULE_FAILED_BUILD] = {"failed-build", KIND_BUILD_ERROR, "the program does not build: {what}"},
    [RULE_FAILED_CALL] = {"failed-call", KIND_API_ERROR, "{account} failed with {what} ({code})"},
    [RULE_FAILED_LIBRARY_CALL] = {"failed-library-call", KIND_API_ERROR, "libclvet: {account}"},
    [RULE_UNKNOWN_EVENT] = {"unknown-event", KIND_API_ERROR,
                            "{kernel} waits for an event that no copy gave"},
    [RULE_IMAGE_ACCESS] =
        {"image-access", KIND_API_ERROR,
         "'{account}' of {kernel} is {access}, but the image '{object}' is {what}"},
    [RULE_CRASH] = {"crash", KIND_CRASH, "the worker {account}"},
    [RULE_CRASH_IN_USED_WORKER] =
        {"crash-in-used-worker", KIND_CRASH,
         "the worker {account} (but not in a new worker, so an earlier case may be to blame)"},
    [RULE_TIMEOUT] = {"timeout", KIND_TIMEOUT, "{account}"},
};

const FactField fact_texts[] = {
    {"kernel", offsetof(Facts, kernel)},       {"object", offsetof(Facts, object)},
    {"space", offsetof(Facts, space)},         {"access", offsetof(Facts, access)},
    {"what", offsetof(Facts, what)},           {"account", offsetof(Facts, account)},
    {"condition", offsetof(Facts, condition)}, {NULL, 0},
};

const FactField fact_numbers[] = {
    {"code", offsetof(Facts, code)},   {"offset", offsetof(Facts, offset)},
    {"size", offsetof(Facts, size)},   {"count", offsetof(Facts, count)},
    {"total", offsetof(Facts, total)}, {NULL, 0},
};

/* The field that is named at `name`, or the end of the list. */
static const FactField *fact_field(const FactField *field, const char *name)
{
    size_t length = strcspn(name, ":}");
    while (field->name && (strncmp(field->name, name, length) != 0 || field->name[length]))
        field++;
    return field;
}

static void append_fact(char **message, const char *name, Facts *facts)
{
    const FactField *text = fact_field(fact_texts, name);
    const FactField *number = fact_field(fact_numbers, name);
    const char *words = name + strcspn(name, ":}");

    if (text->name) {
        text_append(message, "%s", FACT_TEXT(facts, text) ? FACT_TEXT(facts, text) : "?");
    } else if (*words == ':') {
        const char *word = FACT_NUMBER(facts, number) == 1 ? words + 1 : strchr(words, '|') + 1;
        text_append(message, "%.*s", (int)strcspn(word, "|}"), word);
    } else {
        text_append(message, "%lld", (long long)FACT_NUMBER(facts, number));
    }
}

char *rule_word(Rule rule, Facts facts)
{
    char *message = NULL;

    for (const char *at = rule_table[rule].wording; *at; at++) {
        if (*at == '{') {
            append_fact(&message, at + 1, &facts);
            at = strchr(at, '}');
        } else if (*at == '[') {
            if (!FACT_TEXT(&facts, fact_field(fact_texts, strchr(at, '{') + 1)))
                at = strchr(at, ']');
        } else if (*at != ']') {
            text_append(&message, "%c", *at);
        }
    }
    return message;
}
