#pragma once

#include "verdict.h"

/* ---- The device and the kernels ---- */

static Verdict verdict_on_refusal(const Run *run)
{
    return run->faults || (run->subject->refusal_is_fault && run->trace->doing) ? FAULTY
                                                                                : CANNOT_TELL;
}

static void must(const Run *run, cl_int code, const char *call)
{
    if (code != CL_SUCCESS)
        stop(verdict_on_refusal(run), "%s failed with the OpenCL error %d", call, code);
}

/* Lists the devices if `listing`, and else returns the first that is meant. */
static cl_device_id find_device(const Run *run, bool listing)
{
    const char *wanted = run->simulated ? NULL : getenv("REPRO_DEVICE");
    cl_platform_id platforms[32];
    cl_uint platform_count = 0;

    clGetPlatformIDs(COUNT(platforms), platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < COUNT(platforms); p++) {
        char platform[512] = "";
        cl_device_id devices[64];
        cl_uint count = 0;

        clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform, platform, NULL);
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, COUNT(devices), devices, &count);
        for (cl_uint d = 0; d < count && d < COUNT(devices); d++) {
            char name[512] = "";
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
            if (listing)
                printf("Here is %s, of %s\n", name, platform);
            else if (wanted ? strstr(name, wanted) || strstr(platform, wanted)
                            : strstr(name, run->subject->device) &&
                                  strstr(platform, run->subject->platform))
                return devices[d];
        }
    }
    return NULL;
}

static void open_device(Run *run)
{
    char name[512] = "";
    char driver[512] = "";
    cl_uint alignment = 0;
    cl_int code = CL_SUCCESS;

    run->device = find_device(run, false);
    if (!run->device) {
        find_device(run, true);
        stop(CANNOT_TELL, "no such device; the fault showed on %s; REPRO_DEVICE=TEXT picks another",
             run->subject->device);
    }
    clGetDeviceInfo(run->device, CL_DEVICE_NAME, sizeof name, name, NULL);
    clGetDeviceInfo(run->device, CL_DRIVER_VERSION, sizeof driver, driver, NULL);
    clGetDeviceInfo(run->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof alignment, &alignment, NULL);
    printf("Running %s on %s (driver %s)\n", run->program.file, name, driver);

    /* Oclgrind sees each overrun itself, if buffers have their exact size. */
    run->guard = run->simulated ? 0 : alignment / 8 > 4096 ? alignment / 8 : 4096;
    run->context = clCreateContext(NULL, 1, &run->device, NULL, NULL, &code);
    must(run, code, "clCreateContext");
    run->queue = clCreateCommandQueue(run->context, run->device, 0, &code);
    must(run, code, "clCreateCommandQueue");
}

static char *read_text(const char *path)
{
    FILE *file = open_file(path);
    char *text = NULL;
    size_t room = 0;

    if (getdelim(&text, &room, '\0', file) < 0)
        stop(CANNOT_TELL, "%s is empty, or no file", path);
    fclose(file);
    return text;
}

/* Oclgrind misses races in groups of several dimensions. They are launched as one row instead, and
 * ids.h makes them see their true shape. */
static bool is_flattened(const Run *run, const Step *step)
{
    return run->simulated && step->local[1] * step->local[2] > 1;
}

static cl_program build(const Run *run, const Program *program, const Step *step)
{
    bool reversed = run->reversed && program == &run->program;
    char shape[128] = "";
    cl_int code = CL_SUCCESS;

    if (is_flattened(run, step))
        snprintf(shape, sizeof shape,
                 "#define CLVET_X %zu\n#define CLVET_Y %zu\n#define CLVET_Z %zu\n", step->local[0],
                 step->local[1], step->local[2]);
    const char *texts[] = {
        shape,
        reversed ? "#define CLVET_PERMUTE(i, n) ((n) - 1 - (i))\n" : "",
        *shape || reversed || program->shaken ? read_text("ids.h") : "",
        program == &run->program ? "#line 1 \"kernel.cl\"\n" : "#line 1 \"reference.cl\"\n",
        read_text(program->file),
    };
    cl_program built = clCreateProgramWithSource(run->context, COUNT(texts), texts, NULL, &code);
    must(run, code, "clCreateProgramWithSource");

    size_t size = 0;
    code = clBuildProgram(built, 1, &run->device, program->options, NULL, NULL);
    if (code != CL_SUCCESS) {
        clGetProgramBuildInfo(built, run->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
        char *log = allocate(size, 1);
        clGetProgramBuildInfo(built, run->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        stop(verdict_on_refusal(run), "%s\n%s does not build: OpenCL error %d", log, program->file,
             code);
    }
    /* Asked for a binary, PoCL makes machine code now rather than inside the first launch. */
    clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    return built;
}

static bool share_a_build(const Run *run, const Step *a, const Step *b)
{
    bool flattened = is_flattened(run, a) || is_flattened(run, b);
    return a->kind == LAUNCH && (!flattened || memcmp(a->local, b->local, sizeof a->local) == 0);
}

/* A kernel for each step that is a launch. */
static cl_kernel *make_kernels(const Run *run, const Program *program)
{
    cl_program *builds = allocate(program->step_count, sizeof(cl_program));
    cl_kernel *kernels = allocate(program->step_count, sizeof(cl_kernel));

    for (size_t s = 0; s < program->step_count; s++) {
        const Step *step = &program->steps[s];
        size_t first = 0;
        cl_int code = CL_SUCCESS;
        if (step->kind != LAUNCH)
            continue;
        while (!share_a_build(run, &program->steps[first], step))
            first++;
        builds[s] = first < s ? builds[first] : build(run, program, step);
        kernels[s] = clCreateKernel(builds[s], step->kernel, &code);
        if (code == CL_INVALID_KERNEL_NAME)
            stop(CANNOT_TELL, "%s has no kernel %s that runs here", program->file, step->kernel);
        must(run, code, "clCreateKernel");
    }
    free(builds);
    return kernels;
}
