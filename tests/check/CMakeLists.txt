# They are built with debug information and without inlining, so that findings have their lines.
foreach(name host_code neighbours)
  add_executable(check_${name} ${name}.c)
  target_compile_definitions(check_${name} PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
  target_compile_options(check_${name} PRIVATE -g -O0 -fno-sanitize=all)
  target_link_options(check_${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(check_${name} PRIVATE OpenCL::OpenCL Threads::Threads)
endforeach()

clvet_add_pytests(check check)
