#include "machine/async_copies.h"

#include "machine/findings.h"
#include "machine/objects.h"
#include "machine/ordering.h"

typedef struct {
    unsigned site;
    const AsyncCopy *copy;
} CopyCall;

/* That has been reported, and a wild count would keep it coming for ever. */
static bool is_astray(Pointer pointer)
{
    Target target = target_of(pointer);
    return !target.object || (size_t)target.offset >= target.object->size;
}

static void copy_elements(unsigned site, const AsyncCopy *copy)
{
    uint64_t size = copy->element_size;

    for (uint64_t i = 0; i < copy->count; i++) {
        Pointer to = copy->to + i * copy->to_stride * size;
        Pointer from = copy->from + i * copy->from_stride * size;
        machine_copy(site, to, from, size, size, size);
        if (is_astray(to) || is_astray(from))
            break;
    }
}

static void resolve_copy(const Meeting *meeting, void *const *members, unsigned count)
{
    const CopyCall *call = meeting->context;
    Group *group = machine.group;
    Item copier = *machine.item;
    Item *host = machine.item;

    clock_tick();
    uint64_t number = ++group->copy_count;
    uint64_t event = call->copy->event ? call->copy->event : number;
    copier.stamp = stamp_of(group->number, stamp_layout.last_epoch - number,
                            machine.group_size + number % COPY_ITEMS);
    copier.sub_group = &(SubGroup){0};
    APPEND(group->copies, (PendingCopy){copier.stamp | call->site, event});
    group->has_narrow_order = true;

    machine.item = &copier;
    copy_elements(call->site, call->copy);
    machine.item = host;
    for (unsigned i = 0; i < count; i++)
        *(uint64_t *)members[i] = event;
}

uint64_t machine_async_copy(unsigned site, const AsyncCopy *copy)
{
    uint64_t event = 0;
    Meeting meeting = {
        .among = SCOPE_GROUP,
        .uniforms = {copy->to, copy->from, copy->count, copy->to_stride, copy->from_stride,
                     copy->event},
        .resolve = resolve_copy,
        .context = &(CopyCall){site, copy},
        .contribution = &event,
    };
    machine_meet(site, &meeting);
    return event;
}

typedef LIST(uint64_t) Events;

static void resolve_wait(const Meeting *meeting, UNUSED void *const *members, UNUSED unsigned count)
{
    const Events *events = meeting->context;
    Group *group = machine.group;

    for (size_t i = 0; i < events->count; i++) {
        size_t kept = 0;
        for (size_t j = 0; j < group->copies.count; j++) {
            if (group->copies.at[j].event != events->at[i])
                group->copies.at[kept++] = group->copies.at[j];
        }
        group->copies.count = kept;
    }
}

void machine_wait_for_copies(unsigned site, uint64_t count, Pointer events)
{
    Events list = {0};
    Meeting meeting = {
        .among = SCOPE_GROUP, .uniforms = {count}, .resolve = resolve_wait, .context = &list};

    for (uint64_t i = 0; i < count; i++) {
        Word event = machine_load_8(site, events + i * sizeof event.bits, sizeof event.bits);
        if (event.unwritten)
            machine_use_unwritten(site, ACTION_CALL);
        else if (!event.bits || event.bits > machine.group->copy_count)
            machine_report(site, FAULT_UNKNOWN_EVENT, ACTION_CALL, 0, "%s", "");
        if (is_astray(events + i * sizeof event.bits))
            break;
        APPEND(list, event.bits);
        meeting.uniforms[1] = hash_mix(meeting.uniforms[1], event.bits);
    }
    machine_meet(site, &meeting);
    free(list.at);
}

void async_copies_end_group(void)
{
    const Group *group = machine.group;

    for (size_t i = 0; i < group->copies.count; i++) {
        if (finding_begin(FAULT_UNWAITED_COPY, group->copies.at[i].stamp, ACTION_CALL, 0))
            finding_end();
    }
}
