/* What the layer has left in a folder, as typed launches. */
#pragma once

#include "data/type_names.h"
#include "plan/plan.h"
#include "support/arena.h"
#include "support/json.h"

typedef struct CapturedProgram CapturedProgram;

/* What the scalars of one type in a buffer must hold after the launch. */
typedef struct {
    const Type *type;
    GBytes *expected; /* with 0 for each element that is ignored */
    GBytes *ignored;  /* a byte for each element; NULL if none is */
    uint64_t judged;
    uint64_t unsteady; /* how many are ignored though they have this type */
    Tolerance tolerance;
} Expectation;

enum {
    MOST_EXPECTATIONS = 4 /* for the buffer's own type, and for each floating type */
};

typedef struct {
    Buffer buffer;                     /* whose layout is the part that has been written */
    uint64_t start, size;              /* in bytes, within the application's buffer */
    uint64_t written_from, written_to; /* in bytes, from `start` */
    bool is_writable;
    GBytes *before, *after; /* the second is NULL if the launch was not seen to end */

    /* These are set later, for a writable buffer. */
    uint8_t *roles; /* as in float_parts.h; NULL if every scalar has the buffer's type */
    Expectation expectations[MOST_EXPECTATIONS];
    size_t expectation_count; /* 0 if nothing is known of what the launch leaves */
} Captured;

typedef struct {
    Launch launch; /* its arguments give the size of a whole buffer too */
    const char *group, *device;
    bool is_first;   /* of its kernel */
    bool is_dropped; /* it has turned out that no suite can have it */
    CapturedProgram *program;
    const char *source_name; /* the first kernel that was launched from the same text */
    Captured *memory;        /* by the buffers' index */
    size_t memory_count;
} Recorded;

/* The launches of one kernel that are not in the suite for one reason. */
typedef struct {
    const char *kernel, *why;
    int64_t count;
    bool is_harmless; /* one like it is in the suite, or the user did not want it */
} LeftOut;

typedef struct {
    char *folder;
    bool layer_loaded;
    const char *name;     /* of the application, fit for a case id */
    GPtrArray *launches;  /* the distinct ones */
    GPtrArray *left_out;  /* LeftOut, in the order in which they were met */
    GHashTable *reasons;  /* the same, by kernel and reason */
    GHashTable *programs; /* by the text of their parts */
    GPtrArray *contents;  /* every GBytes above */
    Arena arena;
} Recording;

Recording *recording_read(const char *folder);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

/* Takes a launch out of the suite, and counts it as left out. */
void recording_drop(Recording *recording, Recorded *recorded, const char *why);

/* Takes `bytes` over, which may be NULL, and returns it. */
GBytes *recording_keep(Recording *recording, GBytes *bytes);
/* A content of the layer's by its name; NULL if it could not be stored. */
GBytes *recording_content(Recording *recording, const char *name);

/* A text that the layer has spelt in hex; empty for NULL. */
char *text_from_hex(const char *hex);
