/* What the layer has left in a folder, as typed launches. */
#pragma once

#include "core/executor.h"
#include "core/judges/judges.h"
#include "data/type_names.h"
#include "support/arena.h"
#include "support/json.h"

typedef struct {
    const char *name;
    VectorType type;
    Image image;
    uint64_t start, size;              /* in bytes, within the application's buffer */
    uint64_t written_from, written_to; /* in bytes, from `start` */
    bool is_writable;
    GBytes *before, *after; /* the second is NULL if the launch was not seen to end */

    /* A replay sets these for a writable buffer. */
    GBytes *unsteady; /* a byte for each scalar; NULL if there is none */
    uint64_t unsteady_count;
} Captured;

typedef enum {
    PASSED_NULL,
    PASSED_MEMORY,
    PASSED_LOCAL,
    PASSED_SAMPLER,
    PASSED_VALUE
} PassedKind;

typedef struct {
    PassedKind kind;
    const char *name;
    VectorType type; /* its scalar is NULL for a struct */
    Captured *memory;
    uint64_t offset, size; /* in bytes, within that; or of the local array */
    Sampler sampler;
    GBytes *value;
} Passed;

typedef struct {
    const char *kernel, *group;
    const char *source, *options; /* the first is one text, with its headers put in */
    Range range;
    Passed *arguments;
    Captured *memory;
    size_t argument_count, memory_count;
} Recorded;

typedef struct {
    char *folder;
    bool layer_loaded;
    GPtrArray *launches; /* the distinct ones */
    const char *device;  /* the name of the first one's */
    json_t *left_out;    /* "kernel: reason" to a count */
    GPtrArray *contents; /* every GBytes above */
    Arena arena;
} Recording;

Recording *recording_read(const char *folder);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

/* Takes `bytes` over, which may be NULL, and returns it. */
GBytes *recording_keep(Recording *recording, GBytes *bytes);
/* A content of the layer's by its name; NULL if it could not be stored. */
GBytes *recording_content(Recording *recording, const char *name);
/* A text that the layer has spelt in hex. */
const char *recording_text(Recording *recording, const char *hex);
