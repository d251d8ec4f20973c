#include "core/rules.h"

#include "core/text.h"

#include <string.h>

const char *const kind_names[KIND_COUNT] = {
    [KIND_MISMATCH] = "mismatch",
    [KIND_UNSTABLE] = "unstable",
    [KIND_OUT_OF_BOUNDS] = "out-of-bounds",
    [KIND_DATA_RACE] = "data-race",
    [KIND_BARRIER_DIVERGENCE] = "barrier-divergence",
    [KIND_UNINITIALIZED] = "uninitialized",
    [KIND_UNDEFINED_ARITHMETIC] = "undefined-arithmetic",
    [KIND_DEADLOCK] = "deadlock",
    [KIND_OVER_LIMIT] = "over-limit",
    [KIND_HOST_RACE] = "host-race",
    [KIND_BUILD_ERROR] = "build-error",
    [KIND_API_ERROR] = "api-error",
    [KIND_CRASH] = "crash",
    [KIND_TIMEOUT] = "timeout",
};

Kind kind_at_root(unsigned kinds, Kind preferred)
{
    static const Kind causes_first[] = {
        KIND_BUILD_ERROR,         KIND_BARRIER_DIVERGENCE, KIND_DEADLOCK,
        KIND_OUT_OF_BOUNDS,       KIND_DATA_RACE,          KIND_UNINITIALIZED,
        KIND_UNDEFINED_ARITHMETIC};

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
    [RULE_WRONG_ELEMENTS] = {"wrong-elements", KIND_MISMATCH, .wording = WRONG_ELEMENTS},
    [RULE_WRONG_FOLD] = {"wrong-fold", KIND_MISMATCH,
                         .wording = "'{object}' does not fold to the {what}"},
    [RULE_UNREPRODUCIBLE] =
        {"unreproducible", KIND_MISMATCH,
         .wording = "'{object}' is not reproducible: {count} of {total} elements "
                    "{count:differs|differ} from another run's",
         .cure = "let no result depend on which atomic comes first; add floats in a fixed order"},
    [RULE_REORDERED_TIES] = {"reordered-ties", KIND_UNSTABLE, .wording = WRONG_ELEMENTS},
    [RULE_CHANGED_GAP] = {"changed-gap", KIND_OUT_OF_BOUNDS, .wording = WRONG_ELEMENTS},
    [RULE_CHANGED_GUARD] =
        {"changed-guard", KIND_OUT_OF_BOUNDS,
         .wording =
             "'{object}' has {total} elements, and {count} outside it {count:was|were} written"},
    [RULE_SCRATCH_OVERRUN] =
        {"scratch-overrun", KIND_OUT_OF_BOUNDS,
         .wording = "libclvet changed {count} bytes {what} a scratch buffer of {total} bytes"},
    [RULE_OVERRUN] =
        {"overrun", KIND_OUT_OF_BOUNDS,
         .wording =
             "{access} of {size} bytes at {object} in {kernel}, which is byte {offset} of an array "
             "of {total} bytes in {space} memory",
         .cure =
             "check the index against the array's length, above all in the first and last groups"},
    [RULE_BAD_INDEX] =
        {"bad-index", KIND_OUT_OF_BOUNDS,
         .wording =
             "index {offset} is outside an array of {total} elements[ in {object}], in {kernel}",
         .cure = "keep each index within its own dimension or member"},
    [RULE_NULL_POINTER] = {"null-pointer", KIND_OUT_OF_BOUNDS,
                           .wording = "{access} through a null pointer in {kernel}",
                           .cure = "pass a buffer, or test the pointer before it is used"},
    [RULE_WILD_POINTER] = {"wild-pointer", KIND_OUT_OF_BOUNDS,
                           .wording = "{access} through {object} in {kernel}, which is null or "
                                      "points into no buffer or array",
                           .cure =
                               "make the pointer from an argument or a variable of this launch"},
    [RULE_DANGLING_POINTER] =
        {"dangling-pointer", KIND_OUT_OF_BOUNDS,
         .wording = "{access} of {object} in {kernel}, after its block or function has ended",
         .cure = "declare the variable where it outlives the pointer"},
    [RULE_OUTSIDE_IMAGE] = {"outside-image", KIND_OUT_OF_BOUNDS,
                            .wording = "{access} outside the image {object} in {kernel}: {account}",
                            .cure = "check the coordinates against the image's size; only a read "
                                    "with a sampler that clamps "
                                    "or repeats may go outside"},
    [RULE_MISALIGNED_ACCESS] =
        {"misaligned-access", KIND_OUT_OF_BOUNDS,
         .wording =
             "misaligned {access} of {object} in {kernel}: its type needs an address that is a "
             "multiple of {size}",
         .cure = "use vload or vstore in place of a cast, or align the array and the offset"},
    [RULE_FORBIDDEN_ACCESS] = {"forbidden-access", KIND_OUT_OF_BOUNDS,
                               .wording = "{kernel} {access} {object}, but that buffer is {what}",
                               .cure =
                                   "drop the access, or create the buffer with CL_MEM_READ_WRITE"},
    [RULE_MISSING_LOCAL_BARRIER] = {"missing-local-barrier", KIND_DATA_RACE,
                                    .wording = RACE
                                    "no barrier(CLK_LOCAL_MEM_FENCE) orders these two accesses"},
    [RULE_MISSING_GLOBAL_BARRIER] = {"missing-global-barrier", KIND_DATA_RACE,
                                     .wording = RACE
                                     "no barrier(CLK_GLOBAL_MEM_FENCE) orders these two accesses"},
    [RULE_MISSING_IMAGE_BARRIER] =
        {"missing-image-barrier", KIND_DATA_RACE,
         .wording = RACE "no work_group_barrier(CLK_IMAGE_MEM_FENCE) orders these two accesses",
         .cure = "add one; within a work-item, atomic_work_item_fence() with that flag will do"},
    [RULE_WEAK_BARRIER] = {"weak-barrier", KIND_DATA_RACE,
                           .wording = RACE "the barrier between these two accesses lacks {what}",
                           .cure = "add that flag to the barrier's argument"},
    [RULE_RACE_WITH_COPY] = {"race-with-copy", KIND_DATA_RACE,
                             .wording = RACE "the asynchronous copy may still be running",
                             .cure = "call wait_group_events before this access"},
    [RULE_RACE_BETWEEN_GROUPS] =
        {"race-between-groups", KIND_DATA_RACE,
         .wording = RACE "two groups touch one address, and nothing orders groups within a launch",
         .cure = "give each group its own elements, use atomics, or split the kernel into two "
                 "launches"},
    [RULE_NARROW_ATOMIC] =
        {"narrow-atomic", KIND_DATA_RACE,
         .wording =
             RACE "both accesses are atomic, but the scope of one leaves out the other work-item",
         .cure = "give both a scope that has both work-items; between groups that is "
                 "memory_scope_device"},
    [RULE_MISSING_RELEASE] =
        {"missing-release", KIND_DATA_RACE,
         .wording = RACE
         "the sender's atomic has no release order, and no fence for this memory comes before it",
         .cure = "give that atomic memory_order_release, or put a fence between the access and the "
                 "atomic"},
    [RULE_NARROW_RELEASE] = {"narrow-release", KIND_DATA_RACE,
                             .wording =
                                 RACE "the scope of the sender's release leaves out the receiver",
                             .cure =
                                 "widen that scope; between groups it must be memory_scope_device"},
    [RULE_MISSING_ACQUIRE] =
        {"missing-acquire", KIND_DATA_RACE,
         .wording = RACE
         "the receiver's atomic has no acquire order, and no fence for this memory comes after "
         "it",
         .cure = "give that atomic memory_order_acquire, or put a fence between the atomic and the "
                 "access"},
    [RULE_NARROW_ACQUIRE] = {"narrow-acquire", KIND_DATA_RACE,
                             .wording =
                                 RACE "the scope of the receiver's acquire leaves out the sender",
                             .cure =
                                 "widen that scope; between groups it must be memory_scope_device"},
    [RULE_RACE_PAST_HAND_OFF] = {"race-past-hand-off", KIND_DATA_RACE,
                                 .wording = RACE "an atomic hands data over, but not this access",
                                 .cure = "move the access before the release; if other work-items "
                                         "make it, put a barrier between "
                                         "it and the release"},
    [RULE_DIVERGENT_BARRIER] =
        {"divergent-barrier", KIND_BARRIER_DIVERGENCE,
         .wording =
             "only some work-items of a group reach this barrier in {kernel}, as they differ over "
             "the condition at the second place; every work-item of a group must reach the same "
             "one"},
    [RULE_DIVERGENT_CALL] =
        {"divergent-call", KIND_BARRIER_DIVERGENCE,
         .wording = "only {count} of {total} work-items {count:reaches|reach} this {what} in "
                    "{kernel}; all "
                    "must reach it by the same calls and in the same turn of each loop",
         .cure =
             "move it out of any branch or loop that differs between work-items, and do not return "
             "before it"},
    [RULE_DIVERGENT_ARGUMENTS] = {"divergent-arguments", KIND_BARRIER_DIVERGENCE,
                                  .wording = "work-items of a group give this call[ to {what}] "
                                             "different arguments in {kernel}; all "
                                             "must give the same"},
    [RULE_UNWAITED_COPY] =
        {"unwaited-copy", KIND_BARRIER_DIVERGENCE,
         .wording =
             "a work-item of {kernel} ends without waiting for this copy; call wait_group_events"},
    [RULE_UNWRITTEN_READ] = {"unwritten-read", KIND_UNINITIALIZED,
                             .wording =
                                 "{object} is read in {kernel} before anything has written it"},
    [RULE_UNWRITTEN_VALUE] =
        {"unwritten-value", KIND_UNINITIALIZED,
         .wording = "{kernel} {access} a value[ from {object}] that nothing has written",
         .cure = "write it first on every path; no variable, local array or new buffer starts as "
                 "zeros"},
    [RULE_MISSING_RETURN] =
        {"missing-return", KIND_UNINITIALIZED,
         .wording = "{kernel} {access} the result of a function that ended without returning one",
         .cure = "return a value on every path"},
    [RULE_UNSPECIFIED_VALUE] =
        {"unspecified-value", KIND_UNDEFINED_ARITHMETIC,
         .wording =
             "{kernel} {access} the result of {what}, which differs from one device to another",
         .cure = "test or clamp the operands first; a conversion with _sat has a result for every "
                 "value"},
    [RULE_SIGNED_OVERFLOW] =
        {"signed-overflow", KIND_UNDEFINED_ARITHMETIC,
         .wording =
             "{account} overflows its signed type in {kernel}, which OpenCL C leaves undefined",
         .cure = "compute in a wider type, or in an unsigned one if it is meant to wrap"},
    [RULE_DEADLOCK] =
        {"deadlock", KIND_DEADLOCK,
         .wording =
             "{kernel} waits for a change to {object} that no running work-item will make, with "
             "{count} of {total} groups yet to start",
         .cure =
             "wait only for work that has begun: number the groups by an atomic counter, or split "
             "the kernel into two launches"},
    [RULE_LOCK_STEP_DEADLOCK] =
        {"lock-step-deadlock", KIND_DEADLOCK,
         .wording = "{kernel} waits for a change to {object}, and so holds up a work-item of its "
                    "own sub-group that has left the loop",
         .cure = "do the work and give the lock back inside the loop, which a flag then ends; or "
                 "let only one work-item of a group wait"},
    [RULE_OVER_LIMIT] =
        {"over-limit", KIND_OVER_LIMIT,
         .wording = "{kernel} needs {count} {what}, but the limit on {account} is {total}",
         .cure = "size the launch from the device's limits, or have the suite's 'needs' skip it"},
    [RULE_CALL_OVER_LIMIT] = {"call-over-limit", KIND_OVER_LIMIT,
                              .wording =
                                  "{object}[ for {kernel}] is refused with {what}: {account}",
                              .cure = "ask the device for its limits, and keep within them"},
    [RULE_OVERSIZED_PROGRAM] = {"oversized-program", KIND_OVER_LIMIT,
                                .wording = "{account} on {object}",
                                .cure = "pass the table in a global buffer"},
    [RULE_MISSING_WIDTH] =
        {"missing-width", KIND_OVER_LIMIT,
         .wording =
             "{kernel} requires sub-groups of {count}, but those on {object} are of {account}",
         .cure = "require a size that it has, or have the suite's 'needs' skip the case"},
    [RULE_MISALIGNED_SUB_BUFFER] =
        {"misaligned-sub-buffer", KIND_OVER_LIMIT,
         .wording = "{kernel} gets a sub-buffer of '{object}' that starts at byte {offset}, but on "
                    "{account} that must be a multiple of {size}",
         .cure = "start it at a multiple of the device's alignment, or pass the whole buffer and "
                 "an offset"},
    [RULE_MISSING_EXTENSION] =
        {"missing-extension", KIND_OVER_LIMIT,
         .wording = "the program needs {what}, which {object} lacks",
         .cure = "add a way without it under #ifdef, or list it in the suite's 'extensions'"},
    [RULE_ENDLESS_WAIT] = {"endless-wait", KIND_DEADLOCK,
                           .wording = "{what} waits for a user event that no thread is left to set",
                           .cure = "call clSetUserEventStatus before the wait"},
    [RULE_UNORDERED_COMMANDS] =
        {"unordered-commands", KIND_HOST_RACE,
         .wording = "nothing orders {what}, which have a {access} race on {account}",
         .cure = "put one command's event in the other's wait list, or use one in-order queue; "
                 "clFlush orders nothing"},
    [RULE_USE_WHILE_MAPPED] = {"use-while-mapped", KIND_HOST_RACE,
                               .wording =
                                   "{what} {access} {account} while the host has that mapped",
                               .cure = "unmap it first, and order the command after the unmap"},
    [RULE_CHANGED_SOURCE] =
        {"changed-source", KIND_HOST_RACE,
         .wording =
             "the source of a non-blocking {what} is changed or freed before the write has ended",
         .cure = "leave that memory alone until you have waited for the write, or make the write "
                 "blocking"},
    [RULE_CHANGED_DESTINATION] = {"changed-destination", KIND_HOST_RACE,
                                  .wording = "the destination of a non-blocking {what} is changed "
                                             "or freed before the read has ended",
                                  .cure = "leave that memory alone until you have waited for the "
                                          "read, or make the read blocking"},
    [RULE_EARLY_USE] =
        {"early-use", KIND_HOST_RACE,
         .wording = "the host uses the memory of a non-blocking {what} before that has ended",
         .cure = "wait for the command's event first, or make the call blocking"},
    [RULE_UNAWAITED_READ] =
        {"unawaited-read", KIND_HOST_RACE,
         .wording = "the application ends without having waited for a non-blocking {what}",
         .cure = "wait for the read's event before its data is used, or make the read blocking"},
    [RULE_USE_AFTER_UNMAP] =
        {"use-after-unmap", KIND_HOST_RACE,
         .wording = "the host uses a mapped pointer after {what}",
         .cure = "finish with the pointer before the unmap, or map the object again"},
    [RULE_WRITE_TO_READ_MAP] =
        {"write-to-read-map", KIND_HOST_RACE,
         .wording = "the host writes {account}, which {what} has mapped only for reading",
         .cure = "map it with CL_MAP_WRITE"},
    [RULE_UNMAPPED_WRITE] =
        {"unmapped-write", KIND_HOST_RACE,
         .wording =
             "{what} reads {account}, whose memory the host has changed or freed without a map",
         .cure = "with CL_MEM_USE_HOST_PTR a device may keep a copy, so write between a map and an "
                 "unmap, and free the memory last"},
    [RULE_USE_WITHOUT_MAP] =
        {"use-without-map", KIND_HOST_RACE,
         .wording = "the host uses the memory of an object from {what} without a map",
         .cure = "a device may keep a copy of its own, so use the memory only between a map and an "
                 "unmap"},
    [RULE_FREED_IN_USE] = {"freed-in-use", KIND_HOST_RACE,
                           .wording = "clSVMFree frees memory that {what} may still be using",
                           .cure = "wait for the command first, or use clEnqueueSVMFree"},
    [RULE_FAILED_BUILD] = {"failed-build", KIND_BUILD_ERROR,
                           .wording = "the program does not build: {what}"},
    [RULE_FAILED_CALL] = {"failed-call", KIND_API_ERROR,
                          .wording = "{account} failed with {what} ({code})"},
    [RULE_REFUSED_CALL] = {"refused-call", KIND_API_ERROR,
                           .wording = "{object}[ for {kernel}] is refused with {what}: {account}"},
    [RULE_USE_AFTER_RELEASE] = {"use-after-release", KIND_API_ERROR,
                                .wording =
                                    "{object}[ for {kernel}] is refused with {what}: {account}",
                                .cure = "release an object once, after its last use; a kernel does "
                                        "not keep its arguments alive"},
    [RULE_HANDLE_AS_VALUE] = {"handle-as-value", KIND_API_ERROR,
                              .wording = "'{object}' of {kernel} is given a cl_mem, not a number",
                              .cure =
                                  "check the argument's index, or make the parameter a pointer"},
    [RULE_FAILED_LIBRARY_CALL] = {"failed-library-call", KIND_API_ERROR,
                                  .wording = "libclvet: {account}"},
    [RULE_UNKNOWN_EVENT] = {"unknown-event", KIND_API_ERROR,
                            .wording = "{kernel} waits for an event that no copy gave"},
    [RULE_INVALID_CALL] = {"invalid-call", KIND_API_ERROR,
                           .wording = "OpenCL leaves this call in {kernel} undefined: {what}"},
    [RULE_IMAGE_ACCESS] =
        {"image-access", KIND_API_ERROR,
         .wording = "'{account}' of {kernel} is {access}, but the image '{object}' is {what}"},
    [RULE_CRASH] = {"crash", KIND_CRASH, .wording = "the worker {account}"},
    [RULE_CRASH_IN_USED_WORKER] =
        {"crash-in-used-worker", KIND_CRASH,
         .wording =
             "the worker {account} (but not in a new worker, so an earlier case may be to blame)"},
    [RULE_UNREACHABLE] = {"unreachable", KIND_CRASH,
                          .wording =
                              "{kernel} reaches a trap, or code that is declared unreachable"},
    [RULE_TIMEOUT] = {"timeout", KIND_TIMEOUT, .wording = "{account}"},
    [RULE_ENDLESS_LAUNCH] =
        {"endless-launch", KIND_TIMEOUT,
         .wording = "{kernel} had not ended when its time ran out, and was at this line",
         .cure = "see that each loop can end; if the case is only large, raise --timeout"},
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
