# Tests of the file formats that need C++, because no filter can make their input.
add_executable(VolumeKernelsFileTests EncodingsTest.cxx StoredChunkTest.cxx StoredRangesTest.cxx)
target_include_directories(VolumeKernelsFileTests PRIVATE ../../Filters)
target_compile_definitions(VolumeKernelsFileTests
  PRIVATE VKERN_SAMPLES="${PROJECT_SOURCE_DIR}/Testing/Samples")
target_link_libraries(VolumeKernelsFileTests
  PRIVATE VolumeKernels::Filters VTK::hdf5 VolumeKernels::Core GTest::gtest_main)
add_test(NAME Files.Encodings COMMAND VolumeKernelsFileTests)
set_tests_properties(Files.Encodings PROPERTIES TIMEOUT 60)
