#include "check/host_findings.h"

#include <clvet/clvet.h>
#include <inttypes.h>

/* ---- Refusals ---- */

/* Programs learn what a device can do by trying these. */
static bool is_probe(const LogHost *record)
{
    static const char *const starts[] = {
        "clGet",          "clBuild",         "clCompile",          "clLink",
        "clCreateKernel", "clCreateContext", "clCreateSubDevices", "clCreateProgramWithBinary",
    };
    const char *function = record->calls[0].function;

    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_str_has_prefix(function, starts[i]))
            return true;
    }
    switch (record->code) {
    case CL_INVALID_QUEUE_PROPERTIES:
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
    case CL_INVALID_IMAGE_SIZE:
        return true;
    default:
        return g_str_equal(function, "clSVMAlloc");
    }
}

bool host_record_is_note(const LogHost *record)
{
    const char *function = record->calls[0].function;

    switch (record->fault) {
    case HOST_REFUSED:
        /* A failed event is the effect of a finding, or the application's own wish. */
        return record->code != CL_COMPILER_NOT_AVAILABLE &&
               (is_probe(record) || record->code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    case HOST_NULL_HANDLE:
        /* Code that cleans up treats these as it does free(). */
        return is_probe(record) || g_str_has_prefix(function, "clRelease") ||
               g_str_has_prefix(function, "clRetain");
    case HOST_LACKING:
        return is_probe(record);
    default:
        return record->fault == HOST_UNFETCHED || record->fault == HOST_UNWRITTEN_READ;
    }
}

static char *explain_refusal(const LogHost *record)
{
    if (*record->details)
        return g_strdup_printf("%s (%s)", record->reason, record->details);
    return g_strdup(record->reason);
}

static void add_note(const LogHost *record, Outcome *outcome)
{
    const char *function = record->calls[0].function;
    g_autofree char *why = explain_refusal(record);

    if (record->fault == HOST_UNFETCHED)
        outcome_note(outcome,
                     "the device wrote to an object with CL_MEM_USE_HOST_PTR, which was not mapped "
                     "or read after that; the host's memory lacks those results");
    else if (record->fault == HOST_UNWRITTEN_READ)
        outcome_note(outcome, "%s reads only bytes that nothing has written", function);
    else
        outcome_note(outcome, "%s gave %s: %s", function, clvet_cl_error_name(record->code), why);
}

/* ---- Commands and their memory ---- */

static char *name_call(const LogCall *call)
{
    if (*call->kernel && g_str_has_prefix(call->function, "clEnqueue"))
        return g_strconcat("the launch of ", call->kernel, NULL);
    return g_strdup(*call->function ? call->function : "the host");
}

static char *name_bytes(const LogBytes *bytes)
{
    static const char *const sorts[] = {
        [MEMORY_BUFFER] = "a buffer",
        [MEMORY_IMAGE] = "an image",
        [MEMORY_SHARED] = "shared virtual memory",
    };

    if (bytes->sort == MEMORY_OF_HOST)
        return g_strdup_printf("%" PRIu64 " bytes of the host's memory", bytes->size);
    if (bytes->sort >= MEMORY_VARIABLE)
        return g_strdup("a variable of their program");

    char *text = bytes->size == 1 ? text_format("byte %" PRIu64, bytes->offset)
                                  : text_format("bytes %" PRIu64 " to %" PRIu64, bytes->offset,
                                                bytes->offset + bytes->size - 1);
    text_append(&text, " of %s of %" PRIu64 " bytes", sorts[bytes->sort], bytes->total);
    return text;
}

static Place place_of(const LogHost *record, size_t index, const CallSites *sites)
{
    const LogCall *call = &record->calls[index];
    const bool has_access =
        record->fault == HOST_UNORDERED ||
        (index == 0 && (record->fault == HOST_MAPPED || record->fault == HOST_UNMAPPED_WRITE));

    if (!*call->function && !call->frame_count)
        return (Place){0};

    Place place = call_sites_place(sites, call);
    place.who = name_call(call);
    if (has_access)
        text_append(&place.action, "%s it", call->writes ? "writes" : "reads");
    if (has_access && *call->parameter)
        text_append(&place.action, " as '%s'", call->parameter);
    if (!place.file && call->frame_count) {
        g_autofree char *functions = call_sites_functions(sites, call);
        text_append(&place.action, "%s%s", has_access ? ", " : "", functions);
    }
    return place;
}

static const Rule host_rules[HOST_FAULT_COUNT] = {
    [HOST_REFUSED] = RULE_REFUSED_CALL,
    [HOST_NULL_HANDLE] = RULE_REFUSED_CALL,
    [HOST_RELEASED] = RULE_USE_AFTER_RELEASE,
    [HOST_UNORDERED] = RULE_UNORDERED_COMMANDS,
    [HOST_MAPPED] = RULE_USE_WHILE_MAPPED,
    [HOST_CHANGED_SOURCE] = RULE_CHANGED_SOURCE,
    [HOST_CHANGED_DESTINATION] = RULE_CHANGED_DESTINATION,
    [HOST_EARLY_USE] = RULE_EARLY_USE,
    [HOST_UNAWAITED_READ] = RULE_UNAWAITED_READ,
    [HOST_USE_AFTER_UNMAP] = RULE_USE_AFTER_UNMAP,
    [HOST_WRITE_TO_READ_MAP] = RULE_WRITE_TO_READ_MAP,
    [HOST_UNMAPPED_WRITE] = RULE_UNMAPPED_WRITE,
    [HOST_USE_WITHOUT_MAP] = RULE_USE_WITHOUT_MAP,
    [HOST_HANDLE_AS_VALUE] = RULE_HANDLE_AS_VALUE,
    [HOST_FREED_IN_USE] = RULE_FREED_IN_USE,
    [HOST_ENDLESS_WAIT] = RULE_ENDLESS_WAIT,
};

static bool is_over_limit(const LogHost *record)
{
    return record->code == CL_OUT_OF_RESOURCES || record->code == CL_INVALID_WORK_ITEM_SIZE ||
           record->code == CL_MISALIGNED_SUB_BUFFER_OFFSET || record->fault == HOST_OVER_LIMIT;
}

static void add_refusal(const LogHost *record, Outcome *outcome)
{
    const LogCall *call = &record->calls[0];
    g_autofree char *why = explain_refusal(record);

    outcome_add(outcome, is_over_limit(record) ? RULE_CALL_OVER_LIMIT : host_rules[record->fault],
                (Facts){.object = call->function,
                        .kernel = *call->kernel ? call->kernel : NULL,
                        .what = clvet_cl_error_name(record->code),
                        .code = record->code,
                        .account = why});
}

static void add_hazard(const LogHost *record, Outcome *outcome)
{
    g_autofree char *first = name_call(&record->calls[0]);
    g_autofree char *second = name_call(&record->calls[1]);
    g_autofree char *both = g_strconcat(first, " and ", second, NULL);
    g_autofree char *bytes = record->bytes.size ? name_bytes(&record->bytes) : NULL;
    Facts facts = {.what = first,
                   .account = bytes,
                   .offset = (int64_t)record->bytes.offset,
                   .size = (int64_t)record->bytes.size,
                   .total = (int64_t)record->bytes.total};

    switch (record->fault) {
    case HOST_UNORDERED:
        facts.what = both;
        facts.access =
            record->calls[0].writes && record->calls[1].writes ? "write-write" : "read-write";
        break;
    case HOST_MAPPED:
        facts.access = record->calls[0].writes ? "writes" : "reads";
        break;
    case HOST_EARLY_USE:
    case HOST_USE_AFTER_UNMAP:
    case HOST_USE_WITHOUT_MAP:
    case HOST_FREED_IN_USE:
        facts.what = second;
        break;
    case HOST_HANDLE_AS_VALUE:
        facts = (Facts){.object = record->details, .kernel = record->calls[0].kernel};
        break;
    default:
        break;
    }
    outcome_add(outcome, host_rules[record->fault], facts);
}

void host_finding_add(const LogHost *record, const CallSites *sites, Outcome *outcome)
{
    if (host_record_is_note(record)) {
        add_note(record, outcome);
        return;
    }
    if (record->fault == HOST_LACKING || record->code == CL_COMPILER_NOT_AVAILABLE) {
        g_autofree char *why = g_strchomp(explain_refusal(record));
        outcome_stop(outcome, GAP_ERROR, "%s was refused: %s", record->calls[0].function, why);
        return;
    }
    if (record->fault == HOST_TOO_FAR_APART) {
        g_autofree char *name = name_call(&record->calls[0]);
        outcome_stop(outcome, GAP_ERROR,
                     "nothing orders %s after a command on the same memory, which lies too far "
                     "back to tell whether they race; order the two, or use a smaller input",
                     name);
        return;
    }
    if (record->code)
        add_refusal(record, outcome);
    else
        add_hazard(record, outcome);

    Finding *finding = &outcome->findings[outcome->finding_count - 1];
    for (size_t i = 0; i < G_N_ELEMENTS(finding->places); i++)
        finding->places[i] = place_of(record, i, sites);
}
