# Each folder here that holds C++ is a built-in plugin, or a part of `support`. Those that need VTK or MPI are libraries
# of their own, so that a host program can embed the solver without them.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
set(vtk_folders support/vtk shapes/mesh output/vtk)
list(REMOVE_ITEM folders mpi ${vtk_folders})
find_path(GDAL_INCLUDE_DIR gdal.h PATH_SUFFIXES gdal)
find_library(GDAL_LIBRARY gdal)
if(NOT GDAL_INCLUDE_DIR OR NOT GDAL_LIBRARY)
  list(REMOVE_ITEM folders shapes/terrain)
endif()

add_library(sphagnum SHARED)
add_library(sphagnum::sphagnum ALIAS sphagnum)
sphagnum_sources(sphagnum ${folders})
file(GLOB_RECURSE texts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/plugins/*.cl *.yaml)
sphagnum_embed(sphagnum ${texts})
# A plugin sees only its own folder, the installed headers, and the list of functions that register the built-in ones.
target_include_directories(sphagnum PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE built_in)
find_package(Eigen3 REQUIRED NO_MODULE)
# Debian's h5cc may be the parallel one, which would bring MPI along.
find_package(PkgConfig REQUIRED)
pkg_search_module(SERIAL_HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
find_package(ZLIB REQUIRED)
target_link_libraries(sphagnum PUBLIC sphagnum::core PRIVATE Eigen3::Eigen PkgConfig::SERIAL_HDF5 ZLIB::ZLIB)
# GDAL brings a hundred libraries, so it is not linked, but opened when a scene has a terrain.
if(shapes/terrain IN_LIST folders)
  file(REAL_PATH ${GDAL_LIBRARY} gdal_file)
  string(REGEX MATCH "libgdal[^/.]*(\\.so)?\\.[0-9]+(\\.dylib)?" gdal_name ${gdal_file})
  target_compile_definitions(sphagnum PRIVATE SPHAGNUM_GDAL_LIBRARY="${gdal_name}")
  target_include_directories(sphagnum SYSTEM PRIVATE ${GDAL_INCLUDE_DIR})
  target_link_libraries(sphagnum PRIVATE ${CMAKE_DL_LIBS})
endif()

if(SPHAGNUM_MPI)
  add_library(sphagnum_mpi SHARED)
  add_library(sphagnum::mpi ALIAS sphagnum_mpi)
  sphagnum_sources(sphagnum_mpi mpi)
  target_include_directories(sphagnum_mpi SYSTEM PRIVATE ${ZOLTAN_INCLUDE_DIR})
  # A host brings its own MPI, so the installed package needs to find none.
  target_link_libraries(sphagnum_mpi PUBLIC sphagnum::sphagnum $<BUILD_INTERFACE:MPI::MPI_CXX>
                        PRIVATE MPI::MPI_CXX ${ZOLTAN_LIBRARY})
endif()

if(NOT SPHAGNUM_VTK)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/tinyobjloader.cmake)
add_library(sphagnum_vtk SHARED)
add_library(sphagnum::vtk ALIAS sphagnum_vtk)
sphagnum_sources(sphagnum_vtk ${vtk_folders})
target_include_directories(sphagnum_vtk PRIVATE built_in)
target_link_libraries(sphagnum_vtk PUBLIC sphagnum::sphagnum
                      PRIVATE ${VTK_LIBRARIES} ${tinyobjloader_target} Threads::Threads)
