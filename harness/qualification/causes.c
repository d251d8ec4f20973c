#include "qualification/causes.h"

#include "plan/format.h"
#include "reproducer/reproduction.h"
#include "source/flat_source.h"
#include "support/cause.h"
#include "support/error.h"

#include <errno.h>
#include <glib/gstdio.h>

struct Causes {
    const Qualification *asked;

    GMutex lock; /* over the members below */
    double seconds_left;
    GHashTable *seen; /* the folders that causes have, or would have */
};

Causes *causes_new(const Qualification *asked)
{
    Causes *causes = g_new(Causes, 1);
    *causes = (Causes){.asked = asked,
                       .seconds_left = asked->total_seconds,
                       .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_mutex_init(&causes->lock);
    return causes;
}

void causes_free(Causes *causes)
{
    g_hash_table_unref(causes->seen);
    g_mutex_clear(&causes->lock);
    g_free(causes);
}

/* Takes so many seconds, or gives them back if they are negative. Returns how many it got. */
static double spend(Causes *causes, double seconds)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&causes->lock);
    seconds = causes->seconds_left > 0 || seconds < 0 ? seconds : 0;
    causes->seconds_left -= seconds;
    return seconds;
}

char *causes_folder(const Causes *causes, const char *device, const char *driver, const char *id,
                    const char *cause)
{
    const int longest = 40;
    g_autofree char *key = g_strjoin("\n", device, driver, cause, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    g_autofree char *name =
        g_strdup_printf("%.*s-%.8s", MIN((int)strcspn(id, "/"), longest), id, digest);

    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    return g_build_filename(causes->asked->out, "reproducers", name, NULL);
}

bool causes_claim(Causes *causes, const char *folder)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&causes->lock);
    /* A run that is resumed has the folders of its first part. */
    return g_hash_table_add(causes->seen, g_strdup(folder)) && !reproducer_is_whole(folder);
}

/* A case of the same id in a copy of its suite, with which this thread alone may plan. */
typedef struct {
    Suite *suite;
    Case subject;
    char *device;
    Reproduction *reproduction;
    GError *error; /* why there is no reproduction */
} Copy;

static void copy_clear(Copy *copy)
{
    reproduction_free(copy->reproduction);
    g_clear_error(&copy->error);
    g_free(copy->device);
    suite_free(copy->suite);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Copy, copy_clear)

static bool shrink(Causes *causes, const CaseOptions *how, const Case *subject, double seconds,
                   Copy *copy)
{
    g_autoptr(json_t) suite = suite_to_json(subject->group->suite);
    GError **error = &copy->error;
    gint64 start = g_get_monotonic_time();

    copy->suite = suite_from_json(&shape_suite, suite, NULL);
    copy->subject = *subject;
    copy->subject.group = suite_group_of(copy->suite, subject->plain_id);
    copy->device = g_strdup_printf("%zu", how->device->index);

    FailureQuery query = {&copy->subject, *how, causes->asked->worker_settings, copy->device,
                          engine_simulator()};
    g_autoptr(Plan) plan = plan_without_device(copy->subject.group, subject->plain_id, error);
    copy->reproduction =
        plan && reproducer_supports(plan, error) ? reproduction_new(&query, error) : NULL;
    if (copy->reproduction)
        reproduction_shrink(copy->reproduction, NULL, seconds);
    spend(causes, (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC - seconds);
    return copy->reproduction;
}

/* Somebody may have worked in a folder that is not whole, so it is moved and not deleted. */
static bool set_aside(const Causes *causes, const char *folder, GError **error)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR) || g_rmdir(folder) == 0)
        return true;

    g_autofree char *aside = g_build_filename(causes->asked->out, "incomplete-XXXXXX", NULL);
    if (!g_mkdtemp(aside))
        return fail(error, "cannot move %s aside: %s", folder, g_strerror(errno));
    if (g_rename(folder, aside) != 0) {
        fail(error, "cannot move %s aside: %s", folder, g_strerror(errno));
        g_rmdir(aside);
        return false;
    }
    warn("%s was incomplete, and what it held is now in %s", folder, aside);
    return true;
}

static bool write_folder(const Causes *causes, const Copy *copy, const char *folder, GError **error)
{
    if (!copy->reproduction)
        return fail(error, "%s", copy->error ? copy->error->message : "it did not fail again");

    g_auto(Trial) trial = {0};
    if (!set_aside(causes, folder, error) ||
        !reproduction_write(copy->reproduction, folder, causes->asked->command, &trial, error))
        return false;
    if (trial.result != TRIAL_SHOWS_FAULT)
        warn("%s has the files of a reproducer, but %s", folder, trial.story);
    return true;
}

bool causes_write(Causes *causes, const CaseOptions *how, const Case *subject, const char *folder,
                  GError **error)
{
    g_auto(Copy) copy = {0};

    shrink(causes, how, subject, spend(causes, causes->asked->seconds), &copy);
    return write_folder(causes, &copy, folder, error);
}

/* That of the finding at the root of the others, within the case's group. Generated programs share
 * no names or lines, so until they have shrunk, only its kind counts. */
static char *name_cause(const Group *group, const Outcome *outcome, bool is_generated)
{
    Kind kind = kind_at_root(outcome_kinds(outcome), KIND_BUILD_ERROR);
    const Finding *root = outcome->findings;

    while (root->kind != kind)
        root++;
    g_autofree char *own = finding_cause(root);
    return g_strdup_printf("%s in %s/%s%s%s", kind_names[kind], group->suite->name, group->name,
                           is_generated ? ", " : ": ", is_generated ? "not shrunk" : own);
}

/* A generated program's cause is known only once it has shrunk. */
static void follow_up(void *context, const CaseOptions *how, const Case *subject,
                      const Verdict *verdict, Triage *triage)
{
    Causes *causes = context;
    const Group *group = subject->group;
    bool is_generated = node_get(group->node, "programs");
    double seconds = is_generated ? spend(causes, causes->asked->seconds) : 0;
    g_auto(Copy) copy = {0};

    if (seconds > 0 && shrink(causes, how, subject, seconds, &copy)) {
        triage->basis = BASIS_SHAPE;
        triage->cause = g_strdup(search_best(copy.reproduction->search)->plan->generated->form);
    } else {
        triage->basis = is_generated ? BASIS_UNSHRUNK : BASIS_GROUP;
        triage->cause = name_cause(group, &verdict->report.outcome, is_generated);
    }

    g_autofree char *folder = NULL;
    if (causes->asked->out)
        folder = causes_folder(causes, how->device->name, how->device->driver, subject->id,
                               triage->cause);
    bool is_first = folder && causes_claim(causes, folder);
    if (is_first && !copy.suite)
        shrink(causes, how, subject, is_generated ? 0 : spend(causes, causes->asked->seconds),
               &copy);
    const Specimen *best = copy.reproduction ? search_best(copy.reproduction->search) : NULL;
    if (best && (best->source || (is_generated && seconds > 0)))
        triage->kernel = flat_source(best->plan->script.source);

    g_autoptr(GError) error = NULL;
    if (is_first && !write_folder(causes, &copy, folder, &error))
        warn("there is no reproducer of %s: %s", subject->id, error->message);
    if (folder && reproducer_is_whole(folder))
        triage->reproducer = g_steal_pointer(&folder);
}

FollowUp causes_follow_up(Causes *causes)
{
    return (FollowUp){follow_up, causes};
}
