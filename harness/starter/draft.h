/* One way to launch a kernel. Its texts live as long as the kernel's tree. */
#pragma once

#include "plan/plan.h"
#include "starter/amount.h"
#include "starter/roles.h"

typedef enum {
    FILL_RANDOM,   /* floats from -1 to 1 */
    FILL_SMALL,    /* from 0 to 15 */
    FILL_FRACTION, /* from 0 to 1 */
    FILL_INDEX,
    FILL_ONES,
    FILL_ZERO,
    FILL_HIGHEST, /* the end of FILL_SMALL */
    FILL_COUNT
} Fill;

typedef struct {
    const char *spelling;
    const char *pattern;
    int64_t from, to;
    bool is_random;
} FillInfo;

extern const FillInfo fill_table[FILL_COUNT];

/* One parameter. */
typedef struct {
    ArgumentKind kind;
    const char *name;
    const char *declared; /* its type, without qualifiers */
    const char *image;    /* its kind, as a suite has it; NULL for a plain buffer */
    cl_mem_object_type image_type;
    bool is_opaque; /* a struct or the like, passed as `words` elements of `type` */
    VectorType type;
    uint64_t words; /* 1 unless it is opaque */

    Amount value;    /* of each scalar of a value */
    Fill fill;       /* of a buffer */
    const char *why; /* it has that value or fill; NULL for a plain guess */

    Amount count;          /* of the elements, or of an image's pixels along each axis */
    const char *why_count; /* NULL if it is what the kernel touched, or else if nothing was tried */
    uint64_t room;         /* the count with which the next trial starts */
} Slot;

enum {
    MOST_CASES = 3,
    FIRST_GROUPS = 2,
};

typedef struct {
    const char *kernel;
    const char *obstacle; /* the type of a parameter that no suite can pass; else NULL */
    const char *untried;  /* why it is all guesses; NULL once it has been tried */

    unsigned dims;
    unsigned spread; /* a bit for each dimension that has several groups */
    uint64_t local[3];
    const char *why_local;
    uint64_t per_item; /* n is so many times the work-items along the group's longest side */
    const char *why_per_item;
    unsigned width;      /* of sub-groups; 0 if it uses none */
    bool has_own_width;  /* the kernel requires that one */
    bool is_for_a_width; /* it is written for that one, though the virtual GPU cannot tell */

    size_t case_count;
    uint64_t lengths[MOST_CASES];
    const char *why_lengths;

    size_t count;
    Slot *slots;
} Draft;

/* All that is known of a kernel before it has run. */
typedef struct {
    const Signature *signature;
    Clues clues;
    Roles roles;
    unsigned file_width; /* the size of sub-group that its file is written for; else 0 */
} Subject;

Draft draft_copy(const Draft *draft);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

/* The dimension in which the group is longest. */
unsigned draft_longest_side(const Draft *draft);

/* The part of n that one group covers. */
uint64_t draft_tile(const Draft *draft);

/* The n of the first case. */
uint64_t draft_length(const Draft *draft);

Scale draft_scale(const Draft *draft, uint64_t n);

static inline uint64_t draft_group_size(const Draft *draft)
{
    return draft->local[0] * draft->local[1] * draft->local[2];
}

static inline bool slot_is_memory(const Slot *slot)
{
    return slot->kind == ARGUMENT_BUFFER || slot->kind == ARGUMENT_LOCAL;
}

static inline bool slot_is_integer(const Slot *slot)
{
    return slot->type.scalar->kind != TYPE_FLOAT;
}

/* Reads the type of a parameter. Returns false for one that a suite cannot pass. */
bool slot_read(const Ast *parameter, const Clues *clues, Slot *slot);

/* Formats a text that lives as long as the program. */
const char *lasting_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
