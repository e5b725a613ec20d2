# An archive of the whole installation, and two Debian packages.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME volumekernels)
set(CPACK_PACKAGE_CONTACT "The VolumeKernels project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "ParaView plugin that compresses and analyses volumes")
set(CPACK_PACKAGE_DIRECTORY "${CMAKE_BINARY_DIR}/packages")
set(CPACK_SYSTEM_NAME
  "paraview${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_COMPONENTS_ALL Plugin Development)
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PLUGIN_PACKAGE_NAME volumekernels)
set(CPACK_DEBIAN_PLUGIN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PLUGIN_DESCRIPTION
  "Filters, readers and writers for ZFP compression, reductions, projections,
scans and sparse grids. ParaView loads them by itself.")
# Among the libraries that it finds are ParaView's, which tie the package to that release.
set(CPACK_DEBIAN_PLUGIN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PLUGIN_PACKAGE_RECOMMENDS python3-paraview)

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME volumekernels-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
  "The headers, static library and CMake package that a simulation links.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
  "volumekernels (= ${PROJECT_VERSION}), paraview-dev")
