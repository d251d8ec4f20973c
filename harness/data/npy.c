#include "data/npy.h"

#include "data/type_names.h"
#include "support/error.h"
#include "support/limits.h"

#include <inttypes.h>

#define MAGIC "\x93NUMPY"

char *npy_type_name(const Type *type)
{
    return g_strdup_printf("%c%c%u", type->size == 1 ? '|' : '<', "uif"[type->kind], type -> size);
}

/* What follows a key of the header's dictionary, as far as `pattern` has it in a group. */
static char *find_value(const char *text, const char *key, const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static const Type *find_type(const char *name)
{
    for (size_t i = 0; scalar_type_at(i); i++) {
        g_autofree char *own = npy_type_name(scalar_type_at(i));
        if (*name && g_str_equal(name + 1, own + 1) && (*name != '>' || *own == '|'))
            return scalar_type_at(i);
    }
    return NULL;
}

bool npy_parse_header(const char *start, size_t size, NpyHeader *header, GError **error)
{
    if (size < 12 || memcmp(start, MAGIC, 6) != 0 || start[6] < 1 || start[6] > 3)
        return fail(error, "it is no .npy file of version 1 to 3");
    size_t text_at = start[6] == 1 ? 10 : 12;
    size_t length = type_load(start[6] == 1 ? &type_ushort : &type_uint, start + 8, 0);
    if (text_at + length > MIN(size, NPY_MOST_HEADER_BYTES))
        return fail(error, "its header is cut short, or longer than %d bytes",
                    NPY_MOST_HEADER_BYTES);

    g_autofree char *text = g_strndup(start + text_at, length);
    g_autofree char *name = find_value(text, "descr", "['\"]([^'\"]*)");
    g_autofree char *order = find_value(text, "fortran_order", "(True|False)");
    g_autofree char *shape = find_value(text, "shape", "\\(([\\d\\s,L]*)\\)");
    *header = (NpyHeader){.count = 1, .offset = text_at + length};
    if (name && *name) {
        header->is_bool = g_str_equal(name + 1, "b1");
        header->type = header->is_bool ? &type_uchar : find_type(name);
    }
    if (!order || !shape)
        return fail(error, "its header is damaged");
    if (!header->type)
        return fail(
            error,
            "it holds no little-endian integers, floats or bools, but %s; convert it with astype()",
            name ? name : "records");

    size_t long_sides = 0;
    for (char *at = shape; *(at += strcspn(at, G_CSET_DIGITS));) {
        uint64_t side = g_ascii_strtoull(at, &at, 10);
        long_sides += side > 1;
        if (__builtin_mul_overflow(header->count, side, &header->count) ||
            header->count > MAX_BUFFER_BYTES)
            return fail(error, "its shape is past the limit of %d GiB",
                        (int)(MAX_BUFFER_BYTES >> 30));
    }
    return *order == 'F' || long_sides < 2 ||
           fail(error, "it is in Fortran order; save numpy.ascontiguousarray() of it");
}

bool npy_read_header(const char *path, const Type *type, NpyHeader *header, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    g_autoptr(GError) cause = NULL;
    size_t size = file ? g_mapped_file_get_length(file) : 0;

    if (!file)
        return false;
    if (!npy_parse_header(g_mapped_file_get_contents(file), size, header, &cause))
        return fail(error, "%s: %s", path, cause->message);
    if (header->is_bool ? type->size != 1 : header->type != type)
        return fail(error, "%s holds %s, not %s; convert it with astype()", path,
                    header->is_bool ? "bool" : header->type->name, type->name);
    return size - header->offset == header->count * type->size ||
           fail(error, "%s has %zu bytes of data, but its shape needs %" PRIu64, path,
                size - header->offset, header->count * type->size);
}

bool npy_write(const char *path, const View *view, const void *elements, GError **error)
{
    enum {
        HEADER_BYTES = 128
    };
    g_autofree char *name = npy_type_name(view->type);
    g_autofree char *rows = g_strdup_printf("%" PRIu64 ", ", view->slices);
    g_autofree char *text =
        g_strdup_printf("{'descr': '%s', 'fortran_order': False, 'shape': (%s%" PRIu64 ",)}", name,
                        view->slices == 1 ? "" : rows, view->length);
    size_t size = HEADER_BYTES + view_count(view) * view->type->size;
    g_autofree char *bytes = g_malloc(size + 1);

    g_snprintf(bytes, HEADER_BYTES + 1, MAGIC "\1%c%c%c%-*s\n", 0, HEADER_BYTES - 10, 0,
               HEADER_BYTES - 11, text);
    for (uint64_t k = 0; k < view_count(view); k++)
        type_store(view->type, bytes + HEADER_BYTES, k,
                   type_load(view->type, elements, view_index(view, k)));
    return g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}
