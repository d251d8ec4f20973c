#include "engines/virtual/findings.h"

#include <inttypes.h>

/* ---- Places ---- */

/* Each follows the name of a work-item. */
static const char *const action_phrases[] = {
    [ACTION_READ] = "reads it",
    [ACTION_WRITE] = "writes it",
    [ACTION_ATOMIC_READ] = "reads it atomically",
    [ACTION_ATOMIC_WRITE] = "updates it atomically",
    [ACTION_COPY_READ] = "reads it by an asynchronous copy",
    [ACTION_COPY_WRITE] = "writes it by an asynchronous copy",
    [ACTION_BRANCH] = "branches on it",
    [ACTION_ADDRESS] = "uses it in an address",
    [ACTION_CALL] = "makes this call",
    [ACTION_COMPUTE] = "computes it",
    [ACTION_DECLARE] = "declares it",
    [ACTION_END] = "has ended without making it",
};

static bool writes(VirtualAction action)
{
    return action == ACTION_WRITE || action == ACTION_ATOMIC_WRITE || action == ACTION_COPY_WRITE;
}

static bool is_copy(VirtualAction action)
{
    return action == ACTION_COPY_READ || action == ACTION_COPY_WRITE;
}

static char *name_ids(const uint64_t ids[3])
{
    return g_strdup_printf("(%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", ids[0], ids[1], ids[2]);
}

static char *name_item(const VirtualPlace *place)
{
    g_autofree char *item = name_ids(place->local_id);
    g_autofree char *group = name_ids(place->group_id);

    if (is_copy(place->action))
        return g_strconcat("group ", group, NULL);
    return g_strconcat("item ", item, " of group ", group, NULL);
}

static Place place_at(const VirtualFrame *frame, const Files *files)
{
    return files_place(files, *frame->file ? frame->file : "input.cl", frame->line);
}

static Place place_of(const VirtualPlace *found, const Files *files)
{
    Place place = {0};

    if (found->action == ACTION_NONE)
        return place;
    if (found->frame_count)
        place = place_at(&found->frames[0], files);
    Place *callee = &place;
    for (unsigned i = 1; i < found->frame_count; i++) {
        callee->caller = g_new(Place, 1);
        *callee->caller = place_at(&found->frames[i], files);
        callee = callee->caller;
    }
    if (found->has_item) {
        place.who = name_item(found);
        place.action = g_strdup(action_phrases[found->action]);
    }
    return place;
}

/* ---- Objects ---- */

static const char *const space_names[] = {
    [SPACE_LOCAL] = "local",       [SPACE_GLOBAL] = "global",   [SPACE_IMAGE] = "image",
    [SPACE_CONSTANT] = "constant", [SPACE_PRIVATE] = "private",
};

static char *name_object(const VirtualFinding *found)
{
    if (*found->object)
        return g_strdup_printf("'%s'", found->object);
    return g_strdup_printf("an object in %s memory", space_names[found->space]);
}

static char *name_pixel(const VirtualFinding *found, const char *image)
{
    uint64_t offset = (uint64_t)found->offset;
    bool has_slices = found->slice_pitch && found->slice_pitch < found->object_size;
    uint64_t in_slice = has_slices ? offset % found->slice_pitch : offset;
    char *pixel =
        text_format("pixel (%" PRIu64 ",%" PRIu64,
                    in_slice % found->row_pitch / found->element_size, in_slice / found->row_pitch);

    if (has_slices)
        text_append(&pixel, ",%" PRIu64, offset / found->slice_pitch);
    text_append(&pixel, ") of %s", image);
    return pixel;
}

/* `keys[5]`, `byte 2 of keys[5]`, or as much of that as is known. */
static char *name_element(const VirtualFinding *found)
{
    g_autofree char *object = name_object(found);
    int64_t size = (int64_t)found->element_size;

    if (found->space == SPACE_IMAGE && found->row_pitch && size)
        return name_pixel(found, object);
    if ((!size || !*found->object) && found->offset == 0)
        return g_steal_pointer(&object);
    if (!size || !*found->object)
        return g_strdup_printf("byte %" PRId64 " of %s", found->offset, object);

    int64_t within = (found->offset % size + size) % size;
    int64_t index = (found->offset - within) / size;
    if (within)
        return g_strdup_printf("byte %" PRId64 " of %s[%" PRId64 "]", within, found->object, index);
    return g_strdup_printf("%s[%" PRId64 "]", found->object, index);
}

/* ---- Rules and facts ---- */

static const Rule fault_rules[FAULT_COUNT] = {
    [FAULT_OVERRUN] = RULE_OVERRUN,
    [FAULT_BAD_INDEX] = RULE_BAD_INDEX,
    [FAULT_NULL_POINTER] = RULE_NULL_POINTER,
    [FAULT_WILD_POINTER] = RULE_WILD_POINTER,
    [FAULT_DANGLING_POINTER] = RULE_DANGLING_POINTER,
    [FAULT_MISALIGNED] = RULE_MISALIGNED_ACCESS,
    [FAULT_FORBIDDEN_ACCESS] = RULE_FORBIDDEN_ACCESS,
    [FAULT_OUTSIDE_IMAGE] = RULE_OUTSIDE_IMAGE,
    [FAULT_DIVERGENT_CALL] = RULE_DIVERGENT_CALL,
    [FAULT_DIVERGENT_ARGUMENTS] = RULE_DIVERGENT_ARGUMENTS,
    [FAULT_UNWAITED_COPY] = RULE_UNWAITED_COPY,
    [FAULT_UNKNOWN_EVENT] = RULE_UNKNOWN_EVENT,
    [FAULT_INVALID_CALL] = RULE_INVALID_CALL,
    [FAULT_UNWRITTEN] = RULE_UNWRITTEN_VALUE,
    [FAULT_MISSING_RETURN] = RULE_MISSING_RETURN,
    [FAULT_UNSPECIFIED_VALUE] = RULE_UNSPECIFIED_VALUE,
    [FAULT_SIGNED_OVERFLOW] = RULE_SIGNED_OVERFLOW,
    [FAULT_UNREACHABLE] = RULE_UNREACHABLE,
    [FAULT_DEADLOCK] = RULE_DEADLOCK,
    [FAULT_LOCK_STEP_DEADLOCK] = RULE_LOCK_STEP_DEADLOCK,
    [FAULT_TIMEOUT] = RULE_ENDLESS_LAUNCH,
};

static const Rule race_rules[] = {
    [MISSING_BARRIER] = RULE_MISSING_GLOBAL_BARRIER,  [MISSING_BARRIER_FLAGS] = RULE_WEAK_BARRIER,
    [MISSING_GROUP_ORDER] = RULE_RACE_BETWEEN_GROUPS, [MISSING_COPY_WAIT] = RULE_RACE_WITH_COPY,
    [MISSING_ATOMIC_SCOPE] = RULE_NARROW_ATOMIC,      [MISSING_RELEASE] = RULE_MISSING_RELEASE,
    [MISSING_RELEASE_SCOPE] = RULE_NARROW_RELEASE,    [MISSING_ACQUIRE] = RULE_MISSING_ACQUIRE,
    [MISSING_ACQUIRE_SCOPE] = RULE_NARROW_ACQUIRE,    [MISSING_HAND_OFF] = RULE_RACE_PAST_HAND_OFF,
};

Rule virtual_finding_rule(const VirtualFinding *found)
{
    if (found->fault != FAULT_RACE)
        return fault_rules[found->fault];
    if (found->missing == MISSING_BARRIER && found->space == SPACE_LOCAL)
        return RULE_MISSING_LOCAL_BARRIER;
    if (found->missing == MISSING_BARRIER && found->space == SPACE_IMAGE)
        return RULE_MISSING_IMAGE_BARRIER;
    return race_rules[found->missing];
}

static const char *fence_flag(VirtualSpace space)
{
    if (space == SPACE_LOCAL)
        return "CLK_LOCAL_MEM_FENCE";
    return space == SPACE_IMAGE ? "CLK_IMAGE_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
}

/* What is done with a value that is not defined. */
static const char *name_use(VirtualAction action)
{
    if (action == ACTION_BRANCH)
        return "branches on";
    if (action == ACTION_ADDRESS)
        return "makes an address from";
    return writes(action) ? "stores" : "uses";
}

/* `element` and `object` are the names to choose from. */
static Facts facts_of(const VirtualFinding *found, const char *element, const char *object)
{
    VirtualAction action = found->places[0].action;
    const char *what = *found->what ? found->what : NULL;
    Facts facts = {.object = element,
                   .space = space_names[found->space],
                   .access = writes(action) ? "write" : "read",
                   .offset = found->offset,
                   .size = (int64_t)found->size};

    switch (found->fault) {
    case FAULT_OVERRUN:
        facts.total = (int64_t)found->object_size;
        return facts;
    case FAULT_BAD_INDEX:
        facts.object = object;
        facts.total = (int64_t)found->total;
        return facts;
    case FAULT_WILD_POINTER:
        return (Facts){.object = "a pointer", .access = facts.access, .size = facts.size};
    case FAULT_NULL_POINTER:
        return (Facts){.access = facts.access, .offset = facts.offset, .size = facts.size};
    case FAULT_DANGLING_POINTER:
        return (Facts){.object = object, .access = facts.access};
    case FAULT_MISALIGNED:
        return facts;
    case FAULT_FORBIDDEN_ACCESS:
        facts.access = writes(action) ? "writes" : "reads";
        facts.what = writes(action) ? "read-only" : "write-only";
        return facts;
    case FAULT_OUTSIDE_IMAGE:
        return (Facts){.object = object, .access = facts.access, .account = what};
    case FAULT_RACE:
        facts.access =
            writes(action) && writes(found->places[1].action) ? "write-write" : "read-write";
        facts.what = found->missing == MISSING_BARRIER_FLAGS ? fence_flag(found->space) : NULL;
        return facts;
    case FAULT_UNWRITTEN:
        facts = (Facts){.access = name_use(action)};
        if (*found->object)
            facts.object = found->offset < 0 ? object : element;
        return facts;
    case FAULT_MISSING_RETURN:
    case FAULT_UNSPECIFIED_VALUE:
        return (Facts){.access = name_use(action), .what = what};
    case FAULT_SIGNED_OVERFLOW:
        return (Facts){.account = what};
    case FAULT_DEADLOCK:
    case FAULT_LOCK_STEP_DEADLOCK:
        return (Facts){
            .object = element, .count = (int64_t)found->count, .total = (int64_t)found->total};
    default:
        return (Facts){
            .what = what, .count = (int64_t)found->count, .total = (int64_t)found->total};
    }
}

/* ---- Findings and notes ---- */

static char *describe_weak_link(const VirtualPlace *link, const Files *files)
{
    Place place = place_at(&link->frames[0], files);
    char *detail = text_format("this is too weak, at %s:%" PRId64, place.file, place.line);

    if (place.source)
        text_append(&detail, ":\n    %s", place.source);
    place_clear(&place);
    return detail;
}

static void set_action(Place *place, const char *action)
{
    g_free(place->action);
    place->action = g_strdup(action);
}

static void name_waits(const VirtualFinding *found, Finding *finding)
{
    VirtualAction other = found->places[1].action;

    set_action(&finding->places[0], "waits for it");
    if (found->fault == FAULT_LOCK_STEP_DEADLOCK)
        set_action(&finding->places[1], "cannot come here until then");
    else if (other == ACTION_ATOMIC_WRITE)
        set_action(&finding->places[1], "would change it, but cannot start until a group ends");
    else if (other == ACTION_ATOMIC_READ)
        set_action(&finding->places[1], "waits too, for another word");
}

static Finding describe(const VirtualFinding *found, const Files *files)
{
    g_autofree char *element = name_element(found);
    g_autofree char *object = name_object(found);
    const VirtualPlace *first = &found->places[0];
    const VirtualPlace *second = &found->places[1];
    const VirtualPlace *weak_link = &found->places[2];
    Facts facts = facts_of(found, element, object);

    facts.kernel = found->kernel;
    Finding finding = finding_new(virtual_finding_rule(found), facts, NULL);

    /* Which side of a race came first is chance, so the writer goes first. */
    bool swaps = found->fault == FAULT_RACE && !writes(first->action);
    finding.places[0] = place_of(swaps ? second : first, files);
    finding.places[1] = place_of(swaps ? first : second, files);
    finding.two_stores = found->fault == FAULT_RACE && first->action == ACTION_WRITE &&
                         second->action == ACTION_WRITE;
    if (finding.kind == KIND_DEADLOCK)
        name_waits(found, &finding);
    /* With one place, the message has said what happened there. */
    if (second->action == ACTION_NONE)
        g_clear_pointer(&finding.places[0].action, g_free);
    if (weak_link->action != ACTION_NONE && weak_link->frame_count)
        finding.detail = describe_weak_link(weak_link, files);
    return finding;
}

static void add_note(const VirtualFinding *found, const char *text, const Files *files,
                     Outcome *outcome)
{
    Place place = place_at(&found->places[0].frames[0], files);
    outcome_note(outcome, "%s:%" PRId64 ": %s", place.file, place.line, text);
    place_clear(&place);
}

static void add_lack(const VirtualFinding *found, const Files *files, Outcome *outcome)
{
    Place place = place_of(&found->places[0], files);

    if (place.file)
        outcome_stop(outcome, GAP_ENGINE, "it lacks %s, which %s:%" PRId64 " uses", found->what,
                     place.file, place.line);
    else
        outcome_stop(outcome, GAP_ENGINE, "it lacks %s", found->what);
    place_clear(&place);
}

static void add_fault(const VirtualFinding *found, const Files *files, Outcome *outcome)
{
    Finding finding = describe(found, files);

    if (!outcome_has_site(outcome, &finding))
        outcome_take(outcome, &finding);
    finding_clear(&finding);
    /* So a waiver of the fault makes no pass. A timeout says this by its status, as on any device.
     */
    if (virtual_fault_stops(found->fault) && found->fault != FAULT_TIMEOUT)
        outcome_stop(outcome, GAP_ERROR, "the launch of %s was given up part-way", found->kernel);
}

void virtual_finding_add(const VirtualFinding *found, const Files *files, Outcome *outcome)
{
    if (found->fault == FAULT_EQUAL_STORES)
        add_note(found, "several work-items store the same value here", files, outcome);
    else if (found->fault == FAULT_LEGACY_HAND_OFF)
        add_note(found,
                 "this relies on a hand-off by a fence and an atomic, which OpenCL C 1.x does not "
                 "promise",
                 files, outcome);
    else if (found->fault == FAULT_UNSUPPORTED)
        add_lack(found, files, outcome);
    else
        add_fault(found, files, outcome);
}
