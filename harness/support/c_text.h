/* Text as C spells it. */
#pragma once

#include <glib.h>

/* Appends `before`, and then `value` as a string literal. */
void append_c_string(GString *text, const char *before, const char *value);
