/* Building, compiling and linking. All three are done by the time that they return. */
#include "api/kernel.h"
#include "api/platform.h"

typedef void (*Notify)(cl_program program, void *data);

/* The errors that one of the three calls has for a bad program and for bad options. */
typedef struct {
    cl_int failure, bad_options;
} Errors;

static cl_int check_request(cl_uint device_count, const cl_device_id *devices, Notify notify,
                            const void *data)
{
    TRY(check_devices(device_count, devices));
    REQUIRE(notify || !data, CL_INVALID_VALUE, "there is data but no callback");
    return CL_SUCCESS;
}

static void begin(cl_program program, const char *options)
{
    char *copy = format_text("%s", options ? options : "");

    free(program->options);
    free(program->log);
    program->options = copy;
    program->log = format_text("%s", "");
}

/* Makes the outcome of a step the program's. */
static BuildStatus adopt(cl_program program, Build build, cl_program_binary_type type)
{
    char *log = format_text("%s%s", program->log, build.log);
    const bool is_done = build.status == BUILD_DONE;

    free(program->log);
    free(build.log);
    program->log = log;
    program->status = is_done ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;

    /* Without its code, a program that has no source could not be built again. */
    if (!is_done && !program->source)
        return build.status;
    if (program->code)
        program_free(program->code);
    program->code = is_done ? build.program : NULL;
    program->type = is_done ? type : CL_PROGRAM_BINARY_TYPE_NONE;
    return build.status;
}

static cl_int end(cl_program program, BuildStatus status, Errors errors, Notify notify, void *data)
{
    if (notify) {
        call_back((Callback){
            .of_object = (void (*)(void *, void *))notify,
            .handle = program,
            .holds_handle = true,
            .data = data,
        });
    }
    REQUIRE(status != BUILD_NO_COMPILER, CL_COMPILER_NOT_AVAILABLE, program->log);
    REQUIRE_IN_DETAIL(status != BUILD_BAD_OPTIONS, errors.bad_options, "the options are invalid",
                      "%s", program->options);
    if (status == BUILD_DONE)
        return CL_SUCCESS;

    const char *error = strstr(program->log, "error: ");
    const char *first = error ? error + strlen("error: ") : program->log;
    return refuse_in_detail(errors.failure, "the program has errors", "%.*s",
                            (int)strcspn(first, "\n"), first);
}

static BuildStatus compile(cl_program program, const Header *headers, size_t header_count)
{
    char *input = texts_set_source(&program->texts, program->source);
    Build build = program_compile(input, program->options, headers, header_count);

    free(input);
    for (size_t i = 0; i < header_count; i++)
        texts_add_header(&program->texts, headers[i].name, headers[i].source);
    return adopt(program, build, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                      const char *options, Notify notify, void *data)
{
    const Errors errors = {CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS};

    ENTER();
    TRY(check_handle(program, HANDLE_PROGRAM));
    TRY(check_request(device_count, devices, notify, data));
    REQUIRE(!program->kernel_count, CL_INVALID_OPERATION, "the program still has kernels");
    REQUIRE(program->source || program->code, CL_INVALID_OPERATION, "there is nothing to build");

    begin(program, options);
    BuildStatus status = program->source ? compile(program, NULL, 0) : BUILD_DONE;
    if (status == BUILD_DONE) {
        status = adopt(program, program_link(&program->code, 1, false),
                       CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    }
    return end(program, status, errors, notify, data);
}

cl_int clCompileProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                        const char *options, cl_uint header_count, const cl_program *sources,
                        const char **names, Notify notify, void *data)
{
    const Errors errors = {CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_COMPILER_OPTIONS};

    ENTER();
    TRY(check_handle(program, HANDLE_PROGRAM));
    TRY(check_request(device_count, devices, notify, data));
    REQUIRE(!header_count == !sources && !header_count == !names, CL_INVALID_VALUE,
            "the lists of headers and their length disagree");
    for (cl_uint i = 0; i < header_count; i++) {
        TRY(check_handle(sources[i], HANDLE_PROGRAM));
        REQUIRE(sources[i]->source && names[i], CL_INVALID_VALUE, "a header has no source or name");
    }
    REQUIRE(!program->kernel_count, CL_INVALID_OPERATION, "the program still has kernels");
    REQUIRE(program->source, CL_INVALID_OPERATION, "the program has no source");

    Header *headers = NEW(Header, header_count);
    for (cl_uint i = 0; i < header_count; i++)
        headers[i] = (Header){.name = names[i], .source = sources[i]->source};
    begin(program, options);
    BuildStatus status = compile(program, headers, header_count);
    free(headers);
    return end(program, status, errors, notify, data);
}

/* The other options of the linker only allow it to be less exact, which it never is. */
static cl_int read_link_options(const char *options, bool *as_library)
{
    static const char spaces[] = " \t\r\n";
    bool is_valid = true, enables_options = false;
    char *words = format_text("%s", options ? options : ""), *rest = NULL;

    for (char *word = strtok_r(words, spaces, &rest); word; word = strtok_r(NULL, spaces, &rest)) {
        if (strcmp(word, "-create-library") == 0)
            *as_library = true;
        else if (strcmp(word, "-enable-link-options") == 0)
            enables_options = true;
        else if (!starts_with(word, "-cl-") && strcmp(word, "-g") != 0)
            is_valid = false;
    }
    free(words);
    REQUIRE(is_valid && (*as_library || !enables_options), CL_INVALID_LINKER_OPTIONS,
            "the options are invalid");
    return CL_SUCCESS;
}

cl_program clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *devices,
                         const char *options, cl_uint count, const cl_program *inputs,
                         Notify notify, void *data, cl_int *error)
{
    const Errors errors = {CL_LINK_PROGRAM_FAILURE, CL_INVALID_LINKER_OPTIONS};
    bool as_library = false;

    ENTER_WITH(error);
    TRY_OR_NULL(check_handle(context, HANDLE_CONTEXT));
    TRY_OR_NULL(check_request(device_count, devices, notify, data));
    REQUIRE_OR_NULL(count && inputs, CL_INVALID_VALUE, "the list of programs is empty");
    TRY_OR_NULL(read_link_options(options, &as_library));
    for (cl_uint i = 0; i < count; i++) {
        TRY_OR_NULL(check_member(inputs[i], HANDLE_PROGRAM, context));
        REQUIRE_OR_NULL(inputs[i]->type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                            inputs[i]->type == CL_PROGRAM_BINARY_TYPE_LIBRARY,
                        CL_INVALID_OPERATION, "a program is neither compiled nor a library");
    }

    Program **codes = NEW(Program *, count);
    for (cl_uint i = 0; i < count; i++)
        codes[i] = inputs[i]->code;

    /* A program that fails to link is returned too, for its log. */
    cl_program program = new_program(context);
    for (cl_uint i = 0; i < count; i++)
        texts_append(&program->texts, inputs[i]->texts.bytes, inputs[i]->texts.size);
    begin(program, options);
    BuildStatus status =
        adopt(program, program_link(codes, count, as_library),
              as_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    free(codes);
    end(program, status, errors, notify, data);
    return program;
}
