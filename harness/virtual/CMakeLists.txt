# The virtual GPU: an OpenCL driver that is loaded into workers and applications. It links only to libc
# and libgcc, and loads the LLVM that belongs to the user's clang when it first builds a program.
file(GLOB llvm_folders /usr/lib/llvm-*/include)
find_path(CLVET_LLVM_HEADERS llvm-c/Transforms/PassBuilder.h HINTS ${llvm_folders}
  DOC "The folder with the headers of LLVM's C interface, from Debian's package llvm-dev" REQUIRED)

# As in the harness, a layer sees only itself and those below it.
set(view "${CMAKE_CURRENT_BINARY_DIR}/layers/extension")
file(MAKE_DIRECTORY "${view}")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/extension.h" "${view}/extension.h" SYMBOLIC)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/log.h" "${view}/log.h" SYMBOLIC)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/../source/clang_path.h" "${view}/clang_path.h"
  SYMBOLIC)
set(views "${view}")
add_library(clvet_virtual MODULE)
foreach(name base machine builtins compiler api)
  set(view "${CMAKE_CURRENT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${name}" "${view}/${name}" SYMBOLIC)
  list(APPEND views "${view}")

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  set(layer clvet_virtual_${name})
  add_library(${layer} OBJECT ${sources})
  target_include_directories(${layer} PUBLIC ${views})
  target_include_directories(${layer} SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS} "${CLVET_LLVM_HEADERS}")
  target_compile_definitions(${layer} PRIVATE _GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
  # A sanitizer's runtime cannot be loaded into a program that was built without it.
  target_compile_options(${layer} PRIVATE -fno-sanitize=all -O2 -ffp-contract=off)
  set_target_properties(${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_link_libraries(clvet_virtual PRIVATE ${layer})
endforeach()

target_link_libraries(clvet_virtual PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
# Its signal handlers cannot bind a function late, since that reads pages that they may have closed.
target_link_options(clvet_virtual PRIVATE -fno-sanitize=all -Wl,-z,now -Wl,-z,nodelete -Wl,-Bsymbolic)
set_target_properties(clvet_virtual PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
