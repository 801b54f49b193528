find_package(benchmark REQUIRED)

# Every C++ file of this folder joins the one program.
add_executable(sphagnum_benchmarks)
sphagnum_sources(sphagnum_benchmarks ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sphagnum_benchmarks PRIVATE sphagnum::sphagnum benchmark::benchmark_main Threads::Threads)
