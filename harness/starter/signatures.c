#include "starter/signatures.h"

#include "source/clang.h"

#include <string.h>

/* ---- Leaving the bodies out ---- */

/* Past a character, or past the whole literal or directive that starts with it. */
static const char *step_over(const char *at)
{
    if (*at == '#')
        return at + strcspn(at, "\n");
    if (*at != '"' && *at != '\'')
        return at + 1;
    const char *end = at + 1;
    while (*end && *end != *at && *end != '\n')
        end += *end == '\\' && end[1] ? 2 : 1;
    return end + (*end == *at);
}

static const char *past_braces(const char *at)
{
    int depth = 0;
    do {
        depth += (*at == '{') - (*at == '}');
        at = step_over(at);
    } while (*at && depth > 0);
    return at;
}

/* Whether a brace after this text opens a function, and not a struct or an initialiser. */
static bool is_function_head(const char *head)
{
    g_autoptr(GRegex) attribute =
        g_regex_new("__attribute__\\s*(\\((?:[^()]++|(?1))*+\\))", G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(attribute, head, -1, 0, "", 0, NULL);
    return g_str_has_suffix(g_strchomp(bare), ")") && !strchr(bare, '=');
}

/* Kernels get an empty body, and other functions go. */
static char *without_bodies(const char *code)
{
    GString *kept = g_string_new(NULL);
    g_autoptr(GString) head = g_string_new(NULL);

    for (const char *at = code, *end = NULL; *at; at = end) {
        end = *at == '{' ? past_braces(at) : step_over(at);
        if (*at == '#') {
            g_string_append_printf(kept, "\n%.*s\n", (int)(end - at), at);
        } else if (*at == '{' && is_function_head(head->str)) {
            if (g_regex_match_simple("\\b(__)?kernel\\b", head->str, G_REGEX_RAW, 0))
                g_string_append_printf(kept, "%s {}", head->str);
            g_string_truncate(head, 0);
        } else {
            g_string_append_len(head, at, end - at);
        }
        if (*at == ';') {
            g_string_append(kept, head->str);
            g_string_truncate(head, 0);
        }
    }
    return g_string_free(kept, FALSE);
}

/* ---- Reading LLVM's metadata ---- */

/* Takes a string of LLVM's, whose escapes are a backslash and two hex digits. */
static json_t *unescape(const char *text)
{
    g_autofree char *escaped = g_strdelimit(g_strdup(text), "\\", '%');
    g_autofree char *plain = g_uri_unescape_string(escaped, NULL);
    return json_text(plain ? plain : text);
}

/* The items of each line such as `!12 = !{ITEMS}`, by its number. They point into `module`. */
static GHashTable *index_lists(const char *module)
{
    GHashTable *lists = g_hash_table_new(NULL, NULL);
    for (const char *line = module; (line = strchr(line, '\n')); line++) {
        char *end = NULL;
        gsize number = line[1] == '!' ? g_ascii_strtoull(line + 2, &end, 10) : 0;
        if (end && strncmp(end, " = !{", strlen(" = !{")) == 0)
            g_hash_table_insert(lists, GSIZE_TO_POINTER(number), end + strlen(" = !{"));
    }
    return lists;
}

/* The numbers or strings of the list that a function's line refers to by `key`. */
static json_t *read_list(GHashTable *lists, const char *line, const char *key)
{
    g_autofree char *reference = g_strdup_printf(" !%s !", key);
    const char *at = strstr(line, reference);
    json_t *list = json_array();
    if (!at)
        return list;

    gsize number = g_ascii_strtoull(at + strlen(reference), NULL, 10);
    const char *items = g_hash_table_lookup(lists, GSIZE_TO_POINTER(number));
    g_autofree char *text = g_strndup(items, strcspn(items, "\n"));
    g_autoptr(GRegex) item = g_regex_new("(?|i32 (\\d+)|!\"([^\"]*)\")", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(item, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *value = g_match_info_fetch(match, 1);
        json_array_append_new(list, *text == 'i' ? json_integer(g_ascii_strtoll(value, NULL, 10))
                                                 : unescape(value));
    }
    return list;
}

static json_t *read_kernel(GHashTable *lists, const char *line, const char *name)
{
    static const char *const space_names[] = {"private", "global", "constant", "local"};
    g_autoptr(json_t) spaces = read_list(lists, line, "kernel_arg_addr_space");
    g_autoptr(json_t) names = read_list(lists, line, "kernel_arg_name");
    g_autoptr(json_t) types = read_list(lists, line, "kernel_arg_type");
    g_autoptr(json_t) base_types = read_list(lists, line, "kernel_arg_base_type");
    json_t *parameters = json_array();

    for (size_t i = 0; i < json_array_size(spaces); i++)
        json_array_append_new(
            parameters,
            json_pack("{sssO*sO*sO*}", "space",
                      space_names[json_integer_value(json_array_get(spaces, i)) % 4], "name",
                      json_array_get(names, i), "type", json_array_get(types, i), "base_type",
                      json_array_get(base_types, i)));
    return json_pack("{sosososo}", "name", unescape(name), "required_size",
                     read_list(lists, line, "reqd_work_group_size"), "sub_group_size",
                     read_list(lists, line, "intel_reqd_sub_group_size"), "parameters", parameters);
}

json_t *signatures_read(const Dialect *dialect, const char *source, GError **error)
{
    g_autofree char *code = dialect_preprocess(dialect, source, error);
    g_autofree char *heads = code ? without_bodies(code) : NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)dialect->arguments);
    /* Lines have lost their numbers, so each error must quote its own. */
    g_strv_builder_add_many(builder, "-fcaret-diagnostics", "-fno-spell-checking", NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *module = heads ? clang_run(heads, "-S -emit-llvm -O0 -cl-kernel-arg-info -o -",
                                                (const char *const *)arguments, error)
                                    : NULL;
    if (!module)
        return NULL;

    g_autoptr(GRegex) definition = g_regex_new("^define .*spir_kernel void @\"?([^\"(]+).*",
                                               G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GHashTable) lists = index_lists(module);
    json_t *kernels = json_array();
    for (g_regex_match(definition, module, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *line = g_match_info_fetch(match, 0);
        g_autofree char *name = g_match_info_fetch(match, 1);
        json_array_append_new(kernels, read_kernel(lists, line, name));
    }
    return kernels;
}
