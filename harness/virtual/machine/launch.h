/* Runs a kernel and checks it. The machine is one, so only one thread may be in it at a time. */
#pragma once

#include "machine/footprint.h"
#include "machine/memory.h"

/* Only the fields for the parameter's kind count. */
typedef struct {
    /* The bytes of a value. For a sampler, a uint64_t of SAMPLER_ bits. For a pointer into shared
     * virtual memory, the address as a uint64_t, with no `storage`. */
    const void *value;

    Storage *storage;    /* of a buffer or an image; with no `value` either, a null pointer */
    size_t offset, size; /* its part of the storage; `size` is also that of local memory */
    bool may_read, may_write;
    const Image *image;
} Argument;

typedef struct {
    Kernel *kernel;
    const Argument *arguments;

    /* Dimensions past the last have the size 1 and the offset 0. No size is 0. The local size need
     * not divide the global one. */
    unsigned dimensions;
    size_t offset[3], global_size[3], local_size[3];
    unsigned sub_group_size;

    Storage *const *shared; /* all allocations of shared virtual memory */
    size_t shared_count;

    VirtualSettings settings;
    Footprint *footprint; /* to be filled in, which makes the launch slower; may be NULL */
    void (*see_finding)(const VirtualFinding *finding); /* as each is made; may be NULL */
} Launch;

/* Returns false if the launch was given up, for which there is then a finding. */
bool machine_run(const Launch *launch);

/* As in VirtualFunctions. */
bool machine_take_finding(VirtualFinding *finding);
VirtualTraits machine_take_traits(void);
