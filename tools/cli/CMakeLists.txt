find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

add_executable(sphagnum_command)
add_executable(sphagnum::command ALIAS sphagnum_command)
set_target_properties(sphagnum_command PROPERTIES OUTPUT_NAME sphagnum
                                                  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
sphagnum_sources(sphagnum_command . bench commands)
# `bench` carries its cases, so that it runs wherever the command does.
file(GLOB cases CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/bench/*.yaml)
set(inputs scenes/bench_dam_break_3d.yaml scenes/dye.yaml scenes/hull.obj scenes/pier.obj
           kernels/tools/cli/cell_walk.cl)
list(TRANSFORM inputs PREPEND ${PROJECT_SOURCE_DIR}/)
sphagnum_embed(sphagnum_command ${cases} ${inputs})
file(GLOB templates CONFIGURE_DEPENDS templates/*)
sphagnum_embed(sphagnum_command ${templates})
target_include_directories(sphagnum_command PRIVATE .)
target_link_libraries(sphagnum_command PRIVATE sphagnum::services CLI11::CLI11 spdlog::spdlog)

if(SPHAGNUM_MPI)
  target_link_libraries(sphagnum_command PRIVATE sphagnum::mpi)
  target_compile_definitions(sphagnum_command PRIVATE SPHAGNUM_HAS_MPI)
endif()

# The command looks for the examples beside its own folder, in the build as in an installed tree.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/sphagnum)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/share/sphagnum/scenes SYMBOLIC)
