#include "engines/oclgrind/log.h"

#include "core/oclgrind_messages.h"
#include "support/records.h"

#include <string.h>

enum {
    MOST_SITES = 64
};

typedef struct {
    const char *file; /* NULL without debug information */
    int64_t line;
    const char *entity; /* as "Global(..) Local(..) Group(..)", or "Group(..)" */
} Mention;

/* A first line, and what the indented lines after it say. */
typedef struct {
    const char *headline;
    const char *kernel, *group;
    const char *remark; /* the first line that is none of the others */
    Mention places[2];
    size_t place_count;
} Message;

static const char *after_prefix(const char *text, const char *prefix)
{
    if (!g_str_has_prefix(text, prefix))
        return NULL;
    text += strlen(prefix);
    return text + strspn(text, " ");
}

/* "At line 12 (column 3) of FILE:" */
static void read_place(char *text, Mention *place)
{
    char *file = strstr(text, " of ");
    if (!file || !g_str_has_suffix(file, ":"))
        return;
    file[strlen(file) - 1] = '\0';
    int64_t line = g_ascii_strtoll(text + strlen("At line "), NULL, 10);
    place->file = file + strlen(" of ");
    place->line = MAX(line, 0);
}

/* `text` is a line without its tab. Instructions and quoted source are indented further. */
static void read_detail(char *text, Message *message)
{
    static const char *const entity_labels[] = {
        "Entity:", "First entity:", "Second entity:", "Work-item:"};
    Mention *place = message->place_count < 2 ? &message->places[message->place_count] : NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(entity_labels); i++) {
        if (g_str_has_prefix(text, entity_labels[i])) {
            if (place)
                place->entity = after_prefix(text, entity_labels[i]);
            return;
        }
    }
    bool placed = g_str_has_prefix(text, "At line ");
    if (placed || g_str_has_prefix(text, "Debugging information not available")) {
        if (place && placed)
            read_place(text, place);
        message->place_count += place != NULL;
    } else if (g_str_has_prefix(text, "Kernel:")) {
        message->kernel = after_prefix(text, "Kernel:");
    } else if (g_str_has_prefix(text, "Work-group:")) {
        message->group = after_prefix(text, "Work-group:");
    } else if (*text && *text != ' ' && !message->remark) {
        message->remark = text;
    }
}

static char *coordinates(const char *entity, const char *label)
{
    const char *start = entity ? strstr(entity, label) : NULL;
    if (!start)
        return NULL;
    start += strlen(label);
    return g_strndup(start, strcspn(start, " "));
}

static char *name_entity(const Message *message, const Mention *place)
{
    g_autofree char *item = coordinates(place->entity, "Local");
    g_autofree char *group = coordinates(place->entity, "Group");
    if (item && group)
        return g_strdup_printf("item %s of group %s", item, group);
    return group || message->group ? g_strconcat("group ", group ? group : message->group, NULL)
                                   : NULL;
}

static bool in_different_groups(const Message *message)
{
    g_autofree char *first = coordinates(message->places[0].entity, "Group");
    g_autofree char *second = coordinates(message->places[1].entity, "Group");
    return g_strcmp0(first, second) != 0;
}

static Finding describe_race(const Message *message)
{
    bool is_local = strstr(message->headline, " local ") != NULL;
    bool two_stores = *message->headline == 'W';
    Rule within_group = is_local ? RULE_MISSING_LOCAL_BARRIER : RULE_MISSING_GLOBAL_BARRIER;
    Facts facts = {.kernel = message->kernel,
                   .space = is_local ? "local" : "global",
                   .access = two_stores ? "write-write" : "read-write"};

    Finding finding = finding_new(
        in_different_groups(message) ? RULE_RACE_BETWEEN_GROUPS : within_group, facts, NULL);
    finding.two_stores = two_stores;
    return finding;
}

/* Oclgrind's own words, with the address turned into the byte within its allocation. */
static Finding describe(const Message *message, const OclgrindMessage *known)
{
    const uint64_t offset_mask = (UINT64_C(1) << 48) - 1;
    const char *address = strstr(message->headline, " address 0x");
    g_autoptr(GString) text = g_string_new(message->headline);

    text->str[0] = g_ascii_tolower(text->str[0]);
    if (address) {
        uint64_t byte = g_ascii_strtoull(address + strlen(" address "), NULL, 16) & offset_mask;
        g_string_truncate(text, (gsize)(address - message->headline));
        if (!strstr(text->str, "private") && byte < offset_mask / 2)
            g_string_append_printf(text, " (byte %" G_GUINT64_FORMAT " of its array)", byte);
    }
    if (message->kernel)
        g_string_append_printf(text, " in %s", message->kernel);
    if (message->remark && g_str_has_prefix(message->remark, "Only "))
        g_string_append_printf(text, ": o%s", message->remark + 1);
    if (known->advice)
        g_string_append_printf(text, "; %s", known->advice);
    return finding_new(known->rule, (Facts){.kernel = message->kernel}, text->str);
}

static void add_finding(const Message *message, const OclgrindMessage *known, const Files *files,
                        Outcome *found)
{
    bool is_race = rule_table[known->rule].kind == KIND_DATA_RACE;
    Finding finding = is_race ? describe_race(message) : describe(message, known);

    for (size_t i = 0; i < MAX(message->place_count, 1); i++) {
        const Mention *place = &message->places[i];
        if (place->file)
            finding.places[i] = files_place(files, place->file, place->line);
        finding.places[i].who = name_entity(message, place);
    }
    bool is_new = !outcome_has_site(found, &finding);
    if (is_new && found->finding_count == MOST_SITES)
        outcome_stop(found, GAP_ERROR, "there are more sites than the %d that are shown",
                     MOST_SITES);
    else if (is_new)
        outcome_take(found, &finding);
    finding_clear(&finding);
}

static void stop_for_abort(const Message *message, const char *cause, Outcome *outcome)
{
    const Mention *place = &message->places[0];
    g_autofree char *at =
        place->file ? g_strdup_printf(" at %s:%" G_GINT64_FORMAT, place->file, place->line) : NULL;
    outcome_stop(outcome, GAP_ERROR, "Oclgrind gave up%s: %s", at ? at : "", cause);
}

static void take_message(const Message *message, const Files *files, LogSummary *summary,
                         Outcome *outcome)
{
    const OclgrindMessage *known = oclgrind_message_find(message->headline);

    summary->messages++;
    if (known) {
        if (known->rule != RULE_NONE)
            add_finding(message, known, files, outcome);
    } else if (strstr(message->headline, "suppressing further errors")) {
        outcome_stop(outcome, GAP_ERROR,
                     "Oclgrind reached its cap on messages, so there may be more faults");
    } else if (g_str_has_prefix(message->headline, "OCLGRIND FATAL ERROR")) {
        summary->aborted = true;
        stop_for_abort(message, message->remark ? message->remark : message->headline, outcome);
    } else {
        outcome_stop(outcome, GAP_ERROR, "Oclgrind said what clvet does not know: %s",
                     message->headline);
    }
}

LogSummary log_read(const char *log, const Files *files, Outcome *outcome)
{
    g_auto(Outcome) found = {0};
    g_autofree char *copy = g_strdup(log);
    LogSummary summary = {0};
    Message message = {0};

    for (char *rest = copy; rest;) {
        char *line = strsep(&rest, "\n");
        if (*line == '\t' && message.headline) {
            read_detail(line + 1, &message);
        } else if (*line && message.headline && !message.remark &&
                   g_str_has_prefix(message.headline, "OCLGRIND FATAL ERROR")) {
            message.remark = line; /* its cause is not indented */
        } else if (*line) {
            if (message.headline)
                take_message(&message, files, &summary, &found);
            message = (Message){.headline = line};
        }
    }
    if (message.headline)
        take_message(&message, files, &summary, &found);

    /* A race is logged at the next barrier, after the uninitialized reads that it causes. */
    for (int late = 0; late < 2; late++) {
        for (size_t i = 0; i < found.finding_count; i++) {
            if ((found.findings[i].kind == KIND_UNINITIALIZED) == late)
                outcome_take(outcome, &found.findings[i]);
        }
    }
    if (found.gap)
        outcome_stop(outcome, found.gap, "%s", found.reason);
    return summary;
}
