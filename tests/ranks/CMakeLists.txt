# The command and a host program under a launcher, against the same runs on one rank.
add_executable(ranks_host)
set_target_properties(ranks_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
sphagnum_sources(ranks_host .)
target_compile_options(ranks_host PRIVATE -Og)
target_link_libraries(ranks_host PRIVATE sphagnum::mpi)

add_test(NAME ranks COMMAND ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_SOURCE_DIR})
set(environment
    PYTHONPATH=${PROJECT_BINARY_DIR}/python SPHAGNUM_LAUNCHER=${MPIEXEC_EXECUTABLE}
    SPHAGNUM_COMMAND=$<TARGET_FILE:sphagnum_command> SPHAGNUM_RANKS_HOST=$<TARGET_FILE:ranks_host>)
# Ranks spin while they wait for each other, so beside another test both would take many times as long.
set_tests_properties(ranks PROPERTIES ENVIRONMENT "${environment}" RUN_SERIAL TRUE)
