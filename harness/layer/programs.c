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

static ContentName store_source(cl_program program)
{
    size_t size = 0;
    next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(size + 1, 1);
    bool has_source =
        source &&
        next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL) == CL_SUCCESS &&
        *source;
    ContentName name = has_source ? log_content(source, strlen(source)) : (ContentName){""};

    free(source);
    return name;
}

/* A program without a source keeps the recipe of the binary that it was made from. */
static void note_build(cl_program program, const char *options, cl_uint count,
                       const cl_program *headers, const char **names)
{
    ContentName source = store_source(program);
    char folder[PATH_MAX];
    Line line;

    if (!*source.text || !line_open(&line))
        return;
    fprintf(line.file, "{\"source\": \"%s\"", source.text);
    line_text(&line, ", \"options\": ", options);
    line_text(&line, ", \"folder\": ", getcwd(folder, sizeof folder));
    fputs(", \"headers\": {", line.file);
    for (cl_uint i = 0; headers && names && i < count; i++) {
        line_text(&line, i ? ", " : "", names[i]);
        fprintf(line.file, ": \"%s\"", store_source(headers[i]).text);
    }
    fputs("}}", line.file);
    keep(&recipes, (uintptr_t)program, finish(&line));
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

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, Notify notify, void *data)
{
    note_build(program, options, 0, NULL, NULL);
    char *all = with_argument_info(program, options);
    cl_int code = next.clBuildProgram(program, count, devices, all ? all : options, notify, data);
    free(all);
    return code;
}

static cl_int CL_API_CALL compile(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, cl_uint header_count,
                                  const cl_program *headers, const char **names, Notify notify,
                                  void *data)
{
    note_build(program, options, header_count, headers, names);
    char *all = with_argument_info(program, options);
    cl_int code = next.clCompileProgram(program, count, devices, all ? all : options, header_count,
                                        headers, names, notify, data);
    free(all);
    return code;
}

static cl_program CL_API_CALL link_parts(cl_context context, cl_uint count,
                                         const cl_device_id *devices, const char *options,
                                         cl_uint part_count, const cl_program *parts, Notify notify,
                                         void *data, cl_int *code)
{
    /* PoCL keeps the descriptions of parameters only if it links without options. */
    cl_program program =
        next.clLinkProgram(context, count, devices, options && *options ? options : NULL,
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
    cl_int code = next.clGetProgramInfo(program, what, size, value, needed);
    unsigned char **contents = value;
    size_t sizes[64] = {0};

    if (code != CL_SUCCESS || what != CL_PROGRAM_BINARIES || !value)
        return code;
    next.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL);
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
        next.clCreateProgramWithBinary(context, count, devices, sizes, contents, statuses, code);
    keep(&recipes, (uintptr_t)program, recipe);
    return program;
}

/* A new program may have the address of an old one. */
static cl_program CL_API_CALL create_from_il(cl_context context, const void *il, size_t size,
                                             cl_int *code)
{
    cl_program program = next.clCreateProgramWithIL(context, il, size, code);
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
}
