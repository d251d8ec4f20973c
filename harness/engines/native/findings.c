/* Words what the checked kernels have reported. */
#include "engines/native/checker.h"

#include <inttypes.h>

static const Site *site_of(const Sighting *sighting, uint64_t number)
{
    return &g_array_index(sighting->program->rewritten->sites, Site, number);
}

static const char *space_name(const Sighting *sighting)
{
    return space_keywords[sighting->report.facts >> CLV_SPACE_AT] + strlen("__");
}

static const char *verb(uint64_t kind)
{
    return kind & CLV_ATOMIC        ? "updates atomically"
           : kind & CLV_ATOMIC_READ ? "reads atomically"
           : kind & CLV_WRITE       ? "writes"
                                    : "reads";
}

static char *name_item(const Sighting *sighting)
{
    const size_t *local = sighting->range.local;
    size_t across = sighting->range.global[0] / local[0];
    size_t down = sighting->range.global[1] / local[1];
    size_t item = sighting->report.item;
    size_t group = sighting->report.group;
    g_autofree char *who =
        item & CLV_ASYNC_ITEM
            ? g_strdup("an asynchronous copy")
            : g_strdup_printf("item (%zu,%zu,%zu)", item % local[0], item / local[0] % local[1],
                              item / local[0] / local[1]);

    return g_strdup_printf("%s of group (%zu,%zu,%zu)", who, group % across, group / across % down,
                           group / across / down);
}

static Place place_at(const Sighting *sighting, int offset, const Files *files)
{
    SourcePlace place = tree_place(sighting->program->rewritten->tree, offset);
    return files_place(files, place.file, place.line);
}

static Place place_of(const Sighting *sighting, const Files *files)
{
    Place place = place_at(sighting, site_of(sighting, sighting->report.site)->at, files);
    place.who = name_item(sighting);
    return place;
}

/* `keys[5]`, `byte 2 of keys[5]`, or as much of that as is known. */
static char *name_element(const Sighting *sighting)
{
    const char *variable = site_of(sighting, sighting->report.site)->name;
    int64_t size = sighting->element_size;
    int64_t within = size ? (sighting->offset % size + size) % size : 0;

    if (!sighting->region)
        return variable && *variable ? g_strdup_printf("'%s'", variable)
                                     : g_strdup_printf("%s memory", space_name(sighting));
    if (!size)
        return g_strdup_printf("byte %" PRId64 " of %s", sighting->offset, sighting->region);
    g_autofree char *part = within ? g_strdup_printf("byte %" PRId64 " of ", within) : g_strdup("");
    return g_strdup_printf("%s%s[%" PRId64 "]", part, sighting->region,
                           (sighting->offset - within) / size);
}

static void add_once(Outcome *outcome, Finding finding)
{
    if (!outcome_has_site(outcome, &finding))
        outcome_take(outcome, &finding);
    finding_clear(&finding);
}

/* ---- Races ---- */

static const char *race_advice(const Sighting *race)
{
    if (race->report.other == CLV_MANY_GROUPS)
        return race->program->rewritten->has_hand_offs
                   ? "two groups touch one address, and no fence with an atomic after it hands it "
                     "over"
                   : "two groups touch one address, and nothing orders groups within a launch";
    return race->report.facts >> CLV_SPACE_AT == CLV_LOCAL
               ? "no barrier(CLK_LOCAL_MEM_FENCE) orders these two accesses"
               : "no barrier(CLK_GLOBAL_MEM_FENCE) orders these two accesses";
}

/* `partner` is NULL if the second run did not meet the other access. */
static Finding describe_race(const Sighting *race, const Sighting *partner, const Files *files)
{
    const uint64_t writes = CLV_WRITE | CLV_ATOMIC;
    bool both_write = partner ? (race->report.kind & writes) && (partner->report.kind & writes)
                              : race->report.problem == CLV_STORE_RACE;
    g_autofree char *element = name_element(race);
    /* Which side came first is chance, so the writer goes first. */
    const Sighting *first = partner && !(race->report.kind & writes) ? partner : race;
    const Sighting *second = first == race ? partner : race;
    Finding finding = {KIND_DATA_RACE,
                       text_format("%s race on %s in %s memory in %s: %s",
                                   both_write ? "write-write" : "read-write", element,
                                   space_name(race), race->kernel, race_advice(race)),
                       .places = {place_of(first, files)},
                       .two_stores = partner ? race->report.kind == CLV_WRITE &&
                                                   partner->report.kind == CLV_WRITE
                                             : both_write};

    if (second)
        finding.places[1] = place_of(second, files);
    finding.detail =
        text_format("%s %s %s\n%s %s", finding.places[0].who, verb(first->report.kind), element,
                    second ? finding.places[1].who : "another item",
                    second ? verb(second->report.kind)
                           : "touches it too, but did not do so again in a second run");
    if (second)
        text_append(&finding.detail, " %s", element);
    return finding;
}

static void add_race(const Checker *checker, guint index, const Files *files, Outcome *outcome)
{
    const Sighting *race = SIGHTING(checker->sightings, index);
    bool confirmed = false;

    for (guint i = 0; i < checker->partners->len; i++) {
        const Sighting *partner = SIGHTING(checker->partners, i);
        if (partner->report.other == index)
            add_once(outcome, describe_race(race, partner, files));
        confirmed = confirmed || partner->report.other == index;
    }
    if (!confirmed && race->may_have_wrapped)
        outcome_stop(outcome, GAP_ENGINE,
                     "%s has more barriers than it can count in so large a launch", race->kernel);
    else if (!confirmed)
        add_once(outcome, describe_race(race, NULL, files));
}

/* ---- The rest ---- */

static Finding describe_divergence(const Sighting *sighting, const Files *files)
{
    const clv_Report *report = &sighting->report;
    int guard_at = site_of(sighting, report->other ? report->other - 1 : report->site)->guard_at;
    Finding finding = {KIND_BARRIER_DIVERGENCE, .places = {place_of(sighting, files)}};

    finding.message = guard_at < 0
                          ? text_format("work-items of a group give this call different arguments "
                                        "in %s; all must give the same",
                                        sighting->kernel)
                          : text_format("only some work-items of a group reach this barrier in %s, "
                                        "as they differ over the condition at the second place; "
                                        "every work-item of a group must reach the same one",
                                        sighting->kernel);
    if (guard_at >= 0)
        finding.places[1] = place_at(sighting, guard_at, files);
    return finding;
}

static char *describe_stray(const Sighting *sighting)
{
    const clv_Report *report = &sighting->report;
    g_autofree char *element = name_element(sighting);
    const char *access = report->kind & (CLV_WRITE | CLV_ATOMIC) ? "write" : "read";

    if (report->problem == CLV_BAD_INDEX)
        return text_format("index %" PRId64 " is outside %s, which has %" PRIu64 " elements, in %s",
                           (int64_t)report->offset, element, report->size, sighting->kernel);
    if (report->problem == CLV_FORBIDDEN)
        return text_format("%s %s %s, but that buffer is %s", sighting->kernel, verb(report->kind),
                           element, report->facts & CLV_READ_ONLY ? "read-only" : "write-only");
    if (report->problem == CLV_MISALIGNED)
        return text_format(
            "misaligned %s of %s in %s: its type needs an address that is a multiple of %" PRIu64,
            access, element, sighting->kernel, report->size);
    if (report->other == 0)
        return text_format("%s through %s in %s, which is null or points into no buffer or array",
                           access, element, sighting->kernel);
    return text_format("%s of %" PRIu64 " bytes at %s in %s, which is byte %" PRId64
                       " of an array of %" PRIu64 " bytes in %s memory",
                       access, report->size, element, sighting->kernel, (int64_t)report->offset,
                       report->other, space_name(sighting));
}

static void add_note(const Sighting *sighting, const char *text, const Files *files,
                     Outcome *outcome)
{
    Finding site = {.places = {place_of(sighting, files)}};
    outcome_note(outcome, "%s:%" PRId64 ": %s", site.places[0].file, site.places[0].line, text);
    finding_clear(&site);
}

static void add_unwritten(const Checker *checker, const Sighting *read, const Files *files,
                          Outcome *outcome)
{
    g_autofree char *element = name_element(read);

    if (read->matters)
        add_once(outcome, (Finding){KIND_UNINITIALIZED,
                                    text_format("%s is read in %s before anything has written it, "
                                                "and its value changes the results",
                                                element, read->kernel),
                                    .places = {place_of(read, files)}});
    else if (checker->garbage.is_unsteady && !outcome->finding_count)
        outcome_stop(outcome, GAP_ENGINE,
                     "%s reads %s unwritten, and as its results differ from run to run, that "
                     "cannot be shown to be harmless",
                     read->kernel, element);
    else if (!outcome->finding_count)
        add_note(read, "unwritten memory is read here, but no output depends on it", files,
                 outcome);
}

static void add_sighting(const Checker *checker, guint index, const Files *files, Outcome *outcome)
{
    const Sighting *sighting = SIGHTING(checker->sightings, index);

    switch (sighting->report.problem) {
    case CLV_RACE:
    case CLV_STORE_RACE:
        add_race(checker, index, files, outcome);
        break;
    case CLV_LOCK_STEP_RACE:
        add_note(sighting, "this relies on the lock-step that the suite declares", files, outcome);
        break;
    case CLV_OUTSIDE:
    case CLV_MISALIGNED:
    case CLV_BAD_INDEX:
    case CLV_FORBIDDEN:
        add_once(outcome, (Finding){KIND_OUT_OF_BOUNDS, describe_stray(sighting),
                                    .places = {place_of(sighting, files)}});
        break;
    case CLV_DIVERGED:
        add_once(outcome, describe_divergence(sighting, files));
        break;
    case CLV_UNWAITED:
        add_once(
            outcome,
            (Finding){
                KIND_BARRIER_DIVERGENCE,
                text_format(
                    "a work-item of %s ends without waiting for this copy; call wait_group_events",
                    sighting->kernel),
                .places = {place_of(sighting, files)}});
        break;
    case CLV_BAD_EVENT:
        add_once(outcome,
                 (Finding){KIND_API_ERROR,
                           text_format("%s waits for an event that no copy gave", sighting->kernel),
                           .places = {place_of(sighting, files)}});
        break;
    case CLV_OVERFLOW:
        outcome_stop(outcome, GAP_ENGINE,
                     "%s has more fences or barriers than it can count in so large a launch",
                     sighting->kernel);
        break;
    default:
        break;
    }
}

void findings_add(const Checker *checker, const Files *files, Outcome *outcome)
{
    for (guint i = 0; i < checker->sightings->len; i++)
        add_sighting(checker, i, files, outcome);
    /* Unwritten reads often follow from the rest, so they come last, and those that matter first.
     */
    for (int matters = 1; matters >= 0; matters--) {
        for (guint i = 0; i < checker->sightings->len; i++) {
            const Sighting *read = SIGHTING(checker->sightings, i);
            if (read->report.problem == CLV_UNWRITTEN && read->matters == matters)
                add_unwritten(checker, read, files, outcome);
        }
    }
    if (checker->is_log_full)
        outcome_stop(outcome, GAP_ERROR,
                     "a launch has problems at more than the %d sites that are shown",
                     CLV_MOST_REPORTS);
    if (checker->diverged)
        outcome_stop(outcome, GAP_ERROR, "after a divergent barrier, nothing more can be checked");
}
