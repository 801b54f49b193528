find_package(OpenCL REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/layers.cmake)

# yaml-cpp 0.8 moved its target into a namespace.
set(libraries OpenCL::OpenCL nlohmann_json::nlohmann_json fmt::fmt Threads::Threads ${CMAKE_DL_LIBS}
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
  FOLDERS base device algorithm formula config particles program compiler runtime parallel output adapters scene simulation
  FIRST_TO_SEE_PLUGINS adapters
  LIBRARIES ${libraries})
