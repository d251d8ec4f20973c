find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(unit_support STATIC stage.c)
target_link_libraries(unit_support PUBLIC clvet_commands PkgConfig::CMOCKA)

file(GLOB files CONFIGURE_DEPENDS test_*.c)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*)\\.c" "\\1" name "${file}")
  add_executable(unit_${name} "${file}")
  target_link_libraries(unit_${name} PRIVATE unit_support)
  add_test(NAME unit.${name} COMMAND unit_${name})
  set_tests_properties(unit.${name} PROPERTIES LABELS unit TIMEOUT 300)
endforeach()
