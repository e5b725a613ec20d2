find_program(PVPYTHON pvpython REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)
set(on_screen "${XVFB_RUN}" -a -s "-screen 0 1400x900x24 -noreset")

set(plugin_path "PV_PLUGIN_PATH=${CMAKE_BINARY_DIR}/lib")
set(only_with_GPU "${CMAKE_CURRENT_SOURCE_DIR}/if-gpu")

# Runs a script through pvpython once per back end. Further arguments go in front of pvpython.
function(add_pipeline_test script)
  foreach(backend IN ITEMS CPU GPU)
    add_test(NAME Pipeline.${script}/${backend}
      COMMAND ${only_with_${backend}} ${ARGN}
        "${PVPYTHON}" --dr "${CMAKE_CURRENT_SOURCE_DIR}/test_${script}.py")
    set_tests_properties(Pipeline.${script}/${backend} PROPERTIES
      LABELS pipeline
      SKIP_RETURN_CODE 77
      TIMEOUT 300
      ENVIRONMENT "${plugin_path};${any_machine};VOLUMEKERNELS_TEST_BACKEND=${backend}")
  endforeach()
endfunction()

foreach(script IN ITEMS compress conventions errors inputs many_blocks memory memory_limit
    missing_values modes on_demand plain_inputs real_data stock_filters subsets)
  add_pipeline_test(${script})
endforeach()
foreach(script IN ITEMS array_settings grid_points label_sizes recompression safe_defaults
    streaming)
  add_pipeline_test(${script})
endforeach()
foreach(script IN ITEMS fill_values missing_in_chains projection reduce reduce_memory scan)
  add_pipeline_test(${script})
endforeach()
foreach(script IN ITEMS analysis bounds boxes merge openvdb points real_data volumes)
  add_pipeline_test(sparse_${script})
endforeach()
add_pipeline_test(sparse_rendering ${on_screen})
foreach(script IN ITEMS blanking damaged_files h5zfp series vkh5 vkh5_pyramid zfp_files)
  add_pipeline_test(${script})
endforeach()
foreach(script IN ITEMS archive h5zfp_conventions h5zfp_storage vkh5_on_demand vkh5_ranges vkh5_series)
  add_pipeline_test(${script})
endforeach()
if(VOLUMEKERNELS_HAS_OPENVDB)
  add_pipeline_test(vdb_files)
  add_pipeline_test(vdb_reading)
endif()
add_pipeline_test(every_proxy ${on_screen})
set_tests_properties(Pipeline.every_proxy/CPU Pipeline.every_proxy/GPU PROPERTIES TIMEOUT 3600)
foreach(script IN ITEMS contour downsample slice)
  add_pipeline_test(${script})
endforeach()
add_pipeline_test(estimates)
add_pipeline_test(failed_filters ${on_screen})
add_pipeline_test(huge ${on_screen})
add_pipeline_test(docs ${on_screen})
add_pipeline_test(rendering ${on_screen})
add_pipeline_test(server ${on_screen})

foreach(script IN ITEMS budget device)
  add_pipeline_test(${script})
endforeach()

if(PARAVIEW_USE_MPI)
  find_program(PVBATCH pvbatch REQUIRED)
  foreach(count RANGE 1 4)
    foreach(backend IN ITEMS CPU GPU)
      add_test(NAME Ranks.${count}/${backend}
        COMMAND ${only_with_${backend}}
          mpiexec -n ${count} "${PVBATCH}" --sym --dr "${CMAKE_CURRENT_SOURCE_DIR}/test_ranks.py")
      set_tests_properties(Ranks.${count}/${backend} PROPERTIES
        LABELS ranks
        SKIP_REGULAR_EXPRESSION "skipped: "
        TIMEOUT 900
        ENVIRONMENT "${plugin_path};${any_machine};VOLUMEKERNELS_TEST_BACKEND=${backend}")
    endforeach()
  endforeach()
  add_pipeline_test(adaptive_volume ${on_screen})
  add_pipeline_test(parallel_server ${on_screen})
  set_tests_properties(Pipeline.parallel_server/CPU Pipeline.parallel_server/GPU PROPERTIES LABELS ranks)
endif()
if(TARGET SimulationCpu)
  add_pipeline_test(catalyst)
  set_tests_properties(Pipeline.catalyst/CPU Pipeline.catalyst/GPU PROPERTIES LABELS catalyst)
  set_property(TEST Pipeline.catalyst/CPU Pipeline.catalyst/GPU
    APPEND PROPERTY ENVIRONMENT "VOLUMEKERNELS_SIMULATIONS=$<TARGET_FILE_DIR:SimulationCpu>")
endif()

foreach(example IN ITEMS column_density demo emission_absorption maximum_intensity rate_distortion)
  add_test(NAME Examples.${example}
    COMMAND ${on_screen} "${PVPYTHON}" --dr "${PROJECT_SOURCE_DIR}/Examples/${example}.py")
  set_tests_properties(Examples.${example} PROPERTIES
    LABELS pipeline
    ENVIRONMENT "${plugin_path}"
    PASS_REGULAR_EXPRESSION "Saved .*png"
    FAIL_REGULAR_EXPRESSION "ERR\\||WARN\\||Traceback")
endforeach()
