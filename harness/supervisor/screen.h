/* Text for a person: results on stdout, and a progress line on stderr that keeps out of their way.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    PLAIN,
    BOLD,
    RED,
    GREEN,
    YELLOW
} Style;

typedef struct {
    bool colour, live; /* whether stdout and stderr are terminals */
    bool has_progress; /* whether a progress line is showing */
    gint64 next_progress;
} Screen;

Screen screen_open(void);

/* Control characters from kernels, suites and drivers come out as '?'. */
void screen_print(Screen *screen, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Each line of `text`, after `indent`. */
void screen_print_block(Screen *screen, const char *indent, const char *text);

/* Rewrites the progress line of a terminal, or now and then adds a line to a log. */
void screen_progress(Screen *screen, size_t done, size_t total, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
