#include "check/call_sites.h"

#include "source/files.h"

#include <inttypes.h>

enum {
    MOST_CALLERS = 3,
    MOST_FUNCTIONS = 3,
};

struct CallSites {
    /* By module, and then by address: what addr2line says, as a list with a function and a place
     * for each call that was inlined there. */
    json_t *answers;
    Files *files;
};

static char *spell_address(uint64_t address)
{
    return g_strdup_printf("0x%" PRIx64, address);
}

static void add_question(CallSites *sites, const LogFrame *frame)
{
    g_autofree char *address = spell_address(frame->address);

    if (!json_object_get(sites->answers, frame->module))
        json_object_set_new_nocheck(sites->answers, frame->module, json_object());
    json_object_set_new(json_object_get(sites->answers, frame->module), address, json_array());
}

static void ask_addr2line(const char *module, json_t *answers)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *output = NULL;
    json_t *answer = NULL;

    /* That of binutils 2.40 names the wrong file for the first functions that come from a header.
     */
    g_autofree char *of_llvm = g_find_program_in_path("llvm-addr2line");
    g_strv_builder_add_many(builder, of_llvm ? of_llvm : "addr2line", "-a", "-C", "-f", "-i", "-e",
                            module, NULL);
    for (void *at = json_object_iter(answers); at; at = json_object_iter_next(answers, at))
        g_strv_builder_add(builder, json_object_iter_key(at));
    g_auto(GStrv) command = g_strv_builder_end(builder);
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                      NULL, &output, NULL, NULL, NULL))
        return;

    g_auto(GStrv) lines = g_strsplit(g_strchomp(output), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *address = spell_address(g_ascii_strtoull(*line, NULL, 16));
        if (g_str_has_prefix(*line, "0x"))
            answer = json_object_get(answers, address);
        else
            json_array_append_new(answer, json_text(*line));
    }
}

CallSites *call_sites_new(const GPtrArray *records)
{
    CallSites *sites = g_new(CallSites, 1);

    *sites = (CallSites){.answers = json_object(), .files = files_new()};
    for (guint i = 0; i < records->len; i++) {
        const LogHost *record = records->pdata[i];
        for (const LogCall *call = record->calls; call < record->calls + 2; call++) {
            for (unsigned depth = 0; depth < call->frame_count; depth++)
                add_question(sites, &call->frames[depth]);
        }
    }
    for (void *at = json_object_iter(sites->answers); at;
         at = json_object_iter_next(sites->answers, at))
        ask_addr2line(json_object_iter_key(at), json_object_iter_value(at));
    return sites;
}

void call_sites_free(CallSites *sites)
{
    json_decref(sites->answers);
    files_free(sites->files);
    g_free(sites);
}

static const json_t *answer_for(const CallSites *sites, const LogFrame *frame)
{
    g_autofree char *address = spell_address(frame->address);
    return json_object_get(json_object_get(sites->answers, frame->module), address);
}

/* `text` is FILE:LINE. A wrapper in a system's header, such as opencl.hpp, is not the user's. */
static bool read_place(const CallSites *sites, const char *text, Place *place)
{
    const char *colon = strrchr(text, ':');
    int64_t line = colon ? g_ascii_strtoll(colon + 1, NULL, 10) : 0;
    if (!line || g_str_has_prefix(text, "??"))
        return false;

    g_autofree char *given = g_strndup(text, colon - text);
    g_autofree char *path = g_canonicalize_filename(given, NULL);
    g_autofree char *folder = g_get_current_dir();
    const char *name = path;
    if (g_str_has_prefix(path, "/usr/include/"))
        return false;
    if (g_str_has_prefix(path, folder) && path[strlen(folder)] == '/')
        name += strlen(folder) + 1;
    files_read(sites->files, name, ON_DISK, NULL);
    *place = files_place(sites->files, name, line);
    return true;
}

Place call_sites_place(const CallSites *sites, const LogCall *call)
{
    Place first = {0}, *last = NULL;
    unsigned count = 0;

    for (unsigned depth = 0; depth < call->frame_count; depth++) {
        const json_t *answer = answer_for(sites, &call->frames[depth]);
        for (size_t i = 1; i < json_array_size(answer) && count <= MOST_CALLERS; i += 2) {
            Place place;
            if (!read_place(sites, json_string_value(json_array_get(answer, i)), &place))
                continue;
            if (count++) {
                last->caller = g_memdup2(&place, sizeof place);
                last = last->caller;
            } else {
                first = place;
                last = &first;
            }
        }
    }
    return first;
}

/* In a stripped library, addr2line names the nearest function that is exported, however far. */
static bool has_symbol_table(const char *module)
{
    static const char section[] = ".symtab";
    const size_t names_within = 1 << 14; /* of the end of the file */
    g_autoptr(GMappedFile) file = g_mapped_file_new(module, FALSE, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    size_t tail = MIN(size, names_within);

    return tail && memmem(g_mapped_file_get_contents(file) + size - tail, tail, section,
                          sizeof section) != NULL;
}

char *call_sites_functions(const CallSites *sites, const LogCall *call)
{
    GString *text = g_string_new(NULL);
    const char *last_module = "";
    unsigned count = 0;

    for (unsigned depth = 0; depth < call->frame_count && count < MOST_FUNCTIONS; depth++) {
        const LogFrame *frame = &call->frames[depth];
        const char *name = json_string_value(json_array_get(answer_for(sites, frame), 0));
        g_autofree char *module = g_path_get_basename(frame->module);

        if (!name || g_str_equal(name, "??") ||
            !(*frame->symbol || has_symbol_table(frame->module)))
            name = frame->symbol;
        if (g_str_equal(name, "_start") || (!*name && g_str_equal(frame->module, last_module)))
            continue;
        g_string_append(text, count++ ? ", from " : "from ");
        if (*name)
            g_string_append_printf(text, "%.*s (%s+0x%" PRIx64 ")", (int)strcspn(name, "("), name,
                                   module, frame->address);
        else
            g_string_append_printf(text, "%s+0x%" PRIx64, module, frame->address);
        last_module = frame->module;
    }
    return g_string_free(text, FALSE);
}
