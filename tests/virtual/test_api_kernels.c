/* Programs, arguments and launches. */
#include "api_fixture.h"

#include <fenv.h>

/* Launches a kernel whose first parameter is an int that it sets, and returns that. */
static int result_of(cl_kernel kernel, size_t global_size, size_t local_size)
{
    cl_mem out = new_buffer(0, 4, NULL);

    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    OK(launch(kernel, global_size, local_size));
    assert_int_equal(take_fault(), FAULT_COUNT);
    return first_int(out);
}

#define LAST_GROUP_SIZE                                                                            \
    "kernel void k(global int *out)"                                                               \
    "{ if (get_global_id(0) == get_global_size(0) - 1) *out = get_local_size(0); }"

TEST(chosen_groups_are_several_and_of_several_items)
{
    static const int sizes[][2] = {{1, 1},      {2, 2},    {4, 2},   {7, 7},       {64, 32},
                                   {1000, 200}, {4099, 1}, {771, 3}, {66049, 257}, {4096, 256}};
    cl_kernel kernel = new_kernel(LAST_GROUP_SIZE, "");

    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        assert_int_equal(result_of(kernel, (size_t)sizes[i][0], 0), sizes[i][1]);
}

TEST(local_sizes_are_checked)
{
    cl_kernel uniform = new_kernel(LAST_GROUP_SIZE, "");
    cl_kernel fixed =
        new_kernel("__attribute__((reqd_work_group_size(4, 1, 1)))" LAST_GROUP_SIZE, "");

    assert_int_equal(result_of(new_kernel(LAST_GROUP_SIZE, "-cl-std=CL3.0"), 10, 4), 2);
    assert_int_equal(result_of(uniform, 10, 5), 5);
    REFUSED(launch(uniform, 10, 4), CL_INVALID_WORK_GROUP_SIZE);
    REFUSED(launch(uniform, 1 << 20, 1 << 20), CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(result_of(fixed, 64, 0), 4);
    REFUSED(launch(fixed, 64, 8), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(arguments_are_checked_and_taken_at_the_enqueue)
{
    cl_kernel kernel =
        new_kernel("kernel void k(global int *out, long n, local int *cells) { *out = n; }", "");
    cl_event user = clCreateUserEvent(context, NULL);
    cl_mem out = new_buffer(0, 4, NULL), wild = (cl_mem)8;
    cl_long number = 3;

    REFUSED(clSetKernelArg(kernel, 0, sizeof(cl_mem), &wild), CL_INVALID_MEM_OBJECT);
    REFUSED(clSetKernelArg(kernel, 1, 4, &number), CL_INVALID_ARG_SIZE);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    OK(clSetKernelArg(kernel, 1, sizeof number, &number));
    REFUSED(launch(kernel, 1, 1), CL_INVALID_KERNEL_ARGS);
    OK(clSetKernelArg(kernel, 2, SIZE_MAX, NULL));
    REFUSED(launch(kernel, 1, 1), CL_OUT_OF_RESOURCES);
    OK(clSetKernelArg(kernel, 2, 4, NULL));

    OK(clEnqueueBarrierWithWaitList(queue, 1, &user, NULL));
    OK(launch(kernel, 1, 1));
    number = 4;
    OK(clSetKernelArg(kernel, 1, sizeof number, &number));
    OK(clSetUserEventStatus(user, CL_COMPLETE));
    assert_int_equal(first_int(out), 3);

    OK(clReleaseMemObject(out));
    REFUSED(launch(kernel, 1, 1), CL_INVALID_MEM_OBJECT);
}

TEST(a_sub_buffer_has_its_own_bounds_and_its_parents_flags)
{
    const cl_buffer_region part = {128, 8};
    cl_kernel kernel = new_kernel("kernel void k(global int *p) { p[get_global_id(0)] = 1; }", "");
    cl_mem open =
        clCreateSubBuffer(new_buffer(0, 256, NULL), 0, CL_BUFFER_CREATE_TYPE_REGION, &part, NULL);
    cl_mem closed = clCreateSubBuffer(new_buffer(CL_MEM_READ_ONLY, 256, NULL), 0,
                                      CL_BUFFER_CREATE_TYPE_REGION, &part, NULL);

    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &open));
    OK(launch(kernel, 2, 0));
    assert_int_equal(take_fault(), FAULT_COUNT);
    OK(launch(kernel, 3, 0));
    assert_int_equal(take_fault(), FAULT_OVERRUN);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &closed));
    OK(launch(kernel, 2, 0));
    assert_int_equal(take_fault(), FAULT_FORBIDDEN_ACCESS);
}

TEST(pointers_into_one_buffer_compare_by_their_bytes)
{
    const cl_buffer_region region = {128, 8};
    cl_kernel kernel = new_kernel("kernel void k(global int *out, global int *a, constant int *c,"
                                  "              global int *b) {"
                                  "    *out = a == b ? -1 : a + 32 == b && b > a ? b - a : 0; }",
                                  "");
    cl_mem whole = new_buffer(0, 256, NULL), other = new_buffer(0, 256, NULL);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    int *shared = clSVMAlloc(context, 0, 256, 0);
    cl_mem over_shared = new_buffer(CL_MEM_USE_HOST_PTR, 256, shared);

    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &whole));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), &part));
    OK(clSetKernelArg(kernel, 3, sizeof(cl_mem), &whole));
    assert_int_equal(result_of(kernel, 1, 1), -1);
    OK(clSetKernelArg(kernel, 3, sizeof(cl_mem), &part));
    assert_int_equal(result_of(kernel, 1, 1), 32);
    OK(clSetKernelArg(kernel, 3, sizeof(cl_mem), &other));
    assert_int_equal(result_of(kernel, 1, 1), 0);
    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &over_shared));
    OK(clSetKernelArgSVMPointer(kernel, 3, shared + 32));
    assert_int_equal(result_of(kernel, 1, 1), 32);
}

TEST(the_queue_outlives_a_launch_that_is_given_up)
{
    cl_kernel kernel = new_kernel(
        "kernel void k(global int *out) { if (get_local_id(0)) barrier(0); else *out = 9; }", "");
    const size_t two = 2;
    cl_event event;

    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){new_buffer(0, 4, NULL)}));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &two, &two, 0, NULL, &event));
    assert_int_equal(take_fault(), FAULT_DIVERGENT_CALL);
    assert_true(status_of(event) < 0);
    assert_int_equal(result_of(kernel, 1, 1), 9);
}

TEST(kernels_do_not_round_as_the_application_does)
{
    cl_kernel kernel = new_kernel("kernel void k(global float *x) { *x = 1 + *x; }", "");
    cl_mem number = new_buffer(CL_MEM_COPY_HOST_PTR, 4, &(float){1e-10f});

    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &number));
    fesetround(FE_UPWARD);
    OK(launch(kernel, 1, 1));
    assert_int_equal(first_int(number), 0x3f800000);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
}

static cl_program through_binary(cl_program program)
{
    size_t size;

    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *bytes = malloc(size);
    const unsigned char *binary = bytes;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    OK(clReleaseProgram(program));

    bytes[size / 2] ^= 1;
    NOT_MADE(clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error),
             CL_INVALID_BINARY);
    bytes[size / 2] ^= 1;
    program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error);
    OK(error);
    free(bytes);
    return program;
}

TEST(objects_libraries_and_executables_survive_as_binaries)
{
    const char *name = "lib/six.h";
    cl_program header = new_program("int six(void);");
    cl_program callee = new_program("int six(void) { return 6; }");
    cl_program caller =
        new_program("#include \"lib/six.h\"\nkernel void k(global int *out) { *out = N * six(); }");

    OK(clCompileProgram(callee, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    OK(clCompileProgram(caller, 0, NULL, "-DN=7", 1, &header, &name, NULL, NULL));
    NOT_MADE(clCreateKernel(caller, "k", &error), CL_INVALID_PROGRAM_EXECUTABLE);

    cl_program library =
        clLinkProgram(context, 0, NULL, "-create-library", 1, &callee, NULL, NULL, &error);
    OK(error);
    cl_program parts[] = {through_binary(caller), through_binary(library)};
    cl_program whole = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &error);
    OK(error);
    whole = through_binary(whole);
    OK(clBuildProgram(whole, 0, NULL, NULL, NULL, NULL));
    assert_int_equal(result_of(clCreateKernel(whole, "k", NULL), 1, 1), 42);
    REFUSED(clBuildProgram(whole, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
}

TEST(a_failed_build_has_a_log_and_can_be_repeated)
{
    cl_program program = new_program("kernel void k(global int *out) { *out = MISSING; }");
    char log[4096];

    REFUSED(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    assert_non_null(strstr(log, "MISSING"));
    OK(clBuildProgram(program, 0, NULL, "-D MISSING=8", NULL, NULL));
    assert_int_equal(result_of(clCreateKernel(program, "k", NULL), 1, 1), 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chosen_groups_are_several_and_of_several_items),
        cmocka_unit_test(local_sizes_are_checked),
        cmocka_unit_test(arguments_are_checked_and_taken_at_the_enqueue),
        cmocka_unit_test(a_sub_buffer_has_its_own_bounds_and_its_parents_flags),
        cmocka_unit_test(pointers_into_one_buffer_compare_by_their_bytes),
        cmocka_unit_test(the_queue_outlives_a_launch_that_is_given_up),
        cmocka_unit_test(kernels_do_not_round_as_the_application_does),
        cmocka_unit_test(objects_libraries_and_executables_survive_as_binaries),
        cmocka_unit_test(a_failed_build_has_a_log_and_can_be_repeated),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
