#include "commands/capture/programs.h"

#include "commands/repro/flat_source.h"
#include "source/assemble.h"
#include "source/clang.h"
#include "source/headers.h"

#define HEADERS "/clvet-headers"

static void put_file(Recording *recording, Files *files, const char *path, const char *name)
{
    GBytes *bytes = recording_content(recording, name);
    if (bytes)
        files_put(files, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static char *assemble_part(Recording *recording, const json_t *part, const char *options)
{
    const char *folder = recording_text(recording, json_get_text(part, "folder"));
    json_t *headers = json_object_get(part, "headers");
    g_autoptr(Files) files = files_new();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) named = headers_folders(options);

    put_file(recording, files, HEADERS "/program.cl", json_get_text(part, "source"));
    for (void *at = json_object_iter(headers); at; at = json_object_iter_next(headers, at)) {
        g_autofree char *path =
            g_canonicalize_filename(recording_text(recording, json_object_iter_key(at)), HEADERS);
        put_file(recording, files, path, json_string_value(json_object_iter_value(at)));
    }
    g_strv_builder_add(builder, HEADERS);
    for (char **path = named; *path && *folder == '/'; path++) {
        g_autofree char *whole = g_canonicalize_filename(*path, folder);
        g_strv_builder_add(builder, whole);
    }

    g_auto(GStrv) folders = g_strv_builder_end(builder);
    g_autofree char *text = source_assemble(files, (const char *[]){HEADERS "/program.cl", NULL},
                                            (const char *const *)folders, ON_DISK, NULL);
    return text ? flat_source(text) : NULL;
}

static char *without(const char *pattern, const char *options)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_strstrip(g_regex_replace_literal(regex, options, -1, 0, "", 0, NULL));
}

/* Parts that were linked become one file, so each one's macros hold only for its own text. */
static void append_with_macros(GString *source, const char *text, const char *options)
{
    g_auto(GStrv) words = options_for_clang(options);
    g_autoptr(GString) after = g_string_new(NULL);

    for (char **word = words; *word; word++) {
        if (!g_str_has_prefix(*word, "-D") || (!(*word)[2] && !word[1]))
            continue;
        g_auto(GStrv) sides = g_strsplit((*word)[2] ? *word + 2 : *++word, "=", 2);
        g_string_append_printf(source, "#define %s %s\n", sides[0], sides[1] ? sides[1] : "1");
        g_string_append_printf(after, "#undef %.*s\n", (int)strcspn(sides[0], "("), sides[0]);
    }
    g_string_append_printf(source, "%s\n%s", text, after->str);
}

CapturedProgram *captured_program_new(Recording *recording, const json_t *parts)
{
    CapturedProgram *program = g_new0(CapturedProgram, 1);
    g_autoptr(GString) source = g_string_new(NULL);
    bool is_linked = json_array_size(parts) > 1;

    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        const char *options = recording_text(recording, json_get_text(part, "options"));
        g_autofree char *text = assemble_part(recording, part, options);
        if (!text)
            return program;
        if (is_linked)
            append_with_macros(source, text, options);
        else
            g_string_append(source, text);
        if (!program->options)
            program->options = without(is_linked ? "(^|\\s+)-[ID]\\s*(\"[^\"]*\"|\\S)+"
                                                 : "(^|\\s+)-I\\s*(\"[^\"]*\"|\\S)+",
                                       options);
    }
    program->source = g_strdup(source->str);
    return program;
}

void captured_program_free(CapturedProgram *program)
{
    g_clear_pointer(&program->probe, probe_free);
    g_free(program->source);
    g_free(program->options);
    g_free(program);
}

VectorType captured_program_type(CapturedProgram *program, const char *declared)
{
    g_autofree char *name = g_strstrip(g_strndup(declared, strcspn(declared, "*")));
    VectorType type = {NULL, 1};

    if (vector_type_find(name, &type, NULL) ||
        g_regex_match_simple("^(void|struct .*|image.*_t|sampler_t)$", name, G_REGEX_RAW, 0))
        return type;
    if (!program->was_probed)
        program->probe = probe_open(program->source, program->options, NULL, NULL);
    program->was_probed = true;
    return program->probe ? probe_type(program->probe, name).plain : type;
}
