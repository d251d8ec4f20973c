#include "supervisor/screen.h"

#include "support/error.h"

#include <stdio.h>
#include <unistd.h>

/* Microseconds between two progress lines. */
enum {
    LIVE_PACE = 100000,
    LOG_PACE = 15000000
};

Screen screen_open(void)
{
    bool capable = g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    const char *no_colour = g_getenv("NO_COLOR");
    Screen screen = {.colour = capable && isatty(STDOUT_FILENO) && !(no_colour && *no_colour),
                     .live = capable && isatty(STDERR_FILENO)};
    screen.next_progress = g_get_monotonic_time() + (screen.live ? 0 : LOG_PACE);
    return screen;
}

void screen_print(Screen *screen, Style style, const char *format, ...)
{
    static const char *const codes[] = {"0", "1", "1;31", "1;32", "33"};
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);

    make_printable(text);
    if (screen->has_progress)
        fputs("\r\033[K", stderr);
    screen->has_progress = false;
    if (screen->colour && style != PLAIN)
        printf("\033[%sm%s\033[0m", codes[style], text);
    else
        fputs(text, stdout);
    fflush(stdout);
}

void screen_print_block(Screen *screen, const char *indent, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        screen_print(screen, PLAIN, "%s%s\n", indent, *line);
}

void screen_progress(Screen *screen, size_t done, size_t total, const char *format, ...)
{
    gint64 now = g_get_monotonic_time();
    if (now < screen->next_progress)
        return;
    screen->next_progress = now + (screen->live ? LIVE_PACE : LOG_PACE);

    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *start = make_printable(g_strndup(text, 56));
    fprintf(stderr, "%s[%zu/%zu] %s%s", screen->live ? "\r\033[K" : "", done, total, start,
            screen->live ? "" : "\n");
    screen->has_progress = screen->live;
}
