/* A probe tries one built-in function or one operation on an image. It brings its kernel, its
 * input, and what OpenCL's specification allows each result to be.
 *
 * The references here are the host's long double and exact integers. They share nothing with the
 * virtual GPU's library, which the probes test too. */
#pragma once

#include "core/judges/allowed.h"
#include "core/transfer.h"
#include "data/type_names.h"
#include "support/arena.h"

#define PROBE_KERNEL "probe"

enum {
    PROBE_INPUTS = 3,
    PROBE_NUMBERS = 2,
    PROBE_GROUP_SIZE = 16, /* always the same, since PoCL compiles a kernel anew for each */
};

typedef struct {
    const char *name; /* NULL for a null pointer */
    VectorType type;  /* of one element or pixel; three lanes are packed */
    uint64_t count;
    const void *elements; /* NULL if it starts poisoned */
    Image image;
    cl_mem_flags access;
} ProbeBuffer;

/* The kernel takes the inputs, the output, the sampler and the numbers, in that order. */
typedef struct {
    const char *source; /* NULL if the probe is a transfer from the first input to the output */
    const char *extension;
    bool needs_c_2; /* OpenCL C 2.0 or later */
    Range range;
    Transfer transfer;
    ProbeBuffer inputs[PROBE_INPUTS], output;
    size_t input_count;
    size_t operand_count; /* a failure quotes so many of the first inputs */
    bool by_lane;         /* as in Calls */
    bool has_sampler;
    Sampler sampler;
    uint32_t numbers[PROBE_NUMBERS];
    size_t number_count;
    Allowed *allowed; /* for each scalar of the output */
} Probe;

typedef enum {
    COORDINATES_FLOAT,
    COORDINATES_INT,
    COORDINATES_WITHOUT_SAMPLER,
} Coordinates;

/* Each kind of probe reads only some of these. */
typedef struct {
    Arena *arena;
    const char *name;
    uint64_t seed;

    VectorType type;
    uint64_t samples; /* scalars in each operand; fewer samples are the start of more */
    bool alone;       /* the kernel has only this function, and not its whole family */
    bool flushes;     /* the device may take a denormal float for zero */

    unsigned dims;      /* of the launch */
    uint32_t dimension; /* that a work-item function is asked about */
    bool literal;       /* that dimension, or the sampler, stands in the source */

    cl_mem_object_type image, other_image; /* a copy goes to the other */
    const char *order, *channel;
    Coordinates coordinates;
    Sampler sampler;
} ProbeRequest;

/* Each returns NULL, or else what is wrong with the request. */
const char *probe_function(const ProbeRequest *request, Probe *probe);
const char *probe_work_item(const ProbeRequest *request, Probe *probe);
const char *probe_image(const ProbeRequest *request, Probe *probe);

/* Enough work-groups for `items`. The kernel leaves out the spare work-items. */
static inline Range probe_range(uint64_t items)
{
    size_t groups = (items + PROBE_GROUP_SIZE - 1) / PROBE_GROUP_SIZE;
    return (Range){1, .global = {groups * PROBE_GROUP_SIZE, 1, 1},
                   .local = {PROBE_GROUP_SIZE, 1, 1}};
}
