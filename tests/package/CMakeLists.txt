# The whole folder at once, so that the files share one build of the package.
clvet_add_pytest(package "${CMAKE_CURRENT_SOURCE_DIR}" "package;slow" "")
# It takes long, so it starts first.
set_tests_properties(package PROPERTIES COST 100)
