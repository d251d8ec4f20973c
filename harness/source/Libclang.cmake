# Looks for libclang's headers. `left_out` matches the files that are then not built: either those that
# need it, or their stand-in.

file(GLOB llvm_folders /usr/lib/llvm-*)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_path(CLVET_LIBCLANG_INCLUDE clang-c/Index.h HINTS ${llvm_folders} PATH_SUFFIXES include)
find_library(CLVET_LIBCLANG clang HINTS "${CLVET_LIBCLANG_INCLUDE}/../lib")
file(GLOB resource_folders "${CLVET_LIBCLANG_INCLUDE}/../lib/clang/*")
find_path(CLVET_CLANG_HEADERS opencl-c-base.h HINTS ${resource_folders} PATH_SUFFIXES include)

if(CLVET_LIBCLANG_INCLUDE AND CLVET_LIBCLANG AND CLVET_CLANG_HEADERS)
  # The link without a version belongs to the development package, which users need not have.
  file(REAL_PATH "${CLVET_LIBCLANG}" libclang)
  set(left_out "without_libclang")
  set(libclang_include "${CLVET_LIBCLANG_INCLUDE}")
  set(libclang_definitions
    CLVET_LIBCLANG="${libclang}" CLVET_CLANG_HEADERS="${CLVET_CLANG_HEADERS}")
else()
  message(STATUS "clvet: no libclang (Debian's libclang-dev), so this build cannot mutate")
  set(left_out "libclang|unit|reach|token_edits|tree_edits")
endif()
