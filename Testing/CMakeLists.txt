find_package(GTest REQUIRED)
find_path(ZFP_INCLUDE_DIR zfp.h REQUIRED)

add_library(VolumeKernelsTestSupport STATIC Support/Field.cxx Support/Kolmogorov.cxx Support/LibZfp.cxx)
target_include_directories(VolumeKernelsTestSupport PUBLIC . PRIVATE "${ZFP_INCLUDE_DIR}")
target_link_libraries(VolumeKernelsTestSupport PUBLIC VolumeKernels::Core PRIVATE ${CMAKE_DL_LIBS})

add_executable(VolumeKernelsBenchmark Benchmark/Main.cxx Benchmark/BoundRows.cxx
  Benchmark/ZfpRows.cxx)
target_link_libraries(VolumeKernelsBenchmark PRIVATE VolumeKernelsTestSupport)

target_sources(VolumeKernelsBenchmark PRIVATE Benchmark/AnalysisRows.cxx
  $<$<BOOL:${VOLUMEKERNELS_HAS_CUDA}>:Benchmark/CubPeers.cu>)
target_sources(VolumeKernelsBenchmark PRIVATE Benchmark/SparseRows.cxx
  $<$<BOOL:${VOLUMEKERNELS_HAS_CUDA}>:Benchmark/CubBinning.cu>)
target_compile_options(VolumeKernelsBenchmark
  PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)

add_executable(VolumeKernelsTests
  Kernels/AnalysisTest.cxx
  Kernels/BrickRangesTest.cxx
  Kernels/CacheTest.cxx
  Kernels/CodecTest.cxx
  Kernels/CompressedArrayTest.cxx
  Kernels/ContourTest.cxx
  Kernels/HugeTest.cxx
  Kernels/Main.cxx
  Kernels/PromiseTest.cxx
  Kernels/PyramidTest.cxx
  Kernels/RuntimeTest.cxx
  Kernels/SparseDenseTest.cxx
  Kernels/SparseMapTest.cxx)
target_link_libraries(VolumeKernelsTests PRIVATE VolumeKernelsTestSupport GTest::gtest)
set_target_properties(VolumeKernelsBenchmark VolumeKernelsTests
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
target_sources(VolumeKernelsTests
  PRIVATE $<$<BOOL:${VOLUMEKERNELS_HAS_CUDA}>:Support/DeviceLookup.cu>)
target_compile_options(VolumeKernelsTests
  PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)

include(GoogleTest)
gtest_discover_tests(VolumeKernelsTests NO_PRETTY_VALUES PROPERTIES LABELS kernels)
foreach(simd IN ITEMS avx2 baseline)
  add_test(NAME Kernels.${simd} COMMAND VolumeKernelsTests --simd=${simd} --gtest_filter=*/CPU)
  set_tests_properties(Kernels.${simd}
    PROPERTIES LABELS kernels SKIP_REGULAR_EXPRESSION "this CPU cannot run")
endforeach()

# Open MPI otherwise refuses to run as root, or with more ranks than cores.
set(any_machine OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_mpi_yield_when_idle=1)

add_subdirectory(Fuzz)
if(TARGET VolumeKernels)
  add_subdirectory(Files)
  add_subdirectory(Pipeline)
  add_subdirectory(Package)
  add_subdirectory(Python)
endif()
if(TARGET VolumeKernelsUI)
  add_subdirectory(Gui)
endif()
