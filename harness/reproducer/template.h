/* The texts in runner/ that have gaps, as in `${name}`. */
#pragma once

#include "support/json.h"

char *template_fill(const char *name, json_t *words);
/* Sets a word, and frees `text`. */
void template_take(json_t *words, const char *key, GString *text);
