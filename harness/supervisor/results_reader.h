/* Reads a results file back. */
#pragma once

#include "support/json.h"

#include <stdbool.h>

enum {
    RESULTS_FORMAT = 1
};

typedef bool (*RecordVisitor)(void *context, json_t *record, GError **error);

/* Whether the file starts as a results file does, as far as it goes. An empty one does. */
bool results_recognise(const char *path, GError **error);

/* Visits each record. A last line that was cut short is passed over. Other damage fails with its
 * line number. */
bool results_read(const char *path, RecordVisitor visit, void *context, GError **error);
