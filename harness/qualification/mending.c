#include "qualification/causes.h"

#include "reproducer/reproduction.h"
#include "supervisor/devices.h"
#include "supervisor/results_reader.h"
#include "support/error.h"

typedef struct {
    Causes *causes;
    const Qualification *asked;
    GPtrArray *devices; /* one for each section; NULL until one is needed */
    json_t *run;        /* the record that starts the section at hand */
    guint sections;     /* begun so far */
    bool is_changed;
    GString *text; /* the file as it is to be */
} Mender;

static bool write_reproducer(Mender *mender, const char *id, const char *folder, GError **error)
{
    if (!mender->devices)
        mender->devices = devices_find(&mender->asked->how.setup, mender->asked->device, error);
    if (!mender->devices)
        return false;
    if (mender->sections > mender->devices->len)
        return fail(error, "its device is gone");

    Query query = mender->asked->query;
    query.globs = (char *[]){(char *)id, NULL};
    g_autoptr(Selection) selection = selection_make(&query, error);
    if (!selection)
        return false;

    CaseOptions how = mender->asked->how;
    how.device = mender->devices->pdata[mender->sections - 1];
    return causes_write(mender->causes, &how, selection->cases->pdata[0], folder, error);
}

static void mend_case(Mender *mender, json_t *record, const char *id, const char *cause)
{
    g_autofree char *folder = causes_folder(mender->causes, json_get_text(mender->run, "device"),
                                            json_get_text(mender->run, "driver"), id, cause);
    g_autoptr(GError) error = NULL;

    if (causes_claim(mender->causes, folder)) {
        if (write_reproducer(mender, id, folder, &error))
            g_print("Wrote the missing reproducer %s\n", folder);
        else
            warn("there is no reproducer of %s: %s", id, error->message);
    }
    const char *present = reproducer_is_whole(folder) ? folder : NULL;
    if (g_strcmp0(json_get_text(record, "reproducer"), present) != 0) {
        json_object_del(record, "reproducer");
        json_set_text(record, "reproducer", present);
        mender->is_changed = true;
    }
}

static bool mend_record(void *context, json_t *record, G_GNUC_UNUSED GError **error)
{
    Mender *mender = context;
    const char *id = json_get_text(record, "id");
    const char *cause = json_get_text(record, "cause");

    if (g_str_equal(json_get_text(record, "type"), "run")) {
        json_decref(mender->run);
        mender->run = json_incref(record);
        mender->sections++;
    } else if (id && cause) {
        mend_case(mender, record, id, cause);
    }
    json_append_line(mender->text, record);
    return true;
}

void mend_reproducers(Causes *causes, const Qualification *asked, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Results) results = results_hold(path, &error);
    Mender mender = {.causes = causes, .asked = asked, .text = text};

    if (results && results_read(path, mend_record, &mender, &error) && mender.is_changed)
        results_replace(results, text, &error);
    if (error)
        warn("some reproducers may be missing, or not named in the results: %s", error->message);
    json_decref(mender.run);
    g_clear_pointer(&mender.devices, g_ptr_array_unref);
}
