find_program(PVPYTHON pvpython REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)
set(on_screen "${XVFB_RUN}" -a -s "-screen 0 1400x900x24 -noreset")

# Runs a script through pvpython once per back end. Further arguments go in front of pvpython.
function(add_pipeline_test script)
  foreach(backend IN ITEMS CPU GPU)
    add_test(NAME Pipeline.${script}/${backend}
      COMMAND ${ARGN} "${PVPYTHON}" --dr "${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py")
    set_tests_properties(Pipeline.${script}/${backend} PROPERTIES
      LABELS pipeline
      SKIP_RETURN_CODE 77
      TIMEOUT 300
      ENVIRONMENT "PV_PLUGIN_PATH=${CMAKE_BINARY_DIR}/lib;VOLUMEKERNELS_TEST_BACKEND=${backend}")
  endforeach()
endfunction()

foreach(script IN ITEMS compress errors inputs memory missing_values on_demand real_data stock_filters)
  add_pipeline_test(${script})
endforeach()
add_pipeline_test(rendering ${on_screen})

add_test(NAME Examples.demo COMMAND ${on_screen} "${PVPYTHON}" --dr "${PROJECT_SOURCE_DIR}/Examples/demo.py")
set_tests_properties(Examples.demo PROPERTIES
  LABELS pipeline
  ENVIRONMENT "PV_PLUGIN_PATH=${CMAKE_BINARY_DIR}/lib"
  PASS_REGULAR_EXPRESSION "RTData +8388608 .*Saved demo.png"
  FAIL_REGULAR_EXPRESSION "ERR\\||WARN\\||Traceback")
