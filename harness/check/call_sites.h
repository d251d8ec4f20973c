/* Finds where in the application a call was made. */
#pragma once

#include "core/outcome.h"
#include "virtual/log.h"

#include <glib.h>

typedef struct CallSites CallSites;

/* Looks up the frames of these LogHost records, with one run of addr2line for each module. */
CallSites *call_sites_new(const GPtrArray *records);
void call_sites_free(CallSites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallSites, call_sites_free)

/* The user's line and its callers. It has no file where there is no debug information. */
Place call_sites_place(const CallSites *sites, const LogCall *call);

/* The innermost functions with their modules, as in "from sort (libsort.so+0x1a2b)". */
char *call_sites_functions(const CallSites *sites, const LogCall *call);
