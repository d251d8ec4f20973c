/* Follows programs from their sources through compiling, linking and binary caches. */
#include "layer.h"

#include <limits.h>
#include <unistd.h>

static Table recipes;  /* by program */
static Table binaries; /* the same, by the hash of a binary that the application has read */
static Table texts;    /* by their hash, so that each is kept once */

static Recipe find(const Table *table, uint64_t key)
{
    lock();
    const Recipe *known = table_find(table, key);
    Recipe recipe = known ? *known : (Recipe){0};
    unlock();
    return recipe;
}

static void keep(Table *table, uint64_t key, Recipe recipe)
{
    lock();
    Recipe *place = table_at(table, key, sizeof *place);
    if (place)
        *place = recipe;
    unlock();
}

Recipe recipe_of(cl_program program)
{
    return find(&recipes, (uintptr_t)program);
}

static Recipe finish(Line *line)
{
    if (fclose(line->file) != 0)
        return (Recipe){0};
    uint64_t hash = hash_bytes(0, line->text, line->size);
    Recipe recipe = find(&texts, hash);

    if (recipe.parts) {
        free(line->text);
        return recipe;
    }
    recipe = (Recipe){hash, line->text + strspn(line->text, "\n")};
    keep(&texts, hash, recipe);
    return recipe;
}

/* NULL if it has none. */
static char *source_of(cl_program program)
{
    size_t size = 0;
    NEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(size + 1, 1);

    if (source && NEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE, size, source, NULL) == 0 &&
        *source)
        return source;
    free(source);
    return NULL;
}

/* They are macros too, and may choose a header. */
static void put_extensions(const Line *line, cl_program program)
{
    cl_device_id devices[64] = {0};
    size_t size = 0;

    if (NEXT(clGetProgramInfo, program, CL_PROGRAM_DEVICES, sizeof devices, devices, NULL) != 0)
        return;
    NEXT(clGetDeviceInfo, devices[0], CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *names = calloc(size + 1, 1);
    if (names && NEXT(clGetDeviceInfo, devices[0], CL_DEVICE_EXTENSIONS, size, names, NULL) == 0)
        line_text(line, ", \"extensions\": ", names);
    free(names);
}

/* The headers that clCompileProgram() is given. */
typedef struct {
    cl_uint count;
    const cl_program *programs;
    const char **names;
} Headers;

static void put_headers(const Line *line, Headers headers)
{
    fputs(", \"headers\": {", line->file);
    for (cl_uint i = 0; headers.programs && headers.names && i < headers.count; i++) {
        char *source = source_of(headers.programs[i]);
        line_text(line, i ? ", " : "", headers.names[i]);
        fprintf(line->file, ": \"%s\"", log_content(source, source ? strlen(source) : 0).text);
        free(source);
    }
    fputc('}', line->file);
}

/* An application may rewrite or delete a header as soon as the build is over. */
static void put_whole_source(Line *line, cl_program program)
{
    char *description = NULL;

    put_extensions(line, program);
    if (fflush(line->file) != 0 || asprintf(&description, "%s}", line->text) < 0)
        return;
    fprintf(line->file, ", \"whole\": \"%s\"", headers_put_in(description).text);
    free(description);
}

/* A program without a source keeps the recipe of the binary that it was made from. */
static void note_build(cl_program program, const char *options, Headers headers)
{
    char *source = source_of(program);
    char folder[PATH_MAX];
    Line line;

    if (source && line_open(&line)) {
        fprintf(line.file, "{\"source\": \"%s\"", log_content(source, strlen(source)).text);
        line_text(&line, ", \"options\": ", options);
        line_text(&line, ", \"folder\": ", getcwd(folder, sizeof folder));
        put_headers(&line, headers);
        if (strstr(source, "include") || (options && strstr(options, "-include")))
            put_whole_source(&line, program);
        fputc('}', line.file);
        keep(&recipes, (uintptr_t)program, finish(&line));
    }
    free(source);
}

/* Some drivers describe a kernel's parameters only with this option. */
static char *with_argument_info(cl_program program, const char *options)
{
    char *all = NULL;
    return recipe_of(program).parts &&
                   asprintf(&all, "%s -cl-kernel-arg-info", options ? options : "") > 0
               ? all
               : NULL;
}

typedef void(CL_CALLBACK *Notify)(cl_program, void *);

/* With that option, NVIDIA's driver fails on a kernel that has no parameters. So a build that fails
 * is made again as the application asked, and only the one that counts calls the application back.
 */
static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, Notify notify, void *data)
{
    note_build(program, options, (Headers){0});
    char *all = notify || !data ? with_argument_info(program, options) : NULL;
    bool is_built = all && NEXT(clBuildProgram, program, count, devices, all, NULL, NULL) == 0;

    free(all);
    if (!is_built)
        return NEXT(clBuildProgram, program, count, devices, options, notify, data);
    if (notify)
        notify(program, data);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL compile(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, cl_uint header_count,
                                  const cl_program *headers, const char **names, Notify notify,
                                  void *data)
{
    note_build(program, options, (Headers){header_count, headers, names});
    char *all = notify || !data ? with_argument_info(program, options) : NULL;
    bool is_built = all && NEXT(clCompileProgram, program, count, devices, all, header_count,
                                headers, names, NULL, NULL) == 0;

    free(all);
    if (!is_built)
        return NEXT(clCompileProgram, program, count, devices, options, header_count, headers,
                    names, notify, data);
    if (notify)
        notify(program, data);
    return CL_SUCCESS;
}

static cl_program CL_API_CALL link_parts(cl_context context, cl_uint count,
                                         const cl_device_id *devices, const char *options,
                                         cl_uint part_count, const cl_program *parts, Notify notify,
                                         void *data, cl_int *code)
{
    /* PoCL keeps the descriptions of parameters only if it links without options. */
    cl_program program =
        NEXT(clLinkProgram, context, count, devices, options && *options ? options : NULL,
             part_count, parts, notify, data, code);
    bool has_sources = true;
    Line line;

    if (!program || !line_open(&line))
        return program;
    for (cl_uint i = 0; i < part_count; i++) {
        const char *text = recipe_of(parts[i]).parts;
        has_sources = has_sources && text;
        fprintf(line.file, "%s%s", i ? ", " : "", text ? text : "");
    }
    Recipe recipe = finish(&line);
    keep(&recipes, (uintptr_t)program, has_sources ? recipe : (Recipe){0});
    return program;
}

static cl_int CL_API_CALL get_info(cl_program program, cl_program_info what, size_t size,
                                   void *value, size_t *needed)
{
    cl_int code = NEXT(clGetProgramInfo, program, what, size, value, needed);
    unsigned char **contents = value;
    size_t sizes[64] = {0};

    if (code != CL_SUCCESS || what != CL_PROGRAM_BINARIES || !value)
        return code;
    NEXT(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL);
    for (size_t i = 0; i < size / sizeof *contents && i < sizeof sizes / sizeof *sizes; i++) {
        if (sizes[i] && contents[i])
            keep(&binaries, hash_bytes(0, contents[i], sizes[i]), recipe_of(program));
    }
    return code;
}

static cl_program CL_API_CALL create_from_binary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *sizes,
                                                 const unsigned char **contents, cl_int *statuses,
                                                 cl_int *code)
{
    bool is_whole = count && sizes && contents && contents[0];
    Recipe recipe = is_whole ? find(&binaries, hash_bytes(0, contents[0], sizes[0])) : (Recipe){0};

    if (!recipe.parts && getenv(CAPTURE_NO_BINARIES)) {
        for (cl_uint i = 0; statuses && i < count; i++)
            statuses[i] = CL_INVALID_BINARY;
        if (code)
            *code = CL_INVALID_BINARY;
        return NULL;
    }
    cl_program program =
        NEXT(clCreateProgramWithBinary, context, count, devices, sizes, contents, statuses, code);
    keep(&recipes, (uintptr_t)program, recipe);
    return program;
}

/* A new program may have the address of an old one. */
static cl_program CL_API_CALL create_from_il(cl_context context, const void *il, size_t size,
                                             cl_int *code)
{
    cl_program program = NEXT(clCreateProgramWithIL, context, il, size, code);
    keep(&recipes, (uintptr_t)program, (Recipe){0});
    return program;
}

static cl_program CL_API_CALL create_built_in(cl_context context, cl_uint count,
                                              const cl_device_id *devices, const char *names,
                                              cl_int *code)
{
    cl_program program =
        NEXT(clCreateProgramWithBuiltInKernels, context, count, devices, names, code);
    keep(&recipes, (uintptr_t)program, (Recipe){0});
    return program;
}

void programs_hook(cl_icd_dispatch *hooks)
{
    hooks->clBuildProgram = build;
    hooks->clCompileProgram = compile;
    hooks->clLinkProgram = link_parts;
    hooks->clGetProgramInfo = get_info;
    hooks->clCreateProgramWithBinary = create_from_binary;
    hooks->clCreateProgramWithIL = create_from_il;
    hooks->clCreateProgramWithBuiltInKernels = create_built_in;
}
