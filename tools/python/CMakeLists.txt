# A machine may have several Pythons, so the tests take the first that has what they import.
function(can_run_tests result python)
  execute_process(COMMAND ${python} -c "import matplotlib, numpy, pytest, scipy, tqdm" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
if(SPHAGNUM_TESTS)
  find_program(Python_EXECUTABLE python3 VALIDATOR can_run_tests)
  if(NOT Python_EXECUTABLE)
    message(FATAL_ERROR "No python3 has matplotlib, numpy, pytest, scipy and tqdm: install them, or pass -DSPHAGNUM_PYTHON=OFF")
  endif()
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(sphagnum_python NO_EXTRAS)
sphagnum_sources(sphagnum_python native)
# The bindings only hand whole arrays on, so optimising them would gain nothing.
target_compile_options(sphagnum_python PRIVATE -O0)
target_link_libraries(sphagnum_python PRIVATE sphagnum::services)
add_dependencies(sphagnum_python sphagnum_command)

set(package ${PROJECT_BINARY_DIR}/python/sphagnum)
set_target_properties(sphagnum_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
if(SKBUILD)
  set_target_properties(sphagnum_python PROPERTIES INSTALL_RPATH ${origin}/${CMAKE_INSTALL_LIBDIR})
  install(TARGETS sphagnum_python DESTINATION .)
  return()
endif()

# With these links, PYTHONPATH=build/python gives the package as a wheel holds it.
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS sphagnum/*.py sphagnum/*.pyi sphagnum/py.typed)
file(GLOB subpackages CONFIGURE_DEPENDS sphagnum/*/__init__.py)
list(TRANSFORM subpackages REPLACE "/__init__.py$" "")
foreach(file IN LISTS files subpackages ITEMS ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/share)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

# The Python in which this build's command runs `view`, `study`, `report` and `movie`. It takes the network, so it is
# made only on request.
set(environment ${PROJECT_BINARY_DIR}/environment)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/pyproject.toml)
file(STRINGS ${PROJECT_SOURCE_DIR}/pyproject.toml lists REGEX "^(dependencies|view) = ")
string(REGEX MATCHALL "[a-z0-9]+>=[0-9.]+" requirements "${lists}")
add_custom_command(
  OUTPUT ${environment}/installed
  COMMAND ${Python_EXECUTABLE} -m venv --clear --system-site-packages ${environment}
  COMMAND ${environment}/bin/pip install --quiet --disable-pip-version-check ${requirements}
  COMMAND ${CMAKE_COMMAND} -E touch ${environment}/installed
  COMMENT "Installing the libraries for pictures"
  VERBATIM)
add_custom_target(sphagnum_environment DEPENDS ${environment}/installed)
add_dependencies(sphagnum_environment sphagnum_python)

if(SPHAGNUM_TESTS)
  foreach(command view study report movie)
    add_test(NAME commands/${command} COMMAND ${Python_EXECUTABLE} -m pytest
                                              ${PROJECT_SOURCE_DIR}/tests/commands/${command})
    set_tests_properties(commands/${command} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python COST 30)
  endforeach()
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest ${PROJECT_SOURCE_DIR}/tests/python)
  set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python COST 50)
endif()
