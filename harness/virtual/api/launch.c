/* Launches: their sizes, and their arguments as they were at the enqueue. */
#include "api/check/launches.h"
#include "api/command.h"
#include "api/kernel.h"
#include "api/platform.h"

enum {
    USUAL_GROUP_SIZE = 256
};

struct QueuedLaunch {
    Launch launch;
    cl_kernel kernel; /* held */
    Argument *arguments;
    cl_mem *objects; /* held; one or NULL for each argument */
    uint8_t *values;
};

static VirtualSettings settings;

void configure_launches(const VirtualSettings *given)
{
    settings = *given;
}

unsigned sub_group_size_of(cl_kernel kernel)
{
    if (kernel->signature->required_sub_group_size)
        return kernel->signature->required_sub_group_size;
    return settings.sub_group_size ? settings.sub_group_size : the_device()->sub_group_size;
}

static size_t volume(const size_t size[3])
{
    return capped_product(capped_product(size[0], size[1]), size[2]);
}

/* 1 if the number has no factor from 2 to `most`. */
static size_t least_factor(size_t number, size_t most)
{
    for (size_t factor = 2; factor <= LESSER(number, most); factor++) {
        if (number % factor == 0)
            return factor;
    }
    return 1;
}

/* Widens the group in each dimension in turn, for as long as it divides the launch and fits. */
static void grow_group(Launch *launch, size_t most)
{
    size_t *local = launch->local_size, before;

    do {
        before = volume(local);
        for (int i = 0; i < 3; i++)
            local[i] *=
                least_factor(launch->global_size[i] / local[i],
                             LESSER(most / volume(local), the_device()->group_sides[i] / local[i]));
    } while (volume(local) > before);
}

/* Faults hide both in groups of one item and in launches of one group, so it avoids both. */
static void choose_local_size(Launch *launch)
{
    const size_t most = the_device()->group_size, half = volume(launch->global_size) / 2;

    grow_group(launch, LESSER(LESSER(USUAL_GROUP_SIZE, most), half));
    if (volume(launch->local_size) == 1)
        grow_group(launch, LESSER(most, half));
    if (volume(launch->local_size) == 1)
        grow_group(launch, most);
}

static cl_int set_range(Launch *launch, const size_t *offset, const size_t *global_size)
{
    REQUIRE(launch->dimensions >= 1 && launch->dimensions <= 3, CL_INVALID_WORK_DIMENSION,
            "a launch has one to three dimensions");
    for (unsigned i = 0; i < 3; i++) {
        launch->global_size[i] = 1;
        launch->local_size[i] = 1;
    }
    for (unsigned i = 0; i < launch->dimensions; i++) {
        launch->global_size[i] = global_size ? global_size[i] : 0;
        launch->offset[i] = offset ? offset[i] : 0;
        REQUIRE(launch->offset[i] <= SIZE_MAX - launch->global_size[i], CL_INVALID_GLOBAL_OFFSET,
                "the offset and the global size add up to more than a size_t holds");
    }
    REQUIRE(volume(launch->global_size) < SIZE_MAX, CL_INVALID_GLOBAL_WORK_SIZE,
            "there are more work-items than a size_t can count");
    return CL_SUCCESS;
}

static cl_int set_local_size(Launch *launch, const Signature *signature, const size_t *given)
{
    const size_t most = the_device()->group_size, *required = signature->required_size;
    const size_t *wanted = given ? given : required;

    if (!given && !required[0]) {
        choose_local_size(launch);
        return CL_SUCCESS;
    }

    memcpy(launch->local_size, wanted, launch->dimensions * sizeof *wanted);
    REQUIRE(!required[0] || memcmp(launch->local_size, required, sizeof launch->local_size) == 0,
            CL_INVALID_WORK_GROUP_SIZE, "the local size is not the kernel's reqd_work_group_size");
    REQUIRE(volume(launch->local_size), CL_INVALID_WORK_GROUP_SIZE, "a local size is 0");
    if (volume(launch->local_size) > most)
        return refuse_as(HOST_OVER_LIMIT, CL_INVALID_WORK_GROUP_SIZE,
                         "the group is larger than CL_KERNEL_WORK_GROUP_SIZE", NULL);
    for (unsigned i = 0; i < launch->dimensions; i++) {
        REQUIRE(launch->local_size[i] <= the_device()->group_sides[i], CL_INVALID_WORK_ITEM_SIZE,
                "a side of the group is longer than in CL_DEVICE_MAX_WORK_ITEM_SIZES");
    }
    for (unsigned i = 0; i < launch->dimensions && signature->needs_uniform_groups; i++) {
        REQUIRE_IN_DETAIL(launch->global_size[i] % launch->local_size[i] == 0,
                          CL_INVALID_WORK_GROUP_SIZE,
                          "the local size does not divide the global size",
                          "they are %zu and %zu in dimension %u", launch->local_size[i],
                          launch->global_size[i], i);
    }
    return CL_SUCCESS;
}

static cl_int check_arguments(cl_kernel kernel)
{
    for (unsigned i = 0; i < kernel->signature->parameter_count; i++) {
        const Setting *setting = &kernel->settings[i];
        const char *name = kernel->signature->parameters[i].name;

        REQUIRE_IN_DETAIL(setting->is_set, CL_INVALID_KERNEL_ARGS, "an argument has not been set",
                          "'%s'", name);
        if (!setting->memory)
            continue;
        const Object *object = &setting->memory->object;
        if (object->serial != setting->serial || (is_checking() && !object->references))
            return refuse_as(HOST_RELEASED, CL_INVALID_MEM_OBJECT,
                             "an argument has been released since it was set", name);
        REQUIRE(kernel->signature->parameters[i].address != CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                    setting->memory->size <= largest_constant_buffer(),
                CL_OUT_OF_RESOURCES, "a buffer is larger than CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE");
    }
    REQUIRE_IN_DETAIL(local_memory_of(kernel) <= the_device()->local_memory, CL_OUT_OF_RESOURCES,
                      "the kernel needs more than CL_DEVICE_LOCAL_MEM_SIZE", "%zu bytes, of %zu",
                      local_memory_of(kernel), (size_t)the_device()->local_memory);

    const unsigned width = kernel->signature->required_sub_group_size;
    REQUIRE(!width || (__builtin_popcount(width) == 1 && (the_device()->sub_group_sizes & width)),
            CL_OUT_OF_RESOURCES, "the kernel requires a sub-group size that the device lacks");
    return CL_SUCCESS;
}

static Argument argument_for(const Parameter *parameter, const Setting *setting,
                             const uint8_t *values)
{
    cl_mem memory = setting->memory;
    Argument argument = {.size = setting->local_size, .may_read = true, .may_write = true};

    if (parameter->kind == PARAMETER_VALUE || parameter->kind == PARAMETER_SAMPLER ||
        setting->is_shared_pointer)
        argument.value = values + setting->place;
    if (!memory)
        return argument;

    argument.offset = offset_in_storage(memory, memory->bytes);
    argument.size = memory->size;
    argument.may_read = !(memory->flags & CL_MEM_WRITE_ONLY);
    argument.may_write = !(memory->flags & CL_MEM_READ_ONLY);
    if (parameter->kind == PARAMETER_IMAGE)
        argument.image = &memory->image;
    return argument;
}

static QueuedLaunch *queue_launch(const Launch *launch, cl_kernel kernel)
{
    const unsigned count = kernel->signature->parameter_count;
    QueuedLaunch *queued = NEW(QueuedLaunch, 1);

    *queued = (QueuedLaunch){
        .launch = *launch,
        .kernel = kernel,
        .arguments = NEW(Argument, count),
        .objects = NEW(cl_mem, count),
        .values = NEW(uint8_t, kernel->values_size),
    };
    hold(kernel);
    memcpy(queued->values, kernel->values, kernel->values_size);
    for (unsigned i = 0; i < count; i++) {
        const Setting *setting = &kernel->settings[i];
        queued->arguments[i] =
            argument_for(&kernel->signature->parameters[i], setting, queued->values);
        queued->objects[i] = setting->memory;
        hold(setting->memory);
    }
    queued->launch.arguments = queued->arguments;
    return queued;
}

Claims claims_of_launch(const QueuedLaunch *queued)
{
    cl_kernel kernel = queued->kernel;
    bool reaches_more =
        kernel->has_indirect_pointers || program_variable_bytes(kernel->program->code);
    Claims claims = {0};

    for (unsigned i = 0; i < kernel->signature->parameter_count; i++) {
        const bool writes = queued->arguments[i].may_write && kernel_may_write(kernel->code, i);
        cl_mem memory = queued->objects[i];
        void *pointer = NULL;

        if (memory) {
            const Region whole = linear_region(memory, memory->bytes, memory->size);
            APPEND(claims, claim_of_region(&whole, writes));
        } else if (kernel->signature->parameters[i].kind == PARAMETER_BUFFER &&
                   queued->arguments[i].value) {
            memcpy(&pointer, queued->arguments[i].value, sizeof pointer);
            reaches_more = true;
        }
        if (pointer && shared_memory_at(pointer))
            APPEND(claims, claim_of_shared(shared_memory_at(pointer), writes));
    }
    if (reaches_more)
        APPEND(claims, (Claim){.bytes = {0, UINTPTR_MAX}, .writes = true, .is_indirect = true});
    return claims;
}

cl_int run_launch(QueuedLaunch *queued, Footprint *footprint)
{
    Launch *launch = &queued->launch;

    launch->footprint = footprint;
    for (unsigned i = 0; i < queued->kernel->signature->parameter_count; i++) {
        if (queued->objects[i])
            queued->arguments[i].storage = storage_of(queued->objects[i]);
    }
    launch->shared = shared_storages(&launch->shared_count);

    cl_kernel kernel = queued->kernel;
    bool has_finished = kernel->logged
                            ? run_logged_launch(launch, kernel->logged, &kernel->program->texts)
                            : machine_run(launch);
    return has_finished ? CL_COMPLETE : CL_OUT_OF_RESOURCES;
}

void free_launch(QueuedLaunch *queued)
{
    for (unsigned i = 0; i < queued->kernel->signature->parameter_count; i++)
        let_go(queued->objects[i]);
    let_go(queued->kernel);
    free(queued->arguments);
    free(queued->objects);
    free(queued->values);
    free(queued);
}

static cl_int submit_launch(Command *command, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global_size,
                            const size_t *local_size)
{
    TRY(check_command(command));
    TRY(check_member(kernel, HANDLE_KERNEL, context_of(command)));
    mention_kernel(kernel);
    TRY(check_arguments(kernel));

    Launch launch = {
        .kernel = kernel->code,
        .dimensions = dimensions,
        .sub_group_size = sub_group_size_of(kernel),
        .settings = settings,
    };
    TRY(set_range(&launch, offset, global_size));

    /* Since OpenCL 2.1, a launch of no work-items succeeds and does nothing. */
    if (volume(launch.global_size)) {
        TRY(set_local_size(&launch, kernel->signature, local_size));
        command->work = WORK_LAUNCH;
        command->launch = queue_launch(&launch, kernel);
    }
    return submit(command);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global_size,
                              const size_t *local_size, EVENT_PARAMETERS)
{
    ENTER();
    NEW_COMMAND(command, CL_COMMAND_NDRANGE_KERNEL);
    return submit_launch(&command, kernel, dimensions, offset, global_size, local_size);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    const size_t one = 1;

    ENTER();
    NEW_COMMAND(command, CL_COMMAND_TASK);
    return submit_launch(&command, kernel, 1, NULL, &one, &one);
}
