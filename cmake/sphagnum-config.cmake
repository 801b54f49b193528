# The package that find_package(sphagnum) reads. It needs no other package.
#   sphagnum::core       devices, groups, scenes, and what a plugin implements
#   sphagnum::sphagnum   the built-in plugins and the spatial toolkit, with core
#   sphagnum::vtk        the plugins for VTK files, with both
#   sphagnum::c          the C interface to all of that
#   sphagnum::services   regression tests, the reference and schema of scenes, and estimates; with vtk
#   sphagnum::mpi        runs on several ranks, if it was built with MPI; link your MPI too
#   sphagnum::command    the program
include(${CMAKE_CURRENT_LIST_DIR}/sphagnum-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/plugin.cmake)
