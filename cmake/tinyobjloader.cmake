# Sets `tinyobjloader_target` to a library that reads OBJ files in double precision, which a model far from its origin
# needs. conda-forge, among others, builds only the single-precision one, but the header holds the whole source.
find_package(tinyobjloader REQUIRED)
if(TARGET tinyobjloader::tinyobjloader_double)
  set(tinyobjloader_target tinyobjloader::tinyobjloader_double)
  return()
endif()
set(source ${CMAKE_CURRENT_BINARY_DIR}/tinyobjloader.cpp)
file(CONFIGURE OUTPUT ${source} CONTENT "#define TINYOBJLOADER_IMPLEMENTATION\n#include <tiny_obj_loader.h>\n")
add_library(sphagnum_tinyobjloader STATIC ${source})
set_target_properties(sphagnum_tinyobjloader PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_compile_definitions(sphagnum_tinyobjloader PUBLIC TINYOBJLOADER_USE_DOUBLE)
target_include_directories(sphagnum_tinyobjloader SYSTEM
                           PUBLIC $<TARGET_PROPERTY:tinyobjloader::tinyobjloader,INTERFACE_INCLUDE_DIRECTORIES>)
set(tinyobjloader_target sphagnum_tinyobjloader)
