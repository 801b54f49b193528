# sphagnum_sources(TARGET FOLDER...): adds each folder's C++ files, one unity batch a folder. Batches keep the
# build and the lint short, since the standard headers are read once for each.
function(sphagnum_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE OUTPUT_VARIABLE batch)
    file(RELATIVE_PATH batch ${PROJECT_SOURCE_DIR} ${batch})
    string(MAKE_C_IDENTIFIER ${batch} batch)
    set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${batch})
    target_sources(${target} PRIVATE ${files})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # Designated initialisers leave members at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  # GCC 12 reports overlaps in std::string that are not there (its bug 105651), and warns of types in unnamed
  # namespaces only because a unity batch includes their files.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-subobject-linkage>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${SPHAGNUM_WARNINGS_AS_ERRORS})
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()
