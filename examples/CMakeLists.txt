add_compile_options(${catmotif_warnings})
if(NOT CATMOTIF_BUILD_EXAMPLES)
  # Only the tests will run them, on a few rows.
  add_compile_options(-O0)
endif()

# Each file here is a whole program.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  target_link_libraries(example_${name} PRIVATE catmotif::compiled)
endforeach()
