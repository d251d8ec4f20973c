#include "reproducer/reproduction.h"

#include "reproducer/reproducer.h"
#include "shrinking/shrink.h"
#include "supervisor/devices.h"

Reproduction *reproduction_new(const FailureQuery *query, GError **error)
{
    g_autoptr(Reproduction) reproduction = g_new0(Reproduction, 1);
    Failure *failure = reproduction->failure = failure_find(query, error);
    if (!failure)
        return NULL;

    reproduction->query = *query;
    reproduction->devices = devices_probe(&failure->how.setup, error);
    if (!reproduction->devices)
        return NULL;
    reproduction->triage = failure_triage(failure, reproduction->devices, failure->original, false);
    return g_steal_pointer(&reproduction);
}

void reproduction_free(Reproduction *reproduction)
{
    if (!reproduction)
        return;
    search_free(reproduction->search);
    triage_free(reproduction->triage);
    g_clear_pointer(&reproduction->devices, g_ptr_array_unref);
    failure_free(reproduction->failure);
    g_free(reproduction);
}

static Reproducer reproducer_of(const Reproduction *reproduction, const Specimen *specimen)
{
    return (Reproducer){reproduction->failure, specimen, search_timeout(reproduction->search),
                        .original_elements = specimen_elements(reproduction->failure->original),
                        .triage = reproduction->triage};
}

static void triage_again(Reproduction *reproduction, bool pin)
{
    triage_free(reproduction->triage);
    reproduction->triage = failure_triage(reproduction->failure, reproduction->devices,
                                          search_best(reproduction->search), pin);
}

/* Once the kernel is cut down the suite's checks mean nothing, so right outputs take their place.
 */
static void shrink_kernel(Reproduction *reproduction, double seconds)
{
    Search *search = reproduction->search;
    const Triage *triage = reproduction->triage;
    g_autoptr(Specimen) pinned =
        specimen_pin(search_best(search), NULL, triage->outputs, reproduction->failure->device);
    const Reproducer trial = reproducer_of(reproduction, pinned);
    g_autofree char *host = short_host_code(&trial);

    search_set_time(search, seconds);
    if (!host || !search_try_program(search, g_steal_pointer(&pinned)))
        return;
    if (triage->simulator_passes)
        shrink_source(search);
    reproduction->finished &= search_has_time(search);
    search_confirm(search);
    if (!search_best(search)->source)
        return;

    /* The virtual GPU's outputs are now the standard, so the first conclusion stands. */
    g_autoptr(Triage) first = g_steal_pointer(&reproduction->triage);
    triage_again(reproduction, false);
    reproduction->triage->suspect = first->suspect;
    g_free(reproduction->triage->reason);
    reproduction->triage->reason = g_steal_pointer(&first->reason);
}

void reproduction_shrink(Reproduction *reproduction, const Suite *witness, double seconds)
{
    const Specimen *original = reproduction->failure->original;
    Search *search = reproduction->search = search_new(reproduction->failure, witness, seconds);
    bool is_generated = original->plan->generated;
    bool is_drivers = reproduction->triage->suspect == SUSPECT_DRIVER;
    /* These have a better standard than the outputs of another device. */
    bool keeps_checks = is_generated || original->plan->is_probe;

    if (is_generated) {
        shrink_program(search);
    } else if (original->plan->is_probe) {
        shrink_probe(search);
    } else {
        search_set_time(search, is_drivers ? seconds / 2 : seconds);
        if (is_drivers && reproduction->triage->simulator_passes)
            search_ask_simulator(search);
        shrink_sizes(search);
        shrink_values(search);
        if (!is_drivers)
            shrink_length(search);
    }
    reproduction->finished = search_has_time(search);
    search_confirm(search);

    if (reproduction->triage->suspect != SUSPECT_KERNEL)
        triage_again(reproduction, !keeps_checks);
    if (reproduction->triage->suspect == SUSPECT_DRIVER && reproduction->triage->outputs &&
        !keeps_checks && !search_best(search)->length)
        shrink_kernel(reproduction, seconds / 2);
}

bool reproduction_write(const Reproduction *reproduction, const char *path, const char *command,
                        Trial *trial, GError **error)
{
    Reproducer reproducer = reproducer_of(reproduction, search_best(reproduction->search));
    g_autoptr(Failure) stand_in =
        failure_without_clvet(&reproduction->query, reproducer.failure, reproducer.specimen);

    reproducer.command = command;
    if (stand_in) {
        reproducer.failure = stand_in;
        reproducer.specimen = stand_in->original;
        reproducer.timeout = failure_timeout(stand_in, stand_in->original, reproducer.timeout);
    }
    return reproducer_write(reproducer, path, trial, error);
}
