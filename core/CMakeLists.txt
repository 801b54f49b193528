find_package(OpenCL REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(UDUNITS_INCLUDE_DIR udunits2.h PATH_SUFFIXES udunits2 REQUIRED)
find_library(UDUNITS_LIBRARY udunits2 REQUIRED)
find_path(UDUNITS_TABLES udunits2.xml PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
          PATH_SUFFIXES share/xml/udunits share/udunits REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/layers.cmake)

# yaml-cpp 0.8 moved its target into a namespace.
set(libraries OpenCL::OpenCL nlohmann_json::nlohmann_json fmt::fmt Threads::Threads ${CMAKE_DL_LIBS} ${UDUNITS_LIBRARY}
              $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

add_library(sphagnum_core SHARED)
add_library(sphagnum::core ALIAS sphagnum_core)
# Only include/ is public, so a built-in plugin can reach nothing that an outside one cannot.
target_include_directories(sphagnum_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(sphagnum_core PUBLIC cxx_std_20)
target_link_libraries(sphagnum_core PRIVATE ${libraries})

# A folder may use those before it, and no others.
sphagnum_layers(
  sphagnum_core
  FOLDERS base device algorithm formula config particles program compiler runtime parallel output checker adapters scene refinement simulation
  FIRST_TO_SEE_PLUGINS adapters
  LIBRARIES ${libraries})

target_include_directories(sphagnum_core_checker SYSTEM PRIVATE ${UDUNITS_INCLUDE_DIR})
file(GLOB unit_tables ${UDUNITS_TABLES}/udunits2*.xml)
sphagnum_embed(sphagnum_core_checker FOLDER udunits ${unit_tables})
