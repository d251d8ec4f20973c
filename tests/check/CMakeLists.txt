# It is built with debug information and without inlining, so that findings have their lines.
add_executable(check_host_code host_code.c)
target_compile_definitions(check_host_code PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(check_host_code PRIVATE -g -O0 -fno-sanitize=all)
target_link_options(check_host_code PRIVATE -fno-sanitize=all)
target_link_libraries(check_host_code PRIVATE OpenCL::OpenCL Threads::Threads)

clvet_add_pytests(check check)
