/* Puts a user's text, which must be valid UTF-8, into a suite file so that it stays text. */
#pragma once

#include <glib.h>

/* A scalar that every YAML reader takes for exactly this string. */
void yaml_append_name(GString *out, const char *name);

/* Likewise, for a value in which the planner would expand `$`. */
void yaml_append_text(GString *out, const char *text);

/* Two spaces, a comment and the end of the line. */
void yaml_append_comment(GString *out, const char *text);
