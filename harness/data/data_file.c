#include "data/data_file.h"

#include "support/error.h"

#include <inttypes.h>

enum {
    SNIFFED_BYTES = 64
};

#define UNPACK "unpack it first"
#define CONVERT "save the array with numpy.save()"

/* Each is known by a pattern for the end of its name, or by one for its first bytes. */
static const struct {
    const char *what, *ending, *start, *cure;
} containers[] = {
    {"a .npz or zip archive", "npz|zip", "PK(\\x03\\x04|\\x05\\x06)",
     "save each array to a file of its own with numpy.save()"},
    {"compressed with gzip", "gz", "\\x1f\\x8b\\x08[\\x00-\\x1f]....[\\x00\\x02\\x04]", UNPACK},
    {"compressed with bzip2", "bz2", "BZh[1-9]1AY&SY", UNPACK},
    {"compressed with xz", "xz", "\\xfd7zXZ\\x00", UNPACK},
    {"compressed with zstd", "zst", "\\x28\\xb5\\x2f\\xfd", UNPACK},
    {"a tar archive", "tar", NULL, UNPACK},
    {"an HDF5 file", "h5|hdf5", "\\x89HDF\\r\\n\\x1a\\n", CONVERT},
    {"a MATLAB file", NULL, "MATLAB \\d\\.\\d MAT-file", CONVERT},
    {"a pickle", "pkl|pickle", "\\x80[\\x04\\x05]\\x95.{8}\\x8c", CONVERT},
    {"a safetensors file", "safetensors", NULL, CONVERT},
    {"a PNG image", NULL, "\\x89PNG\\r\\n\\x1a\\n", CONVERT},
    {"a JPEG image", "jpe?g", NULL, CONVERT},
    {"a pointer of Git LFS", NULL, "version \\S+git-lfs", "fetch the file with git lfs pull"},
};

static bool has_ending(const char *path, const char *ending)
{
    if (!ending)
        return false;
    g_autofree char *pattern = g_strconcat("\\.(", ending, ")\\z", NULL);
    return g_regex_match_simple(pattern, path, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool starts_with(GMappedFile *file, const char *start)
{
    size_t size = MIN(g_mapped_file_get_length(file), SNIFFED_BYTES);
    if (!start || size == 0)
        return false;
    g_autoptr(GRegex) regex = g_regex_new(start, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    return g_regex_match_full(regex, g_mapped_file_get_contents(file), (gssize)size, 0,
                              G_REGEX_MATCH_ANCHORED, NULL, NULL);
}

static bool refuse(const char *path, const char *what, const char *cure, GError **error)
{
    return fail(error, "%s is %s, not raw elements; %s, or end its name in .raw to take its bytes",
                path, what, cure);
}

static bool check_raw(const char *path, GMappedFile *file, const Type *type, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(containers); i++) {
        if (has_ending(path, containers[i].ending) || starts_with(file, containers[i].start))
            return refuse(path, containers[i].what, containers[i].cure, error);
    }
    /* Text is a fair input for a kernel that takes bytes. */
    if (type->size > 1 && has_ending(path, "csv|tsv|txt|json") &&
        starts_with(file, "(\\xef\\xbb\\xbf)?[ -~\\s]+\\z"))
        return refuse(path, "text", CONVERT, error);
    return true;
}

/* A buffer may hold anything, even an archive. A capture names its files by their digests. */
static bool is_named_raw(const char *path)
{
    return has_ending(path, "raw") ||
           g_regex_match_simple("(^|/)data/[0-9a-f]{16}\\.bin\\z", path, G_REGEX_RAW, 0);
}

bool data_file_open(const char *path, const Type *type, NpyHeader *layout, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;

    if (!is_named_raw(path)) {
        if (starts_with(file, "\\x93NUMPY"))
            return npy_read_header(path, type, layout, error);
        if (!check_raw(path, file, type, error))
            return false;
        if (has_ending(path, "npy"))
            return npy_read_header(path, type, layout, error);
    }
    uint64_t size = g_mapped_file_get_length(file);
    *layout = (NpyHeader){.type = type, .count = size / type->size};
    return size % type->size == 0 ||
           fail(error, "%s has %" PRIu64 " bytes, which are no whole number of elements of type %s",
                path, size, type->name);
}
