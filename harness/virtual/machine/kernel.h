/* A compiled kernel, as the machine runs it, and the calls that only compiled code makes. */
#pragma once

#include "base/support.h"
#include "machine/calls.h"

/* A pointer is the number of its object, and a signed offset into it:
 *
 *      63      48 47                         0
 *     [  object  |           offset           ]
 *
 * Object 0 is the host's own addresses: null, and shared virtual memory. */
enum {
    OBJECT_SHIFT = 48,
    MOST_OBJECTS = 1 << (64 - OBJECT_SHIFT),
};

static inline Pointer pointer_to(unsigned object)
{
    return (Pointer)object << OBJECT_SHIFT;
}

static inline unsigned pointer_object(Pointer pointer)
{
    return (pointer + (pointer_to(1) >> 1)) >> OBJECT_SHIFT;
}

static inline int64_t pointer_offset(Pointer pointer)
{
    return (int64_t)(pointer - pointer_to(pointer_object(pointer)));
}

/* What a pointer can name: a variable, or what a parameter points to. */
typedef struct {
    char *name;
    VirtualSpace space;
    size_t size;         /* of a variable; 0 for one that belongs to another kernel */
    size_t element_size; /* 0 if it is no array */
    bool may_be_written;
    Storage *storage; /* of a program-scope variable */
    size_t offset; /* of a private variable in the frame; the byte before it is set once it ends */
} Variable;

/* Where a parameter's value lies in the block of arguments. */
typedef struct {
    size_t offset, size;
    unsigned object; /* that it points to, or 0 */
} Slot;

/* A place in a kernel. Every function is inlined, so a site also stands for the calls that led to
 * it. Sites are numbered from 1, in the order of the source. */
typedef struct {
    const void *instruction; /* the compiler's */
    const char *name;        /* of the function that it calls, or the variable that it declares */
    unsigned loop;           /* the innermost around it, or 0 */
    bool is_declaration;     /* of a variable that is kept in registers */
    bool is_result;          /* it gives a function's result the value that no `return` has set */
    bool is_folded_fault;    /* it stands for a constant with no defined value, such as 1 / 0 */
    bool is_seed;            /* a plain load that gives a compare-exchange its first guess */
    unsigned trail;          /* of a seed: the index of its SeedTrail */
    const uint8_t *padding;  /* of a copy: a byte is 1 if it need not be written; may be NULL */
} Site;

/* Loops are numbered from 1. Compiled code counts their turns. */
typedef struct {
    unsigned parent;
    bool only_waits; /* it counts nothing that could make it end or do something else */
} Loop;

/* An array in a struct. */
typedef struct {
    int64_t size, element_size, struct_size;
} MemberShape;

/* The one that a pointer must keep to. */
typedef struct {
    Pointer start;
    uint64_t size;
    const MemberShape *shape; /* NULL if there is none */
} MemberBounds;

/* Memory that compiled code may read by itself, since nothing can race with that. */
typedef struct {
    const uint8_t *bytes, *unwritten;
    uint64_t size; /* 0 for any other object */

    /* Every object has this. Arguments may be one buffer, or parts of one. With it added, their
     * pointers are equal where they point to the same byte. */
    uint64_t to_comparable;
} Readable;

/* What compiled code sees of a work-item. It sets the two pointers itself. */
typedef struct {
    Position position;
    uint8_t *frame;  /* the private variables that are in memory, and then their unwritten bits */
    uint32_t *turns; /* by loop */
} ItemView;

/* `readable` is by object. */
typedef void (*Entry)(ItemView *item, const uint8_t *arguments, const Readable *readable);

typedef LIST(unsigned) SiteList;

struct Kernel {
    const char *name;
    unsigned language;
    char *lacks;           /* if not NULL, a noun phrase for why it cannot run */
    unsigned lacking_site; /* 0 if it is not known */

    LIST(Variable) variables; /* by object */
    LIST(Slot) slots;         /* by parameter */
    LIST(Site) sites;
    LIST(Loop) loops;
    size_t argument_bytes, frame_bytes, stack_bytes;

    /* It stays within its objects, but has no shadows and no unwritten bits, and only the findings
     * that stop it. */
    bool is_unchecked;

    bool uses_sub_groups, requires_sub_group_size;
    bool heeds_schedule;
    bool heeds_atomics;     /* it looks at what some atomic reads */
    bool may_hand_over[2];  /* local and global memory, through atomics */
    double seconds_running; /* in all of its launches */

    /* The compiler's services. The entry may become a faster one once the kernel has run a while.
     */
    Entry (*entry)(Kernel *kernel);
    unsigned (*locate)(const Kernel *kernel, unsigned site, VirtualFrame *frames);

    /* The reads, declarations and operations from which an unwritten value could have come to this
     * use, the nearest first. */
    SiteList (*trace)(const Kernel *kernel, unsigned site, VirtualAction use);
};

/* Whether `inner` is `outer`, or is nested in it. */
static inline bool loop_is_within(const Kernel *kernel, unsigned inner, unsigned outer)
{
    while (inner && inner != outer)
        inner = kernel->loops.at[inner].parent;
    return inner == outer;
}

/* Each is machine_read() or machine_write() for that many bytes. */
Word machine_load_1(unsigned site, Pointer from, size_t alignment);
Word machine_load_2(unsigned site, Pointer from, size_t alignment);
Word machine_load_4(unsigned site, Pointer from, size_t alignment);
Word machine_load_8(unsigned site, Pointer from, size_t alignment);
void machine_store_1(unsigned site, Pointer to, size_t alignment, uint64_t bits,
                     uint64_t unwritten);
void machine_store_2(unsigned site, Pointer to, size_t alignment, uint64_t bits,
                     uint64_t unwritten);
void machine_store_4(unsigned site, Pointer to, size_t alignment, uint64_t bits,
                     uint64_t unwritten);
void machine_store_8(unsigned site, Pointer to, size_t alignment, uint64_t bits,
                     uint64_t unwritten);

/* machine_read() at a site that is a seed. */
void machine_load_seed(unsigned site, Pointer from, size_t size, size_t alignment, void *bits,
                       void *unwritten);

/* What one work-item has loaded at one seed. Compiled code keeps these, and starts them at zero. */
typedef struct {
    Pointer start, end; /* around all of it */
    Pointer last;
    size_t size;
    uint64_t pending; /* the item's stamp at the last load, or 0 once an exchange has followed */
} SeedTrail;

/* The first follows each seed. The second goes before a compare-exchange that has those seeds. */
void machine_note_seed(unsigned site, Pointer from, size_t size, SeedTrail *trails);
void machine_check_seeds(const SiteList *seeds, Pointer word, SeedTrail *trails);

/* Adds atomically, for a kernel that cannot observe its schedule and so hands nothing over. It does
 * only the commonest case. Otherwise it does nothing, and returns false. */
bool machine_count(unsigned site, Pointer counter, uint32_t amount);

/* Whole structs and arrays. */
void machine_copy(unsigned site, Pointer to, Pointer from, size_t size, size_t to_alignment,
                  size_t from_alignment);
void machine_fill(unsigned site, Pointer to, size_t size, unsigned byte);

/* Compiled code reaches most private variables by itself, and calls these only if need be. */
void machine_stray(unsigned site, Pointer pointer, size_t size, size_t alignment,
                   VirtualAction action);
void machine_saw_unwritten(unsigned site, Pointer from);
void machine_stored_unwritten(unsigned site, Pointer to, size_t size);

void machine_bad_index(unsigned site, Pointer pointer, int64_t index, uint64_t length,
                       VirtualAction action);
void machine_left_member(unsigned site, Pointer pointer, uint64_t size, Pointer member,
                         const MemberShape *shape, VirtualAction action);

/* These follow a pointer's member through memory. `place` is where the pointer is kept. */
void machine_store_member(Pointer place, Pointer pointer, Pointer start, uint64_t size,
                          const MemberShape *shape);
void machine_load_member(Pointer place, Pointer pointer, MemberBounds *bounds);
void machine_copy_members(Pointer to, Pointer from, uint64_t size);

void machine_overflow(unsigned site, int operation, int64_t left, int64_t right);
void machine_unreachable(unsigned site);

/* A work-item calls this after so many turns of its loops. */
enum {
    TURNS_BETWEEN_PAUSES = 1 << 14
};
void machine_pause(unsigned site);
