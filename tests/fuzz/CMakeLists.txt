# Each target is built either with libFuzzer, or with a main() that replays the kept inputs.
option(CLVET_FUZZ "Link the fuzz targets with libFuzzer; the fuzz preset sets the flags" OFF)

foreach(name expr log npy suite)
  add_executable(fuzz_${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE clvet_commands)
  if(CLVET_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
  endif()

  file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
  add_test(NAME fuzz.${name} COMMAND fuzz_${name} ${inputs})
  set_tests_properties(fuzz.${name} PROPERTIES LABELS unit TIMEOUT 120)
endforeach()
