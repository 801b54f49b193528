# sphagnum_layers(LIBRARY FOLDERS ... FIRST_TO_SEE_PLUGINS FOLDER LIBRARIES ...): gives each folder a target of its own,
# whose objects go into LIBRARY. A folder that includes a later folder's header fails to build. With the tests, each is
# also linked to the earlier ones alone, which finds a call through a public header.
if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB files ${folder}/*.cpp ${folder}/*.hpp)
  foreach(file IN LISTS files)
    file(STRINGS ${file} lines REGEX "^#include [\"<](\\.\\./|${forbidden})")
    if(lines)
      message(FATAL_ERROR "${file} depends on a later layer of the core: ${lines}\nSee docs/architecture.md.")
    endif()
  endforeach()
  file(TOUCH ${stamp})
  return()
endif()

function(sphagnum_layers library)
  cmake_parse_arguments(PARSE_ARGV 1 given "" FIRST_TO_SEE_PLUGINS "FOLDERS;LIBRARIES")
  set(later ${given_FOLDERS})
  set(earlier_links)
  foreach(folder IN LISTS given_FOLDERS)
    set(target ${library}_${folder})
    add_library(${target} OBJECT)
    sphagnum_sources(${target} ${folder})
    file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/core/${folder}/*.cl)
    sphagnum_embed(${target} ${kernels})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_compile_definitions(${target} PRIVATE SPHAGNUM_VERSION="${PROJECT_VERSION}")
    target_link_libraries(${target} PRIVATE ${given_LIBRARIES})
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${target}>)

    list(POP_FRONT later)
    list(TRANSFORM later APPEND / OUTPUT_VARIABLE forbidden)
    if(given_FIRST_TO_SEE_PLUGINS IN_LIST later)
      foreach(header context stage registry plugin simulation program_scheme open_boundary scene_format diagnosis)
        list(APPEND forbidden sphagnum/${header}.hpp)
      endforeach()
    endif()
    list(APPEND forbidden plugins/)
    list(JOIN forbidden | forbidden)
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${folder}.checked)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
    add_custom_command(
      OUTPUT ${stamp}
      COMMAND ${CMAKE_COMMAND} -Dfolder=${CMAKE_CURRENT_SOURCE_DIR}/${folder} -Dforbidden=${forbidden} -Dstamp=${stamp} -P
              ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      COMMENT "Checking what core/${folder} includes"
      VERBATIM)
    target_sources(${target} PRIVATE ${stamp})

    if(SPHAGNUM_TESTS AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
      add_library(${target}_alone SHARED $<TARGET_OBJECTS:${target}>)
      set_target_properties(${target}_alone PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
      target_link_libraries(${target}_alone PRIVATE ${earlier_links} ${given_LIBRARIES})
      target_link_options(${target}_alone PRIVATE LINKER:--no-undefined)
      list(PREPEND earlier_links ${target}_alone)
    endif()
  endforeach()
endfunction()
