# CPack runs this on the staged files. An archive gets the libraries that it needs, in lib/sphagnum. The OpenCL loader
# is among them, but never a driver: the loader opens the system's.
cmake_minimum_required(VERSION 3.25)
if(CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
find_program(patchelf patchelf REQUIRED)
set(prefix ${CPACK_TEMPORARY_DIRECTORY})
set(bundle ${prefix}/${CPACK_SPHAGNUM_LIBDIR}/sphagnum)

file(GLOB own ${prefix}/bin/sphagnum ${prefix}/${CPACK_SPHAGNUM_LIBDIR}/libsphagnum*.so.*)
# Every system has the excluded ones, and its driver may need a newer version of them.
file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${own} RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^libsphagnum" "^ld-" "^lib(c|dl|gcc_s|m|pthread|resolv|rt|stdc\\+\\+|z)\\.so")

file(MAKE_DIRECTORY ${bundle})
foreach(library IN LISTS needed)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${library} ${bundle}/${name})
  execute_process(COMMAND ${patchelf} --set-rpath $ORIGIN ${bundle}/${name} COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${library} library)
  cmake_path(GET library FILENAME name)
  list(APPEND originals ${name})
endforeach()
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../tools/copy_licences ${prefix}/share/doc/sphagnum/bundled ${originals}
                COMMAND_ERROR_IS_FATAL ANY)
foreach(file IN LISTS own)
  cmake_path(GET file PARENT_PATH folder)
  file(RELATIVE_PATH to_bundle ${folder} ${bundle})
  execute_process(COMMAND ${patchelf} --set-rpath "$ORIGIN/${to_bundle}/..:$ORIGIN/${to_bundle}" ${file}
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
