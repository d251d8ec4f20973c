/* What a running kernel and its built-in functions ask of the machine.
 *
 * Each call is on behalf of the work-item that is running. `site` numbers the place in the kernel.
 * The machine reports what is wrong with a call, and then makes it harmless: stray bytes are read
 * as zeros, and are not written. */
#pragma once

#include "machine/launch.h"

/* A kernel's pointer is no address of the host. Adding to it moves it by so many bytes, and it goes
 * on naming the object that it came from. An image is a pointer to its first pixel. */
typedef uint64_t Pointer;

typedef struct {
    uint64_t global_id[3], local_id[3], group_id[3];
    uint64_t local_size[3]; /* of this group, which may be a smaller last one */
    uint32_t linear_id;     /* within the group */
    uint32_t sub_group, sub_group_count;
    uint32_t lane, lane_count; /* within this sub-group, which may be a smaller last one */
} Position;

const Position *machine_position(void);
const Launch *machine_launch(void);

/* Memory. `unwritten` has a bit for each bit of `bits`. Writing an unwritten bit to global memory
 * or an image is a finding. `alignment` is a power of two. */
void machine_read(unsigned site, Pointer from, size_t size, size_t alignment, void *bits,
                  void *unwritten);
void machine_write(unsigned site, Pointer to, size_t size, size_t alignment, const void *bits,
                   const void *unwritten);

/* Returns false for a pointer that is null or wild. */
bool machine_space_of(Pointer pointer, VirtualSpace *space);

/* NULL, after a finding, if this is no image. */
const Image *machine_image(unsigned site, Pointer image);

/* Findings. */

/* An unwritten operand of this call was used as an address or to decide what the call does. */
void machine_use_unwritten(unsigned site, VirtualAction action);

/* The result of this call is marked unwritten since OpenCL does not specify it. `what` is a literal
 * such as "mul24() of a number outside 24 bits", for the finding if the result is used. */
void machine_unspecified(unsigned site, const char *what);

/* Reports FAULT_OUTSIDE_IMAGE, FAULT_INVALID_CALL or FAULT_UNSUPPORTED, which does not return.
 * `object` is 0 if none is concerned. The format makes `what`. */
void machine_report(unsigned site, VirtualFault fault, VirtualAction action, Pointer object,
                    const char *format, ...) __attribute__((format(printf, 5, 6)));

/* Raises the `extent` of an overrun or of FAULT_OUTSIDE_IMAGE that has just been reported. */
void machine_extend(unsigned site, VirtualFault fault, int64_t extent);

/* Atomics and fences. */

typedef enum {
    SCOPE_ITEM,
    SCOPE_SUB_GROUP,
    SCOPE_GROUP,
    SCOPE_DEVICE, /* or wider */
} Scope;

typedef enum {
    ORDER_RELAXED = 0,
    ORDER_ACQUIRE = 1,
    ORDER_RELEASE = 2,
    ORDER_ACQ_REL = ORDER_ACQUIRE | ORDER_RELEASE,
    ORDER_SEQ_CST = ORDER_ACQ_REL | 4,
} Order;

/* The bits of cl_mem_fence_flags. */
enum {
    FENCE_LOCAL = 1 << SPACE_LOCAL,
    FENCE_GLOBAL = 1 << SPACE_GLOBAL,
    FENCE_IMAGE = 1 << SPACE_IMAGE,
};

/* A value of up to 8 bytes, in the low bits. */
typedef struct {
    uint64_t bits, unwritten;
} Word;

/* The atomics of OpenCL C 1.x are relaxed, and have the scope of the device. */
typedef struct Atomic Atomic;
struct Atomic {
    Pointer pointer;
    unsigned size; /* 4 or 8 */
    Order order;
    Order failure_order; /* holds if nothing is stored */
    Scope scope;
    bool reads;        /* false for a plain atomic store, which ends a release sequence */
    bool heeds_result; /* the kernel looks at what it reads */

    /* Changes the word, or returns false to store nothing. It is NULL for a load. */
    bool (*update)(const Atomic *atomic, Word *word);
    const void *context; /* for `update` */
};

/* Returns what the word held before. Other work-items may run meanwhile. */
Word machine_atomic(unsigned site, const Atomic *atomic);

/* mem_fence() and its kin have the scope of the group. The machine itself knows what else OpenCL C
 * 1.x makes of them. */
void machine_fence(unsigned site, unsigned flags, Order order, Scope scope);

/* Calls that several work-items make together. Other work-items run meanwhile. */

/* `among` is the sub-group or the group, and `scope` is that of the barrier's fences. */
void machine_barrier(unsigned site, Scope among, unsigned flags, Scope scope);

enum {
    MOST_UNIFORMS = 6
};

/* A collective function. It orders no memory. */
typedef struct Meeting Meeting;
struct Meeting {
    Scope among;     /* the sub-group or the group */
    bool is_partial; /* it is for those who come, as the non-uniform sub-group functions are */
    uint64_t uniforms[MOST_UNIFORMS]; /* arguments that must be the same for all who come */

    /* Runs once, when all have come, and gives each its result. `members` has each one's
     * `contribution` by lane or by linear id, and NULL for those who are not there. Of the machine,
     * it may call only machine_unspecified(). */
    void (*resolve)(const Meeting *meeting, void *const *members, unsigned count);
    const void *context; /* for `resolve` */
    void *contribution;
};

void machine_meet(unsigned site, const Meeting *meeting);

/* The strides are in elements. */
typedef struct {
    Pointer to, from;
    uint64_t element_size, count, to_stride, from_stride;
    uint64_t event; /* to share with an earlier copy, or 0 */
} AsyncCopy;

/* Returns the copy's event. */
uint64_t machine_async_copy(unsigned site, const AsyncCopy *copy);
void machine_wait_for_copies(unsigned site, uint64_t count, Pointer events);
