cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The hint is the copy that made this folder. For another, pass -DCMAKE_PREFIX_PATH=FOLDER.
find_package(sphagnum REQUIRED HINTS [[my_prefix]])
sphagnum_add_plugin(my_plugin my_plugin.cpp)
