if(VOLUMEKERNELS_HAS_OPENVDB)
  set(vdb_xml Vdb.xml)
endif()

# An edition of ParaView for Catalyst may have no views.
if(TARGET ParaView::RemotingViews)
  set(views_xml AdaptiveVolume.xml)
  set(views_module VolumeKernels::Views)
  set(views_module_file "${PROJECT_SOURCE_DIR}/Filters/Views/vtk.module")
endif()

if(PARAVIEW_USE_PYTHON)
  set(python_initializer vkern::installPythonModule)
  set(python_header PythonModule.h)
endif()

# A proxy has only one base, whose properties come first in its panel. The fill values come last, in
# filters with different bases, so they are included as text.
file(READ FillValues.xml fill_values)
foreach(xml IN ITEMS Bases.xml Analysis.xml Compression.xml Estimates.xml Files.xml H5ZFP.xml
    Sparse.xml Viewing.xml)
  file(READ ${xml} text)
  string(REPLACE "<!-- include FillValues.xml -->" "${fill_values}" text "${text}")
  file(CONFIGURE OUTPUT ${xml} CONTENT "@text@" @ONLY)
  list(APPEND proxy_xml "${CMAKE_CURRENT_BINARY_DIR}/${xml}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${xml} FillValues.xml)
endforeach()

paraview_add_plugin(VolumeKernels
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  VERSION "${PROJECT_VERSION}"
  SERVER_MANAGER_XML ${proxy_xml} ${vdb_xml} ${views_xml}
  INITIALIZERS vkern::initializeInParaView ${python_initializer}
  EXTRA_INCLUDES Remoting/Initialize.h ${python_header}
  SOURCES VolumeKernelsDeviceArray.cxx
  MODULES VolumeKernels::Filters VolumeKernels::Remoting ${views_module}
  MODULE_FILES
    "${PROJECT_SOURCE_DIR}/Filters/vtk.module"
    "${PROJECT_SOURCE_DIR}/Filters/Remoting/vtk.module"
    ${views_module_file})

target_link_libraries(VolumeKernels PRIVATE VolumeKernels::Core)

# The wrappers lie in the plugin itself, so Python needs no search path and shares the plugin's state.
if(PARAVIEW_USE_PYTHON)
  vtk_module_wrap_python(MODULES VolumeKernels::Filters PYTHON_PACKAGE vtkVolumeKernels
    BUILD_STATIC ON INSTALL_HEADERS OFF INTERPRETER DISABLE MODULE_DESTINATION python)
  set_target_properties(VolumeKernelsFiltersPython PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(VolumeKernelsFiltersPython PRIVATE -O0 -w)
  target_sources(VolumeKernels PRIVATE PythonModule.cxx)
  target_link_libraries(VolumeKernels
    PRIVATE VolumeKernelsFiltersPython VTK::PythonInterpreter VTK::WrappingPythonCore)
endif()

# A simulation that wraps its GPU memory links the plugin itself, which CMake sees as a module.
add_library(VolumeKernelsDeviceArray INTERFACE)
add_library(VolumeKernels::DeviceArray ALIAS VolumeKernelsDeviceArray)
add_dependencies(VolumeKernelsDeviceArray VolumeKernels)
target_include_directories(VolumeKernelsDeviceArray
  INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_link_directories(VolumeKernelsDeviceArray
  INTERFACE "$<BUILD_INTERFACE:$<TARGET_FILE_DIR:VolumeKernels>>")
target_link_libraries(VolumeKernelsDeviceArray INTERFACE VTK::CommonCore -l:VolumeKernels.so)
target_compile_features(VolumeKernelsDeviceArray INTERFACE cxx_std_17)

# Or libopenvdb would call this plugin's copies of its templates, which have statics of their own.
target_link_options(VolumeKernels PRIVATE LINKER:--exclude-libs,ALL)
# Idle threads wait in its code, so it must stay loaded.
target_link_options(VolumeKernels PRIVATE LINKER:-z,nodelete)
