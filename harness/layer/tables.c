#include "layer.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void lock(void)
{
    pthread_mutex_lock(&mutex);
}

void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

void lock_survive_forks(void)
{
    pthread_atfork(lock, unlock, unlock);
}

static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return x ^ x >> 32;
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    uint64_t hash = mix(seed + size + 1);
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = mix(hash ^ word) + seed;
    }
    return hash ? hash : 1;
}

static size_t place_of(const Table *table, uint64_t key)
{
    size_t at = mix(key) % table->room;
    while (table->keys[at] && table->keys[at] != key)
        at = (at + 1) % table->room;
    return at;
}

void *table_find(const Table *table, uint64_t key)
{
    return table->room ? table->values[place_of(table, key)] : NULL;
}

static bool grow(Table *table)
{
    size_t room = 2 * table->room + 64;
    Table larger = {calloc(room, sizeof(uint64_t)), calloc(room, sizeof(void *)), room,
                    table->count};
    bool grows = larger.keys && larger.values;

    for (size_t i = 0; grows && i < table->room; i++) {
        size_t at = place_of(&larger, table->keys[i]);
        larger.keys[at] = table->keys[i];
        larger.values[at] = table->values[i];
    }
    free(grows ? table->keys : larger.keys);
    free(grows ? table->values : larger.values);
    *table = grows ? larger : *table;
    return grows;
}

void *table_at(Table *table, uint64_t key, size_t size)
{
    if (!key || (2 * table->count >= table->room && !grow(table)))
        return NULL;
    size_t at = place_of(table, key);
    if (!table->values[at] && (table->values[at] = calloc(1, size))) {
        table->keys[at] = key;
        table->count++;
    }
    return table->values[at];
}
