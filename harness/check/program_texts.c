#include "check/program_texts.h"

#include "check/nearby_files.h"
#include "support/error.h"

#include <stdio.h>
#include <sys/stat.h>

/* A source or a header. */
typedef struct {
    char *name, *text;
    bool has_line_directives;
    GArray *passages; /* NULL until they are needed */
} Text;

struct ProgramTexts {
    char *folder, *kept_folder;
    char **command;
    GHashTable *texts; /* by the name of a program's file, an array of Text */
    GPtrArray *nearby; /* NULL until they are needed */
    Files *files;
};

ProgramTexts *program_texts_new(const char *folder, char **command)
{
    ProgramTexts programs = {
        .folder = g_strdup(folder),
        .command = command,
        .texts =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        .files = files_new(),
    };
    return g_memdup2(&programs, sizeof programs);
}

void program_texts_free(ProgramTexts *programs)
{
    g_hash_table_unref(programs->texts);
    g_clear_pointer(&programs->nearby, g_ptr_array_unref);
    files_free(programs->files);
    g_free(programs->folder);
    g_free(programs->kept_folder);
    g_free(programs);
}

const Files *program_texts_files(const ProgramTexts *programs)
{
    return programs->files;
}

const char *program_texts_kept_folder(const ProgramTexts *programs)
{
    return programs->kept_folder;
}

bool is_generated_name(const char *name)
{
    return name && g_pattern_match_simple(SOURCE_PREFIX "????????.cl", name);
}

static void clear_text(void *data)
{
    Text *text = data;

    g_free(text->name);
    g_free(text->text);
    g_clear_pointer(&text->passages, g_array_unref);
}

#define LINE_DIRECTIVE "^[ \t]*#[ \t]*(?:line[ \t]+)?([0-9]+)(?:[ \t]+\"([^\"]*)\")?"

static GArray *texts_of(ProgramTexts *programs, uint64_t program)
{
    g_autofree char *path =
        g_strdup_printf("%s/" TEXTS_NAME, programs->folder, (unsigned long long)program);
    GArray *texts = g_hash_table_lookup(programs->texts, path);
    g_autofree char *bytes = NULL;
    gsize size = 0;

    if (texts)
        return texts;
    texts = g_array_new(FALSE, FALSE, sizeof(Text));
    g_array_set_clear_func(texts, clear_text);
    g_file_get_contents(path, &bytes, &size, NULL);
    for (size_t at = 0; at < size && at + strlen(bytes + at) < size;) {
        const char *name = bytes + at, *content = name + strlen(name) + 1;
        Text text = {
            .name = g_strdup(name),
            .text = g_strdup(content),
            .has_line_directives =
                g_regex_match_simple(LINE_DIRECTIVE, content, G_REGEX_MULTILINE | G_REGEX_RAW, 0),
        };
        g_array_append_val(texts, text);
        at += strlen(name) + strlen(content) + 2;
    }
    g_hash_table_insert(programs->texts, g_steal_pointer(&path), texts);
    return texts;
}

/* The line of the text that the compiler gives the frame's name and number, or 0. */
static unsigned line_in_text(const Text *text, const VirtualFrame *frame)
{
    g_autofree char *header = g_strconcat("*/clvet-headers-*/", text->name, NULL);
    bool is_in_file = !*frame->file || g_str_equal(frame->file, text->name) ||
                      g_pattern_match_simple(header, frame->file);

    if (!text->has_line_directives)
        return is_in_file ? frame->line : 0;

    g_autoptr(GRegex) directive = g_regex_new(LINE_DIRECTIVE, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(text->text, "\n", -1);
    guint64 number = 1;
    for (unsigned i = 0; lines[i]; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(directive, lines[i], 0, &match)) {
            if (is_in_file && number == frame->line)
                return i + 1;
            number++;
            continue;
        }
        g_autofree char *digits = g_match_info_fetch(match, 1);
        g_autofree char *name = g_match_info_fetch(match, 2);
        number = g_ascii_strtoull(digits, NULL, 10);
        if (name && *name)
            is_in_file = g_str_equal(name, frame->file);
    }
    return 0;
}

static void keep_text(ProgramTexts *programs, const Text *text)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "clvet", "programs", NULL);
    g_autofree char *path = g_build_filename(folder, text->name, NULL);
    g_autoptr(GError) error = NULL;

    g_mkdir_with_parents(folder, S_IRWXU);
    if (!g_file_set_contents_full(path, text->text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                  S_IRUSR | S_IWUSR, &error))
        warn("the text of %s is not kept: %s", text->name, error->message);
    else if (!programs->kept_folder)
        programs->kept_folder = g_steal_pointer(&folder);
}

/* Returns whether the text is new to `files`. */
static bool move_frame(ProgramTexts *programs, VirtualFrame *frame, const char *name,
                       const char *text, unsigned line)
{
    bool is_new = !files_exist(programs->files, name, EMBEDDED);

    g_strlcpy(frame->file, name, sizeof frame->file);
    frame->line = line;
    if (is_new)
        files_put(programs->files, name, text, strlen(text));
    return is_new;
}

static void move_into_text(ProgramTexts *programs, VirtualFrame *frame, Text *text, unsigned line)
{
    if (!programs->nearby)
        programs->nearby = nearby_files_read(programs->command);
    if (!text->passages)
        text->passages = nearby_files_match(programs->nearby, text->text);

    for (guint i = 0; i < text->passages->len; i++) {
        const Passage *passage = &g_array_index(text->passages, Passage, i);
        if (line >= passage->first && line <= passage->last) {
            move_frame(programs, frame, passage->file->path, passage->file->text,
                       line - passage->first + passage->first_in_file);
            return;
        }
    }
    if (move_frame(programs, frame, text->name, text->text, line) && is_generated_name(text->name))
        keep_text(programs, text);
}

void program_texts_locate(ProgramTexts *programs, uint64_t program, VirtualFrame *frame)
{
    GArray *texts = texts_of(programs, program);

    if (g_file_test(frame->file, G_FILE_TEST_IS_REGULAR) &&
        files_read(programs->files, frame->file, ON_DISK, NULL))
        return;
    for (guint i = 0; i < texts->len; i++) {
        Text *text = &g_array_index(texts, Text, i);
        unsigned line = line_in_text(text, frame);
        if (line) {
            move_into_text(programs, frame, text, line);
            return;
        }
    }
}
