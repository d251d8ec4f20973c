#include "check/nearby_files.h"

#include <glib/gstdio.h>
#include <stdbool.h>

enum {
    LARGEST_FILE = 1 << 20,
    MOST_FILES = 2000,
    MOST_ENTRIES = 20000, /* of folders, since the working directory may be a home */
    SHORTEST_MATCH = 32,  /* anything shorter may be chance */
};

static void free_file(void *data)
{
    NearbyFile *file = data;

    g_free(file->path);
    g_free(file->text);
    g_free(file);
}

/* Applications drop these as they read a file, or do not. */
static char *plain_text(const char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    GString *plain = g_string_new(NULL);

    if (g_str_has_prefix(text, byte_order_mark))
        text += strlen(byte_order_mark);
    for (; *text; text++) {
        if (*text != '\r')
            g_string_append_c(plain, *text);
    }
    return g_strchomp(g_string_free(plain, FALSE));
}

static void add_file(GPtrArray *files, const char *path)
{
    g_autofree char *text = NULL;
    GStatBuf status;

    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return;
    NearbyFile file = {.path = g_strdup(path), .text = plain_text(text)};
    g_ptr_array_add(files, g_memdup2(&file, sizeof file));
}

static bool is_kernel_file(const char *name)
{
    static const char *const endings[] = {".cl", ".clh", ".ocl", ".opencl", NULL};
    const char *ending = strrchr(name, '.');

    return ending && g_strv_contains(endings, ending);
}

GPtrArray *nearby_files_read(char **command)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(free_file);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    size_t entries = 0;

    for (char **word = command; *word; word++)
        add_file(files, *word);
    g_ptr_array_add(folders, g_strdup(""));
    for (guint i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        g_autoptr(GDir) listing = g_dir_open(*folder ? folder : ".", 0, NULL);

        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            GStatBuf status;
            if (++entries > MOST_ENTRIES || files->len > MOST_FILES)
                return files;
            if (is_kernel_file(name))
                add_file(files, path);
            else if (*name != '.' && g_lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
                g_ptr_array_add(folders, g_steal_pointer(&path));
        }
    }
    return files;
}

static unsigned line_at(const char *text, const char *place)
{
    unsigned line = 1;

    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

GArray *nearby_files_match(const GPtrArray *files, const char *text)
{
    GArray *passages = g_array_new(FALSE, FALSE, sizeof(Passage));
    g_autofree char *plain = plain_text(text);
    const char *start = plain + strspn(plain, " \t\n");

    for (guint i = 0; i < files->len; i++) {
        const NearbyFile *file = files->pdata[i];
        const size_t length = strlen(file->text);
        const char *in_text = length >= SHORTEST_MATCH ? strstr(plain, file->text) : NULL;
        const char *in_file = strlen(start) >= SHORTEST_MATCH ? strstr(file->text, start) : NULL;
        Passage passage = {.file = file};

        if (in_text) {
            passage.first = line_at(plain, in_text);
            passage.last = line_at(plain, in_text + length);
            passage.first_in_file = 1;
        } else if (in_file) {
            passage.first = line_at(plain, start);
            passage.last = G_MAXUINT;
            passage.first_in_file = line_at(file->text, in_file);
        } else {
            continue;
        }
        g_array_append_val(passages, passage);
    }
    return passages;
}
