# Sets HIGHWAY_INCLUDE_DIR. Only Highway's headers are used, and pip downloads them if it must.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h)
if(SKBUILD AND NOT HIGHWAY_INCLUDE_DIR)
  include(FetchContent)
  FetchContent_Declare(highway
    GIT_REPOSITORY https://github.com/google/highway.git
    GIT_TAG 457c891775a7397bdb0376bb1031e6e027af1c48 # 1.2.0
    SOURCE_SUBDIR hwy) # It has no CMakeLists.txt, so nothing is built.
  FetchContent_MakeAvailable(highway)
  set(HIGHWAY_INCLUDE_DIR "${highway_SOURCE_DIR}")
endif()
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
