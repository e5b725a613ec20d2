find_program(PARAVIEW paraview REQUIRED)
find_program(PYTHON python3 REQUIRED)

# Has ParaView run a script on itself. Further arguments go in front of paraview.
function(add_gui_test name script plugins)
  add_test(NAME Gui.${name}
    COMMAND "${XVFB_RUN}" -a -s "-screen 0 1400x900x24 -noreset" ${ARGN}
      "${PARAVIEW}" --dr --exit "--script=${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set(modules "${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/Testing/Pipeline")
  # ParaView exits 0 after an exception outside a test.
  set_tests_properties(Gui.${name} PROPERTIES
    LABELS gui
    TIMEOUT 300
    FAIL_REGULAR_EXPRESSION "Traceback|SyntaxError"
    ENVIRONMENT "PV_PLUGIN_PATH=${plugins};PYTHONPATH=${modules}")
endfunction()

add_gui_test(panels test_panels.py "${CMAKE_BINARY_DIR}/lib")
add_gui_test(server test_panels.py "${CMAKE_BINARY_DIR}/lib"
  "${PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/through_server.py")
add_gui_test(generated test_generated.py "${CMAKE_BINARY_DIR}/lib/VolumeKernels")
