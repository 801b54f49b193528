find_package(OpenCL REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(sphagnum_core SHARED)
add_library(sphagnum::core ALIAS sphagnum_core)
sphagnum_sources(sphagnum_core base device algorithm formula config particles program compiler runtime parallel output
                 adapters scene simulation)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/core/*.cl)
sphagnum_embed(sphagnum_core ${kernels})
# Only include/ is public, so a built-in plugin can reach nothing that an outside one cannot.
target_include_directories(sphagnum_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                         PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(sphagnum_core PUBLIC cxx_std_20)
target_compile_definitions(sphagnum_core PRIVATE SPHAGNUM_VERSION="${PROJECT_VERSION}")
# yaml-cpp 0.8 moved its target into a namespace.
target_link_libraries(
  sphagnum_core PRIVATE OpenCL::OpenCL nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS}
                        $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
