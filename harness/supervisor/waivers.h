/* Known failures. See docs/qualification.md for the file's format. */
#pragma once

#include "core/device.h"
#include "core/outcome.h"
#include "suite/shape.h"

typedef struct Waivers Waivers;

extern const Shape shape_waivers;

/* Reads each file; `known` stands for the lists that are built in. `paths` may be NULL. */
Waivers *waivers_open(char **paths, GError **error);
void waivers_free(Waivers *waivers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Waivers, waivers_free)

/* The files, mapped to their SHA-256. */
json_t *waivers_digests(const Waivers *waivers);

/* Turns a failure whose every finding is waived into STATUS_XFAIL, and a pass that a waiver says
 * cannot happen into STATUS_XPASS. */
void waivers_apply(const Waivers *waivers, const DeviceInfo *device, bool audit, const char *id,
                   Outcome *outcome);
