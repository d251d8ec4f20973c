/* OpenCL 3.0 API specification, 3.3.7: a release synchronises with an acquire that reads from its
 * release sequence, if the scope of each takes in the other. An atomic orders only the address
 * space of its own word unless it is sequentially consistent, and a fence orders those in its
 * flags.
 *
 * OpenCL C 1.x promises nothing of the kind. There we accept what everybody writes: any fence or
 * barrier releases to the whole device, and any atomic whose result is heeded acquires. */
#include "machine/hand_offs.h"

#include "machine/findings.h"
#include "machine/ordering.h"

/* What the release sequence of one word carries, for one scope. */
typedef struct {
    Knowledge sent[HANDED_SPACES];
    Stamp sender; /* the last */
    Scope spread; /* the narrowest scope that has all senders */
} Parcel;

typedef struct {
    Parcel by_scope[SCOPE_COUNT];
} Mailbox;

typedef struct {
    Reach by_space[HANDED_SPACES];
} Releases;

static struct {
    LIST(Mailbox) mailboxes;
    Map mailbox_of;     /* by the address of its word, and counted from 1 */
    Releases *releases; /* by site: those of the last atomic write there */
} post;

static void widen(Reach *reach, Scope scope, unsigned site)
{
    if (scope >= reach->scope)
        *reach = (Reach){scope, site};
}

/* All that the running work-item knows and has done. What it does next is not part of that. */
static Knowledge snapshot(VirtualSpace space)
{
    Item *item = machine.item;

    if (!machine.kernel->may_hand_over[space])
        return 0;
    begin_epoch();
    return knowledge_add(item->hand_offs->known[space], item->stamp, SCOPE_ITEM);
}

static void acquire(HandOffs *own, VirtualSpace space, Scope scope, unsigned site)
{
    for (Scope within = SCOPE_ITEM; within <= scope; within++) {
        own->known[space] = knowledge_join(own->known[space], own->received[space][within]);
        own->received[space][within] = 0;
    }
    widen(&own->observed.acquire[space], scope, site);
}

static void release_by_fence(HandOffs *own, VirtualSpace space, Scope scope, Knowledge all,
                             unsigned site)
{
    for (Scope within = SCOPE_ITEM; within < scope; within++)
        own->released[space][within] = 0;
    own->released[space][scope] = all;
    widen(&own->last_fence[space], scope, site);
}

void machine_fence(unsigned site, unsigned flags, Order order, Scope scope)
{
    HandOffs *own = machine.item->hand_offs;

    if (flags & FENCE_IMAGE)
        machine.item->image_fence = begin_epoch();
    for (VirtualSpace space = 0; own && (int)space < HANDED_SPACES; space++) {
        if (!(flags & 1U << space))
            continue;
        if (order & ORDER_ACQUIRE)
            acquire(own, space, scope, site);
        if (order & ORDER_RELEASE)
            release_by_fence(own, space, is_legacy() ? SCOPE_DEVICE : scope, snapshot(space), site);
    }
}

static Knowledge pool_knowledge(Item *items, unsigned count, VirtualSpace space)
{
    Knowledge all = 0;
    Knowledge last = 0;

    for (Item *item = items; item < items + count; item++) {
        if (item->hand_offs->known[space] != last)
            all = knowledge_join(all, item->hand_offs->known[space]);
        last = item->hand_offs->known[space];
    }
    return all;
}

void hand_off_at_barrier(unsigned site, Item *items, unsigned count, Scope among, unsigned flags,
                         Scope scope)
{
    for (VirtualSpace space = 0; items->hand_offs && (int)space < HANDED_SPACES; space++) {
        bool is_fenced = flags & 1U << space;
        if (!machine.kernel->may_hand_over[space] || (!is_fenced && !is_legacy()))
            continue;

        for (Item *item = items; is_fenced && item < items + count; item++)
            acquire(item->hand_offs, space, scope, site);
        Knowledge all = pool_knowledge(items, count, space);
        if (is_fenced)
            all = knowledge_add(all, items->stamp, among);
        for (Item *item = items; item < items + count; item++) {
            item->hand_offs->known[space] = all;
            if (is_fenced)
                release_by_fence(item->hand_offs, space, is_legacy() ? SCOPE_DEVICE : scope, all,
                                 site);
        }
    }
}

static bool orders_space(Order order, VirtualSpace of_word, VirtualSpace space)
{
    return space == of_word || order == ORDER_SEQ_CST;
}

static void observe(unsigned site, Stamp write)
{
    Observation *observed = &machine.item->hand_offs->observed;

    if (!write || !post.releases || stamp_same_item(write, machine.item->stamp))
        return;
    *observed = (Observation){.write = write, .read_site = site};
    memcpy(observed->release, post.releases[stamp_site(write)].by_space, sizeof observed->release);
    if (stamp_group(write) != machine.group->number)
        machine.group->last_observer = machine.item;
}

static void receive(const Mailbox *mailbox, VirtualSpace of_word)
{
    HandOffs *own = machine.item->hand_offs;

    for (Scope scope = SCOPE_SUB_GROUP; scope <= SCOPE_DEVICE; scope++) {
        const Parcel *parcel = &mailbox->by_scope[scope];
        if (!parcel->sender)
            continue;
        Scope needed = GREATER(scope_between(parcel->sender, machine.item->stamp), parcel->spread);
        /* A word of local memory may hold what an earlier group in this place left. */
        if (needed > scope || (of_word == SPACE_LOCAL && needed == SCOPE_DEVICE))
            continue;
        for (VirtualSpace space = 0; (int)space < HANDED_SPACES; space++)
            own->received[space][needed] =
                knowledge_join(own->received[space][needed], parcel->sent[space]);
    }
}

static Mailbox *find_mailbox(const void *word)
{
    size_t number = map_get(&post.mailbox_of, (uintptr_t)word);
    return number ? &post.mailboxes.at[number - 1] : NULL;
}

static void send(const void *word, VirtualSpace of_word, VirtualSpace space, Scope scope,
                 Knowledge knowledge)
{
    if (!knowledge || scope == SCOPE_ITEM)
        return;
    if (!find_mailbox(word)) {
        APPEND(post.mailboxes, (Mailbox){0});
        map_set(&post.mailbox_of, (uintptr_t)word, post.mailboxes.count);
    }
    if (of_word == SPACE_LOCAL)
        scope = LESSER(scope, SCOPE_GROUP);

    Parcel *parcel = &find_mailbox(word)->by_scope[scope];
    Scope apart = parcel->sender ? scope_between(parcel->sender, machine.item->stamp) : SCOPE_ITEM;
    if (apart > scope)
        *parcel = (Parcel){0};
    else
        parcel->spread = GREATER(parcel->spread, apart);
    parcel->sender = machine.item->stamp;
    parcel->sent[space] = knowledge_join(parcel->sent[space], knowledge);
}

/* A store that is no read-modify-write ends the release sequences of all others. */
static void end_sequences(Mailbox *mailbox)
{
    for (Scope scope = SCOPE_SUB_GROUP; scope <= SCOPE_DEVICE; scope++) {
        Parcel *parcel = &mailbox->by_scope[scope];
        if (parcel->spread != SCOPE_ITEM || !stamp_same_item(parcel->sender, machine.item->stamp))
            *parcel = (Parcel){0};
    }
}

static void release(unsigned site, const Atomic *atomic, const void *word, VirtualSpace of_word)
{
    HandOffs *own = machine.item->hand_offs;

    if (!post.releases)
        post.releases = NEW(Releases, machine.kernel->sites.count);
    for (VirtualSpace space = 0; (int)space < HANDED_SPACES; space++) {
        Reach reach = own->last_fence[space];
        if ((atomic->order & ORDER_RELEASE) && orders_space(atomic->order, of_word, space)) {
            send(word, of_word, space, atomic->scope, snapshot(space));
            widen(&reach, atomic->scope, site);
        }
        for (Scope scope = SCOPE_SUB_GROUP; scope <= SCOPE_DEVICE; scope++)
            send(word, of_word, space, LESSER(scope, atomic->scope), own->released[space][scope]);
        post.releases[site].by_space[space] = reach;
    }
}

void hand_off_at_atomic(unsigned site, const Atomic *atomic, const void *word, VirtualSpace of_word,
                        bool has_stored, Stamp last_write)
{
    HandOffs *own = machine.item->hand_offs;
    Order order = has_stored || !atomic->update ? atomic->order : atomic->failure_order;

    if (!own)
        return;
    Mailbox *mailbox = find_mailbox(word);

    /* What a kernel does not look at cannot tell it that the sender came first. */
    if (atomic->reads && atomic->heeds_result) {
        observe(site, last_write);
        if (mailbox)
            receive(mailbox, of_word);
        for (VirtualSpace space = 0; (int)space < HANDED_SPACES; space++) {
            if (is_legacy() || ((order & ORDER_ACQUIRE) && orders_space(order, of_word, space)))
                acquire(own, space, atomic->scope, site);
        }
    }
    if (mailbox && !atomic->reads)
        end_sequences(mailbox);
    if (has_stored)
        release(site, atomic, word, of_word);
}

bool is_handed_over(Stamp earlier, VirtualSpace space)
{
    const HandOffs *own = machine.item->hand_offs;
    return own && (int)space < HANDED_SPACES && own->known[space] &&
           knowledge_covers(own->known[space], earlier);
}

/* The observation on which the running work-item seems to rely, or NULL. */
static const Observation *relevant_observation(Stamp earlier, VirtualSpace space)
{
    const Observation *observed = &machine.item->hand_offs->observed;
    const Item *observer = machine.group->last_observer;

    if (stamp_group(earlier) != machine.group->number)
        return observer && observer->hand_offs->observed.write ? &observer->hand_offs->observed
                                                               : NULL;

    /* Within a group a barrier is the likelier cure, unless the kernel plainly tries a hand-off. */
    bool tries = observed->release[space].scope != SCOPE_ITEM ||
                 (!is_legacy() && observed->acquire[space].scope != SCOPE_ITEM) ||
                 (!is_legacy() && stamp_same_item(observed->write, earlier));
    bool is_recent = stamp_group(observed->write) == machine.group->number &&
                     stamp_epoch(observed->write) >= machine.group->last_barrier;
    return observed->write && tries && is_recent ? observed : NULL;
}

bool explain_hand_off(Stamp earlier, VirtualSpace space, VirtualFinding *race)
{
    if (!machine.item->hand_offs || (int)space >= HANDED_SPACES)
        return false;
    const Observation *observed = relevant_observation(earlier, space);
    if (!observed)
        return false;

    Scope needed = scope_between(earlier, machine.item->stamp);
    Reach release = observed->release[space];
    Reach acquired = observed->acquire[space];
    VirtualPlace *place = &race->places[2];

    if (release.scope == SCOPE_ITEM) {
        race->missing = MISSING_RELEASE;
        finding_set_site(place, stamp_site(observed->write), ACTION_ATOMIC_WRITE);
    } else if (release.scope < needed) {
        race->missing = MISSING_RELEASE_SCOPE;
        finding_set_site(place, release.site, ACTION_CALL);
    } else if (acquired.scope == SCOPE_ITEM) {
        race->missing = MISSING_ACQUIRE;
        finding_set_site(place, observed->read_site, ACTION_ATOMIC_READ);
    } else if (acquired.scope < needed) {
        race->missing = MISSING_ACQUIRE_SCOPE;
        finding_set_site(place, acquired.site, ACTION_CALL);
    } else {
        race->missing = MISSING_HAND_OFF;
        finding_set_site(place, observed->read_site, ACTION_ATOMIC_READ);
    }
    return true;
}

void hand_offs_end_launch(void)
{
    free(post.mailboxes.at);
    free(post.releases);
    map_clear(&post.mailbox_of);
    memset(&post, 0, sizeof post);
    knowledge_end_launch();
}
