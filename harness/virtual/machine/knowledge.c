#include "machine/knowledge.h"

#include "machine/findings.h"

enum {
    MOST_NODES = 1 << 27
};

typedef struct {
    Stamp fact; /* marked with its scope; 0 for a union */
    Knowledge parents[2];
    uint64_t visit; /* the last search that came by */
} Node;

static LIST(Node) nodes;

/* A search goes breadth first, stops at the first fact that will do, and is taken up again by the
 * next question to the same knowledge. */
static struct {
    Knowledge root;
    uint64_t number;
    LIST(Knowledge) queue;
    size_t next;
    Map epochs; /* by the subject of each fact so far */
} search;

static Knowledge node_new(Stamp fact, Knowledge a, Knowledge b)
{
    if (nodes.count == MOST_NODES)
        report_unsupported(0, "so many atomics that release or acquire in one launch");
    if (!nodes.count)
        APPEND(nodes, (Node){0});
    APPEND(nodes, (Node){.fact = fact, .parents = {a, b}});
    return nodes.count - 1;
}

static bool is_parent(Knowledge parent, Knowledge child)
{
    return nodes.at[child].parents[0] == parent || nodes.at[child].parents[1] == parent;
}

Knowledge knowledge_join(Knowledge a, Knowledge b)
{
    if (!b || a == b || (a && is_parent(b, a)))
        return a;
    if (!a || is_parent(a, b))
        return b;
    return node_new(0, b, a);
}

/* The item, the sub-group or the group of a stamp, as a key that is never 0. */
static Stamp subject_of(Stamp stamp, Scope of)
{
    unsigned item = stamp_item(stamp);

    if (of == SCOPE_SUB_GROUP)
        item -= item % machine.launch->sub_group_size;
    if (of == SCOPE_GROUP)
        item = 0;
    return stamp_marked(stamp_of(stamp_group(stamp), 0, item), of + 1);
}

static Stamp subject_of_fact(Stamp fact)
{
    return stamp_marked(fact & stamp_layout.who, stamp_mark(fact));
}

Knowledge knowledge_add(Knowledge known, Stamp stamp, Scope of)
{
    Stamp subject = subject_of(stamp, of);

    /* A later fact about the same subject makes the earlier one needless. */
    if (known && subject_of_fact(nodes.at[known].fact) == subject)
        known = nodes.at[known].parents[0];
    return node_new(subject | stamp_of(0, stamp_epoch(stamp), 0), known, 0);
}

static void enqueue(Knowledge node)
{
    if (node && nodes.at[node].visit != search.number) {
        nodes.at[node].visit = search.number;
        APPEND(search.queue, node);
    }
}

static bool is_covered_so_far(Stamp access)
{
    /* A copy has no epoch to compare. Its group waited for it before the barrier, or is at fault.
     */
    if (stamp_is_copy(access))
        return map_get(&search.epochs, subject_of(access, SCOPE_GROUP));

    for (Scope of = SCOPE_ITEM; of <= SCOPE_GROUP; of++) {
        if (map_get(&search.epochs, subject_of(access, of)) > stamp_epoch(access))
            return true;
    }
    return false;
}

bool knowledge_covers(Knowledge known, Stamp access)
{
    if (search.root != known) {
        search.root = known;
        search.number++;
        search.queue.count = search.next = 0;
        map_clear(&search.epochs);
        enqueue(known);
    }
    if (is_covered_so_far(access))
        return true;

    while (search.next < search.queue.count) {
        Node node = nodes.at[search.queue.at[search.next++]];
        enqueue(node.parents[0]);
        enqueue(node.parents[1]);
        if (!node.fact ||
            map_get(&search.epochs, subject_of_fact(node.fact)) > stamp_epoch(node.fact))
            continue;
        map_set(&search.epochs, subject_of_fact(node.fact), stamp_epoch(node.fact));
        if (stamp_group(node.fact) == stamp_group(access) && is_covered_so_far(access))
            return true;
    }
    return false;
}

void knowledge_end_launch(void)
{
    free(nodes.at);
    free(search.queue.at);
    map_clear(&search.epochs);
    memset(&nodes, 0, sizeof nodes);
    memset(&search, 0, sizeof search);
}
