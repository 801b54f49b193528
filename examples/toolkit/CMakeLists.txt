foreach(example IN ITEMS smooth_cloud toolkit_tour)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE sphagnum::sphagnum)
endforeach()
