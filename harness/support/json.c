#include "support/json.h"

#include <errno.h>
#include <unistd.h>

json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

void json_set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_text(text));
}

void json_set_int(json_t *object, const char *key, int64_t number)
{
    json_object_set_new(object, key, json_integer(number));
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

int64_t json_get_int(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static int append(const char *bytes, size_t size, void *line)
{
    g_string_append_len(line, bytes, (gssize)size);
    return 0;
}

int64_t json_tally(json_t *object, const char *key)
{
    int64_t count = json_get_int(object, key) + 1;
    json_object_set_new_nocheck(object, key, json_integer(count));
    return count;
}

void json_append_line(GString *text, const json_t *value)
{
    json_dump_callback(value, append, text, JSON_COMPACT | JSON_REAL_PRECISION(6));
    g_string_append_c(text, '\n');
}

gboolean write_whole(int fd, const GString *text)
{
    for (size_t done = 0; done < text->len;) {
        ssize_t written = write(fd, text->str + done, text->len - done);
        if (written < 0 && errno != EINTR)
            return FALSE;
        done += (size_t)MAX(written, 0);
    }
    return TRUE;
}

gboolean json_write_line(int fd, const json_t *value)
{
    g_autoptr(GString) line = g_string_new(NULL);
    json_append_line(line, value);
    return write_whole(fd, line);
}
