# sphagnum_add_plugin(NAME FILE...): builds NAME.so, for a scene's `plugins`. Its .cl and .yaml files are
# embedded.
function(sphagnum_add_plugin name)
  set(sources ${ARGN})
  set(texts ${ARGN})
  list(FILTER sources EXCLUDE REGEX "\\.(cl|yaml)$")
  list(FILTER texts INCLUDE REGEX "\\.(cl|yaml)$")
  # The prefix leaves NAME free to be one that CMake reserves, such as `test`.
  add_library(plugin_${name} MODULE ${sources})
  sphagnum_embed(plugin_${name} ${texts})
  target_link_libraries(plugin_${name} PRIVATE sphagnum::sphagnum)
  set_target_properties(plugin_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} SUFFIX .so)
endfunction()
