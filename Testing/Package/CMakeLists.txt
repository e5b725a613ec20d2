find_program(PYTHON python3 REQUIRED)

add_test(NAME Package.moved
  COMMAND "${PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/test_moved.py" "${CMAKE_BINARY_DIR}" ${plugins})
set_tests_properties(Package.moved PROPERTIES
  LABELS package
  TIMEOUT 300
  ENVIRONMENT "${any_machine};VOLUMEKERNELS_HAS_CATALYST=$<TARGET_EXISTS:SimulationCpu>")
