/* A case worked out in full: its buffers, every launch with its arguments, and its checks.
 * Planning calls no OpenCL and makes no data. */
#pragma once

#include "core/device.h"
#include "core/executor.h"
#include "core/judges/judges.h"
#include "core/transfer.h"
#include "data/content.h"
#include "generator/generator.h"
#include "suite/suite.h"
#include "support/limits.h"

/* What Oclgrind takes unasked. It needs about a millisecond an element, and 50 bytes for each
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
    bool padded;         /* its elements are 3-vectors */
    bool is_struct, scratch, swapped;
    bool on_device; /* the host has no copy */
    cl_mem_flags access;
    Image image;
    const struct StructMember *members; /* of an array of structs, ending with a nameless one */
    bool used;                          /* some step can write it */
    Buffer *named; /* the buffer that this one's name stands for, after the swaps so far */
};

/* A member in each struct of an array. A stretch of padding has an empty name. */
typedef struct StructMember {
    const char *name;
    View view;
} StructMember;

typedef enum {
    ARGUMENT_BUFFER,
    ARGUMENT_VALUE,
    ARGUMENT_LOCAL,
    ARGUMENT_SAMPLER,
} ArgumentKind;

/* A launch is a plain value, whether it was planned, recorded or guessed. suite_text.h spells it.
 */
typedef struct {
    ArgumentKind kind;
    const Node *node; /* for messages: where a suite has it, if one does */
    const char *name; /* NULL if it is passed by position */
    bool sub_buffer;
    cl_mem_flags access;   /* of the sub-buffer; 0 for that of its buffer */
    VectorType type;       /* its scalar is NULL for a struct or a null pointer */
    const Buffer *buffer;  /* NULL for a null pointer */
    uint64_t offset, size; /* in bytes, of the sub-buffer, the value or the local array */
    const void *value;
    Sampler sampler;
} Argument;

typedef struct {
    const char *kernel;
    Range range;
    size_t argument_count;
    Argument *arguments;
} Launch;

typedef enum {
    STEP_LAUNCH,
    STEP_COPY,
    STEP_REFILL,
    STEP_TRANSFER,
    STEP_CALL,
} StepKind;

typedef struct {
    StepKind kind;
    const Node *node;
    Launch launch;
    const Buffer *from, *to;
    Transfer transfer;
    const struct Call *call;
} Step;

/* Steps, and the program that their kernels come from. */
typedef struct {
    const char *source; /* the suite's; equal sources are one pointer. NULL without launches. */
    const char *options;
    GArray *steps;
} Script;

typedef enum {
    MEMBER_VIEW,
    MEMBER_FLAG,
    MEMBER_REAL,
    MEMBER_UNSIGNED,
    MEMBER_UINT64,
    MEMBER_OPERATION,
} MemberKind;

typedef struct {
    const char *name;
    size_t offset;
    MemberKind kind;
} Member;

/* A call of a judge, and how to spell that call in C. */
typedef struct {
    Judge *judge;
    const void *settings;
    const char *judge_name, *settings_name;
    const Member *members; /* ends with a nameless one */
} Check;

typedef struct {
    const Content *content;
    View view; /* packed */
} Expected;

typedef struct {
    const Group *group;
    const char *id;
    uint64_t run_seed, seed;  /* as on the command line, and mixed with the id */
    GArray *parameters;       /* of its id */
    bool *is_read;            /* for each of them */
    bool excluded;            /* by `where`; nothing more is planned */
    const char *skip;         /* why the device cannot run it; the plan is then incomplete */
    const char *lacks;        /* the extension, if that is why */
    const char *inconclusive; /* why a pass would show nothing; else NULL */
    bool idle;                /* it was to launch a kernel, and launches none */
    GPtrArray *buffers;
    Script script;
    Script reference; /* runs on buffers of its own */
    bool has_reference;
    const Generated *generated; /* the program, if a step generates it */
    bool is_probe;              /* its step tries a built-in function or an image */
    Poison *poison;
    double timeout; /* in seconds, if the suite says that it is quick; else 0 */
    bool transfers, has_uneven_groups;
    GArray *checks;
    GArray *expected;   /* the contents that checks compare with */
    GArray *outputs;    /* the views that checks judge; what lies outside them must not change */
    GArray *unjudged;   /* further views that may change */
    bool audited;       /* whether Oclgrind takes this case */
    unsigned lock_step; /* how many neighbouring items the kernels take to run in step; else 0 */
    bool reads_limits;  /* whether other device limits could change what runs */
    bool reads_width;   /* likewise, the least or greatest size of sub-group */
    uint64_t widths;    /* the sum of the sizes of sub-group that it is written for; 0 for any */
    uint64_t bytes;     /* of all buffers */
    uint64_t cost;      /* elements and work-items: a measure of time that needs no device */
    Arena arena;
} Plan;

/* Plans the case `id`, which need not be one that the group's matrix lists. Uses the suite's
 * caches, so only one thread at a time may plan with one suite. */
Plan *plan_case(const Group *group, const char *id, uint64_t seed, const DeviceInfo *device,
                GError **error);

/* Plans for an ordinary imagined device, to select cases and find mistakes without OpenCL. */
Plan *plan_without_device(const Group *group, const char *id, GError **error);

/* The same with a seed, so that a generated program is made too. */
Plan *plan_to_show(const Group *group, const char *id, uint64_t seed, GError **error);

void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Whether a check looks at any part of the buffer. */
bool plan_judges(const Plan *plan, const Buffer *buffer);

/* Whether one of its checks has this judge. */
bool plan_has_judge(const Plan *plan, Judge *judge);

bool script_has(const Script *script, StepKind kind);

/* The names of its kernels, once each and with `comma` between them; NULL if it launches none. */
char *script_list_kernels(const Script *script, const char *comma);

static inline uint64_t buffer_bytes(const Buffer *buffer)
{
    return buffer->count * buffer->type->size;
}

static inline VectorType buffer_element(const Buffer *buffer)
{
    return (VectorType){buffer->type, buffer->padded ? 3 : buffer->lanes};
}

static inline void buffer_set_element(Buffer *buffer, VectorType type)
{
    buffer->type = type.scalar;
    buffer->padded = type.lanes == 3;
    buffer->lanes = buffer->padded ? 4 : type.lanes;
}

static inline const Buffer *buffer_at(const Plan *plan, size_t i)
{
    return plan->buffers->pdata[i];
}

static inline const Step *script_step(const Script *script, size_t i)
{
    return &g_array_index(script->steps, Step, i);
}

static inline const Check *plan_check(const Plan *plan, size_t i)
{
    return &g_array_index(plan->checks, Check, i);
}
