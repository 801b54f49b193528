# Installs the command, the libraries and their headers, with what find_package(sphagnum) and pkg-config read. The
# build tree holds a CMake package too, so that a plugin can be built against a checkout.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries sphagnum_core sphagnum)
set(programs)
if(SPHAGNUM_VTK)
  list(APPEND libraries sphagnum_vtk sphagnum_services)
  install(DIRECTORY services/include/ TYPE INCLUDE)
endif()
list(APPEND libraries sphagnum_c)
if(SPHAGNUM_MPI)
  list(APPEND libraries sphagnum_mpi)
endif()
if(SPHAGNUM_COMMAND)
  set(programs sphagnum_command)
  install(DIRECTORY scenes DESTINATION share/sphagnum)
  install(DIRECTORY docs examples DESTINATION share/doc/sphagnum)
  # The manual links to them, and a plugin that replaces one starts from it.
  install(DIRECTORY plugins/schemes plugins/physics plugins/materials DESTINATION share/doc/sphagnum/plugins
          FILES_MATCHING PATTERN *.yaml)
  install(DIRECTORY plugins/support/smoothing_kernels DESTINATION share/doc/sphagnum/plugins/support)
  install(FILES README.md DESTINATION share/doc/sphagnum)
endif()
foreach(target IN LISTS libraries programs)
  string(REPLACE "sphagnum_" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} INSTALL_RPATH_USE_LINK_PATH ON)
endforeach()
# tools/run builds only the command, and that must be enough to install.
if(SPHAGNUM_COMMAND)
  add_dependencies(sphagnum_command ${libraries})
endif()
# A wheel cannot hold the links that this brings.
if(NOT SKBUILD)
  set_property(TARGET ${libraries} PROPERTY SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

# The installed tree may be moved as a whole.
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
set_property(TARGET ${libraries} APPEND PROPERTY INSTALL_RPATH ${origin})
set_property(TARGET ${programs} APPEND PROPERTY INSTALL_RPATH ${origin}/${to_libraries})

install(TARGETS ${libraries} ${programs} EXPORT sphagnum INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/include/ plugins/include/ tools/c/include/ TYPE INCLUDE)
install(FILES LICENSE DESTINATION share/doc/sphagnum)

# Both packages lie where CMake looks for a command that is on the PATH: in lib/cmake beside its bin.
set(installed_package ${CMAKE_INSTALL_LIBDIR}/cmake/sphagnum)
set(built_package ${PROJECT_BINARY_DIR}/lib/cmake/sphagnum)
write_basic_package_version_file(${built_package}/sphagnum-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${built_package}/sphagnum-config-version.cmake DESTINATION ${installed_package})
foreach(file IN ITEMS sphagnum-config.cmake embed.cmake plugin.cmake)
  configure_file(cmake/${file} ${built_package}/${file} COPYONLY)
  install(FILES cmake/${file} DESTINATION ${installed_package})
endforeach()
export(EXPORT sphagnum NAMESPACE sphagnum:: FILE ${built_package}/sphagnum-targets.cmake)
install(EXPORT sphagnum NAMESPACE sphagnum:: FILE sphagnum-targets.cmake DESTINATION ${installed_package})

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(REMOVE_ITEM libraries sphagnum_mpi)
list(REVERSE libraries)
list(JOIN libraries " -l" linked)
configure_file(cmake/sphagnum.pc.in sphagnum.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sphagnum.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
