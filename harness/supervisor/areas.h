/* Which parts of a driver a run has tested, and which it has not. */
#pragma once

#include "supervisor/selection.h"
#include "supervisor/status.h"
#include "support/json.h"

typedef struct Areas Areas;

Areas *areas_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Areas, g_free)

void areas_count(Areas *areas, const Case *subject, Status status);

/* The `areas` of an `end` record. */
json_t *areas_to_json(const Areas *areas);

/* Lines for the terminal, without the last line's end. */
char *areas_summary(const Areas *areas);
