# The decoding HDF5 filters. They need neither CUDA nor HDF5, and of Highway only its headers.
list(TRANSFORM decoder_sources PREPEND ../)
add_library(VolumeKernelsHdf5 SHARED Library.cxx ../exec/NoGpu.cxx ${decoder_sources} ${decoder_objects})
target_link_libraries(VolumeKernelsHdf5 PRIVATE Threads::Threads)
target_include_directories(VolumeKernelsHdf5 PUBLIC ..)
target_include_directories(VolumeKernelsHdf5 SYSTEM PRIVATE "${HIGHWAY_INCLUDE_DIR}")
target_compile_definitions(VolumeKernelsHdf5 PUBLIC VKERN_WITH_CUDA=0)

# The linker drops what only the encoders need, whose kernels are left out.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
target_compile_options(VolumeKernelsHdf5 PRIVATE -ffunction-sections -fdata-sections)
target_link_options(VolumeKernelsHdf5 PRIVATE
  "LINKER:--gc-sections,--no-undefined,--version-script=${exports}")

add_library(VolumeKernelsHdf5Zfp SHARED ZfpLibrary.cxx)
target_link_libraries(VolumeKernelsHdf5Zfp PRIVATE VolumeKernelsHdf5)

set_property(TARGET VolumeKernelsHdf5 PROPERTY OUTPUT_NAME h5volumekernels)
set_property(TARGET VolumeKernelsHdf5Zfp PROPERTY OUTPUT_NAME h5volumekernels_zfp)
set_target_properties(VolumeKernelsHdf5 VolumeKernelsHdf5Zfp PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/hdf5"
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN")

if(SKBUILD)
  install(TARGETS VolumeKernelsHdf5 VolumeKernelsHdf5Zfp DESTINATION volumekernels/hdf5 COMPONENT Python)
endif()
