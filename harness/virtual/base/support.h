/* Memory, lists and text. The driver is loaded into applications, so it does without GLib. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define INLINE static inline __attribute__((always_inline))
#define UNUSED __attribute__((unused))
#define FORMAT(position) __attribute__((format(printf, position, (position) + 1)))

/* Zeroed memory. These end the process if there is none, so they are not for buffers. */
void *allocate(size_t count, size_t size);
#define NEW(Type, count) ((Type *)allocate(count, sizeof(Type)))
char *format_text(const char *format, ...) FORMAT(1);

/* An array that grows. One that is all zeros is empty, and free(list.at) ends it. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *at; /* NOLINT(bugprone-macro-parentheses) */                                         \
        size_t count, capacity;                                                                    \
    }

#define APPEND(list, ...)                                                                          \
    do {                                                                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).at = grow((list).at, &(list).capacity, sizeof *(list).at);                      \
        (list).at[(list).count] = __VA_ARGS__;                                                     \
        (list).count++;                                                                            \
    } while (0)

void *grow(void *array, size_t *capacity, size_t size);

/* A hash table from numbers or addresses to numbers. One that is all zeros is empty. */
typedef struct {
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

/* The key must not be 0. A key that is not there has the value 0. */
uint64_t map_get(const Map *map, uint64_t key);
void map_set(Map *map, uint64_t key, uint64_t value);
void map_clear(Map *map);

/* A hash of a sequence of numbers, with one more. For a given hash, no two numbers collide. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t number)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    hash = (hash ^ number) * golden_ratio;
    return hash ^ (hash >> 32);
}

static inline uint64_t round_up(uint64_t number, uint64_t multiple)
{
    return (number + multiple - 1) / multiple * multiple;
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

static inline const char *without_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return starts_with(text, mark) ? text + strlen(mark) : text;
}

static inline bool starts_with_one_of(const char *text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (starts_with(text, prefixes[i]))
            return true;
    }
    return false;
}

/* Of a clock that never goes back. */
double seconds_now(void);
