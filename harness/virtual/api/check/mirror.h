/* Under `clvet check` the device has memory of its own, as a GPU on a card has. The host sees an
 * object only through its mirror: the memory of CL_MEM_USE_HOST_PTR, or else pages that the first
 * map makes. Each function takes any object, and acts on the owner of its storage. */
#pragma once

#include "api/memory.h"
#include "machine/footprint.h"

/* Gives a new object the application's memory as its mirror, and the contents of that. */
void mirror_adopt(cl_mem memory, void *host_pointer);
void mirror_free(Mirror *mirror); /* passes over NULL */

/* Where the host sees a region of an object. Shared virtual memory is its own mirror. */
Region mirror_region(const Region *region);

bool mirror_is_applications(cl_mem memory);

/* Whether the host has changed its memory since that was last in step with the device's. */
bool mirror_has_strayed(cl_mem memory);

/* Whether the device has changed the value at this address of the mirror, and the host has not. */
bool mirror_is_stale_at(cl_mem memory, uintptr_t address);

/* The first such bytes that the touch has, or an empty range. */
ByteRange mirror_strayed_within(cl_mem memory, const Touched *touch);

/* The device has overwritten these bytes, so what the host did to them no longer matters. */
void mirror_forgive(cl_mem memory, const Touched *touch);

/* These copy a region of an object to the mirror, and to the object from what the mirror had. */
void mirror_fetch(const Region *region);
void mirror_store(const Region *region, const Region *from);

/* Guards shared virtual memory, or a mirror that the driver has made. */
void mirror_guard(cl_mem memory, HostFault fault, const Origin *command);

/* Keeps count of the objects whose last use was a launch that may have written them. */
void mirror_see_use(cl_mem memory, bool has_results);

/* The call that made an object with CL_MEM_USE_HOST_PTR. */
const Origin *mirror_origin(cl_mem memory);
