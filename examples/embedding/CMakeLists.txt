# This folder is also a project of its own, to copy and build against an installed Sphagnum.
cmake_minimum_required(VERSION 3.25)
project(embedding LANGUAGES C CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(sphagnum REQUIRED)
endif()

add_executable(spring_gate spring_gate.cpp)
target_link_libraries(spring_gate PRIVATE sphagnum::sphagnum)

add_executable(smallest_host smallest_host.c)
target_link_libraries(smallest_host PRIVATE sphagnum::c)
set_target_properties(smallest_host PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
