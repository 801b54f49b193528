cmake_minimum_required(VERSION 3.25)
# VTK's package needs C.
project(sphagnum VERSION 0.1.0 LANGUAGES C CXX)

option(SPHAGNUM_TESTS "Build the tests and benchmarks" OFF)
option(SPHAGNUM_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  # The hot loops are OpenCL, so -O3 would only slow the build.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/embed.cmake)
include(cmake/sources.cmake)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(core)
add_subdirectory(plugins)
add_subdirectory(tools/cli)
include(cmake/package.cmake)
if(SPHAGNUM_TESTS)
  enable_testing()
  add_subdirectory(examples/toolkit)
  add_subdirectory(tests)
  add_subdirectory(tools/bench)
endif()
