# What CPack makes: a .deb that depends on the system's libraries, and an archive that brings its own.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Sphagnum developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs scenes that are written in YAML, on any OpenCL device. This package has the
command, the libraries with their headers, the manual and example scenes.")
set(CPACK_PACKAGE_FILE_NAME sphagnum-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
set(CPACK_SPHAGNUM_LIBDIR ${CMAKE_INSTALL_LIBDIR})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Any driver will do. Where there is none yet, apt takes the first.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
# GDAL is opened only for a terrain, so dpkg-shlibdeps does not find it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gdal-bin")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, paraview")
include(CPack)
