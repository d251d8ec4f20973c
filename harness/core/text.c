#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void *or_abort(void *memory)
{
    if (!memory) {
        perror("clvet");
        abort();
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return or_abort(calloc(count + 1, size));
}

void *reallocate(void *memory, size_t size)
{
    return or_abort(realloc(memory, size));
}

char *text_vformat(const char *format, va_list args)
{
    char *text = NULL;
    return or_abort(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *text_format(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = text_vformat(format, args);
    va_end(args);
    return text;
}

void text_append(char **text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *more = text_vformat(format, args);
    va_end(args);

    char *both = text_format("%s%s", *text ? *text : "", more);
    free(*text);
    free(more);
    *text = both;
}
