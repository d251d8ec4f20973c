/* Program objects and their binaries. */
#include "api/kernel.h"
#include "api/platform.h"

/* A binary is this, the program's texts, and the compiler's bytes. Applications keep binaries in
 * caches of their own, so one may be cut short, or be of another release. */
typedef struct {
    char release[40];
    uint64_t type, texts_size, checksum;
} BinaryHeader;

#define RELEASE VIRTUAL_DEVICE_NAME " " CLVET_VERSION

static void destroy_program(void *object)
{
    cl_program program = object;

    if (program->code)
        program_free(program->code);
    free(program->source);
    free(program->options);
    free(program->log);
    free(program->texts.bytes);
}

cl_program new_program(cl_context context)
{
    cl_program program = new_object(HANDLE_PROGRAM, sizeof *program, context, destroy_program);

    program->status = CL_BUILD_NONE;
    return program;
}

static bool is_executable(cl_program program)
{
    return program->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE &&
           program->status == CL_BUILD_SUCCESS;
}

cl_int check_executable(cl_program program)
{
    TRY(check_handle(program, HANDLE_PROGRAM));
    REQUIRE(is_executable(program), CL_INVALID_PROGRAM_EXECUTABLE, "the program is not built");
    return CL_SUCCESS;
}

static size_t length_of(const char **strings, const size_t *lengths, cl_uint index)
{
    /* A length often counts the closing 0, which must not end the whole source. */
    return strnlen(strings[index], lengths && lengths[index] ? lengths[index] : PTRDIFF_MAX);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error)
{
    size_t total = 0;

    ENTER_WITH(error);
    TRY_OR_NULL(check_handle(context, HANDLE_CONTEXT));
    REQUIRE_OR_NULL(count && strings, CL_INVALID_VALUE, "the list of strings is empty");
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE_OR_NULL(strings[i], CL_INVALID_VALUE, "a string is null");
        total += length_of(strings, lengths, i);
    }

    cl_program program = new_program(context);
    program->source = NEW(char, total + 1);
    char *end = program->source;
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], length_of(strings, lengths, i));
    return program;
}

/* This is FNV-1a. */
static BinaryHeader header_for(uint64_t type, uint64_t texts_size, const uint8_t *bytes,
                               size_t size)
{
    BinaryHeader header = {.release = RELEASE,
                           .type = type,
                           .texts_size = texts_size,
                           .checksum = hash_mix(0xcbf29ce484222325 ^ type, texts_size)};

    for (size_t i = 0; i < size; i++)
        header.checksum = (header.checksum ^ bytes[i]) * 0x100000001b3;
    return header;
}

static cl_int load_binary(cl_program program, const uint8_t *binary, size_t size)
{
    BinaryHeader header;

    REQUIRE(binary && size, CL_INVALID_VALUE, "the binary is empty");
    REQUIRE(size > sizeof header, CL_INVALID_BINARY, "the binary is not the virtual GPU's");
    memcpy(&header, binary, sizeof header);
    binary += sizeof header;
    size -= sizeof header;

    BinaryHeader expected = header_for(header.type, header.texts_size, binary, size);
    REQUIRE(memcmp(&header, &expected, sizeof header) == 0 && header.texts_size < size,
            CL_INVALID_BINARY,
            "the binary is damaged, or not from this release of the virtual GPU");

    Build build = program_load(binary + header.texts_size, size - header.texts_size);
    free(build.log);
    REQUIRE(build.status == BUILD_DONE, CL_INVALID_BINARY, "the compiler cannot read the binary");
    texts_append(&program->texts, binary, header.texts_size);
    program->code = build.program;
    program->type = (cl_program_binary_type)header.type;
    return CL_SUCCESS;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *error)
{
    ENTER_WITH(error);
    TRY_OR_NULL(check_handle(context, HANDLE_CONTEXT));
    REQUIRE_OR_NULL(count && sizes && binaries, CL_INVALID_VALUE, "the list of binaries is empty");
    TRY_OR_NULL(check_devices(count, devices));

    cl_program program = new_program(context);
    cl_int status = load_binary(program, binaries[0], sizes[0]);
    for (cl_uint i = 0; statuses && i < count; i++)
        statuses[i] = status;
    if (status == CL_SUCCESS)
        return program;
    release(program, HANDLE_PROGRAM);
    return NULL;
}

static size_t binary_size(cl_program program)
{
    size_t size = 0;

    if (!program->code)
        return 0;
    program_binary(program->code, &size);
    return sizeof(BinaryHeader) + program->texts.size + size;
}

/* The application gives a pointer for each device, to where it wants the binary. */
static cl_int answer_binary(Query query, cl_program program)
{
    uint8_t *to = NULL;
    size_t size = 0;

    if (query.value && query.room >= sizeof to)
        memcpy(&to, query.value, sizeof to);
    if (to && program->code) {
        const uint8_t *bytes = program_binary(program->code, &size);
        const Texts *texts = &program->texts;
        uint8_t *body = to + sizeof(BinaryHeader);
        memcpy(mempcpy(body, texts->bytes, texts->size), bytes, size);
        BinaryHeader header = header_for(program->type, texts->size, body, texts->size + size);
        memcpy(to, &header, sizeof header);
    }
    return answer(query, &to, sizeof to);
}

static cl_int answer_kernel_names(Query query, const Program *code)
{
    LIST(char) names = {0};

    for (size_t i = 0; i < program_kernel_count(code); i++) {
        if (i)
            APPEND(names, ';');
        for (const char *letter = program_signature(code, i)->name; *letter; letter++)
            APPEND(names, *letter);
    }
    APPEND(names, '\0');

    cl_int status = answer_text(query, names.at);
    free(names.at);
    return status;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, QUERY_PARAMETERS)
{
    Query query = QUERY;

    ENTER();
    TRY(check_handle(program, HANDLE_PROGRAM));
    if (name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES)
        TRY(check_executable(program));
    switch (name) {
        ANSWER(CL_PROGRAM_REFERENCE_COUNT, cl_uint, program->object.references);
        ANSWER(CL_PROGRAM_CONTEXT, cl_context, program->object.context);
        ANSWER(CL_PROGRAM_NUM_DEVICES, cl_uint, 1);
        ANSWER(CL_PROGRAM_DEVICES, cl_device_id, &only_device);
        ANSWER_TEXT(CL_PROGRAM_SOURCE, program->source);
        ANSWER_NOTHING(CL_PROGRAM_IL);
        ANSWER(CL_PROGRAM_BINARY_SIZES, size_t, binary_size(program));
        ANSWER(CL_PROGRAM_NUM_KERNELS, size_t, program_kernel_count(program->code));
        ANSWER(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, CL_FALSE);
        ANSWER(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, CL_FALSE);
    case CL_PROGRAM_BINARIES:
        return answer_binary(query, program);
    case CL_PROGRAM_KERNEL_NAMES:
        return answer_kernel_names(query, program->code);
    default:
        return refuse_query();
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             QUERY_PARAMETERS)
{
    Query query = QUERY;

    ENTER();
    TRY(check_handle(program, HANDLE_PROGRAM));
    TRY(check_device(device));
    switch (name) {
        ANSWER(CL_PROGRAM_BUILD_STATUS, cl_build_status, program->status);
        ANSWER_TEXT(CL_PROGRAM_BUILD_OPTIONS, program->options);
        ANSWER_TEXT(CL_PROGRAM_BUILD_LOG, program->log);
        ANSWER(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type, program->type);
        ANSWER(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t,
               is_executable(program) ? program_variable_bytes(program->code) : 0);
    default:
        return refuse_query();
    }
}
