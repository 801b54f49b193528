find_package(Catch2 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(test_support STATIC)
sphagnum_sources(test_support support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/core)
target_compile_definitions(test_support PRIVATE SPHAGNUM_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                                                SPHAGNUM_COMMAND_FOLDER="$<TARGET_FILE_DIR:sphagnum_command>")
# Catch2's macros take minutes to optimise.
target_compile_options(test_support PUBLIC -Og)
target_link_libraries(test_support PUBLIC sphagnum::vtk Catch2::Catch2WithMain nlohmann_json::nlohmann_json)
add_dependencies(test_support sphagnum_command)

# Each folder here, such as core/formula, is one program, test_core_formula, so that they run side by side.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} core/* plugins/* tools/*)
foreach(folder IN LISTS folders)
  string(MAKE_C_IDENTIFIER test_${folder} program)
  add_executable(${program})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  sphagnum_sources(${program} ${folder})
  target_link_libraries(${program} PRIVATE test_support)
  add_test(NAME ${folder} COMMAND ${program})
endforeach()
add_library(failing_close MODULE)
sphagnum_sources(failing_close support/preloaded)
target_compile_definitions(test_tools_run PRIVATE FAILING_CLOSE_LIBRARY="$<TARGET_FILE:failing_close>")
add_dependencies(test_tools_run failing_close)
add_dependencies(test_core_host smallest_host spring_gate)
find_package(OpenCL REQUIRED)
target_link_libraries(test_core_host PRIVATE sphagnum::c OpenCL::OpenCL)
add_dependencies(test_plugins_toolkit smooth_cloud toolkit_tour)
target_link_libraries(test_plugins_cloud_scenes PRIVATE VTK::CommonDataModel VTK::IOLegacy VTK::IOXML)
target_link_libraries(test_plugins_meshes PRIVATE VTK::CommonDataModel VTK::IOXML)
target_link_libraries(test_plugins_vtk PRIVATE VTK::CommonDataModel VTK::IOXML VTK::IOXMLParser)
target_link_libraries(test_tools_regression PRIVATE sphagnum::services)
foreach(threads 1 7)
  add_test(NAME core/algorithm/threads_${threads} COMMAND test_core_algorithm "equal keys keep their order*")
  set_tests_properties(core/algorithm/threads_${threads} PROPERTIES ENVIRONMENT POCL_MAX_PTHREAD_COUNT=${threads})
endforeach()
# These take many small steps, where waking PoCL's threads costs as much as the work. The others run the same stages on
# threads.
set_tests_properties(plugins/wcsph plugins/openings plugins/viscous plugins/solids plugins/diagnosis plugins/schemes plugins/flow
                     plugins/coastal plugins/joints
                     PROPERTIES ENVIRONMENT POCL_DEVICES=basic)
# The longest start first, so that no core is idle at the end.
set_tests_properties(plugins/flow plugins/wcsph plugins/openings plugins/viscous plugins/coastal tools/run PROPERTIES COST 100)
set_tests_properties(core/scene plugins/joints plugins/solids tools/plugins PROPERTIES COST 40)

# The scenes of regression/ go through the command, with the kernels of a GPU and with those of a CPU.
foreach(form scalar vector)
  add_test(NAME regression/${form}
           COMMAND sh -c "exec \"$@\" --device \"$SPHAGNUM_TEST_DEVICE\"" - $<TARGET_FILE:sphagnum_command> test
                   ${CMAKE_CURRENT_SOURCE_DIR}/regression --form ${form} --out regression/${form})
endforeach()

# `tools/test --quick`: the language, the readers and the writers, and one pass of every stage through the command.
set_tests_properties(core/device core/extension core/formula core/pipeline plugins/cloud_scenes plugins/diagnosis
                     plugins/meshes plugins/terms plugins/vtk regression/vector PROPERTIES LABELS quick)

if(SPHAGNUM_MPI AND SPHAGNUM_PYTHON)
  add_subdirectory(ranks)
endif()
