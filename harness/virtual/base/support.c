#include "base/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

struct MapEntry {
    uint64_t key, value;
};

static void *or_die(void *memory)
{
    if (!memory) {
        fputs("clvet: the virtual GPU is out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return or_die(calloc(GREATER(count, 1), size));
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_die(length < 0 ? NULL : text);
}

void *grow(void *array, size_t *capacity, size_t size)
{
    *capacity = GREATER(2 * *capacity, 8);
    return or_die(reallocarray(array, *capacity, size));
}

/* The entry that has the key, or the empty one that would. */
static struct MapEntry *find_entry(const Map *map, uint64_t key)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    size_t at = (key * golden_ratio) >> (64 - __builtin_ctzll(map->capacity));

    while (map->entries[at].key && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

uint64_t map_get(const Map *map, uint64_t key)
{
    return map->count ? find_entry(map, key)->value : 0;
}

static void enlarge(Map *map)
{
    Map larger = {.count = map->count, .capacity = GREATER(4 * map->capacity, 16)};

    larger.entries = NEW(struct MapEntry, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key)
            *find_entry(&larger, map->entries[i].key) = map->entries[i];
    }
    free(map->entries);
    *map = larger;
}

void map_set(Map *map, uint64_t key, uint64_t value)
{
    if (2 * map->count >= map->capacity)
        enlarge(map);

    struct MapEntry *entry = find_entry(map, key);
    if (!entry->key)
        map->count++;
    *entry = (struct MapEntry){key, value};
}

void map_clear(Map *map)
{
    free(map->entries);
    *map = (Map){0};
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
