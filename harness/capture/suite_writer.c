#include "capture/suite_writer.h"

#include "capture/case_writer.h"
#include "capture/programs.h"
#include "capture/recording_folder.h"
#include "plan/format.h"
#include "plan/plan.h"
#include "program/uses.h"
#include "support/yaml_text.h"

#include <inttypes.h>

enum {
    MOST_LISTED = 500, /* kernels that were left out */
    /* The rest of a suite's limits is kept for that list. */
    ROOM_BYTES = MAX_FILE_BYTES / 4 * 3,
    ROOM_NODES = MAX_NODES / 10 * 9,
};

typedef struct {
    Recording *recording;
    const char *folder;
    bool draft;
    size_t bytes, nodes; /* of the groups so far */
    GError *error;
} Writer;

/* ---- Launches ---- */

static void store_files(Writer *writer, GHashTable *files)
{
    GHashTableIter each;
    void *name = NULL;
    void *bytes = NULL;

    for (g_hash_table_iter_init(&each, files); g_hash_table_iter_next(&each, &name, &bytes);) {
        g_autofree char *path = g_build_filename(writer->folder, name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        g_mkdir_with_parents(parent, 0777);
        if (!writer->error && !g_file_test(path, G_FILE_TEST_EXISTS))
            g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                     (gssize)g_bytes_get_size(bytes),
                                     G_FILE_SET_CONTENTS_CONSISTENT, 0666, &writer->error);
    }
}

static bool take_room(Writer *writer, const GString *groups)
{
    Arena arena;

    arena_init(&arena);
    const Node *root = document_parse(&arena, "", groups->str, groups->len, NULL);
    size_t nodes = root ? root->weight : MAX_NODES;
    arena_clear(&arena);
    if (writer->bytes + groups->len > ROOM_BYTES || writer->nodes + nodes > ROOM_NODES)
        return false;
    writer->bytes += groups->len;
    writer->nodes += nodes;
    return true;
}

/* What clvet would refuse a suite with these groups for; NULL if nothing. */
static char *find_mistake(const Writer *writer, const Recorded *recorded, const GString *groups)
{
    g_autofree char *text = g_strconcat("format: 1\nsuite: draft\ncases:", groups->str, NULL);
    g_autofree char *path = g_build_filename(writer->folder, DRAFT ".yaml", NULL);
    g_autofree char *id = g_strconcat("draft/", recorded->group, "/default", NULL);
    g_autoptr(GError) error = NULL;
    Files *files = files_new();

    files_put(files, path, text, strlen(text));
    g_autoptr(Suite) suite = suite_read(&shape_suite, files, path, ON_DISK, &error);
    g_autoptr(Plan) plan = suite ? plan_without_device(suite->groups->pdata[0], id, &error) : NULL;
    if (plan)
        return NULL;

    g_autoptr(GRegex) place = g_regex_new("^.*" DRAFT "\\S+ | \\(in case .*", G_REGEX_RAW, 0, NULL);
    g_autofree char *why = g_regex_replace_literal(place, error->message, -1, 0, "", 0, NULL);
    return g_strconcat("a suite cannot hold it: ", why, NULL);
}

static bool may_depend_on_groups(const Recorded *recorded)
{
    return !recorded->launch.range.local[0] &&
           source_may_use(recorded->program->source, USE_GROUPS);
}

/* NULL if the launch has been dropped. */
static char *spell_launch(Writer *writer, Recorded *recorded)
{
    g_autoptr(GString) groups = g_string_new(NULL);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);

    case_write(recorded, writer->draft, groups, files);
    if (writer->draft && may_depend_on_groups(recorded)) {
        g_autofree char *name = g_strconcat(recorded->group, SINGLY, NULL);
        Recorded singly = *recorded;
        singly.group = name;
        singly.launch.range.local[0] = singly.launch.range.local[1] = singly.launch.range.local[2] =
            1;
        case_write(&singly, true, groups, files);
    }
    if (!take_room(writer, groups)) {
        recording_drop(writer->recording, recorded,
                       "the suite has no room for more launches; choose some with --kernel");
        return NULL;
    }
    store_files(writer, files);

    g_autofree char *mistake =
        writer->draft && !writer->error ? find_mistake(writer, recorded, groups) : NULL;
    if (mistake)
        recording_drop(writer->recording, recorded, mistake);
    return mistake ? NULL : g_strdup(groups->str);
}

/* The first launch of each kernel gets its room before any second one does. */
static GString *spell_launches(Writer *writer)
{
    const GPtrArray *launches = writer->recording->launches;
    g_autofree char **texts = g_new0(char *, launches->len + 1);
    GString *out = g_string_new(NULL);

    for (int round = 0; round < 2; round++) {
        for (guint i = 0; i < launches->len; i++) {
            Recorded *recorded = launches->pdata[i];
            if (!recorded->is_dropped && recorded->is_first == (round == 0))
                texts[i] = spell_launch(writer, recorded);
        }
    }
    for (guint i = 0; i < launches->len; i++) {
        g_string_append(out, texts[i] ? texts[i] : "");
        g_free(texts[i]);
    }
    return out;
}

/* ---- What was left out ---- */

static void put_comment(GString *out, const char *text)
{
    size_t start = out->len;
    yaml_append_comment(out, text);
    g_string_erase(out, (gssize)start, (gssize)strspn(out->str + start, " "));
}

static void put_harmless(GString *out, const GPtrArray *left_out)
{
    for (guint i = 0, listed = 0; i < left_out->len && listed < MOST_LISTED; i++) {
        const LeftOut *left = left_out->pdata[i];
        g_autofree char *text =
            g_strdup_printf("left out %" PRId64 " of %s: %s", left->count, left->kernel, left->why);
        if (left->is_harmless) {
            put_comment(out, text);
            listed++;
        }
    }
}

static void put_unrecorded_group(GString *out, const char *stem, int64_t number, const char *text)
{
    g_autofree char *name = number > 1 ? g_strdup_printf("%.200s-unrecorded-%" PRId64, stem, number)
                                       : g_strdup_printf("%.200s-unrecorded", stem);

    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    g_string_append(out, "\n  - name: ");
    yaml_append_name(out, name);
    g_string_append(out, "\n    unrecorded: ");
    yaml_append_name(out, text);
    g_string_append_c(out, '\n');
}

static void put_unrecorded(GString *out, const GPtrArray *left_out)
{
    g_autoptr(json_t) numbers = json_object();
    size_t count = 0;

    for (guint i = 0; i < left_out->len; i++) {
        const LeftOut *left = left_out->pdata[i];
        if (left->is_harmless || ++count > MOST_LISTED)
            continue;
        g_autofree char *stem =
            g_strcanon(g_strndup(left->kernel, 200), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
        g_autofree char *text =
            g_strdup_printf("the capture lacks %" PRId64 " launch%s of %s: %s", left->count,
                            left->count == 1 ? "" : "es", left->kernel, left->why);
        put_unrecorded_group(out, stem, json_tally(numbers, stem), text);
    }
    if (count > MOST_LISTED) {
        g_autofree char *text =
            g_strdup_printf("the capture lacks launches of %zu more kernels", count - MOST_LISTED);
        put_unrecorded_group(out, "all-others", 1, text);
    }
}

/* ---- The suite ---- */

static bool write_suite(Writer *writer, const char *path, GError **error)
{
    g_autoptr(GString) groups = spell_launches(writer);
    g_autoptr(GString) out = g_string_new(
        "# Launches of an application, as clvet capture recorded them. The files hold its data.\n");

    if (writer->error) {
        g_propagate_error(error, writer->error);
        return false;
    }
    put_harmless(out, writer->recording->left_out);
    g_string_append(out, "format: 1\nsuite: ");
    yaml_append_name(out, writer->recording->name);
    g_string_append_printf(out, "\ncases:%s", groups->str);
    if (!writer->draft)
        put_unrecorded(out, writer->recording->left_out);
    return g_file_set_contents_full(path, out->str, (gssize)out->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

char *suite_write_draft(Recording *recording, GError **error)
{
    Writer writer = {recording, recording->folder, .draft = true};
    g_autofree char *path = g_build_filename(recording->folder, DRAFT ".yaml", NULL);
    return write_suite(&writer, path, error) ? g_steal_pointer(&path) : NULL;
}

bool suite_write(Recording *recording, const char *folder, GError **error)
{
    Writer writer = {recording, folder};
    g_autofree char *path = g_build_filename(folder, CAPTURED_SUITE, NULL);
    return write_suite(&writer, path, error);
}
