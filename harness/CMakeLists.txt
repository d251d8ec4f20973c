find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPS REQUIRED IMPORTED_TARGET glib-2.0>=2.70 jansson>=2.13 yaml-0.1)

# Linking the libraries in lets the program be copied alone to a machine that has only a driver.
set(dependencies PkgConfig::DEPS)
if(CLVET_STATIC_DEPS)
  set(archives "")
  foreach(name IN LISTS DEPS_STATIC_LIBRARIES)
    if(NOT name MATCHES "^(m|pthread|dl|rt|atomic)$")
      find_library(CLVET_ARCHIVE_${name} "lib${name}.a" HINTS ${DEPS_STATIC_LIBRARY_DIRS})
      mark_as_advanced(CLVET_ARCHIVE_${name})
      list(APPEND archives "${CLVET_ARCHIVE_${name}}")
    endif()
  endforeach()
  if(NOT archives MATCHES "NOTFOUND")
    set(dependencies ${archives})
  endif()
endif()

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/cases/*.yaml" "${PROJECT_SOURCE_DIR}/cases/*/*.yaml"
  "${PROJECT_SOURCE_DIR}/kernels/*.yaml"
  "${PROJECT_SOURCE_DIR}/kernels/*.cl" "${PROJECT_SOURCE_DIR}/kernels/*/*.cl"
  "${PROJECT_SOURCE_DIR}/kernels/*/*.h" "${PROJECT_SOURCE_DIR}/kernels/include/clvet/*.h"
  "${PROJECT_SOURCE_DIR}/kernels/lib/*/*.cl" "${PROJECT_SOURCE_DIR}/harness/commands/repro/templates/*")
list(FILTER embedded EXCLUDE REGEX "^kernels/faulty/")
clvet_embed("${CMAKE_CURRENT_BINARY_DIR}/embedded.c" embedded_files "${PROJECT_SOURCE_DIR}" ${embedded})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS */*.c)
set(commands "${CMAKE_CURRENT_SOURCE_DIR}/commands/main.c")
list(REMOVE_ITEM sources ${commands})
include(commands/mutate/Libclang.cmake)

# Everything but the command line, so that tests and fuzzers can link it.
add_library(clvet_harness STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/embedded.c")
target_include_directories(clvet_harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(clvet_harness SYSTEM PUBLIC ${DEPS_INCLUDE_DIRS})
target_compile_definitions(clvet_harness PUBLIC
  _GNU_SOURCE CL_TARGET_OPENCL_VERSION=120 CLVET_VERSION="${PROJECT_VERSION}"
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_70 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_70)
target_link_libraries(clvet_harness PUBLIC
  clvet::clvet ${dependencies} Threads::Threads m ${CMAKE_DL_LIBS})

file(RELATIVE_PATH reports_from_bindir
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/clvet/reports")
add_executable(clvet ${commands})
target_compile_definitions(clvet_harness PRIVATE
  CLVET_PYTHON="${CLVET_PYTHON}" CLVET_REPORTS_FROM_BINDIR="${reports_from_bindir}")
target_link_libraries(clvet PRIVATE clvet_harness)
add_executable(clvet::program ALIAS clvet)
set_target_properties(clvet PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/reports" "${PROJECT_BINARY_DIR}/reports" SYMBOLIC)
endif()
