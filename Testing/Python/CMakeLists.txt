# ParaView writes some files, and a Python without it reads them.
find_program(PVPYTHON pvpython REQUIRED)
set(folder "${CMAKE_CURRENT_BINARY_DIR}/files")
set(writing "PV_PLUGIN_PATH=${CMAKE_BINARY_DIR}/lib" "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../Pipeline"
  ${any_machine})

add_test(NAME Python.write COMMAND "${PVPYTHON}" --dr "${CMAKE_CURRENT_SOURCE_DIR}/write_files.py" "${folder}")
set_tests_properties(Python.write PROPERTIES
  LABELS python TIMEOUT 300 FIXTURES_SETUP PythonFiles ENVIRONMENT "${writing}")

if(PARAVIEW_USE_MPI)
  find_program(PVBATCH pvbatch REQUIRED)
  add_test(NAME Python.write_on_ranks
    COMMAND mpiexec -n 4 "${PVBATCH}" --sym --dr "${CMAKE_CURRENT_SOURCE_DIR}/write_on_ranks.py" "${folder}")
  set_tests_properties(Python.write_on_ranks PROPERTIES
    LABELS python TIMEOUT 300 FIXTURES_SETUP PythonFiles DEPENDS Python.write ENVIRONMENT "${writing}")
endif()

foreach(script IN ITEMS arrays damage filter manual vtkhdf xarray)
  add_test(NAME Python.${script}
    COMMAND sh -c [[exec "${VOLUMEKERNELS_TEST_PYTHON:-/usr/bin/python3}" "$0" -v]]
      "${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py")
  set_tests_properties(Python.${script} PROPERTIES
    LABELS python TIMEOUT 300 FIXTURES_REQUIRED PythonFiles SKIP_RETURN_CODE 77
    ENVIRONMENT "PYTHONPATH=${CMAKE_BINARY_DIR}/python;VOLUMEKERNELS_TEST_FILES=${folder}")
endforeach()
