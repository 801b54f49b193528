# Installs the command, the libraries and their headers, with a package for find_package(sphagnum). The build
# tree holds such a package too, so that a plugin can be built against a checkout.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries sphagnum_core sphagnum sphagnum_vtk)
set_target_properties(sphagnum_core PROPERTIES EXPORT_NAME core)
set_target_properties(sphagnum_vtk PROPERTIES EXPORT_NAME vtk)
set_target_properties(sphagnum_command PROPERTIES EXPORT_NAME command)

# The installed tree may be moved as a whole.
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
set_property(TARGET ${libraries} APPEND PROPERTY INSTALL_RPATH ${origin})
set_property(TARGET sphagnum_command APPEND PROPERTY INSTALL_RPATH ${origin}/${to_libraries})
set_target_properties(${libraries} sphagnum_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS ${libraries} sphagnum_command EXPORT sphagnum INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/include/ plugins/include/ TYPE INCLUDE)

# Both packages lie where CMake looks for a command that is on the PATH: in lib/cmake beside its bin.
set(installed_package ${CMAKE_INSTALL_LIBDIR}/cmake/sphagnum)
set(built_package ${PROJECT_BINARY_DIR}/lib/cmake/sphagnum)
write_basic_package_version_file(${built_package}/sphagnum-config-version.cmake COMPATIBILITY SameMinorVersion)
foreach(file IN ITEMS sphagnum-config.cmake embed.cmake)
  configure_file(cmake/${file} ${built_package}/${file} COPYONLY)
endforeach()
export(EXPORT sphagnum NAMESPACE sphagnum:: FILE ${built_package}/sphagnum-targets.cmake)
install(EXPORT sphagnum NAMESPACE sphagnum:: FILE sphagnum-targets.cmake DESTINATION ${installed_package})
install(FILES cmake/sphagnum-config.cmake cmake/embed.cmake ${built_package}/sphagnum-config-version.cmake
        DESTINATION ${installed_package})
