#include "support/folder.h"

#include "support/error.h"
#include "support/keeper.h"

#include <errno.h>
#include <glib/gstdio.h>

struct Folder {
    char *path;
    char *draft; /* where the files go until all are written; NULL if `path` was there already */
    Keeper *keeper;
    GPtrArray *made; /* paths of files and folders, oldest first */
    char *open_path; /* of the newest file, as the user will know it */
};

Folder *folder_new(const char *path)
{
    Folder folder = {.path = g_strdup(path), .made = g_ptr_array_new_with_free_func(g_free)};

    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
        folder.path[end - 1] = '\0';
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *parent = g_path_get_dirname(folder.path);
        folder.draft = keeper_choose_folder(parent, ".clvet-draft-");
    }
    return g_memdup2(&folder, sizeof folder);
}

void folder_free(Folder *folder)
{
    keeper_free(folder->keeper);
    for (guint i = folder->made->len; i-- > 0;)
        g_remove(folder->made->pdata[i]);
    g_ptr_array_unref(folder->made);
    g_free(folder->open_path);
    g_free(folder->draft);
    g_free(folder->path);
    g_free(folder);
}

bool folder_keep(Folder *folder, GError **error)
{
    if (folder->draft && g_rename(folder->draft, folder->path) != 0)
        return fail(error, "cannot make the folder %s: %s", folder->path, g_strerror(errno));
    g_ptr_array_set_size(folder->made, 0);
    return true;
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

static bool make_draft(Folder *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder->path);
    if (make_folders(folder, parent, error))
        folder->keeper = keeper_new(folder->draft, 0777, NULL, error);
    return folder->keeper != NULL;
}

const char *folder_place(const Folder *folder)
{
    return folder->draft ? folder->draft : folder->path;
}

FILE *folder_create(Folder *folder, const char *name, GError **error)
{
    if (folder->draft && !folder->keeper && !make_draft(folder, error))
        return NULL;
    g_free(folder->open_path);
    folder->open_path = g_build_filename(folder->path, name, NULL);

    g_autofree char *path = g_build_filename(folder_place(folder), name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (!make_folders(folder, parent, error))
        return NULL;

    FILE *file = fopen(path, "wx");
    if (file)
        g_ptr_array_add(folder->made, g_steal_pointer(&path));
    else
        fail(error, "cannot create %s: %s", folder->open_path, g_strerror(errno));
    return file;
}

bool folder_close(Folder *folder, FILE *file, GError **error)
{
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) ||
           fail(error, "cannot write %s: %s", folder->open_path, g_strerror(errno));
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
    if (entries ? g_dir_read_name(entries) != NULL
                : g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return fail(error, "%s exists, and is no empty folder; name a new one with --out", path);

    g_autoptr(Folder) trial = folder_new(path);
    return folder_write(trial, "README.md", "", error);
}
