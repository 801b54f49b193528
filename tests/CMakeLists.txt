find_package(Catch2 REQUIRED)

# Each folder of core/ and plugins/ here is one unity batch of one program.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS core/* plugins/*)
add_executable(sphagnum_tests)
sphagnum_sources(sphagnum_tests support ${folders})
# Catch2's macros take minutes to optimise.
target_compile_options(sphagnum_tests PRIVATE -O1)
target_include_directories(sphagnum_tests PRIVATE . ${PROJECT_SOURCE_DIR}/core)
target_compile_definitions(sphagnum_tests PRIVATE SPHAGNUM_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(sphagnum_tests PRIVATE sphagnum::sphagnum Catch2::Catch2WithMain)
add_test(NAME library COMMAND sphagnum_tests)
