/* Collects what the checks find. */
#pragma once

#include "machine/state.h"

void findings_begin_launch(void);

/* While they are muted, there are only findings that stop the launch. */
void findings_mute(bool is_muted);

/* Whether this launch has had that fault between the two sites, in either order. If so, it is
 * counted again. */
bool finding_recurs(VirtualFault fault, unsigned site, unsigned other_site);

/* Begins a finding whose first place is `stamp`. Returns NULL if it is known, or if the launch has
 * had plenty. The caller fills in the rest, and calls finding_end(). */
VirtualFinding *finding_begin(VirtualFault fault, Stamp stamp, VirtualAction action,
                              unsigned other_site);

/* Gives up the launch, and does not return, if the fault is one that stops it. */
void finding_end(void);

void finding_set_place(VirtualPlace *place, Stamp stamp, VirtualAction action);
void finding_set_site(VirtualPlace *place, unsigned site, VirtualAction action);
void finding_set_object(VirtualFinding *finding, const Object *object, int64_t offset);

/* Gives up the launch, since the virtual GPU lacks `what`. */
_Noreturn void report_unsupported(unsigned site, const char *what);

/* The stamp of the running work-item at a site. */
static inline Stamp stamp_here(unsigned site)
{
    return machine.item->stamp | site;
}
