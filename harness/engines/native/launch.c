/* Launches the checked form of a kernel, and reads what it reports. */
#include "engines/native/checker.h"

#include <CL/cl_ext.h>
#include <string.h>

enum {
    NEAR_BYTES = 8 * (CLV_BALLOT_WORDS + CLV_SPARE_WORDS),
    LOCAL_ALIGNMENT = 128,
};

typedef struct {
    Checker *checker;
    cl_command_queue queue;
    CheckedProgram *program;
    const CheckedKernel *kernel;
    Range range;
    const clvet_argument *arguments;
    uint64_t groups, pool_words, own_local_bytes;
    bool pooled;
    Shadow *shadows[CLV_MOST_REGIONS]; /* by slot */
    size_t origins[CLV_MOST_REGIONS];  /* of the slots in those, in bytes */
    const Sighting *watches[CLV_MOST_WATCHES];
    clv_Settings settings;
} Launch;

G_STATIC_ASSERT(sizeof(clv_Settings) <= CLV_SPARE_AT);

static const Slot *slot_at(const Launch *launch, guint i)
{
    return &g_array_index(launch->kernel->slots, Slot, i);
}

/* ---- Before ---- */

/* Even where libclvet leaves the groups to the driver, the stamps need to know them. */
static void count_groups(Launch *launch)
{
    const Range *range = &launch->range;

    launch->range =
        range_with_groups(launch->range, launch->checker->watched.info->limits[LIMIT_GROUP_SIZE]);
    launch->groups = 1;
    for (size_t d = 0; d < 3; d++)
        launch->groups *= (range->global[d] + range->local[d] - 1) / range->local[d];
}

static unsigned bits_for(uint64_t count)
{
    return count > 1 ? g_bit_storage(count - 1) : 0;
}

/* Shares out a stamp's 48 bits, and leaves some to number the launches. */
static cl_int lay_out_stamps(Launch *launch)
{
    const Rewritten *rewritten = launch->program->rewritten;
    const WatchedCase *watched = &launch->checker->watched;
    clv_Settings *settings = &launch->settings;
    unsigned item = bits_for(range_group_size(&launch->range));

    if (rewritten->has_sub_group_barriers || watched->lock_step)
        item = MAX(item + 1, rewritten->has_sub_group_barriers ? 8 : bits_for(watched->lock_step));
    item += rewritten->has_async_copies ? CLV_EVENT_BITS + 1 : 0;
    int left = 64 - CLV_FLAG_BITS - (int)(item + bits_for(launch->groups));
    if (left < 6) {
        outcome_stop(watched->outcome, GAP_ENGINE, "it cannot tell so many work-items apart");
        return ENGINE_STOPPED;
    }
    unsigned time = (unsigned)CLAMP(left - 8, MIN(left - 2, 12), 24);
    settings->step_bits = rewritten->has_sub_group_barriers ? time / 2 : 0;
    settings->epoch_at = CLV_FLAG_BITS + item + settings->step_bits;
    settings->group_at = CLV_FLAG_BITS + item + time;
    settings->launch_at = settings->group_at + bits_for(launch->groups);
    return shadows_stamp(launch->checker, launch->queue, (unsigned)settings->launch_at,
                         &settings->launch);
}

/* A local array, or a global one that the program declares. */
static void describe_array(Launch *launch, guint i)
{
    const Slot *slot = slot_at(launch, i);
    clv_Region *region = &launch->settings.regions[i];
    bool is_local = slot->space == SPACE_LOCAL;
    uint64_t *words = is_local ? &launch->settings.local_words : &launch->pool_words;
    unsigned ragged = GPOINTER_TO_UINT(g_hash_table_lookup(launch->program->raggedness, slot));
    unsigned shift = shift_for(ragged | slot->element_size, 2);

    region->bytes = slot->parameter < 0 ? slot->bytes : launch->arguments[slot->parameter].size;
    region->facts |= shift << CLV_SHIFT_AT | (is_local ? 0 : CLV_FILLED);
    region->first_word = *words;
    region->place = *words | UINT64_C(1) << (63 - is_local);
    *words += (region->bytes + (1U << shift) - 1) >> shift;
    launch->own_local_bytes += is_local ? region->bytes : 0;
}

static bool may_be_written(const Launch *launch, const Shadow *shadow)
{
    bool written = !shadow->filled || shadow_needs(launch->checker, shadow)->is_written;
    for (guint i = 0; i < launch->kernel->slots->len; i++)
        written = written || (launch->shadows[i] == shadow && !slot_at(launch, i)->is_const);
    return written;
}

/* A sub-buffer may allow less than its buffer does. */
static cl_mem_flags access_of(const Launch *launch, guint i)
{
    const cl_mem *passed = launch->arguments[slot_at(launch, i)->parameter].value;
    cl_mem_flags own = 0;

    clGetMemObjectInfo(*passed, CL_MEM_FLAGS, sizeof own, &own, NULL);
    return own | launch->shadows[i]->start->access;
}

static cl_int describe_buffer(Launch *launch, guint i)
{
    Shadow *shadow = launch->shadows[i];
    clv_Region *region = &launch->settings.regions[i];

    cl_mem_flags access = shadow && shadow->start ? access_of(launch, i) : 0;
    region->facts |= access & CL_MEM_READ_ONLY ? CLV_READ_ONLY : 0;
    region->facts |= access & CL_MEM_WRITE_ONLY ? CLV_WRITE_ONLY : 0;
    if (!shadow || !may_be_written(launch, shadow)) {
        region->facts |= CLV_UNWATCHED | CLV_FILLED;
        return CL_SUCCESS;
    }
    cl_int code = shadow_allocate(launch->checker, launch->queue, shadow);
    region->facts |= shadow->shift << CLV_SHIFT_AT | (shadow->filled ? CLV_FILLED : 0);
    region->first_word = launch->origins[i] >> shadow->shift;
    region->place = region->first_word | (uint64_t)shadow->number << 48;
    return code;
}

static bool is_buffer(const Slot *slot)
{
    return slot->parameter >= 0 && slot->space != SPACE_LOCAL;
}

static cl_int describe_regions(Launch *launch)
{
    guint count = launch->kernel->slots->len;
    cl_int code = CL_SUCCESS;

    for (guint i = 0; i < count; i++) {
        const Slot *slot = slot_at(launch, i);
        const cl_mem *buffer = is_buffer(slot) ? launch->arguments[slot->parameter].value : NULL;
        cl_buffer_region part = {0};
        launch->shadows[i] = buffer && *buffer ? shadow_of(launch->checker, *buffer, &part) : NULL;
        launch->origins[i] = part.origin;
        launch->settings.regions[i] =
            (clv_Region){part.size, .facts = i | (unsigned)slot->space << CLV_SPACE_AT};
        if (!is_buffer(slot))
            describe_array(launch, i);
    }
    for (guint i = 0; i < count && code == CL_SUCCESS; i++)
        code = is_buffer(slot_at(launch, i)) ? describe_buffer(launch, i) : CL_SUCCESS;
    return code;
}

static cl_int reserve(const Checker *checker, cl_mem *buffer, size_t *has, size_t bytes)
{
    if (*has >= bytes)
        return CL_SUCCESS;
    if (*buffer)
        clReleaseMemObject(g_steal_pointer(buffer));
    *has = 0;
    cl_int code = checker_allocate(checker, bytes, buffer);
    *has = code ? 0 : bytes;
    return code;
}

/* Local memory's shadow lies in local memory if there is room, and else in the pool. */
static cl_int lay_out_pool(Launch *launch)
{
    Checker *checker = launch->checker;
    clv_Settings *settings = &launch->settings;
    uint64_t limit = checker->watched.info->limits[LIMIT_LOCAL_MEMORY];
    uint64_t needed = launch->own_local_bytes + NEAR_BYTES;

    /* If the kernel's own memory is past the stated limit, the driver knows of more. */
    if (needed > limit && launch->own_local_bytes <= limit) {
        outcome_stop(checker->watched.outcome, GAP_ENGINE,
                     "it needs %d bytes of local memory, and %s leaves less", NEAR_BYTES,
                     launch->kernel->name);
        return ENGINE_STOPPED;
    }
    launch->pooled =
        needed + 8 * settings->local_words + LOCAL_ALIGNMENT * (launch->kernel->slots->len + 1) >
        limit;
    settings->local_at = launch->pool_words;
    launch->pool_words += launch->pooled ? launch->groups * settings->local_words : 0;
    cl_int code =
        reserve(checker, &checker->pool, &checker->pool_bytes, 8 * launch->pool_words + 8);
    return code || !launch->pool_words
               ? code
               : buffer_fill(launch->queue, checker->pool, 8 * launch->pool_words, 0);
}

static void describe_round(Launch *launch)
{
    Checker *checker = launch->checker;
    clv_Settings *settings = &launch->settings;

    for (guint i = 0; checker->round == ROUND_WATCH && i < checker->sightings->len; i++) {
        Sighting *race = SIGHTING(checker->sightings, i);
        if (!is_race(&race->report) || race->launch != checker->launches ||
            settings->watch_count == CLV_MOST_WATCHES)
            continue;
        launch->watches[settings->watch_count] = race;
        settings->watches[settings->watch_count++] = race->report;
    }
}

static cl_int set_arguments(const Launch *launch, cl_kernel plain, cl_kernel kernel)
{
    const Checker *checker = launch->checker;
    size_t near = NEAR_BYTES + (launch->pooled ? 0 : 8 * launch->settings.local_words);
    const clvet_argument hidden[] = {{sizeof(cl_mem), &checker->state},
                                     {sizeof(cl_mem), &checker->state},
                                     {sizeof(cl_mem), &checker->pool},
                                     {near, NULL}};
    cl_uint count = 0;
    cl_int code = clGetKernelInfo(plain, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);

    for (cl_uint i = 0; i < count && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, i, launch->arguments[i].size, launch->arguments[i].value);
    for (guint i = 0; i < launch->kernel->slots->len && code == CL_SUCCESS; i++) {
        const Shadow *shadow = launch->shadows[i];
        if (is_buffer(slot_at(launch, i)))
            code = clSetKernelArg(kernel, count++, sizeof(cl_mem),
                                  shadow && shadow->words ? &shadow->words : &checker->pool);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(hidden) && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, count++, hidden[i].size, hidden[i].value);
    return code;
}

/* ---- After ---- */

static void take_needs(const Launch *launch, guint i, unsigned needs)
{
    const unsigned low_bits = (1U << CLV_FINER_READ_AT) - 1;
    Checker *checker = launch->checker;
    unsigned ragged = (needs | needs >> CLV_FINER_READ_AT) & low_bits;

    checker->must_refine |= (needs & (low_bits | CLV_WANTS_SHADOW)) != 0;
    checker->may_refine |= ragged != 0;
    if (launch->shadows[i]) {
        shadow_needs(checker, launch->shadows[i])->ragged |= ragged;
        shadow_needs(checker, launch->shadows[i])->is_written |= (needs & CLV_WANTS_SHADOW) != 0;
    } else {
        void *slot = (void *)slot_at(launch, i);
        ragged |= GPOINTER_TO_UINT(g_hash_table_lookup(launch->program->raggedness, slot));
        g_hash_table_insert(launch->program->raggedness, slot, GUINT_TO_POINTER(ragged));
    }
}

static Sighting describe_report(const Launch *launch, const clv_Report *report)
{
    const clv_Settings *settings = &launch->settings;
    guint i = report->facts & CLV_SLOTS;
    const Slot *slot = i < launch->kernel->slots->len ? slot_at(launch, i) : NULL;
    const HostBuffer *start = slot && launch->shadows[i] ? launch->shadows[i]->start : NULL;
    bool is_local = report->facts >> CLV_SPACE_AT == CLV_LOCAL;
    Sighting sighting = {*report,
                         launch->program,
                         launch->kernel,
                         launch->checker->launches,
                         launch->range,
                         .offset = (int64_t)report->offset,
                         .element_size = slot ? slot->element_size : 0};

    sighting.region = start ? start->name : slot ? slot->declaration->name : NULL;
    if (start) {
        sighting.offset += (int64_t)(launch->origins[i] - start->guard);
        sighting.element_size = start->type->size;
    }
    sighting.may_have_wrapped =
        (!is_local && report->epoch >> (settings->group_at - settings->epoch_at)) ||
        (settings->step_bits && report->step >> settings->step_bits);
    return sighting;
}

static bool is_known(const GArray *sightings, const Sighting *sighting)
{
    for (guint i = 0; i < sightings->len; i++) {
        const Sighting *known = SIGHTING(sightings, i);
        if (known->program == sighting->program && known->report.site == sighting->report.site &&
            known->report.problem == sighting->report.problem)
            return true;
    }
    return false;
}

static void take_report(const Launch *launch, const clv_Report *report)
{
    Checker *checker = launch->checker;
    Sighting sighting = describe_report(launch, report);

    if (report->problem == CLV_PARTNER) {
        sighting.report.other =
            (uint64_t)(launch->watches[report->other] - SIGHTING(checker->sightings, 0));
        g_array_append_val(checker->partners, sighting);
    } else if (checker->round == ROUND_FIRST && !checker->diverged &&
               !is_known(checker->sightings, &sighting)) {
        g_array_append_val(checker->sightings, sighting);
    }
}

/* For a site of the kernel's, or -1. */
static void take_doubt(const Launch *launch, int site)
{
    if (site >= 0)
        take_report(launch,
                    &(clv_Report){.problem = CLV_DOUBT, .site = (ulong)site, .facts = CLV_SLOTS});
}

static void take_log(const Launch *launch, const clv_Log *log)
{
    Checker *checker = launch->checker;

    take_doubt(launch, launch->kernel->doubt);
    if (launch->groups > checker->watched.info->limits[LIMIT_COMPUTE_UNITS])
        take_doubt(launch, launch->kernel->poll);
    for (guint i = 0; i < launch->kernel->slots->len; i++) {
        if (log->needs[i] && checker->round == ROUND_FIRST)
            take_needs(launch, i, log->needs[i]);
    }
    for (guint i = 0; i < MIN(log->count, CLV_MOST_REPORTS); i++)
        take_report(launch, &log->reports[i]);
    checker->diverged |= log->diverged && checker->round == ROUND_FIRST;
    checker->is_log_full |= log->count > CLV_MOST_REPORTS && checker->round == ROUND_FIRST;
}

/* The checks take registers and local memory, so the device may refuse this launch and no other. */
static cl_int enqueue(const Launch *launch, cl_kernel kernel)
{
    const WatchedCase *watched = &launch->checker->watched;
    cl_int code = watched->enqueue(watched->worker, launch->queue, kernel, launch->range);

    if (code != CL_OUT_OF_RESOURCES && code != CL_INVALID_WORK_GROUP_SIZE)
        return code;
    outcome_stop(watched->outcome, GAP_ENGINE, "its form of %s is refused with %s",
                 launch->kernel->name, clvet_cl_error_name(code));
    return ENGINE_STOPPED;
}

static cl_int run(Launch *launch, cl_kernel plain, cl_kernel kernel)
{
    Checker *checker = launch->checker;
    size_t bytes = CLV_LOG_AT + sizeof(clv_Log) +
                   2 * sizeof(cl_uint) * (launch->program->rewritten->sites->len + 1);
    g_autofree char *state = memcpy(g_malloc0(bytes), &launch->settings, sizeof launch->settings);
    cl_int code = reserve(checker, &checker->state, &checker->state_bytes, bytes);

    code = code ? code
                : clEnqueueWriteBuffer(launch->queue, checker->state, CL_TRUE, 0, bytes, state, 0,
                                       NULL, NULL);
    code = code ? code : set_arguments(launch, plain, kernel);
    code = code ? code : enqueue(launch, kernel);
    code = code ? code
                : clEnqueueReadBuffer(launch->queue, checker->state, CL_TRUE, CLV_LOG_AT,
                                      sizeof(clv_Log), state, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        take_log(launch, (const clv_Log *)state);
    checker->launches++;
    return code;
}

/* Of the sub-groups in which the device runs the kernel as it is; 0 if it has none. */
static unsigned ask_width(const Launch *launch, cl_kernel plain)
{
    const WatchedCase *watched = &launch->checker->watched;
    clGetKernelSubGroupInfoKHR_fn ask = NULL;
    cl_platform_id platform = NULL;
    size_t width = 0;

    if (!device_has_any(watched->info, builtin_named("sub_group_barrier")->extension))
        return 0;
    clGetDeviceInfo(watched->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    *(void **)&ask =
        clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR");
    if (ask)
        ask(plain, watched->device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR,
            launch->range.dims * sizeof(size_t), launch->range.local, sizeof width, &width, NULL);
    return (unsigned)width;
}

cl_int checker_launch(void *state, cl_command_queue queue, cl_kernel kernel, Range range,
                      const clvet_argument *arguments)
{
    g_autofree Launch *launch = g_new(Launch, 1);
    Checker *checker = state;
    char name[1024] = "";

    *launch = (Launch){checker, queue, checked_program_of(checker, kernel), .range = range,
                       .arguments = arguments};
    count_groups(launch);
    checker->build.macros = launch->program->macros;
    if (launch->program->uses_sub_groups)
        checker->build.width = ask_width(launch, kernel);
    if (!launch->program->rewritten) {
        outcome_stop(checker->watched.outcome, GAP_ENGINE, "it cannot rewrite the program: %s",
                     launch->program->trouble);
        return ENGINE_STOPPED;
    }
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    launch->kernel = rewritten_kernel(launch->program->rewritten, name);
    if (!launch->kernel || launch->kernel->obstacle) {
        outcome_stop(checker->watched.outcome, GAP_ENGINE, "in %s, %s", name,
                     launch->kernel ? launch->kernel->obstacle : "clang does not see that kernel");
        return ENGINE_STOPPED;
    }

    describe_round(launch);
    cl_int code = lay_out_stamps(launch);
    code = code ? code : describe_regions(launch);
    code = code ? code : lay_out_pool(launch);
    cl_kernel checked =
        code ? NULL : checked_kernel(checker, launch->program, name, launch->pooled);
    return checked ? run(launch, kernel, checked) : code ? code : ENGINE_STOPPED;
}
