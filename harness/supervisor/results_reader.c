#include "supervisor/results_reader.h"

#include "support/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define BOM "\xef\xbb\xbf"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* The line without a BOM and the space before its text. */
static const char *text_of(const char *line)
{
    line += g_str_has_prefix(line, BOM) ? strlen(BOM) : 0;
    return line + strspn(line, " \t\r\n");
}

bool results_recognise(const char *path, GError **error)
{
    static const char ours[] = "{\"type\":\"run\",\"format\":";
    g_autoptr(FILE) file = fopen(path, "re");
    if (!file)
        return fail(error, "cannot read %s: %s", path, g_strerror(errno));

    g_autofree char *start = g_malloc0(1 << 20);
    size_t size = fread(start, 1, (1 << 20) - 1, file);
    const char *text = text_of(start);
    if (strlen(start) == size && strncmp(text, ours, MIN(strlen(text), strlen(ours))) == 0)
        return true;

    /* Another tool may have spaced or ordered the first record differently. */
    g_autoptr(json_t) first = json_loadb(text, strcspn(text, "\n"), 0, NULL);
    return (g_strcmp0(json_get_text(first, "type"), "run") == 0 && json_get_int(first, "format")) ||
           fail(error, "%s is not a results file, and clvet leaves it alone", path);
}

static bool check_record(const json_t *record, GError **error)
{
    const char *type = json_get_text(record, "type");
    if (!type)
        return fail(error, "the record has no type");
    return strcmp(type, "run") != 0 || json_get_int(record, "format") == RESULTS_FORMAT ||
           fail(error, "this clvet reads results format %d only", RESULTS_FORMAT);
}

bool results_read(const char *path, RecordVisitor visit, void *context, GError **error)
{
    if (!results_recognise(path, error))
        return false;
    g_autoptr(FILE) file = fopen(path, "re");
    g_autofree char *line = NULL;
    size_t room = 0;
    ssize_t length = 0;

    for (size_t number = 1; file && (length = getline(&line, &room, file)) > 0; number++) {
        json_error_t cause;
        bool blank = !*text_of(line) && strlen(line) == (size_t)length;
        g_autoptr(json_t) record = blank ? NULL : json_loads(text_of(line), 0, &cause);
        if (!record && line[length - 1] != '\n')
            break;
        if (!record && !blank)
            fail(error, "the line is damaged: %s", cause.text);
        if (!blank && !(record && check_record(record, error) && visit(context, record, error))) {
            g_prefix_error(error, "%s:%zu: ", path, number);
            return false;
        }
    }
    return (file && !ferror(file)) || fail(error, "cannot read %s: %s", path, g_strerror(errno));
}
