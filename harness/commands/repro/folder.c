#include "commands/repro/folder.h"

#include "support/error.h"

#include <errno.h>
#include <glib/gstdio.h>

struct Folder {
    char *path;
    GPtrArray *made; /* paths of files and folders, oldest first */
};

Folder *folder_new(const char *path)
{
    Folder folder = {g_strdup(path), g_ptr_array_new_with_free_func(g_free)};
    return g_memdup2(&folder, sizeof folder);
}

void folder_free(Folder *folder)
{
    if (!folder)
        return;
    for (guint i = folder->made->len; i-- > 0;)
        g_remove(folder->made->pdata[i]);
    g_ptr_array_unref(folder->made);
    g_free(folder->path);
    g_free(folder);
}

void folder_keep(Folder *folder)
{
    g_ptr_array_set_size(folder->made, 0);
}

static bool make_folders(Folder *folder, const char *path, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    if (!g_str_equal(parent, path) && !make_folders(folder, parent, error))
        return false;
    if (g_mkdir(path, 0777) == 0) {
        g_ptr_array_add(folder->made, g_strdup(path));
        return true;
    }
    int cause = errno;
    return g_file_test(path, G_FILE_TEST_IS_DIR) ||
           fail(error, "cannot make the folder %s: %s", path, g_strerror(cause));
}

FILE *folder_create(Folder *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (!make_folders(folder, parent, error))
        return NULL;

    FILE *file = fopen(path, "wx");
    if (file)
        g_ptr_array_add(folder->made, g_steal_pointer(&path));
    else
        fail(error, "cannot create %s: %s", path, g_strerror(errno));
    return file;
}

bool folder_close(Folder *folder, FILE *file, GError **error)
{
    const char *path = folder->made->pdata[folder->made->len - 1];
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) ||
           fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool folder_write(Folder *folder, const char *name, const char *text, GError **error)
{
    FILE *file = folder_create(folder, name, error);
    if (file)
        fputs(text, file);
    return file && folder_close(folder, file, error);
}

bool folder_is_free(const char *path, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    if (entries ? g_dir_read_name(entries) != NULL : g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, "%s exists, and is no empty folder; name a new one with --out", path);

    g_autoptr(Folder) trial = folder_new(path);
    return folder_write(trial, "README.md", "", error);
}
