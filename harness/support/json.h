/* Jansson, with the few shorthands that messages and records need. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* A string from any bytes: drivers, compilers and file names do not promise UTF-8. */
json_t *json_text(const char *text);

/* Sets the member, or does nothing if `text` is NULL. */
void json_set_text(json_t *object, const char *key, const char *text);

void json_set_int(json_t *object, const char *key, int64_t number);

/* The member, or NULL if it is absent or no string. */
const char *json_get_text(const json_t *object, const char *key);

/* The member, or 0 if it is absent or no integer. */
int64_t json_get_int(const json_t *object, const char *key);

/* Adds 1 to that member, and returns the sum. */
int64_t json_tally(json_t *object, const char *key);

void json_append_line(GString *text, const json_t *value);

/* These write in one go. On failure errno says why. */
gboolean write_whole(int fd, const GString *text);
gboolean json_write_line(int fd, const json_t *value);
