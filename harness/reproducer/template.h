/* The texts in runner/ that have gaps, as in `${name}`. */
#pragma once

#include "support/json.h"

char *template_fill(const char *name, json_t *words);
/* Sets a word, and frees `text`. */
void template_take(json_t *words, const char *key, GString *text);
/* Sets a word to `text` as a literal of C; to NULL for NULL. */
void template_set_c_string(json_t *words, const char *key, const char *text);
