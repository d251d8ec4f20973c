clvet_add_pytests(rewriter unit)

# The tests find these beside clvet.
foreach(tool show_rewritten write_generated)
  add_executable(${tool} ${tool}.c)
  target_link_libraries(${tool} PRIVATE clvet_worker)
  set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endforeach()
