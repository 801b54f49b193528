# Every folder here is a built-in plugin. Those that need VTK are a library of their own, so that a host program
# can embed the solver without it.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
set(vtk_folders mesh vtk)
list(REMOVE_ITEM folders CMakeLists.txt include ${vtk_folders})

add_library(sphagnum SHARED)
add_library(sphagnum::sphagnum ALIAS sphagnum)
sphagnum_sources(sphagnum ${folders})
file(GLOB_RECURSE texts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/plugins/*.cl *.yaml)
sphagnum_embed(sphagnum ${texts})
target_include_directories(sphagnum PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
find_package(Eigen3 REQUIRED NO_MODULE)
# Debian's h5cc may be the parallel one, which would bring MPI along.
find_package(PkgConfig REQUIRED)
pkg_search_module(SERIAL_HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
find_package(ZLIB REQUIRED)
target_link_libraries(sphagnum PUBLIC sphagnum::core PRIVATE Eigen3::Eigen PkgConfig::SERIAL_HDF5 ZLIB::ZLIB)

if(NOT SPHAGNUM_VTK)
  return()
endif()
find_package(tinyobjloader REQUIRED)
add_library(sphagnum_vtk SHARED)
add_library(sphagnum::vtk ALIAS sphagnum_vtk)
sphagnum_sources(sphagnum_vtk ${vtk_folders})
target_include_directories(sphagnum_vtk PRIVATE .)
target_link_libraries(sphagnum_vtk PUBLIC sphagnum::sphagnum
                      PRIVATE ${VTK_LIBRARIES} tinyobjloader::tinyobjloader_double Threads::Threads)
