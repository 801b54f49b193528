find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

add_library(sphagnum_services SHARED)
add_library(sphagnum::services ALIAS sphagnum_services)
sphagnum_sources(sphagnum_services estimates reference regression scene_files)
target_include_directories(sphagnum_services PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(sphagnum_services PUBLIC sphagnum::vtk PRIVATE nlohmann_json::nlohmann_json VTK::CommonMisc
                                                                    VTK::IOXML VTK::IOXMLParser ZLIB::ZLIB)
