#include "capture/programs.h"

#include "capture/whole_source.h"
#include "program/tokens.h"
#include "source/build_options.h"
#include "source/clang.h"
#include "support/limits.h"

enum {
    MOST_PARSED = 512 << 10 /* bytes of source; its syntax tree is some hundred times as large */
};

/* The layer has put the headers in, if the part has any. */
static char *text_of_part(Recording *recording, const json_t *part)
{
    if (!json_object_get(part, "whole"))
        return whole_source(recording->folder, part);

    GBytes *whole = recording_content(recording, json_get_text(part, "whole"));
    return whole ? g_strndup(g_bytes_get_data(whole, NULL), g_bytes_get_size(whole)) : NULL;
}

static char *without_macros(const char *options)
{
    g_autoptr(GRegex) macro = g_regex_new("(^|\\s+)-D\\s*(\"[^\"]*\"|\\S)+", G_REGEX_RAW, 0, NULL);
    return g_strstrip(g_regex_replace_literal(macro, options, -1, 0, "", 0, NULL));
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

static char *find_obstacle(const CapturedProgram *program)
{
    g_autoptr(GError) error = NULL;

    if (strlen(program->source) > MAX_FILE_BYTES)
        return g_strdup_printf("its source is past a suite's limit of %d MiB",
                               MAX_FILE_BYTES >> 20);
    return build_options_check(program->options, &error) ? NULL : g_strdup(error->message);
}

static bool casts_to_floats(const char *source)
{
    g_autoptr(Tokens) tokens = tokens_read(source);

    for (int star = 0; star < tokens->count; star++) {
        if (!token_is(tokens, star, "*") || !token_is(tokens, star + 1, ")"))
            continue;
        for (int i = star - 1; token_at(tokens, i)->kind == TOKEN_NAME; i--) {
            VectorType type;
            if (vector_type_find(token_at(tokens, i)->text, &type, NULL) &&
                type.scalar->kind == TYPE_FLOAT)
                return true;
        }
    }
    return false;
}

CapturedProgram *captured_program_new(Recording *recording, const json_t *parts)
{
    CapturedProgram *program = g_new0(CapturedProgram, 1);
    g_autoptr(GString) source = g_string_new(NULL);
    bool is_linked = json_array_size(parts) > 1;

    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        g_autofree char *given = text_from_hex(json_get_text(part, "options"));
        g_autofree char *valid = g_utf8_make_valid(given, -1);
        g_autofree char *options = options_without_paths(valid);
        g_autofree char *text = text_of_part(recording, part);
        if (!text) {
            program->obstacle =
                g_strdup("its source could not be stored, or is past the limits of a suite");
            return program;
        }
        if (is_linked)
            append_with_macros(source, text, options);
        else
            g_string_append(source, text);
        if (i == 0)
            program->options = is_linked ? without_macros(options) : g_strdup(options);
    }
    program->source = g_strdup(source->str);
    program->obstacle = find_obstacle(program);
    program->casts_to_floats = casts_to_floats(program->source);
    return program;
}

void captured_program_free(CapturedProgram *program)
{
    tree_free(program->tree);
    g_free(program->source);
    g_free(program->options);
    g_free(program->obstacle);
    g_free(program);
}

VectorType captured_program_type(CapturedProgram *program, const char *declared)
{
    g_autofree char *name = g_strstrip(g_strndup(declared, strcspn(declared, "*")));
    VectorType plain = {NULL, 1};

    /* These need no clang, which takes time. */
    if (vector_type_find(name, &plain, NULL) ||
        g_regex_match_simple("^(|void|struct .*|image.*_t|sampler_t)$", name, G_REGEX_RAW, 0))
        return plain;

    const Tree *tree = captured_program_tree(program);
    for (size_t i = 0; tree && i < tree->root->count; i++) {
        const Ast *node = tree->root->children[i];
        if (node->kind == AST_TYPEDEF && g_str_equal(node->name, name) && node->type->number)
            return (VectorType){node->type->number, MAX(node->type->lanes, 1)};
    }
    return plain;
}

const Tree *captured_program_tree(CapturedProgram *program)
{
    if (!program->was_parsed && !program->obstacle && strlen(program->source) <= MOST_PARSED) {
        g_auto(SourceLanguage) language = language_of_options(program->options);
        program->tree = tree_read(program->source, &language, READ_FORGIVING, NULL);
    }
    program->was_parsed = true;
    return program->tree;
}
