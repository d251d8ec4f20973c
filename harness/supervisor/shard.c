#include "supervisor/shard.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ShardItem item;
    guint place;
} Entry;

static int dearest_first(const void *left, const void *right)
{
    const ShardItem *a = left;
    const ShardItem *b = right;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    return strcmp(a->name, b->name);
}

static char *digest_of(const Entry *entries, guint count)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < count; i++) {
        g_checksum_update(checksum, (const guchar *)entries[i].item.name, -1);
        g_checksum_update(checksum, (const guchar *)"\n", 1);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

GPtrArray *shard_take(const GPtrArray *items, ShardItem (*describe)(const void *item), Shard shard,
                      json_t *run)
{
    g_autofree Entry *entries = g_new(Entry, items->len + 1);
    g_autofree uint64_t *loads = g_new0(uint64_t, shard.count);
    g_autofree bool *taken = g_new0(bool, items->len);
    GPtrArray *part = g_ptr_array_new();

    for (guint i = 0; i < items->len; i++)
        entries[i] = (Entry){describe(items->pdata[i]), i};
    qsort(entries, items->len, sizeof(Entry), dearest_first);

    for (guint i = 0; i < items->len; i++) {
        unsigned lightest = 0;
        for (unsigned k = 1; k < shard.count; k++)
            lightest = loads[k] < loads[lightest] ? k : lightest;
        loads[lightest] += entries[i].item.cost;
        taken[entries[i].place] = lightest + 1 == shard.index;
    }
    for (guint i = 0; i < items->len; i++) {
        if (taken[i])
            g_ptr_array_add(part, items->pdata[i]);
    }

    g_autofree char *digest = run ? digest_of(entries, items->len) : NULL;
    if (run)
        json_object_update_new(run, json_pack("{s{sisi}s{sIsssI}}", "shard", "index", shard.index,
                                              "count", shard.count, "selection", "total",
                                              (json_int_t)items->len, "digest", digest, "planned",
                                              (json_int_t)part->len));
    return part;
}
