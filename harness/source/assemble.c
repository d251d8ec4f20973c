#include "source/assemble.h"

#include "support/error.h"
#include "support/limits.h"

#include <string.h>

#define OUR_HEADERS "kernels/include"

typedef struct {
    Files *files;
    const char *const *include_paths;
    GString *text;
    GPtrArray *open; /* the files being put in, outermost first */
    GRegex *directive;
    GError **error;

    size_t added, directives; /* files, and lines with a #, so far */
} Assembler;

char *source_without_comments(const char *text)
{
    char *code = g_strdup(text);

    for (char *at = code; *at;) {
        char *end = NULL;
        if (at[0] == '/' && at[1] == '/') {
            end = at + strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : at + strlen(at);
        } else if (*at == '"' || *at == '\'') {
            char quote = *at++;
            while (*at && *at != quote && *at != '\n')
                at += at[0] == '\\' && at[1] ? 2 : 1;
            at += *at == quote;
        } else {
            at++;
        }
        for (; end && at < end; at++)
            *at = *at == '\n' ? '\n' : ' ';
    }
    return code;
}

static void mark_line(const Assembler *assembler, const char *path, guint line)
{
    g_string_append_printf(assembler->text, "#line %u \"", line);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        if (g_ascii_isprint(*at) && !strchr("\"\\?", *at))
            g_string_append_c(assembler->text, (char)*at);
        else
            g_string_append_printf(assembler->text, "\\%03o", *at);
    }
    g_string_append(assembler->text, "\"\n");
}

static char *find_include(const Assembler *assembler, const char *from, const char *name,
                          Origin *origin)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(places, path_beside(from, name, *origin));
    for (const char *const *folder = assembler->include_paths; *folder; folder++) {
        g_autofree char *joined = g_build_filename(*folder, name, NULL);
        g_ptr_array_add(places, path_beside(".", joined, *origin));
    }
    for (guint i = 0; i < places->len; i++) {
        if (files_exist(assembler->files, places->pdata[i], *origin))
            return g_strdup(places->pdata[i]);
    }
    g_autofree char *ours = g_build_filename(OUR_HEADERS, name, NULL);
    *origin = EMBEDDED;
    return files_exist(assembler->files, ours, EMBEDDED) ? g_steal_pointer(&ours) : NULL;
}

/* Whether all of the code lies in `#ifndef X`, `#define X`, with no `#else` of its own. */
static bool has_include_guard(const char *code)
{
    g_autoptr(GRegex) guard = g_regex_new("\\s*#\\s*if(?:ndef\\s+|\\s*!\\s*defined\\W+)(\\w+)[\\s)]"
                                          "+#\\s*define\\s+\\1\\b(?!.*#\\s*undef\\s+\\1\\b)",
                                          G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GRegex) branch = g_regex_new("^[ \\t]*#[ \\t]*(if|el|endif).*\\s*",
                                           G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int depth = 0;

    if (!g_regex_match(guard, code, 0, NULL))
        return false;
    for (g_regex_match(branch, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        int end = 0;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        depth += g_str_equal(word, "if") - g_str_equal(word, "endif");
        if (depth == 0 || (depth == 1 && g_str_equal(word, "el")))
            return depth == 0 && !code[end];
    }
    return false;
}

/* A file may include itself to make variants, as its macros decide. It is put in once more; only
 * the compiler can tell whether it then goes deeper. */
static bool goes_in(Assembler *assembler, const char *path, const char *text)
{
    g_autofree char *code = source_without_comments(text);
    guint times = 0;

    for (guint i = 0; i < assembler->open->len; i++)
        times += g_str_equal(assembler->open->pdata[i], path);
    if (times == 0)
        return true;
    if (has_include_guard(code) ||
        g_regex_match_simple("#\\s*pragma\\s+once\\b", code, G_REGEX_RAW, 0))
        return false;
    if (times > 1)
        g_string_append_printf(assembler->text, "#include \"%s\"\n", path);
    return times == 1;
}

static bool add_file(Assembler *assembler, const char *path, Origin origin);

/* Adds one line; `code` is that line without comments. Sets `*once` at `#pragma once`. */
static bool add_line(Assembler *assembler, const char *path, Origin origin, guint number,
                     const char *line, const char *code, bool *once)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (++assembler->directives > MAX_DIRECTIVES)
        return fail(assembler->error, "%s: the program is past the limit of %d directives", path,
                    MAX_DIRECTIVES);
    if (!g_regex_match(assembler->directive, code, 0, &match)) {
        g_string_append_printf(assembler->text, "%s\n", line);
        return true;
    }
    g_autofree char *word = g_match_info_fetch(match, 1);
    g_autofree char *name = g_match_info_fetch(match, 2);
    g_autofree char *found = name && *name ? find_include(assembler, path, name, &origin) : NULL;
    int end = 0;
    g_match_info_fetch_pos(match, 0, NULL, &end);

    if (found) {
        /* The rest of the line stays, since it may open a comment. */
        g_string_append_printf(assembler->text, "%.*s\n", (int)strcspn(code, "#"), line);
        if (!add_file(assembler, found, origin))
            return false;
        mark_line(assembler, path, number);
        g_string_append_printf(assembler->text, "%s\n", line + end);
    } else if (g_str_has_prefix(word, "pragma")) {
        g_string_append_printf(assembler->text, "%.*s%s\n", (int)strcspn(code, "#"), line,
                               line + end);
        *once = true;
    } else {
        g_string_append_printf(assembler->text, "%s\n", line);
        /* A #line inside the branch that ends here may have been skipped along with it. */
        if (!g_str_has_suffix(line, "\\"))
            mark_line(assembler, path, number + 1);
    }
    return true;
}

static bool add_lines(Assembler *assembler, const char *path, Origin origin, const char *text)
{
    g_autofree char *code = source_without_comments(text);
    gssize start = (gssize)assembler->text->len;
    bool once = false;
    guint number = 1;

    mark_line(assembler, path, 1);
    for (size_t at = 0; text[at]; number++) {
        size_t length = strcspn(text + at, "\n");
        size_t kept = length - (length && text[at + length - 1] == '\r');
        if (memchr(code + at, '#', kept)) {
            g_autofree char *line = g_strndup(text + at, kept);
            g_autofree char *line_code = g_strndup(code + at, kept);
            if (!add_line(assembler, path, origin, number, line, line_code, &once))
                return false;
        } else {
            g_string_append_len(assembler->text, text + at, (gssize)kept);
            g_string_append_c(assembler->text, '\n');
        }
        if (assembler->text->len > MAX_SOURCE_BYTES)
            return fail(assembler->error, "with its includes, %s is past the limit of %d MiB",
                        (const char *)assembler->open->pdata[0], MAX_SOURCE_BYTES >> 20);
        at += length + (text[at + length] == '\n');
    }
    if (once) {
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
        g_autofree char *guard =
            g_strdup_printf("#ifndef CLVET_ONCE_%s\n#define CLVET_ONCE_%s\n", hash, hash);
        g_string_insert(assembler->text, start, guard);
        g_string_append(assembler->text, "#endif\n");
    }
    return true;
}

static bool add_file(Assembler *assembler, const char *path, Origin origin)
{
    if (assembler->open->len == MAX_NESTING)
        return fail(assembler->error, "%s: includes are nested deeper than the limit of %d", path,
                    MAX_NESTING);
    if (++assembler->added > MAX_INCLUDES)
        return fail(assembler->error, "%s: the program is past the limit of %d includes", path,
                    MAX_INCLUDES);

    const GString *contents = files_read(assembler->files, path, origin, assembler->error);
    if (!contents)
        return false;
    if (strlen(contents->str) != contents->len)
        return fail(assembler->error, "%s has NUL bytes, as UTF-16 does; save it as UTF-8", path);

    static const char bom[] = "\xef\xbb\xbf";
    const char *text = contents->str + (g_str_has_prefix(contents->str, bom) ? strlen(bom) : 0);
    if (!goes_in(assembler, path, text))
        return true;
    g_ptr_array_add(assembler->open, (void *)path);
    bool ok = add_lines(assembler, path, origin, text);
    g_ptr_array_remove_index(assembler->open, assembler->open->len - 1);
    return ok;
}

char *source_assemble(Files *files, const char *const *paths, const char *const *include_paths,
                      Origin origin, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GRegex) directive = g_regex_new(
        "^\\s*#\\s*(include\\s*[\"<]([^\">]+)[\">]|pragma\\s+once\\b|else\\b|elif\\b|endif\\b)",
        G_REGEX_RAW, 0, NULL);
    Assembler assembler = {files, include_paths, text, open, directive, error, 0, 0};

    for (; *paths; paths++) {
        g_autofree char *ours = NULL;
        if (**paths == '<' && g_str_has_suffix(*paths, ">"))
            ours = g_strdup_printf(OUR_HEADERS "/%.*s", (int)strlen(*paths) - 2, *paths + 1);
        if (!add_file(&assembler, ours ? ours : *paths, ours ? EMBEDDED : origin))
            return NULL;
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}
