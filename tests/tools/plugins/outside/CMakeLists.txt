# A project of its own, which the tests build against an installed Sphagnum.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)
find_package(sphagnum REQUIRED)
sphagnum_add_plugin(outside outside.cpp pull.cl)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE sphagnum::vtk)

add_executable(describe describe.cpp)
target_link_libraries(describe PRIVATE sphagnum::services)

add_library(future MODULE future.cpp)
add_library(unrelated MODULE future.cpp)
target_compile_definitions(unrelated PRIVATE sphagnum_plugin=something_else)
