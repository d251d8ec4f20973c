/* Memory and text from libc alone. The caller frees what these return. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Zeroed. If the host has no memory left, these say so and abort. */
void *allocate(size_t count, size_t size);
void *reallocate(void *memory, size_t size);

char *text_format(const char *format, ...) PRINTF_LIKE(1);
char *text_vformat(const char *format, va_list args) __attribute__((format(printf, 1, 0)));

/* `*text` may be NULL. */
void text_append(char **text, const char *format, ...) PRINTF_LIKE(2);
