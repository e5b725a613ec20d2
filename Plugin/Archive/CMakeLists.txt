# The launcher finds the program and the plugin relative to itself, in the build and once installed.
function(write_launcher file plugin_folder program_folder)
  configure_file(volumekernels-archive.in "${file}" @ONLY)
endfunction()

file(RELATIVE_PATH sources "${CMAKE_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
write_launcher("${CMAKE_BINARY_DIR}/bin/volumekernels-archive" lib "${sources}")
write_launcher(volumekernels-archive lib/volumekernels share/volumekernels)
install(PROGRAMS "${CMAKE_CURRENT_BINARY_DIR}/volumekernels-archive" DESTINATION bin COMPONENT Plugin)
install(DIRECTORY volumekernels_archive DESTINATION share/volumekernels COMPONENT Plugin
  PATTERN __pycache__ EXCLUDE)
