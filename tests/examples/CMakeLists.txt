file(GLOB suites CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*/*.yaml")
clvet_add_tests(${suites} AUDIT GPU DEVICE cpu PREFIX examples/)

# The softmax's reference needs NumPy, so its `python3` must be the one that runs clvet's tests.
get_filename_component(python_folder "${CLVET_PYTHON}" DIRECTORY)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/path.cmake"
  "set(ENV{PATH} \"${python_folder}:\$ENV{PATH}\")\n")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/path.cmake")

clvet_add_pytests(examples examples)
