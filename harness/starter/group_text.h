/* Spells a draft as a group of cases, with a comment on where each number comes from. */
#pragma once

#include "starter/draft.h"

/* `number` tells long names apart. */
void group_text_put(GString *out, const Draft *draft, size_t number);

/* A suite's or a group's name, as a case id allows it. A long one ends in `number`. */
void group_text_put_name(GString *out, const char *text, size_t number);

/* Ends the line with a comment. */
void remark(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
