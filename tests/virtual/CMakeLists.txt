clvet_add_pytests(virtual virtual)

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_executable(virtual_binding test_binding.c)
target_compile_definitions(virtual_binding PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(virtual_binding PRIVATE
  clvet_virtual_builtins clvet_virtual_machine clvet_virtual_base PkgConfig::CMOCKA m)
add_test(NAME virtual.binding COMMAND virtual_binding)
set_tests_properties(virtual.binding PROPERTIES LABELS "unit;virtual")
