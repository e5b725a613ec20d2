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

add_executable(VolumeKernelsCopyNetCDF CopyNetCDF.cxx)
target_link_libraries(VolumeKernelsCopyNetCDF PRIVATE VTK::netcdf)
target_include_directories(VolumeKernelsCopyNetCDF
  SYSTEM PRIVATE $<TARGET_PROPERTY:VTK::CommonCore,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(VolumeKernelsCopyNetCDF PROPERTIES
  OUTPUT_NAME volumekernels-copy-netcdf
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/libexec"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS VolumeKernelsCopyNetCDF DESTINATION libexec COMPONENT Plugin)
