/* A case worked out in full: its buffers, every launch with its arguments, and its checks.
 * Planning calls no OpenCL and makes no data. */
#pragma once

#include "core/device.h"
#include "data/content.h"
#include "suite/suite.h"

/* What audit takes unasked. Oclgrind needs about a millisecond an element, and 50 bytes for each
 * byte of buffer. */
enum {
    AUDITED_ELEMENTS = 1 << 14, /* in one buffer */
    AUDITED_COST = 1 << 18,
};

typedef struct Buffer Buffer;
struct Buffer {
    const char *name;
    size_t index; /* in the plan */
    const Type *type;
    unsigned lanes; /* scalars in an element; `count` and views count scalars */
    uint64_t count; /* at least 1, since OpenCL has no empty buffers */
    View layout;
    const Content *fill; /* NULL if it starts poisoned */
    bool is_struct;
    bool scratch;
    bool swapped;
    Buffer *named; /* the buffer that this one's name stands for, after the swaps so far */
};

typedef enum {
    ARGUMENT_BUFFER,
    ARGUMENT_VALUE,
    ARGUMENT_LOCAL,
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    bool sub_buffer;
    const Node *node;
    const Node *name;      /* NULL if it is passed by position */
    VectorType type;       /* its scalar is NULL for a struct or a null pointer */
    const Buffer *buffer;  /* NULL for a null pointer */
    uint64_t offset, size; /* in bytes, of the sub-buffer, the value or the local array */
    const void *value;
} Argument;

typedef struct {
    const char *kernel;
    unsigned dims;
    size_t global[3], offset[3];
    size_t local[3]; /* all 0 if the driver chooses */
    size_t argument_count;
    Argument *arguments;
} Launch;

typedef enum {
    STEP_LAUNCH,
    STEP_COPY,
    STEP_REFILL,
    STEP_CALL,
} StepKind;

typedef struct {
    StepKind kind;
    const Node *node;
    Launch launch;
    const Buffer *from, *to;
    const struct Call *call;
    const void *settings; /* of the call */
} Step;

/* Steps, and the program that their kernels come from. */
typedef struct {
    const char *source; /* the suite's; equal sources are one pointer. NULL without launches. */
    const char *options;
    GArray *steps;
} Script;

typedef struct {
    const struct Oracle *oracle;
    const void *settings;
} Check;

typedef struct {
    const Group *group;
    const char *id;
    uint64_t seed;
    bool excluded;    /* by `where`; nothing more is planned */
    const char *skip; /* why the device cannot run it; the plan is then incomplete */
    GPtrArray *buffers;
    Script script;
    Script reference; /* runs on buffers of its own; has no steps unless a check asks for it */
    GArray *checks;
    GArray *outputs;   /* the views that checks judge; what lies outside them must not change */
    bool audited;      /* whether audit takes this case */
    bool reads_limits; /* whether other device limits could change what runs */
    uint64_t bytes;    /* of all buffers */
    uint64_t cost;     /* elements and work-items: a measure of time that needs no device */
    Arena arena;
} Plan;

/* Plans the case `id`, which need not be one that the group's matrix lists. Uses the suite's
 * caches, so only one thread at a time may plan with one suite. */
Plan *plan_case(const Group *group, const char *id, uint64_t seed, const DeviceInfo *device,
                GError **error);

/* Plans for an ordinary imagined device, to select cases and find mistakes without OpenCL. */
Plan *plan_without_device(const Group *group, const char *id, GError **error);

void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

static inline uint64_t buffer_bytes(const Buffer *buffer)
{
    return buffer->count * buffer->type->size;
}

static inline const Step *script_step(const Script *script, size_t i)
{
    return &g_array_index(script->steps, Step, i);
}

/* Work-items in a group; 0 if the driver chooses. */
static inline size_t launch_group_size(const Launch *launch)
{
    return launch->local[0] * launch->local[1] * launch->local[2];
}
