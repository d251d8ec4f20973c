file(GLOB suites CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cases/*.yaml")
list(TRANSFORM suites REPLACE ".*/(.*)\\.yaml" "\\1")
clvet_add_tests(${suites} AUDIT GPU DEVICE cpu)

# Oclgrind shares no code with the virtual GPU, and so is a witness of its own.
find_program(CLVET_OCLGRIND oclgrind)
if(CLVET_OCLGRIND)
  clvet_add_tests(${suites} AUDIT_ONLY ENGINE oclgrind PREFIX oclgrind/)
endif()

# The built-in suites need nothing but clvet. Its own tests need cmocka and pytest.
option(CLVET_SELF_TESTS "Register clvet's own tests" OFF)
if(NOT CLVET_SELF_TESTS)
  return()
endif()

function(clvet_add_pytest name path labels markers)
  add_test(NAME ${name}
    COMMAND "${CLVET_PYTHON}" -m pytest -q -p no:cacheprovider -m "${markers}" "${path}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 900 SKIP_RETURN_CODE 77
    ENVIRONMENT "CLVET=$<TARGET_FILE:clvet>;PYTHONDONTWRITEBYTECODE=1")
endfunction()

# Registers each test_*.py in a folder as FOLDER.NAME. Those of its tests that have the marker
# `oclgrind` or `slow` become FOLDER.NAME.MARKER, so that CTest can skip them or leave them out.
# A marker for a whole file must come first in its `pytestmark`.
function(clvet_add_pytests folder label)
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/${folder}/test_*.py")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "${folder}.\\1" name "${file}")
    file(READ "${file}" text)
    set(others "")
    set(and "")
    foreach(marker oclgrind slow)
      if(text MATCHES "pytest\\.mark\\.${marker}")
        clvet_add_pytest(${name}.${marker} "${file}" "${label};${marker}" "${others}${and}${marker}")
        string(APPEND others "${and}not ${marker}")
        set(and " and ")
      endif()
    endforeach()
    if(NOT text MATCHES "\npytestmark = \\[?pytest\\.mark\\.(oclgrind|slow)")
      clvet_add_pytest(${name} "${file}" ${label} "${others}")
    endif()
  endforeach()
endfunction()

clvet_add_pytests(cli unit)
clvet_add_pytests(reports reports)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
foreach(folder IN LISTS folders)
  add_subdirectory("${folder}")
endforeach()
