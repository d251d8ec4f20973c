# Read by ctest as it starts, for each call of clvet_add_tests().

cmake_policy(VERSION 3.22)

function(clvet_discover_tests program suite labels selection arguments device prefix engine)
  if(NOT device STREQUAL "" AND "$ENV{CLVET_DEVICE}" STREQUAL "")
    set(device --device "${device}")
  else()
    set(device "")
  endif()

  foreach(label IN LISTS labels)
    set(list_options "")
    set(command run ${device})
    # A group that the device can run nothing of shows as skipped, never as passed.
    set(skipped "UNANSWERED: 0 pass, [0-9]+ skip in")
    if(label STREQUAL "audit")
      set(list_options --audit)
      # A device alone would choose the native engine.
      set(command audit)
      if(engine)
        list(APPEND list_options --engine "${engine}")
        list(APPEND command --engine "${engine}" ${device})
      endif()
    elseif(label STREQUAL "gpu")
      set(command run --device gpu)
      list(APPEND skipped "clvet: no device matches")
    endif()

    execute_process(COMMAND "${program}" list "${suite}" --groups ${list_options} ${selection}
      RESULT_VARIABLE status OUTPUT_VARIABLE groups ERROR_QUIET OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(status EQUAL 0 AND NOT groups MATCHES "[][;*?\\\\]")
      string(REPLACE "\n" ";" groups "${groups}")
    else()
      # One test for the whole suite; if the suite has a mistake, this one fails and shows it.
      get_filename_component(groups "${suite}" NAME)
    endif()

    foreach(group IN LISTS groups)
      set(name "${prefix}${label}/${group}")
      set(cases "")
      if(group MATCHES "/")
        set(cases --case "${group}/*")
      endif()
      add_test("${name}" "${program}" ${command} "${suite}" ${cases} ${selection} --jobs 1
        ${arguments})
      set_tests_properties("${name}" PROPERTIES
        LABELS "${label}" SKIP_REGULAR_EXPRESSION "${skipped}")
      if(label STREQUAL "gpu")
        set_tests_properties("${name}" PROPERTIES RESOURCE_GROUPS "gpus:1")
      endif()
    endforeach()
  endforeach()
endfunction()
