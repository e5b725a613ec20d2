# Lays the package out in the build tree, as pip would install it. PYTHONPATH=build/python finds it.
set(package "${CMAKE_BINARY_DIR}/python/volumekernels")
file(REMOVE_RECURSE "${CMAKE_BINARY_DIR}/python")
file(MAKE_DIRECTORY "${package}")

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/volumekernels" volumekernels/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/volumekernels/${module}" "${package}/${module}" SYMBOLIC)
endforeach()
file(CREATE_LINK ../../hdf5 "${package}/hdf5" SYMBOLIC)

# xarray finds its engines through the entry points of installed packages.
set(metadata "${package}-${PROJECT_VERSION}.dist-info")
file(WRITE "${metadata}/METADATA" "Metadata-Version: 2.1\nName: volumekernels\nVersion: ${PROJECT_VERSION}\n")
file(STRINGS ../pyproject.toml engine REGEX "^volumekernels = ")
string(REPLACE "\"" "" engine "${engine}")
file(WRITE "${metadata}/entry_points.txt" "[xarray.backends]\n${engine}\n")
